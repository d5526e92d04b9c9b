/* Reading functions out of objects: where they end, and what they refer to. */
#include "lib/objects.h"

#include <stdlib.h>

/* Such as "4:call:g 8:word:table+12". A label is @offset, a table is its targets, data is its bytes. */
static const char *refs_of(Arena *arena, const LbFunction *function) {
    static const char *const parts[] = {"word", "call", "high", "low", "small"};
    Text text = {.arena = arena};
    EACH (i, function->refs) {
        const Ref *ref = &function->refs.items[i];
        text_format(&text, "%s%u:%s:%s", i ? " " : "", ref->offset, parts[ref->part],
                    ref->name ? ref->name : "");
        if (ref->kind == REF_DATA && ref->datum->is_string)
            text_format(&text, "'%s'", (const char *)ref->data);
        for (uint32_t at = 0; ref->kind == REF_DATA && !ref->datum->is_string && at < ref->size; at++)
            text_format(&text, "%02x", ref->data[at]);
        for (uint32_t at = 0; ref->kind == REF_TABLE && at < ref->size / 4; at++)
            text_format(&text, "%s%u",
                        at                 ? ","
                        : ref->is_relative ? "relative="
                                           : "table=",
                        ref->targets[at]);
        if (ref->addend)
            text_format(&text, ref->kind == REF_LABEL ? "@%d" : "%+d", ref->addend);
    }
    return text_string(&text);
}

static const LbFunction *load_f(void **state, const char *isa, const char *text) {
    return load_named(*state, assemble_object(*state, isa, text), "f", NULL);
}

#define assert_refs(isa, text, expected)                                                                     \
    assert_string_equal(refs_of(*state, load_f(state, isa, text)), expected)

static void mapping_symbols_tell_code_from_data(void **state) {
    const LbFunction *f =
        load_f(state, "thumb", "func f; ldr r0, 1f; bl g; bx lr; 1: .word 0x47704770; end f");
    assert_int_equal(f->size, 12);
    assert_int_equal(lb_function_insns(f), 3);
    assert_int_equal(f->insns.items[0].target, 8);
    assert_true(f->insns.items[3].is_data);
    assert_null(f->foreign_mode);
}

static void arm_mode_is_foreign_and_v4bx_is_ignored(void **state) {
    const LbFunction *f = load_f(state, "thumb", ".arm; func f; bl g; bx lr; end f");
    assert_string_equal(f->foreign_mode, "ARM mode");
    assert_string_equal(refs_of(*state, f), "0:call:g");
    assert_non_null(load_f(state, "thumb", "func f; bx pc; nop; .arm; bx lr; end f")->foreign_mode);
}

static void a_function_ends_before_padding_and_after_its_pool(void **state) {
    assert_int_equal(load_f(state, "thumb", "func f; bx lr; .align 2, 0; func g; bx lr")->size, 2);
    assert_int_equal(load_f(state, "thumb", "func f; bx lr; nop; end f")->size, 2);
    assert_int_equal(load_f(state, "thumb", "func f; ldr r0, 1f; bx lr; 1: .word 5; func g; bx lr")->size, 8);
    assert_int_equal(load_f(state, "thumb", "func f; ldr r0, 1f; bx lr; end f; 1: .word 5; .word 6")->size,
                     8);
    assert_int_equal(load_f(state, "mips", "func f; jr $ra; nop; nop; nop")->size, 8);
    assert_int_equal(load_f(state, "mips", "func f; jr $ra; li $v0, 1; nop")->size, 8);
    assert_int_equal(load_f(state, "mips", "func f; j g; nop; nop")->size, 8);
    assert_int_equal(load_f(state, "ppc", "func f; blr; nop; .long 0; func g; blr")->size, 4);
}

static void untyped_global_labels_are_functions(void **state) {
    assert_int_equal(load_f(state, "mips", ".globl f, g; f: jr $ra; nop; g: jr $ra; nop")->size, 8);
}

static void calls_without_relocations_are_named(void **state) {
    assert_refs("thumb", "local_func s; bx lr; end s; local_func f; bl s; bl f; bl 1f; 1: b s; end f",
                "0:call:s 4:call:f 8:call:@12 12:call:s");
    assert_refs("ppc", "local_func f; bl s; beq g; b s; end f; local_func s; blr; end s",
                "0:call:s 4:call:g 8:call:s");
    assert_refs("mips", "local_func s; jr $ra; nop; end s; func f; jal s; nop; j 1f; nop; 1: j g; nop; end f",
                "0:call:s 8:call:@16 16:call:g");
}

static void a_function_pointer_has_no_mode_bit(void **state) {
    assert_refs("thumb", "local_func s; 1: bx lr; end s; .align 2; func f; .word s, 1b + 1; end f",
                "0:word:s 4:word:s");
}

static void section_offsets_find_their_symbol(void **state) {
    assert_refs("thumb",
                "func f; .word a - 4, a + 2, b, b + 8, b - 1, a + 5, g - 4; end f;"
                ".data; object a; .space 5; end a; .align 2; object b; .space 8; end b",
                "0:word:a-4 4:word:a+2 8:word:b 12:word:b+8 16:word:b-1 20:word:a+5 24:word:g-4");
}

static void a_place_inside_a_global_belongs_to_the_static_after_it(void **state) {
    assert_refs(
        "thumb",
        "func f; .word b - 4; end f; .data; .globl a; object a; .space 16; end a; object b; .space 8; end b",
        "0:word:b-4");
}

static void unnamed_constants_end_where_the_next_starts(void **state) {
    assert_refs(
        "thumb",
        "func f; .word 1f, 1f + 2, 2f, 3f; end f; .section .rodata; object t; .word 1; end t;"
        "1: .asciz \"hello\"; .align 2; 2: .byte 1, 2, 0, 4; 3: .byte 200, 6; object u; .byte 7; end u",
        "0:word:'hello' 4:word:'llo' 8:word:01020004 12:word:c806");
    assert_refs("mips",
                "func f; lui $2, %hi($LC1); lwc1 $f0, %lo($LC1 + 4)($2); end f;"
                ".section .rodata.cst8, \"aM\", @progbits, 8; $LC0: .word 1, 2; $LC1: .word 3, 4; .word 5, 6",
                "0:high:0000000300000004+4 4:low:0000000300000004+4");
}

static void data_that_no_literal_can_spell_gets_a_name(void **state) {
    assert_refs("thumb",
                "func f; .word 1f, 2f; end f; .bss; .space 28; 1: .space 4; .section .rodata; 2: .word g, h",
                "0:word:bss_1c 4:word:rodata_0");
}

static void odd_names_become_distinct_identifiers(void **state) {
    const LbObject *object =
        assemble_object(*state, "thumb",
                        "local_func f.part.0; .word n.3, n_3, int, \"9 lives\"; end f.part.0;"
                        ".data; object n.3; .word 0; end n.3");
    const LbFunction *f = load_named(*state, object, "f.part.0", NULL);
    assert_string_equal(lb_function_c_name(f), "f_part_0");
    assert_string_equal(refs_of(*state, f), "0:word:n 4:word:n_3 8:word:int_ 12:word:_9_lives");
}

static void a_prefix_is_dropped(void **state) {
    const LbObject *object =
        assemble_object(*state, "thumb", "func p1_f; bl p1_g; bl memcpy; .word p1_p1_x; end p1_f");
    const LbFunction *f = load_named(*state, object, "p1_f", "p1_");
    assert_string_equal(lb_function_c_name(f), "f");
    assert_string_equal(refs_of(*state, f), "0:call:g 4:call:memcpy 8:word:p1_x");
}

static void mips_halves_make_whole_addends(void **state) {
    assert_refs("mips",
                "func f; lui $2, %hi(a + 0x18004); lui $3, %hi(b - 8); lw $4, %lo(b - 8)($3);"
                "lw $5, %lo(a + 0x18004)($2); sw $5, %lo(a + 0x18008)($2); lw $6, %gp_rel(c + 2)($gp); end f",
                "0:high:a+98308 4:high:b-8 8:low:b-8 12:low:a+98308 16:low:a+98312 20:small:c+2");
}

static void jump_tables_are_read(void **state) {
    assert_refs("thumb",
                "func f; ldr r0, 1f; mov pc, r0; 1: .word 2f; 2: .word 3f, 4f; 3: bx lr; 4: bx lr; end f",
                "4:word:@8 8:word:@16 12:word:@18");
    assert_refs("mips",
                "func f; lui $2, %hi(3f); lw $2, %lo(3f)($2); lui $3, %hi(4f); lw $3, %lo(4f)($3); 1: jr $2; "
                "2: nop; end f;"
                ".section .rodata; 3: .word 1b, 2b, 1b; 4: .word 2b",
                "0:high:table=16,20,16 4:low:table=16,20,16 8:high:table=20 12:low:table=20");
    assert_refs("ppc",
                "func f; lis r9, 3f@ha; addi r9, r9, 3f@l; 1: lwz r3, g@sda21(0); 2: blr; end f;"
                ".section .rodata; .long 0; 3: .long 2b - 3b, 1b - 3b",
                "0:high:relative=12,8 4:low:relative=12,8 8:small:g");
}

/* As IDO leaves them. */
static void statics_without_symbols_are_found(void **state) {
    const LbObject *object =
        assemble_object(*state, "mips",
                        "1: lui $2, %hi(5f); lw $2, %lo(5f)($2); jr $2; nop; 2: jr $ra; nop;"
                        "3: jr $ra; nop; 4: jr $ra; nop; func f; j 3b; nop; end f;"
                        ".section .rodata; 5: .word 2b, 2b; .data; .word 4b");
    const LbFunctionSymbol *symbols;
    assert_int_equal(lb_object_functions(object, &symbols), 4);
    assert_int_equal(load_named(*state, object, "text_0", NULL)->size, 24);
    assert_int_equal(load_named(*state, object, "text_20", NULL)->size, 8);
    assert_string_equal(refs_of(*state, load_named(*state, object, "f", NULL)), "0:call:text_18");
}

static const char *load_error(void **state, const char *isa, const char *text) {
    const char *error = "";
    assert_null(lb_function_load(*state, assemble_object(*state, isa, text), 0, NULL, &error));
    return error;
}

static void what_cannot_be_read_is_named(void **state) {
    assert_string_equal(load_error(state, "mips", "func f; lw $2, %got(g)($gp); end f"),
                        "unsupported relocation type 9");
    assert_string_equal(load_error(state, "ppc", "func f; .fill 32769, 4, 1; end f"),
                        "the function is larger than 128 KiB");
    assert_string_equal(load_error(state, "ppc", "func f; blr; .size f, 8"),
                        "the function runs past the end of its section");
    const char *error;
    assert_null(lb_object_open(*state, "int x;\n", 7, &error));
    assert_string_equal(error, "not an ELF file");
    Image linked = build_image(*state, PPC_GCC " -nostdlib -static -xc -", "void _start(void) {}");
    assert_null(lb_object_open(*state, linked.bytes, linked.size, &error));
    assert_non_null(strstr(error, "a linked ELF file"));
}

/* Returns how many functions loaded. */
static int exercise(Image image) {
    Arena *arena = lb_arena_new();
    const char *error = NULL;
    const LbObject *object = lb_object_open(arena, image.bytes, image.size, &error);
    const LbFunctionSymbol *symbols;
    const LbFunction *last = NULL;
    int loaded = 0;
    for (size_t i = 0; object && i < lb_object_functions(object, &symbols); i++) {
        const LbFunction *function = lb_function_load(arena, object, i, NULL, &error);
        if (!function)
            continue;
        assert_int_equal(lb_score(function, function).score, 0);
        LbScore score = lb_score(function, last ? last : function);
        assert_true(score.score <= score.max);
        assert_non_null(strstr(lb_function_assembly(arena, function), function->c_name));
        last = function;
        loaded++;
    }
    assert_true(object || error);
    lb_arena_free(arena);
    return loaded;
}

static void damaged_objects_are_refused_or_read(void **state) {
    static const char source[] =
        "static int n[9]; extern int g(const char *, float);"
        "static __attribute__((noinline)) int s(int x) { return n[x - 1]++; }"
        "int f(int x) { switch (x) { case 0: return g(\"a\", 1.3f); case 1: return s(n[2]); case 2: return "
        "n[x];"
        "case 3: return n[5] + 1; case 4: return s(n[3]) * 3; case 5: return 77; } return 0; }";
    const char *compilers[] = {THUMB_GCC, MIPS_GCC, PPC_GCC};
    uint64_t seed = 1;
    for (int i = 0; i < COUNT(compilers); i++) {
        Image image = build_image(*state, arena_format(*state, "%s -O2 -c -xc -", compilers[i]), source);
        int loaded = 0;
        for (int round = 0; round < 1500; round++) {
            Image copy = damaged_copy(image, &seed);
            loaded += exercise(copy);
            free(copy.bytes);
        }
        assert_in_range(loaded, 1000, 2900);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mapping_symbols_tell_code_from_data),
        cmocka_unit_test(arm_mode_is_foreign_and_v4bx_is_ignored),
        cmocka_unit_test(a_function_ends_before_padding_and_after_its_pool),
        cmocka_unit_test(untyped_global_labels_are_functions),
        cmocka_unit_test(calls_without_relocations_are_named),
        cmocka_unit_test(a_function_pointer_has_no_mode_bit),
        cmocka_unit_test(section_offsets_find_their_symbol),
        cmocka_unit_test(a_place_inside_a_global_belongs_to_the_static_after_it),
        cmocka_unit_test(unnamed_constants_end_where_the_next_starts),
        cmocka_unit_test(data_that_no_literal_can_spell_gets_a_name),
        cmocka_unit_test(odd_names_become_distinct_identifiers),
        cmocka_unit_test(a_prefix_is_dropped),
        cmocka_unit_test(mips_halves_make_whole_addends),
        cmocka_unit_test(jump_tables_are_read),
        cmocka_unit_test(statics_without_symbols_are_found),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(damaged_objects_are_refused_or_read),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, with_new_arena, with_arena_freed);
}
