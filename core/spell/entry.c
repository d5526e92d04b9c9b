#include "spell/entry.h"

#include "ir/bits.h"

static Expr *fold(Expr *expr, void *arena) {
    int32_t result = 0;
    if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT && expr->type->size <= 4 &&
        expr->a->kind == EXPR_INT && expr->a->type->size == 4)
        return expr_int(arena, extend_bits(expr->a->value, (int)expr->type->size, expr->type->is_signed),
                        expr_promoted(expr));
    if (expr->kind == EXPR_CAST && expr->type->size < 4 && expr_fits(expr->a, expr->type))
        return expr->a;
    if (expr->kind != EXPR_BINARY || expr->b->kind != EXPR_INT || expr->type->size != 4)
        return expr;
    if (expr->a->kind == EXPR_INT && expr->a->type->size == 4 &&
        ir_fold(expr->op, (int32_t)expr->a->value, (int32_t)expr->b->value, &result))
        return expr_int(arena, result, expr->type);
    return expr->b->value == 0 && (expr->op == OP_ADD || expr->op == OP_SUB) ? expr->a : expr;
}

/* Each substitution can double a condition. */
enum { LARGEST_CONDITION = 200, MOST_CONSTANTS = 8 };

static bool is_node(const Expr *expr, const void *context) {
    (void)expr;
    (void)context;
    return true;
}

/* As in `for (gTurn = 0; gTurn < gCount; gTurn++)`. */
static Expr *with_stored_constant(Arena *arena, Expr *condition, const Expr *store) {
    if (store->kind != EXPR_ASSIGN || store->a->kind != EXPR_NAME || store->type->kind != TYPE_INT ||
        store->a->type->is_volatile || store->b->kind != EXPR_INT || !expr_fits(store->b, store->type) ||
        expr_holds(condition, EXPR_ADDRESS) || expr_count(condition, is_effect, NULL))
        return condition;
    return expr_substitute(arena, condition, store->a->name, store->b);
}

Expr *condition_before(Arena *arena, Expr *condition, const Stmts *stmts) {
    for (int i = stmts->count - 1; i >= 0 && condition; i--) {
        const Stmt *stmt = stmts->items[i];
        const Name *local = stmt_assigned_local(stmt);
        Expr *value = local ? stmt->expr->b : NULL;
        if (local && !expr_count(value, is_effect, NULL))
            condition = expr_substitute(arena, condition, local,
                                        local->type->size < 4 ? expr_cast(arena, local->type, value) : value);
        else if (!exprs_commute(stmt->expr, condition = with_stored_constant(arena, condition, stmt->expr)))
            return NULL;
        if (expr_count(condition, is_node, NULL) > LARGEST_CONDITION)
            return NULL;
    }
    return expr_rewrite(arena, condition, fold, arena);
}

static const Expr *without_word_casts(const Expr *expr) {
    while (expr->kind == EXPR_CAST && expr->type->size == 4 && expr->type->kind != TYPE_FLOAT &&
           expr->a->type->size <= 4 && expr->a->type->kind != TYPE_FLOAT)
        expr = expr->a;
    return expr;
}

/* A place as a constant distance from an object, or from where a pointer points. */
typedef struct {
    const Expr *root;
    bool is_pointer;
    int64_t offset;
} Location;

static Location locate(const Expr *place) {
    int64_t offset = 0;
    for (;; place = place->a) {
        if (place->kind == EXPR_MEMBER && !place->member->bit_size)
            offset += place->member->offset;
        else if (place->kind == EXPR_INDEX && place->b->kind == EXPR_INT)
            offset += place->b->value * place->type->size;
        else if (place->kind != EXPR_DEREF)
            return (Location){place, false, offset};
        if (place->kind != EXPR_MEMBER && place->a->type->kind != TYPE_ARRAY)
            return (Location){without_word_casts(place->a), true, offset};
    }
}

/* As expr_equal, but that `*p`, `p[0]` and `p->first` are one. */
static bool same_value(const Expr *a, const Expr *b) {
    if (!a || !b || expr_equal(a, b))
        return !a == !b;
    Location x = locate(a), y = locate(b);
    if (x.root != a || y.root != b)
        return type_equal(a->type, b->type) && x.is_pointer == y.is_pointer && x.offset == y.offset &&
               same_value(x.root, y.root);
    return (a->kind == EXPR_BINARY || a->kind == EXPR_CAST || a->kind == EXPR_INDEX ||
            a->kind == EXPR_MEMBER) &&
           a->kind == b->kind && a->op == b->op && a->member == b->member && type_equal(a->type, b->type) &&
           same_value(a->a, b->a) && same_value(a->b, b->b);
}

/* A comparison in one form: a constant second, and < or >= in place of <= or >. */
typedef struct {
    Opcode op;
    const Expr *left, *right;
    int64_t constant;
} Relation;

static Relation relation_of(const Expr *test) {
    Relation relation = {test->op, without_word_casts(test->a), without_word_casts(test->b), 0};
    if (relation.left->kind == EXPR_INT)
        relation = (Relation){op_swapped(test->op), relation.right, relation.left, 0};
    if (relation.right->kind != EXPR_INT)
        return relation;
    relation.constant = relation.right->value;
    relation.right = NULL;
    bool is_natural = expr_is_natural(relation.left);
    if (is_natural && relation.constant >= 0 && relation.op >= OP_LTU)
        relation.op = (Opcode)(relation.op - (OP_LTU - OP_LT));
    if (relation.constant == 0 && (relation.op == OP_GTU || (relation.op == OP_GT && is_natural)))
        relation.op = OP_NE;
    if (relation.op == OP_GT || relation.op == OP_GTU || relation.op == OP_LE || relation.op == OP_LEU) {
        relation.op = op_negated((Opcode)(relation.op - 2));
        relation.constant++;
    }
    return relation;
}

bool same_condition(const Expr *a, const Expr *b) {
    if (a->kind == b->kind && (a->kind == EXPR_AND || a->kind == EXPR_OR))
        return same_condition(a->a, b->a) && same_condition(a->b, b->b);
    if (a->kind == EXPR_AND && expr_is_int(a->a, 1))
        return same_condition(a->b, b);
    if (a->kind == EXPR_AND && expr_is_int(a->b, 1))
        return same_condition(a->a, b);
    if (!expr_compares(a) || !expr_compares(b))
        return same_value(a, b);
    Relation x = relation_of(a), y = relation_of(b);
    if (x.op == y.op && x.constant == y.constant && same_value(x.left, y.left) &&
        same_value(x.right, y.right))
        return true;
    return x.right && x.op == op_swapped(y.op) && same_value(x.left, y.right) && same_value(x.right, y.left);
}

Expr *condition_with(Arena *arena, Expr *condition, const Stmts *constants) {
    EACH (i, *constants) {
        const Expr *assignment = constants->items[i]->expr;
        if (!expr_count(condition, is_write, assignment->a->name))
            condition = expr_substitute(arena, condition, assignment->a->name, assignment->b);
    }
    return expr_rewrite(arena, condition, fold, arena);
}

Stmts constants_through(Arena *arena, const Stmts *constants, const Stmt *stmt) {
    Stmts kept = {0};
    Stmt alone = *stmt;
    alone.next = NULL;
    if (!constants->count || stmts_hold_entry(&alone))
        return kept;
    for (int i = MAX(0, constants->count - MOST_CONSTANTS); i < constants->count; i++)
        if (!stmt_count(stmt, is_write, constants->items[i]->expr->a->name))
            PUSH(arena, kept, constants->items[i]);
    return kept;
}
