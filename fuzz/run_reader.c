/* The run reader as a fuzz target. The input is run.csv and then each table, with a form feed
 * between them. A table that does not already start as zstd does is compressed here.
 *
 * The reader refuses by exiting. The link wraps exit so that it comes back here, and wraps the
 * opening and closing of files so that those left open can be closed. */
#include "targets.h"

#include "store/run.h"
#include "store/table.h"

#include <setjmp.h>
#include <stdlib.h>
#include <zstd.h>

enum { MOST_OPEN = 64 };

static jmp_buf refusal;
static bool is_reading;
static CsvReader *open_readers[MOST_OPEN];

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
_Noreturn void __real_exit(int status);
_Noreturn void __wrap_exit(int status);
CsvReader *__real_csv_open_compressed(const char *path);
CsvReader *__wrap_csv_open_compressed(const char *path);
CsvReader *__real_csv_open_bytes(const char *path, Bytes bytes, char separator, long first_line);
CsvReader *__wrap_csv_open_bytes(const char *path, Bytes bytes, char separator, long first_line);
void __real_csv_close(CsvReader *reader);
void __wrap_csv_close(CsvReader *reader);

static void replace_reader(const CsvReader *old, CsvReader *new) {
    for (int i = 0; i < MOST_OPEN; i++) {
        if (open_readers[i] == old) {
            open_readers[i] = new;
            return;
        }
    }
}

void __wrap_exit(int status) {
    if (is_reading)
        longjmp(refusal, 1);
    __real_exit(status);
}

CsvReader *__wrap_csv_open_compressed(const char *path) {
    CsvReader *reader = __real_csv_open_compressed(path);
    replace_reader(NULL, reader);
    return reader;
}

CsvReader *__wrap_csv_open_bytes(const char *path, Bytes bytes, char separator, long first_line) {
    CsvReader *reader = __real_csv_open_bytes(path, bytes, separator, first_line);
    replace_reader(NULL, reader);
    return reader;
}

void __wrap_csv_close(CsvReader *reader) {
    replace_reader(reader, NULL);
    __real_csv_close(reader);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void write_part(Arena *arena, const char *path, Bytes part, bool is_table) {
    if (is_table && ZSTD_getFrameContentSize(part.data, part.size) == ZSTD_CONTENTSIZE_ERROR) {
        size_t room = ZSTD_compressBound(part.size);
        char *packed = arena_alloc(arena, room);
        part = (Bytes){packed, ZSTD_compress(packed, room, part.data, part.size, 1)};
    }
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(part.data, 1, part.size, file) != part.size || fclose(file))
        abort();
}

static void write_run(Arena *arena, const char *folder, Bytes rest) {
    for (int table = -1; table < TABLE_COUNT; table++) {
        const char *end = memchr(rest.data, '\f', rest.size);
        Bytes part = {rest.data, end ? (size_t)(end - rest.data) : rest.size};
        write_part(arena, path_join(arena, folder, table < 0 ? "run.csv" : table_specs[table].file), part,
                   table >= 0);
        rest = end ? (Bytes){end + 1, rest.size - part.size - 1} : (Bytes){"", 0};
    }
}

static void read_run(Arena *arena, const char *folder) {
    const Run *run = run_open(arena, folder);
    RunCursor *cursor = cursor_open(run, WITH_ALL);
    EACH (i, run->rows)
        cursor_read(cursor, &run->rows.items[i]);
    cursor_close(cursor);
}

const char *fuzz_run(Arena *arena, const uint8_t *bytes, size_t size) {
    const char *folder = "scratch-run";
    folder_make(folder);
    write_run(arena, folder, (Bytes){size ? (const char *)bytes : "", size});
    is_reading = true;
    if (!setjmp(refusal))
        read_run(arena, folder);
    is_reading = false;
    for (int i = 0; i < MOST_OPEN; i++)
        if (open_readers[i])
            __wrap_csv_close(open_readers[i]);
    return NULL;
}
