/* The words for a row's result. */
#include "store/result.h"

#include "process/process.h"

const char *const outcome_names[OUTCOME_COUNT] = {"match",      "nonmatch", "declined",
                                                  "noncompile", "failed",   "lifted"};
const char *const verified_names[VERIFIED_COUNT] = {"", "same", "differs", "unknown"};
const char *const stage_names[STAGE_COUNT] = {"lift", "compile", "score", "verify"};
const char *const aligned_kind_names[ALIGNED_KIND_COUNT] = {
    [LB_ROW_SAME] = "same",           [LB_ROW_REGISTER] = "register", [LB_ROW_IMMEDIATE] = "immediate",
    [LB_ROW_REFERENCE] = "reference", [LB_ROW_BRANCH] = "branch",     [LB_ROW_REPLACED] = "replaced",
    [LB_ROW_INSERTED] = "inserted",   [LB_ROW_DELETED] = "deleted"};

bool row_is_scored(const Row *row) {
    return row->outcome == OUTCOME_MATCH || row->outcome == OUTCOME_NONMATCH;
}

bool row_timed_out(const Row *row) {
    return row->outcome == OUTCOME_FAILED && row->reason && ends_with(row->reason, TIMED_OUT);
}

bool row_was_refused(const Row *row) {
    return row->outcome == OUTCOME_DECLINED && row->verify_reason && *row->verify_reason;
}

bool row_differs(const Row *row) {
    return row->verified == VERIFIED_DIFFERS || row_was_refused(row);
}

bool row_holds_wrong_c(const Row *row) {
    return row->verified == VERIFIED_DIFFERS && row->outcome != OUTCOME_MATCH;
}

const char *row_standing(Arena *arena, const Row *row) {
    return row_is_scored(row) ? arena_format(arena, "%u/%u", row->score, row->max_score)
                              : outcome_names[row->outcome];
}

const char *row_loops_word(const Row *row) {
    return row->loops ? "yes" : *row->source_hash ? "no" : "unknown";
}
