/* A function's listing assembles to a function that matches it. */
#include "lib/objects.h"

/* Returns how many functions it checked. */
static size_t check_round_trip(Arena *arena, const LbObject *object) {
    const LbFunctionSymbol *symbols;
    size_t count = lb_object_functions(object, &symbols);
    for (size_t i = 0; i < count; i++) {
        const LbFunction *function = load_named(arena, object, symbols[i].name, NULL);
        const LbObject *again =
            assemble_object(arena, function->isa->name, lb_function_assembly(arena, function));
        if (lb_score(function, load_named(arena, again, function->c_name, NULL)).score)
            fail_msg("%s on %s", function->name, function->isa->name);
    }
    return count;
}

static void compiled_code_round_trips(void **state) {
    static const char source[] =
        "static int counts[9]; extern int say(const char *, double); extern long long total;"
        "static __attribute__((noinline)) int bump(int x) { static short last; last += x; return counts[x - "
        "1]++ + last; }"
        "int choose(int x, int y) { switch (x) { case 0: return say(\"a \\\"b\\\"\\n\\\\\", 1.3); case 1: "
        "return bump(y);"
        "case 2: return y == 0; case 3: return y / 7; case 4: return bump(3) * y; case 5: return -77; } "
        "return 0; }"
        "int pick(int i) { volatile short steps[] = {3, -1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, "
        "8}; return steps[i]; }"
        "float clamp(float x, float y) { return x <= y ? x * 2.7f : y; }"
        "void sum(const signed char *p, unsigned n) { while (n--) total += *p++ % (int)n; }";
    const char *compilers[] = {THUMB_GCC, MIPS_GCC, PPC_GCC};
    for (int i = 0; i < 2 * COUNT(compilers); i++) {
        const char *command = arena_format(*state, "%s -O%d -c -xc -", compilers[i / 2], i % 2 * 2);
        assert_int_equal(check_round_trip(*state, open_image(*state, build_image(*state, command, source))),
                         5);
    }
}

/* Branches are left out, since most would reach outside the function. */
static void every_other_halfword_round_trips(void **state) {
    Text text = {.arena = *state};
    for (uint32_t half = 0; half < 0xf000; half++) {
        if (half % 0x4000 == 0)
            text_format(&text, "func f%x\n", half);
        if ((half < 0xd000 || half >= 0xde00) && (half & 0xf800) != 0xe000)
            text_format(&text, ".inst.n %u\n", half);
    }
    assert_int_equal(check_round_trip(*state, assemble_object(*state, "thumb", text_string(&text))), 4);
}

static void written_code_round_trips(void **state) {
    static const char *const samples[][2] = {
        {"thumb",
         "func g; bx lr; func f; ldr r0, 1f; beq 3f; bl 3f; b g; adr r1, 1f; mov pc, r0; .align 2, 0;"
         "1: .word 2f; 2: .word 3f, 3f + 1; 3: bx pc; nop; .arm; ldr r0, 4f; blne h; bx lr; 4: .word h - 8"},
        {"mips", "func f; addu $2, $4, $0; or $2, $4, $0; lw $3, %gp_rel(g + 4)($gp); bgezal $2, 1f; nop;"
                 "1: bc1tl 1b; div $0, $2, $3; break 7; j g; nop"},
        {"ppc",
         "func f; 1: beq+ 1b; bne- cr3, 1b; blt+ 2f; bdnz 1b; bdz- 2f; bc 0, 6, 1b; bgtlr+ cr1; bctrl; beq g;"
         "2: fcmpo cr1, f1, f2; cror 2, 0, 2; li r3, -1; lis r4, -2; lwz r3, g@sda21(0); cntlzw. r3, r3;"
         ".long 0x1022182a, 0xe0230008; blr"},
    };
    for (int i = 0; i < COUNT(samples); i++)
        assert_true(check_round_trip(*state, assemble_object(*state, samples[i][0], samples[i][1])));
}

static void a_listing_names_its_tables_as_m2c_expects(void **state) {
    const LbObject *object =
        assemble_object(*state, "mips",
                        "func f; lui $2, %hi(2f); lw $2, %lo(2f)($2); 1: jr $2; nop; end f;"
                        ".section .rodata; 2: .word 1b, 1b");
    const char *text = lb_function_assembly(*state, load_named(*state, object, "f", NULL));
    assert_non_null(
        strstr(text, "f:\n\tlui $v0, %hi(jtbl_f_0)\n\tlw $v0, %lo(jtbl_f_0)($v0)\n.L8:\n\tjr $v0\n"));
    assert_non_null(strstr(text, "jtbl_f_0:\n\t.4byte .L8\n\t.4byte .L8\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiled_code_round_trips),
        cmocka_unit_test(every_other_halfword_round_trips),
        cmocka_unit_test(written_code_round_trips),
        cmocka_unit_test(a_listing_names_its_tables_as_m2c_expects),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, with_new_arena, with_arena_freed);
}
