/* Places in a C file's text for a function, and for an #include. */
#ifndef PATCH_SITE_H
#define PATCH_SITE_H

#include "project/outline.h"

/* What the function replaces: its stub, with the draft that was kept beside it. */
TextSpan site_of_stub(Arena *arena, const Outline *outline, int stub, const char *function);
/* The comment lines right above a site. Empty if there are none. */
TextSpan site_comment(Arena *arena, const Outline *outline, TextSpan site);
/* Empty spans: before every function of the file, and after all of it. */
TextSpan site_at_start(const Outline *outline);
TextSpan site_at_end(const Outline *outline);

/* The lines of a prototype that the text has and the original lacks. Empty if there is none. */
TextSpan site_of_added_prototype(Arena *arena, const char *text, const char *original, const char *function);

/* The text with whole lines in the site's place, ended as its own lines are. */
const char *site_replace(Arena *arena, const char *text, TextSpan site, const char *lines);
/* The same, and set off by blank lines. */
const char *site_fill(Arena *arena, const char *text, TextSpan site, const char *lines);
const char *text_with_includes(Arena *arena, const char *text, Names spellings);

#endif
