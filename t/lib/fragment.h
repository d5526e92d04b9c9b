/* Finding a fragment of C or IR in a text, whatever the spacing and the names of locals. */
#ifndef T_FRAGMENT_H
#define T_FRAGMENT_H

#include "base/arena.h"

/* In the fragment, `...` stands for any text. A lone capital letter stands for a name: the same one
 * each time, and another than the other letters stand for. */
bool has_fragment(Arena *arena, const char *text, const char *fragment);

#endif
