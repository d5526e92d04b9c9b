/* What the rest of the core knows of an instruction set. */
#ifndef ISA_ISA_H
#define ISA_ISA_H

#include "object/function.h"

/* How to read the ISA's relocations and list its instructions: object/format.h. */
typedef struct Format Format;
/* How to run its code: isa/emulation.h. */
typedef struct Emulation Emulation;

struct LbIsa {
    const char *name;
    const Format *format;
    const Emulation *emulation;
};

#endif
