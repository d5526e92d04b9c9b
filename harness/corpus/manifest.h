/* manifest.csv, which lists what an imported corpus holds. docs/run-format.md gives the format. */
#ifndef CORPUS_MANIFEST_H
#define CORPUS_MANIFEST_H

#include "project/recipes.h"
#include "util/files.h"

#define MANIFEST_NAME "manifest.csv"

typedef struct {
    const char *name;
    const char *file; /* inside the corpus */
    const char *target;
    const char *digest;
    const char *source; /* below the project's root */
    const char *todo;   /* the functions that are still assembly, as words for sh */
    const char *folder, *command;
    const char *kind; /* of its line; set only when it is read */
} Item;

typedef VEC(Item) Items;

typedef struct {
    const char *project;
    Items units, maps;
    Items targets;  /* those that are not bundled */
    Items extended; /* the files that those extend */
    Items contexts; /* by the names of their units */
    Recipes recipes;
    Names preprocessor_flags; /* that the import was given */
} Manifest;

/* Fails on a later format, and on a file that is missing or is not as it was imported. */
Manifest manifest_read(Arena *arena, const char *folder);
/* Whether the folder has a manifest that an import wrote, whatever state its files are in. */
bool manifest_is_in(Arena *arena, const char *folder);
/* Every line that names a file. Checks none of them. */
Items manifest_files(Arena *arena, const char *folder);
void manifest_write(Arena *arena, const char *folder, const Manifest *manifest);

#endif
