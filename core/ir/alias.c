#include "ir/alias.h"

#include "ir/bits.h"
#include "ir/slots.h"

Place ir_place(const Value *access) {
    int64_t offset = access->imm;
    const Value *base = ir_base_of(ARG(access, 0), &offset);
    if (op_is(base->op, LEAF))
        offset += base->imm;
    return (Place){base->op == OP_CONST ? NULL : base, (int32_t)offset};
}

const void *place_identity(Place place) {
    if (!place.base || !ir_is_object(place.base))
        return place.base;
    return place.base->op == OP_SYMBOL ? (const void *)place.base->symbol : place.base->object;
}

bool places_share_base(Place a, Place b) {
    return place_identity(a) == place_identity(b);
}

bool ir_same_place(const Value *a, const Value *b) {
    Place first = ir_place(a), second = ir_place(b);
    return places_share_base(first, second) && first.offset == second.offset && a->width == b->width &&
           a->bit_size == b->bit_size && a->bit_offset == b->bit_offset;
}

static const Value *object_of(const Value *address, int depth) {
    if (!address || ir_is_object(address))
        return address;
    if (address->op != OP_ADD || depth == 0)
        return NULL;
    const Value *left = object_of(ARG(address, 0), depth - 1);
    return left ? left : object_of(ARG(address, 1), depth - 1);
}

const Value *ir_object_of(const Value *address) {
    return object_of(address, 3);
}

/* No caller has an address in this call's frame. */
static bool is_beyond_caller(const Value *object, const Value *address) {
    return object && object->op == OP_FRAME && address && ir_is_parameter(address);
}

bool addresses_are_apart(const Value *a, const Value *b) {
    Place first = {ir_object_of(a), 0}, second = {ir_object_of(b), 0};
    return is_beyond_caller(first.base, b) || is_beyond_caller(second.base, a) ||
           (first.base && second.base && !places_share_base(first, second));
}

bool ir_is_scalar_access(const Value *access) {
    return ARG(access, 0)->op == OP_SYMBOL && ARG(access, 0)->symbol->is_scalar;
}

/* A byte may be part of anything. */
static bool misses_scalar(const Value *member, const Value *scalar) {
    return ir_is_scalar_access(scalar) && member->width > 1;
}

static bool reads_constant(const Value *load) {
    const Value *object = load->op == OP_LOAD ? ir_object_of(ARG(load, 0)) : NULL;
    return object && object->op == OP_SYMBOL && object->symbol->is_constant;
}

bool ir_may_clobber(const Value *operation, const Value *load) {
    if (!op_is(operation->op, WRITES) || reads_constant(load))
        return false;
    if ((is_private_access(operation) || is_private_access(load)) &&
        slot_accessed(operation) != slot_accessed(load))
        return false;
    if (operation->op != OP_STORE)
        return true;
    Place written = ir_place(operation), read = ir_place(load);
    if (places_share_base(written, read)) {
        if (written.offset == read.offset && operation->width == load->width && operation->bit_size &&
            load->bit_size)
            return operation->bit_offset < load->bit_offset + load->bit_size &&
                   load->bit_offset < operation->bit_offset + operation->bit_size;
        return written.offset < (int64_t)read.offset + load->width &&
               read.offset < (int64_t)written.offset + operation->width;
    }
    if (misses_scalar(operation, load) || misses_scalar(load, operation))
        return false;
    return !addresses_are_apart(written.base, read.base);
}
