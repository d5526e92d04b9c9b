/* (unsigned)(x - low) <= high - low, which is how compilers test x >= low && x <= high. */
#include "ir/bits.h"
#include "structure/tree.h"

typedef struct {
    Expr *x;
    int64_t low, high;
    uint32_t width;
    bool has_bounds;
} Range;

/* The difference wraps at its width, so x and both bounds must be values of one type that wide. */
static bool find_bounds(Range *range, int width, int64_t start, int64_t span) {
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        int64_t largest = low_mask(8 * width - is_signed);
        range->low = is_signed ? extend_bits(start, width, true) : start & largest;
        range->high = range->low + span;
        if (expr_fits(range->x, type_int((uint32_t)width, is_signed)) &&
            range->high <= MIN(largest, INT32_MAX) && range->low > INT32_MIN)
            return true;
    }
    return false;
}

static bool is_range_test(const Expr *test, Range *range) {
    if (!expr_compares(test) || op_is(test->op, COMMUTES) || test->b->kind != EXPR_INT ||
        test->b->value < 1 || test->b->value > INT32_MAX)
        return false;
    const Type *type = test->a->type;
    const Expr *sum = test->a->kind == EXPR_CAST ? test->a->a : test->a;
    if (type->kind != TYPE_INT || type->is_signed || type->size > 4 || sum->kind != EXPR_BINARY ||
        (sum->op != OP_ADD && sum->op != OP_SUB) || sum->b->kind != EXPR_INT)
        return false;
    bool is_converted =
        sum->a->kind == EXPR_CAST && sum->a->type->size == 4 && sum->a->type->kind == TYPE_INT;
    bool excludes_limit = test->op == OP_LT || test->op == OP_LTU || test->op == OP_GE || test->op == OP_GEU;
    range->x = is_converted ? sum->a->a : sum->a;
    range->width = type->size;
    range->has_bounds =
        find_bounds(range, (int)type->size, sum->op == OP_SUB ? sum->b->value : -sum->b->value,
                    test->b->value - excludes_limit);
    return true;
}

GATES(range_table, "range", Range, range) {
    SITE_AT(range->x->at);
    GATE("plain-place", "an expression would be written twice",
         !expr_is_place(range->x) || range->x->type->kind != TYPE_INT ||
             range->x->type->size != range->width);
    SOUND_GATE("no-effect", "a volatile place would be read twice", expr_count(range->x, is_effect, NULL));
    SOUND_GATE("bounds-fit", "the range wraps around the ends of the type", !range->has_bounds);
}

static Expr *spell_range(Expr *test, void *context) {
    Lift *lift = context;
    Arena *arena = lift->arena;
    Range range;
    if (!is_range_test(test, &range) || refuses(lift, &range_table, &range))
        return test;
    Expr *inside = expr_new(arena, EXPR_AND, type_int(4, true),
                            expr_binary(arena, OP_GE, range.x, expr_word(arena, range.low)),
                            expr_binary(arena, OP_LE, range.x, expr_word(arena, range.high)));
    inside->at = test->at;
    inside->is_range = true;
    bool is_below = test->op == OP_LT || test->op == OP_LTU || test->op == OP_LE || test->op == OP_LEU;
    return is_below ? inside : expr_negated(arena, inside);
}

static void spell_ranges(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_MERGES_RANGES))
        stmts_rewrite(lift->arena, unit->body, spell_range, lift);
}

const Respelling ranges_respelling = {"ranges", "writes a test of a difference as two comparisons",
                                      spell_ranges};
