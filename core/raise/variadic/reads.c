/* Follows a cursor through the function, beside the place that a va_list would have reached. Each read ahead
 * of that place takes arguments until it has its own, so reads that were scheduled out of order come right.
 */
#include "ir/edit.h"
#include "raise/common/pattern.h"
#include "raise/variadic/cursor.h"

enum { MOST_SKIPPED = 64 };

typedef struct {
    Position position;
    Value *call;
} Taken;

typedef struct {
    Position reached;
    bool is_known;
} State;

typedef struct {
    Cursors *cursors;
    int size;
    State *entries, *exits; /* by block id */
    Position reached;
    VEC(Taken) taken;
} Walk;

/* Each has a symbol of its own, and so a type of its own. */
static void take(Walk *walk, Value *place, Class cls) {
    Function *function = walk->cursors->function;
    Value *call =
        emit_as(function, place, OP_CALL, cls, emit_frame(function, place, walk->cursors->list), NULL);
    call->symbol = ir_add_symbol(function, (Symbol){.name = "va_arg", .is_code = true, .is_va_arg = true});
    if (!op_is(place->op, ENDS))
        PUSH(function->arena, walk->taken, (Taken){walk->reached, call});
    walk->reached.offset += class_size(cls);
}

static Class class_at(const Walk *walk, Position target, Class read) {
    if (walk->size == 8)
        return CLASS_F64;
    return class_size(read) == 8 && walk->reached.offset == target.offset ? read : CLASS_I64;
}

static void take_next(Walk *walk, Value *place, Position target, Class read) {
    Position *reached = &walk->reached;
    bool packs = behaves(walk->cursors->lift, BEHAVIOUR_PACKS_PAIRS);
    int64_t pair = class_size(read) == 8 ? target.offset : target.pair;
    bool is_pair =
        (target.has_pair || class_size(read) == 8) &&
        (packs ? reached->offset == pair : reached->is_aligned && ((reached->offset + 7) & ~7) == pair);
    reached->offset = is_pair ? pair : reached->offset;
    take(walk, place, is_pair || walk->size == 8 ? class_at(walk, target, read) : CLASS_I32);
}

/* Takes all that lies ahead of the target, and then what is read there, if anything. */
static bool reach(Walk *walk, Value *place, Position target, Class read) {
    Position *reached = &walk->reached;
    if (!have_one_start(*reached, target)) {
        Position edge = {.root = target.root, .offset = target.before};
        if (reached->is_aligned || reached->root != target.root || !reach(walk, place, edge, CLASS_NONE) ||
            reached->offset != target.before)
            return false;
        *reached = (Position){.root = target.root, .is_aligned = true, .before = target.before};
        take(walk, place, class_at(walk, target, read));
    }
    if (target.offset - reached->offset > MOST_SKIPPED)
        return false;
    while (reached->offset < target.offset + class_size(read))
        take_next(walk, place, target, read);
    return true;
}

static bool reach_exactly(Walk *walk, Value *place, Position target) {
    return reach(walk, place, target, CLASS_NONE) && walk->reached.offset == target.offset;
}

static Value *in_class(Function *function, Value *place, Value *value, Class cls) {
    return value->cls == cls ? value : emit_as(function, place, OP_BITCAST, cls, value, NULL);
}

/* What a load reads of an argument, from so many bytes into it; or NULL. */
static Value *part_of(Function *function, Value *load, Value *whole, int64_t inside) {
    if (load->width == 8)
        return !inside && whole->cls == load->cls ? whole : NULL;
    if (inside % 4 != (function->big_endian ? 4 - load->width : 0))
        return NULL;
    if (class_size(whole->cls) == 8)
        whole = emit_as(function, load, (inside < 4) == function->big_endian ? OP_HIGH : OP_LOW, CLASS_I32,
                        in_class(function, load, whole, CLASS_I64), NULL);
    if (load->width == 4)
        return in_class(function, load, whole, load->cls);
    Value *narrow = ir_emit(function, load, load->is_signed ? OP_SEXT : OP_ZEXT, whole, NULL);
    narrow->width = load->width;
    return narrow;
}

static bool position_read(const Walk *walk, const Value *load, Position *position) {
    bool is_known = position_of(walk->cursors, ARG(load, 0), 1, position);
    position->offset += load->imm;
    return is_known;
}

static bool replace_read(Walk *walk, Value *load) {
    Position target;
    if (!position_read(walk, load, &target))
        return false;
    Position word = target;
    word.offset &= ~3;
    /* Failure leaves the arguments that were taken earlier. */
    reach(walk, load, word, load->cls);
    EACH (i, walk->taken) {
        const Taken *taken = &walk->taken.items[i];
        int64_t inside = target.offset - taken->position.offset;
        if (!have_one_start(taken->position, target) || inside < 0 ||
            inside >= class_size(taken->call->cls) || !ir_dominates(taken->call->block, load->block))
            continue;
        Value *part = part_of(walk->cursors->function, load, taken->call, inside);
        if (part) {
            part->home = load->home;
            ir_replace(load, part);
        }
        return part != NULL;
    }
    return false;
}

static bool is_address(const Walk *walk, const Value *value) {
    return walk->cursors->is_address[value->id];
}

/* PowerPC saves its floats apart, so each of its two walks leaves the other's reads. */
static bool is_read(const Walk *walk, const Value *value) {
    return value->op == OP_LOAD && is_address(walk, ARG(value, 0)) &&
           (walk->cursors->list->size == 4 || (value->cls == CLASS_F64) == (walk->size == 8));
}

/* As vprintf is handed the rest. */
static bool hand_on(Walk *walk, Value *call) {
    const Cursors *cursors = walk->cursors;
    for (int i = 0; cursors->list->size == 4 && i < call->args.count; i++) {
        Position target;
        if (!is_address(walk, ARG(call, i)))
            continue;
        if (!position_of(cursors, ARG(call, i), 1, &target) || !reach_exactly(walk, call, target))
            return false;
        ARG(call, i) = emit_as(cursors->function, call, OP_LOAD, CLASS_I32,
                               emit_frame(cursors->function, call, cursors->list), NULL);
        ARG(call, i)->width = 4;
    }
    return true;
}

static const Value *cursor_of(const Walk *walk, const Block *block) {
    EACH (i, block->params)
        if (walk->cursors->units[block->params.items[i]->id])
            return block->params.items[i];
    return NULL;
}

/* Where the cursor of a block stands, less the constant that the code keeps apart from it. */
static bool position_passed(const Walk *walk, const Edge *edge, Position *position) {
    const Value *cursor = cursor_of(walk, edge->to);
    Value *passed = edge->args.items[ir_param_index(cursor)];
    return is_address(walk, passed) == is_address(walk, cursor) &&
           position_of(walk->cursors, passed, walk->cursors->units[cursor->id], position);
}

/* That constant, as the edges from one block show it. */
static int64_t kept_apart(const Walk *walk, const Block *from, const Block *to) {
    Position passed, reached = walk->exits[from->id].reached;
    int64_t apart = INT32_MIN;
    EACH (i, from->edges)
        if (from->edges.items[i].to == to && position_passed(walk, &from->edges.items[i], &passed))
            apart = MAX(apart, have_one_start(passed, reached) ? reached.offset - passed.offset : 0);
    return apart;
}

/* A block with no cursor has to be reached at one place, if it is to read anything. */
static State state_on_entry(const Walk *walk, const Block *block) {
    State state = {{.root = cursor_of(walk, block), .offset = INT32_MIN}, true};
    bool is_first = true, has_cursor = state.reached.root;
    EACH (i, block->preds) {
        const Block *from = block->preds.items[i];
        const State *exit = &walk->exits[from->id];
        if (from->rpo >= block->rpo)
            continue;
        state.is_known &= exit->is_known;
        if (has_cursor)
            state.reached.offset = MAX(state.reached.offset, kept_apart(walk, from, block));
        else if (is_first)
            state.reached = exit->reached;
        else
            state.is_known &=
                have_one_start(state.reached, exit->reached) && state.reached.offset == exit->reached.offset;
        is_first = false;
    }
    return state;
}

static bool walk_block(Walk *walk, const Block *block) {
    State *entry = &walk->entries[block->id];
    *entry = block->index ? state_on_entry(walk, block) : (State){walk->reached, true};
    walk->reached = entry->reached;
    EACH_OP (value, block)
        if (is_read(walk, value) ? !entry->is_known || !replace_read(walk, value)
                                 : value->op == OP_CALL && entry->is_known && !hand_on(walk, value))
            return false;
    walk->exits[block->id] = (State){walk->reached, entry->is_known};
    return true;
}

/* The code may step over an argument without reading it. */
static bool catch_up(Walk *walk, Block *from, int index) {
    const Edge *edge = &from->edges.items[index];
    const State *entry = &walk->entries[edge->to->id], *exit = &walk->exits[from->id];
    Position target = entry->reached;
    if (!entry->is_known)
        return true;
    if (cursor_of(walk, edge->to)) {
        if (!position_passed(walk, edge, &target))
            return false;
        target.offset += entry->reached.offset;
    }
    walk->reached = exit->reached;
    if (!exit->is_known || (have_one_start(target, exit->reached) && target.offset <= exit->reached.offset))
        return exit->is_known && target.offset == exit->reached.offset;
    return reach_exactly(walk, ir_edge_block(walk->cursors->function, from, index)->last, target);
}

bool take_arguments(Cursors *cursors, int64_t first, int size) {
    const Function *function = cursors->function;
    Arena *arena = cursors->lift->arena;
    cursors_reset(cursors);
    Walk walk = {.cursors = cursors,
                 .size = size,
                 .entries = NEW_ARRAY(arena, State, function->block_count),
                 .exits = NEW_ARRAY(arena, State, function->block_count),
                 .reached = {.is_aligned = true, .offset = first}};
    EACH_OPERATION (value, function)
        if (is_read(&walk, value) && !position_read(&walk, value, &(Position){0}))
            return false;
    EACH (i, function->rpo)
        if (!walk_block(&walk, function->rpo.items[i]))
            return false;
    EACH (i, function->rpo)
        EACH (e, function->rpo.items[i]->edges)
            if (!catch_up(&walk, function->rpo.items[i], e))
                return false;
    return true;
}
