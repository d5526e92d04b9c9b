/* IDO leaves the parameters of a function that makes no call in their registers, and works on them there.
 * Such a register is a slot in all but name, so this gives it one: a write becomes a store to the
 * parameter's place in the caller's frame, and a read a load. */
#include "ir/liveness.h"
#include "raise/common/pattern.h"
#include "ssa/lifter.h"

typedef struct {
    Function *function;
    Value *param;
    int32_t offset; /* in the caller's frame */
    uint8_t width;
    bool is_signed;
    Values writes;
} Slot;

typedef struct {
    Value *source; /* NULL if the value is neither a mask nor a pair of shifts that extends */
    uint8_t width;
} Extension;

static Extension extension_in(const Value *value) {
    int32_t constant = 0, up = 0;
    if (ir_is_op_const(value, OP_AND, &constant) && (constant == 0xff || constant == 0xffff))
        return (Extension){ARG(value, 0), constant == 0xff ? 1 : 2};
    if (!ir_is_op_const(value, OP_SAR, &constant) || !ir_is_op_const(ARG(value, 0), OP_SHL, &up) ||
        up != constant || (up != 16 && up != 24) || ARG(value, 0)->home != value->home)
        return (Extension){0};
    return (Extension){ARG(ARG(value, 0), 0), up == 24 ? 1 : 2};
}

/* A narrow parameter is extended in place before anything else uses it. */
static Value *find_entry_extension(Slot *slot) {
    Value *param = slot->param,
          *user = param->use_count == 1 && !param->uses->param ? param->uses->user : NULL;
    if (user && user->op == OP_SHL && user->uses)
        user = user->uses->user;
    if (!user || user->block->index || user->home != param->home || extension_in(user).source != param)
        return NULL;
    slot->width = extension_in(user).width;
    slot->is_signed = user->op == OP_SAR;
    return user;
}

/* Such as the address in `a = table[i]`, or the first shift of an extension. */
static bool is_half_made(const Slot *slot, Value *value) {
    Value *user = value->use_count == 1 && !value->uses->param ? value->uses->user : NULL;
    if (!user || user->home != value->home || value->op == OP_PARAM)
        return false;
    if (user->op == OP_LOAD)
        return value->op == OP_SYMBOL || (value->op == OP_ADD && ARG(value, 0)->op != OP_PARAM);
    return slot->width < 4 && (extension_in(user).source ||
                               (user->op == OP_SHL && user->uses && extension_in(user->uses->user).source));
}

static Value *access_slot(const Slot *slot, Value *place, Value *stored) {
    Function *function = slot->function;
    Value *access =
        emit_as(function, place, stored ? OP_STORE : OP_LOAD, stored ? CLASS_NONE : slot->param->cls,
                emit_frame(function, place, function->objects.items[1]), stored);
    access->imm = slot->offset + (slot->width < 4 ? 4 - slot->width : 0);
    access->width = slot->width;
    access->is_signed = !stored && slot->is_signed;
    return access;
}

static bool writes_home(const Value *value, const void *param) {
    return value->home == ((const Value *)param)->home;
}

static bool holds_only_its_last(const Slot *slot) {
    EACH (i, slot->writes) {
        const Value *write = slot->writes.items[i];
        if (write->cls != slot->param->cls)
            return false;
        EACH_USE (use, write)
            if (use->param ? !writes_home(use->param, slot->param)
                           : ir_any_between(slot->function, write, use->user, writes_home, slot->param))
                return false;
    }
    return true;
}

GATES(register_slot_table, "register-slot", Slot, slot) {
    SITE_AT(slot->param->at);
    SOUND_GATE("one-variable", "some read is of an older value than the register's last, or of another class",
               !holds_only_its_last(slot));
}

/* The uses in one block share a load, so that `x * 8 - x` is still seen to be a product. It has no offset,
 * since the machine made none. */
static void read_from_slot(const Slot *slot, const Value *write) {
    Value *load = NULL;
    EACH_USE (use, write) {
        if (use->param)
            continue;
        if (!load || load->block != use->user->block) {
            load = access_slot(slot, use->user, NULL);
            load->at = ARG(load, 0)->at = 0;
        }
        *use->slot = load;
    }
}

static void give_slot(Lift *lift, Slot slot) {
    const Value *extension = find_entry_extension(&slot);
    EACH_BLOCK (block, slot.function)
        EACH_VALUE (value, block)
            if (writes_home(value, slot.param) && value->op != OP_RETURN && !is_half_made(&slot, value))
                PUSH(lift->arena, slot.writes, value);
    if (refuses(lift, &register_slot_table, &slot))
        return;
    EACH (i, slot.writes) {
        Value *write = slot.writes.items[i], *stored = write;
        if (write == slot.param && extension)
            continue;
        read_from_slot(&slot, write);
        if (extension_in(write).width == slot.width)
            stored = extension_in(write).source;
        if (write->op != OP_PARAM)
            access_slot(&slot, write->next, stored)->at = write->at;
        else if (write == slot.param)
            access_slot(&slot, write->block->first, write);
    }
}

static bool is_stored_in_its_place(const Function *function, const Value *param) {
    const Value *store = param->use_count == 1 ? param->uses->user : NULL;
    return store && store->op == OP_STORE && ARG(store, 0)->object == function->objects.items[1];
}

/* With no call to outlast, a value waits in an argument register that no parameter took. */
static int count_held_registers(const Lift *lift, const Function *function) {
    uint64_t held = 0;
    EACH_OPERATION (value, function)
        if (value->use_count && value->uses->user->op != OP_RETURN && !value->uses->param &&
            value->uses->user->home != value->home && register_use(lift, value->home) == HOLDS_VARIABLES)
            held |= UINT64_C(1) << value->home;
    const Values *params = &function->blocks.items[0]->params;
    EACH (i, *params)
        if (params->items[i]->home >= 0 && params->items[i]->home < 64)
            held &= ~(UINT64_C(1) << params->items[i]->home);
    return __builtin_popcountll(held);
}

static void give_slots(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_LEAVES_KEEP_PARAMETERS) || function->objects.count != 2 ||
        ir_operations(function, OP_CALL).count)
        return;
    const Values *params = &function->blocks.items[0]->params;
    FrameObject *incoming = function->objects.items[1];
    int32_t end = 0;
    function->held_registers = MAX(function->held_registers, count_held_registers(lift, function));
    EACH (i, *params) {
        Value *param = params->items[i];
        int32_t size = (int32_t)class_size(param->cls), offset = (end + size - 1) & -size;
        end = offset + size;
        if (param->home >= HOME_STACK || !param->use_count || is_stored_in_its_place(function, param))
            continue;
        incoming->size = MAX(incoming->size, (uint32_t)end);
        give_slot(lift, (Slot){function, param, offset, (uint8_t)size, false, {0}});
        ir_analyse(function);
    }
}

const Pass register_slots_pass = {"register-slots", "treats a parameter that stays in its register as a slot",
                                  give_slots};
