/* A piece of data that an object defines: a variable, a table, a string or an initialiser. */
#ifndef OBJECT_DATUM_H
#define OBJECT_DATUM_H

#include "base/arena.h"

typedef enum {
    SCOPE_LINKED,   /* it has a symbol, by which C can declare it extern */
    SCOPE_FILE,     /* a static that the linker does not see, as under IDO */
    SCOPE_FUNCTION, /* a static local */
    SCOPE_LITERAL   /* it never had a name */
} DatumScope;

typedef struct Datum {
    const char *name; /* a C identifier: the programmer's, or one made from the place */
    DatumScope scope;
    bool is_anonymous;    /* the name does not tell which datum it is */
    const uint8_t *bytes; /* NULL if they are all zero */
    uint32_t size;
    uint32_t least_size; /* without the zeros at its end that may be padding */
    bool is_writable, is_indexed, has_pointers;
    bool is_string; /* text, a NUL and nothing but padding */
    /* Where it lies. Two data of one object are the same if these are. */
    const struct Section *section;
    uint32_t start;
    const struct Loader *loader;
} Datum;

static inline uint8_t datum_byte(const Datum *datum, uint32_t offset) {
    return datum->bytes && offset < datum->size ? datum->bytes[offset] : 0;
}

static inline bool is_same_datum(const Datum *a, const Datum *b) {
    return a->section == b->section && a->start == b->start;
}

#endif
