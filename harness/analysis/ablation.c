/* Ablations are measured against a control run by this build with nothing off. So whatever has
 * changed since the stored run was made is never laid at a gate's door. */
#include "analysis/ablation.h"

#include "analysis/compare.h"
#include "corpus/callers.h"
#include "run/execute.h"
#include "util/message.h"

static Rows all_suspects(const Run *run, Ablation *const *ablations, int count) {
    bool *suspected = NEW_ARRAY(run->arena, bool, run->rows.count);
    for (int index = 0; index < count; index++)
        EACH (suspect, ablations[index]->suspects)
            suspected[ablations[index]->suspects.items[suspect] - run->rows.items] = true;
    Rows rows = {0};
    EACH (index, run->rows)
        if (suspected[index])
            PUSH(run->arena, rows, &run->rows.items[index]);
    return rows;
}

static void warn_of_drift(const Run *run, const Run *control, Rows rows) {
    long drifted = 0;
    EACH (index, rows)
        drifted += change_between(rows.items[index], run_find(control, rows.items[index]->id)) != UNMOVED;
    if (drifted)
        warn_user("%ld row%s no longer give the result in %s; ablations are measured against this build's, "
                  "but the sites are the stored run's",
                  drifted, plural(drifted), run->folder);
}

/* A run is NULL where there was nothing to run. */
static Names those_matching(Arena *arena, Names ids, const Run *run, bool matches) {
    Names those = {0};
    EACH (index, ids)
        if (run_matches(run, ids.items[index]) == matches)
            PUSH(arena, those, ids.items[index]);
    return those;
}

/* Gives the other side the winners of those rows that match on one side. */
static const Run *replayed(Arena *arena, const Plan *plan, Names ids, const Run *matching,
                           const char *disable) {
    ids = those_matching(arena, ids, matching, true);
    return ids.count && plan->options.mode == MODE_RANKED ? rerun_winners(arena, plan, matching, ids, disable)
                                                          : NULL;
}

/* A match that both sides can spell is neither lost nor gained. Trying the control's winner first also saves
 * its search. */
static void measure(const Run *run, const Plan *plan, const Run *control, Ablation *ablation) {
    Arena *scratch = lb_arena_new();
    Names ids = row_ids(scratch, ablation->suspects);
    if (plan->options.mode == MODE_RANKED && !ablation->is_thorough)
        ids = rerun_disturbed(scratch, plan, control, ids, ablation->name);
    const Run *kept = replayed(scratch, plan, ids, control, ablation->name);
    Names open = ablation->is_thorough ? ids : those_matching(scratch, ids, kept, false);
    const Run *ablated = open.count ? rerun(scratch, plan, open, ablation->name) : NULL;
    const Run *lucky = replayed(scratch, plan, those_matching(scratch, open, control, false), ablated, NULL);
    EACH (index, ids) {
        const Row *row = run_find(run, ids.items[index]);
        const Row *after = run_find(names_hold_sorted(open, row->id) ? ablated : kept, row->id);
        Change change = change_between(run_find(control, row->id), after);
        if (change != UNMOVED)
            PUSH(run->arena, ablation->moved, row);
        if (change == LOST && !run_matches(kept, row->id))
            PUSH(run->arena, ablation->lost, row);
        if (change == GAINED && !run_matches(lucky, row->id))
            PUSH(run->arena, ablation->gained, row);
    }
    lb_arena_free(scratch);
}

void ablate(const Run *run, Ablation *const *ablations, int count, int jobs) {
    Rows rows = all_suspects(run, ablations, count);
    if (!rows.count)
        return;
    Names ids = row_ids(run->arena, rows);
    Plan plan = rerun_plan(run->arena, run, ids, jobs);
    const Run *control = rerun(run->arena, &plan, ids, NULL);
    warn_of_drift(run, control, rows);
    /* Asked here, the callers are found once, and not by each worker of each run. */
    EACH (index, plan.jobs)
        routine_callers(plan.jobs.items[index].routine);
    for (int index = 0; index < count; index++) {
        Ablation *ablation = ablations[index];
        if (!ablation->suspects.count)
            continue;
        note("ablating %s (%d of %d) on %d row%s", ablation->name, index + 1, count, ablation->suspects.count,
             plural(ablation->suspects.count));
        measure(run, &plan, control, ablation);
    }
}
