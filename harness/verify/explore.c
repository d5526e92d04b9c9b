/* Chooses inputs. */
#include "verify/explore.h"

enum {
    FRESH_INPUTS = 10,
    LEAST_REMIXES = 24,
    REMIXES_A_SAMPLE = 2,
    BRANCH_TRIES = 24,
    BOUND_TRIES = 4,
    KEPT_CELLS = 1024,
    SAW_BOTH_WAYS = SAW_TAKEN | SAW_UNTAKEN,
    SAW_BOUND = SAW_EQUAL | SAW_JUST_BELOW | SAW_JUST_ABOVE
};

static const Instruction *instruction_at(const Explorer *explorer, uint32_t offset) {
    return &explorer->bench->program.images[REFERENCE].instructions[offset / 2];
}

static uint32_t roll(Explorer *explorer, int bound) {
    return input_random(&explorer->bench->input, (uint32_t)bound);
}

void explorer_open(Explorer *explorer, Bench *bench) {
    Arena *arena = bench->program.arena;
    uint32_t size = bench->program.images[REFERENCE].function->size;
    *explorer = (Explorer){.bench = bench,
                           .seen = arena_alloc(arena, size / 2 + 1),
                           .goal_at = NEW_ARRAY(arena, int, size / 2 + 1)};
    for (uint32_t offset = 0; offset < size; offset += 2)
        explorer->blocks += instruction_at(explorer, offset)->starts_block;
}

Cells cells_copy(Arena *arena, const Cells *cells) {
    Cells copy = {NEW_ARRAY(arena, Cell, cells->count + 1), cells->count, cells->count + 1};
    EACH (i, *cells)
        copy.items[i] = cells->items[i];
    return copy;
}

static bool cover(Explorer *explorer, const Execution *run) {
    bool is_new = false;
    EACH (i, run->visited) {
        uint32_t offset = run->visited.items[i];
        uint8_t *seen = &explorer->seen[offset / 2];
        explorer->covered_blocks += !*seen && instruction_at(explorer, offset)->starts_block;
        is_new |= (run->seen[offset / 2] & ~*seen) != 0;
        *seen |= run->seen[offset / 2];
    }
    return is_new;
}

static bool reaches_new_decision(const Explorer *explorer, const Execution *run) {
    EACH (i, run->decisions)
        if (!explorer->goal_at[run->decisions.items[i].offset / 2])
            return true;
    return false;
}

void explorer_learn(Explorer *explorer, const Execution *reference, bool agreed) {
    Arena *arena = explorer->bench->program.arena;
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
        } else if (agreed) {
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
    if (explorer->covered_blocks < explorer->blocks && goal->decision.guards_table)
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
        for (int size = cell->size; size; size /= 2) {
            uint32_t mask = size_mask(size), value = operand >> shift;
            bool fits =
                operand == value << shift && (value <= mask || value == sign_extended(value, 8 * size));
            if (fits && !((cell->value ^ value) & mask)) {
                cell->value = blend(cell->value, (other >> shift) + step, mask);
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
static Cell *pick_cell(Explorer *explorer, int count) {
    int parameters = MIN(count, explorer->bench->self.params.count);
    if (parameters && !roll(explorer, 5))
        return &explorer->next.items[roll(explorer, parameters)];
    int reach = roll(explorer, 4) ? 1 + (int)roll(explorer, 4) : count;
    return &explorer->next.items[count - 1 - (int)roll(explorer, MIN(reach, count))];
}

static void nudge(Explorer *explorer, const Goal *goal, Cell *cell) {
    const Decision *decision = &goal->decision;
    uint32_t gap = decision->second - decision->first + aim(explorer, goal);
    if (!(decision->first & 0xffff) && !(decision->second & 0xffff))
        gap = sign_extended(gap >> 16, 16);
    switch (goal->tries < 2 || (decision->guards_table && roll(explorer, 4)) ? 0 : roll(explorer, 9)) {
    case 0:
    case 1: cell->value += gap; break;
    case 2: cell->value -= gap; break;
    case 3: cell->value += gap << (roll(explorer, 2) ? 8 : roll(explorer, 17)); break;
    case 4: cell->value = 0; break;
    case 5: cell->value = ~cell->value; break;
    case 6: cell->value ^= 1U << roll(explorer, 8 * cell->size); break;
    default: cell->value = input_draw(&explorer->bench->input, cell);
    }
}

static void pursue(Explorer *explorer, Goal *goal) {
    int count = MIN(goal->decision.cells_read, explorer->next.count);
    bool substitutes = goal->tries < 3 || roll(explorer, 2);
    if (count && !(substitutes && substitute_operand(explorer, goal, count)))
        nudge(explorer, goal, pick_cell(explorer, count));
    goal->tries++;
}

/* A block first reached with zeros would hide most faults, so kept inputs are partly drawn again. */
static void remix(Explorer *explorer) {
    int odds = 2 + (int)roll(explorer, 4), kept = 0;
    EACH (i, explorer->next)
        if (roll(explorer, odds))
            explorer->next.items[kept++] = explorer->next.items[i];
    explorer->next.count = kept;
}

static void start_from(Explorer *explorer, int sample) {
    const Cells *cells = &explorer->samples.items[sample];
    EACH (i, *cells)
        PUSH(explorer->bench->program.arena, explorer->next, cells->items[i]);
}

bool explorer_next(Explorer *explorer) {
    Input *input = &explorer->bench->input;
    int samples = explorer->samples.count;
    Goal *goal = input->number < FRESH_INPUTS || input->number % 4 == 0 ? NULL : least_tried_goal(explorer);
    explorer->next.count = 0;
    if (goal) {
        start_from(explorer, goal->sample);
        pursue(explorer, goal);
    } else if (input->number >= FRESH_INPUTS) {
        if (explorer->remixes++ >= LEAST_REMIXES + REMIXES_A_SAMPLE * samples && !least_tried_goal(explorer))
            return false;
        if (samples && roll(explorer, 4)) {
            start_from(explorer, explorer->remixes % samples);
            remix(explorer);
        }
    }
    input_begin(input, explorer->next.items, explorer->next.count);
    return true;
}
