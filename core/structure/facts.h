/* What is decided about a function's values before any C is made. facts_of in structure.c states the order.
 */
#ifndef STRUCTURE_FACTS_H
#define STRUCTURE_FACTS_H

#include "ir/bits.h"
#include "ir/liveness.h"
#include "ir/pointees.h"
#include "structure/shape.h"
#include "structure/tree.h"

/* The values that share one C variable. */
typedef struct {
    Values values;
    const Value *first;     /* by position */
    const Value *parameter; /* the function's, if it is one of them */
    int width;              /* 1 or 2 if every value is the extension of so many bytes; else 0 */
    bool is_pointer;        /* some value is an address, or is the base of an access */
    bool holds_signed;      /* which extension that is; the declared type may have the other */
    bool is_signed;         /* the declared type, if narrow */
    Name *name;
} Variable;

typedef struct {
    const Value *index;
    uint32_t stride;
    const Value *scaled; /* the index times the stride */
} Term;

/* Adds one to terms that are sorted by falling stride. */
void insert_term(Term *terms, int *count, Term term);

/* base + terms + offset */
typedef struct {
    const Value *base;
    Term terms[MAX_RANK]; /* by falling stride */
    int term_count;
    int32_t offset;
    bool indexes_base;     /* the first term steps the base itself, not an array inside it */
    bool has_early_offset; /* the offset was added to the base before any term */
    bool has_addend;       /* the offset includes the base leaf's own */
    bool has_late_base;    /* a symbol was fetched after the terms were computed */
    bool has_linear_index; /* the offset was added to the scaled term, as in a[i * 4 + 1] */
} Address;

typedef struct {
    Variable *variable;       /* NULL: spelled at each use, or a statement */
    bool is_local_leaf;       /* a leaf whose uses read its variable instead of spelling it */
    bool is_mid_statement;    /* it is assigned after its first user's statement has begun */
    bool is_narrow_temporary; /* its local is narrow, whatever the evidence */
    Values points;            /* the statements and calls in which it is spelled */
    int demand;               /* how many of its low bytes matter */
    bool is_address;          /* it is the whole base of some access */
    bool is_number;           /* it is scaled, or compared as signed */
    bool is_known_pointer;    /* a load of a global through which some access goes */
    Address *address;         /* of an access, or of a sum that is a pointer; NULL if it stays arithmetic */
    bool is_punned;           /* an access that may overlap one of another width in the same object */
    Shape *also_through;      /* a pointer of another type that reaches the same bytes, or NULL */
    Shape *shape;
    Slot *slot; /* of an access */
} ValueFacts;

/* The address of a stack object, and the shape of what it was put into. */
typedef struct {
    const Value *address;
    Shape *holder;
} FramePointer;

typedef struct {
    Lift *lift;
    Arena *arena;
    const Function *function;
    Liveness liveness;
    Pointees pointees;
    ValueFacts *values;                     /* by id */
    Shape **symbol_shapes, **result_shapes; /* by symbol id: its address, and what it returns */
    Shape **object_shapes;
    Shape *return_shape;
    VEC(FramePointer) frame_pointers;
} Facts;

#define FACTS(facts, value) (&(facts)->values[(value)->id])

/* The steps of facts_of */
void find_demands(Facts *facts);
void find_variables(Facts *facts);
void find_temporaries(Facts *facts);
bool merge_variables(Facts *facts); /* true if it merged any */
void find_widths(Facts *facts);
void find_addresses(Facts *facts);
void find_shapes(Facts *facts);
void find_copied_signs(Facts *facts);
void find_overlaps(Facts *facts);

/* Asks what an access leaves open about how its place was declared. */
void vary_slot(const Facts *facts, const Value *access, Slot *slot);
/* Of the base of an access that has an Address. */
Shape *access_shape(Facts *facts, const Value *access);
/* Of an address that is not accessed by itself. NULL for a constant, or one inside a named object. */
Shape *pointer_shape(Facts *facts, const Value *address);
/* The slot that stands for an access and all like it. */
Slot *shared_slot(Facts *facts, const Value *access);
void shapes_unify(Facts *facts, Shape *a, Shape *b);

Variable *give_variable(Facts *facts, Value *value);
bool is_named(const Facts *facts, const Value *value); /* its uses read a variable */
/* Whether each of its values is this extension of its low bytes. */
bool all_narrow(const Facts *facts, const Variable *variable, int width, bool is_signed);
bool any_value(const Variable *variable, bool (*test)(const Value *value));
bool is_statement(const Facts *facts, const Value *value);
/* The demand that an operation puts on an operand, given the demand on itself. */
int operand_demand(const Value *user, int index, int demand);
bool is_address_use(const Use *use);
bool is_compared_as_int(const Value *value); /* as signed, with a constant */
/* As in `*p++ = 0`: it steps a pointer in its register, just past what was accessed through it. */
bool steps_pointer(const Value *value);
/* Whether it is signed and narrow, and is shifted right as an unsigned word. */
bool is_shifted_as_word(const Value *value);

#endif
