/* The instruction sets. */
#include "isa/isa.h"

extern const Emulation thumb_emulation, mips_emulation, ppc_emulation;
extern const Format thumb_format, mips_format, ppc_format;
extern const Lifter thumb_lifter, mips_lifter, ppc_lifter;

static const LbIsa isas[] = {
    {.name = "thumb", .emulation = &thumb_emulation, .format = &thumb_format, .lifter = &thumb_lifter},

    {.name = "mips", .emulation = &mips_emulation, .format = &mips_format, .lifter = &mips_lifter},

    {.name = "ppc", .emulation = &ppc_emulation, .format = &ppc_format, .lifter = &ppc_lifter},
};

const LbIsa *lb_isa_at(size_t index) {
    return index < (size_t)COUNT(isas) ? &isas[index] : NULL;
}

const LbIsa *lb_isa_find(const char *name) {
    for (int i = 0; i < COUNT(isas); i++)
        if (strcmp(isas[i].name, name) == 0)
            return &isas[i];
    return NULL;
}

const char *lb_isa_name(const LbIsa *isa) {
    return isa->name;
}

RegisterUse register_use(const Lift *lift, int home) {
    const LbFunction *function = lift->request->function;
    if (!behaves(lift, BEHAVIOUR_EXPRESSION_REGISTERS) || !function || home < 0 || home >= 64)
        return HOLDS_EITHER;
    const Lifter *lifter = function->isa->lifter;
    if (lifter->expression_registers >> home & 1)
        return HOLDS_EXPRESSIONS;
    return lifter->variable_registers >> home & 1 ? HOLDS_VARIABLES : HOLDS_EITHER;
}
