/* Equality: of places, of references, and of whole functions. */
#include "score/score.h"

static int place_number(const LbFunction *function, const int *places, int32_t offset, uint32_t *inside) {
    int row = function_row_at(function, (uint32_t)offset);
    *inside = (uint32_t)offset - (row < 0 ? function->size : function->insns.items[row].offset);
    return places[row < 0 ? function->insns.count : row];
}

bool same_place(const Comparison *comparison, int32_t in_reference, int32_t in_candidate) {
    if (!comparison->reference_places)
        return in_reference == in_candidate;
    uint32_t left, right;
    return place_number(comparison->reference, comparison->reference_places, in_reference, &left) ==
               place_number(comparison->candidate, comparison->candidate_places, in_candidate, &right) &&
           left == right;
}

static bool same_table(const Comparison *comparison, const Ref *reference, const Ref *candidate) {
    if (reference->size != candidate->size || reference->is_relative != candidate->is_relative)
        return false;
    for (uint32_t i = 0; i < reference->size / 4; i++)
        if (!same_place(comparison, (int32_t)reference->targets[i], (int32_t)candidate->targets[i]))
            return false;
    return true;
}

bool holds_places(const Ref *ref) {
    return ref->kind == REF_LABEL || ref->kind == REF_TABLE;
}

bool same_target(const Comparison *comparison, const Ref *reference, const Ref *candidate) {
    if (!holds_places(reference) && !holds_places(candidate))
        return same_referent(comparison->data, reference, candidate);
    if (reference->kind != candidate->kind)
        return false;
    return reference->kind == REF_TABLE ? same_table(comparison, reference, candidate)
                                        : same_place(comparison, reference->addend, candidate->addend);
}

bool same_ref(const Comparison *comparison, const Ref *reference, const Ref *candidate) {
    if (!reference || !candidate)
        return reference == candidate;
    DataPairs *pairs = comparison->data;
    int known = pairs ? pairs->list.count : 0;
    if (reference->part == candidate->part && same_target(comparison, reference, candidate) &&
        (!pairs || same_queued_data(comparison, known)))
        return true;
    if (pairs)
        pairs->list.count = known;
    return false;
}

static const Insn *row_of(const LbFunction *function, const Ref *ref) {
    return &function->insns.items[function_row_at(function, ref->offset)];
}

/* Goes by bytes, since two objects may mark the same bytes as code and as data. */
bool is_match(Arena *arena, const LbFunction *reference, const LbFunction *candidate) {
    if (reference->isa != candidate->isa || reference->big_endian != candidate->big_endian ||
        reference->size != candidate->size || reference->refs.count != candidate->refs.count)
        return false;
    Comparison comparison = {reference, candidate, NULL, NULL, &(DataPairs){.arena = arena}};
    uint32_t at = 0;
    EACH (i, reference->refs) {
        const Ref *left = &reference->refs.items[i], *right = &candidate->refs.items[i];
        if (left->offset != right->offset ||
            memcmp(reference->bytes + at, candidate->bytes + at, left->offset - at) != 0)
            return false;
        const Insn *left_row = row_of(reference, left), *right_row = row_of(candidate, right);
        if (left_row->size != right_row->size || left_row->bits != right_row->bits ||
            !same_ref(&comparison, left, right))
            return false;
        at = left->offset + left_row->size;
    }
    return memcmp(reference->bytes + at, candidate->bytes + at, reference->size - at) == 0;
}
