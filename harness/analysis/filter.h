/* The options by which every reading command narrows a run's rows. */
#ifndef ANALYSIS_FILTER_H
#define ANALYSIS_FILTER_H

#include "cli/command.h"
#include "store/run.h"

// clang-format off
#define FILTER_OPTIONS \
    {.name = "project", .value = "NAME", .help = "only rows of this project", .repeats = true}, \
    {.name = "target", .value = "NAME", .help = "only rows on this target", .repeats = true}, \
    {.name = "size", .value = "RANGE", .help = "only functions of so many instructions: 21-50, -20 or 151-"}, \
    {.name = "loops", .value = "yes|no", .help = "only rows whose C has a loop, or has none"}, \
    {.name = "only", .value = "REGEX", .help = "only rows whose id matches this PCRE2 pattern"}
// clang-format on

typedef VEC(const Row *) Rows;

/* Fails on a project or a target that neither run has. The other may be NULL. */
void filter_check_names(const Arguments *arguments, const Run *run, const Run *other);
/* The rows that pass, by id. */
Rows rows_filtered(const Arguments *arguments, const Run *run);
/* Both of the above, and fails if no row passes. */
Rows rows_selected(const Arguments *arguments, const Run *run);
Rows rows_all(const Run *run);
Names row_ids(Arena *arena, Rows rows);
/* At most count of them, smallest function first; and the ids of those, joined by blanks. */
Rows smallest_rows(Arena *arena, Rows rows, int count);
const char *example_ids(Arena *arena, Rows rows, int count);

/* The row with this id, or the only one with this symbol. Fails, with the nearest name, if none. */
const Row *row_named(const Run *run, const char *name);

#endif
