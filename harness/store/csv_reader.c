/* libcsv pushes and counts no lines, so it is fed one line at a time until a record comes out. */
#include "store/csv_reader.h"

#include "util/escape.h"
#include "util/message.h"

#include <csv.h>
#include <errno.h>
#include <zstd.h>

enum { CHUNK = 64 * 1024 };

typedef struct {
    FILE *file;
    ZSTD_DCtx *context;
    ZSTD_inBuffer input;
    bool frame_is_whole;
    char packed[CHUNK], plain[CHUNK];
} Decompressor;

struct CsvReader {
    Arena *arena, *record_arena;
    const char *path;
    struct csv_parser parser;
    Decompressor *decompressor;
    Bytes unread;
    size_t allowed, taken;
    const char *scope;
    long line, record_line;
    char last_byte;
    Names fields;
    bool in_record, record_is_whole;
};

void csv_fail(const CsvReader *reader, const char *format, ...) {
    Text cause = {.arena = reader->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&cause, format, arguments);
    va_end(arguments);
    fail("%s:%ld: %s", reader->path, reader->record_line, terminal_text(reader->arena, cause.chars));
}

CsvReader *csv_open_bytes(const char *path, Bytes bytes, char separator, long first_line) {
    Arena *arena = lb_arena_new();
    CsvReader *reader = NEW(arena, CsvReader);
    *reader = (CsvReader){.arena = arena,
                          .record_arena = lb_arena_new(),
                          .path = arena_string(arena, path),
                          .unread = bytes,
                          .allowed = SIZE_MAX,
                          .line = first_line,
                          .record_line = first_line};
    csv_init(&reader->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_delim(&reader->parser, (unsigned char)separator);
    csv_set_blk_size(&reader->parser, CHUNK);
    return reader;
}

CsvReader *csv_open_compressed(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        fail("cannot read %s: %s", path, strerror(errno));
    CsvReader *reader = csv_open_bytes(path, (Bytes){0}, ',', 1);
    reader->decompressor = NEW(reader->arena, Decompressor);
    reader->decompressor->file = file;
    reader->decompressor->context = ZSTD_createDCtx();
    return reader;
}

static bool decompress_more(CsvReader *reader) {
    Decompressor *source = reader->decompressor;
    ZSTD_outBuffer output = {source->plain, CHUNK, 0};
    while (!output.pos) {
        if (source->input.pos == source->input.size)
            source->input = (ZSTD_inBuffer){source->packed, fread(source->packed, 1, CHUNK, source->file), 0};
        if (ferror(source->file))
            fail("cannot read %s: %s", reader->path, strerror(errno));
        if (!source->input.size && source->frame_is_whole)
            return false;
        size_t status = ZSTD_decompressStream(source->context, &output, &source->input);
        if (ZSTD_isError(status))
            fail("%s is damaged: %s", reader->path, ZSTD_getErrorName(status));
        source->frame_is_whole = status == 0;
        if (!source->input.size && !output.pos)
            fail("%s is damaged: it is truncated", reader->path);
    }
    reader->unread = (Bytes){source->plain, output.pos};
    return true;
}

static void check_field_size(const CsvReader *reader, size_t size) {
    if (size > CSV_FIELD_LIMIT)
        csv_fail(reader, "a field is larger than the limit of %d MiB", CSV_FIELD_LIMIT >> 20);
}

static void take_field(void *bytes, size_t size, void *context) {
    CsvReader *reader = context;
    check_field_size(reader, size);
    if (strlen(bytes) != size)
        csv_fail(reader, "a field holds a NUL byte");
    if (reader->fields.count == CSV_COLUMN_LIMIT)
        csv_fail(reader, "more than the limit of %d columns", CSV_COLUMN_LIMIT);
    PUSH(reader->record_arena, reader->fields,
         csv_unguard(arena_copy(reader->record_arena, bytes, size + 1)));
}

static void end_record(int terminator, void *context) {
    (void)terminator;
    ((CsvReader *)context)->record_is_whole = true;
}

static bool ends_line(char byte) {
    return byte == '\n' || byte == '\r';
}

static void take_bytes(CsvReader *reader, size_t count) {
    reader->taken += count;
    if (reader->taken > reader->allowed)
        csv_fail(reader, "more than the limit of %zu MiB %s", reader->allowed >> 20, reader->scope);
}

static void feed_line(CsvReader *reader) {
    const char *start = reader->unread.data;
    size_t length = 1;
    while (length < reader->unread.size && !ends_line(start[length - 1]))
        length++;
    if (!reader->in_record)
        reader->record_line = reader->line;
    take_bytes(reader, length);
    if (csv_parse(&reader->parser, start, length, take_field, end_record, reader) != length)
        csv_fail(reader, "a quote is out of place or never closed");
    check_field_size(reader, reader->parser.entry_pos);
    reader->in_record = reader->fields.count || reader->parser.quoted;

    bool completes_crlf = length == 1 && *start == '\n' && reader->last_byte == '\r';
    reader->last_byte = start[length - 1];
    reader->line += ends_line(reader->last_byte) && !completes_crlf;
    reader->unread = (Bytes){start + length, reader->unread.size - length};
}

bool csv_next(CsvReader *reader, Names *fields) {
    arena_reset(reader->record_arena);
    reader->fields = (Names){0};
    reader->in_record = reader->record_is_whole = false;
    while (!reader->record_is_whole &&
           (reader->unread.size || (reader->decompressor && decompress_more(reader))))
        feed_line(reader);
    if (!reader->record_is_whole && csv_fini(&reader->parser, take_field, end_record, reader) != 0)
        csv_fail(reader, "a quote is never closed");
    *fields = reader->fields;
    return reader->record_is_whole;
}

void csv_skip_rest(CsvReader *reader) {
    while (decompress_more(reader))
        take_bytes(reader, reader->unread.size);
    reader->unread.size = 0;
}

void csv_allow(CsvReader *reader, size_t bytes, const char *scope) {
    reader->allowed = bytes;
    reader->taken = 0;
    reader->scope = scope;
}

long csv_line(const CsvReader *reader) {
    return reader->record_line;
}

void csv_close(CsvReader *reader) {
    if (reader->decompressor) {
        (void)fclose(reader->decompressor->file);
        ZSTD_freeDCtx(reader->decompressor->context);
    }
    csv_free(&reader->parser);
    lb_arena_free(reader->record_arena);
    lb_arena_free(reader->arena);
}
