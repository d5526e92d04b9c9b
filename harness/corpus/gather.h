/* Finding a built project's objects: in files, folders, archives and objdiff.json. */
#ifndef CORPUS_GATHER_H
#define CORPUS_GATHER_H

#include "util/files.h"

typedef struct {
    const char *name; /* as a unit: its path below what was asked for, with no extension */
    const char *path; /* as the user would write it; archive(member) for a member */
    Bytes bytes;
    const char *left_because; /* or NULL */
} Found;

typedef VEC(Found) Finds;

/* Adds what it finds, in an order that depends on names alone. Fails if the path is not there. */
void gather_objects(Arena *arena, const char *path, Finds *finds);

#endif
