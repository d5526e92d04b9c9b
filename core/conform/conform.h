/* The last steps on a candidate's tree when there is a context. However the candidate came by its types,
 * these make it agree with the context's declarations and speak as the project does. */
#ifndef CONFORM_CONFORM_H
#define CONFORM_CONFORM_H

#include "context/scope.h"
#include "structure/tree.h"

/* Does nothing without a context. */
void conform(Lift *lift, Unit *unit);

/* ---- defiance.c ---- */

/* Only asked of a candidate that ignores the map. One that takes it cannot win: it shows what is in the way.
 */
extern const Variation defy_declaration;

bool defies(Lift *lift, const char *name);
/* What a candidate that ignores a context still has to know: how each function is called. NULL for a map. */
const LbMap *map_of_prototypes(Lift *lift);

/* ---- The steps of conform, in their order ---- */

typedef struct {
    Lift *lift;
    Arena *arena;
    Unit *unit;
    Scope *scope;
} Conformer;

void conform_signature(Conformer *conformer);
/* Part of that. `result` is the local whose address comes before the parameters, or NULL. */
void conform_parameters(const Conformer *conformer, const Type *prototype, Name *result);
void conform_names(Conformer *conformer);
void split_member_tests(Conformer *conformer);
void use_address_macros(Conformer *conformer);
void convert_strictly(Conformer *conformer);
void choose_union_members(Conformer *conformer);
void name_constants(Conformer *conformer);
void name_sizes(Conformer *conformer);
void use_subscripts(Conformer *conformer);

/* ---- calls.c ---- */

/* Whether both are scalars that are passed in the same registers. */
bool travel_alike(const Type *a, const Type *b);
Expr *as_declared_call(const Conformer *conformer, Expr *call);

/* ---- views.c ---- */

/* A member if one is just that word, else `((u32 *)&whole)[word]`. */
Expr *word_place(Arena *arena, Name *whole, uint32_t word);

/* A place as the rest of the tree still sees it, with its old type. It may be a cast where C wants a place.
 */
Expr *viewed_as(Arena *arena, const Type *type, Expr *place);
/* Rewrites the tree with views, and turns those that are written or addressed back into places. */
void rewrite_with_views(const Conformer *conformer, ExprRewrite *rewrite, void *context);

#endif
