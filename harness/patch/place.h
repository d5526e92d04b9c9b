/* Deciding where each match goes: in its stub's place, or across the border between assembly and C. */
#ifndef PATCH_PLACE_H
#define PATCH_PLACE_H

#include "patch/hunk.h"

typedef VEC(Match) Matches;

/* Takes them unit by unit, and edits the sandbox. Each match ends up placed, or with a refusal, or with
 * neither if it is C already. */
void place_matches(Patcher *patcher, Matches matches);

#endif
