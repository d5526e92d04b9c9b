/* What `lift` and `score` share: files of any kind, and the target that goes with them. */
#ifndef CLI_INPUT_OPTIONS_H
#define CLI_INPUT_OPTIONS_H

#include "cli/command.h"
#include "target/target.h"

// clang-format off
#define TARGET_OPTIONS \
    {.name = "target", "NAME|FILE", "the target (default: from the nearest decomp.yaml)"}, \
    {.name = "config", "FILE", "a decomp.yaml, whose compiler command is used"}
// clang-format on

/* The targets that may have built a file: at least one, and if several, all available. Its ISA is
 * NULL if that is not known. */
Targets target_options_read(const Arguments *arguments, const char *path, const LbIsa *isa);

#endif
