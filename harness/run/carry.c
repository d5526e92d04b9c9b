#include "run/carry.h"

#include "store/steps.h"
#include "util/message.h"
#include "util/pattern.h"

static bool is_skipped(Arena *arena, const Plan *plan, const char *target) {
    return *settings_get(plan->settings, arena_format(arena, "skipped.%s", target));
}

void carry_note_skipped(Arena *arena, Plan *plan, const Run *earlier) {
    EACH (index, earlier->settings) {
        Setting setting = earlier->settings.items[index];
        const char *target = setting.key + strcspn(setting.key, ".") + (strchr(setting.key, '.') != NULL);
        if (!text_matches(setting.key, "^(compiler|behaviours)\\.") || !is_skipped(arena, plan, target))
            continue;
        const char *key = arena_format(arena, "kept.%s", target),
                   *since = settings_get(earlier->settings, key);
        settings_set(arena, &plan->settings, setting.key, setting.value);
        settings_set(arena, &plan->settings, key, *since ? since : settings_get(earlier->settings, "commit"));
    }
}

void carry_skipped(Arena *arena, const Plan *plan, const Run *earlier, RunWriter *writer) {
    bool *wanted = NEW_ARRAY(arena, bool, earlier->rows.count);
    EACH (index, earlier->rows)
        wanted[index] = is_skipped(arena, plan, earlier->rows.items[index].target);
    writer_add_run(writer, earlier, wanted);
}

void carry_note_reused(Arena *arena, Plan *plan, const Run *earlier) {
    Settings differing = settings_differing(arena, earlier->settings, plan->settings);
    EACH (index, differing)
        if (text_matches(differing.items[index].key, "^(option|compiler|corpus)\\.(?!disable$)"))
            fail("--reuse: %s is of other options, compilers or corpora: %s", earlier->folder,
                 settings_contrast(arena, earlier->settings, plan->settings, differing.items[index].key));
    settings_set(arena, &plan->settings, "reused", settings_get(earlier->settings, "id"));
}

Plan carry_probe(Arena *arena, const Plan *plan, const Run *earlier) {
    Plan probe = *plan;
    probe.options.mode = MODE_LIFT;
    probe.options.verification = VERIFY_NONE;
    probe.jobs.items = arena_copy(arena, plan->jobs.items, sizeof(Job) * (size_t)plan->jobs.count);
    EACH (index, probe.jobs) {
        const Row *row = run_find(earlier, probe.jobs.items[index].id);
        probe.jobs.items[index].choices = row && row_is_scored(row) ? row->variations : NULL;
        probe.jobs.items[index].seed = 0;
    }
    return probe;
}

static bool gives_same(const Result *before, const Result *probed) {
    return before->step_count &&
           (row_is_scored(&before->row) ? !strcmp(before->row.source_hash, probed->row.source_hash)
                                        : before->row.outcome == OUTCOME_DECLINED);
}

static bool is_unchanged(const Result *before, const Result *probed) {
    return gives_same(before, probed) && steps_are_equal(before, probed);
}

/* Another way to the same primary may open choices to the search, but a match has no use for them. */
Names carry_disturbed(Arena *arena, const Run *earlier, const Run *probed) {
    Names ids = {0};
    RunCursor *old = cursor_open(earlier, WITH_STEPS), *new = cursor_open(probed, WITH_STEPS);
    EACH (index, probed->rows) {
        const Row *again = &probed->rows.items[index], *row = run_find(earlier, again->id);
        const Result *before = cursor_read(old, row), *after = cursor_read(new, again);
        if (row->outcome == OUTCOME_MATCH ? !gives_same(before, after) || !steps_end_alike(before, after)
                                          : !is_unchanged(before, after))
            PUSH(arena, ids, again->id);
    }
    cursor_close(old);
    cursor_close(new);
    return ids;
}

void carry_unchanged(Arena *arena, Plan *plan, const Run *earlier, const Run *probed, RunWriter *writer) {
    bool *wanted = NEW_ARRAY(arena, bool, earlier->rows.count);
    RunCursor *old = cursor_open(earlier, WITH_STEPS), *new = cursor_open(probed, WITH_STEPS);
    EACH (index, earlier->rows) {
        const Row *row = &earlier->rows.items[index], *again = run_find(probed, row->id);
        wanted[index] = again && is_unchanged(cursor_read(old, row), cursor_read(new, again));
    }
    cursor_close(old);
    cursor_close(new);
    writer_add_run(writer, earlier, wanted);
    int all = plan->jobs.count;
    plan->jobs.count = 0;
    for (int index = 0; index < all; index++) {
        const Row *row = run_find(earlier, plan->jobs.items[index].id);
        if (!row || !wanted[row - earlier->rows.items])
            plan->jobs.items[plan->jobs.count++] = plan->jobs.items[index];
    }
    note("%d of %d rows have the same primary and winner as in %s, and are not searched again",
         all - plan->jobs.count, all, earlier->folder);
}
