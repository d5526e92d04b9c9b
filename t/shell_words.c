/* Splitting a build's commands, and telling their flags apart. */
#include "target/flags.h"
#include "util/shell.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

static void splits_at_operators_and_drops_quotes(void **state) {
    (void)state;
    Arena *arena = lb_arena_new();
    Commands commands = shell_split(arena, "cpp -DA=\\\"x\\\" 'a b.c' \\\n \"\\n\\$\"|cc1 >a.s && as ''");
    assert_int_equal(commands.count, 3);
    assert_string_equal(names_join(arena, commands.items[0], "|"), "cpp|-DA=\"x\"|a b.c|\\n$");
    assert_string_equal(names_join(arena, commands.items[1], "|"), "cc1|a.s");
    assert_string_equal(names_join(arena, commands.items[2], "|"), "as|");
    assert_string_equal(names_join(arena, shell_expanded_words(arena, "cc <a#1 2>> log|as b # it's"), "|"),
                        "cc|a#1|2|as|b");
    lb_arena_free(arena);
}

static void expands_each_word_by_its_own_quotes(void **state) {
    (void)state;
    Arena *arena = lb_arena_new();
    setenv("PAIR", "a b", 1);
    Names words =
        shell_expanded_words(arena, "$PAIR \"$PAIR\" '$PAIR' -I\"${PAIR}\"/c * \"$(ls)\" >$PAIR.log");
    assert_string_equal(names_join(arena, words, "|"), "a|b|a b|$PAIR|-Ia b/c|*");
    lb_arena_free(arena);
}

static void joined_words_split_back(void **state) {
    (void)state;
    static const char letters[] = "a-= '\"\\$;|\n";
    Arena *arena = lb_arena_new();
    unsigned seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        Names words = {0};
        for (int count = 1 + rand_r(&seed) % 4; count; count--) {
            Text word = {.arena = arena};
            for (int length = rand_r(&seed) % 6; length; length--)
                text_append(&word, &letters[rand_r(&seed) % (COUNT(letters) - 1)], 1);
            PUSH(arena, words, text_string(&word));
        }
        Names back = shell_words(arena, shell_join(arena, words));
        assert_string_equal(names_join(arena, back, "#"), names_join(arena, words, "#"));
    }
    lb_arena_free(arena);
}

static void keeps_the_flags_that_shape_code(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"agbcc -O2 -fhex-asm -o build/a.s -", "-O2 -fhex-asm"},
        {"gcc -c -I inc -DX -iquote q -MMD -MF a.d -mthumb a.c -o a.o", "-mthumb"},
        {"cc -- as -march=vr4300 -- -c -G 0 -woff 649,838 -O2 -o a.o a.c", "-G 0 -woff 649,838 -O2"},
        {"mwcceppc.exe -fp hard -i src -enum int -O4,p -c a.c", "-fp hard -enum int -O4,p"},
    };
    Arena *arena = lb_arena_new();
    for (int index = 0; index < COUNT(cases); index++)
        assert_string_equal(names_join(arena, code_flags(arena, shell_words(arena, cases[index][0])), " "),
                            cases[index][1]);
    lb_arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_at_operators_and_drops_quotes),
        cmocka_unit_test(expands_each_word_by_its_own_quotes),
        cmocka_unit_test(joined_words_split_back),
        cmocka_unit_test(keeps_the_flags_that_shape_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
