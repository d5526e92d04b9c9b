/* Symbol maps from DWARF. */
#include "lib/objects.h"

#include "object/type.h"

#include <stdlib.h>

static void describe(Text *text, const Type *type, bool with_members);

static void describe_record(Text *text, const Type *type, bool with_members) {
    text_format(text, "%s/%u", type->record->tag, type->size);
    if (!with_members)
        return;
    text_add(text, type->kind == TYPE_UNION ? "<" : "{");
    EACH (i, type->record->members) {
        const Member *member = &type->record->members.items[i];
        text_format(text, "%s%s@%u", i ? " " : "", member->name ? member->name : "", member->offset);
        if (member->bit_size)
            text_format(text, ".%u+%u", member->bit_offset, member->bit_size);
        text_add(text, ":");
        describe(text, member->type, !member->name);
    }
    text_add(text, type->kind == TYPE_UNION ? ">" : "}");
}

static void describe_params(Text *text, const Type *type) {
    text_add(text, type->is_prototyped ? "(" : "(?");
    EACH (i, type->params) {
        text_add(text, i ? "," : "");
        describe(text, type->params.items[i], false);
    }
    text_add(text, type->is_variadic ? ",...)" : ")");
}

/* Left to right: [3]*const u8 is three pointers to const u8. */
static void describe(Text *text, const Type *type, bool with_members) {
    text_format(text, "%s%s", type->is_const ? "const " : "", type->is_volatile ? "volatile " : "");
    switch (type->kind) {
    case TYPE_VOID: text_add(text, "void"); break;
    case TYPE_INT: text_format(text, "%c%u", type->is_signed ? 's' : 'u', type->size * 8); break;
    case TYPE_FLOAT: text_format(text, "f%u", type->size * 8); break;
    case TYPE_POINTER: text_add(text, "*"); break;
    case TYPE_ARRAY: text_format(text, "[%u]", type->length); break;
    case TYPE_FUNCTION: describe_params(text, type); break;
    default: describe_record(text, type, with_members);
    }
    if (type->target)
        describe(text, type->target, with_members);
}

static const char *type_of(Arena *arena, const LbMap *map, const char *name) {
    Text text = {.arena = arena};
    if (map_find(map, name))
        describe(&text, map_find(map, name), true);
    return text_string(&text);
}

#define assert_type(name, expected) assert_string_equal(type_of(*state, map, name), expected)

static Image compile(Arena *arena, const char *compiler, const char *source) {
    return build_image(
        arena, arena_format(arena, "%s -g -w -fno-eliminate-unused-debug-types -xc -", compiler), source);
}

static LbMap *add_unit(Arena *arena, LbMap *map, const char *compiler, const char *source) {
    Image image = compile(arena, compiler, source);
    const char *error = "";
    map = map ? map : lb_map_new(arena);
    lb_map_read_dwarf(map, image.bytes, image.size, &error);
    assert_string_equal(error, "");
    return map;
}

static LbMap *add(void **state, LbMap *map, const char *source) {
    return add_unit(*state, map, THUMB_GCC " -c", source);
}

static const char every_kind[] =
    "typedef unsigned char u8; enum Sign { DOWN = -1 } sign; enum Count { ONE } count; _Bool flag; double "
    "real;"
    "const u8 grid[2][300][4] = {1}; volatile short *const port = 0; extern long long open[];"
    "typedef struct { u8 tag; union { short half; u8 bytes[2]; }; void (*call)(int); } Node; Node node;"
    "struct List { struct List *next; _Complex float odd; u8 tail[]; } list;"
    "struct __attribute__((packed)) Tight { u8 a; int b; } tight;"
    "int print(const char *const format, ...); float old(); void *used[] = {print, old, open};"
    "void _start(void) { static int inner; volatile int local = inner++; }";

static void check_every_kind(void **state, const char *compiler) {
    const LbMap *map = add_unit(
        *state, NULL, arena_format(*state, "%s -funsigned-char -fno-short-enums", compiler), every_kind);
    assert_type("sign", "s32");
    assert_type("count", "u32");
    assert_type("flag", "u8");
    assert_type("real", "f64");
    assert_type("grid", "[2][300][4]const u8");
    assert_type("port", "const *volatile s16");
    assert_type("open", "[0]s64");
    assert_type("node", "Node/8{tag@0:u8 @2:Anonymous_half/2<half@0:s16 bytes@0:[2]u8> call@4:*(s32)void}");
    assert_type("list", "List/12{next@0:*List/12 @4:[8]u8 tail@12:[0]u8}");
    assert_type("tight", "Tight/5{a@0:u8 b@1:s32}");
    assert_type("print", "(*const u8,...)s32");
    assert_type("old", "(?)f32");
    assert_type("_start", "()void");
    assert_type("inner", "");
    assert_type("local", "");
}

static void every_kind_of_type_is_read_from_every_kind_of_file(void **state) {
    check_every_kind(state, THUMB_GCC " -c -gdwarf-5");
    check_every_kind(state, THUMB_GCC " -c -gdwarf-2 -gstrict-dwarf");
    check_every_kind(state, MIPS_GCC " -c -gdwarf-3");
    check_every_kind(state, PPC_GCC " -c -gdwarf-4 -gz");
    check_every_kind(state, PPC_GCC " -nostdlib -static -Wl,--unresolved-symbols=ignore-all");
}

static void bitfields_count_from_the_least_significant_bit(void **state) {
    const char *source =
        "struct B { unsigned char a; unsigned b : 3, : 2; int c : 12; unsigned short d : 9; } bits;";
    for (int version = 2; version <= 5; version++) {
        const LbMap *map =
            add_unit(*state, NULL, arena_format(*state, THUMB_GCC " -c -gdwarf-%d", version), source);
        assert_type("bits", "B/8{a@0:u8 b@0.8+3:u32 c@0.13+12:s32 d@4.0+9:u16}");
        map = add_unit(*state, NULL, arena_format(*state, PPC_GCC " -c -gdwarf-%d", version), source);
        assert_type("bits", "B/8{a@0:u8 b@0.21+3:u32 c@0.7+12:s32 d@4.7+9:u16}");
    }
}

static void units_that_disagree_give_no_type(void **state) {
    LbMap *map = add(state, NULL,
                     "static int n; static int same; static void f(int x) {} static struct S { int a; } s;");
    add(state, map,
        "static short n; static int same; static void f(char x) {} static struct S { int b; } s;");
    add(state, map, "static int n;");
    assert_type("n", "");
    assert_type("f", "");
    assert_type("s", "");
    assert_type("same", "s32");
}

static void the_fuller_declaration_wins(void **state) {
    const char *vague = "extern int a[]; int f(); void *used[] = {a, f};";
    LbMap *map = add(state, add(state, NULL, vague), "int a[3]; int f(int x) { return x; }");
    add(state, map, vague);
    add(state, map, "extern int a[1]; void *used_too = a;");
    assert_type("a", "[3]s32");
    assert_type("f", "(s32)s32");
}

static void a_declared_tag_means_its_only_definition(void **state) {
    LbMap *map = add(state, NULL, "struct S *p;");
    assert_type("p", "*S/0{}");
    add(state, map, "struct S { int a; };");
    assert_type("p", "*S/4{a@0:s32}");
    add(state, map, "struct S { int a; } first;");
    assert_ptr_equal(map_find(map, "p")->target->record, map_find(map, "first")->record);
    add(state, map, "struct S { short b; } second;");
    assert_type("first", "S/4{a@0:s32}");
    assert_type("second", "S_2/2{b@0:s16}");
    assert_type("p", "*S_3/0{}");
}

static void records_are_one_only_if_all_that_they_reach_is(void **state) {
    LbMap *map = add(state, NULL, "struct A { struct B *b; } a1; struct B { struct A *a; int x; };");
    add(state, map, "struct A { struct B *b; } a2; struct B { struct A *a; int x; };");
    add(state, map, "struct A { struct B *b; } a3; struct B { struct A *a; float x; };");
    add(state, map, "typedef struct { int y; } A; A a4; struct { int z$; } a5;");
    assert_ptr_equal(map_find(map, "a1")->record, map_find(map, "a2")->record);
    assert_type("a3", "A_2/4{b@0:*B_2/8}");
    assert_type("a4", "A_4/4{y@0:s32}");
    assert_type("a5", "Anonymous_z_/4{z_@0:s32}");
}

static void a_type_too_large_to_walk_is_cut_off(void **state) {
    Text source = {.arena = *state};
    text_add(&source, "typedef int T0;");
    for (int i = 0; i < 12; i++)
        text_format(&source, "typedef void (*T%d)(T%d, T%d, T%d);", i + 1, i, i, i);
    text_add(&source, "T12 deep;");
    assert_in_range(strlen(type_of(*state, add(state, NULL, text_string(&source)), "deep")), 1, 20000);
}

static void files_without_a_map_are_refused(void **state) {
    const char *error;
    Image plain = build_image(*state, THUMB_GCC " -c -xc -", "int x;");
    assert_false(lb_map_read_dwarf(lb_map_new(*state), plain.bytes, plain.size, &error));
    assert_string_equal(error, "no DWARF: compile it with -g");
    assert_false(lb_map_read_dwarf(lb_map_new(*state), "", 0, &error));
    assert_string_equal(error, "not an ELF file");
    assert_null(map_find(NULL, "x"));
}

static void damaged_files_are_refused_or_read(void **state) {
    Image image = compile(*state, PPC_GCC " -c", every_kind);
    uint64_t seed = 1;
    int found = 0;
    for (int round = 0; round < 2000; round++) {
        Arena *arena = lb_arena_new();
        Image copy = damaged_copy(image, &seed);
        LbMap *map = lb_map_new(arena);
        const char *error = NULL;
        assert_true(lb_map_read_dwarf(map, copy.bytes, copy.size, &error) || error);
        free(copy.bytes);
        found += *type_of(arena, map, "node") != '\0';
        lb_arena_free(arena);
    }
    assert_in_range(found, 500, 1990);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_type_is_read_from_every_kind_of_file),
        cmocka_unit_test(bitfields_count_from_the_least_significant_bit),
        cmocka_unit_test(units_that_disagree_give_no_type),
        cmocka_unit_test(the_fuller_declaration_wins),
        cmocka_unit_test(a_declared_tag_means_its_only_definition),
        cmocka_unit_test(records_are_one_only_if_all_that_they_reach_is),
        cmocka_unit_test(a_type_too_large_to_walk_is_cut_off),
        cmocka_unit_test(files_without_a_map_are_refused),
        cmocka_unit_test(damaged_files_are_refused_or_read),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, with_new_arena, with_arena_freed);
}
