#include "ir/lift.h"

void lift_escape(Lift *lift, LbStatus status, const char *reason) {
    lift->status = status;
    lift->reason = reason;
    longjmp(lift->escape, 1);
}

bool behaves(const Lift *lift, Behaviour behaviour) {
    return lift->behaviours.holds[behaviour];
}

bool is_disabled(const Lift *lift, const char *name) {
    for (size_t i = 0; i < lift->request->disabled_count; i++)
        if (strcmp(lift->request->disabled[i], name) == 0)
            return true;
    return false;
}

bool gate_refuses(Ruling *ruling, const char *id) {
    Lift *lift = ruling->lift;
    if (lift->request->disabled_count &&
        is_disabled(lift, arena_format(lift->arena, "%s/%s", ruling->table->name, id)))
        return false;
    Gate *gate = ruling->counted ? &ruling->counted[ruling->asked - 1] : NULL;
    if (gate)
        *(ruling->is_refused ? &gate->shadowed : &gate->sites) += 1;
    if (!ruling->is_refused)
        ruling->refused_by = id;
    ruling->is_refused = true;
    ruling->is_barred |= !ruling->only_doubts;
    return !gate;
}

Gates gates_of(Arena *arena, const GateTable *table) {
    Ruling ruling = {.list_in = arena};
    table->ask(&ruling, NULL);
    return ruling.listed;
}

static int census_index(Lift *lift, const GateTable *table) {
    EACH (i, lift->census)
        if (lift->census.items[i].table == table)
            return i;
    PUSH(lift->arena, lift->census, (TableCount){table, gates_of(lift->arena, table), 0});
    return lift->census.count - 1;
}

static Ruling rule(Lift *lift, const GateTable *table, const void *site) {
    int index = lift->counts_gates ? census_index(lift, table) : -1;
    Ruling ruling = {
        .lift = lift, .table = table, .counted = index < 0 ? NULL : lift->census.items[index].gates.items};
    table->ask(&ruling, site);
    if (index >= 0) {
        lift->census.items[index].admitted += !ruling.is_refused;
        PUSH(lift->arena, lift->rulings, (LbRuling){table->name, ruling.refused_by, ruling.at});
    }
    return ruling;
}

bool refuses(Lift *lift, const GateTable *table, const void *site) {
    return rule(lift, table, site).is_refused;
}

bool admits(Lift *lift, const GateTable *table, const void *site, Site choice) {
    Ruling ruling = rule(lift, table, site);
    return !ruling.is_barred && ruling.is_refused == choose(lift, choice);
}

int site_compare(const void *left, const void *right) {
    const Site *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    if (a->variation != b->variation)
        return strcmp(a->variation->name, b->variation->name);
    return (a->part > b->part) - (a->part < b->part);
}

Site *site_find(const Sites *sorted, const Site *site) {
    return sorted->count ? bsearch(site, sorted->items, (size_t)sorted->count, sizeof *site, site_compare)
                         : NULL;
}

uint32_t site_part(const Value *value) {
    return value->op == OP_PARAM ? (uint32_t)(SITE_OF_PARAMETER + MAX(value->home, -1) + 1)
                                 : SITE_OF_OPERATION + value->op;
}

int choose(Lift *lift, Site site) {
    if (site.options < 2 || is_disabled(lift, site.variation->name))
        return 0;
    site.from = MIN(site.from, site.at);
    site.to = MAX(site.to, site.at);
    const Site *chosen = site_find(&lift->chosen, &site);
    site.option = chosen && chosen->option < site.options ? chosen->option : 0;
    PUSH(lift->arena, lift->asked, site);
    return site.option;
}

Site site_over(const Variation *variation, uint32_t at, int options, uint32_t from, uint32_t to) {
    return (Site){variation, at, 0, options, 0, from, to};
}

Site site_at(const Variation *variation, uint32_t at) {
    return site_over(variation, at, 2, at, at);
}

bool varies(Lift *lift, const Variation *variation, uint32_t at) {
    return choose(lift, site_at(variation, at));
}

bool varies_throughout(Lift *lift, const Variation *variation, const Function *function) {
    return choose(lift, site_over(variation, 0, 2, 0, LAST(function->blocks)->last->at));
}

Site site_for(const Variation *variation, const Value *value, int options) {
    Site site = site_over(variation, value->at, options, value->at, value->at);
    site.part = site_part(value);
    EACH_USE (use, value) {
        site.from = MIN(site.from, use->user->at);
        site.to = MAX(site.to, use->user->at);
    }
    return site;
}

int choose_for(Lift *lift, const Variation *variation, const Value *value, int options) {
    return choose(lift, site_for(variation, value, options));
}
