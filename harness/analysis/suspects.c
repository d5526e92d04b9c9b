/* The rows that switching something off could move. */
#include "analysis/suspects.h"

#define BEHAVIOURS_KEY "behaviours."

/* The list is joined by blanks, and a name in it may be followed by @site. */
static bool has_name(const char *list, const char *name) {
    for (const char *at = list; *at; at += strspn(at, " ")) {
        if (strcspn(at, "@ ") == strlen(name) && starts_with(at, name))
            return true;
        at += strcspn(at, " ");
    }
    return false;
}

/* Where the record of candidates is cut short or absent, any variation may have been tried. */
static bool tried(const Result *result, const char *variation) {
    if (result->row.candidates > MAX(result->tried_count, 1U))
        return true;
    for (size_t index = 0; index < result->tried_count; index++)
        if (has_name(result->tried[index].variations, variation))
            return true;
    return false;
}

Rows *rows_trying(const Run *run, Rows rows, Names variations) {
    Rows *lists = NEW_ARRAY(run->arena, Rows, variations.count);
    RunCursor *cursor = cursor_open(run, WITH_TRIED);
    EACH (index, rows) {
        const Result *result = cursor_read(cursor, rows.items[index]);
        EACH (variation, variations)
            if (tried(result, variations.items[variation]))
                PUSH(run->arena, lists[variation], rows.items[index]);
    }
    cursor_close(cursor);
    return lists;
}

Rows rows_behaving(const Run *run, Rows rows, const char *behaviour) {
    Names lacking = {0};
    EACH (index, run->settings) {
        Setting setting = run->settings.items[index];
        if (starts_with(setting.key, BEHAVIOURS_KEY) && !has_name(setting.value, behaviour))
            PUSH(run->arena, lacking, setting.key + strlen(BEHAVIOURS_KEY));
    }
    Rows behaving = {0};
    EACH (index, rows)
        if (names_find(lacking, rows.items[index]->target) < 0)
            PUSH(run->arena, behaving, rows.items[index]);
    return behaving;
}

Rows with_searched_rows(Arena *arena, Rows suspects, Rows rows) {
    Rows both = {0};
    int next = 0;
    EACH (index, rows) {
        const Row *row = rows.items[index];
        bool is_suspect = next < suspects.count && suspects.items[next] == row;
        next += is_suspect;
        if (is_suspect || row->candidates > 1 || row->outcome == OUTCOME_NONMATCH ||
            row->outcome == OUTCOME_NONCOMPILE)
            PUSH(arena, both, row);
    }
    return both;
}
