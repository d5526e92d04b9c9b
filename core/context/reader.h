/* Turns the index's lines into types. */
#ifndef CONTEXT_READER_H
#define CONTEXT_READER_H

#include "base/context_index.h"
#include "object/names.h"
#include "object/type.h"

typedef struct UnreadBody UnreadBody;

/* Set the first four, zero the rest. */
typedef struct {
    Arena *arena;
    Index index;
    int64_t site; /* the offset from which the context is seen */
    bool big_endian;
    NameTable types, records, enumerations; /* by number */
    VEC(UnreadBody) unread;
} TypeReader;

/* NULL if Type cannot express it. */
const Type *reader_type(TypeReader *reader, int64_t number);
/* A function's parameter as it is written, where an array has not yet become a pointer; or NULL. */
const Type *reader_parameter(TypeReader *reader, int64_t function, int index);

#endif
