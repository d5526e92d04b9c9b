/* The one file that a new commit recompiles. */
#include "util/build_info.h"

#include "commit.h"

const char *build_commit(void) {
    return BUILD_COMMIT;
}

bool build_is_dirty(void) {
    return BUILD_DIRTY;
}
