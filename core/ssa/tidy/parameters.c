/* The narrow parameters that loads and stores give away. */
#include "ir/bits.h"
#include "ir/query.h"
#include "isa/mips/decode.h"
#include "ssa/tidy/rules.h"

enum { REGISTER_PARAMETERS = 4 };

static bool is_sign_extended(const Value *value, int width) {
    EACH_USE (use, value) {
        const Value *user = use->user;
        int32_t count = 0;
        if (use->param)
            continue;
        if (user->op == OP_SEXT || (user->op == OP_COPY && is_sign_extended(user, width)))
            return true;
        if (ir_is_op_const(user, OP_SHL, &count) && count == 32 - 8 * width && user->uses->user->op == OP_SAR)
            return true;
    }
    return false;
}

void risc_narrow_parameter(Value *param) {
    uint32_t bits = param->cls == CLASS_I32 ? ir_demanded_bits(param) : 0;
    if (!bits || bits > UINT16_MAX)
        return;
    param->width = bits > UINT8_MAX ? 2 : 1;
    param->is_signed = is_sign_extended(param, param->width);
}

static bool is_only_loaded_narrow(const Value *param) {
    EACH_USE (use, param)
        if (use->param || !ir_is_extension(use->user))
            return false;
    return param->home >= HOME_STACK;
}

void narrow_stack_parameters(const Tidy *tidy) {
    const Values *params = &tidy->function->blocks.items[0]->params;
    EACH (i, *params)
        if (is_only_loaded_narrow(params->items[i]))
            risc_narrow_parameter(params->items[i]);
}

void mips_apply_idle_homes(Lift *lift, Function *function, unsigned homes) {
    Block *entry = function->blocks.items[0];
    if (map_find(lift->map, function->name))
        return;
    EACH (i, entry->params) {
        int word = entry->params.items[i]->home - MIPS_A0;
        if (word >= 0 && word < REGISTER_PARAMETERS && homes >> word & 1)
            risc_narrow_parameter(entry->params.items[i]);
    }
}
