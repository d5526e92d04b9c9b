/* A copy of a project in the scratch folder, where files are edited and built. The project is only read. */
#ifndef PATCH_SANDBOX_H
#define PATCH_SANDBOX_H

#include "project/tree.h"

typedef struct {
    Arena *arena;
    const Tree *original;
    Tree copy;    /* lists the files and stubs as they were */
    Names edited; /* at some time */
} Sandbox;

Sandbox sandbox_open(const Tree *original);
const char *sandbox_path(const Sandbox *sandbox, const char *file);
/* NULL removes the file. */
void sandbox_write(Sandbox *sandbox, const char *file, const char *text);
/* Prints how the copy differs from the project, as `git apply` takes it. */
void sandbox_print_diff(const Sandbox *sandbox);

#endif
