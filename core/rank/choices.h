/* A candidate's choices, and their name, such as "flip-join@14 shared-home@1c.add statement-order@20:2". */
#ifndef RANK_CHOICES_H
#define RANK_CHOICES_H

#include "ir/lift.h"

/* The sites once each, in the order of site_compare. A site that was asked twice keeps its taken option. */
Sites sites_sorted(Arena *arena, const Sites *asked);
/* Those that do not take the default. */
Sites sites_taken(Arena *arena, const Sites *sites);
/* Sets one site's option in a sorted list. */
void choices_set(Arena *arena, Sites *chosen, Site site);

const char *choices_name(Arena *arena, const Sites *chosen);
/* Reads a name. Returns NULL, or what is wrong with the first word that is no choice; such words are skipped.
 */
const char *choices_read(Arena *arena, const char *name, Sites *chosen);

#endif
