/* Removes the blocks that only exist because of a branch's reach or a literal pool. */
#include "ir/edit.h"
#include "raise/control/control.h"

static void straighten(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_KEEPS_JUMPS)) {
        keep_written_jumps(lift, function);
        return;
    }
    ir_thread_jumps(function);
    ir_analyse_flow(function);
    ir_merge_straight_blocks(function, behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER));
}

const Pass jumps_pass = {"jumps", "threads jumps to jumps and joins straight runs of blocks", straighten};
