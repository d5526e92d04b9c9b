#include "rank/credit.h"

/* In instructions: moves this much further from a patch than the nearest share it. */
enum { SHARED_REACH = 3 };

typedef VEC(Patch) Patches;

/* Past the last difference of a full list, nothing is known. */
static uint32_t horizon(const LbScore *score) {
    return score->difference_count < LB_MAX_DIFFERENCES ? UINT32_MAX
                                                        : score->differences[LB_MAX_DIFFERENCES - 1].offset;
}

static const LbDifference *next_of(const LbScore *score, uint32_t *index, bool of_shape) {
    while (*index < score->difference_count && is_shape_difference(&score->differences[*index]) != of_shape)
        ++*index;
    return *index < score->difference_count ? &score->differences[*index] : NULL;
}

static Patches find_patches(Arena *arena, const Scene *before, const LbScore *after, bool of_shape) {
    Patches patches = {0};
    uint32_t end = MIN(horizon(before->score), horizon(after));
    for (uint32_t i = 0, j = 0;;) {
        const LbDifference *old = next_of(before->score, &i, of_shape), *new = next_of(after, &j, of_shape);
        if (old && new &&memcmp(old, new, sizeof *old) == 0) {
            i++, j++;
            continue;
        }
        bool is_gone = old && (!new || old->offset <= new->offset);
        const LbDifference *changed = is_gone ? old : new;
        if (!changed || changed->offset >= end)
            return patches;
        ++*(is_gone ? &i : &j);
        if (!patches.count || changed->offset > LAST(patches).to + PATCH_GAP * before->unit)
            PUSH(arena, patches, (Patch){.from = changed->offset});
        LAST(patches).to = changed->offset;
        LAST(patches).change += is_gone ? -changed->cost : changed->cost;
    }
}

/* A site that reaches far is a poorer suspect than one that stands at the patch. */
static uint32_t remoteness(const Scene *scene, const Site *site, const Patch *patch) {
    uint32_t own = site_gap(&(Site){.from = site->at, .to = site->at}, patch->from, patch->to);
    return MIN(own, site_gap(site, patch->from, patch->to) + scene->unit * 2);
}

/* At least one of the owners made the change, so each one's chance is its own over that of any. */
static void blame(Probe *probes, int count, const bool *owns, int change) {
    double none = 1;
    int owners = 0;
    for (int i = 0; i < count; i++) {
        none *= owns[i] ? 1 - (change < 0 ? probes[i].cure : probes[i].harm) : 1;
        owners += owns[i];
    }
    for (Probe *probe = probes; probe < probes + count; probe++) {
        if (!owns[probe - probes])
            continue;
        double own = change < 0 ? probe->cure : probe->harm;
        probe->verdict = VERDICT_LEVEL;
        probe->change += change;
        probe->share = MAX(probe->share, owners > 1 ? MIN(own / (1 - none), 0.99) : 1);
    }
}

static void blame_nearest(const Scene *scene, Probe *probes, int count, bool *owns, const Patch *patch) {
    uint32_t least = UINT32_MAX;
    for (int i = 0; i < count; i++)
        least = MIN(least, remoteness(scene, &probes[i].move.site, patch));
    for (int i = 0; i < count; i++)
        owns[i] = remoteness(scene, &probes[i].move.site, patch) <= least + SHARED_REACH * scene->unit;
    blame(probes, count, owns, patch->change);
}

/* Registers are allocated for the whole function, so their changes are one. It goes to the moves that changed
 * instructions, else to those beside it, else to all. */
static void blame_for_registers(const Scene *scene, Probe *probes, int count, bool *owns,
                                const Patches *patches, int change) {
    int owners = 0;
    for (int i = 0; i < count; i++)
        owners += owns[i] = probes[i].verdict != VERDICT_NONE;
    if (owners > 1)
        return;
    for (int i = 0, known = owners; i < count && !known; i++) {
        EACH (p, *patches)
            owns[i] |=
                remoteness(scene, &probes[i].move.site, &patches->items[p]) <= SHARED_REACH * scene->unit;
        owners += owns[i];
    }
    if (!owners)
        memset(owns, true, (size_t)count);
    blame(probes, count, owns, change);
}

void credit_probes(Arena *arena, const Scene *before, const LbScore *after, Probe *probes, int count) {
    bool *owns = NEW_ARRAY(arena, bool, count);
    bool is_same = after->compiled && after->code_hash == before->score->code_hash &&
                   after->distance == before->score->distance;
    int rest = after->compiled && before->score->compiled
                   ? (int)after->distance - (int)before->score->distance
               : after->compiled ? -1
                                 : 1;
    Patches shapes = {0}, registers = {0};
    if (after->compiled && before->score->compiled) {
        shapes = find_patches(arena, before, after, true);
        registers = find_patches(arena, before, after, false);
    }
    EACH (i, shapes) {
        blame_nearest(before, probes, count, owns, &shapes.items[i]);
        rest -= shapes.items[i].change;
    }
    if (!is_same)
        blame_for_registers(before, probes, count, owns, &registers, rest);
    for (Probe *probe = probes; probe < probes + count; probe++) {
        if (probe->change)
            probe->verdict = probe->change < 0  ? VERDICT_BETTER
                             : probe->share < 1 ? VERDICT_WORSE_SHARED
                                                : VERDICT_WORSE;
        else if (!probe->verdict)
            probe->verdict = registers.count ? VERDICT_MASKED : VERDICT_IDLE;
    }
}
