/* Moves between register files, and the float operations that the IR lacks. */
#include "ssa/tidy/rules.h"

/* C has these two only as library functions, which compilers expand. */
static void call_library(const Tidy *tidy, Value *value, const char *name) {
    ir_become(tidy->function, value, OP_CALL, ARG(value, 0), NULL);
    value->symbol = ir_symbol(tidy->function, name);
    value->symbol->is_code = true;
}

void plain_float(const Tidy *tidy, Value *value) {
    Meaning meaning = tidy_meaning(tidy, value);
    bool is_single = value->cls == CLASS_F32;
    if (value->op == OP_BITCAST && ir_source(ARG(value, 0))->op == OP_BITCAST)
        tidy_replace(value, ARG(ir_source(ARG(value, 0)), 0));
    else if (value->op == OP_COPY && meaning == MEANS_TRANSFER)
        tidy_replace(value, ARG(value, 0));
    else if (value->op == OP_NEG && meaning == MEANS_ROOT)
        call_library(tidy, value, is_single ? "sqrtf" : "sqrt");
    else if (value->op == OP_NEG && meaning == MEANS_ABSOLUTE)
        call_library(tidy, value, is_single ? "fabsf" : "fabs");
}
