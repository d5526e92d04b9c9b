/* What an explained candidate tells its caller. */
#ifndef RANK_RESULT_H
#define RANK_RESULT_H

#include "rank/row.h"

/* The attempt lives in the arena, and may have been declined. */
LbResult *result_of(Arena *arena, const Attempt *attempt);

#endif
