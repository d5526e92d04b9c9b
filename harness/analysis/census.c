/* The gate census of a run. */
#include "analysis/census.h"

static GateTotal *census_find(Census census, const char *table, const char *gate) {
    EACH (index, census)
        if (!strcmp(census.items[index].gate, gate) && !strcmp(census.items[index].table, table))
            return &census.items[index];
    return NULL;
}

/* A new gate goes at the end of its table's clauses, before ADMIT. */
static GateTotal *total_for(Arena *arena, Census *census, const char *table, const char *gate) {
    GateTotal *place = census_find(*census, table, gate);
    if (place)
        return place;
    GateTotal total = {arena_string(arena, table), arena_string(arena, gate), .why = "", .soundness = ""};
    if (strcmp(gate, ADMIT) != 0)
        total_for(arena, census, table, ADMIT);
    PUSH(arena, *census, total);
    place = &LAST(*census);
    for (const GateTotal *admitted = census_find(*census, table, ADMIT); place > admitted; place--)
        place[0] = place[-1];
    *place = total;
    return place;
}

static Census blank_census(Arena *arena) {
    const LbEntry *entries = NULL;
    size_t count = lb_catalogue(arena, LB_GATES, &entries);
    Census census = {0};
    for (size_t index = 0; index < count; index++) {
        const char *name = entries[index].name, *slash = strchrnul(name, '/');
        GateTotal *total = total_for(arena, &census, arena_slice(arena, name, slash), slash + 1);
        total->why = entries[index].why;
        total->soundness = entries[index].sound ? "yes" : "no";
    }
    return census;
}

Census census_take(const Run *run, Rows rows) {
    Census census = blank_census(run->arena);
    RunCursor *cursor = cursor_open(run, WITH_GATES);
    EACH (index, rows) {
        const Result *result = cursor_read(cursor, rows.items[index]);
        for (size_t gate = 0; gate < result->gate_count; gate++) {
            LbGateCount count = result->gates[gate];
            GateTotal *total = total_for(run->arena, &census, count.table, count.gate);
            total->sites += count.sites;
            total->shadowed += count.shadowed;
            if (count.sites)
                PUSH(run->arena, total->rows, rows.items[index]);
            else if (count.shadowed)
                PUSH(run->arena, total->shadow_rows, rows.items[index]);
        }
    }
    cursor_close(cursor);
    return census;
}

static const GateTotal *total_or_blank(Arena *arena, Census census, const GateTotal *like) {
    const GateTotal *total = census_find(census, like->table, like->gate);
    return total ? total
                 : arena_copy(arena, &(GateTotal){.table = like->table, .gate = like->gate}, sizeof *total);
}

GateChanges census_changes(Arena *arena, Census before, Census after) {
    GateChanges changes = {0};
    for (int index = 0; index < after.count + before.count; index++) {
        const GateTotal *total =
            index < after.count ? &after.items[index] : &before.items[index - after.count];
        GateChange change = {total_or_blank(arena, before, total), total_or_blank(arena, after, total)};
        bool is_repeat = index >= after.count && census_find(after, total->table, total->gate);
        if (!is_repeat && (change.before->sites != change.after->sites ||
                           change.before->rows.count != change.after->rows.count))
            PUSH(arena, changes, change);
    }
    return changes;
}

const char *census_idleness(Census census, const GateTotal *total) {
    if (total->sites || !strcmp(total->gate, ADMIT))
        return "";
    if (total->shadowed)
        return "shadowed";
    EACH (index, census)
        if (census.items[index].sites && !strcmp(census.items[index].table, total->table))
            return "never true";
    return "never asked";
}
