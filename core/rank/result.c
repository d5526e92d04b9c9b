#include "rank/result.h"

typedef VEC(LbGateCount) GateCounts;

static GateCounts take_census(Arena *arena, const Lift *lift) {
    GateCounts counts = {0};
    EACH (t, lift->census) {
        const TableCount *count = &lift->census.items[t];
        for (int g = 0; g <= count->table->count; g++) {
            bool admits = g == count->table->count;
            LbGateCount entry = {count->table->name, admits ? "ADMIT" : count->table->gates[g].id,
                                 count->sites[g], admits ? 0 : count->shadowed[g]};
            if (entry.sites || entry.shadowed)
                PUSH(arena, counts, entry);
        }
    }
    return counts;
}

LbResult *result_of(Arena *arena, const Attempt *attempt) {
    const Pipeline *pipeline = &attempt->pipeline;
    GateCounts gates = take_census(arena, &attempt->lift);
    LbResult *result = NEW(arena, LbResult);
    *result = (LbResult){.origins = pipeline->printed.origins.items,
                         .origin_count = (size_t)pipeline->printed.origins.count,
                         .gates = gates.items,
                         .gate_count = (size_t)gates.count,
                         .calls = pipeline->calls.items,
                         .call_count = (size_t)pipeline->calls.count};
    return result;
}

/* An instruction that no C came from prepares the next one that some did, or else ends the function. */
uint32_t lb_result_line(const LbResult *result, uint32_t offset) {
    const LbOrigin *next = NULL, *last = NULL;
    for (size_t i = 0; i < result->origin_count; i++) {
        const LbOrigin *origin = &result->origins[i];
        if (origin->offset >= offset && (!next || origin->offset < next->offset))
            next = origin;
        if (!last || origin->offset > last->offset)
            last = origin;
    }
    return next ? next->line : last ? last->line : 0;
}
