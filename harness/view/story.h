/* One row's move between two runs, told in full. */
#ifndef VIEW_STORY_H
#define VIEW_STORY_H

#include "analysis/compare.h"

void story_print(const Run *base, const Run *run, const char *id, bool as_json);

#endif
