/* The instruction sets. */
#include "object/format.h"

extern const Format thumb_format, mips_format, ppc_format;

static const LbIsa isas[] = {
    {.name = "thumb", .format = &thumb_format},
    {.name = "mips", .format = &mips_format},
    {.name = "ppc", .format = &ppc_format},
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
