/* Reading sh commands, as far as builds write them. */
#ifndef UTIL_SHELL_H
#define UTIL_SHELL_H

#include "util/names.h"

typedef VEC(Names) Commands;

/* The words of each simple command, unquoted but not expanded. The file of a redirection is a word too. */
Commands shell_split(Arena *arena, const char *script);
/* Those of the first command. */
Names shell_words(Arena *arena, const char *text);
/* Each word once, with $ and ~ expanded as sh would, but for the files that output is sent to. */
Names shell_expanded_words(Arena *arena, const char *script);
const char *shell_join(Arena *arena, Names words);

#endif
