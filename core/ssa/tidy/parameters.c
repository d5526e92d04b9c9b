/* The narrow parameters that loads and stores give away. */
#include "ir/bits.h"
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

static bool is_only_loaded_narrow(const Value *param) {
    EACH_USE (use, param)
        if (use->param || !ir_is_extension(use->user))
            return false;
    return param->home >= HOME_STACK;
}

static bool has_idle_home(const Risc *risc, const Value *param) {
    int word = param->home - MIPS_A0;
    return risc && word >= 0 && word < REGISTER_PARAMETERS && risc->idle_homes >> word & 1;
}

void narrow_parameters(const Tidy *tidy) {
    const Values *params = &tidy->function->blocks.items[0]->params;
    if (map_find(tidy->lift->map, tidy->function->name))
        return;
    EACH (i, *params) {
        Value *param = params->items[i];
        bool may_be_narrow = is_only_loaded_narrow(param) || has_idle_home(tidy->risc, param);
        uint32_t bits = may_be_narrow && param->cls == CLASS_I32 ? ir_demanded_bits(param) : 0;
        if (!bits || bits > UINT16_MAX)
            continue;
        param->width = bits > UINT8_MAX ? 2 : 1;
        param->is_signed = is_sign_extended(param, param->width);
    }
}
