/* Ways to put a user's text somewhere so that it stays text. */
#ifndef UTIL_ESCAPE_H
#define UTIL_ESCAPE_H

#include "base/arena.h"

/* Appends one CSV field, quoted if need be. What a spreadsheet would take for a formula gets an
 * apostrophe in front, which csv_unguard takes off again. */
void csv_add_field(Text *text, const char *field);
const char *csv_unguard(const char *field);

/* One line, with control characters shown as \xNN. */
const char *terminal_text(Arena *arena, const char *text);
const char *markdown_text(Arena *arena, const char *text);
/* One word for sh. */
const char *shell_word(Arena *arena, const char *text);

#endif
