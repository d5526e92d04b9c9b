/* Values as words: the halves of a pair, a change of class, and what a call leaves in its registers. */
#include "ssa/draft.h"

Value *word_of(Function *function, Value *pair, int index) {
    return ir_value(function, (index == 0) == function->big_endian ? OP_HIGH : OP_LOW, CLASS_I32, pair, NULL);
}

Value *join_words(Function *function, Value *place, Value *first, Value *second) {
    bool swaps = function->big_endian;
    return ir_insert_before(
        place, ir_value(function, OP_PAIR, CLASS_I64, swaps ? second : first, swaps ? first : second));
}

Value *coerce(Lift *lift, Function *function, Value *place, Value *value, Class cls) {
    if (value->cls == cls)
        return value;
    if (value->op == OP_UNDEF)
        return ir_insert_before(place, ir_value(function, OP_UNDEF, cls, NULL, NULL));
    bool converts = class_is_float(cls) && class_is_float(value->cls);
    if (!converts && class_size(cls) != class_size(value->cls))
        decline(lift, "a double is read as a word, or a word as a double");
    return ir_insert_before(place, ir_value(function, converts ? OP_CONVERT : OP_BITCAST, cls, value, NULL));
}

bool is_other_result(const Value *value) {
    return value->imm == OTHER_RESULT &&
           (value->op == OP_LOW || value->op == OP_HIGH || value->op == OP_BITCAST);
}
