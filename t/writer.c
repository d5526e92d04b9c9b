/* The run writer's journal: a run that stops anywhere resumes to the same bytes. */
#include "store/writer.h"
#include "process/scratch.h"
#include "store/run.h"
#include "store/table.h"

#include <setjmp.h>

#include <cmocka.h>

enum { ROWS = 4, FILE_LIMIT = 1 << 20 };

static const char *row_id(Arena *arena, int number) {
    return arena_format(arena, "p:f%d:t", number);
}

static void add_row(Arena *arena, RunWriter *writer, int number, const char *source) {
    Result result = {
        .row = {.id = row_id(arena, number), .outcome = OUTCOME_NONMATCH, .score = 1, .max_score = 2},
        .source = source};
    writer_add(writer, result_pack(arena, &result));
}

/* Adds the rows that the journal lacks, last first, and returns how many it had. */
static int add_missing_rows(Arena *arena, RunWriter *writer) {
    int kept = 0;
    for (int number = ROWS - 1; number >= 0; number--) {
        if (writer_has(writer, row_id(arena, number)))
            kept++;
        else
            add_row(arena, writer, number, arena_format(arena, "int f%d;\n", number));
    }
    return kept;
}

static Bytes read_part(Arena *arena, const char *folder, const char *name) {
    return file_read(arena, path_join(arena, folder, name), FILE_LIMIT);
}

static void assert_same_tables(Arena *arena, const char *left, const char *right) {
    for (int table = 0; table < TABLE_COUNT; table++) {
        Bytes expected = read_part(arena, left, table_specs[table].file);
        Bytes found = read_part(arena, right, table_specs[table].file);
        assert_int_equal(found.size, expected.size);
        assert_memory_equal(found.data, expected.data, expected.size);
    }
}

/* Returns how many rows a run recovers from this journal. */
static int resume_from(Arena *arena, Bytes journal, const char *unbroken) {
    const char *folder = scratch_path(arena, "broken");
    writer_abandon(writer_open(arena, folder, (Settings){0}, WRITE_REPLACE));
    file_write(path_join(arena, folder, "journal"), journal.data, journal.size);
    assert_false(settings_say_complete(settings_read(arena, folder)));
    RunWriter *writer = writer_open(arena, folder, (Settings){0}, WRITE_RESUME);
    int kept = add_missing_rows(arena, writer);
    writer_finish(writer);
    assert_same_tables(arena, unbroken, folder);
    assert_null(writer_open(arena, folder, (Settings){0}, WRITE_RESUME));
    return kept;
}

static void torn_and_damaged_journals_resume(void **state) {
    Arena *arena = *state;
    const char *unbroken = scratch_path(arena, "unbroken");
    RunWriter *writer = writer_open(arena, unbroken, (Settings){0}, WRITE_NEW);
    add_missing_rows(arena, writer);
    Bytes journal = read_part(arena, unbroken, "journal");
    writer_finish(writer);
    size_t record = journal.size / ROWS;
    assert_int_equal(resume_from(arena, journal, unbroken), ROWS);
    for (size_t place = 0; place < journal.size; place += 7) {
        assert_int_equal(resume_from(arena, (Bytes){journal.data, place}, unbroken), place / record);
        char *damaged = arena_copy(arena, journal.data, journal.size);
        damaged[place] ^= 0x40;
        assert_int_equal(resume_from(arena, (Bytes){damaged, journal.size}, unbroken), place / record);
    }
}

static void a_source_past_the_limit_costs_only_its_row(void **state) {
    Arena *arena = *state;
    const char *folder = scratch_path(arena, "large");
    RunWriter *writer = writer_open(arena, folder, (Settings){0}, WRITE_NEW);
    add_row(arena, writer, 0, memset(arena_alloc(arena, CSV_FIELD_LIMIT + 2), 'x', CSV_FIELD_LIMIT + 1));
    add_row(arena, writer, 1, "int f1;\n");
    writer_finish(writer);
    const Run *run = run_open(arena, folder);
    assert_int_equal(run->rows.items[0].outcome, OUTCOME_FAILED);
    assert_string_equal(run->rows.items[0].reason, "the result is too large to store");
    RunCursor *cursor = cursor_open(run, WITH_ALL);
    assert_string_equal(cursor_read(cursor, &run->rows.items[1])->source, "int f1;\n");
    cursor_close(cursor);
}

int main(void) {
    Arena *arena = lb_arena_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(torn_and_damaged_journals_resume, arena),
        cmocka_unit_test_prestate(a_source_past_the_limit_costs_only_its_row, arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lb_arena_free(arena);
    return failures;
}
