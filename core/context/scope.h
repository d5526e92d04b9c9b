/* What a context declares, as seen from where one function's text goes. What comes later is known, so that
 * nothing contradicts it, but is not visible, so the text has to declare it.
 *
 * Types are read from the index when they are first asked for, into the arena of the scope's map. */
#ifndef CONTEXT_SCOPE_H
#define CONTEXT_SCOPE_H

#include "object/type.h"

typedef struct Scope Scope;

/* Of a global or a function. */
typedef struct {
    const Type *type;         /* NULL if Type cannot express it */
    VEC(const char *) params; /* empty for one with no name */
    int64_t type_number;      /* in the index */
    const char *place;        /* "file:12" */
    bool is_visible, is_static;
    bool is_draft; /* only a stub declares it, which the text will replace */
} Declaration;

/* A macro that stands for an object at a fixed address, or for a pointer to it. */
typedef struct {
    const char *name;
    const Type *type; /* of the object */
    bool is_pointer;
    const char *member; /* of its one argument, which it adds to the address; or NULL */
} AddressMacro;

/* The user's type for a local or a parameter. */
typedef struct {
    const char *name;
    const Type *type;
    int parameter; /* or -1 */
    uint32_t at;   /* where a local is first written */
} LocalHint;

typedef VEC(AddressMacro) AddressMacros;
typedef VEC(const Type *) Types;

/* NULL unless the map, which may be NULL, is a context's. */
Scope *scope_of(const LbMap *map);

/* Before any name is looked up, for a compiler that has __typeof__. */
void scope_allow_typeof(Scope *scope);
const Declaration *scope_find(Scope *scope, const char *name); /* NULL if there is none */
/* The array that the function's prototype writes for a parameter of this type, such as Vec3f; else the type.
 */
const Type *scope_written_parameter(Scope *scope, const char *function, int index, const Type *type);
/* Whether a local of this name would hide something, or be replaced by a macro. */
bool scope_has_name(Scope *scope, const char *name);
/* What follows the name in its #define, or NULL. */
const char *scope_macro(Scope *scope, const char *name);
/* The project's name for an integer or a float, such as u8 or uint8_t, with its keywords; else NULL. */
const Type *scope_scalar(Scope *scope, const Type *scalar);
/* The type that the user gave a name with --type, or NULL. */
const Type *scope_hint(Scope *scope, const char *name);
void scope_add_local_hint(Scope *scope, LocalHint hint);
const LocalHint *scope_local_hint(const Scope *scope, int parameter, uint32_t at); /* or NULL */
AddressMacros scope_macros_at(Scope *scope, uint32_t address);
/* The only macro that adds a member of this name to the address, or NULL. */
const AddressMacro *scope_handle_macro(Scope *scope, uint32_t address, const char *member);
/* The structs that are complete here and can be named. */
Types scope_structs(Scope *scope);
/* Whether another function that the context defines takes a pointer to the struct. */
bool scope_has_user_of(Scope *scope, const Record *record);
/* Whether the context is the file that the function belongs in. */
bool scope_is_own_unit(const Scope *scope);
/* Room for the answer to a question, which lasts from one candidate to the next. NULL at first. */
const Type **scope_answer(Scope *scope, const char *question);

#endif
