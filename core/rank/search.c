/* The search as its caller sees it: a state machine that proposes candidates and takes their scores. */
#include "rank/choices.h"
#include "rank/course.h"
#include "rank/hints.h"
#include "rank/lessons.h"
#include "rank/result.h"

struct LbSearch {
    Field field;
    Course course;
    const LbResult *census;
    LbStatus status;
    const char *reason, *lost_choices, *obstacles;
};

static const char *first_lost(Arena *arena, const Sites *wanted, const Sites *taken) {
    EACH (i, *wanted)
        if (!site_find(taken, &wanted->items[i]))
            return arena_format(arena, "the function has no choice %s",
                                choices_name(arena, &(Sites){&wanted->items[i], 1, 1}));
    return NULL;
}

static void replay(LbSearch *search, const char *name) {
    Arena *keep = search->field.row.keep;
    Sites wanted = {0};
    search->lost_choices = choices_read(keep, name, &wanted);
    const Attempt *attempt = wanted.count ? field_lift(&search->field, wanted) : search->field.primary;
    field_enter(&search->field, attempt ? attempt : search->field.primary);
    if (!search->lost_choices)
        search->lost_choices =
            attempt ? first_lost(keep, &wanted, &search->field.entries.items[0].chosen)
                    : arena_format(keep, "these choices together give no C: %s", search->field.last_reason);
}

LbSearch *lb_search_start(const LbRequest *request) {
    Arena *keep = lb_arena_new();
    LbSearch *search = NEW(keep, LbSearch);
    search->field = (Field){.row = {.request = *request, .keep = keep}, .scratch = lb_arena_new()};
    search->course = (Course){.effort = {.field = &search->field, .stand_arena = lb_arena_new()}};
    search->field.primary = row_attempt(&search->field.row, keep, (Sites){0}, "");
    if (bind_hints(search->field.primary))
        search->field.primary = row_attempt(&search->field.row, keep, (Sites){0}, "");
    search->status = search->field.primary->lift.status;
    search->reason = search->field.primary->lift.reason;
    search->census = result_of(keep, search->field.primary);
    if (search->status == LB_LIFTED)
        replay(search, request->choices ? request->choices : "");
    return search;
}

void lb_search_free(LbSearch *search) {
    lb_arena_free(search->field.scratch);
    course_free(&search->course);
    row_free(&search->field.row);
}

size_t lb_search_propose(LbSearch *search, const LbCandidate **candidates) {
    Field *field = &search->field;
    if (search->status != LB_LIFTED)
        return 0;
    if (field->scored == field->candidates.count)
        course_advance(&search->course);
    if (field->scored == field->candidates.count && !search->obstacles)
        search->obstacles = field_bar_defiant(field);
    if (field->scored == field->candidates.count && field->row.request.takes_lessons)
        lessons_propose(field);
    if (field->winner < 0) {
        search->status = LB_DECLINED;
        search->reason = "declarations: only C that goes against the context compiles";
    }
    *candidates = field->candidates.items + field->scored;
    return (size_t)(field->candidates.count - field->scored);
}

void lb_search_accept(LbSearch *search, const LbScore *scores) {
    field_score(&search->field, scores);
}

LbStatus lb_search_status(const LbSearch *search, const char **reason) {
    if (reason)
        *reason = search->reason;
    return search->status;
}

const char *lb_search_lost_choices(const LbSearch *search) {
    return search->lost_choices;
}

const char *lb_search_obstacles(const LbSearch *search) {
    return search->obstacles;
}

size_t lb_search_bugs(const LbSearch *search, const char **first) {
    if (first)
        *first = search->field.first_bug;
    return search->field.bugs;
}

const LbCandidate *lb_search_winner(const LbSearch *search) {
    return search->status == LB_LIFTED ? &search->field.candidates.items[search->field.winner] : NULL;
}

void lb_search_refuse_winner(LbSearch *search) {
    field_refuse_winner(&search->field);
    if (search->field.winner >= 0)
        return;
    search->status = LB_DECLINED;
    search->reason = "every candidate does something else than the reference";
}

bool lb_search_doubt_winner(LbSearch *search, LbDoubt doubt) {
    return field_doubt_winner(&search->field, doubt);
}

size_t lb_search_tried(const LbSearch *search, const LbCandidate **candidates) {
    *candidates = search->field.candidates.items;
    return (size_t)MAX(search->field.scored, MIN(search->field.candidates.count, 1));
}

const char *lb_search_move_log(LbSearch *search) {
    Text log = {.arena = search->field.row.keep};
    EACH (i, search->course.effort.climbs)
        climb_log(search->course.effort.climbs.items[i], &log);
    lessons_log(&search->field, search->course.effort.stand_arena, &log);
    return text_string(&log);
}

size_t lb_search_stages(const LbSearch *search, const LbStage **stages) {
    *stages = search->field.primary->pipeline.stages.items;
    return (size_t)search->field.primary->pipeline.stages.count;
}

uint64_t lb_search_work(const LbSearch *search) {
    return search->field.row.work;
}

size_t lb_search_gates(const LbSearch *search, const LbGateCount **counts) {
    *counts = search->census->gates;
    return search->census->gate_count;
}

const LbResult *lb_search_result(LbSearch *search, const LbCandidate *candidate) {
    Row *row = &search->field.row;
    Sites chosen = search->field.entries.items[candidate - search->field.candidates.items].chosen;
    LbResult *result =
        result_of(row->keep, chosen.count ? row_attempt(row, row->keep, chosen, "") : search->field.primary);
    result->candidate = *candidate;
    return result;
}

const char *lb_search_dump(LbSearch *search, const char *stage) {
    Sites chosen =
        search->status == LB_LIFTED ? search->field.entries.items[search->field.winner].chosen : (Sites){0};
    arena_reset(search->field.scratch);
    const char *dump = row_attempt(&search->field.row, search->field.scratch, chosen, stage)->pipeline.dump;
    return dump ? arena_string(search->field.row.keep, dump) : NULL;
}
