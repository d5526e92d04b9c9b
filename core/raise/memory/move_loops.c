/* The loop that a compiler unrolls for a large struct assignment: one block that copies a few
 * words and steps two pointers, until one of them is a constant distance from where it began. */
#include "raise/common/diamond.h"
#include "raise/memory/moves.h"

enum { MIN_WORDS = 3, MAX_WORDS = 8, FARTHEST = 128 };

typedef struct {
    Block *block;
    const Edge *entry, *back, *exit;
    int64_t step, size;
    int64_t biases[2]; /* from each parameter to the first word that is copied */
    bool is_in_order;
} CopyLoop;

/* How many bytes the loop covers. Each of its two parameters moves on by the same step. */
static bool find_bounds(CopyLoop *loop, const Value *test) {
    const Values *params = &loop->block->params;
    if (!constant_between(loop->back->args.items[0], params->items[0], 1, &loop->step) ||
        loop->step < 4 * MIN_WORDS || loop->step > 4 * MAX_WORDS ||
        !differs_by(loop->back->args.items[1], params->items[1], loop->step))
        return false;
    for (int i = 0; i < 2; i++)
        for (int side = 0; side < 2; side++)
            if (same_value(operand(test, side), loop->back->args.items[i]) &&
                constant_between(operand(test, !side), loop->entry->args.items[i], 1, &loop->size))
                return loop->size > 0 && loop->size % loop->step == 0;
    return false;
}

static bool find_loop(Block *block, CopyLoop *loop) {
    if (block->params.count != 2 || block->preds.count != 2 || block->last->op != OP_BRANCH)
        return false;
    const Value *test = operand(block->last, 0);
    int back = test->op == OP_EQ;
    const Block *before = block->preds.items[block->preds.items[0] == block];
    *loop = (CopyLoop){block, ir_edge_to(before, block), &block->edges.items[back],
                       &block->edges.items[!back], .step = 0};
    return op_is_equality(test->op) && before != block && loop->back->to == block && find_bounds(loop, test);
}

/* Of an access through each of the two parameters. */
static bool find_offsets(const CopyLoop *loop, const Value *first, const Value *second, int64_t offsets[2]) {
    return span_distance((Span){loop->block->params.items[0], 0, 0}, span_of(first), &offsets[0]) &&
           span_distance((Span){loop->block->params.items[1], 0, 0}, span_of(second), &offsets[1]);
}

/* Whether the block's only effects copy one step's words from one parameter to the other. */
static bool copies_one_step(CopyLoop *loop, int to) {
    int64_t offsets[2], lowest = INT64_MAX, apart = 0;
    uint64_t words = 0;
    loop->is_in_order = true;
    for (const Value *value = loop->block->first; value != loop->block->last; value = value->next) {
        const Value *load = copied_load(value);
        if (value->op == OP_LOAD && (value->use_count != 1 || copied_load(value->uses->user) != value))
            return false;
        if (!ir_has_effect(value))
            continue;
        if (!load || load->width != 4 || !find_offsets(loop, to ? load : value, to ? value : load, offsets) ||
            (words && offsets[1] - offsets[0] != apart) || offsets[0] % 4 || llabs(offsets[0]) >= FARTHEST)
            return false;
        uint64_t word = UINT64_C(1) << (offsets[0] + FARTHEST) / 4;
        loop->is_in_order &= word > words;
        words |= word;
        apart = offsets[1] - offsets[0];
        lowest = MIN(lowest, offsets[0]);
    }
    loop->biases[0] = lowest;
    loop->biases[1] = words ? lowest + apart : 0;
    return words && loop->step % 4 == 0 &&
           words >> __builtin_ctzll(words) == (UINT64_C(1) << loop->step / 4) - 1;
}

static Span side_of(const CopyLoop *loop, int index) {
    return (Span){loop->entry->args.items[index], loop->biases[index], loop->size};
}

static bool keeps_its_order(const Lift *lift, const CopyLoop *loop) {
    int waiting = 0;
    EACH_OP (value, loop->block) {
        waiting += (value->op == OP_LOAD) - (value->op == OP_STORE);
        if (waiting > 1)
            return false;
    }
    return loop->is_in_order && behaves(lift, BEHAVIOUR_COPIES_IN_ORDER);
}

/* What remains of the block computes the pointers as the last round left them. */
static void replace_loop(Function *function, const CopyLoop *loop, int to, Values *jumps) {
    Block *block = loop->block;
    Value *const *starts = loop->entry->args.items;
    EACH_OP (value, block)
        if (value->op == OP_STORE)
            ir_remove(value);
    Value *place = block->first, *move = emit_as(function, place, OP_MOVE, CLASS_NONE, NULL, NULL);
    become_move(function, move, side_of(loop, to), side_of(loop, !to), 4);
    for (int i = 0; i < 2; i++)
        ir_replace(block->params.items[i],
                   emit_with_constant(function, place, OP_ADD, starts[i], loop->size - loop->step));
    Value *arrival = block->preds.items[block->preds.items[0] == block]->last;
    jump_instead(function, block, *loop->exit, jumps);
    if (arrival->op == OP_JUMP)
        PUSH(function->arena, *jumps, arrival);
}

void raise_copy_loops(Lift *lift, Function *function) {
    Values jumps = {0};
    EACH (i, function->loops) {
        CopyLoop loop;
        if (!find_loop(function->loops.items[i]->header, &loop))
            continue;
        int to = !copies_one_step(&loop, 0);
        if (copies_one_step(&loop, to) && !varies(lift, &struct_copy, loop.block->last->at) &&
            may_be_assignment(lift, function,
                              (Sides){side_of(&loop, 0), side_of(&loop, 1), keeps_its_order(lift, &loop)}))
            replace_loop(function, &loop, to, &jumps);
    }
    join_folded(function, &jumps);
}
