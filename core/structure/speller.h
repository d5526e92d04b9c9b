/* Turns values into expressions and statements. */
#ifndef STRUCTURE_SPELLER_H
#define STRUCTURE_SPELLER_H

#include "structure/facts.h"

typedef struct {
    Symbol *symbol;
    Name *name; /* NULL until it is spelled */
} SymbolName;

typedef struct {
    Facts *facts;
    Lift *lift;
    Arena *arena;
    Unit *unit;
    Layout layout;
    VEC(SymbolName) symbols; /* by id: the function's, then those that only its data points at */
    Name **object_names;     /* by id */
    int static_depth;
    Name *intrinsics[4];
} Speller;

/* ---- names.c ---- */

void declare_signature(Speller *speller);
/* The first expression assigned to it, if given, may lend it a type from the symbol map. */
Name *variable_name(Speller *speller, Variable *variable, const Expr *first);
Name *symbol_name(Speller *speller, const Symbol *symbol);
Name *object_name(Speller *speller, const FrameObject *object);
void order_locals(Speller *speller);

/* ---- statics.c ---- */

/* Makes the name that of a static or a string. The shape is that of its address. */
void define_static(Speller *speller, Name *name, const Symbol *symbol, Shape *shape);
/* Gives the name of a stack object its initialiser, if its type can spell that. */
void initialise_local(Speller *speller, Name *local, const FrameObject *object);

/* ---- values.c ---- */

/* An expression whose low `demand` bytes are the value's. */
Expr *spell_use(Speller *speller, const Value *value, int demand);
/* The same for its definition, even if it has a name. */
Expr *spell_definition(Speller *speller, const Value *value, int demand);
Expr *spell_integer(Speller *speller, const Value *value, int demand);
Expr *spell_condition(Speller *speller, const Value *value);
Expr *spell_switch_operand(Speller *speller, const Value *exit);

/* ---- ranks.c ---- */

/* What is left of an address on the way down a type. */
typedef struct {
    int32_t offset;
    const Term *terms;
    int term_count;
} Rest;

/* The same with its indices multiplied out, if that frees a constant or gives a count of rows. */
Rest split_ranks(const Facts *facts, Rest rest, uint32_t row);

/* ---- places.c ---- */

Expr *spell_access(Speller *speller, const Value *access);
Expr *spell_pointer(Speller *speller,
                    const Value *value); /* a leaf, or a sum with an Address; may be NULL for a sum */

/* ---- calls.c ---- */

Expr *spell_call(Speller *speller, const Value *call);
Expr *spell_intrinsic(Speller *speller, const Value *value);
/* The declared prototype, if it takes and gives values of these classes. */
const Type *fitting_prototype(const Speller *speller, const char *name, const Values *values, Class result);
const Type *callee_type(Speller *speller, const Symbol *symbol);
const Type *class_type(Class cls);

/* ---- by_value.c ---- */

void declare_structs_by_value(Speller *speller); /* before any other type is made */
/* Of a record or a result. */
const Type *struct_type(Speller *speller, const Value *value);
Expr *spell_struct(Speller *speller, const Value *value);

/* ---- products.c ---- */

/* Whether the order of a sum's operands decides which of them is fused. */
bool has_fixed_operands(const Speller *speller, const Value *value);
/* A binary operation as it was spelled, or behind a barrier if it is a product that must not be fused. */
Expr *keep_rounded(Speller *speller, const Value *value, Expr *spelled);
/* NULL unless it is a sum whose product has to be told to fuse. */
Expr *spell_fused(Speller *speller, const Value *sum);

/* ---- results.c ---- */

/* The result type of these calls to one function, given the one that it has as a whole value. */
const Type *written_result_type(Speller *speller, const Values *calls, const Type *word);
/* A type that must be converted to `word`, if the code shows that the result was; else `word`. */
const Type *converted_result_type(Speller *speller, const Values *calls, const Type *word);

#endif
