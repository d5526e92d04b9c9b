/* Turns what va_arg expands to back into va_arg. The members of the va_list become plain values first, so it
 * makes no difference whether the compiler kept them in memory. If any read of an unnamed argument is left
 * over, the function stays as it was. */
#include "ir/alias.h"
#include "ir/edit.h"
#include "raise/common/diamond.h"
#include "raise/variadic/cursor.h"

const Variation va_arg_variation = {"va-arg", "unnamed arguments are read by va_arg, or through a pointer",
                                    60, SPELLING};

/* PowerPC's list counts the words and the floats that are used up, and then points at the stack and at the
 * saved registers. Any other is one pointer. */
enum { WORD_COUNT, FLOAT_COUNT, STACK_POINTER = 4, SAVED_POINTER = 8, SAVED_WORDS = 8 };

typedef struct {
    Function *function;
    FrameObject *list;
    int offset, width;
    Value *initial;
} Cell;

static bool is_access_of(const Value *access, const Cell *cell) {
    Place place = ir_is_access(access) ? ir_place(access) : (Place){0};
    return place_identity(place) == cell->list && place.offset == cell->offset &&
           access->width == cell->width && access != cell->initial;
}

static Value *follow_block(const Cell *cell, const Block *block, Value *held) {
    EACH_OP (value, block) {
        if (!is_access_of(value, cell))
            continue;
        if (value->op == OP_LOAD) {
            ir_replace(value, held);
        } else {
            held = ARG(value, 1);
            ir_remove(value);
        }
    }
    return held;
}

static bool is_stored(const Cell *cell) {
    EACH_OPERATION (value, cell->function)
        if (value->op == OP_STORE && is_access_of(value, cell))
            return true;
    return false;
}

/* Every block gets a parameter for it, and the analysis drops those that are not needed. */
static void promote(const Cell *cell) {
    Function *function = cell->function;
    bool changes = is_stored(cell);
    EACH_BLOCK (block, function) {
        Value *held = block->index && changes ? ir_param(function, block, CLASS_I32) : cell->initial;
        held = follow_block(cell, block, held);
        for (int i = 0; changes && i < block->edges.count; i++) {
            block->edges.items[i].args = ir_copy_values(function, &block->edges.items[i].args);
            PUSH(function->arena, block->edges.items[i].args, held);
        }
    }
}

static Value *promote_pointer(const Cursors *cursors, int offset) {
    Function *function = cursors->function;
    Value *start = function->blocks.items[0]->first;
    Value *initial =
        emit_as(function, start, OP_LOAD, CLASS_I32, emit_frame(function, start, cursors->list), NULL);
    initial->imm = offset;
    initial->width = 4;
    promote(&(Cell){function, cursors->list, offset, 4, initial});
    return initial;
}

static void promote_count(const Cursors *cursors, int offset, int64_t count) {
    Function *function = cursors->function;
    promote(&(Cell){function, cursors->list, offset, 1,
                    ir_emit_const(function, function->blocks.items[0]->first, count)});
}

/* Other than to read the base. */
static bool names_list(const Cursors *cursors) {
    EACH_OPERATION (value, cursors->function)
        if (value->op == OP_FRAME && value->object == cursors->list && value != ARG(cursors->base, 0))
            return true;
    return false;
}

/* In bytes of argument words, or else in float registers. */
static int64_t named_size(const Cursors *cursors, bool of_floats) {
    const Values *params = &cursors->function->blocks.items[0]->params;
    int64_t size = 0;
    EACH (i, *params) {
        const Value *param = params->items[i];
        if (of_floats != (cursors->list->size > 4 && class_is_float(param->cls)))
            continue;
        bool is_aligned = class_size(param->cls) == 8 && !behaves(cursors->lift, BEHAVIOUR_PACKS_PAIRS);
        size = of_floats ? size + 1 : (is_aligned ? (size + 7) & ~7 : size) + ir_passed_size(param);
    }
    return size;
}

static bool is_count(const Cursors *cursors, const Value *value) {
    while (value->op == OP_ZEXT || value->op == OP_AND || value->op == OP_ADD)
        value = operand(value, 0);
    return value->op == OP_CONST || cursors->units[value->id] >= 4;
}

/* Each va_arg asks whether a saved register is left. The other way is the same va_arg, so it goes. */
static void assume_registers(Cursors *cursors) {
    Values jumps = {0};
    cursors_reset(cursors);
    EACH_OPERATION (value, cursors->function)
        if (cursors->is_address[value->id])
            position_of(cursors, value, 1, &(Position){0});
    EACH_BLOCK (block, cursors->function) {
        const Value *test = block->last->op == OP_BRANCH ? operand(block->last, 0) : NULL;
        int32_t limit = 0;
        if (test && op_is(test->op, COMPARES) && ir_is_op_const(test, test->op, &limit) &&
            limit >= SAVED_WORDS - 2 && limit <= SAVED_WORDS && is_count(cursors, operand(test, 0)))
            jump_instead(cursors->function, block, block->edges.items[!op_holds(test->op, 0, limit)], &jumps);
    }
    join_folded(cursors->function, &jumps);
}

static bool raise_counted(Cursors *cursors) {
    int64_t words = named_size(cursors, false), floats = named_size(cursors, true);
    promote_count(cursors, WORD_COUNT, words / 4);
    promote_count(cursors, FLOAT_COUNT, floats);
    promote_pointer(cursors, STACK_POINTER);
    cursors->base = promote_pointer(cursors, SAVED_POINTER);
    assume_registers(cursors);
    return !names_list(cursors) && take_arguments(cursors, words, 4) &&
           take_arguments(cursors, 4 * SAVED_WORDS + 8 * floats, 8);
}

static bool raise_stepped(Cursors *cursors) {
    cursors->base_offset = named_size(cursors, false);
    cursors->base = promote_pointer(cursors, 0);
    ir_analyse(cursors->function);
    return !names_list(cursors) && take_arguments(cursors, cursors->base_offset, 4);
}

static void raise_va_args(Lift *lift, Function *function) {
    Cursors cursors = {.lift = lift};
    EACH (i, function->objects)
        cursors.list = function->objects.items[i]->is_va_list ? function->objects.items[i] : cursors.list;
    if (!cursors.list)
        return;
    cursors.function = ir_copy(function);
    bool is_raised = cursors.list->size > 4 ? raise_counted(&cursors) : raise_stepped(&cursors);
    if (is_raised)
        ir_analyse(cursors.function);
    if (is_raised && !cursors.base->block && cursors.function->symbols.count > function->symbols.count &&
        !varies_throughout(lift, &va_arg_variation, function))
        *function = *cursors.function;
    ir_analyse(function);
}

const Pass va_args_pass = {"va-args", "turns reads through a va_list into va_arg", raise_va_args};
