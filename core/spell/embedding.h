/* Whether a local's value can be written where the local is read. statements.c and logic.c answer. */
#ifndef SPELL_EMBEDDING_H
#define SPELL_EMBEDDING_H

#include "structure/tree.h"

/* Whether the name is read exactly once, and on every way through the expression. */
bool reads_once(const Expr *expr, const Name *name);
bool evaluates_once(const Stmt *stmt);
/* Whether all else that the user does before it needs the name can be done before the value too. */
bool can_wait(const Expr *user, const Name *name, const Expr *value);
/* The value as reading it from the local would give it. */
Expr *as_local(Arena *arena, const Name *local, Expr *value);

/* The value of `v = a; if (v != 0) v = b;` as && or ||, or NULL. */
Expr *logic_assigned(Lift *lift, const Stmt *first);

#endif
