/* What lb_infer_signature reads from a function's own code. */
#include "lib/assemble.h"

#include <setjmp.h>

#include <cmocka.h>

static bool reads_three(const void *context, const char *name, LbSignature *signature) {
    *signature = (LbSignature){.arity = 3};
    return strcmp(name, context) == 0;
}

static LbSignature infer(const char *body, const char *known_callee, bool is_readable) {
    Arena *arena = lb_arena_new();
    const LbFunction *function = assemble_thumb(arena, body);
    LbRequest request = {.function = function, .signatures = {.find = reads_three, .context = known_callee}};
    LbSignature signature;
    assert_non_null(function);
    assert_int_equal(lb_infer_signature(&request, &signature), is_readable);
    lb_arena_free(arena);
    return signature;
}

static void narrow_parameters_show_in_their_extension(void **state) {
    LbSignature signature = infer("lsls r0, #24; lsrs r0, #24; movs r3, r2; lsls r3, #16; asrs r3, #16;"
                                  "adds r0, r3; bx lr",
                                  "", true);
    (void)state;
    assert_int_equal(signature.arity, 3);
    assert_memory_equal(signature.width, ((uint8_t[]){1, 4, 2}), 3);
    assert_int_equal(signature.returns, LB_RETURNS_WORD);
}

static void a_parameter_also_used_whole_is_a_word(void **state) {
    LbSignature signature = infer("lsls r1, r0, #24; str r1, [r0]; bx lr", "", true);
    (void)state;
    assert_int_equal(signature.arity, 1);
    assert_int_equal(signature.width[0], 4);
    assert_int_equal(signature.returns, LB_RETURNS_UNKNOWN);
}

static void a_variable_that_one_path_leaves_unset_is_no_sure_parameter(void **state) {
    (void)state;
    infer("cmp r0, #0; beq 1f; movs r3, #1; 1: movs r0, r3; bx lr", "", false);
    assert_int_equal(infer("cmp r0, #0; beq 1f; movs r1, #1; 1: movs r0, r1; bx lr", "", true).arity, 2);
    assert_int_equal(infer("adds r0, r3; bx lr", "", true).arity, 4);
}

static void stack_parameters_count(void **state) {
    LbSignature signature =
        infer("push {r4, lr}; ldr r4, [sp, #12]; str r4, [r4]; pop {r4}; pop {r0}; bx r0", "", true);
    (void)state;
    assert_int_equal(signature.arity, 6);
    assert_int_equal(signature.returns, LB_RETURNS_NOTHING);
}

static void arguments_handed_on_count_once_the_callee_is_known(void **state) {
    static const char body[] = "push {lr}; bl g; pop {pc}";
    (void)state;
    assert_int_equal(infer(body, "", true).arity, 0);
    assert_int_equal(infer(body, "g", true).arity, 3);
}

static void a_pair_result_shows_in_its_second_register(void **state) {
    (void)state;
    assert_int_equal(infer("asrs r1, r0, #31; bx lr", "", true).returns, LB_RETURNS_PAIR);
}

static void declined_code_has_no_signature(void **state) {
    (void)state;
    assert_int_equal(infer("svc 6; bx lr", "", false).arity, 0);
}

static uint8_t words_shown(const char *body) {
    Arena *arena = lb_arena_new();
    const LbCallee *callees = NULL;
    assert_int_equal(lb_infer_callees(arena, &(LbRequest){.function = assemble_thumb(arena, body)}, &callees),
                     1);
    uint8_t arity = callees->shown.arity;
    lb_arena_free(arena);
    return arity;
}

static void a_word_read_back_from_a_device_shows_no_parameter(void **state) {
    (void)state;
    assert_int_equal(words_shown("push {lr}; str r1, [r0, #8]; ldr r0, [r0, #8]; bl Next; pop {r0}; bx r0"),
                     0);
    assert_int_equal(words_shown("push {lr}; str r1, [r0, #8]; ldr r0, [r0, #4]; bl Next; pop {r0}; bx r0"),
                     1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_parameters_show_in_their_extension),
        cmocka_unit_test(a_parameter_also_used_whole_is_a_word),
        cmocka_unit_test(a_variable_that_one_path_leaves_unset_is_no_sure_parameter),
        cmocka_unit_test(stack_parameters_count),
        cmocka_unit_test(a_word_read_back_from_a_device_shows_no_parameter),
        cmocka_unit_test(arguments_handed_on_count_once_the_callee_is_known),
        cmocka_unit_test(a_pair_result_shows_in_its_second_register),
        cmocka_unit_test(declined_code_has_no_signature),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
