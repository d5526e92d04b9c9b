/* Rows counted by outcome, in groups. */
#include "analysis/summary.h"

const char *const group_key_names[BY_COUNT] = {"project", "target", "size", "loops", "unit"};

static const struct {
    uint32_t largest;
    const char *label;
} size_bands[] = {{20, "1-20"}, {50, "21-50"}, {150, "51-150"}, {UINT32_MAX, "151-"}};

static int size_band(const Row *row) {
    int band = 0;
    while (row->insns > size_bands[band].largest)
        band++;
    return band;
}

static const char *label_of(const Row *row, GroupKey key) {
    switch (key) {
    case BY_PROJECT: return row->project;
    case BY_TARGET: return row->target;
    case BY_UNIT: return row->unit;
    case BY_SIZE: return size_bands[size_band(row)].label;
    default: return row_loops_word(row);
    }
}

static int compare_groups(const void *left_item, const void *right_item, void *context) {
    const Row *left = *(const Row *const *)left_item, *right = *(const Row *const *)right_item;
    const Grouping *grouping = context;
    int order = 0;
    for (int index = 0; index < grouping->count && !order; index++) {
        GroupKey key = grouping->keys[index];
        order = key == BY_SIZE ? size_band(left) - size_band(right)
                               : strcmp(label_of(left, key), label_of(right, key));
    }
    return order;
}

static void count_row(Tally *tally, const Row *row) {
    tally->rows++;
    tally->outcomes[row->outcome]++;
    tally->verified[row->verified]++;
    tally->bugs += row->bugs;
    tally->bytes += row->bytes;
    tally->good_bytes += row->outcome == OUTCOME_MATCH || row->outcome == OUTCOME_LIFTED ? row->bytes : 0;
    tally->matches_with_goto += row->outcome == OUTCOME_MATCH && row->gotos;
}

Tally tally_of(Rows rows) {
    Tally tally = {.labels = {"total", "", "", "", ""}};
    EACH (index, rows)
        count_row(&tally, rows.items[index]);
    return tally;
}

Tallies tallies_by(Arena *arena, Rows rows, Grouping grouping) {
    const Row **sorted = arena_copy(arena, rows.items, sizeof(const Row *) * (size_t)rows.count);
    qsort_r(sorted, (size_t)rows.count, sizeof(const Row *), compare_groups, &grouping);
    Tallies tallies = {0};
    EACH (index, rows) {
        if (!index || compare_groups(&sorted[index - 1], &sorted[index], &grouping)) {
            PUSH(arena, tallies, (Tally){0});
            for (int key = 0; key < grouping.count; key++)
                LAST(tallies).labels[key] = label_of(sorted[index], grouping.keys[key]);
        }
        count_row(&LAST(tallies), sorted[index]);
    }
    return tallies;
}

/* Columns that the run's mode leaves empty are left out. */
typedef struct {
    int labels;
    bool scored, verified, bugs, code;
} Columns;

static void add_tally(Grid *grid, Columns columns, const Tally *tally) {
    for (int index = 0; index < columns.labels; index++)
        grid_text(grid, tally->labels[index]);
    grid_number(grid, tally->rows);
    long best = tally->outcomes[columns.scored ? OUTCOME_MATCH : OUTCOME_LIFTED];
    grid_count(grid, true, best, GREEN);
    grid_percent(grid, best, tally->rows);
    if (columns.code) {
        grid_number(grid, tally->bytes);
        grid_percent(grid, tally->good_bytes, tally->bytes);
    }
    if (columns.scored)
        grid_count(grid, true, tally->outcomes[OUTCOME_NONMATCH], PLAIN);
    grid_count(grid, true, tally->outcomes[OUTCOME_DECLINED], YELLOW);
    if (columns.scored)
        grid_count(grid, true, tally->outcomes[OUTCOME_NONCOMPILE], RED);
    grid_count(grid, true, tally->outcomes[OUTCOME_FAILED], RED);
    if (columns.bugs)
        grid_count(grid, true, tally->bugs, RED);
    for (int word = VERIFIED_SAME; columns.verified && word < VERIFIED_COUNT; word++)
        grid_count(grid, true, tally->verified[word], word == VERIFIED_DIFFERS ? RED : PLAIN);
    if (columns.scored)
        grid_percent(grid, tally->matches_with_goto, best);
}

Grid summary_grid(Arena *arena, Rows rows, Grouping grouping) {
    Tally total = tally_of(rows);
    Columns columns = {.labels = grouping.count,
                       .scored = !total.outcomes[OUTCOME_LIFTED],
                       .verified = total.verified[VERIFIED_NOT_ASKED]<total.rows, .bugs = total.bugs> 0,
                       .code = total.bytes > 0};
    Text headings = {.arena = arena};
    for (int index = 0; index < grouping.count; index++)
        text_format(&headings, "%s,", group_key_names[grouping.keys[index]]);
    text_format(&headings, ">rows,>%s,>rate%s", columns.scored ? "match" : "lifted",
                columns.code ? ",>bytes,>code" : "");
    text_add(&headings, columns.scored ? ",>nonmatch,>declined,>noncompile,>failed" : ",>declined,>failed");
    text_add(&headings, columns.bugs ? ",>bugs" : "");
    text_add(&headings, columns.verified ? ",>same,>differs,>unknown" : "");
    text_add(&headings, columns.scored ? ",>goto" : "");
    Grid grid = grid_new(arena, headings.chars);
    Tallies tallies = tallies_by(arena, rows, grouping);
    EACH (index, tallies)
        add_tally(&grid, columns, &tallies.items[index]);
    if (tallies.count != 1)
        add_tally(&grid, columns, &total);
    return grid;
}

void summary_print(const Run *run) {
    Grid grid = summary_grid(run->arena, rows_all(run), (Grouping){{BY_PROJECT, BY_TARGET}, 2});
    grid_print(&grid, FORMAT_TEXT);
}
