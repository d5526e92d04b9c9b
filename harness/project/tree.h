/* A project's folder, and what its sources say about where each function is. Paths are below the root. */
#ifndef PROJECT_TREE_H
#define PROJECT_TREE_H

#include "project/outline.h"

typedef struct {
    const char *source; /* the C file */
    int part;           /* in its outline */
    Names files;        /* the assembly that it brings in */
    Names names;        /* one of them is its function's */
} Stub;

typedef VEC(Stub) Stubs;

typedef struct {
    Arena *arena;
    const char *root; /* absolute */
    Names files;      /* sorted; none whose name or folder starts with a dot */
    Stubs stubs;
} Tree;

/* The nearest folder at or above the path that holds a build's own files, such as a Makefile. May be NULL. */
const char *tree_root_above(Arena *arena, const char *path);
const Tree *tree_open(Arena *arena, const char *root);

/* Takes an absolute path, or one from the current folder. It need not exist. NULL if it is outside. */
const char *tree_below(const Tree *tree, const char *path);
/* -I and -D, each a word before its value, as they were given in a folder. The copy leads from the root, so
 * that it means the same in a copy of the project. */
Names tree_rooted_options(const Tree *tree, Names options, const char *folder);
bool tree_has(const Tree *tree, const char *file);
const char *tree_text(const Tree *tree, const char *file);

/* The C or the assembly that an object was built from, by their paths. The function is any one of the
 * object's, or NULL. Returns NULL if there is none. */
const char *tree_source_of(const Tree *tree, const char *object, const char *function);
/* The stub that includes a file, or NULL. */
const Stub *tree_stub_including(const Tree *tree, const char *file);

/* The stubs in a C file's outline. */
Stubs stubs_find(const Tree *tree, const char *source, const Outline *outline);
/* Which of a unit's functions a stub stands for. */
Names stub_functions(Arena *arena, const Stub *stub, Names functions);

bool is_c_file(const char *path);
bool is_tools_file(const char *path); /* of the programs that build the project, and no part of it */
bool is_assembly_file(const char *path);

#endif
