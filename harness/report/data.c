/* A run as the JSON that page.js reads. Lists of rows are arrays of arrays, to keep the page small. */
#include "report/report.h"

#include "analysis/census.h"
#include "analysis/summary.h"
#include "analysis/triage.h"
#include "util/files.h"

enum { EXAMPLES = 3 };

static cJSON *add_array(cJSON *list) {
    cJSON *array = cJSON_CreateArray();
    cJSON_AddItemToArray(list, array);
    return array;
}

static cJSON *add_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

static void add_text(cJSON *list, const char *text) {
    cJSON_AddItemToArray(list, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static void add_number(cJSON *list, uint64_t number) {
    cJSON_AddItemToArray(list, cJSON_CreateNumber((double)number));
}

static void set_number(cJSON *object, const char *key, long number) {
    cJSON_AddNumberToObject(object, key, (double)number);
}

static void set_examples(Arena *arena, cJSON *object, Rows rows) {
    cJSON *list = cJSON_AddArrayToObject(object, "examples");
    Rows smallest = smallest_rows(arena, rows, EXAMPLES);
    EACH (index, smallest)
        add_text(list, smallest.items[index]->id);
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

static void fill_tally(cJSON *object, const Tally *tally) {
    cJSON_AddStringToObject(object, "label", tally->labels[0]);
    set_number(object, "rows", tally->rows);
    set_number(object, "differs", tally->verified[VERIFIED_DIFFERS]);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        set_number(object, outcome_names[outcome], tally->outcomes[outcome]);
}

static void set_tallies(Arena *arena, cJSON *overview, Rows rows) {
    Tally total = tally_of(rows);
    fill_tally(cJSON_AddObjectToObject(overview, "total"), &total);
    cJSON *groups = cJSON_AddObjectToObject(overview, "groups");
    for (int key = 0; key < BY_COUNT; key++) {
        cJSON *list = cJSON_AddArrayToObject(groups, group_key_names[key]);
        Tallies tallies = tallies_by(arena, rows, (Grouping){{(GroupKey)key}, 1});
        EACH (index, tallies)
            fill_tally(add_object(list), &tallies.items[index]);
    }
}

static void set_triage(cJSON *overview, const Run *run, Rows rows) {
    cJSON *list = cJSON_AddArrayToObject(overview, "triage");
    Triage triage = triage_take(run, rows);
    EACH (index, triage) {
        cJSON *object = add_object(list);
        cJSON_AddStringToObject(object, "trouble", trouble_names[triage.items[index].trouble]);
        cJSON_AddStringToObject(object, "name", triage.items[index].name);
        set_number(object, "rows", triage.items[index].rows.count);
        set_examples(run->arena, object, triage.items[index].rows);
    }
}

static void set_census(cJSON *overview, const Run *run, Rows rows) {
    cJSON *list = cJSON_AddArrayToObject(overview, "census");
    Census census = census_take(run, rows);
    EACH (index, census) {
        const GateTotal *total = &census.items[index];
        cJSON *object = add_object(list);
        cJSON_AddStringToObject(object, "table", total->table);
        cJSON_AddStringToObject(object, "gate", total->gate);
        cJSON_AddStringToObject(object, "why", total->why);
        cJSON_AddStringToObject(object, "sound", total->soundness);
        cJSON_AddStringToObject(object, "idle", census_idleness(census, total));
        set_number(object, "sites", total->sites);
        set_number(object, "rows", total->rows.count);
        set_examples(run->arena, object, total->rows);
    }
}

/* In the order of ROW_FIELDS in page.js. */
static void add_row(cJSON *list, const Result *result) {
    const Row *row = &result->row;
    uint64_t microseconds = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        microseconds += result->microseconds[stage];
    cJSON *fields = add_array(list);
    add_text(fields, row->id);
    add_text(fields, outcome_names[row->outcome]);
    add_number(fields, row->score);
    add_number(fields, row->max_score);
    add_number(fields, row->insns);
    add_number(fields, row->candidates);
    add_number(fields, microseconds);
    add_text(fields, row->variations);
    add_text(fields, row->reason);
    add_text(fields, verified_names[row->verified]);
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
    cJSON_AddStringToObject(object, "totals", comparison_totals(comparison));
    cJSON *warnings = cJSON_AddArrayToObject(object, "warnings"),
          *moved = cJSON_AddArrayToObject(object, "moved");
    EACH (index, comparison->warnings)
        add_text(warnings, comparison->warnings.items[index]);
    for (int change = 0; change < UNMOVED; change++) {
        EACH (index, comparison->pairs) {
            const Pair *pair = &comparison->pairs.items[index];
            if ((int)pair->change != change)
                continue;
            cJSON *fields = add_array(moved);
            add_text(fields, pair->id);
            add_text(fields, change_names[change]);
            add_text(fields, pair->before ? row_standing(arena, pair->before) : "");
            add_text(fields, pair->after ? row_standing(arena, pair->after) : "");
        }
    }
}

cJSON *report_overview(const Run *run, Rows rows, const Comparison *comparison) {
    cJSON *overview = cJSON_CreateObject();
    set_run(overview, "run", run);
    set_tallies(run->arena, overview, rows);
    set_triage(overview, run, rows);
    set_census(overview, run, rows);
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
    }
    for (const LbGateCount *count = result->gates; count < result->gates + result->gate_count; count++) {
        cJSON *fields = add_array(gates);
        add_text(fields, count->table);
        add_text(fields, count->gate);
        add_number(fields, count->sites);
    }
    return detail;
}
