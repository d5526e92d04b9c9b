/* run.csv: what a run was made by and from. */
#include "store/settings.h"

#include "store/table.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/pattern.h"

#include <stdlib.h>
#include <unistd.h>

enum { SETTINGS_LIMIT = 1 << 20, KEY_LIMIT = 4096 };

static Setting *find(Settings settings, const char *key) {
    EACH (index, settings)
        if (!strcmp(settings.items[index].key, key))
            return &settings.items[index];
    return NULL;
}

void settings_set(Arena *arena, Settings *settings, const char *key, const char *value) {
    Setting *earlier = find(*settings, key);
    if (earlier)
        earlier->value = arena_string(arena, value);
    else
        PUSH(arena, *settings, (Setting){arena_string(arena, key), arena_string(arena, value)});
}

const char *settings_get(Settings settings, const char *key) {
    const Setting *setting = find(settings, key);
    return setting ? setting->value : "";
}

bool settings_say_complete(Settings settings) {
    return !strcmp(settings_get(settings, "complete"), "yes");
}

bool setting_is_the_writers(const char *key) {
    return !strcmp(key, "format") || !strcmp(key, "complete") || !strcmp(key, "id");
}

static void add_differing(Arena *arena, Settings *differing, Settings from, Settings other) {
    EACH (index, from) {
        Setting setting = from.items[index];
        if (!setting_is_the_writers(setting.key) && !starts_with(setting.key, "local.") &&
            strcmp(setting.value, settings_get(other, setting.key)) != 0 && !find(*differing, setting.key))
            PUSH(arena, *differing, setting);
    }
}

Settings settings_differing(Arena *arena, Settings left, Settings right) {
    Settings differing = {0};
    add_differing(arena, &differing, left, right);
    add_differing(arena, &differing, right, left);
    return differing;
}

const char *settings_contrast(Arena *arena, Settings left, Settings right, const char *key) {
    return terminal_text(arena, arena_format(arena, "%s is '%s' against '%s'", key, settings_get(left, key),
                                             settings_get(right, key)));
}

static void check_format(const char *path, const char *format) {
    char *end = NULL;
    long number = strtol(format, &end, 10);
    if (*end || number < 1)
        fail("%s is damaged: it gives no format number", path);
    if (number > RUN_FORMAT)
        fail("%s: this run has format %s, and this liftbench reads up to format %d; use a later release",
             path, format, RUN_FORMAT);
}

bool settings_are_in(Arena *arena, const char *folder) {
    const char *path = path_join(arena, folder, SETTINGS_FILE);
    return path_exists(path) && text_matches(file_read(arena, path, SETTINGS_LIMIT).data,
                                             "(?m)\\Akey,value\r?$(?=[^\\0]*^complete,)[^\\0]*^format,");
}

Settings settings_read(Arena *arena, const char *folder) {
    const char *path = path_join(arena, folder, SETTINGS_FILE);
    if (!path_exists(path))
        fail("%s is not a run: %s", folder,
             is_folder(folder) ? "it has no " SETTINGS_FILE : "there is no such folder");
    CsvReader *csv = csv_open_bytes(path, file_read(arena, path, SETTINGS_LIMIT), ',', 1);
    Table table = table_start(arena, csv, "key,value", 2);
    Settings settings = {0};
    while (table_next(&table)) {
        if (settings.count == KEY_LIMIT)
            csv_fail(csv, "more than the limit of %d keys", KEY_LIMIT);
        const char *key = table_text(&table);
        settings_set(arena, &settings, key, table_text(&table));
    }
    table_close(&table);
    check_format(path, settings_get(settings, "format"));
    return settings;
}

void settings_write(Arena *arena, const char *folder, Settings settings) {
    Text text = {.arena = arena};
    text_add(&text, "key,value\n");
    EACH (index, settings) {
        csv_add_field(&text, settings.items[index].key);
        text_add(&text, ",");
        csv_add_field(&text, settings.items[index].value);
        text_add(&text, "\n");
    }
    const char *path = path_join(arena, folder, SETTINGS_FILE);
    if (readlink(path, &(char){0}, 1) >= 0) /* to another run's, which writing through it would replace */
        file_remove(path);
    file_write(path, text.chars, text.length);
}
