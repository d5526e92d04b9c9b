/* A unit's own target goes first. Only what it misses is offered to the others, and only those that match
 * some of that are compared with it, on a larger sample. */
#include "run/detect.h"

#include "process/scratch.h"
#include "run/pool.h"
#include "store/run.h"
#include "util/message.h"

#include <stdlib.h>

enum {
    FIRST_SAMPLE = 8,
    FULL_SAMPLE = 32,
    MISSES_OFFERED = 3,
    SCOUT_UNITS = 6,
    RIVAL_BUDGET = 16,
    /* Every compiler agrees on a shorter function, and a longer one is often missed whatever the compiler. */
    TELLING_BYTES = 40,
    LARGE_BYTES = 256
};

typedef enum { UNTRIED, WANTED, MISSED, MATCHED } Trial;
typedef VEC(int) Indices;

typedef struct {
    Arena *arena;
    RunOptions options;
    Units units;
    Targets targets;
    const Project **projects; /* by target. Their routines are in one order */
    Trial **trials;           /* by target, then by routine */
    Indices *samples;         /* by unit: routines, the most telling first */
} Detector;

static int target_index(Detector *detector, Target *target) {
    EACH (index, detector->targets)
        if (!strcmp(detector->targets.items[index]->name, target->name))
            return index;
    PUSH(detector->arena, detector->targets, target);
    return detector->targets.count - 1;
}

static int compare_telling(const void *left_item, const void *right_item, void *routines) {
    int left = *(const int *)left_item, right = *(const int *)right_item;
    uint32_t sizes[] = {((Routine *)routines)[left].symbol.size, ((Routine *)routines)[right].symbol.size};
    for (int side = 0; side < COUNT(sizes); side++)
        sizes[side] = sizes[side] < TELLING_BYTES ? LARGE_BYTES - sizes[side] : sizes[side];
    return sizes[0] != sizes[1] ? (sizes[0] > sizes[1]) - (sizes[0] < sizes[1]) : left - right;
}

static void take_samples(Detector *detector, const Unit *first_unit) {
    const Project *project = detector->projects[detector->targets.count - 1];
    detector->samples = NEW_ARRAY(detector->arena, Indices, detector->units.count);
    EACH (index, project->routines)
        PUSH(detector->arena, detector->samples[project->routines.items[index].unit - first_unit], index);
    EACH (unit, detector->units) {
        Indices *sample = &detector->samples[unit];
        if (sample->count)
            qsort_r(sample->items, (size_t)sample->count, sizeof(int), compare_telling,
                    project->routines.items);
        while (sample->count > FULL_SAMPLE ||
               (sample->count > 1 && project->routines.items[LAST(*sample)].symbol.size > LARGE_BYTES))
            sample->count--;
    }
}

static void open_projects(Detector *detector) {
    Arena *arena = detector->arena;
    detector->projects = NEW_ARRAY(arena, const Project *, detector->targets.count);
    detector->trials = NEW_ARRAY(arena, Trial *, detector->targets.count);
    Units copy = detector->units;
    EACH (target, detector->targets) {
        copy.items = arena_copy(arena, copy.items, sizeof(Unit) * (size_t)copy.count);
        EACH (unit, copy) {
            copy.items[unit].target = detector->targets.items[target];
            copy.items[unit].context = NULL;
        }
        detector->projects[target] = project_new(arena, "detect", copy, NULL);
        detector->trials[target] = NEW_ARRAY(arena, Trial, detector->projects[target]->routines.count);
    }
    take_samples(detector, copy.items);
}

static void want(Detector *detector, int target, int unit, int position) {
    Target *chosen = detector->targets.items[target];
    Trial *trial = &detector->trials[target][detector->samples[unit].items[position]];
    if (*trial == UNTRIED && chosen->isa == lb_object_isa(detector->units.items[unit].object) &&
        !target_missing(detector->arena, chosen))
        *trial = WANTED;
}

static void run_wanted(Detector *detector, uint32_t budget) {
    Arena *arena = detector->arena;
    Plan plan = {.options = detector->options};
    VEC(Trial *) wanted = {0};
    plan.options.budget = budget;
    EACH (target, detector->targets)
        EACH (index, detector->projects[target]->routines)
            if (detector->trials[target][index] == WANTED) {
                PUSH(arena, plan.jobs, job_new(arena, &detector->projects[target]->routines.items[index]));
                PUSH(arena, wanted, &detector->trials[target][index]);
            }
    if (!wanted.count)
        return;
    const char *folder = scratch_path(arena, "detect");
    RunWriter *writer = writer_open(arena, folder, plan.settings, WRITE_REPLACE);
    if (!pool_run(arena, &plan, writer)) {
        stop_if_asked();
        fail("the search for the compiler was cut short");
    }
    writer_finish(writer);
    const Run *run = run_open(arena, folder);
    EACH (index, wanted)
        *wanted.items[index] =
            run_find(run, plan.jobs.items[index].id)->outcome == OUTCOME_MATCH ? MATCHED : MISSED;
}

static int count_trials(const Detector *detector, int target, int unit, Trial kind) {
    int count = 0;
    EACH (position, detector->samples[unit])
        count += detector->trials[target][detector->samples[unit].items[position]] == kind;
    return count;
}

static int own_target(Detector *detector, int unit) {
    return target_index(detector, detector->units.items[unit].target);
}

static void want_first_sample(Detector *detector, int unit) {
    for (int position = 0; position < MIN(FIRST_SAMPLE, detector->samples[unit].count); position++)
        want(detector, own_target(detector, unit), unit, position);
}

static void offer_misses(Detector *detector, int unit) {
    const Trial *own = detector->trials[own_target(detector, unit)];
    for (int position = 0, offered = 0; position < MIN(FIRST_SAMPLE, detector->samples[unit].count);
         position++)
        if (own[detector->samples[unit].items[position]] != MATCHED && offered++ < MISSES_OFFERED)
            EACH (target, detector->targets)
                want(detector, target, unit, position);
}

static void want_full_sample(Detector *detector, int unit) {
    int own = own_target(detector, unit);
    EACH (target, detector->targets)
        if (target != own && count_trials(detector, target, unit, MATCHED))
            EACH (position, detector->samples[unit]) {
                want(detector, target, unit, position);
                want(detector, own, unit, position);
            }
}

static Evidence decide(Detector *detector, int unit) {
    int best = own_target(detector, unit), second = -1;
    EACH (target, detector->targets) {
        int matched = count_trials(detector, target, unit, MATCHED);
        if (matched > count_trials(detector, best, unit, MATCHED)) {
            second = best;
            best = target;
        } else if (target != best &&
                   matched > (second < 0 ? 0 : count_trials(detector, second, unit, MATCHED))) {
            second = target;
        }
    }
    detector->units.items[unit].target = detector->targets.items[best];
    Evidence evidence = {.matched = count_trials(detector, best, unit, MATCHED)};
    evidence.tried = evidence.matched + count_trials(detector, best, unit, MISSED);
    if (second >= 0) {
        evidence.rival = detector->targets.items[second];
        evidence.rival_matched = count_trials(detector, second, unit, MATCHED);
    }
    return evidence;
}

/* Of every so many units. */
static void hold_trials(Detector *detector, int step) {
    void (*const rounds[])(Detector *, int) = {want_first_sample, offer_misses, want_full_sample};
    for (int round = 0; round < COUNT(rounds); round++) {
        for (int unit = 0; unit < detector->units.count; unit += step)
            rounds[round](detector, unit);
        run_wanted(detector, rounds[round] == offer_misses ? RIVAL_BUDGET : detector->options.budget);
    }
}

static void start_from_scouts(Detector *detector) {
    int step = (detector->units.count + SCOUT_UNITS - 1) / SCOUT_UNITS, best = 0;
    hold_trials(detector, step);
    int *votes = NEW_ARRAY(detector->arena, int, detector->targets.count);
    for (int unit = 0; unit < detector->units.count; unit += step) {
        int matched = decide(detector, unit).matched;
        votes[own_target(detector, unit)] += matched;
    }
    EACH (target, detector->targets)
        best = votes[target] > votes[best] ? target : best;
    EACH (unit, detector->units)
        if (votes[best] &&
            detector->targets.items[best]->isa == lb_object_isa(detector->units.items[unit].object))
            detector->units.items[unit].target = detector->targets.items[best];
}

Evidence *detect_targets(Arena *arena, Units units, Targets candidates, bool are_guesses,
                         RunOptions options) {
    Detector detector = {.arena = arena, .options = options, .units = units};
    if (options.cache_folder && !folder_try_make(options.cache_folder))
        detector.options.cache_folder = NULL;
    EACH (unit, units)
        own_target(&detector, unit);
    EACH (index, candidates)
        if (!target_missing(arena, candidates.items[index]))
            target_index(&detector, candidates.items[index]);
    open_projects(&detector);
    if (are_guesses)
        start_from_scouts(&detector);
    hold_trials(&detector, 1);
    Evidence *evidence = NEW_ARRAY(arena, Evidence, units.count);
    EACH (unit, units)
        evidence[unit] = decide(&detector, unit);
    return evidence;
}
