/* Turns shift pairs and masks back into conversions to narrow types.
 *
 * A compiler without extension instructions keeps a narrow value in the top of a register between
 * the two shifts, and may add to it or compare it there. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation shift_then_narrow = {
    "shift-then-narrow", "x << 8 >> 16 was (s16)(x >> 8), or was written as two shifts", 20, SPELLING};

enum { DEPTH = 4 };

/* A narrow value that a pair of shifts brings only part of the way down stays this far up; else 0. */
static int32_t remaining_height(const Value *value) {
    int32_t up = 0, down = 0;
    bool is_pair = (ir_is_op_const(value, OP_SHR, &down) || ir_is_op_const(value, OP_SAR, &down)) &&
                   ir_is_op_const(ARG(value, 0), OP_SHL, &up);
    return is_pair && up == 24 && down > 0 ? up - down : 0;
}

/* Whether the value is some other value shifted left by `shift`. */
static bool is_raised(const Value *value, int shift, int depth) {
    int32_t count = 0;
    if (value->cls != CLASS_I32 || depth == 0)
        return false;
    if (ir_is_op_const(value, OP_SHL, &count))
        return (count >= shift && count < 32) ||
               (count > 0 && count < shift && is_raised(ARG(value, 0), shift, depth - 1));
    switch (value->op) {
    case OP_CONST: return ((uint32_t)value->imm & low_mask(shift)) == 0;
    case OP_SHR:
    case OP_SAR: return remaining_height(value) >= shift;
    case OP_NEG: return is_raised(ARG(value, 0), shift, depth - 1);
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return is_raised(ARG(value, 0), shift, depth - 1) && is_raised(ARG(value, 1), shift, depth - 1);
    default: return false;
    }
}

static Value *emit_extension(Function *function, Value *place, Value *narrow, int shift, bool is_signed) {
    int width = (32 - shift) / 8;
    if (narrow->op == OP_CONST)
        return ir_emit_const(function, place, extend_bits(narrow->imm, width, is_signed));
    return become_extension(function, ir_emit(function, place, OP_COPY, narrow, NULL), narrow, width,
                            is_signed);
}

/* A parameter or a result that is shifted up ahead of its arithmetic was in a narrow variable. */
static bool was_narrow_variable(const Value *shift) {
    const Value *source = ARG(shift, 0);
    return (source->op == OP_CALL || ir_is_parameter(source)) && source->use_count == 1 &&
           shift->uses->user->op == OP_ADD;
}

/* That other value; its top `shift` bits mean nothing. Each operation stands beside its original. */
static Value *lowered(Function *function, Value *value, int shift, Value **known) {
    int32_t count = 0;
    if (value->op == OP_CONST)
        return ir_emit_const(function, value, (int32_t)value->imm >> shift);
    Value **memo = &known[value->id * 2 + (shift == 24)];
    if (*memo)
        return *memo;
    if (ir_is_op_const(value, OP_SHL, &count) && count >= shift) {
        if (count == shift && was_narrow_variable(value))
            return *memo = emit_extension(function, value, ARG(value, 0), shift, false);
        *memo = count == shift ? ARG(value, 0)
                               : emit_with_constant(function, value, OP_SHL, ARG(value, 0), count - shift);
        return *memo;
    }
    if (value->op == OP_SHR || value->op == OP_SAR) {
        *memo = emit_extension(function, ARG(value, 0), ARG(ARG(value, 0), 0), 24, value->op == OP_SAR);
        count = remaining_height(value) - shift;
        return *memo = count ? ir_emit(function, value, OP_SHL, *memo, ir_emit_const(function, value, count))
                             : *memo;
    }
    Value *left = lowered(function, ARG(value, 0), shift, known), *right = NULL;
    if (value->args.count == 2)
        right = value->op == OP_SHL ? ARG(value, 1) : lowered(function, ARG(value, 1), shift, known);
    if (right && right->op == OP_CONST && value->op != OP_ADD && value->op != OP_SHL)
        right->imm = (uint32_t)right->imm & low_mask(32 - shift);
    *memo = ir_emit(function, value, value->op, left, right);
    return *memo;
}

/* The shift at which a narrow value rides in this one, or 0. A pair that ends at 16 or 24 converts its
 * result. */
static int narrow_shift(const Value *raised, int32_t down) {
    int32_t up = 0;
    if (raised->op == OP_CONST)
        return 0;
    if (raised->op == OP_AND && ir_is_op_const(ARG(raised, 0), OP_SHL, &up) && (up == 16 || up == 24) &&
        is_raised(raised, up, DEPTH))
        return up;
    if ((down == 16 || down == 24) && is_raised(raised, down, DEPTH))
        return down;
    if (ir_is_op_const(raised, OP_SHL, &up))
        return up == 16 || up == 24 ? up : 0;
    return is_raised(raised, 24, DEPTH) ? 24 : is_raised(raised, 16, DEPTH) ? 16 : 0;
}

/* The narrow value that rides in a raised one, extended. The conversion stands where the left shift
 * did, since the right shift may have been merged into a later operation. */
static Value *brought_down(Function *function, Value *user, Value *raised, int shift, bool is_signed,
                           Value **known) {
    int32_t mask = 0;
    Value *place = raised->block == user->block && raised->op != OP_CONST ? raised : user;
    if (!is_signed && ir_is_op_const(raised, OP_AND, &mask) && ARG(raised, 0)->op == OP_SHL)
        return emit_with_constant(function, place, OP_AND,
                                  brought_down(function, place, ARG(raised, 0), shift, false, known),
                                  (uint32_t)mask >> shift);
    Value *narrow = lowered(function, raised, shift, known);
    return emit_extension(function, place, narrow, shift, is_signed);
}

/* Whether other work stands between the two shifts, as when the first was part of an assignment. */
static bool waits_on_top(const Value *raised, const Value *user) {
    for (const Value *between = raised->next; between && between != user; between = between->next)
        if (op_is(between->op, READS | WRITES | ENDS))
            return true;
    return false;
}

GATES(waiting_local_table, "waiting-local", Value, down) {
    SITE_AT(down->at);
    const Value *raised = lift ? ARG(down, 0) : NULL, *source = lift ? ARG(raised, 0) : NULL;
    GATE("just-computed",
         "a conversion of what is in a variable already may have been moved out of a loop, or shared",
         !op_info[source->op].c_operator || source->op == OP_SHR || source->use_count > 1 ||
             source->block != raised->block || raised->block->loop != down->block->loop);
}

static void raise_shift(Lift *lift, Function *function, Value *value, Value **known) {
    int32_t down = 0;
    int shift =
        ir_is_shift_down(value, &down) && down > 0 && down < 32 ? narrow_shift(ARG(value, 0), down) : 0;
    if (!shift)
        return;
    Value *raised = ARG(value, 0), *result = NULL;
    if (value->op == OP_SAR && down == shift && raised->op == OP_SHL && raised->use_count == 1 &&
        behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED) && waits_on_top(raised, value) &&
        !refuses(lift, &waiting_local_table, value)) {
        Value *local =
            emit_extension(function, raised, lowered(function, raised, shift, known), shift, false);
        local->home = raised->home;
        result = emit_extension(function, value, local, shift, true);
    } else {
        result = brought_down(function, value, raised, shift, value->op == OP_SAR, known);
    }
    if (down != shift) {
        become_with_constant(function, value, down < shift ? OP_SHL : value->op, result,
                             down < shift ? shift - down : down - shift);
        return;
    }
    result->home = value->home;
    ir_replace(value, result);
}

static void raise_comparison(const Lift *lift, Function *function, Value *value, Value **known) {
    Value *left = ARG(value, 0), *right = ARG(value, 1);
    int shift = narrow_shift(left, 0);
    if (shift == 24 && !is_raised(right, 24, DEPTH))
        shift = 16;
    if (!shift || !is_raised(left, shift, DEPTH) || !is_raised(right, shift, DEPTH))
        return;
    /* A mask of high bits is no narrow value. */
    if (left->op == OP_AND && ARG(left, 0)->op != OP_SHL)
        return;
    bool looks_negative =
        right->op == OP_CONST && right->imm < 0 && !behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED);
    bool is_signed =
        op_is(value->op, SIGNED) ||
        (!op_is(value->op, UNSIGNED) && (looks_negative || behaves(lift, BEHAVIOUR_MASKS_UNSIGNED)));
    left = brought_down(function, value, left, shift, is_signed, known);
    right = brought_down(function, value, right, shift, is_signed, known);
    ir_become(function, value, value->op, left, right);
}

static bool is_stored_too(const Value *value) {
    EACH_USE (use, value)
        if (use->user->op == OP_STORE && use->user->width < 4 && ARG(use->user, 1) == value)
            return true;
    return false;
}

GATES(mask_cast_table, "mask-cast", Value, value) {
    SITE_AT(value->at);
    GATE("immediate", "a compiler that must load the mask would have shifted for a cast",
         ARG(value, 1)->home != HOME_NONE);
    GATE("reads-back", "unoptimised, a mask stays as it is unless it stands for reading back a narrow place",
         behaves(lift, BEHAVIOUR_NEVER_COMBINES) && !is_stored_too(ARG(value, 0)));
}

static void raise_mask(Lift *lift, Function *function, Value *value) {
    int32_t mask = 0;
    if (ir_is_op_const(value, OP_AND, &mask) && (mask == 0xff || mask == 0xffff) &&
        !refuses(lift, &mask_cast_table, value))
        become_extension(function, value, ARG(value, 0), mask == 0xff ? 1 : 2, false);
}

/* A signed narrow local is stored zero-extended. Its first reading shares the store's left shift. */
static void read_through_local(Value *extension) {
    const Value *operand = ARG(extension, 0);
    EACH_USE (use, operand) {
        Value *stored = use->user;
        if (use->param || stored->op != OP_ZEXT || stored->width != extension->width || stored == extension ||
            ARG(stored, 0) != operand)
            continue;
        bool shares_shift =
            stored->block == extension->block && stored->at == extension->at && extension->op == OP_SEXT;
        if (shares_shift && stored->position > extension->position) {
            ir_remove(stored);
            ir_insert_before(extension, stored);
        }
        if (stored->block == extension->block ? shares_shift || stored->position < extension->position
                                              : ir_dominates(stored->block, extension->block)) {
            ARG(extension, 0) = stored;
            return;
        }
    }
}

/* The height from which every use brings a shift down, if that is above its own count; else 0. */
static int32_t narrowing_height(const Value *shift, int32_t up) {
    int32_t height = 0, down = 0;
    EACH_USE (use, shift) {
        if (!ir_is_shift_down(use->user, &down) || (down != 16 && down != 24) || down <= up ||
            (height && down != height))
            return 0;
        height = down;
    }
    return height;
}

/* A compiler merges a right shift into the left one of the conversion that follows it. */
static void part_shift(Lift *lift, Function *function, Value *shift) {
    int32_t up = 0;
    int32_t height =
        ir_is_op_const(shift, OP_SHL, &up) && up > 0 && up != 16 ? narrowing_height(shift, up) : 0;
    if (!height || shift->cls != CLASS_I32 || is_raised(shift, height, DEPTH) ||
        behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED) == choose_for(lift, &shift_then_narrow, shift, 2))
        return;
    Value *down = emit_with_constant(function, shift, OP_SAR, ARG(shift, 0), height - up);
    down->home = shift->home;
    become_with_constant(function, shift, OP_SHL, down, height);
}

static void raise_extensions(Lift *lift, Function *function) {
    for (int i = 0; i < function->blocks.count && !behaves(lift, BEHAVIOUR_NEVER_COMBINES); i++)
        EACH_OP (value, function->blocks.items[i])
            part_shift(lift, function, value);
    ir_analyse_if_changed(function);
    Value **known = NEW_ARRAY(lift->arena, Value *, function->value_count * 2);
    int lifted_count = function->value_count;
    /* Backwards, so that each pattern is matched while its operands are still as they were lifted. */
    for (int i = function->rpo.count - 1; i >= 0; i--)
        EACH_OP_BACKWARDS (value, function->rpo.items[i]) {
            if (value->id >= lifted_count)
                continue;
            if (op_is(value->op, COMPARES))
                raise_comparison(lift, function, value, known);
            else if (value->op == OP_AND)
                raise_mask(lift, function, value);
            else
                raise_shift(lift, function, value, known);
        }
    if (!behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED))
        return;
    ir_analyse_if_changed(function);
    EACH_OPERATION (value, function)
        if (ir_is_extension(value) && value->cls == CLASS_I32)
            read_through_local(value);
}

const Pass extensions_pass = {"extensions", "turns shift pairs and masks into narrow conversions",
                              raise_extensions};
