/* liftbench census */
#include "analysis/census.h"
#include "analysis/ablation.h"
#include "analysis/compare.h"
#include "analysis/suspects.h"
#include "run/options.h"
#include "util/message.h"
#include "view/format.h"

#include <limits.h>

/* What is ablated besides gates stands in the census as three more tables. */
static const char *const catalogue_tables[] = {
    [LB_PASSES] = "passes", [LB_VARIATIONS] = "variations", [LB_BEHAVIOURS] = "behaviours"};

typedef struct {
    const char *table, *entry;
    const GateTotal *total; /* NULL if it is no gate */
    Ablation ablation;      /* its name is NULL if it cannot be switched off */
} Line;

typedef VEC(Line) Lines;

typedef struct {
    const Arguments *arguments;
    Arena *arena;
    const Run *run;
    Rows rows;
    Census census;
    Lines lines;
    bool ablates;
} Sheet;

static Rows widened(const Sheet *sheet, Rows suspects) {
    return option_given(sheet->arguments, "thorough")
               ? with_searched_rows(sheet->arena, suspects, sheet->rows)
               : suspects;
}

static void add_gate_lines(Sheet *sheet) {
    EACH (index, sheet->census) {
        const GateTotal *total = &sheet->census.items[index];
        Line line = {.table = total->table, .entry = total->gate, .total = total};
        if (*total->soundness)
            line.ablation = (Ablation){.name = arena_format(sheet->arena, "%s/%s", total->table, total->gate),
                                       .suspects = widened(sheet, total->rows)};
        PUSH(sheet->arena, sheet->lines, line);
    }
}

static Names optional_entries(Arena *arena, LbCatalogue catalogue) {
    const LbEntry *entries = NULL;
    Names names = {0};
    for (size_t index = 0, count = lb_catalogue(arena, catalogue, &entries); index < count; index++)
        if (!entries[index].required)
            names_intern(arena, &names, entries[index].name);
    return names;
}

static void add_catalogue_lines(Sheet *sheet, LbCatalogue catalogue) {
    Names names = optional_entries(sheet->arena, catalogue);
    const Rows *trying = catalogue == LB_VARIATIONS ? rows_trying(sheet->run, sheet->rows, names) : NULL;
    EACH (index, names) {
        const char *name = names.items[index];
        Rows suspects = trying                       ? widened(sheet, trying[index])
                        : catalogue == LB_BEHAVIOURS ? rows_behaving(sheet->run, sheet->rows, name)
                                                     : sheet->rows;
        PUSH(sheet->arena, sheet->lines,
             (Line){catalogue_tables[catalogue], name, NULL, {.name = name, .suspects = suspects}});
    }
}

static bool is_asked_for(const Sheet *sheet, const char *option, const char *name) {
    Names asked = option_values(sheet->arguments, option);
    return !asked.count || names_find(asked, name) >= 0;
}

/* By --table or by --name. */
static void keep_named(Sheet *sheet, const char *option) {
    Arena *arena = sheet->arena;
    Names asked = option_values(sheet->arguments, option), known = {0};
    Lines kept = {0};
    EACH (index, sheet->lines) {
        const Line *line = &sheet->lines.items[index];
        PUSH(arena, known,
             !strcmp(option, "name") && line->ablation.name ? line->ablation.name : line->table);
        if (is_asked_for(sheet, option, LAST(known)))
            PUSH(arena, kept, *line);
    }
    EACH (index, asked)
        names_require(arena, known, asked.items[index], arena_format(arena, "census: unknown --%s", option));
    sheet->lines = kept;
}

static void ablate_lines(Sheet *sheet) {
    if (*settings_get(sheet->run->settings, "option.lifter"))
        fail("census: %s measured another decompiler, which has nothing to ablate", sheet->run->folder);
    VEC(Ablation *) ablations = {0};
    EACH (index, sheet->lines) {
        Ablation *ablation = &sheet->lines.items[index].ablation;
        ablation->is_thorough = option_given(sheet->arguments, "thorough");
        if (ablation->name)
            PUSH(sheet->arena, ablations, ablation);
    }
    long jobs = option_number(sheet->arguments, "jobs", run_options_default(sheet->arena).jobs, 1, MAX_JOBS);
    ablate(sheet->run, ablations.items, ablations.count, (int)jobs);
}

/* The rows that say most about the line. */
static Rows telling_rows(const Line *line) {
    const Ablation *ablation = &line->ablation;
    if (ablation->moved.count || !line->total)
        return ablation->lost.count     ? ablation->lost
               : ablation->gained.count ? ablation->gained
                                        : ablation->moved;
    return line->total->rows.count ? line->total->rows : line->total->shadow_rows;
}

static void add_line(Grid *grid, const Sheet *sheet, const Line *line, int examples) {
    static const GateTotal no_gate = {.soundness = ""};
    const GateTotal *total = line->total ? line->total : &no_gate;
    grid_text(grid, line->table);
    grid_text(grid, line->entry);
    grid_text(grid, total->soundness);
    grid_number_if(grid, line->total, total->sites);
    grid_number_if(grid, line->total, total->rows.count);
    if (sheet->ablates) {
        grid_count(grid, line->ablation.name, line->ablation.moved.count, PLAIN);
        grid_count(grid, line->ablation.name, line->ablation.lost.count, RED);
        grid_count(grid, line->ablation.name, line->ablation.gained.count, GREEN);
    }
    grid_number_if(grid, line->total && strcmp(total->gate, ADMIT) != 0, total->shadowed);
    grid_text(grid, line->total ? census_idleness(sheet->census, total) : "");
    grid_colour(grid, YELLOW);
    grid_text(grid, example_ids(sheet->arena, telling_rows(line), examples));
}

/* How many sites of each row the gate was first to refuse. */
static uint32_t *sites_by_row(const Run *run, Rows rows, const GateTotal *gate) {
    uint32_t *sites = NEW_ARRAY(run->arena, uint32_t, rows.count);
    RunCursor *cursor = cursor_open(run, WITH_GATES);
    EACH (index, rows) {
        const Result *result = cursor_read(cursor, rows.items[index]);
        for (const LbGateCount *count = result->gates; count < result->gates + result->gate_count; count++)
            if (!strcmp(count->table, gate->table) && !strcmp(count->gate, gate->gate))
                sites[index] = count->sites;
    }
    cursor_close(cursor);
    return sites;
}

static const GateTotal *gate_named(Arena *arena, const char *name, Census census, Census base) {
    Names known = {0};
    for (int index = 0; index < census.count + base.count; index++) {
        const GateTotal *total =
            index < census.count ? &census.items[index] : &base.items[index - census.count];
        PUSH(arena, known, arena_format(arena, "%s/%s", total->table, total->gate));
        if (!strcmp(LAST(known), name))
            return total;
    }
    fail("census: unknown --rows-of '%s'%s", name, suggestion(arena, name, known));
}

/* With a base, the rows in which the count changed. */
static int print_rows_of(const Sheet *sheet, const Comparison *comparison, Census base) {
    const GateTotal *gate =
        gate_named(sheet->arena, option_text(sheet->arguments, "rows-of", NULL), sheet->census, base);
    const uint32_t *now = sites_by_row(sheet->run, sheet->rows, gate);
    const uint32_t *before =
        comparison ? sites_by_row(comparison->base, comparison->common_before, gate) : NULL;
    Grid grid = grid_new(sheet->arena,
                         before ? "row,outcome,>insns,>count,>base_count" : "row,outcome,>insns,>count");
    EACH (index, sheet->rows) {
        if (now[index] == (before ? before[index] : 0))
            continue;
        grid_text(&grid, sheet->rows.items[index]->id);
        grid_text(&grid, outcome_names[sheet->rows.items[index]->outcome]);
        grid_number(&grid, sheet->rows.items[index]->insns);
        grid_number(&grid, now[index]);
        if (before)
            grid_number(&grid, before[index]);
    }
    grid_print(&grid, (Format)option_choice(sheet->arguments, "format", FORMAT_CSV));
    return grid.cells.count > grid.headings.count ? EXIT_FINE : EXIT_NO;
}

/* The rows that are in just one of two lists, each of which is by id. */
static Rows rows_in_one(Arena *arena, Rows left, Rows right) {
    Rows single = {0};
    for (int one = 0, other = 0; one < left.count || other < right.count;) {
        int order = one == left.count      ? 1
                    : other == right.count ? -1
                                           : strcmp(left.items[one]->id, right.items[other]->id);
        if (order)
            PUSH(arena, single, order < 0 ? left.items[one] : right.items[other]);
        one += order <= 0;
        other += order >= 0;
    }
    return single;
}

static int print_changes(const Sheet *sheet, Census base, int examples) {
    Arena *arena = sheet->arena;
    GateChanges changes = census_changes(arena, base, sheet->census);
    Grid grid = grid_new(arena, "table,gate,>base_sites,>sites,>change,>base_rows,>rows,examples");
    EACH (index, changes) {
        const GateTotal *before = changes.items[index].before, *after = changes.items[index].after;
        if (!is_asked_for(sheet, "table", after->table) ||
            !is_asked_for(sheet, "name", arena_format(arena, "%s/%s", after->table, after->gate)))
            continue;
        grid_text(&grid, after->table);
        grid_text(&grid, after->gate);
        grid_number(&grid, before->sites);
        grid_number(&grid, after->sites);
        grid_number(&grid, after->sites - before->sites);
        grid_number(&grid, before->rows.count);
        grid_number(&grid, after->rows.count);
        grid_text(&grid, example_ids(arena, rows_in_one(arena, before->rows, after->rows), examples));
    }
    grid_print(&grid, format_chosen(sheet->arguments));
    return EXIT_FINE;
}

static int run_census(const Arguments *arguments) {
    Sheet sheet = {
        .arguments = arguments, .arena = arguments->arena, .ablates = option_given(arguments, "ablate")};
    int examples = (int)option_number(arguments, "examples", 1, 0, INT_MAX);
    sheet.run = run_open(sheet.arena, arguments->operands.items[0]);
    const char *base = option_text(arguments, "base", NULL);
    if (sheet.ablates && (base || option_given(arguments, "rows-of")))
        fail("census: --ablate cannot go with --base or --rows-of");
    Comparison comparison =
        base ? compare_filtered(arguments, run_open(sheet.arena, base), sheet.run) : (Comparison){0};
    sheet.rows = base ? comparison.common_after : rows_selected(arguments, sheet.run);
    sheet.census = census_take(sheet.run, sheet.rows);
    Census before = base ? census_take(comparison.base, comparison.common_before) : (Census){0};
    if (option_given(arguments, "rows-of"))
        return print_rows_of(&sheet, base ? &comparison : NULL, before);
    add_gate_lines(&sheet);
    for (int catalogue = 0; sheet.ablates && catalogue < COUNT(catalogue_tables); catalogue++)
        if (catalogue_tables[catalogue])
            add_catalogue_lines(&sheet, (LbCatalogue)catalogue);
    keep_named(&sheet, "table");
    keep_named(&sheet, "name");
    if (base)
        return print_changes(&sheet, before, examples);
    if (sheet.ablates)
        ablate_lines(&sheet);
    Grid grid = grid_new(sheet.arena,
                         arena_format(sheet.arena, "table,gate,sound,>sites,>rows,%s>shadowed,note,examples",
                                      sheet.ablates ? ">moved,>lost,>gained," : ""));
    EACH (index, sheet.lines)
        add_line(&grid, &sheet, &sheet.lines.items[index], examples);
    grid_print(&grid, format_chosen(arguments));
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "table",
     .value = "NAME",
     .help = "only this table; with --ablate also passes, variations or behaviours",
     .repeats = true},
    {.name = "name",
     .value = "NAME",
     .help = "only this gate; with --ablate also a pass, variation or behaviour",
     .repeats = true},
    {.name = "rows-of",
     .value = "TABLE/GATE",
     .help = "list that gate's rows, as a CSV file that 'run --rows' takes"},
    {.name = "base", .value = "RUN", .help = "show only what changed since that run, over the common rows"},
    {.name = "ablate",
     .help = "switch each off in turn, and count the rows moved and the matches lost and gained"},
    {.name = "thorough",
     .help = "with --ablate, search every row again, not only those whose primary or winner changes"},
    {.name = "jobs", .letter = 'j', .value = "N", .help = "workers for --ablate (default: one a processor)"},
    {.name = "examples", .value = "N", .help = "example rows on each line, smallest first (default: 1)"},
    FORMAT_OPTION,
    FILTER_OPTIONS,
    {0},
};

const Command census_command = {
    .name = "census",
    .operands = "RUN",
    .summary = "count the sites that each gate refused, and ablate",
    .details = "Gates come in clause order, each with the sites that it was first to refuse; ADMIT counts "
               "those that none refused. Shadowed counts the sites at which it was true behind an earlier "
               "gate. --ablate needs the run's corpora and compilers.",
    .example = "liftbench census reports/latest --ablate --target gcc-thumb",
    .options = options,
    .run = run_census,
};
