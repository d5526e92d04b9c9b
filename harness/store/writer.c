/* Writing a run: the folder's rules, the journal's index, and the tables at the end. */
#include "store/writer.h"

#include "store/journal.h"
#include "store/table.h"
#include "util/digest.h"
#include "util/message.h"
#include "util/pattern.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 3, CHUNK = 64 * 1024 };

typedef struct {
    const char *id;
    off_t offset;
} Entry;

struct RunWriter {
    Arena *arena;
    const char *folder;
    Settings settings;
    Journal journal;
    VEC(Entry) entries;
    int resumed; /* the first so many entries, sorted */
};

typedef struct {
    Draft draft;
    ZSTD_CCtx *context;
} Compressor;

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const Entry *)left)->id, ((const Entry *)right)->id);
}

static const char *packed_id(Bytes packed) {
    return packed.data + 2;
}

static bool packed_timed_out(Bytes packed) {
    return packed.data[1];
}

static void add_entry(RunWriter *writer, Bytes packed, off_t offset) {
    PUSH(writer->arena, writer->entries, (Entry){arena_string(writer->arena, packed_id(packed)), offset});
}

/* Ids sort by the time that their runs started. */
static const char *new_run_id(Arena *arena) {
    struct timespec now;
    struct tm utc;
    char stamp[32];
    uint8_t noise[3];
    if (clock_gettime(CLOCK_REALTIME, &now) != 0 || getentropy(noise, sizeof noise) != 0)
        fail("cannot make a run id: %s", strerror(errno));
    (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    return arena_format(arena, "%s.%03ldZ-%s", stamp, now.tv_nsec / 1000000,
                        hex_digits(arena, noise, sizeof noise));
}

static void start_anew(RunWriter *writer, Settings settings) {
    Arena *arena = writer->arena;
    settings_set(arena, &writer->settings, "format", arena_format(arena, "%d", RUN_FORMAT));
    settings_set(arena, &writer->settings, "complete", "no");
    settings_set(arena, &writer->settings, "id", new_run_id(arena));
    EACH (index, settings)
        if (!setting_is_the_writers(settings.items[index].key))
            settings_set(arena, &writer->settings, settings.items[index].key, settings.items[index].value);
    journal_truncate(&writer->journal, 0);
    settings_write(arena, writer->folder, writer->settings);
    for (int table = 0; table < TABLE_COUNT; table++)
        file_remove(path_join(arena, writer->folder, table_specs[table].file));
}

static void recover_entries(RunWriter *writer) {
    Arena *scratch = lb_arena_new();
    off_t start = 0, next = 0;
    Bytes packed;
    for (; journal_read(&writer->journal, scratch, &next, &packed); start = next) {
        if (!packed_timed_out(packed))
            add_entry(writer, packed, start);
        arena_reset(scratch);
    }
    lb_arena_free(scratch);
    journal_truncate(&writer->journal, start);
    SORT_BY(writer->entries, compare_entries);
    writer->resumed = writer->entries.count;
}

/* Why the run that is in the folder cannot be carried on, or NULL. */
static const char *obstacle(const RunWriter *writer, Settings wanted, WriteMode mode) {
    if (mode == WRITE_NEW)
        return settings_say_complete(writer->settings)
                   ? "already holds a finished run; give another --out, or --force to replace it"
                   : "holds an incomplete run; give --resume to finish it, or --force to replace it";
    Settings differing = settings_differing(writer->arena, writer->settings, wanted);
    if (!differing.count)
        return NULL;
    return arena_format(writer->arena, "cannot be resumed with another build, corpus or options: %s",
                        settings_contrast(writer->arena, writer->settings, wanted, differing.items[0].key));
}

static bool has_timeouts(const Run *run) {
    EACH (index, run->rows)
        if (row_timed_out(&run->rows.items[index]))
            return true;
    return false;
}

/* Puts a finished run's rows back in the journal, unless all of them finished in time. */
static bool reopen(RunWriter *writer) {
    const Run *run = run_open(writer->arena, writer->folder);
    if (!has_timeouts(run))
        return false;
    journal_truncate(&writer->journal, 0);
    writer_add_run(writer, run, NULL);
    writer->entries.count = 0;
    settings_set(writer->arena, &writer->settings, "complete", "no");
    settings_write(writer->arena, writer->folder, writer->settings);
    return true;
}

static bool journal_is_ours(const RunWriter *writer, bool is_run) {
    Arena *arena = writer->arena;
    return writer->journal.is_new || journal_read(&writer->journal, arena, &(off_t){0}, &(Bytes){0}) ||
           (is_run &&
            text_matches(file_read(arena, path_join(arena, writer->folder, SETTINGS_FILE), SIZE_MAX).data,
                         "(?m)^complete,no"));
}

/* A file that has the name of one of a run's, and that no run wrote. NULL if there is none. */
static const char *foreign_file(const RunWriter *writer, bool is_run) {
    if (!journal_is_ours(writer, is_run))
        return writer->journal.path;
    for (int table = 0; table <= TABLE_COUNT && !is_run; table++) {
        const char *path = path_join(writer->arena, writer->folder,
                                     table < TABLE_COUNT ? table_specs[table].file : SETTINGS_FILE);
        if (path_exists(path))
            return path;
    }
    return NULL;
}

RunWriter *writer_open(Arena *arena, const char *folder, Settings settings, WriteMode mode) {
    folder_make(folder);
    RunWriter *writer = NEW(arena, RunWriter);
    *writer = (RunWriter){.arena = arena, .folder = folder, .journal = journal_lock(arena, folder)};
    bool is_run = settings_are_in(arena, folder);
    const char *foreign = foreign_file(writer, is_run);
    if (foreign) {
        journal_unlock(&writer->journal, writer->journal.is_new);
        fail("%s is no part of a run, and a run would replace it; move it, or give another --out", foreign);
    }
    if (mode == WRITE_REPLACE || !is_run) {
        start_anew(writer, settings);
        return writer;
    }
    writer->settings = settings_read(arena, folder);
    const char *refusal = obstacle(writer, settings, mode);
    if (!refusal && (!settings_say_complete(writer->settings) || reopen(writer))) {
        recover_entries(writer);
        return writer;
    }
    writer_abandon(writer);
    if (refusal)
        fail("%s %s", folder, refusal);
    return NULL;
}

bool writer_has(const RunWriter *writer, const char *id) {
    Entry key = {.id = id};
    return writer->resumed &&
           bsearch(&key, writer->entries.items, (size_t)writer->resumed, sizeof key, compare_entries);
}

Outcome writer_add(RunWriter *writer, Bytes packed) {
    add_entry(writer, packed, journal_append(&writer->journal, packed));
    return (Outcome)packed.data[0];
}

void writer_add_run(RunWriter *writer, const Run *run, const bool *wanted) {
    Arena *scratch = lb_arena_new();
    RunCursor *cursor = cursor_open(run, WITH_ALL);
    EACH (index, run->rows) {
        if ((!wanted || wanted[index]) && !writer_has(writer, run->rows.items[index].id))
            writer_add(writer, result_pack(scratch, cursor_read(cursor, &run->rows.items[index])));
        arena_reset(scratch);
    }
    cursor_close(cursor);
    lb_arena_free(scratch);
}

static void compress_text(Compressor *compressor, const char *text, ZSTD_EndDirective directive) {
    char chunk[CHUNK];
    ZSTD_inBuffer input = {text, strlen(text), 0};
    size_t pending = 0;
    do {
        ZSTD_outBuffer output = {chunk, sizeof chunk, 0};
        pending = ZSTD_compressStream2(compressor->context, &output, &input, directive);
        if (ZSTD_isError(pending))
            fail("cannot compress %s: %s", compressor->draft.path, ZSTD_getErrorName(pending));
        (void)fwrite(chunk, 1, output.pos, compressor->draft.stream);
    } while (directive == ZSTD_e_end ? pending > 0 : input.pos < input.size);
}

static const char *packed_lines(Bytes packed, TableId table) {
    const char *lines = packed_id(packed);
    for (int skipped = 0; skipped <= (int)table; skipped++)
        lines += strlen(lines) + 1;
    return lines;
}

/* One table at a time, so that a full disk leaves no half-written file behind. */
static void write_table(const RunWriter *writer, TableId table) {
    Arena *scratch = lb_arena_new();
    Compressor compressor = {draft_open(path_join(scratch, writer->folder, table_specs[table].file)),
                             ZSTD_createCCtx()};
    ZSTD_CCtx_setParameter(compressor.context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(compressor.context, ZSTD_c_checksumFlag, 1);
    compress_text(&compressor, arena_format(scratch, "%s\n", table_specs[table].header), ZSTD_e_continue);
    EACH (index, writer->entries) {
        off_t offset = writer->entries.items[index].offset;
        Bytes packed;
        arena_reset(scratch);
        if (!journal_read(&writer->journal, scratch, &offset, &packed))
            fail("%s is damaged; --resume will redo the rows that it lost", writer->journal.path);
        compress_text(&compressor, packed_lines(packed, table), ZSTD_e_continue);
    }
    compress_text(&compressor, "", ZSTD_e_end);
    ZSTD_freeCCtx(compressor.context);
    draft_commit(&compressor.draft);
    lb_arena_free(scratch);
}

void writer_finish(RunWriter *writer) {
    SORT_BY(writer->entries, compare_entries);
    for (int index = 1; index < writer->entries.count; index++)
        if (!compare_entries(&writer->entries.items[index - 1], &writer->entries.items[index]))
            fail("%s: the row %s was recorded twice", writer->folder, writer->entries.items[index].id);
    for (int table = 0; table < TABLE_COUNT; table++)
        write_table(writer, (TableId)table);
    settings_set(writer->arena, &writer->settings, "complete", "yes");
    settings_write(writer->arena, writer->folder, writer->settings);
    journal_unlock(&writer->journal, true);
}

void writer_abandon(RunWriter *writer) {
    journal_unlock(&writer->journal, writer->journal.end == 0);
}
