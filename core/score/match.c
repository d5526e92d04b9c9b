/* Equality: of places, of what references refer to, and of whole functions. */
#include "score/score.h"

/* An unnamed constant takes in the padding after it, which is less than this. */
enum { MAX_PADDING = 16 };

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

static bool has_contents(const Ref *ref) {
    return ref->data || ref->pointers;
}

static bool same_contents(const Ref *a, const Ref *b) {
    if (!a->data || !b->data)
        return a->pointers == b->pointers;
    const Ref *longer = a->size > b->size ? a : b;
    uint32_t common = MIN(a->size, b->size);
    bool may_be_padded = longer->kind == REF_DATA && longer->size - common < MAX_PADDING;
    for (uint32_t i = common; i < longer->size; i++)
        if (!may_be_padded || longer->data[i])
            return false;
    return memcmp(a->data, b->data, common) == 0;
}

static bool is_alias(const Ref *of, const Ref *ref) {
    EACH (i, of->aliases)
        if (ref->name && of->aliases.items[i].addend == ref->addend &&
            strcmp(of->aliases.items[i].name, ref->name) == 0)
            return true;
    return false;
}

static bool is_nameless(const Ref *ref) {
    return ref->kind == REF_DATA || ref->is_anonymous;
}

bool same_referent(const Ref *reference, const Ref *candidate) {
    bool same_name = reference->name && candidate->name && strcmp(reference->name, candidate->name) == 0;
    bool by_contents = has_contents(reference) && has_contents(candidate) &&
                       (same_name || is_nameless(reference) || is_nameless(candidate));
    if (by_contents)
        return reference->addend == candidate->addend && same_contents(reference, candidate);
    if (same_name)
        return reference->addend == candidate->addend;
    return is_alias(reference, candidate) || is_alias(candidate, reference);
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

bool same_ref(const Comparison *comparison, const Ref *reference, const Ref *candidate) {
    if (!reference || !candidate)
        return reference == candidate;
    if (reference->part != candidate->part)
        return false;
    if (!holds_places(reference) && !holds_places(candidate))
        return same_referent(reference, candidate);
    if (reference->kind != candidate->kind)
        return false;
    return reference->kind == REF_TABLE ? same_table(comparison, reference, candidate)
                                        : same_place(comparison, reference->addend, candidate->addend);
}

static const Insn *row_of(const LbFunction *function, const Ref *ref) {
    return &function->insns.items[function_row_at(function, ref->offset)];
}

/* Goes by bytes, since two objects may mark the same bytes as code and as data. */
bool is_match(const LbFunction *reference, const LbFunction *candidate) {
    if (reference->isa != candidate->isa || reference->big_endian != candidate->big_endian ||
        reference->size != candidate->size || reference->refs.count != candidate->refs.count)
        return false;
    Comparison comparison = {reference, candidate, NULL, NULL};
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
