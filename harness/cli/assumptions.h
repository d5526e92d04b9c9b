/* What a user tells `lift` beyond the context: --type NAME=TYPE and --proto DECL. */
#ifndef CLI_ASSUMPTIONS_H
#define CLI_ASSUMPTIONS_H

#include "cli/command.h"

/* clang-format off */
#define ASSUMPTION_OPTIONS \
    {.name = "type", "NAME=TYPE", "the type of a global, a parameter or a local", .repeats = true}, \
    {.name = "proto", "DECL", "a declaration that the context lacks", .repeats = true}
/* clang-format on */

/* As C for the front end, or NULL if there are none. */
const char *assumptions_read(const Arguments *arguments);
/* Warns of each --type whose name is not in the C, which may be NULL. */
void assumptions_check_used(const Arguments *arguments, const char *source);

#endif
