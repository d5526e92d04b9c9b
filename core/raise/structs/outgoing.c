/* A large struct argument is copied to the stack by a loop or by memcpy. That takes its address, so the place
 * of the stack arguments has become a stack object. Here each call gets what was put there, and the object
 * goes. */
#include "ir/alias.h"
#include "ir/edit.h"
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

/* Writes that copy one stretch of memory. */
typedef struct {
    Span source;
    int alignment;
} Copy;

static int alignment_of(const Touch *write) {
    return write->user->op == OP_CALL ? WORD : MIN(write->user->width, WORD);
}

/* A struct that is not made of words comes in pieces. */
static Copy copy_from(const Outgoing *outgoing, const Touch *first) {
    Copy copy = {copied_span(outgoing->function, outgoing->call, &outgoing->writes, first),
                 alignment_of(first)};
    while (copy.source.size && copy.alignment < WORD) {
        const Touch *next = write_at(outgoing, first->offset + copy.source.size);
        if (!next || next->offset != first->offset + copy.source.size)
            break;
        Span span = copied_span(outgoing->function, outgoing->call, &outgoing->writes, next);
        int64_t distance;
        if (!span.size || alignment_of(next) == WORD || !span_distance(copy.source, span, &distance) ||
            distance != copy.source.size)
            break;
        copy.source.size += span.size;
        copy.alignment = copy.source.size % 2 ? 1 : alignment_of(next);
    }
    return copy;
}

/* NULL if a copy cannot wait until the call. Under o32 a small struct lies at the high end of its word. */
static Value *argument_from(const Outgoing *outgoing, const Touch *write, int64_t *size) {
    Function *function = outgoing->function;
    bool is_store = write->user->op == OP_STORE;
    Copy copy = is_store && write->size >= WORD ? (Copy){0} : copy_from(outgoing, write);
    *size = MAX(write->size, copy.source.size);
    if (copy.source.size)
        return emit_struct(function, outgoing->call, OP_RECORD, copy.source, copy.alignment);
    if (is_store && write->size < WORD)
        return emit_with_constant(function, outgoing->call, OP_SHL, ARG(write->user, 1),
                                  8 * (WORD - write->size));
    return is_store ? ARG(write->user, 1) : NULL;
}

static bool add_argument(const Outgoing *outgoing, Values *arguments, int64_t *offset) {
    const Touch *write = write_at(outgoing, *offset);
    int64_t size = WORD;
    Value *argument = write ? argument_from(outgoing, write, &size)
                            : emit_as(outgoing->function, outgoing->call, OP_UNDEF, CLASS_I32, NULL, NULL);
    PUSH(outgoing->function->arena, *arguments, argument);
    if (!argument || (write && write->offset != *offset) || (size % WORD && !outgoing->object->home_bytes))
        return false;
    for (*offset += size; *offset % WORD; ++*offset)
        if (write_at(outgoing, *offset))
            return false;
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
    for (done = MAX(done, stack); done < end_of_touches(&outgoing->writes);)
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
    if (!call || words_before(call, call->args.count) != REGISTER_WORDS || LAST(call->args)->op != OP_LOAD)
        return false;
    int64_t distance = 0;
    const Value *read = copy->op == OP_STORE ? ARG(copy, 1) : NULL;
    return (read ? read->op == OP_LOAD : copy->op != OP_RESULT) &&
           span_distance(span_of(LAST(call->args)), read ? span_of(read) : (Span){ARG(copy, 1), 0, WORD},
                         &distance) &&
           distance == LAST(call->args)->width;
}

static bool is_read_as_local(const Function *function, const FrameObject *object) {
    EACH_OPERATION (value, function)
        for (int i = ir_copied_size(value) > 0; op_is(value->op, READS) && i < value->args.count; i++) {
            const Value *base = ir_object_of(ARG(value, i));
            int64_t offset = 0;
            bool is_home = value->op == OP_LOAD && object_at(ARG(value, 0), &offset) &&
                           offset + value->imm < object->home_bytes;
            if (base && base->op == OP_FRAME && base->object == object && !is_home)
                return true;
        }
    return false;
}

/* What cannot be taken apart stays a local, which each call with its registers full also gets as a struct. */
static void pass_rest(Function *function, FrameObject *object) {
    if (object->size <= object->home_bytes || is_read_as_local(function, object))
        return;
    EACH_OPERATION (call, function)
        if (call->op == OP_CALL && words_before(call, call->args.count) == REGISTER_WORDS) {
            Span rest = {emit_frame(function, call, object), object->home_bytes,
                         object->size - object->home_bytes};
            Value *record = emit_struct(function, call, OP_RECORD, rest, WORD);
            call->args = ir_copy_values(function, &call->args);
            PUSH(function->arena, call->args, record);
        }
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
            pass_rest(function, object);
        ir_analyse(function);
    }
}
