/* The passes that undo branchless code. */
#ifndef RAISE_FLAGS_H
#define RAISE_FLAGS_H

#include "ir/lift.h"

extern const Pass comparisons_pass, selects_pass, masks_pass;
extern const Variation select_form, abs_form, min_max, mask_form;

#endif
