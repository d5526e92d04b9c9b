/* The parts of the passes that restore control flow. */
#ifndef RAISE_CONTROL_CONTROL_H
#define RAISE_CONTROL_CONTROL_H

#include "structure/flow.h"

extern const Pass jumps_pass;

/* What that pass does for a compiler that keeps every jump. */
void keep_written_jumps(Lift *lift, Function *function);
/* Leads a jump back to a test that it was led past: by default, one that causes a goto. False if none was. */
bool unthread_jump(Lift *lift, Function *function, const Gotos *gotos);

#endif
