/* IDO's statics: found in .mdebug, with no sizes, and reached as section + offset. */
#include "lib/objects.h"

enum { TEXT = 1, DATA = 2, BSS = 3, RODATA = 15 };

typedef struct {
    const char *name;
    int section;
    uint32_t offset;
} Static;

/* A header, one file, its symbols and their names. What follows a function is local to it. The section lies
 * 64 bytes into its file, and one table is empty. */
static const char *mdebug(Arena *arena, const Static *statics) {
    Text symbols = {.arena = arena}, names = {.arena = arena};
    int count = 0;
    for (; statics[count].name; count++) {
        const Static *one = &statics[count];
        text_format(&symbols, ".word 8%df - 93f, %u, %d << 26 | %d << 21\n", count, one->offset,
                    one->section == TEXT ? 14 : 2, one->section);
        text_format(&names, "8%d: .asciz \"%s\"\n", count, one->name);
    }
    return arena_format(
        arena,
        ".section .mdebug; 90: .half 0x7009, 0; .space 28; .word %d, 92f - 90b + 64; .space 16\n"
        ".word 94f - 93f, 93f - 90b + 64, 0, 64, 1, 91f - 90b + 64; .space 16\n"
        "91: .space 20; .word %d; .space 48\n92: %s\n93: %s\n94:\n",
        count, count, text_string(&symbols), text_string(&names));
}

static const LbObject *object_with(void **state, const char *text, const Static *statics) {
    return assemble_object(*state, "mips", arena_format(*state, "%s\n%s", text, mdebug(*state, statics)));
}

/* Such as "days-4/16": what the last reference of a function means, and the size of that. */
static const char *reading(void **state, const LbObject *object, const char *name) {
    const Ref *ref = &LAST(load_named(*state, object, name, NULL)->refs);
    return arena_format(*state, "%s%+d/%u", ref->name ? ref->name : "", ref->addend,
                        ref->datum ? ref->datum->size : 0);
}

#define INDEXES(name, place)                                                                                 \
    "func " name "; lui $2, %hi(" place "); addu $2, $2, $4; jr $ra; lw $2, %lo(" place ")($2); end " name ";"
#define TAKES(name, place)                                                                                   \
    "func " name "; lui $2, %hi(" place "); jr $ra; addiu $2, $2, %lo(" place "); end " name ";"
#define READS(name, how, place)                                                                              \
    "func " name "; lui $1, %hi(" place "); jr $ra; " how ", %lo(" place ")($1); end " name ";"
#define TWO_TABLES(last_weight, last_day)                                                                    \
    INDEXES("weight", "1f")                                                                                  \
    INDEXES("days_in", "2f - 4")                                                                             \
    ".section .rodata; 1: .word 11, 22, 33, " last_weight "; 2: .word 31, 28, 31, " last_day

static const Static two_tables[] = {{"weights", RODATA, 0}, {"days", RODATA, 16}, {0}};

static uint32_t score_in(void **state, const LbObject *a, const LbObject *b, const char *name) {
    return lb_score(load_named(*state, a, name, NULL), load_named(*state, b, name, NULL)).score;
}

static void an_index_less_one_belongs_to_the_next_table(void **state) {
    const LbObject *object = object_with(state, TWO_TABLES("44", "30"), two_tables);
    assert_string_equal(reading(state, object, "weight"), "weights+0/16");
    assert_string_equal(reading(state, object, "days_in"), "days-4/16");
    const LbObject *other_weight = object_with(state, TWO_TABLES("99", "30"), two_tables);
    const LbObject *other_day = object_with(state, TWO_TABLES("44", "99"), two_tables);
    assert_int_equal(score_in(state, object, other_weight, "weight"), 2);
    assert_int_equal(score_in(state, object, other_weight, "days_in"), 0);
    assert_int_equal(score_in(state, object, other_day, "weight"), 0);
    assert_int_equal(score_in(state, object, other_day, "days_in"), 2);
}

static void one_address_can_mean_two_statics(void **state) {
    const LbObject *object = object_with(
        state, READS("count", "lw $2", "1f") INDEXES("item", "2f - 4") ".bss; 1: .space 4; 2: .space 28",
        (Static[]){{"total", BSS, 0}, {"items", BSS, 4}, {0}});
    assert_string_equal(reading(state, object, "count"), "total+0/4");
    assert_string_equal(reading(state, object, "item"), "items-4/28");
}

static void statics_that_cannot_be_told_apart_are_one(void **state) {
    const LbObject *object = object_with(
        state, INDEXES("a", "1f") INDEXES("b", "2f - 8") ".data; 1: .fill 8, 4, 1; 2: .fill 4, 4, 2",
        (Static[]){{"first", DATA, 0}, {"second", DATA, 32}, {0}});
    assert_string_equal(reading(state, object, "b"), "first+24/48");
    object = object_with(state, INDEXES("a", "1f") ".data; 1: .word 1; 2: .word 2, 3, 4",
                         (Static[]){{"single", DATA, 0}, {"second", DATA, 4}, {0}});
    assert_string_equal(reading(state, object, "a"), "single+0/16");
}

static void literals_are_no_part_of_the_static_before_them(void **state) {
    const LbObject *object = object_with(
        state,
        INDEXES("table", "1f") TAKES("text", "2f") READS(
            "number", "lwc1 $f0",
            "3f") ".section .rodata; 1: .word 1, 2; 2: .asciz \"hello\"; .align 2; 3: .float 1.1; .space 12",
        (Static[]){{"pair", RODATA, 0}, {0}});
    assert_string_equal(reading(state, object, "table"), "pair+0/8");
    assert_string_equal(reading(state, object, "text"), "+0/8");
    assert_string_equal(reading(state, object, "number"), "+0/16");
}

static void floats_that_read_as_text_are_not(void **state) {
    const LbObject *object =
        assemble_object(*state, "mips",
                        READS("a", "lwc1 $f0", "1f")
                            READS("b", "lwc1 $f0", "2f") ".section .rodata; 1: .float 0.7; 2: .float 3.0");
    assert_string_equal(reading(state, object, "a"), "+0/4");
}

static void an_initialiser_is_no_part_of_the_variable_before_it(void **state) {
    const LbObject *object =
        object_with(state,
                    INDEXES("table", "1f")
                        TAKES("element", "1f + 4") "func local; lui $14, %hi(2f); addiu $14, $14, %lo(2f); "
                                                   "lw $1, 0($14); jr $ra; sw $1, 0($sp); end local;"
                                                   ".data; 1: .word 1, 2; 2: .word 7, 8",
                    (Static[]){{"pair", DATA, 0}, {0}});
    assert_string_equal(reading(state, object, "element"), "pair+4/8");
    assert_string_equal(reading(state, object, "local"), "data_8+0/8");
}

static void an_unsized_static_local_ends_where_another_functions_data_starts(void **state) {
    const LbObject *object = assemble_object(
        *state, "mips",
        TAKES("own", "dot.4") TAKES("other", "1f") ".section .rodata; dot.4: .word 1; 1: .word 2, 3, 4");
    assert_string_equal(reading(state, object, "own"), "dot+0/4");
    assert_string_equal(reading(state, object, "other"), "+0/12");
}

static void zeros_that_an_index_reaches_are_compared(void **state) {
    const LbObject *padded = object_with(state, INDEXES("f", "1f") ".data; 1: .word 5, 6, 0, 0",
                                         (Static[]){{"steps", DATA, 0}, {0}});
    const LbObject *cut =
        object_with(state, INDEXES("f", "1f") INDEXES("g", "2f") ".data; 1: .word 5, 6; 2: .word 7, 8",
                    (Static[]){{"steps", DATA, 0}, {"other", DATA, 8}, {0}});
    assert_int_equal(score_in(state, padded, cut, "f"), 2);
}

#define FAR_TABLES(last_digit)                                                                               \
    INDEXES("first", "1f")                                                                                   \
    INDEXES("third", "3f")                                                                                   \
    INDEXES("digit", "3f - 4 * 48")                                                                          \
    ".data; 1: .space 4 * 60; 2: .word 1, 2; 3: .word 5, 6, 7, " last_digit

static void an_index_less_much_may_mean_any_later_table(void **state) {
    static const Static tables[] = {{"large", DATA, 0}, {"small", DATA, 240}, {"digits", DATA, 248}, {0}};
    const LbObject *object = object_with(state, FAR_TABLES("8"), tables);
    assert_string_equal(reading(state, object, "digit"), "large+56/272");
    assert_string_equal(reading(state, object, "third"), "digits+0/24");
    assert_int_equal(score_in(state, object, object_with(state, FAR_TABLES("9"), tables), "digit"), 2);
}

static void functions_keep_their_rows_and_get_their_names(void **state) {
    const LbObject *object = object_with(
        state, "1: lui $2, %hi(2f); jr $ra; lw $2, %lo(2f)($2); func f; j 1b; nop; end f; .bss; 2: .space 16",
        (Static[]){{"helper", TEXT, 0}, {"frames", BSS, 0}, {0}});
    const LbFunction *helper = load_named(*state, object, "text_0", NULL);
    assert_string_equal(helper->c_name, "helper");
    assert_int_equal(helper->refs.items[0].datum->scope, SCOPE_FUNCTION);
    assert_string_equal(reading(state, object, "f"), "helper+0/0");
}

static void with_the_table_stripped_all_are_one(void **state) {
    const LbObject *object = assemble_object(*state, "mips", TWO_TABLES("44", "30") "; .size .rodata, 32");
    assert_string_equal(reading(state, object, "weight"), "rodata_0+0/32");
    assert_string_equal(reading(state, object, "days_in"), "rodata_0+12/32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_less_one_belongs_to_the_next_table),
        cmocka_unit_test(one_address_can_mean_two_statics),
        cmocka_unit_test(statics_that_cannot_be_told_apart_are_one),
        cmocka_unit_test(literals_are_no_part_of_the_static_before_them),
        cmocka_unit_test(floats_that_read_as_text_are_not),
        cmocka_unit_test(an_initialiser_is_no_part_of_the_variable_before_it),
        cmocka_unit_test(an_unsized_static_local_ends_where_another_functions_data_starts),
        cmocka_unit_test(zeros_that_an_index_reaches_are_compared),
        cmocka_unit_test(an_index_less_much_may_mean_any_later_table),
        cmocka_unit_test(functions_keep_their_rows_and_get_their_names),
        cmocka_unit_test(with_the_table_stripped_all_are_one),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, with_new_arena, with_arena_freed);
}
