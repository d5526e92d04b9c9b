/* Spells updates with += and ++, and bounds as a programmer writes them. */
#include "structure/tree.h"

const Variation compound = {"compound", "an update was written with its operator, as in a += b, or in full",
                            22, SPELLING};

static bool is_step(const Expr *update) {
    return (update->op == OP_ADD || update->op == OP_SUB) && expr_is_int(update->b, 1) &&
           update->type->kind != TYPE_FLOAT;
}

/* The operation behind a conversion that the assignment would make anyway. */
static const Expr *operation_of(const Expr *assignment) {
    const Expr *value = assignment->b;
    if (value->kind == EXPR_CAST && value->type->kind == assignment->type->kind &&
        (value->type->kind == TYPE_INT
             ? value->type->size >= assignment->type->size && !expr_is_pointer(value->a)
             : value->type->kind == TYPE_FLOAT && value->type->size == assignment->type->size))
        value = value->a;
    return value->kind == EXPR_BINARY && !op_is(value->op, COMPARES) ? value : NULL;
}

/* Whether an operand is the place, as the operation with a float would convert it by itself. */
static bool is_place(const Expr *operand, const Expr *place) {
    bool is_implied = operand->kind == EXPR_CAST && operand->type->kind == TYPE_FLOAT &&
                      (place->type->kind == TYPE_INT || place->type->size < operand->type->size);
    return expr_equal(place, is_implied ? operand->a : operand);
}

/* A narrow update evaluates its right side first. */
static bool is_reversed(const Lift *lift, const Expr *assignment) {
    const Expr *operation = operation_of(assignment);
    return behaves(lift, BEHAVIOUR_NARROW_UPDATES_RIGHT_FIRST) && assignment->type->size < 4 &&
           expr_count(assignment->a, is_memory_use, NULL) && operation->b->kind != EXPR_INT &&
           op_is(operation->op, COMMUTES);
}

GATES(compound_table, "compound", Expr, assignment) {
    SITE_AT(assignment->at);
    GATE("in-update-order", "the operands were not evaluated in the order that a += b gives",
         is_place(operation_of(assignment)->a, assignment->a) == is_reversed(lift, assignment));
}

/* Unoptimised, where the two spellings give different code. */
GATES(literal_update_table, "literal-update", Expr, assignment) {
    SITE_AT(assignment->at);
    GATE("signed-shift", "IDO shifts a narrow unsigned place as unsigned only in x >>= n",
         operation_of(assignment)->op == OP_SAR && assignment->type->size < 4 &&
             !assignment->type->is_signed);
    GATE("place-first", "a += b reads the place ahead of b",
         !is_place(operation_of(assignment)->a, assignment->a));
}

GATES(written_out_table, "written-out", Expr, assignment) {
    SITE_AT(assignment->at);
    GATE("no-word-local", "for a local of a word or more, a = a + b gives the same code as a += b",
         assignment->a->kind == EXPR_NAME && assignment->a->name->kind <= NAME_PARAM &&
             assignment->type->size >= 4);
}

static bool is_written_out(Lift *lift, const Expr *assignment, bool on_left) {
    bool is_literal = behaves(lift, BEHAVIOUR_KEEPS_OPERAND_ORDER);
    if (is_literal && (on_left || !behaves(lift, BEHAVIOUR_CALLS_FIRST) ||
                       !expr_holds(operation_of(assignment)->a, EXPR_CALL)))
        return refuses(lift, &literal_update_table, assignment);
    return !(on_left && refuses(lift, &written_out_table, assignment)) &&
           refuses(lift, &compound_table, assignment) != varies(lift, &compound, assignment->at);
}

GATES(updatable_table, "update", Expr, assignment) {
    SITE_AT(assignment->at);
    const Expr *operation = lift ? operation_of(assignment) : NULL;
    SOUND_GATE("place-has-no-write", "a step inside the place would be made once, not twice",
               expr_count(assignment->a, is_write, NULL));
    GATE("float-stays-float", "with an integer constant, the operation would be made in the place's type",
         operation->type->kind == TYPE_FLOAT && !type_equal(operation->type, assignment->type) &&
             (operation->a->kind == EXPR_INT || operation->b->kind == EXPR_INT));
}

static Expr *make_update(Expr *expr, void *context) {
    Lift *lift = context;
    const Expr *operation = expr->kind == EXPR_ASSIGN ? operation_of(expr) : NULL;
    if (!operation)
        return expr;
    bool on_left = is_place(operation->a, expr->a);
    if ((!on_left && !(op_is(operation->op, COMMUTES) && is_place(operation->b, expr->a))) ||
        refuses(lift, &updatable_table, expr) || is_written_out(lift, expr, on_left))
        return expr;
    Expr *update =
        expr_new(lift->arena, EXPR_UPDATE, expr->type, expr->a, on_left ? operation->b : operation->a);
    update->op = operation->op;
    update->at = expr->at;
    update->is_no_step = expr->is_no_step;
    return update;
}

GATES(step_table, "step", Expr, update) {
    SITE_AT(update->at);
    DOUBT("may-be-a-step", "unoptimised code shows that it was not ++ or --", update->is_no_step);
}

/* Only where the value is not used, since a++ gives the old one. */
static Expr *as_step(Lift *lift, Expr *expr) {
    if (!expr || expr->kind != EXPR_UPDATE || !is_step(expr))
        return expr;
    int options = expr->type->size < 4 || behaves(lift, BEHAVIOUR_REPEATS_READS) ? 2 : 1;
    return admits(lift, &step_table, expr, (Site){&compound, expr->at, 1, options, 0, expr->at, expr->at})
               ? expr_step(lift->arena, EXPR_POSTFIX, expr->op, expr->a, expr->at)
               : expr;
}

static void make_step(Stmt **link, void *lift) {
    if ((*link)->kind == STMT_EXPR)
        (*link)->expr = as_step(lift, (*link)->expr);
}

GATES(open_bound_table, "open-bound", Expr, test) {
    SITE_AT(test->at);
    GATE("not-round", "a multiple of 8 or 10 was written as it is",
         test->b->value % 10 == 0 || test->b->value % 8 == 0);
    GATE("odd-lower-bound", "an even lower bound was written as it is",
         (test->op == OP_GT || test->op == OP_GTU) && test->b->value % 2 == 0);
}

/* A compiler turns `i < 4` into `i <= 3`. */
static Expr *open_bound(Expr *expr, void *context) {
    Lift *lift = context;
    Arena *arena = lift->arena;
    bool is_closed = expr->op == OP_LE || expr->op == OP_LEU || expr->op == OP_GT || expr->op == OP_GTU;
    if (expr->kind != EXPR_BINARY || !is_closed || expr->b->kind != EXPR_INT ||
        expr->b->value < (op_is(expr->op, UNSIGNED) ? 0 : -1) || expr->b->value >= INT32_MAX ||
        expr->a->type->kind != TYPE_INT || refuses(lift, &open_bound_table, expr))
        return expr;
    Expr *open = expr_binary(arena, op_negated((Opcode)(expr->op - 2)), expr->a,
                             expr_int(arena, expr->b->value + 1, expr->b->type));
    open->at = expr->at;
    return open;
}

/* A condition in which no remainder by a power of two is compared with 0. */
static Expr *with_bare_remainders(Arena *arena, Expr *test) {
    if (test->kind == EXPR_AND || test->kind == EXPR_OR) {
        test = expr_copy(arena, test);
        test->a = with_bare_remainders(arena, test->a);
        test->b = with_bare_remainders(arena, test->b);
    }
    if (!expr_tests_zero(test))
        return test;
    Expr *value = test->a;
    if (value->kind != EXPR_BINARY || value->op != OP_REM || value->b->kind != EXPR_INT ||
        value->b->value & (value->b->value - 1))
        return test;
    return test->op == OP_NE ? value : expr_new(arena, EXPR_LOGICAL_NOT, test->type, value, NULL);
}

static void test_remainders(Stmt **link, void *arena) {
    if ((*link)->kind == STMT_IF)
        (*link)->expr = with_bare_remainders(arena, (*link)->expr);
}

static void respell_operators(Lift *lift, Unit *unit) {
    stmts_rewrite(unit->arena, unit->body, make_update, lift);
    stmts_visit(&unit->body, make_step, lift);
    stmts_rewrite(unit->arena, unit->body, open_bound, lift);
    if (behaves(lift, BEHAVIOUR_MASKS_COMPARED_REMAINDERS))
        stmts_visit(&unit->body, test_remainders, unit->arena);
}

const Respelling operators_respelling = {"operators", "forms compound assignments, steps and open bounds",
                                         respell_operators};
