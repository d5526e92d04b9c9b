/* liftbench triage */
#include "analysis/triage.h"
#include "analysis/summary.h"
#include "util/message.h"
#include "view/format.h"

#include <limits.h>
#include <stdio.h>

enum { DEFAULT_EXAMPLES = 3, DEFAULT_CLASSES = 25, NAME_WIDTH = 90 };

static const Cell headings[TROUBLE_COUNT] = {{"Wrong behaviour", RED},
                                             {"Failures", RED},
                                             {"Bugs that spoiled a candidate", RED},
                                             {"C that does not compile", RED},
                                             {"Nonmatches by kind of difference", BOLD},
                                             {"Declines by reason", BOLD}};

static Rows within_score(Arena *arena, Rows rows, long most) {
    Rows near = {0};
    EACH (index, rows)
        if (rows.items[index]->score <= most)
            PUSH(arena, near, rows.items[index]);
    return near;
}

static Triage classes_named(Arena *arena, Triage all, const char *part) {
    Triage kept = {0};
    Names known = {0};
    EACH (index, all) {
        PUSH(arena, known, all.items[index].name);
        if (strcasestr(all.items[index].name, part))
            PUSH(arena, kept, all.items[index]);
    }
    if (*part && !kept.count)
        fail("triage: no class has '%s' in its name%s", part, suggestion(arena, part, known));
    return kept;
}

static void print_csv(Arena *arena, Triage triage) {
    Grid grid = grid_new(arena, "row,trouble,class,class_rows,insns,score,max_score,bytes,class_bytes");
    EACH (index, triage) {
        const TriageClass *class = &triage.items[index];
        Rows rows = smallest_rows(arena, class->rows, INT_MAX);
        EACH (member, rows) {
            const Row *row = rows.items[member];
            grid_text(&grid, row->id);
            grid_text(&grid, trouble_names[class->trouble]);
            grid_text(&grid, class->name);
            grid_number(&grid, rows.count);
            grid_number(&grid, row->insns);
            grid_number_if(&grid, row_is_scored(row), row->score);
            grid_number_if(&grid, row_is_scored(row), row->max_score);
            grid_number_if(&grid, row->bytes, row->bytes);
            grid_number_if(&grid, class->bytes, class->bytes);
        }
    }
    grid_print(&grid, FORMAT_CSV);
}

static void add_class(Grid *grid, const TriageClass *class, int example_count, long all_bytes) {
    Rows examples = smallest_rows(grid->arena, class->rows, example_count);
    EACH (index, examples) {
        const Row *row = examples.items[index];
        grid_number_if(grid, index == 0, class->rows.count);
        if (all_bytes)
            grid_percent(grid, class->bytes, index ? 0 : all_bytes);
        grid_text(grid, index ? "" : shortened(grid->arena, class->name, NAME_WIDTH));
        grid_text(grid, row->id);
        grid_number(grid, row->insns);
        grid_text(grid, row_is_scored(row) ? row_standing(grid->arena, row) : "");
    }
}

static void print_trouble(const Arguments *arguments, Triage triage, Trouble trouble, long all_bytes) {
    Arena *arena = arguments->arena;
    long limit = option_number(arguments, "limit", DEFAULT_CLASSES, 1, INT_MAX), classes = 0, rows = 0;
    int examples = (int)option_number(arguments, "examples", DEFAULT_EXAMPLES, 1, INT_MAX);
    Grid grid = grid_new(arena, arena_format(arena, ">rows,%sclass,smallest examples,>insns,>score",
                                             all_bytes ? ">code," : ""));
    EACH (index, triage) {
        if (triage.items[index].trouble != trouble)
            continue;
        rows += triage.items[index].rows.count;
        if (classes++ < limit)
            add_class(&grid, &triage.items[index], examples, all_bytes);
    }
    if (!classes)
        return;
    Cell heading = {arena_format(arena, "%s (%ld)", headings[trouble].text, rows), headings[trouble].colour};
    section_print(&grid, format_chosen(arguments), heading, classes - limit);
}

static int run_triage(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const Run *run = run_open(arena, arguments->operands.items[0]);
    Rows rows = rows_selected(arguments, run);
    Rows near = within_score(arena, rows, option_number(arguments, "within", INT_MAX, 0, INT_MAX));
    Triage triage = classes_named(arena, triage_take(run, near), option_text(arguments, "class", ""));
    long all_bytes = tally_of(rows).bytes;
    if (option_choice(arguments, "by", 0)) {
        if (!all_bytes)
            fail("triage: %s records no sizes, so it cannot be ranked by code; run it again", run->folder);
        triage_rank_by_code(triage);
    }
    if (format_chosen(arguments) == FORMAT_CSV) {
        print_csv(arena, triage);
        return EXIT_FINE;
    }
    bool *is_listed = NEW_ARRAY(arena, bool, run->rows.count);
    long listed = 0;
    EACH (index, triage)
        EACH (member, triage.items[index].rows) {
            ptrdiff_t row = triage.items[index].rows.items[member] - run->rows.items;
            listed += !is_listed[row];
            is_listed[row] = true;
        }
    printf("%ld of %d row%s to work on, in %d class%s\n", listed, rows.count, plural(rows.count),
           triage.count, triage.count == 1 ? "" : "es");
    for (int trouble = 0; trouble < TROUBLE_COUNT; trouble++)
        print_trouble(arguments, triage, (Trouble)trouble, all_bytes);
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "by", .value = "rows|code", .help = "what ranks the classes (default: rows)"},
    {.name = "examples", .value = "N", .help = "examples of each class (default: 3)"},
    {.name = "limit", .value = "N", .help = "classes in each section (default: 25)"},
    {.name = "class", .value = "TEXT", .help = "only the classes with this in their name"},
    {.name = "within", .value = "N", .help = "leave out nonmatches with a score over N"},
    FORMAT_OPTION,
    FILTER_OPTIONS,
    {0},
};

const Command triage_command = {
    .name = "triage",
    .operands = "RUN",
    .summary = "say what to work on next",
    .details = "Nonmatches are grouped by the kind of difference, and declines by reason. Classes are ranked "
               "by rows, each with its smallest examples. The CSV has a line for every row, and can be given "
               "to 'run --rows'.",
    .example = "liftbench triage reports/latest --target gcc-thumb --size -50",
    .options = options,
    .run = run_triage,
};
