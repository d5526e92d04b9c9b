/* The calling conventions' rules for pairs and floats, as a target's behaviours state them. */
#include "raise/wide/signatures.h"

#include "raise/common/pattern.h"

const char *callee_name(const Value *call) {
    return call->symbol ? call->symbol->name : NULL;
}

/* The lifter has followed such a prototype already. */
static bool is_declared(const Lift *lift, const char *name) {
    const Type *type = name ? map_find(lift->map, name) : NULL;
    return type && type->kind == TYPE_FUNCTION && type->is_prototyped;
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
            offset = start_of(lift, offset, values->items[i]->cls) + class_size(values->items[i]->cls);
    return start_of(lift, offset, values->items[index]->cls);
}

static bool stays_in_words(const Lift *lift, const Values *values, int index) {
    bool leads = index == 0 || (index == 1 && class_is_float(values->items[0]->cls));
    return behaves(lift, BEHAVIOUR_SOFT_FLOAT) || (behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS) && !leads);
}

static bool can_change(const Lift *lift, const char *name, const Values *values, int index, Class cls) {
    if (index + (cls == CLASS_I64) >= values->count || is_declared(lift, name))
        return false;
    Class now = values->items[index]->cls;
    if (cls != CLASS_I64)
        return !class_is_float(now) && class_size(now) == class_size(cls) &&
               stays_in_words(lift, values, index);
    uint32_t offset = offset_of(lift, values, index);
    return now == CLASS_I32 && values->items[index + 1]->cls == CLASS_I32 &&
           start_of(lift, offset, cls) == offset;
}

/* A function that calls itself would have to change its calls along with its signature. */
static bool refers_to_itself(const Function *function) {
    EACH (i, function->symbols)
        if (function->symbols.items[i]->name && strcmp(function->symbols.items[i]->name, function->name) == 0)
            return true;
    return false;
}

static bool calls_itself(const Function *function, const Value *call) {
    return callee_name(call) && strcmp(callee_name(call), function->name) == 0;
}

bool can_change_parameter(const Lift *lift, const Function *function, int index, Class cls) {
    return can_change(lift, function->name, &function->blocks.items[0]->params, index, cls) &&
           !refers_to_itself(function);
}

Values calls_like(const Function *function, Value *call) {
    Values calls = {0};
    EACH_BLOCK (block, function)
        EACH_OP (value, block)
            if (value == call || (value->op == OP_CALL && call->symbol && value->symbol == call->symbol))
                PUSH(function->arena, calls, value);
    return calls;
}

bool can_change_argument(const Lift *lift, const Function *function, const Value *call, int index,
                         Class cls) {
    int skipped = !call->symbol;
    if (index < skipped || calls_itself(function, call))
        return false;
    EACH_BLOCK (block, function)
        EACH_OP (other, block) {
            if (other != call && (other->op != OP_CALL || !call->symbol || other->symbol != call->symbol))
                continue;
            Values arguments = {ITEMS_FROM(other->args, skipped), other->args.count - skipped, 0};
            if (other->args.count != call->args.count ||
                !can_change(lift, callee_name(call), &arguments, index - skipped, cls))
                return false;
        }
    return true;
}

bool can_change_result(const Lift *lift, const Function *function, const Value *call) {
    return behaves(lift, BEHAVIOUR_SOFT_FLOAT) &&
           !is_declared(lift, call ? callee_name(call) : function->name) &&
           !(call ? calls_itself(function, call) : refers_to_itself(function));
}
