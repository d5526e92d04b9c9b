/* The choices that the machine layer leaves to the search. */
#ifndef SSA_VARIATIONS_H
#define SSA_VARIATIONS_H

#include "ir/lift.h"

extern const Variation arity_variation, returns_value_variation, frame_objects_variation,
    parameter_object_variation;

#endif
