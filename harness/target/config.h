/* A YAML file as a tree. Every complaint fails with the file and the line. */
#ifndef TARGET_CONFIG_H
#define TARGET_CONFIG_H

#include "util/message.h"
#include "util/names.h"

typedef enum { CONFIG_TEXT, CONFIG_LIST, CONFIG_MAPPING } ConfigKind;

typedef struct Config {
    ConfigKind kind;
    const char *path;
    int line;
    const char *key;  /* in its mapping: lower case, with hyphens for underscores */
    const char *text; /* of CONFIG_TEXT */
    VEC(const struct Config *) children;
} Config;

/* The top of the file, which must be a mapping. */
const Config *config_read(Arena *arena, const char *path);
#define config_fail(arena, node, ...)                                                                        \
    fail("%s:%d: %s", (node)->path, (node)->line, arena_format(arena, __VA_ARGS__))

const Config *config_find(const Config *mapping, const char *key); /* NULL if absent */
/* The keys are separated by spaces. */
void config_allow_keys(Arena *arena, const Config *mapping, const char *keys);

const char *config_text(Arena *arena, const Config *node);
bool config_flag(Arena *arena, const Config *node);
/* A single value is a list of one. */
Names config_names(Arena *arena, const Config *node);
/* A shell command that uses none but the allowed placeholders, and every required one. */
const char *config_command(Arena *arena, const Config *node, const char *required, const char *optional);

#endif
