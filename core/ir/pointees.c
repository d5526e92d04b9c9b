/* Types flow forwards from globals, prototypes and pointer members. A pointer that has none then takes
 * the struct that its receiver expects, if every access through it fits that struct. */
#include "ir/pointees.h"

#include "ir/bits.h"
#include "ir/slots.h"

Pointee pointee_of(const Pointees *pointees, const Value *value) {
    return value->id < pointees->count ? pointees->values[value->id] : (Pointee){0};
}

static int32_t wrapping_sum(int32_t a, int64_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

Leaves accessed_leaves(const Pointees *pointees, const Value *access) {
    Pointee address = pointee_of(pointees, ARG(access, 0));
    if (!address.type)
        return (Leaves){0};
    return leaves_at(pointees->lift->arena, address.type, wrapping_sum(address.offset, access->imm),
                     access->width, pointees->function->big_endian);
}

static const Type *target_of(const Type *type) {
    return type && type->kind == TYPE_POINTER ? type->target : NULL;
}

static const Type *held_pointee(const Pointees *pointees, const Value *access) {
    Leaves leaves = access->width == 4 ? accessed_leaves(pointees, access) : (Leaves){0};
    EACH (i, leaves)
        if (leaves.items[i].low == 0 && target_of(leaves.items[i].type))
            return target_of(leaves.items[i].type);
    return NULL;
}

static const Type *as_function(const Type *type) {
    return type && type->kind == TYPE_FUNCTION ? type : NULL;
}

static const Type *declared(const Pointees *pointees, const char *name) {
    return name ? map_find(pointees->lift->map, name) : NULL;
}

static const Type *callee_of(const Pointees *pointees, const Value *call) {
    return as_function(call->symbol ? declared(pointees, call->symbol->name)
                                    : pointee_of(pointees, ARG(call, 0)).type);
}

static const Type *parameter_pointee(const Type *function, int index) {
    return function && index >= 0 && index < function->params.count ? target_of(function->params.items[index])
                                                                    : NULL;
}

static const Type *result_pointee(const Type *function) {
    return function ? target_of(function->target) : NULL;
}

static const Type *own_prototype(const Pointees *pointees) {
    return as_function(declared(pointees, pointees->function->name));
}

const Type *expected_pointee(const Pointees *pointees, const Value *user, int index) {
    if (user->op == OP_CALL)
        return parameter_pointee(callee_of(pointees, user), index - !user->symbol);
    if (user->op == OP_RETURN)
        return result_pointee(own_prototype(pointees));
    return user->op == OP_STORE && index == 1 ? held_pointee(pointees, user) : NULL;
}

static bool holds_volatile(const Type *type) {
    if (!type || type->is_volatile)
        return type;
    for (int i = 0; type->record && i < type->record->members.count; i++)
        if (type->record->members.items[i].type->is_volatile)
            return true;
    return type->kind == TYPE_ARRAY && holds_volatile(type->target);
}

/* A read that is volatile on one path has to be kept in its place on all. */
static Pointee either(Pointee a, Pointee b) {
    return !a.type || (holds_volatile(b.type) && !holds_volatile(a.type)) ? b : a;
}

static Pointee of_parameter(const Pointees *pointees, const Value *param) {
    const Block *block = param->block;
    int index = ir_param_index(param);
    if (block->index == 0)
        return (Pointee){parameter_pointee(own_prototype(pointees), index), 0};
    Pointee merged = {0};
    EACH (i, block->preds) {
        const Value *incoming = ir_edge_to(block->preds.items[i], block)->args.items[index];
        if (block->preds.items[i]->rpo < block->rpo)
            merged = either(merged, pointee_of(pointees, incoming));
    }
    return merged;
}

static Pointee of_sum(const Pointees *pointees, const Value *sum) {
    Pointee left = pointee_of(pointees, ARG(sum, 0)), right = pointee_of(pointees, ARG(sum, 1));
    if (sum->op == OP_SUB)
        return right.type ? (Pointee){0}
                          : (Pointee){left.type, wrapping_sum(left.offset, -(int64_t)right.offset)};
    return (Pointee){left.type ? left.type : right.type, wrapping_sum(left.offset, right.offset)};
}

static Pointee of_value(const Pointees *pointees, const Value *value) {
    switch (value->cls == CLASS_I32 ? value->op : OP_UNDEF) {
    case OP_PARAM: return of_parameter(pointees, value);
    case OP_CONST: return (Pointee){NULL, (int32_t)value->imm};
    case OP_SYMBOL: return (Pointee){declared(pointees, value->symbol->name), (int32_t)value->imm};
    case OP_COPY: return pointee_of(pointees, ARG(value, 0));
    case OP_SELECT: return either(pointee_of(pointees, ARG(value, 1)), pointee_of(pointees, ARG(value, 2)));
    case OP_ADD:
    case OP_SUB: return of_sum(pointees, value);
    case OP_LOAD: return (Pointee){held_pointee(pointees, value), 0};
    case OP_CALL: return (Pointee){result_pointee(callee_of(pointees, value)), 0};
    default: return (Pointee){0};
    }
}

/* A local that lives in a slot, as all do in unoptimised code, points where its first pointer did. */
static void settle(Pointees *pointees, const Value *value, const Type *const *guesses, Pointee *slots) {
    Pointee *held =
        is_private_access(value) && slot_accessed(value)->size == 4 ? &slots[slot_accessed(value)->id] : NULL;
    if (held && value->op == OP_STORE && pointee_of(pointees, ARG(value, 1)).type)
        *held = either(*held, pointee_of(pointees, ARG(value, 1)));
    pointees->values[value->id] = guesses[value->id] ? (Pointee){guesses[value->id], 0}
                                  : held && value->op == OP_LOAD && value->cls == CLASS_I32
                                      ? *held
                                      : of_value(pointees, value);
}

void pointees_flow(Pointees *pointees, const Type *const *guesses) {
    Pointee *slots = NEW_ARRAY(pointees->lift->arena, Pointee, pointees->function->objects.count);
    EACH (b, pointees->function->rpo)
        EACH_VALUE (value, pointees->function->rpo.items[b])
            settle(pointees, value, guesses, slots);
}

static bool access_fits(const Pointees *pointees, const Value *access, const Type *type, int32_t offset) {
    if (offset < 0 || (uint32_t)offset + access->width > type->size)
        return false;
    Leaves leaves =
        leaves_at(pointees->lift->arena, type, offset, access->width, pointees->function->big_endian);
    EACH (i, leaves)
        if (leaves.items[i].is_bitfield ||
            (!leaves.items[i].low && leaves.items[i].size == 8 * access->width))
            return true;
    return false;
}

static bool uses_fit(const Pointees *pointees, const Value *pointer, const Type *type, int32_t offset) {
    int32_t step = 0;
    EACH_USE (use, pointer) {
        const Value *user = use->user;
        if (ir_is_access_through(use) && !access_fits(pointees, user, type, wrapping_sum(offset, user->imm)))
            return false;
        if (user->op == OP_COPY && !uses_fit(pointees, user, type, offset))
            return false;
        if (ir_is_op_const(user, OP_ADD, &step) &&
            ((uint32_t)wrapping_sum(offset, step) >= type->size ||
             !uses_fit(pointees, user, type, wrapping_sum(offset, step))))
            return false;
    }
    return true;
}

static bool guess_operands(const Pointees *pointees, const Value *user, const Type **guesses) {
    bool has_guessed = false;
    EACH (i, user->args) {
        const Type *expected = expected_pointee(pointees, user, i);
        const Value *pointer = ir_source(ARG(user, i));
        const Type *known = pointee_of(pointees, pointer).type;
        if (expected && expected->record && expected->size && (!known || known->kind == TYPE_VOID) &&
            !op_is(pointer->op, LEAF) && !guesses[pointer->id] && uses_fit(pointees, pointer, expected, 0)) {
            guesses[pointer->id] = type_unqualified(pointees->lift->arena, expected);
            has_guessed = true;
        }
    }
    return has_guessed;
}

bool pointees_guess(const Pointees *pointees, const Type **guesses) {
    bool has_guessed = false;
    EACH_OPERATION (value, pointees->function)
        has_guessed |= guess_operands(pointees, value, guesses);
    return has_guessed;
}
