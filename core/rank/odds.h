/* How likely a move is to bring the code nearer, and to take it further away. Each is a sum of weights, one
 * for each of the move's features, from move_weights.def. */
#ifndef RANK_ODDS_H
#define RANK_ODDS_H

#include "rank/features.h"

/* Logarithms of odds, in eighths of a bit. Whole numbers make the search the same on every machine. */
typedef struct {
    int cure, harm;
} Odds;

typedef struct Weights Weights;

const Weights *weights_new(Arena *arena);
/* Where a variation starts, before any feature. */
Odds odds_prior(const Variation *variation);
void odds_add(Odds *odds, const Weights *weights, const Variation *variation, const Feature *features,
              int count);
double chance(int log_odds);
/* In percent; -1 where it is not known. */
typedef struct {
    int cure, harm;
} Outcome;

/* One line of the move log. `bias` is added to the prior of a cure. */
void odds_log(Text *text, Outcome outcome, int bias, const Variation *variation, const Features *features);

#endif
