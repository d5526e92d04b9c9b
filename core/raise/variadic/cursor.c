#include "raise/variadic/cursor.h"

#include "raise/common/pattern.h"

enum { LARGEST_UNIT = 8, DEEPEST = 64, COUNTED_BITS = 0x38 };

static void mark_address(const Cursors *cursors, const Value *value) {
    if (cursors->is_address[value->id])
        return;
    cursors->is_address[value->id] = true;
    EACH_USE (use, value) {
        Opcode op = use->user->op;
        if (use->param || op == OP_COPY || op == OP_ADD || op == OP_SUB || op == OP_AND)
            mark_address(cursors, use->param ? use->param : use->user);
    }
}

void cursors_reset(Cursors *cursors) {
    ir_analyse(cursors->function);
    cursors->is_address = NEW_ARRAY(cursors->lift->arena, bool, cursors->function->value_count);
    cursors->units = NEW_ARRAY(cursors->lift->arena, int, cursors->function->value_count);
    if (cursors->base->block)
        mark_address(cursors, cursors->base);
}

bool have_one_start(Position a, Position b) {
    return a.root == b.root && a.is_aligned == b.is_aligned && a.before == b.before;
}

static bool evaluate(const Cursors *cursors, Value *value, int unit, int depth, Position *position);

static bool at_parameter(const Cursors *cursors, const Value *param, int unit, Position *position) {
    *position = (Position){.root = param};
    if (!param->block->index || cursors->units[param->id])
        return cursors->units[param->id] == unit;
    cursors->units[param->id] = unit;
    EACH (i, param->block->preds)
        position_of(cursors, ir_incoming(param, param->block->preds.items[i]), unit, &(Position){0});
    return true;
}

/* A cursor is always a whole number of words, so only a mask that clears the next bit rounds it. */
static bool apply_mask(Position *position, int64_t mask) {
    position->offset &= ~3;
    if (mask & 4)
        return (mask & COUNTED_BITS) == COUNTED_BITS;
    if (position->is_aligned)
        position->offset &= ~7;
    else
        *position = (Position){.root = position->root, .is_aligned = true, .before = position->offset - 4};
    position->has_pair = true;
    position->pair = position->offset;
    return (mask & COUNTED_BITS) == COUNTED_BITS;
}

static bool at_sum(const Cursors *cursors, const Value *sum, int unit, int depth, Position *position) {
    Position other;
    if ((cursors->is_address[ARG(sum, 0)->id] && cursors->is_address[ARG(sum, 1)->id]) ||
        !evaluate(cursors, ARG(sum, 0), unit, depth, position) ||
        !evaluate(cursors, ARG(sum, 1), unit, depth, &other) || (other.root && position->root) ||
        (sum->op == OP_SUB && operand(sum, 1)->op != OP_CONST))
        return false;
    int64_t step = other.root ? position->offset : sum->op == OP_SUB ? -other.offset : other.offset;
    *position = other.root ? other : *position;
    position->offset += step;
    /* A macro steps over its argument, and then reaches back. */
    if (step == -8 && behaves(cursors->lift, BEHAVIOUR_PACKS_PAIRS)) {
        position->has_pair = true;
        position->pair = position->offset;
    }
    return true;
}

static bool evaluate(const Cursors *cursors, Value *value, int unit, int depth, Position *position) {
    Value *other = NULL;
    int64_t constant = 0;
    value = ir_source(value);
    *position = (Position){.is_aligned = true,
                           .offset = value == cursors->base ? cursors->base_offset
                                                            : (int64_t)(int32_t)value->imm * unit};
    if (!depth-- || value->cls != CLASS_I32 || unit > LARGEST_UNIT)
        return false;
    if (value == cursors->base || value->op == OP_CONST)
        return true;
    if (value->op == OP_PARAM)
        return at_parameter(cursors, value, unit, position);
    if (value->op == OP_ADD || value->op == OP_SUB)
        return at_sum(cursors, value, unit, depth, position);
    if (value->op == OP_ZEXT)
        return evaluate(cursors, ARG(value, 0), unit, depth, position);
    if (with_constant(value, OP_SHL, &other, &constant))
        return constant < 4 && evaluate(cursors, other, unit << constant, depth, position);
    if (!with_constant(value, OP_AND, &other, &constant) || !evaluate(cursors, other, unit, depth, position))
        return false;
    return unit == LARGEST_UNIT || apply_mask(position, constant * unit);
}

bool position_of(const Cursors *cursors, Value *value, int unit, Position *position) {
    return evaluate(cursors, value, unit, DEEPEST, position);
}
