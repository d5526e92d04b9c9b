/* A float that travels in a word looks like an integer. 0x42C80000 is 100.0f, since few integers have the
 * bits of a short decimal. */
#include "ir/bits.h"
#include "ir/float_arguments.h"
#include "raise/wide/signatures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const Variation float_constant = {
    "float-constant", "a constant argument with the bits of a round float is one, or is an integer", 30,
    SPELLING};

static bool is_short_decimal(const Value *word) {
    float number = (float)float_of_bits((uint64_t)word->imm, 4);
    char digits[32];
    if (word->op != OP_CONST || word->cls != CLASS_I32 || !(fabsf(number) >= 1e-3F && fabsf(number) <= 1e5F))
        return false;
    snprintf(digits, sizeof digits, "%.5g", (double)number);
    return strtof(digits, NULL) == number;
}

static bool has_float_beside(const Value *call, int index) {
    for (int i = MAX(index - 1, 0); i <= index + 1 && i < call->args.count; i++)
        if (i != index && (ARG(call, i)->cls == CLASS_F32 || is_short_decimal(ARG(call, i))))
            return true;
    return false;
}

GATES(float_constant_table, "float-constant", Argument, site) {
    SITE_AT(site->call->at);
    DOUBT("unlike-flags", "2.0f and -2.0f are also the top bits of a set of flags",
          !(ARG(site->call, site->index)->imm & 0x3fffffff) && !has_float_beside(site->call, site->index));
}

static void read_argument(Lift *lift, Function *function, const Value *call, int index) {
    const Value *word = ARG(call, index);
    Site site = {&float_constant, call->at, (uint32_t)index, 2, 0, MIN(word->at, call->at), call->at};
    if (is_short_decimal(word) && admits(lift, &float_constant_table, &(Argument){call, index}, site))
        pass_as_float(lift, function, call, index);
}

static void read_float_constants(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS))
        return;
    EACH_OPERATION (call, function)
        for (int i = 1; call->op == OP_CALL && call->symbol && !call->imm && i < call->args.count; i++)
            read_argument(lift, function, call, i);
}

const Pass float_constants_pass = {
    "float-constants", "passes as floats the constants that have a round float's bits", read_float_constants};
