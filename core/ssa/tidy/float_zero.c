/* IDO moves an integer 0 from the zero register, so a 0 that it adds to that register is 0.0f in a word. */
#include "ir/float_arguments.h"
#include "ir/helpers.h"
#include "ssa/tidy/rules.h"

enum { ADDIU_ZERO = 0x24000000, TARGET_FIELD = 0x001f0000 };

static bool is_float_zero(const Tidy *tidy, const Value *value) {
    return ir_is_const(value, 0) && value->cls == CLASS_I32 && value->home != HOME_NONE &&
           (tidy->risc->words[value->at / 4] & ~(uint32_t)TARGET_FIELD) == ADDIU_ZERO;
}

void mips_float_zero(const Tidy *tidy, Value *call) {
    if (call->op == OP_CALL && !(call->symbol && helper_find(call->symbol->name)) &&
        behaves(tidy->lift, BEHAVIOUR_MOVES_INTEGER_ZERO))
        EACH (i, call->args)
            if (is_float_zero(tidy, ARG(call, i)))
                pass_as_float(tidy->lift, tidy->function, call, i);
}
