/* GCC tests neighbouring members with one load: `map.group == 2 && map.number == 10` becomes a comparison
 * of both bytes with 0xA02. With the struct at hand, that can be written as the source had it. */
#include "conform/conform.h"
#include "ir/bits.h"

const Variation whole_test = {"whole-test", "neighbouring members are compared as one word, not one by one",
                              20, SPELLING};

/* The struct and the offset in it that `*(u16 *)&place` reads. NULL for anything else. */
static Expr *holder_of(Arena *arena, const Expr *load, uint32_t *offset) {
    if (load->kind != EXPR_DEREF || load->a->kind != EXPR_CAST || load->type->kind != TYPE_INT ||
        load->type->is_volatile || load->a->a->type->kind != TYPE_POINTER)
        return NULL;
    Expr *place = expr_deref(arena, load->a->a);
    bool is_part = !place->type->record && place->kind == EXPR_MEMBER;
    *offset = is_part ? place->member->offset : 0;
    place = is_part ? place->a : place;
    return place->type->kind == TYPE_STRUCT && place->type->record->is_from_map &&
                   !expr_count(place, is_effect, NULL)
               ? place
               : NULL;
}

static Expr *split_test(Expr *test, void *context) {
    const Conformer *conformer = context;
    Arena *arena = conformer->arena;
    if (test->kind != EXPR_BINARY || (test->op != OP_EQ && test->op != OP_NE) || test->b->kind != EXPR_INT)
        return test;
    bool is_masked = test->a->kind == EXPR_BINARY && test->a->op == OP_AND && test->a->b->kind == EXPR_INT;
    const Expr *load = is_masked ? test->a->a : test->a;
    uint32_t offset = 0, size = load->type->size, value = (uint32_t)test->b->value;
    Expr *holder = size <= 4 ? holder_of(arena, load, &offset) : NULL, *all = NULL;
    uint32_t untested = is_masked ? (uint32_t)test->a->b->value : low_mask(8 * (int)MIN(size, 4));
    if (!holder || value & ~untested || (size < 4 && load->type->is_signed))
        return test;
    EACH (i, holder->type->record->members) {
        const Member *member = &holder->type->record->members.items[i];
        uint32_t start = member->offset - offset, width = member->type->size;
        if (!member->name || member->bit_size || member->type->kind != TYPE_INT ||
            member->type->is_volatile || start >= size || width >= size || start + width > size)
            continue;
        uint32_t shift = 8 * (conformer->unit->big_endian ? size - start - width : start),
                 mask = low_mask(8 * (int)width) << shift;
        if ((untested & mask) != mask)
            continue;
        untested &= ~mask;
        Expr *part =
            expr_binary(arena, test->op, expr_member(arena, holder, member),
                        expr_word(arena, extend_bits(value >> shift, (int)width, member->type->is_signed)));
        part->at = test->at;
        all = all ? expr_new(arena, test->op == OP_EQ ? EXPR_AND : EXPR_OR, part->type, all, part) : part;
    }
    return all && !untested && !varies(conformer->lift, &whole_test, test->at) ? all : test;
}

void split_member_tests(Conformer *conformer) {
    if (behaves(conformer->lift, BEHAVIOUR_FOLDS_PAIRED_TESTS))
        stmts_rewrite(conformer->arena, conformer->unit->body, split_test, conformer);
}
