/* Brings the symbol map's types to the variables, members and symbols that it does not declare itself. */
#ifndef STRUCTURE_DECLARED_H
#define STRUCTURE_DECLARED_H

#include "structure/facts.h"

/* Steps of facts_of: the first before addresses are taken apart, the second once the shapes are whole. */
void find_declared_pointers(Facts *facts);
void declare_shapes(Facts *facts);

/* Whether it goes to a parameter that the map declares just as narrow. */
bool is_passed_as_declared(const Facts *facts, const Variable *variable, int width);
/* The type that a variable of this shape takes from the first pointer assigned to it, or NULL. */
const Type *lent_type(const Facts *facts, const Variable *variable, const Shape *shape, const Expr *first);
/* The type for a parameter of an undeclared callee, if the map types what the calls pass; else NULL. */
const Type *argument_pointer(const Facts *facts, const Values *calls, int index);

#endif
