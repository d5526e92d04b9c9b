/* Puts a constant where the source had it. A compiler that regroups `x + (y + 5)` as `(x + 5) + y`, and
 * `(x + 5) + y` as `x + (y + 5)`, shows it on the operand that did not have it. */
#include "ir/query.h"
#include "structure/tree.h"

const Variation constant_place = {
    "constant-place", "a constant in a sum goes with one operand, with the other, or last", 30, SPELLING};

typedef struct {
    Lift *lift;
    VEC(uint32_t) narrowed; /* the offsets of operations whose result is cut down */
} Context;

static bool is_additive(Opcode op) {
    return op == OP_ADD || op == OP_SUB;
}

static bool regroups(const Expr *expr) {
    return expr->kind == EXPR_BINARY && expr->type->kind == TYPE_INT && expr->type->size == 4 &&
           (is_additive(expr->op) || op_is_bitwise(expr->op) || expr->op == OP_MUL) &&
           !expr_is_pointer(expr->a) && !expr_is_pointer(expr->b);
}

static bool carries_constant(const Expr *operand, Opcode op) {
    return regroups(operand) && operand->b->kind == EXPR_INT &&
           (is_additive(op) ? is_additive(operand->op) : operand->op == op);
}

/* Narrowing an operation regroups it once more, which puts the constant back. */
static void note_narrowed(Context *context, const Expr *expr) {
    if (!regroups(expr))
        return;
    PUSH(context->lift->arena, context->narrowed, expr->at);
    note_narrowed(context, expr->a);
    note_narrowed(context, expr->b);
}

static Expr *find_narrowed(Expr *expr, void *context) {
    if ((expr->kind == EXPR_CAST || expr->kind == EXPR_ASSIGN) && expr->type->size < 4)
        note_narrowed(context, expr->kind == EXPR_CAST ? expr->a : expr->b);
    return expr;
}

static bool is_narrowed(const Context *context, const Expr *expr) {
    EACH (i, context->narrowed)
        if (context->narrowed.items[i] == expr->at)
            return true;
    return false;
}

GATES(constant_place_table, "constant-place", Expr, operation) {
    SITE_AT(operation->at);
    GATE(
        "one-constant", "the compiler would have folded two into one",
        operation->a->kind == EXPR_INT || operation->b->kind == EXPR_INT ||
            (carries_constant(operation->a, operation->op) && carries_constant(operation->b, operation->op)));
}

typedef struct {
    const Context *context;
    const Expr *operation;
} Regrouping;

GATES(moved_constant_table, "moved-constant", Regrouping, site) {
    SITE_AT(site->operation->at);
    GATE("not-narrowed", "narrowing the result has put the constant back",
         is_narrowed(site->context, site->operation));
    GATE("not-a-product", "a factor most often stays where it was written", site->operation->op == OP_MUL);
}

static Expr *with_constant(Arena *arena, Expr *operand, const Expr *carrier, bool is_negated) {
    Opcode op = is_negated ? (carrier->op == OP_ADD ? OP_SUB : OP_ADD) : carrier->op;
    Expr *result = expr_binary(arena, op, operand, carrier->b);
    result->at = carrier->at;
    return result;
}

static Expr *place_constant(Expr *expr, void *data) {
    enum { AS_COMPILED, ON_THE_OTHER, LAST_OF_ALL, PLACES };
    const Context *context = data;
    Arena *arena = context->lift->arena;
    if (!regroups(expr) || (!carries_constant(expr->a, expr->op) && !carries_constant(expr->b, expr->op)) ||
        refuses(context->lift, &constant_place_table, expr))
        return expr;
    bool is_left = carries_constant(expr->a, expr->op), subtracts = expr->op == OP_SUB;
    const Expr *carrier = is_left ? expr->a : expr->b;
    int evident = refuses(context->lift, &moved_constant_table, &(Regrouping){context, expr}) ? AS_COMPILED
                                                                                              : ON_THE_OTHER;
    int option = choose(
        context->lift, (Site){&constant_place, expr->at, 0, PLACES, 0, MIN(carrier->at, expr->at), expr->at});
    int place = option == 0 ? evident : option == evident ? AS_COMPILED : option;
    if (place == AS_COMPILED)
        return expr;
    Expr *left = is_left ? carrier->a : expr->a, *right = is_left ? expr->b : carrier->a;
    if (place == ON_THE_OTHER && is_left)
        right = with_constant(arena, right, carrier, subtracts);
    else if (place == ON_THE_OTHER)
        left = with_constant(arena, left, carrier, subtracts);
    Expr *result = expr_binary(arena, expr->op, left, right);
    if (place == LAST_OF_ALL)
        result = with_constant(arena, result, carrier, subtracts && !is_left);
    result->at = expr->at;
    return result;
}

static void place_constants(Lift *lift, Unit *unit) {
    Context context = {.lift = lift};
    if (!behaves(lift, BEHAVIOUR_MOVES_CONSTANT_TERMS))
        return;
    stmts_rewrite(unit->arena, unit->body, find_narrowed, &context);
    stmts_rewrite(unit->arena, unit->body, place_constant, &context);
}

const Respelling constants_respelling = {"constant-terms", "gives a constant back to the operand that had it",
                                         place_constants};
