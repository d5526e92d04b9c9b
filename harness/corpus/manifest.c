/* Reading and writing manifest.csv. */
#include "corpus/manifest.h"

#include "store/csv_reader.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/message.h"

#include <stdlib.h>

#define REQUIRED_COLUMNS "kind,name,file,target,digest"
#define HEADER REQUIRED_COLUMNS ",source,todo,folder,command"

enum { CORPUS_FORMAT = 1, MAX_MANIFEST_BYTES = 64 << 20 };
enum { KIND, NAME, FILE_NAME, TARGET, DIGEST, SOURCE, TODO, FOLDER, COMMAND, COLUMN_COUNT };

static void add_line(Text *text, const char *kind, Item item) {
    const char *fields[COLUMN_COUNT] = {kind,        item.name, item.file,   item.target, item.digest,
                                        item.source, item.todo, item.folder, item.command};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        csv_add_field(text, fields[column] ? fields[column] : "");
        text_add(text, column + 1 < COLUMN_COUNT ? "," : "\r\n");
    }
}

static void add_lines(Text *text, const char *kind, Items items) {
    EACH (index, items)
        add_line(text, kind, items.items[index]);
}

void manifest_write(Arena *arena, const char *folder, const Manifest *manifest) {
    Text text = {.arena = arena};
    text_add(&text, HEADER "\r\n");
    add_line(&text, "format", (Item){.name = arena_format(arena, "%d", CORPUS_FORMAT)});
    add_lines(&text, "target", manifest->targets);
    add_lines(&text, "extended", manifest->extended);
    add_lines(&text, "map", manifest->maps);
    add_lines(&text, "unit", manifest->units);
    add_lines(&text, "context", manifest->contexts);
    EACH (index, manifest->recipes) {
        const Recipe *recipe = &manifest->recipes.items[index];
        add_line(&text, "recipe",
                 (Item){.name = recipe->object,
                        .source = recipe->source,
                        .folder = recipe->folder,
                        .command = recipe->script});
    }
    if (manifest->preprocessor_flags.count)
        add_line(&text, "flags", (Item){.command = shell_join(arena, manifest->preprocessor_flags)});
    /* Last, so that a manifest that was cut short lacks it. */
    add_line(&text, "project", (Item){.name = manifest->project});
    file_write(path_join(arena, folder, MANIFEST_NAME), text.chars, text.length);
}

static void read_header(Arena *arena, CsvReader *csv, int positions[COLUMN_COUNT]) {
    Names fields = {0}, wanted = names_split(arena, HEADER, ",");
    csv_next(csv, &fields);
    EACH (column, wanted) {
        positions[column] = names_find(fields, wanted.items[column]);
        if (positions[column] < 0 && column <= DIGEST)
            csv_fail(csv, "the column '%s' is missing; import the project again", wanted.items[column]);
    }
}

static void check_format(const CsvReader *csv, const char *kind, const char *version) {
    if (strcmp(kind, "format") != 0 || strtol(version, NULL, 10) < 1)
        csv_fail(csv, "the format is missing; import the project again");
    if (strtol(version, NULL, 10) > CORPUS_FORMAT)
        csv_fail(csv, "this corpus has format %s, and this liftbench reads up to format %d; upgrade it",
                 version, CORPUS_FORMAT);
}

static void check_files(Arena *arena, const char *folder, Items items) {
    EACH (index, items) {
        const char *path = path_join(arena, folder, items.items[index].file);
        if (strcmp(file_digest_hex(arena, path), items.items[index].digest) != 0)
            fail("%s (%s) is not as it was imported; import the project again", path,
                 items.items[index].name);
    }
}

static Items read_lines(Arena *arena, const char *path) {
    CsvReader *csv = csv_open_bytes(path, file_read(arena, path, MAX_MANIFEST_BYTES), ',', 1);
    int positions[COLUMN_COUNT] = {0};
    read_header(arena, csv, positions);
    Items lines = {0};
    for (Names fields = {0}; csv_next(csv, &fields);) {
        const char *values[COLUMN_COUNT];
        for (int column = 0; column < COLUMN_COUNT; column++)
            values[column] = positions[column] >= 0 && positions[column] < fields.count
                                 ? arena_string(arena, fields.items[positions[column]])
                                 : "";
        if (!lines.count)
            check_format(csv, values[KIND], values[NAME]);
        PUSH(arena, lines,
             (Item){values[NAME], values[FILE_NAME], values[TARGET], values[DIGEST], values[SOURCE],
                    values[TODO], values[FOLDER], values[COMMAND], values[KIND]});
    }
    csv_close(csv);
    return lines;
}

bool manifest_is_in(Arena *arena, const char *folder) {
    const char *path = path_join(arena, folder, MANIFEST_NAME);
    return path_exists(path) &&
           starts_with(file_read(arena, path, MAX_MANIFEST_BYTES).data, REQUIRED_COLUMNS);
}

Items manifest_files(Arena *arena, const char *folder) {
    Items files = {0}, lines = read_lines(arena, path_join(arena, folder, MANIFEST_NAME));
    EACH (index, lines)
        if (*lines.items[index].file)
            PUSH(arena, files, lines.items[index]);
    return files;
}

Manifest manifest_read(Arena *arena, const char *folder) {
    const char *path = path_join(arena, folder, MANIFEST_NAME);
    Manifest manifest = {0};
    Items lines = read_lines(arena, path);
    EACH (index, lines) {
        Item item = lines.items[index];
        if (!strcmp(item.kind, "project"))
            manifest.project = item.name;
        else if (!strcmp(item.kind, "unit"))
            PUSH(arena, manifest.units, item);
        else if (!strcmp(item.kind, "map"))
            PUSH(arena, manifest.maps, item);
        else if (!strcmp(item.kind, "target"))
            PUSH(arena, manifest.targets, item);
        else if (!strcmp(item.kind, "context"))
            PUSH(arena, manifest.contexts, item);
        else if (!strcmp(item.kind, "recipe"))
            PUSH(arena, manifest.recipes, (Recipe){item.source, item.name, item.folder, item.command});
        else if (!strcmp(item.kind, "flags"))
            manifest.preprocessor_flags = shell_words(arena, item.command);
    }
    if (!manifest.project)
        fail("%s is cut short; import the project again", path);
    check_files(arena, folder, manifest.units);
    check_files(arena, folder, manifest.maps);
    return manifest;
}
