/* The machines that the behaviour check can run. */
#include "verify/machines/emulation.h"

const Emulation *const emulations[EMULATION_COUNT] = {&thumb_emulation, &arm_emulation, &mips_emulation,
                                                      &ppc_emulation};

const Emulation *emulation_for(const LbCode *code) {
    for (int i = 0; i < EMULATION_COUNT; i++)
        if (strcmp(emulations[i]->encoding, code->encoding) == 0)
            return emulations[i];
    return NULL;
}
