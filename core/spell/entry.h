/* What a loop's test would answer on the way in. */
#ifndef SPELL_ENTRY_H
#define SPELL_ENTRY_H

#include "structure/tree.h"

typedef VEC(Stmt *) Stmts;

/* The condition in terms of what held before these statements, or NULL if one of them hides that. */
Expr *condition_before(Arena *arena, Expr *condition, const Stmts *stmts);
/* The same with what these assignments of constants leave in their locals. */
Expr *condition_with(Arena *arena, Expr *condition, const Stmts *constants);
/* Those that still hold everywhere in a statement, and after it. */
Stmts constants_through(Arena *arena, const Stmts *constants, const Stmt *stmt);
bool same_condition(const Expr *a, const Expr *b);

#endif
