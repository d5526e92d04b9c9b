/* Targets that a project's own files describe: a known compiler, with other flags or another command. */
#ifndef TARGET_DERIVE_H
#define TARGET_DERIVE_H

#include "target/target.h"
#include "util/shell.h"

typedef struct {
    const char *key, *value; /* a NULL value leaves the key as it is */
} TargetKey;

/* A target with a file of its own in the scratch folder, named after the base and the keys. The list ends
 * with {0}. */
Target *target_derive(Arena *arena, const Target *base, const TargetKey *keys);

/* The first of the known targets whose compiler the commands run, or NULL. Sets *from to the words from
 * the compiler's name on. The folder that they run in may be NULL. */
Target *target_run_by(Arena *arena, Targets known, Commands commands, const char *folder, Names *from);
/* The known target with the same compiler whose flags are nearest. */
Target *target_nearest(Arena *arena, Targets known, Target *kin, Names flags);
/* That one if the flags are its own, and else one derived from it. If its compiler is not available, the
 * program, which may be NULL, takes its place. */
Target *target_with_flags(Arena *arena, Targets known, Target *kin, Names flags, const char *program);

#endif
