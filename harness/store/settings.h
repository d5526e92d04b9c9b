/* run.csv: what a run was made by and from.
 *
 *   format, complete, id             set by the writer; an id starts with the UTC time
 *   commit, dirty, build             the program
 *   option.NAME                      an option that can change a result
 *   compiler.TARGET                  a compiler's identity
 *   behaviours.TARGET                the names of its behaviours
 *   corpus.PROJECT                   a corpus's digest
 *   skipped.TARGET                   why a target was left out
 *   shard                            I/N
 *   local.NAME                       paths, -j and the like: recorded, never compared */
#ifndef STORE_SETTINGS_H
#define STORE_SETTINGS_H

#include "base/arena.h"

enum { RUN_FORMAT = 1 };
#define SETTINGS_FILE "run.csv"

typedef struct {
    const char *key, *value;
} Setting;

typedef VEC(Setting) Settings;

/* Copies both strings, and replaces an earlier value. */
void settings_set(Arena *arena, Settings *settings, const char *key, const char *value);
const char *settings_get(Settings settings, const char *key); /* "" if absent */

bool settings_say_complete(Settings settings);
bool setting_is_the_writers(const char *key);
/* The keys whose values differ, other than the writer's own and the local ones. */
Settings settings_differing(Arena *arena, Settings left, Settings right);
/* Such as "option.budget is '64' against '128'". */
const char *settings_contrast(Arena *arena, Settings left, Settings right, const char *key);

/* Whether the folder's run.csv is one that a run wrote. */
bool settings_are_in(Arena *arena, const char *folder);
/* Fails on a folder with no run, and on a later format. */
Settings settings_read(Arena *arena, const char *folder);
void settings_write(Arena *arena, const char *folder, Settings settings);

#endif
