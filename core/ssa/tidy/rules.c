/* What the rules share. */
#include "ssa/tidy/rules.h"

Meaning tidy_meaning(const Tidy *tidy, const Value *value) {
    uint32_t index = value->at / 4;
    return value->op != OP_PARAM && index < (uint32_t)tidy->risc->count ? tidy->risc->meanings[index]
                                                                        : MEANS_PLAIN;
}

void tidy_replace(Value *value, Value *replacement) {
    if (replacement->home == HOME_NONE)
        replacement->home = value->home;
    ir_replace(value, replacement);
}

bool is_truth(const Value *value) {
    return op_is(value->op, COMPARES);
}
