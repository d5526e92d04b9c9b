/* Types from use. Values that are assigned to each other share a shape, which gathers how they are
 * compared and what is accessed through them. */
#ifndef STRUCTURE_SHAPE_H
#define STRUCTURE_SHAPE_H

#include "ir/leaves.h"
#include "ir/lift.h"

enum { MAX_RANK = 4 };

typedef struct Shape Shape;

/* One way of reaching memory through a pointer. */
typedef struct {
    int32_t offset;
    uint32_t strides[MAX_RANK];
    int rank;
    bool indexes_base;
    bool prefers_rows; /* an element is a row of scalars, not a struct */
    uint32_t width;    /* 0 if only the address is taken */
    Class cls;
    uint8_t bit_offset, bit_size;
    bool is_volatile;
    uint8_t forms;      /* of its accesses */
    uint8_t field_size; /* of a bitfield's declared type, if that is not its unit's */
    int signed_votes;   /* for a narrow slot */
    Shape *content;
} Slot;

typedef VEC(Slot) Slots;

struct Shape {
    Shape *parent;
    VEC(Slot *) slots;
    HashTable slot_index;
    uint32_t step;     /* what a pointer of this shape is advanced by, or 0 */
    const Value *move; /* a struct assignment that goes through it, or NULL */
    int unsigned_votes;
    bool is_pointer, is_code;
    bool wants_scalars;  /* as a struct it could not overlap another that it may */
    const Type *pointee; /* once built */
    bool is_declared;    /* the symbol map gave the pointee */
    bool is_being_built;
    uint32_t at; /* where it was first seen */
};

typedef VEC(Shape *) Shapes;

Shape *shape_root(Shape *shape);

/* Makes the types of one candidate. */
typedef struct {
    Lift *lift;
    bool big_endian;
    int record_count;
    VEC(struct View) views;
    VEC(Type *) overlays;
} Layout;

struct View {
    Slot slot;
    const Type *pointee;
};

/* The type of a value of this shape and class. */
const Type *shape_type(Layout *layout, Shape *shape, Class cls);
const Type *shape_pointee(Layout *layout, Shape *shape);
/* The type of a global (size 0) or a stack object whose address has this shape. */
const Type *shape_object(Layout *layout, Shape *shape, uint32_t size);
/* A pointee for one slot alone, for where the shared type cannot spell it. */
const Type *slot_view(Layout *layout, const Slot *slot);
/* A struct or a union with no members yet. Its tag is the stem and the next number. */
Type *new_record(Layout *layout, TypeKind kind, const char *stem, uint32_t size);
/* A struct that is only ever copied whole. */
const Type *block_type(Layout *layout, uint32_t size, uint32_t alignment);
const Type *known_block_type(const Layout *layout, uint32_t size, uint32_t alignment); /* or NULL */
/* Makes that struct of the slots of these shapes, which all come to point at it. */
void share_record(Layout *layout, const Shapes *shapes, uint32_t size, uint32_t alignment, bool is_also_cast);
/* A union that may overlap a `whole`, with a member of the scalar's type at *position. */
const Type *overlay_type(Layout *layout, const Type *whole, const Type *scalar, int *position);

/* ---- fits.c ---- */

/* Where the type is certain, a slot may be the low part of a scalar. */
bool slot_fits(Arena *arena, bool big_endian, const Slot *slot, const Type *type, bool is_certain);
/* Leaves out the slots inside a member that is known to be one of the map's structs. */
void drop_covered_slots(const Layout *layout, Slots *slots, uint32_t size);
/* The map's type for a stack object of this shape and size, or NULL. */
const Type *declared_object(const Layout *layout, const Shape *shape, uint32_t size);

#endif
