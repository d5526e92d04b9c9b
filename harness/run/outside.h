/* Another decompiler, measured on the same rows: a command that gets assembly and prints C. */
#ifndef RUN_OUTSIDE_H
#define RUN_OUTSIDE_H

#include "target/target.h"

typedef struct {
    const char *name, *command;
    const char *file;
    Toolchain toolchain;
} OutsideLifter;

/* The name of a bundled one, or a file. Fails if its program is not there. */
const OutsideLifter *outside_load(Arena *arena, const char *name_or_file);
Ending outside_lift(Arena *arena, const OutsideLifter *lifter, const LbFunction *function,
                    const Target *target, int timeout);

#endif
