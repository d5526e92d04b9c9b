/* Lists of strings, and the nearest of them to a misspelt one. */
#ifndef UTIL_NAMES_H
#define UTIL_NAMES_H

#include "base/arena.h"

typedef VEC(const char *) Names;

int names_find(Names names, const char *name); /* -1 if absent */
/* Adds the name unless it is there. Returns its position. */
int names_intern(Arena *arena, Names *names, const char *name);
void names_intern_all(Arena *arena, Names *names, Names more);
void names_sort(Names names);
bool names_hold_sorted(Names sorted, const char *name);
/* Splits at any of the separators, and drops empty pieces. */
Names names_split(Arena *arena, const char *text, const char *separators);
const char *names_join(Arena *arena, Names names, const char *separator);

Names catalogue_names(Arena *arena, LbCatalogue catalogue); /* of the passes, the gates and so on */

/* The tail of a message about an unknown name: "; did you mean 'x'?", or "" if none is known. */
const char *suggestion(Arena *arena, const char *unknown, Names known);

/* The position of the name. Fails if it is unknown, with the complaint, the name and a suggestion. */
int names_require(Arena *arena, Names known, const char *name, const char *complaint);

/* With no pattern: each `old` is taken as it is written. */
const char *replace_plain(Arena *arena, const char *text, const char *old, const char *new);
/* At most so many bytes. A longer text is cut between UTF-8 characters and ends in "...". */
const char *shortened(Arena *arena, const char *text, int length);
size_t word_length(const char *text); /* of the C identifier or number that starts it */
size_t line_start(const char *text, size_t offset);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

#endif
