/* An optimiser computes the address of a[y][x] as (y * width + x) * size, and moves a member's offset
 * into its index. This takes them apart again. */
#include "structure/speller.h"

enum { MOST_PARTS = 8 };

typedef struct {
    Term terms[MOST_PARTS];
    int count;
    uint32_t offset;
} Parts;

static bool add_parts(const Facts *facts, Parts *parts, const Value *index, uint64_t stride) {
    int32_t constant = 0;
    bool is_open = !is_named(facts, index);
    if (stride > INT32_MAX)
        return false;
    if (is_open && index->op == OP_CONST) {
        parts->offset += (uint32_t)index->imm * (uint32_t)stride;
        return true;
    }
    if (is_open && index->op == OP_ADD)
        return add_parts(facts, parts, ARG(index, 0), stride) &&
               add_parts(facts, parts, ARG(index, 1), stride);
    if (is_open && ir_is_op_const(index, OP_SHL, &constant) && constant > 0 && constant < 31)
        return add_parts(facts, parts, ARG(index, 0), stride << constant);
    if (is_open && ir_is_op_const(index, OP_MUL, &constant) && constant > 0)
        return add_parts(facts, parts, ARG(index, 0), stride * (uint64_t)constant);
    if (parts->count == MOST_PARTS)
        return false;
    insert_term(parts->terms, &parts->count, (Term){index, (uint32_t)stride, index});
    return true;
}

Rest split_ranks(const Facts *facts, Rest rest, uint32_t row) {
    Parts parts = {.offset = (uint32_t)rest.offset};
    for (int i = 0; i < rest.term_count; i++)
        if (!add_parts(facts, &parts, rest.terms[i].index, rest.terms[i].stride))
            return rest;
    if (!parts.count || (parts.terms[0].stride % row && parts.offset == (uint32_t)rest.offset))
        return rest;
    return (Rest){(int32_t)parts.offset, arena_copy(facts->arena, parts.terms, sizeof parts.terms),
                  parts.count};
}
