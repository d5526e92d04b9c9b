/* The estimate of a run's time, on a made-up clock. */
#include "run/progress.h"

#include <setjmp.h>

#include <cmocka.h>

/* 100 seconds of even work, in which a tenth of the rows finish together every 10 seconds. */
static void bursts_hardly_move_the_expected_end(void **state) {
    (void)state;
    Progress progress = progress_start(10, 1000, true);
    for (int tick = 1; tick < 1000; tick++) {
        double now = tick / 10.0;
        if (tick % 100 == 0)
            progress_add(&progress, 100, OUTCOME_MATCH);
        double left = progress_estimate(&progress, now, 100);
        progress.shown = now;
        if (tick < 100)
            assert_true(left < 0);
        else if (tick >= 200)
            assert_in_range((int)(now + left), 90, 115);
    }
}

static void a_run_that_slows_down_always_has_time_left(void **state) {
    (void)state;
    Progress progress = progress_start(10, 1000, true);
    progress_add(&progress, 800, OUTCOME_MATCH);
    for (int now = 10; now <= 200; now++) {
        assert_true(progress_estimate(&progress, now, 0) >= now / 10.0);
        progress.shown = now;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bursts_hardly_move_the_expected_end),
                                       cmocka_unit_test(a_run_that_slows_down_always_has_time_left)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
