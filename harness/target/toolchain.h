/* The programs behind a command: whether they are here, and which ones exactly they are. */
#ifndef TARGET_TOOLCHAIN_H
#define TARGET_TOOLCHAIN_H

#include "process/process.h"
#include "util/digest.h"

typedef struct {
    const char *program; /* what {{program}} stands for, or NULL. Like a tool, it may use $ as in sh */
    Names tools;
    const char *hint;   /* how to supply them, or NULL */
    const char *folder; /* where commands run, or NULL */

    /* Set by toolchain_probe. */
    const char *missing; /* why it is not available, or NULL */
    const char *program_path;
    Digest identity;
} Toolchain;

void toolchain_probe(Arena *arena, Toolchain *toolchain);
/* Adds to the identity a command's text, and the files and variables that it names. */
void toolchain_add_command(Arena *arena, Toolchain *toolchain, const char *command);
Script toolchain_script(Arena *arena, const Toolchain *toolchain, const char *command, const char *input,
                        const char *output, const char *function, int timeout);

#endif
