/* Whether two references lead to the same thing: the same name for what neither object defines, and the
 * same contents, through pointers to any depth, for what both do. */
#include "score/score.h"

enum { WORD = 4 };

static bool is_alias(const Ref *of, const Ref *ref) {
    EACH (i, of->aliases)
        if (ref->name && !ref->is_anonymous && of->aliases.items[i].addend == ref->addend &&
            strcmp(of->aliases.items[i].name, ref->name) == 0)
            return true;
    return false;
}

static bool is_private(const Ref *ref) {
    return ref->datum && ref->datum->is_anonymous;
}

/* No other file can define what has no name, and no C can name a symbol that had to be respelled. */
static bool same_name(const Ref *reference, const Ref *candidate) {
    if (is_private(reference) || is_private(candidate))
        return false;
    if (strcmp(reference->name, candidate->name) == 0)
        return reference->addend == candidate->addend && reference->is_anonymous == candidate->is_anonymous;
    return is_alias(reference, candidate) || is_alias(candidate, reference);
}

/* A copy of a constant does as well as the constant. A copy of a variable that others can name does not. */
static bool may_stand_for(const Datum *reference, const Datum *candidate) {
    if (reference->is_writable != candidate->is_writable)
        return false;
    if (reference->is_anonymous)
        return true;
    return candidate->is_anonymous ? !reference->is_writable : strcmp(reference->name, candidate->name) == 0;
}

static bool same_size(const Datum *reference, const Datum *candidate) {
    if (candidate->size >= reference->size)
        return candidate->least_size <= reference->size || datum_may_end_at(candidate, reference->size);
    /* Zeros that an index can reach are elements, unless the candidate's too may have gone on. */
    if (reference->is_indexed && !reference->is_string && !datum_ends_section(candidate))
        return reference->size - candidate->size < WORD && reference->least_size <= candidate->size;
    return reference->least_size <= candidate->size;
}

static bool same_bytes(const Datum *a, const Datum *b, uint32_t from, uint32_t to) {
    if (from >= to || (!a->bytes && !b->bytes))
        return true;
    if (a->bytes && b->bytes)
        return memcmp(a->bytes + from, b->bytes + from, to - from) == 0;
    for (; from < to; from++)
        if (datum_byte(a, from) != datum_byte(b, from))
            return false;
    return true;
}

/* Notes that the two stand for each other. False if either is a variable that already stands for another. */
static bool pair_up(DataPairs *pairs, const Datum *reference, const Datum *candidate) {
    if (!reference->is_writable && !reference->has_pointers && !candidate->has_pointers)
        return true;
    EACH (i, pairs->list) {
        bool same_left = is_same_datum(pairs->list.items[i].reference, reference);
        bool same_right = is_same_datum(pairs->list.items[i].candidate, candidate);
        if ((same_left && same_right) || ((same_left || same_right) && reference->is_writable))
            return same_left && same_right;
    }
    PUSH(pairs->arena, pairs->list, (DataPair){reference, candidate});
    return true;
}

/* What has pointers is only queued here. */
static bool same_datum(DataPairs *pairs, const Datum *reference, const Datum *candidate) {
    if (!reference || !candidate || !may_stand_for(reference, candidate) || !same_size(reference, candidate))
        return false;
    bool is_plain = !reference->has_pointers && !candidate->has_pointers;
    return (!is_plain || same_bytes(reference, candidate, 0, MIN(reference->size, candidate->size))) &&
           (!pairs || pair_up(pairs, reference, candidate));
}

/* The objects may disagree on which static an address was written against, so each is also read as the
 * other reads it. */
static bool same_data(DataPairs *pairs, const Ref *reference, const Ref *candidate) {
    Datum *seen = pairs ? NEW(pairs->arena, Datum) : &(Datum){0};
    if (reference->addend == candidate->addend && same_datum(pairs, reference->datum, candidate->datum))
        return true;
    if (find_datum_before(candidate, reference->addend, seen) && same_datum(pairs, reference->datum, seen))
        return true;
    return is_alias(reference, candidate) && find_datum_before(reference, candidate->addend, seen) &&
           same_datum(pairs, seen, candidate->datum);
}

bool same_referent(DataPairs *pairs, const Ref *reference, const Ref *candidate) {
    return reference->datum && candidate->datum ? same_data(pairs, reference, candidate)
                                                : same_name(reference, candidate);
}

static bool same_pointers(const Comparison *comparison, DataPair pair) {
    Refs left = datum_pointers(comparison->data->arena, pair.reference);
    Refs right = datum_pointers(comparison->data->arena, pair.candidate);
    uint32_t at = 0, size = MIN(pair.reference->size, pair.candidate->size);
    while (right.count && LAST(right).offset >= size)
        right.count--;
    if (left.count != right.count)
        return false;
    EACH (i, left) {
        const Ref *a = &left.items[i], *b = &right.items[i];
        if (a->offset != b->offset || a->is_relative != b->is_relative ||
            !same_bytes(pair.reference, pair.candidate, at, a->offset) || !same_target(comparison, a, b))
            return false;
        at = a->offset + WORD;
    }
    return same_bytes(pair.reference, pair.candidate, at, size);
}

bool same_queued_data(const Comparison *comparison, int first) {
    DataPairs *pairs = comparison->data;
    for (int i = first; i < pairs->list.count; i++) {
        DataPair pair = pairs->list.items[i];
        if ((pair.reference->has_pointers || pair.candidate->has_pointers) &&
            !same_pointers(comparison, pair))
            return false;
    }
    return true;
}
