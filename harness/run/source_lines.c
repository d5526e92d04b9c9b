/* Some instructions leave no C of their own, such as the `movs r3, #1` that starts a -1. Each goes with the
 * instruction that uses its result, however far a compiler has moved the two apart. */
#include "run/source_lines.h"

#include "verify/machines/emulation.h"

typedef struct {
    const LbCode *code;
    const Emulation *emulation;
    bool *has_own_c, *is_target; /* by half the offset */
} Listing;

/* The first instruction of the block to read what this one writes. If the value lasts into the next block,
 * the block's last, where the C assigns it. Otherwise itself. */
static const LbInstruction *user_of(const Listing *listing, const LbInstruction *writer) {
    const LbCode *code = listing->code;
    Registers written = listing->emulation->effect(code, writer->offset).writes & ~FLAGS;
    const LbInstruction *end = code->instructions + code->instruction_count;
    for (const LbInstruction *next = writer + 1; written && next < end && !next->is_data; next++) {
        Effect effect = listing->emulation->effect(code, next->offset);
        if (listing->is_target[next->offset / 2])
            return next - 1;
        if ((effect.reads | effect.operand) & written)
            return next;
        if (effect.is_call || listing->emulation->probe(code, next->offset).flow != FLOW_ONWARD)
            break;
        written &= ~effect.writes;
    }
    return writer;
}

static Listing listing_of(Arena *arena, const LbFunction *reference, const LbResult *winner) {
    const LbCode *code = lb_function_code(arena, reference);
    Listing listing = {code, emulation_for(code), NEW_ARRAY(arena, bool, code->size / 2 + 1),
                       NEW_ARRAY(arena, bool, code->size / 2 + 1)};
    for (const LbOrigin *origin = winner->origins; origin < winner->origins + winner->origin_count; origin++)
        if (!origin->is_loop && origin->offset < code->size)
            listing.has_own_c[origin->offset / 2] = true;
    for (size_t index = 0; index < code->instruction_count; index++)
        if ((uint32_t)code->instructions[index].target < code->size)
            listing.is_target[code->instructions[index].target / 2] = true;
    return listing;
}

/* By half the offset. */
static const uint32_t *lines_of(Arena *arena, const Listing *listing, const LbResult *winner) {
    uint32_t *lines = NEW_ARRAY(arena, uint32_t, listing->code->size / 2 + 1);
    for (size_t index = listing->code->instruction_count; index--;) {
        const LbInstruction *own = &listing->code->instructions[index];
        bool is_followed = listing->emulation && !own->is_data && !listing->has_own_c[own->offset / 2];
        const LbInstruction *user = is_followed ? user_of(listing, own) : own;
        lines[own->offset / 2] = user == own ? lb_result_line(winner, own->offset) : lines[user->offset / 2];
    }
    return lines;
}

const LbAlignedRow *with_source_lines(Arena *arena, const LbFunction *reference, const LbResult *winner,
                                      const LbAlignedRow *aligned, size_t count) {
    Listing listing = listing_of(arena, reference, winner);
    const uint32_t *lines = lines_of(arena, &listing, winner);
    LbAlignedRow *rows = arena_copy(arena, aligned, count * sizeof *rows);
    /* An instruction that the reference lacks goes with the next one. */
    uint32_t line = lb_result_line(winner, UINT32_MAX);
    for (size_t index = count; index--;) {
        uint32_t offset = rows[index].reference_offset;
        if (rows[index].reference && offset < listing.code->size && lines[offset / 2])
            line = lines[offset / 2];
        rows[index].line = line;
    }
    return rows;
}
