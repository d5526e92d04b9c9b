/* The calling conventions' rules for pairs and floats, as a target's behaviours state them. */
#include "raise/wide/signatures.h"

#include "ir/library.h"
#include "raise/common/pattern.h"

const char *callee_name(const Value *call) {
    return call->symbol ? call->symbol->name : NULL;
}

/* The lifter has followed such a prototype already. */
static bool is_declared(const Type *type, int index) {
    return type && type->kind == TYPE_FUNCTION && type->is_prototyped &&
           (index < type->params.count || !type->is_variadic);
}

static uint32_t start_of(const Lift *lift, uint32_t offset, Class cls) {
    return class_size(cls) == 8 && !behaves(lift, BEHAVIOUR_PACKS_PAIRS) ? (offset + 7) & ~7U : offset;
}

static bool takes_words(const Lift *lift, Class cls) {
    return !class_is_float(cls) || behaves(lift, BEHAVIOUR_SOFT_FLOAT) ||
           behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS);
}

/* The bytes of argument words ahead of a value. */
static uint32_t offset_of(const Lift *lift, const Values *values, int index) {
    uint32_t offset = 0;
    for (int i = 0; i < index; i++)
        if (takes_words(lift, values->items[i]->cls))
            offset = start_of(lift, offset, values->items[i]->cls) + ir_passed_size(values->items[i]);
    return start_of(lift, offset, values->items[index]->cls);
}

static bool stays_in_words(const Lift *lift, const Values *values, int index) {
    bool leads = index == 0 || (index == 1 && class_is_float(values->items[0]->cls));
    return behaves(lift, BEHAVIOUR_SOFT_FLOAT) || (behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS) && !leads);
}

static bool can_change(const Lift *lift, const Values *values, int index, Class cls) {
    if (index + (cls == CLASS_I64) >= values->count)
        return false;
    Class now = values->items[index]->cls;
    if (cls != CLASS_I64)
        return !class_is_float(now) && class_size(now) == class_size(cls) &&
               stays_in_words(lift, values, index);
    uint32_t offset = offset_of(lift, values, index);
    return now == CLASS_I32 && values->items[index + 1]->cls == CLASS_I32 &&
           start_of(lift, offset, cls) == offset;
}

bool refers_to_itself(const Function *function) {
    EACH (i, function->symbols)
        if (function->symbols.items[i]->name && strcmp(function->symbols.items[i]->name, function->name) == 0)
            return true;
    return false;
}

bool is_open_parameter(const Lift *lift, const Function *function, int index) {
    return !function->blocks.items[0]->params.items[index]->object &&
           !is_declared(map_find(lift->map, function->name), index) && !refers_to_itself(function);
}

bool is_open_argument(const Lift *lift, const Function *function, const Value *call, int index) {
    return index >= !call->symbol && !ir_calls(call, function->name) &&
           !is_declared(declared_function(lift, callee_name(call)), index);
}

bool can_change_parameter(const Lift *lift, const Function *function, int index, Class cls) {
    return can_change(lift, &function->blocks.items[0]->params, index, cls) &&
           is_open_parameter(lift, function, index);
}

Values calls_like(const Function *function, Value *call) {
    Values calls = {0};
    EACH_OPERATION (value, function)
        if (value == call || (value->op == OP_CALL && call->symbol && value->symbol == call->symbol))
            PUSH(function->arena, calls, value);
    return calls;
}

static bool is_unnamed(const Value *call, int index) {
    return call->imm && index - !call->symbol >= call->imm - 1;
}

static bool have_one_shape(const Values *calls) {
    EACH (i, *calls)
        if (calls->items[i]->args.count != calls->items[0]->args.count)
            return false;
    return true;
}

Values calls_changed_with(const Function *function, Value *call, int index) {
    Values calls = calls_like(function, call);
    if (is_unnamed(call, index) || !have_one_shape(&calls)) {
        calls.items[0] = call;
        calls.count = 1;
    }
    return calls;
}

bool can_change_argument(const Lift *lift, const Function *function, Value *call, int index, Class cls) {
    int skipped = !call->symbol;
    Values all = calls_like(function, call), calls = calls_changed_with(function, call, index);
    bool is_promoted = cls == CLASS_F32 && (is_unnamed(call, index) || calls.count < all.count);
    if (!is_open_argument(lift, function, call, index) || is_promoted ||
        (cls == CLASS_I64 && call->imm && !is_unnamed(call, index)))
        return false;
    EACH (i, calls) {
        const Values *operands = &calls.items[i]->args;
        Values arguments = {ITEMS_FROM(*operands, skipped), operands->count - skipped, 0};
        if (!can_change(lift, &arguments, index - skipped, cls))
            return false;
    }
    return true;
}

/* The lifter does not follow the function's own prototype if that passes a struct. */
static bool is_float_beside_struct(const Type *type) {
    for (int i = 0; is_declared(type, -1) && type->target->kind == TYPE_FLOAT && i < type->params.count; i++)
        if (type->params.items[i]->record)
            return true;
    return false;
}

bool can_change_result(const Lift *lift, const Function *function, const Value *call) {
    const Type *type =
        call ? declared_function(lift, callee_name(call)) : map_find(lift->map, function->name);
    bool is_promoted = call && call->symbol && call->symbol->is_va_arg && call->cls == CLASS_I32;
    return behaves(lift, BEHAVIOUR_SOFT_FLOAT) &&
           (!is_declared(type, -1) || (!call && is_float_beside_struct(type))) && !is_promoted &&
           !(call ? ir_calls(call, function->name) : refers_to_itself(function));
}

bool may_be_padding(const Lift *lift, const Values *values, int index) {
    if (index < 1 || index + 1 >= values->count || values->items[index]->cls != CLASS_I32)
        return false;
    return !behaves(lift, BEHAVIOUR_PACKS_PAIRS) && offset_of(lift, values, index) % 8 == 4;
}

bool is_padding(const Lift *lift, const Values *values, int index) {
    if (!may_be_padding(lift, values, index))
        return false;
    Class next = values->items[index + 1]->cls;
    bool would_lead = class_is_float(next) && !stays_in_words(lift, values, index);
    return class_size(next) == 8 && !would_lead;
}
