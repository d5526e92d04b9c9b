/* A search can often bend C until the wrong compiler matches, so the primaries are the better witness. A
 * unit's own target goes first, and what it misses is offered to the others. Only one whose primaries come
 * nearer over the whole sample goes on to a search against it. */
#include "run/detect.h"

#include "process/scratch.h"
#include "run/pool.h"
#include "store/run.h"
#include "util/message.h"

enum {
    FIRST_SAMPLE = 10,
    FULL_SAMPLE = 20,
    MISSES_OFFERED = 4,
    SCOUT_UNITS = 6,
    FARTHEST = 1000,
    /* Every compiler agrees on a shorter function, and a longer one is often missed whatever the compiler. */
    TELLING_BYTES = 40,
    LARGE_BYTES = 256
};

typedef struct {
    bool is_wanted, is_done;
    int distance; /* the share of instructions that differ, up to FARTHEST */
    int candidates;
} Trial;

/* Over the functions that a target has been tried on. */
typedef struct {
    int tried, matched, distance, candidates;
} Tally;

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

static Trial *trial_at(const Detector *detector, int target, int unit, int position) {
    return &detector->trials[target][detector->samples[unit].items[position]];
}

static void want(Detector *detector, int target, int unit, int position) {
    Target *chosen = detector->targets.items[target];
    Trial *trial = trial_at(detector, target, unit, position);
    trial->is_wanted = !trial->is_done && chosen->isa == lb_object_isa(detector->units.items[unit].object) &&
                       !target_missing(detector->arena, chosen);
}

static Trial trial_of(const Row *row) {
    int distance = row_is_scored(row)
                       ? (int)((row->score * FARTHEST + row->max_score - 1) / MAX(row->max_score, 1))
                       : FARTHEST;
    return (Trial){.is_done = true, .distance = distance, .candidates = (int)row->candidates};
}

static void run_wanted(Detector *detector, Mode mode) {
    Arena *arena = detector->arena;
    Plan plan = {.options = detector->options};
    VEC(Trial *) wanted = {0};
    plan.options.mode = mode;
    plan.options.verification = VERIFY_NONE;
    EACH (target, detector->targets)
        EACH (index, detector->projects[target]->routines)
            if (detector->trials[target][index].is_wanted) {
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
        *wanted.items[index] = trial_of(run_find(run, plan.jobs.items[index].id));
}

/* Of the first target, over what the second has been tried on. */
static Tally tally(const Detector *detector, int target, int over, int unit) {
    Tally sum = {0};
    EACH (position, detector->samples[unit]) {
        const Trial *trial = trial_at(detector, target, unit, position);
        if (!trial_at(detector, over, unit, position)->is_done)
            continue;
        sum.tried++;
        sum.matched += trial->is_done && !trial->distance;
        sum.distance += trial->is_done ? trial->distance : FARTHEST;
        sum.candidates += trial->distance ? 0 : trial->candidates;
    }
    return sum;
}

static int own_target(Detector *detector, int unit) {
    return target_index(detector, detector->units.items[unit].target);
}

static bool comes_nearer(Detector *detector, int target, int unit) {
    Tally rival = tally(detector, target, target, unit),
          own = tally(detector, own_target(detector, unit), target, unit);
    return rival.distance < own.distance && rival.matched >= own.matched;
}

static void want_first_sample(Detector *detector, int unit) {
    EACH (target, detector->targets)
        if (target == own_target(detector, unit) || comes_nearer(detector, target, unit))
            for (int position = 0; position < MIN(FIRST_SAMPLE, detector->samples[unit].count); position++)
                want(detector, target, unit, position);
}

static void offer_misses(Detector *detector, int unit) {
    for (int position = 0, offered = 0; position < MIN(FIRST_SAMPLE, detector->samples[unit].count);
         position++) {
        const Trial *own = trial_at(detector, own_target(detector, unit), unit, position);
        if ((own->distance || !own->is_done) && offered++ < MISSES_OFFERED)
            EACH (target, detector->targets)
                want(detector, target, unit, position);
    }
}

/* The primaries have had their say, so all that is kept of them is their matches. */
static void want_contest(Detector *detector, int unit) {
    bool *contends = NEW_ARRAY(detector->arena, bool, detector->targets.count);
    int own = own_target(detector, unit);
    contends[own] = !tally(detector, own, own, unit).matched; /* or it would look like a wrong target */
    EACH (target, detector->targets)
        if (comes_nearer(detector, target, unit))
            contends[target] = contends[own] = true;
    EACH (target, detector->targets)
        EACH (position, detector->samples[unit]) {
            Trial *trial = trial_at(detector, target, unit, position);
            if (contends[target] ? trial->distance > 0 : target != own)
                *trial = (Trial){0};
            if (contends[target])
                want(detector, target, unit, position);
        }
}

/* More matches win, and then matches that took less search. */
static bool beats(Tally one, Tally other) {
    return one.matched != other.matched ? one.matched > other.matched : one.candidates < other.candidates;
}

static Evidence decide(Detector *detector, int unit) {
    int own = own_target(detector, unit), best = own, second = -1;
    EACH (target, detector->targets) {
        Tally rival = tally(detector, target, target, unit);
        if (target == own || !rival.tried)
            continue;
        if (beats(rival, tally(detector, best, best, unit))) {
            second = best;
            best = target;
        } else if (second < 0 || beats(rival, tally(detector, second, second, unit))) {
            second = target;
        }
    }
    detector->units.items[unit].target = detector->targets.items[best];
    Tally winner = tally(detector, best, best, unit);
    return (Evidence){winner.tried, winner.matched, second < 0 ? NULL : detector->targets.items[second],
                      second < 0 ? 0 : tally(detector, second, second, unit).matched};
}

/* Of every so many units, from the first on. */
static void hold_trials(Detector *detector, int step) {
    void (*const rounds[])(Detector *, int) = {want_first_sample, offer_misses, want_first_sample,
                                               want_contest};
    for (int round = 0; round < COUNT(rounds); round++) {
        for (int unit = 0; unit < detector->units.count; unit += step)
            rounds[round](detector, unit);
        run_wanted(detector, rounds[round] == want_contest ? MODE_RANKED : MODE_PRIMARY);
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
    EACH (target, detector->targets) {
        best = votes[target] > votes[best] ? target : best;
        memset(detector->trials[target], 0,
               sizeof(Trial) * (size_t)detector->projects[target]->routines.count);
    }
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
