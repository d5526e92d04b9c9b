/* CONTEXT, as several commands take it: --context FILE [-I DIR]... [-D NAME[=VALUE]]... */
#ifndef CLI_CONTEXT_OPTIONS_H
#define CLI_CONTEXT_OPTIONS_H

#include "cli/command.h"
#include "context/context.h"

/* clang-format off */
#define CONTEXT_OPTIONS \
    {.name = "context", "FILE", "the project's declarations: a header or a C file"}, \
    {.name = "include", "DIR", "a folder to look in for the context's includes", .letter = 'I', .repeats = true}, \
    {.name = "define", "NAME[=VALUE]", "a macro to define for the context", .letter = 'D', .repeats = true}
#define MAP_OPTION \
    {.name = "map", "ELF", "a file whose DWARF declares the project's globals and functions", .repeats = true}
/* clang-format on */

/* The file is NULL without --context. The options are filled in all the same. */
ContextSource context_option_source(const Arguments *arguments);
/* For a command with one target. NULL without --context; fails if it cannot be read. */
Context *context_option_read(const Arguments *arguments, Target *target, const char *assumptions);

#endif
