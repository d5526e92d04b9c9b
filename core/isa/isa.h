/* What the rest of the core knows of an instruction set. */
#ifndef ISA_ISA_H
#define ISA_ISA_H

#include "object/function.h"

/* How to run its code: isa/emulation.h. */
typedef struct Emulation Emulation;

#endif
