#include "rank/result.h"

typedef VEC(LbGateCount) GateCounts;

static GateCounts take_census(Arena *arena, const Lift *lift) {
    GateCounts counts = {0};
    EACH (t, lift->census) {
        const TableCount *count = &lift->census.items[t];
        EACH (g, count->gates) {
            const Gate *gate = &count->gates.items[g];
            if (gate->sites || gate->shadowed)
                PUSH(arena, counts, (LbGateCount){count->table->name, gate->id, gate->sites, gate->shadowed});
        }
        if (count->admitted)
            PUSH(arena, counts, (LbGateCount){count->table->name, "ADMIT", count->admitted, 0});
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
                         .gate_count = (size_t)gates.count};
    return result;
}

/* An instruction that no C came from prepares the next one that some did, or else ends the function. */
uint32_t lb_result_line(const LbResult *result, uint32_t offset) {
    const LbOrigin *next = NULL, *last = NULL;
    for (size_t i = 0; i < result->origin_count; i++) {
        const LbOrigin *origin = &result->origins[i];
        if (!origin->is_loop && origin->offset >= offset && (!next || origin->offset < next->offset))
            next = origin;
        if (!last || origin->offset > last->offset)
            last = origin;
    }
    return next ? next->line : last ? last->line : 0;
}
