/* Nests a function's blocks without spelling them, to learn cheaply which jumps would be gotos. */
#include "ir/alias.h"
#include "structure/flow.h"

/* Enough of a test to tell whether a compiler would merge it with the next. */
static Expr *sketch(Arena *arena, const Value *value) {
    const Type *word = type_int(4, true);
    if (value->op == OP_CONST)
        return expr_int(arena, (int32_t)value->imm, word);
    bool is_shown = (op_is(value->op, COMPARES) || value->op == OP_AND) && ARG(value, 1)->op == OP_CONST;
    Expr *expr = is_shown ? expr_new(arena, EXPR_BINARY, word, sketch(arena, ARG(value, 0)),
                                     sketch(arena, ARG(value, 1)))
                          : expr_new(arena, EXPR_NAME, word, NULL, NULL);
    const Value *base = value->op == OP_LOAD ? ir_place(value).base : NULL;
    if (base && base->op == OP_ADD && (ARG(base, 0)->op == OP_SYMBOL || ARG(base, 1)->op == OP_SYMBOL))
        expr = expr_new(arena, EXPR_INDEX, word, expr, expr);
    expr->op = value->op;
    expr->value = is_shown ? 0 : value->id;
    return expr;
}

static bool is_assigned(const Value *value) {
    EACH_USE (use, value)
        if (use->param || (use->user->block != value->block && !op_is(value->op, LEAF | READS)))
            return true;
    return false;
}

/* One statement that stands for them all: work if there is any, else an assignment to a local, or none. */
static Stmt *sketch_statements(Arena *arena, const Block *block, Expr *assignment) {
    Expr *expr = NULL;
    for (const Value *value = block->first; value != block->last; value = value->next) {
        if (!value->use_count)
            return stmt_new(arena, STMT_EXPR, assignment->b, value->at);
        expr = is_assigned(value) ? assignment : expr;
    }
    return expr ? stmt_new(arena, STMT_EXPR, expr, block->at) : NULL;
}

static Flow outline_of(Lift *lift, const Function *function) {
    Arena *arena = lift->arena;
    Flow flow = {.lift = lift, .arena = arena};
    Blocks order = source_order(lift, function);
    Node *nodes = NEW_ARRAY(arena, Node, order.count);
    Name *local = NEW(arena, Name);
    local->type = type_int(4, true);
    Expr *assignment = expr_assign(arena, expr_name(arena, local), expr_int(arena, 0, local->type));
    EACH (i, order) {
        const Block *block = order.items[i];
        Node *node = &nodes[block->index];
        *node = node_of(block);
        node->stmts = sketch_statements(arena, block, assignment);
        node->expr = block->last->args.count ? sketch(arena, ARG(block->last, 0)) : NULL;
        EACH (e, block->edges)
            PUSH(arena, node->targets, &nodes[block->edges.items[e].to->index]);
        PUSH(arena, flow.nodes, node);
    }
    flow_renumber(&flow);
    return flow;
}

/* The sites and gates that this meets are met again when the function is spelled, and count then. A choice
 * that was taken stays on record, since it may change the C through this answer alone. */
Gotos outline_gotos(Lift *lift, const Function *function) {
    int asked = lift->asked.count;
    bool counts_gates = lift->counts_gates;
    lift->counts_gates = false;
    Flow flow = outline_of(lift, function);
    join_conditions(&flow);
    nest_regions(&flow);
    for (int i = asked; i < lift->asked.count; i++)
        if (lift->asked.items[i].option)
            lift->asked.items[asked++] = lift->asked.items[i];
        else
            PUSH(lift->arena, lift->glanced, lift->asked.items[i]);
    lift->asked.count = asked;
    lift->counts_gates = counts_gates;
    return flow.gotos;
}
