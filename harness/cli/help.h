/* Help text, made from the command table. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

extern const char help_purpose[];
extern const char help_exit_status[];

/* The summary as a sentence, and the details. */
const char *help_description(Arena *arena, const Command *command);
/* Such as "-j, --jobs N". */
const char *help_option_form(Arena *arena, const Option *option);
void help_overview(Arena *arena, FILE *out);
void help_describe(Arena *arena, const Command *command);
void help_manual(Arena *arena);
void help_completion(Arena *arena);

#endif
