/* Jumps that a compiler led past a test whose answer it knew. */
#ifndef RAISE_CONTROL_THREADED_JUMPS_H
#define RAISE_CONTROL_THREADED_JUMPS_H

#include "structure/flow.h"

/* Leads one such jump back to its test: by default, one that causes any of the gotos. False if none was. */
bool unthread_jump(Lift *lift, Function *function, const Gotos *gotos);

#endif
