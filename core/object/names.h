/* Tables keyed by name, and the C identifiers that stand for symbols. */
#ifndef OBJECT_NAMES_H
#define OBJECT_NAMES_H

#include "base/hash.h"

typedef struct {
    const char *name;
    void *value;
} Named;

typedef HashTable NameTable; /* to a Named */

/* NULL if the name was never entered. */
Named *name_table_find(const NameTable *names, const char *name);
/* The name's entry, whose value is NULL when new. The name must outlive the table. */
Named *names_enter(Arena *arena, NameTable *names, const char *name);

/* Keywords are not identifiers. */
bool is_c_identifier(const char *name);
/* The name itself if it is an identifier; else `foo.3` gives foo_3, and `int` gives int_. */
const char *c_identifier(Arena *arena, const char *name);
/* Enters and returns the name, with a number after it if it was taken. Owns the table's values. */
const char *names_claim(Arena *arena, NameTable *names, const char *name);

#endif
