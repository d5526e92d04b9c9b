/* Many candidates to a compiler process. */
#ifndef COMPILE_BATCH_H
#define COMPILE_BATCH_H

#include "compile/compile.h"

/* Gives each build what compile_each would. */
void compile_together(const Compiler *compiler, Build *builds, int count);

#endif
