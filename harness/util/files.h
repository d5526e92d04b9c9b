/* Files and folders. On an error each of these fails, naming the path and the cause. */
#ifndef UTIL_FILES_H
#define UTIL_FILES_H

#include "util/names.h"

#include <stdio.h>

typedef struct {
    const char *data;
    size_t size;
} Bytes;

const char *path_join(Arena *arena, const char *folder, const char *name);
/* The same, but an absolute path stays as it is. */
const char *path_from(Arena *arena, const char *folder, const char *path);
/* The last component, trailing slashes aside. */
const char *path_name(Arena *arena, const char *path);
const char *path_parent(Arena *arena, const char *path);
/* With its dot, or "". */
const char *path_extension(const char *path);
const char *path_without_extension(Arena *arena, const char *path);
/* The path must exist. */
const char *path_absolute(Arena *arena, const char *path);
bool path_exists(const char *path);
bool is_folder(const char *path);

/* A NUL follows the bytes. Refuses a file of more than limit bytes. */
Bytes file_read(Arena *arena, const char *path, size_t limit);
void file_write(const char *path, const void *bytes, size_t size);
/* For a cache: makes the folder, writes the file whole or not at all, and never fails. */
void file_try_keep(Arena *arena, const char *path, Bytes bytes);
void file_remove(const char *path); /* it need not exist */

/* A file that appears under its name only once it is whole. */
typedef struct {
    FILE *stream;
    char *path, *draft_path;
} Draft;

Draft draft_open(const char *path);
void draft_commit(Draft *draft);

/* Makes the parents too. */
void folder_make(const char *path);
bool folder_try_make(const char *path); /* sets errno instead of failing */
/* Names only, sorted, without those that start with a dot. */
Names folder_list(Arena *arena, const char *path);
/* Removes the folder and all in it, as far as it can. Never fails, and follows no link. */
void folder_remove(const char *path);
/* Of a cache folder, which need not exist. Counts and removes only files that are named by a digest. */
void folder_empty_if_larger(Arena *arena, const char *path, size_t limit);

#endif
