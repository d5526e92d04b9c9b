/* Where every local has a slot, a function starts by storing each parameter in its own, and from then on
 * the slot is the parameter. This gives the two one type, from the way in which the slot is read. */
#include "ir/float_arguments.h"
#include "ir/slots.h"
#include "raise/common/pattern.h"

static Values accesses_of(Function *function, const FrameObject *object) {
    Values accesses = {0};
    EACH_OPERATION (value, function)
        if (slot_accessed(value) == object)
            PUSH(function->arena, accesses, value);
    return accesses;
}

static int64_t low_part_offset(const Function *function, uint32_t size, uint32_t width) {
    return function->big_endian ? size - width : 0;
}

/* The caller passed a word, of which only the low part is ever used. */
static void narrow_slot(Function *function, Value *store, const Values *accesses) {
    FrameObject *object = ARG(store, 0)->object;
    uint8_t width = accesses->items[1]->width;
    int64_t offset = low_part_offset(function, object->size, width);
    for (int i = 1; i < accesses->count; i++)
        if (accesses->items[i]->width != width || accesses->items[i]->imm != offset)
            return;
    EACH_OPERATION (value, function)
        if (value->op == OP_FRAME && value->object == object && value->imm && value->imm != offset)
            return;
    EACH_OPERATION (value, function)
        if (value->op == OP_FRAME && value->object == object)
            value->imm = 0;
    EACH (i, *accesses)
        accesses->items[i]->imm = 0;
    store->width = width;
    object->offset += (int32_t)offset;
    object->size = width;
}

/* agbcc copies a narrow parameter to its slot from the caller's frame, or from a spill slot above the locals.
 * An assignment from a word would fetch its destination first, and the word's own slot would lie lower. */
static void follow_copy(Value *store, const Values *accesses) {
    Value *load = accesses->items[1];
    const Value *copy = load->op == OP_LOAD && load->use_count == 1 ? load->uses->user : NULL;
    if (accesses->count != 2 || !copy || copy->op != OP_STORE || !slot_accessed(copy) || copy->width >= 4 ||
        load->width < copy->width || load->imm || copy->block->index ||
        slot_accessed(copy)->offset > slot_accessed(store)->offset ||
        (ARG(store, 1)->home >= HOME_STACK && ARG(copy, 0)->at < load->at && load->width == 4))
        return;
    ir_replace(load, ARG(store, 1));
    slot_accessed(store)->size = 0;
    ir_remove(store);
}

/* A float that arrives in a word is stored as a word. Under o32 one that leads is a member of a struct. */
static void take_class(const Lift *lift, Value *store, const Values *accesses) {
    Value *param = ARG(store, 1);
    int index = ir_param_index(param);
    if (behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS) &&
        (!index || (index == 1 && class_is_float(param->block->params.items[0]->cls))))
        return;
    for (int i = 1; i < accesses->count; i++) {
        const Value *access = accesses->items[i];
        if (access->op == OP_LOAD && access->cls == CLASS_F32 && param->cls == CLASS_I32 && !store->imm)
            param->cls = CLASS_F32;
    }
}

/* A double or a 64-bit integer that arrives in two words is stored as two. */
static void join_halves(Value *store, const Values *accesses) {
    Value *other = accesses->items[1], *param = ARG(store, 1);
    if (accesses->count < 3 || !slot_receives_parameter(other) || accesses->items[2]->width != 8 ||
        store->imm || other->imm != 4 || ir_param_index(ARG(other, 1)) != ir_param_index(param) + 1)
        return;
    Values *params = &param->block->params;
    int index = ir_param_index(param) + 1;
    REMOVE_AT(*params, index);
    ir_remove(other);
    param->cls = ir_accessed_class(accesses->items[2]);
    store->width = 8;
}

static void settle_parameter(const Lift *lift, Function *function, Value *store) {
    Values accesses = accesses_of(function, ARG(store, 0)->object);
    if (accesses.count < 2 || accesses.items[0] != store)
        return;
    if (accesses.items[1]->width < store->width && store->width == 4)
        narrow_slot(function, store, &accesses);
    if (!map_find(lift->map, function->name)) {
        take_class(lift, store, &accesses);
        join_halves(store, &accesses);
    }
    if (behaves(lift, BEHAVIOUR_DESTINATION_FIRST))
        follow_copy(store, &accesses);
}

/* A float that is handed on in a word is loaded as one, and a cast to a narrow type loads only a part. */
static void read_whole(Lift *lift, Function *function, const FrameObject *object) {
    Values accesses = accesses_of(function, object);
    bool holds_float = false, is_stored_whole = object->size == 4;
    EACH (i, accesses) {
        const Value *access = accesses.items[i];
        holds_float |= ir_accessed_class(access) == CLASS_F32;
        is_stored_whole &= access->op == OP_LOAD || access->width == 4;
    }
    EACH (i, accesses) {
        Value *load = accesses.items[i];
        if (load->op != OP_LOAD || !load->use_count || load->cls != CLASS_I32)
            continue;
        const Value *user = load->uses->user;
        if (holds_float && load->width == 4 && user->op == OP_CALL) {
            pass_as_float(lift, function, user, (int)(load->uses->slot - user->args.items));
        } else if (is_stored_whole && !holds_float && load->width < 4 && !load->form && object->is_private &&
                   load->imm == low_part_offset(function, 4, load->width)) {
            Value *whole = ir_insert_before(load, ir_clone(function, load));
            whole->imm = whole->is_signed = 0;
            whole->width = 4;
            become_extension(function, load, whole, load->width, load->is_signed);
        }
    }
}

static void settle_parameters(Lift *lift, Function *function) {
    Values stores = {0};
    if (!behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME))
        return;
    EACH_OP (store, function->blocks.items[0]) {
        /* A prototype's float was turned into the word that it travels in. */
        if (store->op == OP_STORE && ARG(store, 1)->op == OP_BITCAST && ARG(ARG(store, 1), 0)->op == OP_PARAM)
            ARG(store, 1) = ARG(ARG(store, 1), 0);
        if (slot_receives_parameter(store))
            PUSH(lift->arena, stores, store);
    }
    EACH (i, stores)
        if (stores.items[i]->block)
            settle_parameter(lift, function, stores.items[i]);
    ir_analyse(function);
    EACH (i, function->objects)
        read_whole(lift, function, function->objects.items[i]);
}

const Pass parameter_slots_pass = {"parameter-slots", "gives a parameter the type of the slot that holds it",
                                   settle_parameters};
