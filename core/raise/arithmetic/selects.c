/* Conditional expressions that were compiled to masks, and absolute values in either form. */
#include "ir/lift.h"
#include "raise/common/diamond.h"
#include "raise/common/two_valued.h"

const Variation select_form = {"select-form", "a masked value is c ? a : b, !c ? b : a, or the mask itself",
                               35, SPELLING};

const Variation float_flag = {
    "float-flag", "a choice of 1 or 0 by a float comparison was its value, or was an if", 40, SPELLING};
const Variation min_max = {"min-max",
                           "the lesser or greater of two values is a conditional expression, or a statement",
                           18, SPELLING};

enum { AS_SELECT, AS_FLIPPED_SELECT, AS_MASK, SELECT_FORMS };

/* An arm is `base op constant`, or the constant alone. */
typedef struct {
    Value *value;
    TwoValued mask;
    Value *base;
} Select;

static bool is_part_of_another(const Select *select) {
    TwoValued outer;
    EACH_USE (use, select->value)
        if (use->param || !(use->user->op == OP_SELECT ||
                            (is_two_valued(use->user, &outer) && same_bit(outer.test, select->mask.test))))
            return false;
    return !select->base;
}

static bool is_a_plain_bit(const Select *select) {
    const TwoValued *mask = &select->mask;
    if (op_is(mask->test.word->op, COMPARES))
        return !select->base && !mask->if_clear &&
               (mask->if_set == -1 || exact_log2((uint32_t)mask->if_set) >= 0);
    if (select->base)
        return false;
    int64_t step = (int64_t)mask->if_set - mask->if_clear;
    return mask->test.bit != 31 || step == 1 || step == -1;
}

GATES(select_table, "select", Select, select) {
    SITE_AT(select->value->at);
    GATE("outermost", "a larger expression depends on the same test alone", is_part_of_another(select));
    GATE("more-than-a-bit", "a flag that is only shifted or negated reads well as it is",
         is_a_plain_bit(select));
}

static bool is_full_mask(const TwoValued *mask) {
    return mask->if_set == ~mask->if_clear && (!mask->if_set || !mask->if_clear);
}

static bool find_select(Value *value, Select *select) {
    *select = (Select){.value = value};
    if (is_two_valued(value, &select->mask))
        return select->mask.if_set != select->mask.if_clear;
    for (int side = 0; side < 2 && (value->op == OP_AND || value->op == OP_OR); side++)
        if (is_two_valued(operand(value, side), &select->mask) && is_full_mask(&select->mask)) {
            select->base = operand(value, !side);
            return true;
        }
    return false;
}

static Value *emit_arm(Function *function, const Select *select, bool is_set) {
    int32_t constant = is_set ? select->mask.if_set : select->mask.if_clear;
    if (select->base && constant == (select->value->op == OP_AND ? -1 : 0))
        return select->base;
    return ir_emit_const(function, select->value, constant);
}

static void raise_mask(Lift *lift, Function *function, Value *value) {
    Select select;
    if (!find_select(value, &select) || refuses(lift, &select_table, &select))
        return;
    int form = choose_for(lift, &select_form, value, SELECT_FORMS);
    bool is_set = form == AS_SELECT;
    if (form == AS_MASK)
        return;
    Value *test = emit_bit_test(function, value, select.mask.test, is_set);
    Value *first = emit_arm(function, &select, is_set);
    become_select(function, value, test, first, emit_arm(function, &select, !is_set));
}

static void become_abs(Function *function, Value *value, Value *x) {
    Value *is_negative = emit_with_constant(function, value, OP_LT, x, 0);
    become_select(function, value, is_negative, ir_emit(function, value, OP_NEG, x, NULL), x);
}

/* (x ^ sign) - sign, or (x + sign) ^ sign. */
static bool raise_masked_abs(Function *function, Value *value) {
    for (int side = 0; side < (value->op == OP_XOR ? 2 : value->op == OP_SUB); side++) {
        Value *inner = operand(value, side), *sign = operand(value, !side);
        for (int i = 0; i < 2 && inner->op == (value->op == OP_SUB ? OP_XOR : OP_ADD); i++)
            if (same_value(operand(inner, !i), sign) && follows_sign(sign, operand(inner, i), -1, 0)) {
                become_abs(function, value, operand(inner, i));
                return true;
            }
    }
    return false;
}

static void raise_branching_abs(Function *function, Block *head, Values *jumps) {
    TwoValued test;
    Diamond diamond;
    if (!op_is(operand(head->last, 0)->op, SIGNED) || !is_two_valued(operand(head->last, 0), &test) ||
        !is_flag(&test) || !find_diamond(head, &diamond))
        return;
    Value *negated = diamond_value(&diamond, !test.if_set), *x = diamond_value(&diamond, test.if_set != 0);
    if (negated->op != OP_NEG || x->cls != CLASS_I32 || !same_value(operand(negated, 0), x) ||
        !same_bit(test.test, sign_bit(x)) || !is_available_at(x, head->last))
        return;
    Value *result = ir_emit_const(function, head->last, 0);
    become_abs(function, result, x);
    fold_diamond(function, &diamond, result, jumps);
}

/* An optimiser moves a constant bound by one to suit the comparison that it prefers. */
static bool is_bound(Value *compared, Value *chosen) {
    return same_value(compared, chosen) || (compared->op == OP_CONST && chosen->op == OP_CONST &&
                                            (uint64_t)(compared->imm - chosen->imm + 1) <= 2);
}

static bool chooses_an_operand(const Value *test, const Diamond *diamond) {
    for (int way = 0; way < 2; way++)
        if (is_bound(operand(test, 0), diamond_value(diamond, way)) &&
            is_bound(operand(test, 1), diamond_value(diamond, !way)))
            return true;
    return false;
}

GATES(min_max_table, "min-max", Value, test) {
    SITE_AT(test->at);
    DOUBT("clamps", "only a constant bound gets code that an if would not",
          !behaves(lift, BEHAVIOUR_HAS_MIN_MAX) || operand(test, 1)->op != OP_CONST);
}

static void raise_min_max(Lift *lift, Function *function, Block *head, Values *jumps) {
    Diamond diamond;
    Value *place = head->last, *test = operand(place, 0), *arms[2];
    if (!op_is(test->op, COMPARES) || op_is(test->op, COMMUTES) || class_is_float(operand(test, 0)->cls) ||
        !find_diamond(head, &diamond) || !chooses_an_operand(test, &diamond))
        return;
    for (int way = 0; way < 2; way++)
        if (!(arms[way] = value_at(function, place, diamond_value(&diamond, way))))
            return;
    if (!admits(lift, &min_max_table, test, site_at(&min_max, place->at)))
        return;
    Value *result = emit_constant_as(function, place, arms[0]->cls, 0);
    become_select(function, result, test, arms[0], arms[1]);
    fold_diamond(function, &diamond, result, jumps);
}

GATES(float_flag_table, "float-flag", Diamond, diamond) {
    SITE_AT(diamond->head->last->at);
    DOUBT("set-ahead", "each arm sets its own number, as an if would",
          diamond_value(diamond, 0)->block != diamond->head &&
              diamond_value(diamond, 1)->block != diamond->head);
}

/* A machine that compares floats into a flag needs a branch to make a number of it. */
static void raise_float_flag(Lift *lift, Function *function, Block *head, Values *jumps) {
    Diamond diamond;
    Value *place = head->last, *test = operand(place, 0);
    bool is_negated = applied_to(test, OP_EQ, 0) && op_is(operand(test, 0)->op, COMPARES);
    test = is_negated ? operand(test, 0) : test;
    if (!op_is(test->op, COMPARES) || !class_is_float(operand(test, 0)->cls) ||
        behaves(lift, BEHAVIOUR_SOFT_FLOAT) || !behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER) ||
        behaves(lift, BEHAVIOUR_KEEPS_JUMPS) || !find_diamond(head, &diamond) ||
        !ir_is_const(diamond_value(&diamond, is_negated), 1) ||
        !ir_is_const(diamond_value(&diamond, !is_negated), 0))
        return;
    if (admits(lift, &float_flag_table, &diamond, site_at(&float_flag, place->at)))
        fold_diamond(function, &diamond, test, jumps);
}

static bool can_end_a_select(const Value *value) {
    return value->cls == CLASS_I32 && value->op >= OP_ADD && value->op <= OP_SEXT;
}

static bool can_start_a_mask(const Value *value) {
    if (op_is(value->op, COMPARES))
        return value->use_count != 1 || value->uses->user->op != OP_BRANCH;
    return applied_to(value, OP_SAR, 31) != NULL;
}

static void raise_selects(Lift *lift, Function *function) {
    bool has_masks = false;
    Values jumps = {0};
    EACH_OPERATION (value, function)
        has_masks = has_masks || can_start_a_mask(value);
    /* Users first, while their operands still show the mask. */
    for (int i = function->rpo.count - 1; has_masks && i >= 0; i--)
        EACH_OP_BACKWARDS (value, function->rpo.items[i])
            if (can_end_a_select(value) && !raise_masked_abs(function, value))
                raise_mask(lift, function, value);
    EACH (i, function->rpo) {
        Block *block = function->rpo.items[i];
        if (block->last->op == OP_BRANCH)
            raise_branching_abs(function, block, &jumps);
        if (block->last->op == OP_BRANCH)
            raise_min_max(lift, function, block, &jumps);
        if (block->last->op == OP_BRANCH)
            raise_float_flag(lift, function, block, &jumps);
    }
    join_folded(function, &jumps);
}

const Pass selects_pass = {"selects", "turns masks and absolute values into conditional expressions",
                           raise_selects};
