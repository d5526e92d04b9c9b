/* The fuzz targets on fixed inputs, so that they keep working between runs of the fuzzer. */
#include "../fuzz/targets.h"

#include <setjmp.h>

#include <cmocka.h>

static void every_prefix_is_read_or_refused(void **state) {
    (void)state;
    static const char text[] =
        "function f -> i32\nentry(%x):\n  %one = const 1\n  %y = sub %x, %one\n  return %y\n";
    FuzzFunction *const targets[] = {fuzz_ir, fuzz_elf, fuzz_dwarf, fuzz_lifter};
    Arena *arena = lb_arena_new();
    for (int i = 0; i < COUNT(targets); i++)
        for (size_t size = 0; size < sizeof text; size++)
            assert_null(targets[i](arena, arena_copy(arena, text, size), size));
    lb_arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_prefix_is_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
