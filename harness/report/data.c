/* A run as the JSON that the page reads. Lists of rows are arrays of arrays, to keep the page small. */
#include "report/report.h"

#include "analysis/census.h"
#include "analysis/summary.h"
#include "analysis/triage.h"
#include "util/files.h"
#include "util/json.h"

#include <stdlib.h>

static cJSON *add_array(cJSON *list) {
    cJSON *array = cJSON_CreateArray();
    cJSON_AddItemToArray(list, array);
    return array;
}

static void add_text(cJSON *list, const char *text) {
    cJSON_AddItemToArray(list, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

/* cJSON would print it as a float and read that back, which is slow for a run's millions. */
static void add_number(cJSON *list, uint64_t number) {
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%llu", (unsigned long long)number);
    cJSON_AddItemToArray(list, cJSON_CreateRaw(digits));
}

static void set_number(cJSON *object, const char *key, long number) {
    cJSON_AddNumberToObject(object, key, (double)number);
}

static int by_id(const void *id, const void *row) {
    return strcmp(id, (*(const Row *const *)row)->id);
}

/* Hexadecimal digits with a bit for each of the page's rows, lowest first. */
static const char *member_digits(Arena *arena, Rows all, Rows members) {
    int count = (all.count + 3) / 4;
    char *digits = NEW_ARRAY(arena, char, count + 1);
    EACH (index, members) {
        const Row **found =
            bsearch(members.items[index]->id, all.items, (size_t)all.count, sizeof *all.items, by_id);
        ptrdiff_t position = found - all.items;
        digits[position / 4] = (char)(digits[position / 4] | 1 << position % 4);
    }
    for (int index = 0; index < count; index++)
        digits[index] = "0123456789abcdef"[(int)digits[index]];
    return digits;
}

/* The rows that belong to a gate or a class, which the page names as `table/name`. */
typedef struct {
    Arena *arena;
    Rows all;
    cJSON *members;
} Groups;

static void set_group(const Groups *groups, cJSON *object, const char *table, const char *name, Rows rows) {
    long insns = 0, bytes = 0;
    EACH (index, rows) {
        insns += rows.items[index]->insns;
        bytes += rows.items[index]->bytes;
    }
    set_number(object, "rows", rows.count);
    set_number(object, "insns", insns);
    set_number(object, "bytes", bytes);
    if (!rows.count)
        return;
    cJSON_AddStringToObject(object, "example", smallest_rows(groups->arena, rows, 1).items[0]->id);
    cJSON_AddStringToObject(groups->members, arena_format(groups->arena, "%s/%s", table, name),
                            member_digits(groups->arena, groups->all, rows));
}

static void set_run(cJSON *parent, const char *key, const Run *run) {
    cJSON *object = cJSON_AddObjectToObject(parent, key);
    cJSON_AddStringToObject(object, "name", path_name(run->arena, path_absolute(run->arena, run->folder)));
    cJSON *settings = cJSON_AddObjectToObject(object, "settings");
    EACH (index, run->settings)
        if (!starts_with(run->settings.items[index].key, "local."))
            cJSON_AddStringToObject(settings, run->settings.items[index].key,
                                    run->settings.items[index].value);
}

static void set_sizes(Arena *arena, cJSON *overview, Rows rows) {
    cJSON *list = cJSON_AddArrayToObject(overview, "sizes");
    Tallies tallies = tallies_by(arena, rows, (Grouping){{BY_SIZE}, 1});
    EACH (index, tallies)
        add_text(list, tallies.items[index].labels[0]);
}

static void set_triage(cJSON *overview, cJSON *members, const Run *run, Rows rows) {
    Groups groups = {run->arena, rows, cJSON_AddObjectToObject(members, "class")};
    cJSON *list = cJSON_AddArrayToObject(overview, "triage");
    Triage triage = triage_take(run, rows);
    EACH (index, triage) {
        cJSON *object = json_add_object(list);
        cJSON_AddStringToObject(object, "trouble", trouble_names[triage.items[index].trouble]);
        cJSON_AddStringToObject(object, "name", triage.items[index].name);
        set_group(&groups, object, trouble_names[triage.items[index].trouble], triage.items[index].name,
                  triage.items[index].rows);
    }
}

static void set_census(cJSON *overview, cJSON *members, const Run *run, Rows rows) {
    Groups groups = {run->arena, rows, cJSON_AddObjectToObject(members, "gate")};
    cJSON *list = cJSON_AddArrayToObject(overview, "census");
    Census census = census_take(run, rows);
    EACH (index, census) {
        const GateTotal *total = &census.items[index];
        cJSON *object = json_add_object(list);
        cJSON_AddStringToObject(object, "table", total->table);
        cJSON_AddStringToObject(object, "gate", total->gate);
        cJSON_AddStringToObject(object, "why", total->why);
        cJSON_AddStringToObject(object, "sound", total->soundness);
        cJSON_AddStringToObject(object, "idle", census_idleness(census, total));
        set_number(object, "sites", total->sites);
        set_group(&groups, object, total->table, total->gate, total->rows);
    }
}

/* In the order of ROW_FIELDS in page.data.js. */
static void add_row(cJSON *list, const Result *result) {
    const Row *row = &result->row;
    uint64_t microseconds = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        microseconds += result->microseconds[stage];
    cJSON *fields = add_array(list);
    add_text(fields, row->id);
    add_text(fields, row->project);
    add_text(fields, row->target);
    add_text(fields, row->unit);
    add_text(fields, outcome_names[row->outcome]);
    add_number(fields, row->score);
    add_number(fields, row->max_score);
    add_number(fields, row->insns);
    add_number(fields, row->bytes);
    add_number(fields, row->candidates);
    add_number(fields, microseconds);
    add_text(fields, row->variations);
    add_text(fields, row->reason);
    add_text(fields, verified_names[row_differs(row) ? VERIFIED_DIFFERS : row->verified]);
    add_text(fields, row_loops_word(row));
    add_text(fields, row->is_todo ? "yes" : "no");
}

static void set_rows(cJSON *overview, const Run *run, Rows rows) {
    cJSON *list = cJSON_AddArrayToObject(overview, "rows");
    RunCursor *cursor = cursor_open(run, WITH_TIMINGS);
    EACH (index, rows)
        add_row(list, cursor_read(cursor, rows.items[index]));
    cursor_close(cursor);
}

static void set_comparison(cJSON *overview, const Comparison *comparison) {
    Arena *arena = comparison->run->arena;
    cJSON *object = cJSON_AddObjectToObject(overview, "comparison");
    set_run(object, "base", comparison->base);

    cJSON *warnings = cJSON_AddArrayToObject(object, "warnings"),
          *moved = cJSON_AddArrayToObject(object, "moved");
    EACH (index, comparison->warnings)
        add_text(warnings, comparison->warnings.items[index]);
    for (int change = 0; change < UNMOVED; change++) {
        EACH (index, comparison->pairs) {
            const Pair *pair = &comparison->pairs.items[index];
            if ((int)pair->change != change)
                continue;
            cJSON *move = json_add_object(moved);
            cJSON_AddStringToObject(move, "id", pair->latest->id);
            cJSON_AddStringToObject(move, "change", change_names[change]);
            cJSON_AddStringToObject(move, "before", pair->before ? row_standing(arena, pair->before) : "");
            cJSON_AddStringToObject(move, "after", pair->after ? row_standing(arena, pair->after) : "");
            cJSON_AddStringToObject(move, "cause", pair->cause.name);
            set_number(move, "insns", pair->latest->insns);
        }
    }
}

cJSON *report_overview(const Run *run, Rows rows, const Comparison *comparison, cJSON *members) {
    cJSON *overview = cJSON_CreateObject();
    set_run(overview, "run", run);
    set_sizes(run->arena, overview, rows);
    set_triage(overview, members, run, rows);
    set_census(overview, members, run, rows);
    set_rows(overview, run, rows);
    if (comparison)
        set_comparison(overview, comparison);
    return overview;
}

cJSON *report_detail(const Result *result, const Pair *pair) {
    cJSON *detail = cJSON_CreateObject();
    cJSON_AddStringToObject(detail, "source", result->source);
    cJSON_AddStringToObject(detail, "diff", pair ? pair->source_diff : "");
    cJSON_AddStringToObject(detail, "verifyReason", result->row.verify_reason);
    cJSON *aligned = cJSON_AddArrayToObject(detail, "aligned"),
          *gates = cJSON_AddArrayToObject(detail, "gates");
    for (const LbAlignedRow *line = result->aligned; line < result->aligned + result->aligned_count; line++) {
        cJSON *fields = add_array(aligned);
        add_text(fields, aligned_kind_names[line->kind]);
        add_number(fields, line->reference_offset);
        add_text(fields, line->reference);
        add_number(fields, line->candidate_offset);
        add_text(fields, line->candidate);
        add_number(fields, line->line);
    }
    for (const LbGateCount *count = result->gates; count < result->gates + result->gate_count; count++) {
        cJSON *fields = add_array(gates);
        add_text(fields, count->table);
        add_text(fields, count->gate);
        add_number(fields, count->sites);
    }
    return detail;
}
