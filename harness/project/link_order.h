/* Which unit's code comes before and after another's in the linked program. */
#ifndef PROJECT_LINK_ORDER_H
#define PROJECT_LINK_ORDER_H

#include "project/recipes.h"

/* The sources of the objects that lie on either side. Each is NULL if there is none, or it has no source. */
typedef struct {
    bool is_known;
    const char *before, *after;
} Neighbours;

typedef struct {
    const Tree *tree;
    Recipes recipes;
    VEC(Names) orders; /* of objects, as each file writes them */
} LinkOrder;

/* From the linker scripts and link maps near the root. */
LinkOrder link_order_read(const Tree *tree, Recipes recipes);
/* Adds the link commands of a build's log, which count where those say nothing. */
void link_order_add_log(LinkOrder *order, const char *log);
Neighbours link_order_neighbours(const LinkOrder *order, const char *source);

#endif
