/* The references of a corpus of C files: each file, compiled for a target. */
#ifndef CORPUS_REFERENCES_H
#define CORPUS_REFERENCES_H

#include "corpus/project.h"

typedef struct {
    const char *cache_folder; /* or NULL */
    int jobs, timeout;
} ReferenceOptions;

/* Fails on a file that does not compile. */
Units references_build(Arena *arena, Names paths, Target *target, ReferenceOptions options);

#endif
