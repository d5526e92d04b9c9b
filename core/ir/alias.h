/* Which memory accesses can touch the same bytes. */
#ifndef IR_ALIAS_H
#define IR_ALIAS_H

#include "ir/ir.h"

/* An address as a value, a symbol or a stack object, plus a constant. */
typedef struct {
    const Value *base; /* NULL for an absolute address */
    int32_t offset;
} Place;

Place ir_place(const Value *access);
const void *place_identity(Place place); /* the same for places that share a base */
bool places_share_base(Place a, Place b);
bool ir_same_place(const Value *a, const Value *b);
/* The symbol or stack object that an address lies in, or NULL if that does not show. */
const Value *ir_object_of(const Value *address);
/* Whether two bases, either of which may be NULL, lead into different objects. */
bool addresses_are_apart(const Value *a, const Value *b);
/* Whether the operation can change what the load reads. */
bool ir_may_clobber(const Value *operation, const Value *load);

/* Whether a load or a store names a global that is taken to be no member. */
bool ir_is_scalar_access(const Value *access);

#endif
