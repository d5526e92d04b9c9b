#include "ir/float_arguments.h"

#include "ir/bits.h"

enum { EXPONENT = 0x7f800000 };

static bool can_be_float(const Value *word) {
    if (word->cls != CLASS_I32)
        return word->cls == CLASS_F32;
    if (word->op == OP_CONST)
        return (word->imm & EXPONENT) != EXPONENT;
    return word->op == OP_BITCAST || (word->op == OP_LOAD && word->width == 4 && word->use_count == 1);
}

static Value *as_float(Function *function, Value *call, Value *word) {
    if (word->op == OP_BITCAST)
        return ARG(word, 0);
    if (word->op == OP_CONST) {
        word = ir_insert_before(call, ir_clone(function, word));
        word->imm = (uint32_t)word->imm;
    }
    word->cls = CLASS_F32;
    return word;
}

typedef struct {
    const Function *function;
    const Value *call;
    int index;
} FloatArgument;

static bool is_alike(const FloatArgument *site, const Value *other) {
    return other->args.count == site->call->args.count && can_be_float(ARG(other, site->index));
}

static bool calls_agree(const FloatArgument *site) {
    EACH_OPERATION (other, site->function)
        if (other->op == OP_CALL && other->symbol == site->call->symbol && !is_alike(site, other))
            return false;
    return true;
}

GATES(float_argument_table, "float-argument", FloatArgument, site) {
    SITE_AT(site->call->at);
    GATE("undeclared", "the map has the prototype", map_find(lift->map, site->call->symbol->name));
    SOUND_GATE("travels-in-word", "a float in first place, or in second after another, has a float register",
               site->index == 0 || (site->index == 1 && class_is_float(ARG(site->call, 0)->cls)));
    SOUND_GATE("calls-agree", "another call of the function cannot pass a float there", !calls_agree(site));
}

void pass_as_float(Lift *lift, Function *function, const Value *call, int index) {
    FloatArgument site = {function, call, index};
    if (!call->symbol || !behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS) ||
        refuses(lift, &float_argument_table, &site))
        return;
    EACH_OPERATION (other, function)
        if (other->op == OP_CALL && other->symbol == call->symbol && is_alike(&site, other) &&
            ARG(other, index)->cls == CLASS_I32)
            ARG(other, index) = as_float(function, other, ARG(other, index));
}
