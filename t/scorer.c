/* The scorer: what matches, how rows are counted, and what the distance weighs. */
#include "lib/objects.h"

/* The body of f, then after `|` whatever else the file holds. */
static const LbFunction *function_of(void **state, const char *isa, const char *body) {
    const char *rest = strchrnul(body, '|');
    const char *text =
        arena_format(*state, "func f; %.*s; end f; %s", (int)(rest - body), body, *rest ? rest + 1 : "");
    return load_named(*state, assemble_object(*state, isa, text), "f", NULL);
}

static LbScore score_of(void **state, const char *isa, const char *reference, const char *candidate) {
    return lb_score(function_of(state, isa, reference), function_of(state, isa, candidate));
}

#define assert_score(isa, reference, candidate, expected)                                                    \
    assert_int_equal(score_of(state, isa, reference, candidate).score, expected)
#define assert_distance(reference, candidate, expected)                                                      \
    assert_int_equal(score_of(state, "thumb", reference, candidate).distance, expected)

#define LOAD "ldr r0, 1f; bx lr; 1: .word "
#define RODATA "| .section .rodata;"
#define MIPS_SWITCH "lui $2, %hi(3f); lw $2, %lo(3f)($2); jr $2; nop; 1: li $2, 1; 2: jr $ra; nop" RODATA

static void encodings_that_read_alike_differ(void **state) {
    assert_score("thumb", ".inst.n 0x1c08; bx lr", ".inst.n 0x4608; bx lr", 1);
    assert_score("thumb", ".inst.n 0x1840; bx lr", ".inst.n 0x4408; bx lr", 1);
    assert_score("thumb", ".inst.n 0x1c40; bx lr", ".inst.n 0x3001; bx lr", 1);
    assert_score("mips", "addu $2, $4, $0", "or $2, $4, $0", 1);
}

static void calls_to_statics_go_by_name(void **state) {
    assert_score("thumb", "bl a | local_func a; bx lr", "bl b | local_func b; bx lr", 1);
    assert_score("thumb", "bl a | local_func a; bx lr", "bl a", 0);
    assert_score("ppc", "b a | local_func a; blr", "b a", 0);
    assert_score("ppc", "b a | local_func a; blr", "bl a", 1);
}

static void constants_go_by_content(void **state) {
    const char *hello = LOAD "2f" RODATA "2: .asciz \"hello\"; .align 2";
    assert_score("thumb", hello, LOAD "2f" RODATA ".word 9; 2: .asciz \"hello\"", 0);
    assert_score("thumb", hello, LOAD "t.1" RODATA "object t.1; .asciz \"hello\"; end t.1", 0);
    assert_score("thumb", hello, LOAD "2f" RODATA "2: .asciz \"hellO\"", 1);
    assert_score("thumb", hello, LOAD "2f" RODATA "2: .asciz \"hello!\"", 1);
    assert_score("thumb", hello, LOAD "hello", 1);
    assert_score("ppc", "lis r9, 1f@ha" RODATA "1: .float 1.5", "lis r9, 1f@ha" RODATA "1: .float 2.5", 1);
}

static void named_constants_go_by_name_and_content(void **state) {
    const char *table = LOAD "t" RODATA "object t; .word 1, 2; end t";
    assert_score("thumb", table, LOAD "t", 0);
    assert_score("thumb", table, LOAD "t" RODATA "object t; .word 1, 3; end t", 1);
    assert_score("thumb", table, LOAD "t" RODATA "object t; .word 1, 2, 0; end t", 1);
    assert_score("thumb", table, LOAD "u" RODATA "object u; .word 1, 2; end u", 1);
    const char *converted = LOAD "CSWTCH.5" RODATA "object CSWTCH.5; .word 1, 2; end CSWTCH.5";
    assert_score("thumb", converted, LOAD "CSWTCH_5", 1);
    assert_score("thumb", converted, LOAD "switch_values", 1);
    assert_score("thumb", converted, LOAD "CSWTCH.9" RODATA "object CSWTCH.9; .word 1, 2; end CSWTCH.9", 0);
}

static void constants_that_hold_addresses_go_by_what_they_point_at(void **state) {
    const char *pointers = LOAD "2f" RODATA "2: .word g, 3f; 3: .asciz \"a\"";
    assert_score("thumb", pointers, LOAD "2f" RODATA "3: .asciz \"a\"; .align 2; 2: .word g, 3b", 0);
    assert_score("thumb", pointers, LOAD "2f" RODATA "2: .word h, 3f; 3: .asciz \"a\"", 1);
    assert_score("thumb", pointers, LOAD "2f" RODATA "2: .word g, 3f; 3: .asciz \"b\"", 1);
    assert_score("thumb", pointers, LOAD "rodata_0", 1);
    assert_score("thumb", LOAD "2f" RODATA "2: .word 7, 2b, g", LOAD "2f" RODATA "2: .word 7", 0);
}

#define DATA "| .data;"
#define CHAIN(last) LOAD "a" DATA "object a; .word b; end a; object b; .word a, 2f; end b; 2: .word " last

static void variables_are_compared_through_every_pointer(void **state) {
    const char *steps = LOAD "t" DATA "object t; .word 5, 6, 0, 0; end t";
    assert_score("thumb", steps, LOAD "t" DATA "object t; .word 5, 6, 0, 0; end t", 0);
    assert_score("thumb", steps, LOAD "t" DATA "object t; .word 5, 6, 0, 1; end t", 1);
    assert_score("thumb", steps, LOAD "t" DATA "object t; .word 5, 6; end t", 1);
    assert_score("thumb", steps, LOAD "t" RODATA "object t; .word 5, 6, 0, 0; end t", 1);
    assert_score("thumb", steps, LOAD "t", 0);
    assert_score("thumb", CHAIN("7, g"), CHAIN("7, g"), 0);
    assert_score("thumb", CHAIN("7, g"), CHAIN("8, g"), 1);
    assert_score("thumb", CHAIN("7, g"), CHAIN("7, g + 1"), 1);
}

#define TWO_WORDS(a, b) "ldr r0, 1f; ldr r1, 2f; 1: .word " a "; 2: .word " b "| .lcomm n.1, 4; .lcomm m.2, 4"

static void static_locals_pair_one_to_one(void **state) {
    assert_score("thumb", TWO_WORDS("n.1", "m.2"), TWO_WORDS("m.2", "n.1"), 0);
    assert_score("thumb", TWO_WORDS("n.1", "m.2"), TWO_WORDS("n.1", "n.1"), 1);
    assert_score("thumb", TWO_WORDS("n.1", "n.1"), TWO_WORDS("n.1", "m.2"), 1);
    assert_score("thumb", TWO_WORDS("n.1", "m.2"), TWO_WORDS("n", "m_2"), 2);
    assert_score("thumb", LOAD "n | .lcomm n, 4", LOAD "n.1 | .lcomm n.1, 4", 1);
    assert_score("thumb", LOAD "n", LOAD "n.1 | .lcomm n.1, 4", 1);
    assert_score("thumb", "bl odd.name", "bl odd_name", 1);
}

#define LITERAL(value) "lwc1 $f0, %gp_rel(1f)($gp) | .section .lit4, \"aw\"; 1: .float " value

static void small_float_literals_are_compared(void **state) {
    assert_score("mips", LITERAL("1.1"), LITERAL("1.1"), 0);
    assert_score("mips", LITERAL("1.1"), LITERAL("2.7"), 1);
}

static void an_address_between_statics_has_both_spellings(void **state) {
    const char *biased = LOAD "t - 4 | .data; object s; .space 8; end s; object t; .space 8; end t";
    assert_score("thumb", biased, LOAD "t - 4", 0);
    assert_score("thumb", biased, LOAD "s + 4", 0);
    assert_score("thumb", biased, LOAD "t", 1);
    assert_score("thumb", biased, LOAD "s - 4", 1);
}

static void jump_tables_are_part_of_a_match(void **state) {
    assert_score("mips", MIPS_SWITCH "3: .word 1b, 2b", MIPS_SWITCH ".word 7; 3: .word 1b, 2b", 0);
    assert_score("mips", MIPS_SWITCH "3: .word 1b, 2b", MIPS_SWITCH "3: .word 2b, 1b", 2);
    assert_score("mips", MIPS_SWITCH "3: .word 1b, 2b", MIPS_SWITCH "3: .word 1b, 2b, 2b", 2);
}

static void pools_count_and_padding_does_not(void **state) {
    assert_score("thumb", "ldr r0, 1f; bx lr | 1: .word 5", "ldr r0, 1f; bx lr | 1: .word 6", 1);
    assert_score("thumb", "bx lr; .align 2, 0", "bx lr", 0);
    assert_score("thumb", ".2byte 0x2001; bx lr", "mov r0, #1; bx lr", 0);
    const LbObject *unsized = assemble_object(*state, "thumb", "func f; " LOAD "5");
    assert_int_equal(
        lb_score(load_named(*state, unsized, "f", NULL), function_of(state, "thumb", LOAD "5")).score, 0);
}

static void rows_are_named_by_their_difference(void **state) {
    const LbFunction *reference = function_of(
        state, "thumb",
        "push {lr}; mov r0, #1; lsl r1, #2; bl g; beq 1f; neg r0, r0; 1: mul r0, r1; and r0, r1; bx lr");
    const LbFunction *candidate = function_of(
        state, "thumb",
        "mov r1, #1; lsl r1, #3; bl h; beq 1f; mvn r0, r0; mul r0, r1; 1: and r0, r1; pop {r1}; bx lr");
    const LbRowKind kinds[] = {LB_ROW_DELETED,  LB_ROW_REGISTER, LB_ROW_IMMEDIATE, LB_ROW_REFERENCE,
                               LB_ROW_BRANCH,   LB_ROW_REPLACED, LB_ROW_SAME,      LB_ROW_SAME,
                               LB_ROW_INSERTED, LB_ROW_SAME};
    const LbAlignedRow *rows;
    assert_int_equal(lb_align(*state, reference, candidate, &rows), COUNT(kinds));
    for (int i = 0; i < COUNT(kinds); i++)
        assert_int_equal(rows[i].kind, kinds[i]);
    assert_null(rows[0].candidate);
    assert_string_equal(rows[3].reference, "bl g");
    assert_int_equal(rows[3].candidate_offset, 4);
    assert_int_equal(lb_score(reference, candidate).score, 7);
    assert_int_equal(lb_score(reference, candidate).max, 10);
}

static void one_fault_is_paid_for_once(void **state) {
    const char *reference =
        "ldr r0, 1f; beq 2f; mov r1, #1; 2: ldr r2, 3f; bx lr; .align 2, 0; 1: .word g; 3: .word 5";
    assert_distance(reference, reference, 0);
    assert_distance(
        reference,
        "ldr r0, 1f; beq 2f; mov r3, #1; 2: ldr r2, 3f; bx lr; .align 2, 0; 1: .word g; 3: .word 5", 5);
    assert_distance(
        reference,
        "ldr r0, 1f; beq 2f; mov r1, #1; 2: ldr r2, 3f; bx lr; .align 2, 0; 1: .word g; 3: .word 6", 10);
    assert_distance(
        reference,
        "ldr r0, 1f; beq 2f; mov r1, #1; ldr r2, 3f; 2: bx lr; .align 2, 0; 1: .word g; 3: .word 5", 10);
    /* The branch, both loads and the padding all move. */
    assert_distance(
        reference, "ldr r0, 1f; beq 2f; mov r1, #1; neg r1, r1; 2: ldr r2, 3f; bx lr; 1: .word g; 3: .word 5",
        100);
    /* Only the pool's order differs, yet that is no match. */
    assert_distance(
        reference,
        "ldr r0, 1f; beq 2f; mov r1, #1; 2: ldr r2, 3f; bx lr; .align 2, 0; 3: .word 5; 1: .word g", 1);
}

static void each_difference_has_its_place_and_kind(void **state) {
    LbScore score = score_of(state, "ppc", "li r3, 1; li r4, 2; neg r3, r3; blr", "li r5, 1; li r4, 2; blr");
    assert_int_equal(score.difference_count, 2);
    assert_int_equal(score.differences[0].offset, 0);
    assert_int_equal(score.differences[0].kind, LB_DIFFERENT_REGISTER);
    assert_int_equal(score.differences[1].offset, 8);
    assert_int_equal(score.differences[1].kind, LB_DIFFERENT_MISSING);
}

static void a_value_in_another_register_is_one_difference(void **state) {
    LbScore score = score_of(state, "thumb", "mov r4, #1; add r4, #2; str r4, [r0]; bx lr",
                             "mov r5, #1; add r5, #2; str r5, [r0]; bx lr");
    assert_int_equal(score.difference_count, 1);
    assert_int_equal(score.distance, 5 + 1 + 1);
}

static bool same_digest(void **state, const char *a, const char *b) {
    uint8_t left[16], right[16];
    lb_function_digest(function_of(state, "thumb", a), left);
    lb_function_digest(function_of(state, "thumb", b), right);
    return memcmp(left, right, sizeof left) == 0;
}

static void the_digest_follows_content_and_not_position(void **state) {
    assert_true(same_digest(state, LOAD "2f" RODATA "2: .word 1", LOAD "2f" RODATA ".word 9; 2: .word 1"));
    assert_false(same_digest(state, LOAD "2f" RODATA "2: .word 1", LOAD "2f" RODATA "2: .word 2"));
    assert_false(same_digest(state, CHAIN("7, g"), CHAIN("8, g")));
    assert_false(same_digest(state, TWO_WORDS("n.1", "m.2"), TWO_WORDS("n.1", "n.1")));
    assert_false(same_digest(state, "bl g", "bl h"));
    assert_false(same_digest(state, "b 1f; 1: neg r0, r0; bx lr", "b 1f; neg r0, r0; 1: bx lr"));
}

enum { RANDOM_FUNCTIONS = 60 };

static const LbObject *random_functions(Arena *arena) {
    static const char *const mnemonics[] = {"and", "orr", "eor", "neg", "mvn",
                                            "tst", "bic", "adc", "sbc", "ror"};
    Text text = {.arena = arena};
    uint64_t seed = 7;
    for (int i = 0; i < RANDOM_FUNCTIONS; i++) {
        uint32_t variety = 1 + next_seeded(&seed) % COUNT(mnemonics);
        text_format(&text, "func f%d\n", i);
        for (uint32_t left = 1 + next_seeded(&seed) % (i % 10 ? 12 : 700); left; left--)
            text_format(&text, "%s r0, r1\n", mnemonics[next_seeded(&seed) % variety]);
    }
    return assemble_object(arena, "thumb", text_string(&text));
}

static void check_alignment(const LbFunction *a, const LbFunction *b) {
    Arena *arena = lb_arena_new();
    const LbAlignedRow *rows;
    size_t count = lb_align(arena, a, b, &rows);
    uint32_t left = 0, right = 0, differing = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(!rows[i].reference || rows[i].reference_offset == 2 * left++);
        assert_true(!rows[i].candidate || rows[i].candidate_offset == 2 * right++);
        differing += rows[i].kind != LB_ROW_SAME;
    }
    LbScore score = lb_score(a, b);
    assert_int_equal(2 * left, a->size);
    assert_int_equal(2 * right, b->size);
    assert_int_equal(score.max, count);
    assert_int_equal(score.score, differing);
    assert_int_equal(!score.score, a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0);
    assert_true(score.distance >= 100 * (MAX(left, right) - MIN(left, right)));
    /* Within its band the distance is a least cost, so the score's alignment cannot beat it. */
    assert_true(MAX(left, right) > 12 || score.distance <= 100 * score.score);
    lb_arena_free(arena);
}

static void every_alignment_holds_each_row_once(void **state) {
    const LbObject *object = random_functions(*state);
    const LbFunction *functions[RANDOM_FUNCTIONS];
    for (int i = 0; i < RANDOM_FUNCTIONS; i++)
        functions[i] = load_named(*state, object, arena_format(*state, "f%d", i), NULL);
    for (int i = 0; i < RANDOM_FUNCTIONS * RANDOM_FUNCTIONS; i += 3)
        check_alignment(functions[i / RANDOM_FUNCTIONS], functions[i % (RANDOM_FUNCTIONS - 1)]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_that_read_alike_differ),
        cmocka_unit_test(calls_to_statics_go_by_name),
        cmocka_unit_test(constants_go_by_content),
        cmocka_unit_test(named_constants_go_by_name_and_content),
        cmocka_unit_test(constants_that_hold_addresses_go_by_what_they_point_at),
        cmocka_unit_test(variables_are_compared_through_every_pointer),
        cmocka_unit_test(static_locals_pair_one_to_one),
        cmocka_unit_test(small_float_literals_are_compared),
        cmocka_unit_test(an_address_between_statics_has_both_spellings),
        cmocka_unit_test(jump_tables_are_part_of_a_match),
        cmocka_unit_test(pools_count_and_padding_does_not),
        cmocka_unit_test(rows_are_named_by_their_difference),
        cmocka_unit_test(one_fault_is_paid_for_once),
        cmocka_unit_test(each_difference_has_its_place_and_kind),
        cmocka_unit_test(a_value_in_another_register_is_one_difference),
        cmocka_unit_test(the_digest_follows_content_and_not_position),
        cmocka_unit_test(every_alignment_holds_each_row_once),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, with_new_arena, with_arena_freed);
}
