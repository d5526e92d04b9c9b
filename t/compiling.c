/* Slots, and the bound on the cache. */
#include "compile/cache.h"
#include "compile/slots.h"
#include "process/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <sys/stat.h>

#include <cmocka.h>

static void renames_identifiers_alone(void **state) {
    Text file = {.arena = *state};
    slot_append(
        &file, 7,
        "extern int g; long f(struct T *p) { h(\"g \\\" x\", 'g', L\"y\"); return p->m + 0x1fUL + 1.e5f; }");
    assert_string_equal(file.chars,
                        "extern int S007_g; long S007_f(struct S007_T *S007_p) { S007_h(\"g \\\" x\", 'g', "
                        "L\"y\"); return S007_p->S007_m + 0x1fUL + 1.e5f; }\n");
    const char *name;
    assert_int_equal(slot_of_symbol("S007_S001_f", &name), 7);
    assert_string_equal(name, "S001_f");
    assert_int_equal(slot_of_symbol("S7_f", &name), -1);
    assert_int_equal(slot_of_symbol("memcpy", &name), -1);
}

static void renames_what_assembly_defines(void **state) {
    Text file = {.arena = *state};
    slot_append_assembly(&file, 7,
                         ".lcomm z.3,4\n.LC1: .ascii \"f: \\\" z.3\"\nf: bl g\n1: .word z.3, .LC1+4, f2");
    assert_string_equal(file.chars, ".lcomm S007_z.3,4\n.LS007_C1: .ascii \"f: \\\" z.3\"\nS007_f: bl g\n"
                                    "1: .word S007_z.3, .LS007_C1+4, f2\n");
}

static void keeps_out_what_a_batch_would_change(void **state) {
    Names builtins = names_split(*state, "memcpy", " ");
    assert_true(slot_admits("int f(void) { return __divsi3(1, 2) + memcpy2(\"memcpy { #\"); }\n", builtins));
    const char *overlay = "union U { short x; } __attribute__((may_alias));";
    Text file = {.arena = *state};
    slot_append(&file, 1, overlay);
    assert_true(slot_admits(overlay, builtins));
    assert_string_equal(file.chars, "union S001_U { short S001_x; } __attribute__((may_alias));\n");
    const char *const refused[] = {"void f(void) { memcpy(0, 0, 4); }",
                                   "int main(void) { return 0; }",
                                   "int x __attribute__((aligned(8)));",
                                   "#define A 1\nint x;",
                                   "int x; /* a */",
                                   "\xef\xbb\xbfint x;",
                                   "int x\\\ny;",
                                   "int f(void) { return 0;",
                                   "int x; } int y; {",
                                   "char *s = \"open;",
                                   "int x; static"};
    for (int index = 0; index < COUNT(refused); index++)
        assert_false(slot_admits(refused[index], builtins));
}

static void cache_stays_within_its_size(void **state) {
    Arena *arena = *state;
    const char *error;
    Cache *cache = cache_open(arena, scratch_folder(), 1, &error);
    assert_non_null(cache);
    static const char value[900] = "value";
    for (int round = 0; round < 500; round++) {
        Digest row = {0};
        digest_add(&row, &round, sizeof round);
        CacheEntry entries[10];
        for (int index = 0; index < COUNT(entries); index++)
            entries[index] = (CacheEntry){cache_key(row, arena_format(arena, "%d", index), CACHED_OBJECT),
                                          {value, sizeof value}};
        cache_put(cache, entries, COUNT(entries));
        assert_memory_equal(cache_get(arena, cache, entries[9].key).data, value, sizeof value);
        assert_null(cache_get(arena, cache, cache_key(row, "9", CACHED_BATCH_SCORE)).data);
    }
    assert_false(cache_is_damaged(cache));
    cache_close(cache);
    struct stat file;
    assert_int_equal(stat(scratch_path(arena, "scores/data.mdb"), &file), 0);
    assert_in_range(file.st_size, 1, 1 << 20);
}

static void a_smaller_cache_shares_a_full_file(void **state) {
    Arena *arena = *state;
    const char *error, *folder = scratch_path(arena, "shrunk");
    static const char value[900] = "value";
    folder_make(folder);
    for (int number = 0; number < 2; number++) {
        Cache *cache = cache_open(arena, folder, number ? 1 : 8, &error);
        for (int round = 0; round < 5000; round++) {
            CacheEntry entry = {
                cache_key((Digest){{0}}, arena_format(arena, "%d %d", number, round), CACHED_OBJECT),
                {value, sizeof value}};
            assert_null(cache_put(cache, &entry, 1));
            assert_non_null(cache_get(arena, cache, entry.key).data);
        }
        cache_close(cache);
    }
    assert_true(cache_exceeds(arena, folder, 1));
}

int main(void) {
    Arena *arena = lb_arena_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(renames_identifiers_alone, arena),
        cmocka_unit_test_prestate(renames_what_assembly_defines, arena),
        cmocka_unit_test_prestate(keeps_out_what_a_batch_would_change, arena),
        cmocka_unit_test_prestate(cache_stays_within_its_size, arena),
        cmocka_unit_test_prestate(a_smaller_cache_shares_a_full_file, arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lb_arena_free(arena);
    return failures;
}
