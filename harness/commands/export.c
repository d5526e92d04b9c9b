/* liftbench export */
#include "analysis/filter.h"
#include "util/files.h"
#include "util/message.h"

#include <ctype.h>
#include <inttypes.h>
#include <xxhash.h>

enum { LONGEST_STEM = 200, EXISTING_LIMIT = 64 << 20 };

/* project.symbol.target.c, with odd bytes as %XX, so that no two rows share a name. */
static const char *file_name(Arena *arena, const char *id) {
    Text stem = {.arena = arena};
    for (const char *at = id; *at; at++) {
        if (isalnum((unsigned char)*at) || *at == '_' || (at > id && strchr(":-@", *at)))
            text_append(&stem, *at == ':' ? "." : at, 1);
        else
            text_format(&stem, "%%%02X", (unsigned char)*at);
    }
    if (stem.length > LONGEST_STEM)
        return arena_format(arena, "%.*s-%016" PRIx64 ".c", LONGEST_STEM, stem.chars,
                            XXH3_64bits(id, strlen(id)));
    return arena_format(arena, "%s.c", text_string(&stem));
}

static void each_file(const Run *run, Rows rows, const char *folder, bool writes) {
    Arena *scratch = lb_arena_new();
    RunCursor *cursor = cursor_open(run, WITH_SOURCE);
    EACH (index, rows) {
        const char *source = cursor_read(cursor, rows.items[index])->source;
        if (!*source)
            fail("%s is damaged: sources.csv.zst lacks the row %s", run->folder, rows.items[index]->id);
        const char *path = path_join(scratch, folder, file_name(scratch, rows.items[index]->id));
        if (writes)
            file_write(path, source, strlen(source));
        else if (path_exists(path) && strcmp(file_read(scratch, path, EXISTING_LIMIT).data, source) != 0)
            fail("%s exists with other text, so nothing was written; give --force to replace it", path);
        arena_reset(scratch);
    }
    cursor_close(cursor);
    lb_arena_free(scratch);
}

static int run_export(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const Run *run = run_open(arena, arguments->operands.items[0]);
    const char *folder = arguments->operands.items[1];
    Names outcomes = option_values(arguments, "outcome");
    if (!outcomes.count)
        PUSH(arena, outcomes, outcome_names[OUTCOME_MATCH]);
    Rows selected = rows_selected(arguments, run), rows = {0};
    long wrong = 0;
    EACH (index, selected) {
        const Row *row = selected.items[index];
        if (names_find(outcomes, outcome_names[row->outcome]) < 0 || !*row->source_hash)
            continue;
        if (row_holds_wrong_c(row))
            wrong++;
        else
            PUSH(arena, rows, row);
    }
    if (!option_given(arguments, "force"))
        each_file(run, rows, folder, false);
    folder_make(folder);
    each_file(run, rows, folder, true);
    if (wrong)
        warn_user("left out %ld row%s whose C behaves differently from the reference", wrong, plural(wrong));
    printf("wrote %d file%s to %s\n", rows.count, plural(rows.count), folder);
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "outcome",
     .value = "match|nonmatch|noncompile|lifted",
     .help = "the rows to write (default: match)",
     .repeats = true},
    {.name = "force", .help = "replace files that hold other text"},
    FILTER_OPTIONS,
    {0},
};

const Command export_command = {
    .name = "export",
    .operands = "RUN DIR",
    .summary = "write a run's matches as C files",
    .details = "Each row becomes DIR/project.symbol.target.c, which compiles alone.",
    .example = "liftbench export reports/latest matched --target gcc-thumb",
    .options = options,
    .run = run_export,
};
