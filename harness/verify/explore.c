/* Chooses inputs. */
#include "verify/explore.h"

enum {
    FRESH_INPUTS = 10,
    LEAST_REMIXES = 36,
    REMIXES_A_SAMPLE = 2,
    LEAST_STEPS = 10000, /* short runs are cheap, so there are more of them */
    BRANCH_TRIES = 24,
    BOUND_TRIES = 7,
    KEPT_CELLS = 1024,
    REPAIRS_IN_A_ROW = 3,
    POINTER_REACH = 0x4000,
    SAW_BOTH_WAYS = SAW_TAKEN | SAW_UNTAKEN,
    SAW_BOUND = SAW_EQUAL | SAW_JUST_BELOW | SAW_JUST_ABOVE
};

static const Instruction *instruction_at(const Explorer *explorer, uint32_t offset) {
    return &explorer->bench->program.images[REFERENCE].instructions[offset / 2];
}

static uint32_t roll(Explorer *explorer, int bound) {
    return input_random(&explorer->bench->input, (uint32_t)bound);
}

static bool is_pointer(const Explorer *explorer, const Cell *cell) {
    return input_role(&explorer->bench->input, cell) == ROLE_POINTER;
}

void explorer_open(Explorer *explorer, Bench *bench) {
    Arena *arena = bench->program.arena;
    uint32_t size = bench->program.images[REFERENCE].code->size;
    *explorer = (Explorer){.bench = bench,
                           .seen = arena_alloc(arena, size / 2 + 1),
                           .was_run = NEW_ARRAY(arena, bool, size / 2 + 1),
                           .goal_at = NEW_ARRAY(arena, int, size / 2 + 1)};
    for (uint32_t offset = 0; offset < size; offset += 2)
        explorer->live += instruction_at(explorer, offset)->is_live;
}

Cells cells_copy(Arena *arena, const Cells *cells) {
    return (Cells){arena_copy(arena, cells->items, sizeof(Cell) * (size_t)cells->count), cells->count,
                   cells->count};
}

static void take_cells(Explorer *explorer, const Cells *cells) {
    explorer->next.count = 0;
    PUSH_ALL(explorer->bench->program.arena, explorer->next, *cells);
}

Explorer explorer_fork(const Explorer *explorer, const Cells *first) {
    Explorer fork;
    explorer_open(&fork, explorer->bench);
    size_t count = explorer->bench->program.images[REFERENCE].code->size / 2;
    memcpy(fork.seen, explorer->seen, count);
    memcpy(fork.was_run, explorer->was_run, count * sizeof(bool));
    fork.covered = explorer->covered;
    fork.visited = explorer->visited;
    fork.plans = FRESH_INPUTS;
    fork.has_first = true;
    take_cells(&fork, first);
    return fork;
}

/* True if something is new. A run with undefined behaviour has seen nothing. */
static bool note_run(Explorer *explorer, uint32_t offset, uint8_t seen) {
    bool is_live = instruction_at(explorer, offset)->is_live, is_new = seen & ~explorer->seen[offset / 2];
    explorer->visited += is_live && !explorer->was_run[offset / 2];
    explorer->covered += is_live && seen && !explorer->seen[offset / 2];
    explorer->was_run[offset / 2] = true;
    explorer->seen[offset / 2] |= seen;
    return is_new;
}

/* Only what the fork's well-defined runs covered, since the others may have been excused. */
void explorer_join(Explorer *explorer, const Explorer *fork) {
    for (uint32_t offset = 0; offset < explorer->bench->program.images[REFERENCE].code->size; offset += 2)
        if (fork->seen[offset / 2])
            note_run(explorer, offset, SAW_RUN);
}

static bool cover(Explorer *explorer, const Execution *run) {
    bool is_new = false;
    EACH (i, run->visited) {
        uint32_t offset = run->visited.items[i];
        is_new |= note_run(explorer, offset, run->is_undefined ? 0 : run->seen[offset / 2]);
    }
    return is_new;
}

static bool reaches_new_decision(const Explorer *explorer, const Execution *run) {
    EACH (i, run->decisions)
        if (!explorer->goal_at[run->decisions.items[i].offset / 2])
            return true;
    return false;
}

/* The word that a stray access most likely went through: the nearest below it, or failing that any. */
static Cell *likely_base(Explorer *explorer, const Execution *run) {
    Cell *best = NULL;
    uint32_t least = POINTER_REACH;
    for (int i = MAX(0, run->stray.cells_read - KEPT_CELLS); i < run->stray.cells_read; i++) {
        Cell *cell = &explorer->next.items[i];
        uint32_t distance = run->stray.address - cell->value;
        if (cell->size < 4 || distance >= POINTER_REACH)
            continue;
        distance = is_pointer(explorer, cell) ? 0 : distance + roll(explorer, 16);
        if (distance <= least) {
            best = cell;
            least = distance;
        }
    }
    return best;
}

/* Prepares the same input again, with a real pointer where a number served as one. */
static bool plan_repair(Explorer *explorer, const Execution *run) {
    if (!run->stray.cells_read || explorer->repairs == REPAIRS_IN_A_ROW)
        return false;
    take_cells(explorer, &explorer->bench->input.cells);
    Cell *base = likely_base(explorer, run);
    if (base)
        base->value = input_pointer(&explorer->bench->input);
    return base != NULL;
}

void explorer_learn(Explorer *explorer, const Execution *reference, bool agreed) {
    Arena *arena = explorer->bench->program.arena;
    explorer->repairs = plan_repair(explorer, reference) ? explorer->repairs + 1 : 0;
    if (!(agreed && cover(explorer, reference)) && !reaches_new_decision(explorer, reference))
        return;
    Cells read = explorer->bench->input.cells;
    read.count = MIN(read.count, KEPT_CELLS);
    PUSH(arena, explorer->samples, cells_copy(arena, &read));
    EACH (i, reference->decisions) {
        Goal goal = {reference->decisions.items[i], explorer->samples.count - 1, 0};
        int *position = &explorer->goal_at[goal.decision.offset / 2];
        if (!*position) {
            PUSH(arena, explorer->goals, goal);
            *position = explorer->goals.count;
        } else if (agreed && !reference->is_undefined) {
            goal.decision.guards_table |= explorer->goals.items[*position - 1].decision.guards_table;
            goal.tries = explorer->goals.items[*position - 1].tries;
            explorer->goals.items[*position - 1] = goal;
        }
    }
}

void explorer_retry(Explorer *explorer) {
    EACH (i, explorer->goals)
        explorer->goals.items[i].tries = 0;
    explorer->remixes = 0;
}

static int tries_allowed(const Explorer *explorer, const Goal *goal) {
    const Probe *probe = &instruction_at(explorer, goal->decision.offset)->probe;
    int seen = explorer->seen[goal->decision.offset / 2];
    if (probe->flow == FLOW_BRANCH && (seen & SAW_BOTH_WAYS) != SAW_BOTH_WAYS)
        return BRANCH_TRIES;
    if (probe->kind != PROBE_COMPARE)
        return 0;
    if (explorer->covered < explorer->live && goal->decision.guards_table)
        return 3 * (int)MIN(probe->constant, 256) + BOUND_TRIES;
    return (seen & SAW_BOUND) == SAW_BOUND ? 0 : BOUND_TRIES;
}

static Goal *least_tried_goal(Explorer *explorer) {
    Goal *best = NULL;
    EACH (i, explorer->goals) {
        Goal *goal = &explorer->goals.items[i];
        if ((!best || goal->tries <= best->tries) && goal->tries < tries_allowed(explorer, goal))
            best = goal;
    }
    return best;
}

/* How far off equality to aim: first at what has not been seen. */
static uint32_t aim(Explorer *explorer, const Goal *goal) {
    int seen = explorer->seen[goal->decision.offset / 2];
    if (goal->decision.guards_table && goal->tries >= BOUND_TRIES)
        return -((uint32_t)goal->tries % (goal->decision.second % 257 + 1));
    if (instruction_at(explorer, goal->decision.offset)->probe.kind != PROBE_COMPARE || goal->tries > 3)
        return roll(explorer, 3) - 1;
    return !(seen & SAW_EQUAL) && goal->tries < 2        ? 0
           : !(seen & SAW_JUST_ABOVE) && goal->tries < 3 ? 1
                                                         : UINT32_MAX;
}

/* The operand may be the cell itself, or the cell shifted up to compare it narrowly. */
static bool substitute(Cell *cell, uint32_t operand, uint32_t other, uint32_t step) {
    for (int shift = 0; shift <= 24; shift += shift ? 8 : 16) {
        for (int size = cell->size; size && (size == 4 || !is_heap(cell->value)); size /= 2) {
            uint32_t mask = size_mask(size), value = operand >> shift;
            bool fits =
                operand == value << shift && (value <= mask || value == sign_extended(value, 8 * size));
            if (fits && !((cell->value ^ value) & mask)) {
                cell->value = blend(cell->value, (other >> shift) + step * (is_heap(other) ? 4 : 1), mask);
                return true;
            }
        }
    }
    return false;
}

static bool substitute_operand(Explorer *explorer, const Goal *goal, int count) {
    const Decision *decision = &goal->decision;
    uint32_t step = aim(explorer, goal);
    bool has_two = instruction_at(explorer, decision->offset)->probe.second || goal->tries > 3;
    for (int i = count - 1; i >= 0; i--) {
        Cell *cell = &explorer->next.items[i];
        if (goal->tries && !roll(explorer, 4))
            continue;
        if (substitute(cell, decision->first, decision->second, step) ||
            (has_two && substitute(cell, decision->second, decision->first, -step)))
            return true;
    }
    return false;
}

/* Mostly one of the last few read, else any, or an argument. */
static Cell *any_cell(Explorer *explorer, int count) {
    int parameters = MIN(count, explorer->bench->self.params.count);
    if (parameters && !roll(explorer, 5))
        return &explorer->next.items[roll(explorer, parameters)];
    int reach = roll(explorer, 4) ? 1 + (int)roll(explorer, 4) : count;
    return &explorer->next.items[count - 1 - (int)roll(explorer, MIN(reach, count))];
}

/* A pointer seldom decides a branch, and moving one loses all that lay behind it. */
static Cell *pick_cell(Explorer *explorer, int count) {
    Cell *cell = any_cell(explorer, count);
    for (int tries = 0; tries < 4 && is_pointer(explorer, cell); tries++)
        cell = any_cell(explorer, count);
    return cell;
}

static void nudge(Explorer *explorer, const Goal *goal, Cell *cell) {
    const Decision *decision = &goal->decision;
    uint32_t gap = decision->second - decision->first + aim(explorer, goal);
    if (!(decision->first & 0xffff) && !(decision->second & 0xffff))
        gap = sign_extended(gap >> 16, 16);
    switch (goal->tries < 2 || (decision->guards_table && roll(explorer, 4)) ? 0 : roll(explorer, 9)) {
    case 0: cell->value += gap; break;
    case 1: cell->value ^= decision->first ^ decision->second; break;
    case 2: cell->value -= gap; break;
    case 3: cell->value += gap << (roll(explorer, 2) ? 8 : roll(explorer, 8 * cell->size)); break;
    case 4: cell->value = 0; break;
    case 5: cell->value = ~cell->value; break;
    case 6: cell->value ^= 1U << roll(explorer, 8 * cell->size); break;
    default: cell->value = input_draw(&explorer->bench->input, cell);
    }
    if (is_pointer(explorer, cell))
        cell->value &= ~3U;
}

static void pursue(Explorer *explorer, Goal *goal) {
    int count = MIN(goal->decision.cells_read, explorer->next.count);
    bool substitutes = goal->tries < 3 || roll(explorer, 2);
    if (count && !(substitutes && substitute_operand(explorer, goal, count)))
        nudge(explorer, goal, pick_cell(explorer, count));
    /* One change alone may turn an earlier branch away from the goal. */
    if (count > 1 && goal->tries > 2 && !roll(explorer, 3))
        nudge(explorer, goal, pick_cell(explorer, count));
    goal->tries++;
}

/* A block first reached with zeros would hide most faults, so kept inputs are partly drawn again. */
static void remix(Explorer *explorer) {
    int count = explorer->next.count, odds = 2 + (int)roll(explorer, MIN(count, 12) / 3 + 1), kept = 0;
    const Cell *surely = count ? pick_cell(explorer, count) : NULL;
    EACH (i, explorer->next) {
        const Cell *cell = &explorer->next.items[i];
        if (cell != surely && roll(explorer, is_pointer(explorer, cell) ? 16 : odds))
            explorer->next.items[kept++] = *cell;
    }
    explorer->next.count = kept;
}

static Cell *any_pointer(Explorer *explorer, const Cell *except) {
    Cell *found = NULL;
    int count = 0;
    EACH (i, explorer->next) {
        Cell *cell = &explorer->next.items[i];
        if (cell != except && is_heap(cell->value) && is_pointer(explorer, cell) && !roll(explorer, ++count))
            found = cell;
    }
    return found;
}

/* Makes two pointers equal, which shows a load that was moved across a store. */
static bool overlap(Explorer *explorer) {
    Cell *first = any_pointer(explorer, NULL), *second = any_pointer(explorer, first);
    if (second)
        second->value = first->value;
    return second != NULL;
}

static bool plan_input(Explorer *explorer) {
    int samples = explorer->samples.count;
    Goal *goal =
        ++explorer->plans < FRESH_INPUTS || explorer->plans % 4 == 0 ? NULL : least_tried_goal(explorer);
    explorer->next.count = 0;
    if (goal) {
        take_cells(explorer, &explorer->samples.items[goal->sample]);
        pursue(explorer, goal);
    } else if (explorer->plans >= FRESH_INPUTS) {
        bool is_thorough = explorer->remixes++ >= LEAST_REMIXES + REMIXES_A_SAMPLE * samples &&
                           explorer->bench->steps >= LEAST_STEPS;
        if (is_thorough && !least_tried_goal(explorer))
            return false;
        if (samples && roll(explorer, 4)) {
            take_cells(explorer, &explorer->samples.items[explorer->remixes % samples]);
            if (roll(explorer, 4) || !overlap(explorer))
                remix(explorer);
        }
    }
    return true;
}

bool explorer_next(Explorer *explorer) {
    if (!explorer->has_first && !explorer->repairs && !plan_input(explorer))
        return false;
    explorer->has_first = false;
    input_begin(&explorer->bench->input, explorer->next.items, explorer->next.count);
    return true;
}
