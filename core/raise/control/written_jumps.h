#ifndef RAISE_WRITTEN_JUMPS_H
#define RAISE_WRITTEN_JUMPS_H

#include "ir/lift.h"

void keep_written_jumps(Lift *lift, Function *function);

#endif
