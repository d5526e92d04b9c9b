/* The index of a context: sorted lines of fields with tabs between them, the first being the key. A row
 * needs a few dozen of some thirty thousand lines, so they are searched where they lie.
 *
 * An OFFSET counts bytes of the context's C. A TYPE or a RECORD is the number of another line.
 *
 *   name NAME       OFFSET, object|typedef|enumerator, then TYPE, file:line, the parameters' names
 *   static NAME
 *   site NAME       the OFFSETs at which its definition starts and ends, 1 if that is a stub
 *   tag TAG         OFFSET
 *   macro NAME      OFFSET, then what follows the name in its #define; nothing for an #undef
 *   address HEX     a macro, the TYPE of the pointer, 1 if the macro is what lies there and 0 if the pointer
 *   handle HEX      a macro that adds this address to a member of its argument, the TYPE of the sum, the
 * member type TYPE       c and v for its qualifiers, then one of void | other | same TYPE | integer size
 * signed keywords | float size pointer TYPE | array TYPE length | function TYPE prototyped variadic TYPE...
 *                       record RECORD | enum TYPE RECORD | typedef TYPE name OFFSET
 *   record RECORD   struct|union|enum, tag, size, the OFFSETs at which it is first named and complete,
 *                   1 if it is in the main file, then for each member its name, TYPE, first bit and
 *                   bits, or for each enumerator its name and value
 *   alias RECORD    its typedef, OFFSET
 *   structs         0, then the TYPE of each
 *   starts          the OFFSETs at which the declarations start, each after the semicolon of the last
 *   size            of the context's C. The user's assumptions lie past it */
#ifndef BASE_CONTEXT_INDEX_H
#define BASE_CONTEXT_INDEX_H

#include "base/arena.h"

#define ASSUMPTIONS_PRAGMA "#pragma liftbench assumptions"
/* `--type NAME=TYPE` is a typedef of TYPE, named NAME after this prefix. The prefix alone is declared too. */
#define HINT_PREFIX "__liftbench_type_"

typedef struct {
    const char *start, *end;
} Index;

/* What is left of a line, whose fields are taken from the left. Past the last, they read as empty. */
typedef struct {
    const char *at, *end;
} Fields;

/* The lines with the key "kind name", or "kind" if the name is NULL. */
Index index_find(Index index, const char *kind, const char *name);
/* Takes the first line off, and gives the fields after its key. False if there is none. */
bool index_next(Index *lines, Fields *fields);
bool index_has(Index index, const char *kind, const char *name);

bool fields_left(const Fields *fields);
const char *field_text(Arena *arena, Fields *fields);
int64_t field_number(Fields *fields);

/* Where a function's text goes: in place of these bytes of the context's C. */
typedef struct {
    int64_t start, end;
    bool is_stub;
} PasteSite;

PasteSite index_site(Index index, const char *function);
/* What follows the macro's name in the #define that holds at an offset, or NULL. */
const char *index_macro(Arena *arena, Index index, const char *name, int64_t offset);

#endif
