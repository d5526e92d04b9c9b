/* Shell commands with {{placeholders}}, as decomp.yaml writes them. */
#ifndef PROCESS_TEMPLATE_H
#define PROCESS_TEMPLATE_H

#include "util/names.h"

typedef struct {
    const char *name, *value;
} Placeholder;

/* The list ends with {0}. Each value reaches the command as one word of text, whether or not the
 * template put quotes around it. Placeholders that are not listed stay as they are. */
const char *template_fill(Arena *arena, const char *template, const Placeholder *placeholders);
/* Puts shell text in a placeholder's place, unquoted. */
const char *template_splice(Arena *arena, const char *template, const char *name, const char *text);
/* A command that runs the second if the first succeeds. Each may `exec` or `cd` as if it stood alone. */
const char *commands_in_turn(Arena *arena, const char *first, const char *second);
Names template_names(Arena *arena, const char *template);
const char *shell_arguments(Arena *arena, Names words); /* each after a blank */

#endif
