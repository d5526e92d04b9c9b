/* The alignment behind the score. Opcodes that occur once on each side anchor it (patience diff), and
 * Myers' linear-space diff fills the stretches between them. */
#include "score/score.h"

#include <stdlib.h>

typedef struct {
    int from, to;
} Range;

typedef struct {
    Arena *arena;
    const uint32_t *left, *right;
    int *forward, *backward; /* by diagonal, which may be negative: how far each search has come */
    Pairs equal;
} Diff;

static int length(Range range) {
    return range.to - range.from;
}

static int common_prefix(const Diff *diff, Range left, Range right) {
    int count = 0, most = MIN(length(left), length(right));
    while (count < most && diff->left[left.from + count] == diff->right[right.from + count])
        count++;
    return count;
}

static int common_suffix(const Diff *diff, Range left, Range right) {
    int count = 0, most = MIN(length(left), length(right));
    while (count < most && diff->left[left.to - count - 1] == diff->right[right.to - count - 1])
        count++;
    return count;
}

static int step_onto(const int *reached, int diagonal, int edits) {
    bool from_above =
        diagonal == -edits || (diagonal != edits && reached[diagonal - 1] < reached[diagonal + 1]);
    return from_above ? reached[diagonal + 1] : reached[diagonal - 1] + 1;
}

/* A point on a shortest edit path, where a search from each end meets the other. */
static Pair midpoint(const Diff *diff, Range left, Range right) {
    int width = length(left), delta = width - length(right);
    bool is_odd = delta % 2;
    diff->forward[1] = diff->backward[1] = 0;
    for (int edits = 0;; edits++) {
        for (int k = edits; k >= -edits; k -= 2) {
            int x = step_onto(diff->forward, k, edits);
            Pair start = {left.from + x, right.from + x - k};
            diff->forward[k] = x + common_prefix(diff, (Range){start.reference, left.to},
                                                 (Range){start.candidate, right.to});
            if (is_odd && abs(k - delta) < edits && diff->forward[k] + diff->backward[delta - k] >= width)
                return start;
        }
        for (int k = edits; k >= -edits; k -= 2) {
            int x = step_onto(diff->backward, k, edits);
            x += common_suffix(diff, (Range){left.from, left.to - x}, (Range){right.from, right.to - x + k});
            diff->backward[k] = x;
            if (!is_odd && abs(k - delta) <= edits && x + diff->forward[delta - k] >= width)
                return (Pair){left.to - x, right.to - x + k};
        }
    }
}

static void add_equal(Diff *diff, int left, int right, int count) {
    for (int i = 0; i < count; i++)
        PUSH(diff->arena, diff->equal, (Pair){left + i, right + i});
}

/* Each level halves the edits left, so the depth is logarithmic. */
static void diff_ranges(Diff *diff, Range left, Range right) {
    int prefix = common_prefix(diff, left, right);
    add_equal(diff, left.from, right.from, prefix);
    left.from += prefix;
    right.from += prefix;
    int suffix = common_suffix(diff, left, right);
    left.to -= suffix;
    right.to -= suffix;
    if (length(left) && length(right)) {
        Pair middle = midpoint(diff, left, right);
        diff_ranges(diff, (Range){left.from, middle.reference}, (Range){right.from, middle.candidate});
        diff_ranges(diff, (Range){middle.reference, left.to}, (Range){middle.candidate, right.to});
    }
    add_equal(diff, left.to, right.to, suffix);
}

typedef struct {
    int count;
    uint32_t *opcodes;
    int *rows;
} Sequence;

static Sequence new_sequence(Arena *arena, int capacity) {
    return (Sequence){0, NEW_ARRAY(arena, uint32_t, capacity), NEW_ARRAY(arena, int, capacity)};
}

static Sequence all_opcodes(Arena *arena, const LbFunction *function) {
    Sequence all = new_sequence(arena, function->insns.count);
    EACH (i, function->insns)
        all.opcodes[all.count++] = function->insns.items[i].opcode;
    return all;
}

typedef struct {
    uint32_t opcode;
    int uses;
} Tally;

static Tally *tally_for(Tally *tallies, int bits, uint32_t opcode) {
    uint32_t at = opcode * 0x9e3779b1U >> (32 - bits);
    while (tallies[at].uses && tallies[at].opcode != opcode)
        at = (at + 1) & ((1U << bits) - 1);
    tallies[at].opcode = opcode;
    return &tallies[at];
}

static Sequence unique_opcodes(Arena *arena, Sequence all) {
    int bits = 33 - __builtin_clz((unsigned)all.count);
    Tally *tallies = NEW_ARRAY(arena, Tally, 1U << bits);
    for (int i = 0; i < all.count; i++)
        tally_for(tallies, bits, all.opcodes[i])->uses++;
    Sequence unique = new_sequence(arena, all.count);
    for (int i = 0; i < all.count; i++)
        if (tally_for(tallies, bits, all.opcodes[i])->uses == 1) {
            unique.opcodes[unique.count] = all.opcodes[i];
            unique.rows[unique.count++] = i;
        }
    return unique;
}

static Pairs equal_rows(Arena *arena, Sequence left, Sequence right) {
    int reach = (left.count + right.count) / 2 + 3;
    Sequence left_unique = unique_opcodes(arena, left), right_unique = unique_opcodes(arena, right);
    Diff anchors = {arena,
                    left_unique.opcodes,
                    right_unique.opcodes,
                    NEW_ARRAY(arena, int, 2 * reach + 1) + reach,
                    NEW_ARRAY(arena, int, 2 * reach + 1) + reach,
                    {0}};
    diff_ranges(&anchors, (Range){0, left_unique.count}, (Range){0, right_unique.count});
    Diff diff = {arena, left.opcodes, right.opcodes, anchors.forward, anchors.backward, {0}};
    Pair done = {0, 0};
    EACH (i, anchors.equal) {
        Pair anchor = {left_unique.rows[anchors.equal.items[i].reference],
                       right_unique.rows[anchors.equal.items[i].candidate]};
        diff_ranges(&diff, (Range){done.reference, anchor.reference},
                    (Range){done.candidate, anchor.candidate});
        done = anchor;
    }
    diff_ranges(&diff, (Range){done.reference, left.count}, (Range){done.candidate, right.count});
    return diff.equal;
}

/* Pairs the rows up to `end` by position; the longer side's excess stands alone. */
static void pair_run(Arena *arena, Pairs *rows, Pair *next, Pair end) {
    while (next->reference < end.reference || next->candidate < end.candidate) {
        Pair row = {ABSENT, ABSENT};
        if (next->reference < end.reference)
            row.reference = next->reference++;
        if (next->candidate < end.candidate)
            row.candidate = next->candidate++;
        PUSH(arena, *rows, row);
    }
}

/* Where inserted rows start with the opcode that follows them, the first of the two is the equal one.
 * objdiff does the same, and not for deleted rows. */
static Pair slide_up(Sequence right, Pair next, Pair equal) {
    bool slides =
        equal.reference == next.reference && right.opcodes[next.candidate] == right.opcodes[equal.candidate];
    return slides ? next : equal;
}

Pairs align_opcodes(Arena *arena, const LbFunction *reference, const LbFunction *candidate) {
    Sequence left = all_opcodes(arena, reference), right = all_opcodes(arena, candidate);
    Pairs equal = equal_rows(arena, left, right), rows = {0};
    Pair next = {0, 0};
    EACH (i, equal) {
        pair_run(arena, &rows, &next, slide_up(right, next, equal.items[i]));
        pair_run(arena, &rows, &next, (Pair){next.reference + 1, next.candidate + 1});
    }
    pair_run(arena, &rows, &next, (Pair){left.count, right.count});
    return rows;
}
