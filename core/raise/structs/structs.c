/* Structs by value. Up to here an argument is its words or the address of its copy, and a result is a pointer
 * that goes first. Those travel as a struct does, so wherever this pass is in doubt it leaves them. */
#include "raise/structs/structs.h"

#include "ir/liveness.h"
#include "ir/slots.h"
#include "raise/memory/moves.h"

const Variation struct_value = {"struct-value",
                                "a struct is passed or returned by value, or as words and through a pointer",
                                35, SPELLING};
const Variation struct_guess = {
    "struct-guess", "a struct is passed or returned by value, though its size or its order is in doubt", 50,
    GUESS};

enum { REACH = 32 };

typedef struct {
    const Value *value;
    bool is_shown, is_safe;
} Suspect;

GATES(struct_value_table, "struct-value", Suspect, suspect) {
    SITE_AT(suspect->value->at);
    SOUND_GATE("same-either-way", "its size or its order is in doubt", !suspect->is_safe);
    GATE("shown", "the code would be the same without a struct, or nearly", !suspect->is_shown);
}

bool is_struct_at(Lift *lift, const Value *value, int part, bool is_shown, bool is_safe) {
    Site site =
        site_over(is_safe ? &struct_value : &struct_guess, value->at, 2, value->at - MIN(value->at, REACH),
                  value->op == OP_PARAM ? UINT16_MAX : value->at + REACH);
    site.part = (uint32_t)part;
    return refuses(lift, &struct_value_table, &(Suspect){value, is_shown, is_safe}) == choose(lift, site);
}

const Type *prototype_of(const Lift *lift, const Function *function, const Value *call) {
    const Type *type = declared_function(lift, call ? callee_name(call) : function->name);
    return type && type->kind == TYPE_FUNCTION && type->is_prototyped ? type : NULL;
}

LbSignature callers_of(const Lift *lift) {
    const LbSignatures *known = &lift->request->signatures;
    LbSignature shown;
    return known->find_callers && known->find_callers(known->context, &shown) ? shown : (LbSignature){0};
}

bool leads_open_calls(const Lift *lift, const Function *function, const Value *call) {
    if (call->op != OP_CALL || call->imm)
        return false;
    /* The project's type for a pointer is found only later. */
    if (!call->symbol)
        return !lift->request->map;
    if (call->symbol->calls.items[0] != call)
        return false;
    EACH (i, call->symbol->calls)
        if (call->symbol->calls.items[i]->imm || call->symbol->calls.items[i]->args.count != call->args.count)
            return false;
    return strcmp(call->symbol->name, function->name) != 0;
}

Values calls_of(Function *function, Value *call) {
    Values calls = {0};
    for (int i = 0; i < (call->symbol ? call->symbol->calls.count : 1); i++)
        PUSH(function->arena, calls, call->symbol ? call->symbol->calls.items[i] : call);
    return calls;
}

Value *emit_struct(Function *function, Value *place, Opcode op, Span span, int alignment) {
    Value *value = emit_as(function, place, op, CLASS_I32, emit_address(function, place, span), NULL);
    value->imm = span.size;
    value->width = (uint8_t)alignment;
    return value;
}

FrameObject *object_at(Value *address, int64_t *offset) {
    *offset = 0;
    address = ir_base_of(address, offset);
    *offset += address->imm;
    return address->op == OP_FRAME ? address->object : NULL;
}

static void add_touches(Arena *arena, Touches *touches, const Value *address, int64_t offset) {
    EACH_USE (use, address) {
        Value *user = use->user;
        int32_t step = 0;
        bool is_first = use->slot == user->args.items;
        Touch touch = {user, offset, use->param ? 0 : ir_copied_size(user), is_first};
        if (!use->param &&
            (user->op == OP_COPY || ir_is_op_const(user, OP_ADD, &step) || (touch.size && is_first))) {
            add_touches(arena, touches, user, offset + step);
            if (!touch.size)
                continue;
        } else if (is_first && ir_is_access(user)) {
            touch = (Touch){user, offset + user->imm, user->width, user->op == OP_STORE};
        } else if (ir_is_struct(user)) {
            touch = (Touch){user, offset, user->imm, user->op == OP_RESULT};
        }
        touch.writes &= touch.size > 0;
        PUSH(arena, *touches, touch);
    }
}

static int by_position(const void *left, const void *right) {
    const Touch *a = left, *b = right;
    return a->user != b->user ? a->user->position - b->user->position : a->writes - b->writes;
}

Touches touches_of(Function *function, const FrameObject *object) {
    Touches touches = {0};
    EACH_OPERATION (value, function)
        if (value->op == OP_FRAME && value->object == object)
            add_touches(function->arena, &touches, value, value->imm);
    for (int i = 0; object->initial && i < touches.count; i++)
        touches.items[i] = (Touch){.user = touches.items[i].user};
    SORT_BY(touches, by_position);
    return touches;
}

int64_t end_of_touches(const Touches *touches) {
    int64_t end = 0;
    EACH (i, *touches)
        end = MAX(end, touches->items[i].offset + touches->items[i].size);
    return end;
}

typedef struct {
    const Touches *writes;
    Span source;
} Forwarding;

static bool changes_source(const Value *value, const void *context) {
    const Forwarding *forwarding = context;
    EACH (i, *forwarding->writes)
        if (forwarding->writes->items[i].user == value)
            return false;
    return may_write_span(value, forwarding->source) && !is_private_access(value);
}

Span copied_span(const Function *function, const Value *call, const Touches *writes, const Touch *write) {
    const Value *read = write->user->op == OP_STORE ? copied_load(write->user) : write->user;
    if (!read || read->op == OP_RESULT || is_private_access(read))
        return (Span){0};
    Span source = read->op == OP_LOAD ? span_of(read) : (Span){ARG(read, 1), 0, write->size};
    return ir_any_between(function, read, call, changes_source, &(Forwarding){writes, source}) ? (Span){0}
                                                                                               : source;
}

void drop_if_unread(Function *function, FrameObject *object) {
    ir_analyse(function);
    Touches touches = touches_of(function, object);
    EACH (i, touches)
        if (!touches.items[i].writes || touches.items[i].user->op == OP_RESULT)
            return;
    EACH (i, touches) {
        if (touches.items[i].user->op == OP_CALL)
            ir_replace(touches.items[i].user, ARG(touches.items[i].user, 0));
        ir_remove(touches.items[i].user);
    }
    object->size = 0;
    ir_analyse(function);
}

static void raise_struct_values(Lift *lift, Function *function) {
    dissolve_outgoing(lift, function);
    /* Without the project's structs, its prototypes are met later on. */
    if (lift->map && lift->map != lift->request->map)
        return;
    raise_call_results(lift, function);
    raise_struct_arguments(lift, function);
    /* What was just found to be passed whole may be a result. */
    raise_call_results(lift, function);
    raise_own_result(lift, function);
    raise_struct_parameters(lift, function);
}

const Pass struct_values_pass = {"struct-values", "finds the structs that are passed or returned by value",
                                 raise_struct_values};
