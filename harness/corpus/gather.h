/* Finding a project's objects and assembly: in files, folders, archives and objdiff.json. */
#ifndef CORPUS_GATHER_H
#define CORPUS_GATHER_H

#include "util/files.h"

typedef struct {
    const char *name;         /* as a unit: its path below what was asked for, with no extension */
    const char *path;         /* as the user would write it; archive(member) for a member */
    Bytes bytes;              /* of the object */
    bool is_assembly;         /* then there are no bytes until it is assembled */
    const char *left_because; /* or NULL */
} Found;

typedef VEC(Found) Finds;

/* Each adds what it finds, in an order that depends on names alone. A folder gives its objects, or if it
 * has none, its assembly. */
void gather_path(Arena *arena, const char *path, Finds *finds);
void gather_file(Arena *arena, const char *path, const char *name, Finds *finds);
void gather_objdiff(Arena *arena, const char *path, Finds *finds);

#endif
