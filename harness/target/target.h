/* Targets: an ISA, a compiler with its flags, and what that compiler is known to do. */
#ifndef TARGET_TARGET_H
#define TARGET_TARGET_H

#include "target/toolchain.h"

typedef struct {
    const char *name;
    const LbIsa *isa;
    LbBehaviours behaviours;
    const char *compiler; /* one command, from C to an object */
    Names steps;          /* if it was written as two: the command to assembly, and the one from it */
    const char *flags;
    const char *preprocessor;         /* for a compiler that has none of its own, or NULL */
    const char *assembler;            /* for `lift` of an assembly file, or NULL */
    const char *context_preprocessor; /* takes cpp's options, a file and -o */
    const char *layout_flags;         /* for libclang, so that it lays structs out as the compiler does */
    const char *strict_flags;         /* turn warnings into errors */
    Names builtins;                   /* names that the compiler knows, which a batch must not change */
    bool batches;
    const char *batch_flags; /* added to the flags for a batch */
    const char *batch_check; /* prints the functions of a batch that must be compiled alone, or NULL */
    bool is_default;         /* a corpus of C files is run on it unless targets are named */
    VEC(const struct Config *) known_as; /* what other tools call the compiler; the last one counts */
    Toolchain toolchain;
    bool is_probed, is_imported;
    Names files; /* its own, then those that it extends */
} Target;

typedef VEC(Target *) Targets;

/* A bundled target's name, or a file. Fails if it is neither, or is not valid. */
Target *target_load(Arena *arena, const char *name_or_file);
/* The copy in an imported corpus, whose behaviours may have been split since it was made. */
Target *target_load_imported(Arena *arena, const char *name_or_file);
Targets targets_bundled(Arena *arena);                       /* by name */
bool target_file_is_bundled(Arena *arena, const char *path); /* one of a target's files */
Target *targets_find(Targets targets, const char *name);     /* NULL if absent */
/* The value under `known-as` for a tool, such as "m2c". NULL if there is none. */
const char *target_known_as(const Target *target, const char *tool);
/* Such as "arm-none-eabi-": what its assembler's name starts with, and so its objdump's. */
const char *target_tool_prefix(Arena *arena, const Target *target);
Names target_behaviours(Arena *arena, const Target *target); /* those that hold */
/* Whether the two would give the same results. */
bool targets_agree(const Target *left, const Target *right);
bool targets_are_kin(const Target *left, const Target *right); /* they run the same compiler */

/* Why the compiler cannot be run and how to supply it, or NULL. Also works out the identity. */
const char *target_missing(Arena *arena, Target *target);
void target_require(Arena *arena, Target *target); /* fails if it is missing */
/* One of the target's commands, filled in. */
Script target_script(Arena *arena, const Target *target, const char *command, const char *input,
                     const char *output, const char *function, int timeout);

#endif
