/* The rows that are not yet right, in classes. */
#include "analysis/triage.h"

#include "analysis/difference.h"

#include <stdlib.h>

const char *const trouble_names[TROUBLE_COUNT] = {"differs",    "failed",   "bug",
                                                  "noncompile", "nonmatch", "declined"};

typedef struct {
    Trouble trouble;
    const char *name;
    const Row *row;
} Finding;

static const char *near_miss_class(RunCursor *cursor, const Row *row, Arena *arena) {
    const Result *result = cursor_read(cursor, row);
    if (!result->aligned_count)
        return "no alignment recorded";
    Arena *scratch = lb_arena_new();
    const char *name = arena_string(arena, difference_class(scratch, result->aligned, result->aligned_count));
    lb_arena_free(scratch);
    return name;
}

/* A compiler's message starts with a file and a line, which would put each row in a class of its own. */
static const char *without_place(const char *message) {
    const char *colon = message + strcspn(message, ": ");
    size_t numbers = strspn(colon, ":0123456789");
    return numbers > 2 && colon[numbers - 1] == ':' && colon[numbers] == ' ' ? colon + numbers + 1 : message;
}

/* A row that needs no work has TROUBLE_COUNT. */
static Finding examine(RunCursor *cursor, const Row *row, Arena *arena) {
    if (row_differs(row))
        return (Finding){WRONG_BEHAVIOUR, "behaves differently from its reference", row};
    switch (row->outcome) {
    case OUTCOME_NONMATCH: return (Finding){NEAR_MISS, near_miss_class(cursor, row, arena), row};
    case OUTCOME_DECLINED: return (Finding){DECLINE, row->reason, row};
    case OUTCOME_NONCOMPILE: return (Finding){NONCOMPILE, without_place(row->reason), row};
    case OUTCOME_FAILED: return (Finding){FAILURE, row->reason, row};
    default: return (Finding){TROUBLE_COUNT, "", row};
    }
}

static int compare_kinds(const Finding *left, const Finding *right) {
    return left->trouble != right->trouble ? (int)left->trouble - (int)right->trouble
                                           : strcmp(left->name, right->name);
}

static int compare_findings(const void *left, const void *right) {
    int order = compare_kinds(left, right);
    return order ? order : strcmp(((const Finding *)left)->row->id, ((const Finding *)right)->row->id);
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
    Arena *arena = run->arena;
    Finding *findings = NEW_ARRAY(arena, Finding, 2 * rows.count);
    int count = 0;
    RunCursor *cursor = cursor_open(run, WITH_ALIGNED);
    EACH (index, rows) {
        const Row *row = rows.items[index];
        findings[count++] = examine(cursor, row, arena);
        if (row->bugs)
            findings[count++] = (Finding){BUG, row->bug_reason, row};
    }
    cursor_close(cursor);
    qsort(findings, (size_t)count, sizeof *findings, compare_findings);
    Triage triage = {0};
    for (int index = 0; index < count && findings[index].trouble != TROUBLE_COUNT; index++) {
        if (!index || compare_kinds(&findings[index - 1], &findings[index]))
            PUSH(arena, triage,
                 (TriageClass){.trouble = findings[index].trouble, .name = findings[index].name});
        PUSH(arena, LAST(triage).rows, findings[index].row);
        LAST(triage).bytes += findings[index].row->bytes;
    }
    SORT_BY(triage, compare_classes);
    return triage;
}
