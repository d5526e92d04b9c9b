/* Ablations are measured against a control run by this build with nothing off. So whatever has
 * changed since the stored run was made is never laid at a gate's door. */
#include "analysis/ablation.h"

#include "analysis/compare.h"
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

static void measure(const Run *run, const Plan *plan, const Run *control, Ablation *ablation) {
    Arena *scratch = lb_arena_new();
    Names ids = row_ids(scratch, ablation->suspects);
    names_sort(ids);
    if (plan->options.mode == MODE_RANKED && !ablation->is_thorough)
        ids = rerun_disturbed(scratch, plan, control, ids, ablation->name);
    const Run *ablated = ids.count ? rerun(scratch, plan, ids, ablation->name) : NULL;
    EACH (index, ids) {
        const Row *row = run_find(run, ids.items[index]);
        const Row *before = run_find(control, row->id), *after = run_find(ablated, row->id);
        Change change = change_between(before, after);
        if (change != UNMOVED)
            PUSH(run->arena, ablation->moved, row);
        if (change == LOST)
            PUSH(run->arena, ablation->lost, row);
        if (change == GAINED)
            PUSH(run->arena, ablation->gained, row);
    }
    lb_arena_free(scratch);
}

void ablate(const Run *run, Ablation *const *ablations, int count, int jobs) {
    Rows rows = all_suspects(run, ablations, count);
    if (!rows.count)
        return;
    Names ids = row_ids(run->arena, rows);
    names_sort(ids);
    Plan plan = rerun_plan(run->arena, run, ids, jobs);
    const Run *control = rerun(run->arena, &plan, ids, NULL);
    warn_of_drift(run, control, rows);
    for (int index = 0; index < count; index++) {
        Ablation *ablation = ablations[index];
        if (!ablation->suspects.count)
            continue;
        note("ablating %s (%d of %d) on %d row%s", ablation->name, index + 1, count, ablation->suspects.count,
             plural(ablation->suspects.count));
        measure(run, &plan, control, ablation);
    }
}
