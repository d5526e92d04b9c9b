/* The score, which counts the rows that differ, and the alignment that shows them. */
#include "score/score.h"

#include "object/listing.h"

/* How much of a constant or a jump table a row shows. */
enum { SHOWN_BYTES = 32 };

typedef struct {
    Comparison comparison;
    Pairs rows;
} Alignment;

static Alignment align(Arena *arena, const LbFunction *reference, const LbFunction *candidate) {
    Pairs rows = align_opcodes(arena, reference, candidate);
    int *left = NEW_ARRAY(arena, int, reference->insns.count + 1);
    int *right = NEW_ARRAY(arena, int, candidate->insns.count + 1);
    EACH (i, rows) {
        if (rows.items[i].reference != ABSENT)
            left[rows.items[i].reference] = i;
        if (rows.items[i].candidate != ABSENT)
            right[rows.items[i].candidate] = i;
    }
    left[reference->insns.count] = right[candidate->insns.count] = rows.count;
    DataPairs *data = NEW(arena, DataPairs);
    data->arena = arena;
    return (Alignment){{reference, candidate, left, right, data}, rows};
}

static LbRowKind compare_targets(const Comparison *comparison, const Insn *left, const Insn *right) {
    if (!same_ref(comparison, left->ref, right->ref))
        return left->ref && right->ref && holds_places(left->ref) ? LB_ROW_BRANCH : LB_ROW_REFERENCE;
    if (left->ref || left->reach == REACH_NONE)
        return LB_ROW_SAME;
    /* As in objdiff, a pool load goes by its displacement, and a branch by either that or its row. */
    if (left->reach == REACH_POOL)
        return function_read(comparison->reference, left->offset, left->size) ==
                       function_read(comparison->candidate, right->offset, right->size)
                   ? LB_ROW_SAME
                   : LB_ROW_IMMEDIATE;
    bool same_distance = (int64_t)left->target - left->offset == (int64_t)right->target - right->offset;
    return same_distance || same_place(comparison, left->target, right->target) ? LB_ROW_SAME : LB_ROW_BRANCH;
}

static LbRowKind compare_rows(const Comparison *comparison, Pair row) {
    if (row.reference == ABSENT || row.candidate == ABSENT)
        return row.reference == ABSENT ? LB_ROW_INSERTED : LB_ROW_DELETED;
    const Insn *left = &comparison->reference->insns.items[row.reference];
    const Insn *right = &comparison->candidate->insns.items[row.candidate];
    uint32_t differing = left->bits ^ right->bits;
    uint32_t registers = left->register_bits & right->register_bits;
    uint32_t immediates = left->immediate_bits & right->immediate_bits;
    if (left->size != right->size || left->is_foreign != right->is_foreign ||
        differing & ~(registers | immediates) || (differing && left->opcode != right->opcode))
        return LB_ROW_REPLACED;
    LbRowKind kind = compare_targets(comparison, left, right);
    if (kind == LB_ROW_REFERENCE || kind == LB_ROW_BRANCH)
        return kind;
    return differing & registers ? LB_ROW_REGISTER : differing ? LB_ROW_IMMEDIATE : kind;
}

static void count_differences(Arena *arena, const LbFunction *reference, const LbFunction *candidate,
                              LbScore *score) {
    Alignment alignment = align(arena, reference, candidate);
    EACH (i, alignment.rows)
        score->score += compare_rows(&alignment.comparison, alignment.rows.items[i]) != LB_ROW_SAME;
    score->score = MAX(score->score, 1);
    score->max = (uint32_t)alignment.rows.count;
    measure_distance(arena, reference, candidate, score);
}

LbScore lb_score(const LbFunction *reference, const LbFunction *candidate) {
    LbScore score = {.compiled = true, .max = (uint32_t)reference->insns.count};
    Arena *arena = lb_arena_new();
    if (!is_match(arena, reference, candidate))
        count_differences(arena, reference, candidate, &score);
    lb_arena_free(arena);
    return score;
}

/* A constant has no name to show, so a row shows what it holds. */
static const char *show_contents(void *arena, const Ref *ref) {
    Text text = {.arena = arena};
    if (ref->kind == REF_SYMBOL)
        return ref->name;
    if (ref->kind == REF_DATA && ref->datum->is_string) {
        spell_string(&text, (const char *)ref->data);
        return text_string(&text);
    }
    for (uint32_t i = 0; i < MIN(ref->size, SHOWN_BYTES); i++) {
        if (ref->kind == REF_DATA)
            text_format(&text, "%s%02x", i && i % 4 == 0 ? " " : "", ref->data[i]);
        else if (i % 4 == 0)
            text_format(&text, "%s.L%x", i ? " " : "", ref->targets[i / 4]);
    }
    return arena_format(arena, "{%s%s}", text_string(&text), ref->size > SHOWN_BYTES ? " ..." : "");
}

size_t lb_align(LbArena *arena, const LbFunction *reference, const LbFunction *candidate,
                const LbAlignedRow **rows) {
    /* Two listings of the same bytes may split them differently, and a match shows no difference. */
    if (is_match(arena, reference, candidate))
        candidate = reference;
    Alignment alignment = align(arena, reference, candidate);
    const char **left = list_rows(arena, reference, show_contents, arena);
    const char **right = list_rows(arena, candidate, show_contents, arena);
    LbAlignedRow *shown = NEW_ARRAY(arena, LbAlignedRow, alignment.rows.count);
    EACH (i, alignment.rows) {
        Pair row = alignment.rows.items[i];
        shown[i].kind = compare_rows(&alignment.comparison, row);
        if (row.reference != ABSENT) {
            shown[i].reference = left[row.reference];
            shown[i].reference_offset = reference->insns.items[row.reference].offset;
        }
        if (row.candidate != ABSENT) {
            shown[i].candidate = right[row.candidate];
            shown[i].candidate_offset = candidate->insns.items[row.candidate].offset;
        }
    }
    *rows = shown;
    return (size_t)alignment.rows.count;
}
