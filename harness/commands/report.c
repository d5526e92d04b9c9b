/* liftbench report */
#include "report/report.h"
#include "util/files.h"
#include "util/message.h"
#include "util/pattern.h"

#include <sys/stat.h>

static void check_replaceable(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return;
    if (!text_matches(file_read(arena, path, SIZE_MAX).data,
                      "(?i)\\A<!doctype html>[^\\0]{0,2000}?<title>liftbench report<"))
        fail("%s is there already and is no report; remove it, or give another --out", path);
}

static int run_report(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *out = option_text(arguments, "out", NULL), *base = option_text(arguments, "base", NULL);
    check_replaceable(arena, out);
    const Run *run = run_open(arena, arguments->operands.items[0]);
    Rows rows = rows_selected(arguments, run);
    Comparison comparison = {0};
    if (base) {
        comparison = compare_filtered(arguments, run_open(arena, base), run);
        comparison_explain(&comparison, true);
    }
    folder_make(path_parent(arena, out));
    report_write(out, run, rows, base ? &comparison : NULL);
    note("wrote %s: %d row%s", out, rows.count, plural(rows.count));
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "out", .value = "FILE", .help = "the page to write", .required = true},
    {.name = "base", .value = "RUN", .help = "lead with what moved since this run"},
    FILTER_OPTIONS,
    {0},
};

const Command report_command = {
    .name = "report",
    .operands = "RUN",
    .summary = "write a run as one HTML page that works offline",
    .example = "liftbench report reports/latest --base reports/baseline --out report.html",
    .options = options,
    .run = run_report,
};
