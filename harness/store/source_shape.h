/* What the summaries want to know about a row's C. */
#ifndef STORE_SOURCE_SHAPE_H
#define STORE_SOURCE_SHAPE_H

#include "base/arena.h"

typedef struct {
    uint32_t loops; /* for and while, and each goto to an earlier label */
    uint32_t gotos;
} SourceShape;

SourceShape source_shape(Arena *arena, const char *source);

#endif
