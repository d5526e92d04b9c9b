/* Choosing rows of a run from the command line. */
#include "analysis/filter.h"

#include "util/message.h"
#include "util/pattern.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

typedef struct {
    Names projects, targets;
    unsigned long smallest, largest;
    const char *loops;
    Pattern *only;
} Filter;

static const char *read_bound(const char *text, unsigned long *bound) {
    char *end = NULL;
    if (!isdigit((unsigned char)*text))
        return text;
    *bound = strtoul(text, &end, 10);
    return end;
}

static void read_size_range(Filter *filter, const char *range) {
    const char *rest = read_bound(range, &filter->smallest);
    if (*rest == '-')
        rest = read_bound(rest + 1, &filter->largest);
    else
        filter->largest = filter->smallest;
    if (*rest || !*range || filter->smallest > filter->largest)
        fail("--size must be a range of instruction counts such as 21-50, -20 or 151-, not '%s'", range);
}

static void gather_names(const Run *run, Names *projects, Names *targets) {
    EACH (index, run->rows) {
        names_intern(run->arena, projects, run->rows.items[index].project);
        names_intern(run->arena, targets, run->rows.items[index].target);
    }
}

static void check_known(const Run *run, const char *kind, Names asked, Names known) {
    EACH (index, asked)
        names_require(run->arena, known, asked.items[index],
                      arena_format(run->arena, "%s has no %s", run->folder, kind));
}

void filter_check_names(const Arguments *arguments, const Run *run, const Run *other) {
    Names projects = {0}, targets = {0};
    gather_names(run, &projects, &targets);
    if (other)
        gather_names(other, &projects, &targets);
    check_known(run, "project", option_values(arguments, "project"), projects);
    check_known(run, "target", option_values(arguments, "target"), targets);
}

static bool passes(const Filter *filter, const Row *row) {
    return (!filter->projects.count || names_find(filter->projects, row->project) >= 0) &&
           (!filter->targets.count || names_find(filter->targets, row->target) >= 0) &&
           row->insns >= filter->smallest && row->insns <= filter->largest &&
           (!filter->loops || !strcmp(filter->loops, row_loops_word(row))) &&
           (!filter->only || pattern_matches(filter->only, row->id));
}

Rows rows_filtered(const Arguments *arguments, const Run *run) {
    Filter filter = {.projects = option_values(arguments, "project"),
                     .targets = option_values(arguments, "target"),
                     .largest = ULONG_MAX,
                     .loops = option_text(arguments, "loops", NULL)};
    read_size_range(&filter, option_text(arguments, "size", "-"));
    if (option_given(arguments, "only"))
        filter.only = pattern_compile("--only", option_text(arguments, "only", ""));
    Rows rows = {0};
    EACH (index, run->rows)
        if (passes(&filter, &run->rows.items[index]))
            PUSH(run->arena, rows, &run->rows.items[index]);
    pattern_free(filter.only);
    return rows;
}

Rows rows_selected(const Arguments *arguments, const Run *run) {
    filter_check_names(arguments, run, NULL);
    Rows rows = rows_filtered(arguments, run);
    if (!rows.count)
        fail("%s has no row%s", run->folder, run->rows.count ? " that passes the filters" : "s");
    return rows;
}

Rows rows_all(const Run *run) {
    Rows rows = {0};
    EACH (index, run->rows)
        PUSH(run->arena, rows, &run->rows.items[index]);
    return rows;
}

const Row *row_named(const Run *run, const char *name) {
    const Row *exact = run_find(run, name);
    if (exact)
        return exact;
    Names known = {0}, meant = {0};
    EACH (index, run->rows) {
        const Row *row = &run->rows.items[index];
        PUSH(run->arena, known, strchr(name, ':') ? row->id : row->symbol);
        if (!strcmp(row->symbol, name))
            PUSH(run->arena, meant, row->id);
    }
    if (meant.count > 1)
        fail("'%s' names %d rows of %s; give one of:\n  %s", name, meant.count, run->folder,
             names_join(run->arena, meant, "\n  "));
    if (!meant.count)
        fail("%s has no row '%s'%s", run->folder, name, suggestion(run->arena, name, known));
    return run_find(run, meant.items[0]);
}

static int compare_sizes(const void *left_item, const void *right_item) {
    const Row *left = *(const Row *const *)left_item, *right = *(const Row *const *)right_item;
    return left->insns != right->insns ? (left->insns < right->insns ? -1 : 1) : strcmp(left->id, right->id);
}

Rows smallest_rows(Arena *arena, Rows rows, int count) {
    Rows sorted = {arena_copy(arena, rows.items, sizeof(const Row *) * (size_t)rows.count), rows.count,
                   rows.count};
    SORT_BY(sorted, compare_sizes);
    sorted.count = MIN(sorted.count, count);
    return sorted;
}

Names row_ids(Arena *arena, Rows rows) {
    Names ids = {0};
    EACH (index, rows)
        PUSH(arena, ids, rows.items[index]->id);
    return ids;
}

const char *example_ids(Arena *arena, Rows rows, int count) {
    return names_join(arena, row_ids(arena, smallest_rows(arena, rows, count)), " ");
}
