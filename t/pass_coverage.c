/* Whatever is registered has a case in t/passes. */
#include "lib/pass_cases.h"

#include <setjmp.h>

#include <cmocka.h>

static bool is_set_somewhere(const Cases *cases, const char *setting) {
    size_t length = strlen(setting);
    EACH (i, *cases)
        EACH (j, cases->items[i]->settings) {
            const char *line = cases->items[i]->settings.items[j];
            if (strncmp(line, setting, length) == 0 && strchr("@=", line[length]))
                return true;
        }
    return false;
}

static void assert_covered(Arena *arena, LbCatalogue catalogue, const char *keyword) {
    Cases cases = read_pass_cases(arena, "t/passes/*.ir");
    Text missing = {.arena = arena};
    const LbEntry *entries;
    size_t count = lb_catalogue(arena, catalogue, &entries);
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++) {
        const char *setting = arena_format(arena, "%s %s", keyword, entries[i].name);
        if ((catalogue != LB_GATES || entries[i].sound) && !is_set_somewhere(&cases, setting))
            text_format(&missing, "no case has '%s'\n", setting);
    }
    assert_string_equal(text_string(&missing), "");
}

static void each_variation_is_chosen(void **state) {
    assert_covered(*state, LB_VARIATIONS, "choose");
}

static void each_sound_gate_is_dropped(void **state) {
    assert_covered(*state, LB_GATES, "disable");
}

int main(void) {
    Arena *arena = lb_arena_new();
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(each_variation_is_chosen, arena),
                                       cmocka_unit_test_prestate(each_sound_gate_is_dropped, arena)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    int failures = cmocka_run_group_tests_name("pass coverage", tests, NULL, NULL);
    lb_arena_free(arena);
    return failures != 0;
}
