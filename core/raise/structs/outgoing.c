/* A large struct argument is copied to the stack by a loop or by memcpy. That takes its address, so the place
 * of the stack arguments has become a stack object. Here each call gets what was put there, and the object
 * goes. */
#include "ir/edit.h"
#include "ir/liveness.h"
#include "raise/structs/structs.h"

/* What was written for one call. */
typedef struct {
    Function *function;
    const FrameObject *object;
    Value *call;
    Touches writes;
} Outgoing;

static const Touch *write_at(const Outgoing *outgoing, int64_t offset) {
    for (int i = outgoing->writes.count - 1; i >= 0; i--) {
        const Touch *write = &outgoing->writes.items[i];
        if (offset >= write->offset && offset < write->offset + write->size)
            return write;
    }
    return NULL;
}

/* The offset that an argument is read from, or -1. */
static int64_t offset_read(const Outgoing *outgoing, const Value *argument) {
    int64_t offset = 0;
    return argument->op == OP_LOAD && object_at(ARG(argument, 0), &offset) == outgoing->object
               ? offset + argument->imm
               : -1;
}

static bool changes_source(const Value *value, const void *context) {
    const Outgoing *outgoing = context;
    EACH (i, outgoing->writes)
        if (outgoing->writes.items[i].user == value)
            return false;
    return op_is(value->op, WRITES) && !(value->op == OP_STORE && object_at(ARG(value, 0), &(int64_t){0}));
}

/* NULL if a copy cannot wait until the call. */
static Value *argument_from(const Outgoing *outgoing, const Touch *write) {
    const Value *copy = write->user;
    if (copy->op == OP_STORE)
        return ARG(copy, 1);
    if (write->size % WORD ||
        ir_any_between(outgoing->function, copy, outgoing->call, changes_source, outgoing))
        return NULL;
    return emit_struct(outgoing->function, outgoing->call, OP_RECORD, (Span){ARG(copy, 1), 0, write->size},
                       copy->op == OP_MOVE ? copy->width : WORD);
}

static int64_t end_of_writes(const Outgoing *outgoing) {
    int64_t end = 0;
    EACH (i, outgoing->writes)
        end = MAX(end, outgoing->writes.items[i].offset + outgoing->writes.items[i].size);
    return end;
}

static bool add_argument(const Outgoing *outgoing, Values *arguments, int64_t *offset) {
    const Touch *write = write_at(outgoing, *offset);
    Value *argument = write ? argument_from(outgoing, write)
                            : emit_as(outgoing->function, outgoing->call, OP_UNDEF, CLASS_I32, NULL, NULL);
    PUSH(outgoing->function->arena, *arguments, argument);
    if (write && (!argument || write->offset != *offset || write->size < WORD))
        return false;
    *offset += write ? write->size : WORD;
    return true;
}

static bool pass_writes(const Outgoing *outgoing) {
    Values arguments = {0};
    int64_t done = 0, stack = outgoing->object->home_bytes;
    EACH (i, outgoing->call->args) {
        Value *argument = ARG(outgoing->call, i);
        int64_t offset = offset_read(outgoing, argument);
        if (offset < 0)
            PUSH(outgoing->function->arena, arguments, argument);
        if (offset < done || offset >= stack)
            continue;
        done = offset;
        if (!add_argument(outgoing, &arguments, &done))
            return false;
    }
    for (done = MAX(done, stack); done < end_of_writes(outgoing);)
        if (!add_argument(outgoing, &arguments, &done))
            return false;
    outgoing->call->args = arguments;
    return true;
}

static bool dissolve(Function *function, FrameObject *object) {
    Touches touches = touches_of(function, object);
    Outgoing outgoing = {.function = function, .object = object};
    int next = 0;
    EACH_BLOCK (block, function)
        EACH_OP (value, block) {
            bool fills = false;
            for (; next < touches.count && touches.items[next].user == value; next++)
                if (touches.items[next].writes) {
                    PUSH(function->arena, outgoing.writes, touches.items[next]);
                    fills = true;
                }
            if (value->op != OP_CALL || fills || !outgoing.writes.count)
                continue;
            outgoing.call = value;
            EACH (i, outgoing.writes)
                if (!ir_dominates(outgoing.writes.items[i].user->block, block))
                    return false;
            if (!pass_writes(&outgoing))
                return false;
            outgoing.writes.count = 0;
        }
    drop_if_unread(function, object);
    return !object->size;
}

/* Where every local has a slot, the lowest may be no local, but the rest of a struct whose start the next
 * call has in its registers. */
static bool continues_registers(Function *function, const FrameObject *object) {
    Touches touches = object->offset || object->is_private ? (Touches){0} : touches_of(function, object);
    EACH (i, touches)
        if (!touches.items[i].writes)
            return false;
    const Value *copy = touches.count ? touches.items[0].user : NULL, *call = copy ? copy->next : NULL;
    while (call && call->op != OP_CALL)
        call = call->next;
    if (!call || call->args.count != REGISTER_WORDS + !call->symbol || LAST(call->args)->op != OP_LOAD)
        return false;
    int64_t distance = 0;
    const Value *read = copy->op == OP_STORE ? ARG(copy, 1) : NULL;
    return (read ? read->op == OP_LOAD : copy->op != OP_RESULT) &&
           span_distance(span_of(LAST(call->args)), read ? span_of(read) : (Span){ARG(copy, 1), 0, WORD},
                         &distance) &&
           distance == WORD;
}

void dissolve_outgoing(Lift *lift, Function *function) {
    EACH (i, function->objects) {
        FrameObject *object = function->objects.items[i];
        if (!object->is_outgoing &&
            !(behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME) && continues_registers(function, object)))
            continue;
        Function *copy = ir_copy(function);
        if (dissolve(copy, object))
            *function = *copy;
        else if (object->home_bytes)
            decline(lift, "a struct argument that is copied to the stack in an unknown way");
        ir_analyse(function);
    }
}
