/* The IR's text form and its verifier. */
#include "ir/ir.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static const char every_field[] = "function all -> f64 big_endian\n"
                                  "declare $gTable size 16\n"
                                  "declare $0 bytes 686900\n"
                                  "declare $scale code\n"
                                  "object #0 offset -8 size 12\n"
                                  "b0 @0 (%0 r4, %1.u8 r5, %2:f32 stack16):\n"
                                  "  %3 = load.s16 %0 +4 bits 3 5 volatile @2 r3\n"
                                  "  %4 = const -5 @4\n"
                                  "  %5:i64 = const 0x100000000 @4\n"
                                  "  %6:f32 = const 0x3f800000 @6\n"
                                  "  %7 = symbol $gTable -8 @8\n"
                                  "  %8 = symbol $0 @8\n"
                                  "  %9 = frame #0 +4 @a\n"
                                  "  %10:i64 = sext.u32 %4 @c\n"
                                  "  store %7, %5 @e\n"
                                  "  store %9, %10 +8 @e\n"
                                  "  move.u16 %9, %8 +6 @10\n"
                                  "  switch %1 @12 -> b1(%3) case -1 2, b1(%4) case 3 default\n"
                                  "b1 @14 (%11 r2):\n"
                                  "  %12:f64 = convert.s %11 @14\n"
                                  "  %13:f64 = call $scale %12, %6, %2 @16 r32\n"
                                  "  return %13 @18\n";

static int new_arena(void **state) {
    *state = lb_arena_new();
    return 0;
}

static int free_arena(void **state) {
    lb_arena_free(*state);
    return 0;
}

/* The parser's or the verifier's complaint, or NULL. */
static const char *fault_in(Arena *arena, const char *text) {
    const char *error;
    Function *function = ir_parse(arena, text, &error);
    if (!function)
        return error;
    ir_analyse(function);
    return ir_verify(function);
}

static void every_field_round_trips(void **state) {
    const char *error;
    assert_null(fault_in(*state, every_field));
    assert_string_equal(ir_print(ir_parse(*state, every_field, &error)), every_field);
}

static void unnamed_data_is_numbered_by_itself(void **state) {
    const char *error, *text = "function f\ndeclare $plain\nentry:\ncall $7\nreturn";
    assert_string_equal(ir_print_plain(ir_parse(*state, text, &error)),
                        "function f\ndeclare $0\nb0:\n  call $0\n  return\n");
}

static void a_header_alone_is_refused(void **state) {
    assert_string_equal(fault_in(*state, "function f"), "line 1: the function has no block");
}

static void names_are_renumbered(void **state) {
    const char *error, *text = "\r\nfunction f -> i32 ; a comment\r\n\r\nstart(%n):\r\njump -> end(%n)\r\n"
                               "end(%last):\r\n%all = const 0xffffffff\r\nreturn %all";
    assert_string_equal(
        ir_print_plain(ir_parse(*state, text, &error)),
        "function f -> i32\nb0(%0):\n  jump -> b1(%0)\nb1(%1):\n  %2 = const -1\n  return %2\n");
}

static void each_fault_is_named(void **state) {
    static const char *const cases[][2] = {
        {"%x = frob %a\nreturn", "line 3: unknown operation: frob"},
        {"store %a, %b\nreturn", "line 3: never defined: b"},
        {"%a = neg %a\nreturn", "line 3: defined twice: a"},
        {"jump -> nowhere", "line 3: never defined: nowhere"},
        {"%x = add %a\nreturn", "add @0 in b0 has the wrong number of operands"},
        {"%x = add %a, %f\nreturn", "add @0 in b0 has the wrong class, width or target"},
        {"%x:f32 = and %f, %f\nreturn", "and @0 in b0 has the wrong class, width or target"},
        {"return %a", "return @0 in b0 has the wrong class, width or target"},
        {"%x = neg %a", "neg @0 in b0 is last in its block, but is no terminator"},
        {"branch %a -> b\nb:\nreturn", "branch @0 in b0 has the wrong number of edges"},
        {"jump -> e(%a, %f)", "jump @0 in b0 goes to the entry block"},
        {"jump -> b\nb(%p):\nreturn", "jump @0 in b0 passes the wrong number of edge arguments"},
        {"jump -> b(%f)\nb(%p):\nreturn", "jump @0 in b0 passes an edge argument of the wrong class"},
        {"store %a, %x\n%x = neg %a\nreturn", "store @0 in b0 uses neg @2, which does not dominate it"},
        {"branch %a -> b, c\nb:\n%x = neg %a\njump -> c\nc:\nstore %a, %x\nreturn",
         "store @6 in b2 uses neg @2, which does not dominate it"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        const char *fault =
            fault_in(*state, arena_format(*state, "function f\ne(%%a, %%f:f32):\n%s", cases[i][0]));
        assert_string_equal(fault ? fault : "no fault", cases[i][1]);
    }
}

/* Whatever is accepted must print as text that reads back the same. */
static void damaged_text_is_refused_or_round_trips(void **state) {
    unsigned seed = 1;
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        arena_reset(*state);
        char *text = arena_string(*state, every_field);
        size_t length = strlen(text);
        for (int edits = 1 + round % 3; edits; edits--)
            text[(size_t)rand_r(&seed) % length] =
                (char)(round % 8 ? every_field[(size_t)rand_r(&seed) % length] : rand_r(&seed));
        const char *error;
        Function *function = ir_parse(*state, text, &error);
        assert_true(!function != !error);
        if (!function || fault_in(*state, text))
            continue;
        const char *printed = ir_print(function);
        function = ir_parse(*state, printed, &error);
        assert_string_equal(function ? ir_print(function) : error, printed);
        accepted++;
    }
    assert_true(accepted > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_round_trips),
        cmocka_unit_test(names_are_renumbered),
        cmocka_unit_test(unnamed_data_is_numbered_by_itself),
        cmocka_unit_test(a_header_alone_is_refused),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(damaged_text_is_refused_or_round_trips),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, new_arena, free_arena);
}
