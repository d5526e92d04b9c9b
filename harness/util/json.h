/* JSON in and out, through cJSON. */
#ifndef UTIL_JSON_H
#define UTIL_JSON_H

#include "base/arena.h"

#include <cJSON.h>

/* Fails, with the line, on a file that is not JSON. The caller deletes the result. */
cJSON *json_read(Arena *arena, const char *path);
/* A copy of a member's text. NULL if it is absent or no text. */
const char *json_text(Arena *arena, const cJSON *object, const char *key);

/* As a JSON string, which YAML and TOML also take. */
const char *json_quoted(Arena *arena, const char *text);
/* Adds null for NULL. Bytes that are not UTF-8 become U+FFFD. */
void json_add_text(Arena *arena, cJSON *object, const char *key, const char *text);
cJSON *json_add_object(cJSON *list);
/* On one line. Deletes the value. */
const char *json_compact(Arena *arena, cJSON *value);
/* Prints the value on standard output, and deletes it. */
void json_print(cJSON *value);

#endif
