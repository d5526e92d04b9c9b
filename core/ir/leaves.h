/* The scalars and bitfields that a type holds at some place. */
#ifndef IR_LEAVES_H
#define IR_LEAVES_H

#include "object/type.h"

typedef struct {
    const Type *type;
    int low, size; /* in bits, from the least significant of the bytes asked about; it may stick out */
    bool is_bitfield, is_volatile, is_member, is_element;
} Leaf;

typedef VEC(Leaf) Leaves;

/* Those that overlap `width` bytes at an offset into an array of the type. Every member of a union counts. */
Leaves leaves_at(Arena *arena, const Type *type, int32_t offset, uint32_t width, bool big_endian);
/* The bitfield with just these bits, or NULL. */
const Leaf *leaves_bitfield(const Leaves *leaves, int low, int size);
/* Where a bitfield starts, in bits and in the order that a compiler allocates them. */
uint32_t bit_position(bool big_endian, uint32_t offset, uint32_t width, uint32_t bit_offset,
                      uint32_t bit_size);
uint32_t member_position(bool big_endian, const Member *member);
/* Whether it is an array of no stated length. */
bool type_is_open(const Type *type);
/* Whether it is one, or ends in one. */
bool type_runs_on(const Type *type);
/* Whether it takes a GNU extension to declare: it is empty, or it makes a union need packing, which
 * IDO's pragma does not do. */
bool member_needs_extension(const Type *holder, const Member *member);

#endif
