/* JSON files. */
#include "util/json.h"

#include "util/files.h"
#include "util/message.h"
#include "util/pattern.h"

#include <stdlib.h>

enum { MAX_JSON_BYTES = 64 << 20 };

cJSON *json_read(Arena *arena, const char *path) {
    const char *text = file_read(arena, path, MAX_JSON_BYTES).data, *stop = text;
    cJSON *top = cJSON_ParseWithOpts(text, &stop, true);
    int line = 1;
    for (; text < stop; text++)
        line += *text == '\n';
    if (!top)
        fail("%s:%d: this is not JSON in UTF-8; look for a stray comma or a comment", path, line);
    return top;
}

const char *json_text(Arena *arena, const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? arena_string(arena, text) : NULL;
}

const char *json_compact(Arena *arena, cJSON *value) {
    char *printed = cJSON_PrintUnformatted(value);
    if (!printed)
        abort();
    const char *text = arena_string(arena, printed);
    free(printed);
    cJSON_Delete(value);
    return text;
}

const char *json_quoted(Arena *arena, const char *text) {
    return json_compact(arena, cJSON_CreateString(text));
}

/* Skips each well-formed character, and so matches a byte that is part of none. */
static const char stray_byte[] =
    "(?:[\\xc2-\\xdf]|\\xe0[\\xa0-\\xbf]|\\xed[\\x80-\\x9f]|[\\xe1-\\xec\\xee\\xef][\\x80-\\xbf]|"
    "(?:\\xf0[\\x90-\\xbf]|[\\xf1-\\xf3][\\x80-\\xbf]|\\xf4[\\x80-\\x8f])[\\x80-\\xbf])[\\x80-\\xbf]"
    "(*SKIP)(*FAIL)|[\\x80-\\xff]";

void json_add_text(Arena *arena, cJSON *object, const char *key, const char *text) {
    if (text)
        cJSON_AddStringToObject(object, key, text_replace(arena, text, stray_byte, "\xef\xbf\xbd"));
    else
        cJSON_AddNullToObject(object, key);
}

cJSON *json_add_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

void json_print(cJSON *value) {
    char *text = cJSON_Print(value);
    if (!text)
        abort();
    puts(text);
    free(text);
    cJSON_Delete(value);
}
