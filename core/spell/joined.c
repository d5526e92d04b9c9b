/* Statements that the code shows to have been one, where no value in a register ties them.
 *
 *     b = 0.0f; a = 0.0f;      a = b = 0.0f;
 *     *p = x; p++;             *p = x, p++;
 *
 * And the reverse: the end of a block, which shows only in the registers. */
#include "ir/bits.h"
#include "structure/tree.h"

const Variation joined = {"joined", "two statements whose code is shared or mixed were one, or were not", 30,
                          SPELLING};

static const Expr *innermost_value(const Expr *assignment) {
    return assignment->kind == EXPR_ASSIGN ? innermost_value(assignment->b) : assignment;
}

static const Value *stored_constant(const Stmt *stmt) {
    const Expr *assignment = stmt_assignment(stmt);
    const Value *store = assignment ? assignment->a->access : NULL;
    if (!store || store->op != OP_STORE || store->bit_size || ARG(store, 1)->op != OP_CONST)
        return NULL;
    return innermost_value(assignment)->kind <= EXPR_FLOAT ? ARG(store, 1) : NULL;
}

/* Whether a lone assignment of the constant would not have left it in a register for the next. */
static bool shows_chain(const Lift *lift, const Value *constant) {
    return constant->home != HOME_NONE && (behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) ||
                                           (behaves(lift, BEHAVIOUR_STORES_FLOAT_ZERO_AS_WORD) &&
                                            constant->cls == CLASS_F32 && !constant->imm));
}

GATES(chain_table, "chain", Stmt, first) {
    SITE_AT(first->at);
    GATE("shows", "two assignments would have shared the register too",
         !shows_chain(lift, stored_constant(first)));
    SOUND_GATE("same-effect", "the second place would get a converted value, or be stored out of turn",
               !type_equal(first->expr->a->type, first->next->expr->a->type) ||
                   first->next->expr->a->type->is_volatile || !exprs_commute(first->expr, first->next->expr));
}

static bool chain(Lift *lift, Stmt *first) {
    const Stmt *second = first->next;
    const Value *constant = stored_constant(first);
    if (!constant || stored_constant(second) != constant || refuses(lift, &chain_table, first) ||
        varies(lift, &joined, second->at))
        return false;
    Expr *place = second->expr->a;
    first->expr = expr_assign(lift->arena, place, first->expr);
    first->end = second->end;
    first->next = second->next;
    return true;
}

static void join_with_next(Stmt **link, void *context) {
    Lift *lift = context;
    Stmt *first = *link;
    while (chain(lift, first))
        continue;
    while (first->kind == STMT_EXPR && first->is_mid_statement && !first->fills && first->next &&
           first->next->kind == STMT_EXPR && !first->next->fills &&
           behaves(lift, BEHAVIOUR_REUSES_WITHIN_STATEMENT) && !varies(lift, &joined, first->end)) {
        const Stmt *second = first->next;
        first->expr = expr_new(lift->arena, EXPR_COMMA, second->expr->type, first->expr, second->expr);
        first->is_mid_statement = second->is_mid_statement;
        first->end = second->end;
        first->next = second->next;
    }
}

/* The register of a read that nothing uses stays taken for one more instruction, unless a block ends there. A
 * label does as well as the end of a block. */
static void end_block(Stmt **link, void *arena) {
    Stmt *stmt = *link;
    const Value *read = stmt->kind == STMT_EXPR ? stmt->expr->access : NULL, *next = read ? read->next : NULL;
    while (next && next->home == HOME_NONE && !op_is(next->op, WRITES))
        next = next->next;
    if (!next || !stmt->next || read->op != OP_LOAD ||
        (next->op == OP_CALL ? read->home > 3 : next->home != read->home))
        return;
    Stmt *label = stmt_new(arena, STMT_LABEL, NULL, stmt->at);
    label->label = NEW(arena, Label);
    label->next = stmt->next;
    stmt->next = label;
}

static void join_statements(Lift *lift, Unit *unit) {
    stmts_visit(&unit->body, join_with_next, lift);
    if (behaves(lift, BEHAVIOUR_HOLDS_IDLE_READS))
        stmts_visit(&unit->body, end_block, unit->arena);
}

const Respelling joined_respelling = {
    "joined", "joins the statements that share a constant, or whose code is mixed", join_statements};
