/* The rows that are not yet right, in classes. */
#include "analysis/triage.h"

#include "analysis/difference.h"
#include "base/hash.h"

const char *const trouble_names[TROUBLE_COUNT] = {"differs",    "failed",   "bug",
                                                  "noncompile", "nonmatch", "declined"};

typedef struct {
    Arena *arena, *scratch;
    Triage classes;
    HashTable positions[TROUBLE_COUNT]; /* from a class's name to its place among those */
} Sorter;

/* A compiler's message starts with a file and a line, which would put each row in a class of its own. */
static const char *without_place(const char *message) {
    const char *colon = message + strcspn(message, ": ");
    size_t numbers = strspn(colon, ":0123456789");
    return numbers > 2 && colon[numbers - 1] == ':' && colon[numbers] == ' ' ? colon + numbers + 1 : message;
}

static void file_under(Sorter *sorter, Trouble trouble, const char *name, const Row *row) {
    Arena *arena = sorter->arena;
    void **position = hash_slot(arena, &sorter->positions[trouble], name, strlen(name));
    if (!*position) {
        *position = arena_copy(arena, &sorter->classes.count, sizeof(int));
        PUSH(arena, sorter->classes, (TriageClass){.trouble = trouble, .name = arena_string(arena, name)});
    }
    TriageClass *class = &sorter->classes.items[*(int *)*position];
    PUSH(arena, class->rows, row);
    class->bytes += row->bytes;
}

static void examine(Sorter *sorter, RunCursor *cursor, const Row *row) {
    if (row_differs(row)) {
        file_under(sorter, WRONG_BEHAVIOUR, "behaves differently from its reference", row);
    } else if (row->outcome == OUTCOME_NONMATCH) {
        const char *difference = difference_of(sorter->scratch, cursor_read(cursor, row));
        file_under(sorter, NEAR_MISS, difference ? difference : "no alignment recorded", row);
        arena_reset(sorter->scratch);
    } else if (row->outcome == OUTCOME_NONCOMPILE) {
        file_under(sorter, NONCOMPILE, without_place(row->reason), row);
    } else if (row->outcome == OUTCOME_DECLINED || row->outcome == OUTCOME_FAILED) {
        file_under(sorter, row->outcome == OUTCOME_FAILED ? FAILURE : DECLINE, row->reason, row);
    }
    if (row->bugs)
        file_under(sorter, BUG, row->bug_reason, row);
}

static int compare_classes(const void *left_item, const void *right_item) {
    const TriageClass *left = left_item, *right = right_item;
    if (left->trouble != right->trouble)
        return (int)left->trouble - (int)right->trouble;
    return left->rows.count != right->rows.count ? right->rows.count - left->rows.count
                                                 : strcmp(left->name, right->name);
}

static int compare_by_code(const void *left_item, const void *right_item) {
    const TriageClass *left = left_item, *right = right_item;
    if (left->trouble != right->trouble || left->bytes == right->bytes)
        return compare_classes(left, right);
    return left->bytes < right->bytes ? 1 : -1;
}

void triage_rank_by_code(Triage triage) {
    SORT_BY(triage, compare_by_code);
}

Triage triage_take(const Run *run, Rows rows) {
    Sorter sorter = {.arena = run->arena, .scratch = lb_arena_new()};
    RunCursor *cursor = cursor_open(run, WITH_ALIGNED);
    EACH (index, rows)
        examine(&sorter, cursor, rows.items[index]);
    cursor_close(cursor);
    lb_arena_free(sorter.scratch);
    SORT_BY(sorter.classes, compare_classes);
    return sorter.classes;
}
