/* Struct results: a call whose first argument only receives one, and the function's own. */
#include "ir/edit.h"
#include "ir/slots.h"
#include "raise/control/tails.h"
#include "raise/structs/structs.h"

enum { SMALLEST = 8 };

/* ---- Of calls ---- */

/* What the reads of a stack object say, if only calls of this function ever write it. */
typedef struct {
    FrameObject *object;
    int64_t size;
    bool is_read_whole;
} Receiver;

static Receiver receiver_of(Function *function, const Value *call) {
    int64_t offset = 0;
    Receiver receiver = {object_at(ARG(call, !call->symbol), &offset), 0, true};
    Touches touches = receiver.object && !offset ? touches_of(function, receiver.object) : (Touches){0};
    EACH (i, touches) {
        const Touch *touch = &touches.items[i];
        const Value *user = touch->user;
        bool receives = !touch->size && user->op == OP_CALL && user->symbol == call->symbol && !touch->offset;
        if (touch->writes || (!touch->size && !receives))
            return (Receiver){0};
        receiver.size = MAX(receiver.size, (touch->offset + touch->size + WORD - 1) & -WORD);
        receiver.is_read_whole &= receives || (user->op != OP_LOAD && !touch->offset);
    }
    return receiver.size ? receiver : (Receiver){0};
}

/* C does not say whether the destination is worked out before the call. */
static bool reads_no_memory(const Value *address, int depth) {
    EACH (i, address->args)
        if (!depth || !reads_no_memory(ARG(address, i), depth - 1))
            return false;
    return !op_is(address->op, READS);
}

static void receive(Function *function, Value *call, int64_t size) {
    Value *address = ARG(call, !call->symbol);
    Receiver receiver = receiver_of(function, call);
    if (receiver.object && receiver.size <= size && receiver.object->size <= size + MOST_PADDING)
        receiver.object->size = MIN(receiver.object->size, (uint32_t)size);
    if (!reads_no_memory(address, WORD))
        address = ir_emit(function, call, OP_COPY, address, NULL);
    ARG(call, !call->symbol) = emit_struct(function, call, OP_RESULT, (Span){address, 0, size}, WORD);
}

static bool can_receive(const Values *calls) {
    EACH (i, *calls) {
        const Value *call = calls->items[i];
        if (call->use_count || call->args.count <= !call->symbol ||
            ARG(call, !call->symbol)->cls != CLASS_I32 || ir_is_struct(ARG(call, !call->symbol)))
            return false;
    }
    return true;
}

/* With nothing known of the callee, the reads give the size. Whatever room is left may be its too. */
static int64_t size_received(Lift *lift, Function *function, const Values *calls) {
    Receiver all = {.size = SMALLEST, .is_read_whole = true};
    int64_t room = INT32_MAX;
    EACH (i, *calls) {
        Receiver receiver = receiver_of(function, calls->items[i]);
        if (!receiver.object)
            return 0;
        all.size = MAX(all.size, receiver.size);
        all.is_read_whole &= receiver.is_read_whole && receiver.size == receiver.object->size;
        room = MIN(room, receiver.object->size);
    }
    if (all.size > room || (all.size == SMALLEST && behaves(lift, BEHAVIOUR_RETURNS_PAIRS_IN_REGISTERS)))
        return 0;
    bool is_exact = all.is_read_whole && all.size == room;
    if (all.size + MOST_PADDING >= room && is_struct_at(lift, calls->items[0], 0, true, is_exact))
        return all.size;
    return all.size < room && room % WORD == 0 &&
                   is_struct_at(lift, calls->items[0], LB_MAX_PARAMS * 4, false, false)
               ? room
               : 0;
}

static void raise_result(Lift *lift, Function *function, const Values *calls) {
    const Value *call = calls->items[0];
    const Type *prototype = prototype_of(lift, function, call);
    int64_t size = signature_of(lift, callee_name(call)).result_size;
    if (!can_receive(calls))
        return;
    if (prototype)
        size = prototype->target->record && prototype->target->size >= SMALLEST &&
                       fits_prototype(lift, function, calls, 1)
                   ? prototype->target->size
                   : 0;
    else if (!size)
        size = size_received(lift, function, calls);
    else if (!is_struct_at(lift, call, 0, true, true))
        size = 0;
    for (int i = 0; size && i < calls->count; i++)
        receive(function, calls->items[i], size);
    if (size)
        ir_analyse(function);
}

void raise_call_results(Lift *lift, Function *function) {
    EACH_BLOCK (block, function)
        for (Value *call = block->first; call; call = call->next)
            if (leads_open_calls(lift, function, call)) {
                Values calls = calls_of(function, call);
                raise_result(lift, function, &calls);
            }
}

/* ---- The function's own ---- */

static const Filling *filling_by(const StructResult *result, const Value *value) {
    EACH (i, result->fillings) {
        const Value *operation = result->fillings.items[i].operation;
        if (operation == value || (operation->op == OP_RESULT && operation->uses->user == value))
            return &result->fillings.items[i];
    }
    return NULL;
}

/* The caller may have given another pointer to the same place, so nothing else may touch memory meanwhile. */
static bool is_filled_by_end(const StructResult *result, const Block *block, int64_t filled, int depth) {
    EACH_OP_BACKWARDS (value, block) {
        const Filling *filling = filling_by(result, value);
        bool is_local = ir_is_access(value) && object_at(ARG(value, 0), &(int64_t){0});
        if (filling && value->op != OP_RESULT)
            filled += filling->size;
        else if (op_is(value->op, READS | WRITES) && !is_local)
            return false;
        if (filled >= result->size)
            return true;
    }
    EACH (i, block->preds)
        if (!depth || !is_filled_by_end(result, block->preds.items[i], filled, depth - 1))
            return false;
    return block->preds.count > 0;
}

static bool is_filled_last(const Function *function, const StructResult *result) {
    int64_t written = 0;
    int writers = 0;
    EACH_BLOCK (block, function) {
        bool writes = false;
        EACH (i, result->fillings) {
            writes |= result->fillings.items[i].operation->block == block;
            written +=
                result->fillings.items[i].operation->block == block ? result->fillings.items[i].size : 0;
        }
        writers += writes;
        if (block->last->op == OP_RETURN && !is_filled_by_end(result, block, 0, 2))
            return false;
    }
    return written <= (int64_t)result->size * writers;
}

static bool is_whole(const StructResult *result, const Filling *filling) {
    return filling && filling->size == result->size;
}

typedef struct {
    const Value *pointer;
    bool is_shown;
} OwnResult;

GATES(struct_result_table, "struct-result", OwnResult, site) {
    SITE_AT(site->pointer->at);
    GATE("unused-by-callers", "callers take a value from the result register",
         callers_of(lift).returns >= LB_RETURNS_WORD);
    GATE("shows", "this compiler would have built the struct apart and copied it",
         !site->is_shown && !behaves(lift, BEHAVIOUR_BUILDS_RESULT_IN_PLACE));
}

static bool returns_struct(Lift *lift, const Function *function, const StructResult *result) {
    const Type *prototype = prototype_of(lift, function, NULL);
    const Value *pointer = function->blocks.items[0]->params.items[0];
    if (prototype)
        return prototype->target->record && prototype->target->size == result->size;
    bool is_shown =
        result->is_shown || ((result->is_returned || result->fillings.items[0].operation->op == OP_RESULT) &&
                             is_whole(result, result->fillings.items));
    return !refuses(lift, &struct_result_table, &(OwnResult){pointer, is_shown}) &&
           is_struct_at(lift, pointer, 0, is_shown, is_filled_last(function, result));
}

/* `return *p;` needs no local. */
static Span returned_by(Function *function, const StructResult *result, Value *exit, FrameObject *local) {
    Value *last = exit;
    while (last->previous && !op_is(last->op, WRITES))
        last = last->previous;
    if (!ir_copied_size(last) || !is_whole(result, filling_by(result, last)) ||
        (last->op == OP_MOVE && last->width < WORD))
        return (Span){emit_frame(function, exit, local), 0, result->size};
    Span source = {ARG(last, 1), 0, result->size};
    if (last->op == OP_CALL)
        ir_replace(last, ARG(last, 0));
    ir_remove(last);
    return source;
}

static void return_whole(const Lift *lift, Function *function, const StructResult *result) {
    Block *entry = function->blocks.items[0], *exit = LAST(function->blocks);
    if (behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME) && exit->first == exit->last &&
        exit->last->op == OP_RETURN) {
        sink_return(function, exit);
        ir_analyse(function);
    }
    FrameObject *local = ir_object(function, function->frame_size, result->size);
    ir_replace(entry->params.items[0], emit_frame(function, entry->first, local));
    REMOVE_AT(entry->params, 0);
    function->returns = CLASS_I32;
    EACH_BLOCK (block, function)
        if (block->last->op == OP_RETURN) {
            Span span = returned_by(function, result, block->last, local);
            ir_become(function, block->last, OP_RETURN,
                      emit_struct(function, block->last, OP_RECORD, span, WORD), NULL);
        }
    drop_if_unread(function, local);
}

/* Unoptimised code keeps the pointer in a slot, as it does a parameter. NULL if it is set again. */
static FrameObject *slot_of_pointer(Function *function) {
    const Values *params = &function->blocks.items[0]->params;
    const Value *store = params->count && params->items[0]->uses ? params->items[0]->uses->user : NULL;
    if (!store || !slot_receives_parameter(store) || !is_private_access(store) || store->width != WORD)
        return NULL;
    Touches touches = touches_of(function, slot_accessed(store));
    for (int i = 1; i < touches.count; i++)
        if (touches.items[i].user->op != OP_LOAD || touches.items[i].size != WORD)
            return NULL;
    return slot_accessed(store);
}

static Function *without_slot(const Function *function, const FrameObject *slot) {
    Function *copy = ir_copy(function);
    Touches touches = touches_of(copy, slot);
    EACH (i, touches)
        if (i)
            ir_replace(touches.items[i].user, ARG(touches.items[0].user, 1));
    ir_remove(touches.items[0].user);
    ir_analyse(copy);
    return copy;
}

void raise_own_result(Lift *lift, Function *function) {
    FrameObject *slot = slot_of_pointer(function);
    Function *bare = slot ? without_slot(function, slot) : function;
    StructResult result = find_struct_result(lift, bare);
    if (result.size && !refers_to_itself(bare) && returns_struct(lift, bare, &result)) {
        return_whole(lift, bare, &result);
        *function = *bare;
        if (slot)
            slot->size = 0;
    }
    if (slot)
        ir_analyse(function);
}
