/* Reading one compilation unit's types. */
#ifndef OBJECT_DWARF_H
#define OBJECT_DWARF_H

#include "base/hash.h"
#include "object/map.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct Entry Entry;

/* Set the first two, zero the rest. */
typedef struct {
    Arena *arena;
    bool big_endian;
    HashTable entries;   /* what has been read, by DIE */
    VEC(Entry *) unread; /* records met through a pointer, whose members are still to be read */
} Unit;

#define EACH_CHILD(child, parent)                                                                            \
    for (int child##_end = dwarf_child(parent, &(child)); !child##_end;                                      \
         child##_end = dwarf_siblingof(&(child), &(child)))

/* Lets an untagged struct or union take the name of a typedef. Call it before reading types. */
void unit_note_typedef(Unit *unit, Dwarf_Die *typedef_die);
/* The type of a variable or a function, or the type that the DIE is. NULL if Type cannot express it.
 * Every Record in it is a Draft. */
const Type *unit_read_type(Unit *unit, Dwarf_Die *die);

#endif
