/* Folds constants that took several instructions to build, and puts operations in one form. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation constant_operand = {
    "constant-operand", "an operation on a constant worked on a local that held it, or only built another",
    20, SPELLING};

static bool has_constant_result(const Value *value, int32_t *result) {
    int32_t operands[2] = {0};
    if (value->cls != CLASS_I32 || value->args.count < 1 || value->args.count > 2)
        return false;
    EACH (i, value->args) {
        const Value *operand = ir_source(ARG(value, i));
        if (operand->op != OP_CONST || operand->cls != CLASS_I32)
            return false;
        operands[i] = (int32_t)operand->imm;
    }
    return fold_operation(value, operands[0], operands[1], result);
}

static void put_constant_second(Function *function, Value *value) {
    if (value->args.count != 2 || !op_is(value->op, COMMUTES | COMPARES))
        return;
    Value *left = ARG(value, 0), *right = ARG(value, 1);
    if (left->op == OP_CONST && right->op != OP_CONST && !ir_feeds_param(left))
        ir_become(function, value, op_is(value->op, COMPARES) ? op_swapped(value->op) : value->op, right,
                  left);
}

/* A test of a comparison's result against zero is that comparison, or its opposite. */
static void unwrap_truth_test(Function *function, Value *value) {
    if (!op_is_equality(value->op) || !ir_is_const(ARG(value, 1), 0))
        return;
    const Value *inner = ARG(value, 0);
    if (!op_is(inner->op, COMPARES) || inner->use_count > 1 || inner->block != value->block ||
        inner->home == HOME_NONE)
        return;
    if (value->op == OP_NE || !class_is_float(ARG(inner, 0)->cls))
        ir_become(function, value, value->op == OP_NE ? inner->op : op_negated(inner->op), ARG(inner, 0),
                  ARG(inner, 1));
}

/* An access that has no form with a displacement takes it from a register. */
static void fold_displacement(Value *access) {
    Value *sum = ARG(access, 0);
    int32_t offset = 0;
    if (sum->home != HOME_NONE || sum->at != access->at || !ir_is_op_const(sum, OP_ADD, &offset) ||
        offset < 0 || offset > 0xffff)
        return;
    ARG(access, 0) = ARG(sum, 0);
    access->imm += offset;
}

/* A compiler builds a constant in one place, in one register. Work on one from elsewhere is work on
 * a variable whose value it did not follow. */
static bool works_on_variable(const Lift *lift, const Value *value) {
    EACH (i, value->args) {
        const Value *operand = ARG(value, i);
        bool steps_in_place = (value->op == OP_ADD || value->op == OP_SUB) && operand->home == value->home;
        if (operand->op == OP_CONST && operand->block != value->block && !steps_in_place &&
            (value->op != OP_ADD || ir_feeds_param(operand)))
            return behaves(lift, BEHAVIOUR_FOLDS_WITHIN_BLOCKS);
    }
    return false;
}

static bool is_built_in_place(const Value *value, const Value *operand) {
    return operand->use_count == 1 && (value->op == OP_SHL || value->op == OP_NEG || value->op == OP_NOT);
}

/* A small number costs less to set than to reach by a step. */
static bool is_needless_step(const Value *sum) {
    int64_t result = ARG(sum, 0)->imm + (sum->op == OP_ADD ? 1 : -1) * ARG(sum, 1)->imm;
    return sum->home == ARG(sum, 0)->home && sum->block != ARG(sum, 0)->block && result >= 0 &&
           result <= UINT8_MAX;
}

/* A small number is subtracted as an immediate, unless it is in a local. */
static bool subtracts_local(Lift *lift, const Value *difference) {
    const Value *amount = ARG(difference, 1);
    return behaves(lift, BEHAVIOUR_FOLDS_WITHIN_BLOCKS) && amount->home != HOME_NONE && amount->imm > 0 &&
           amount->imm <= UINT8_MAX && amount->block != difference->block &&
           !choose_for(lift, &constant_operand, difference, 2);
}

GATES(fold_table, "fold", Value, value) {
    SITE_AT(value->at);
    GATE("not-a-test", "a variable that starts as a constant is still the variable where it is compared",
         op_is(value->op, COMPARES) && (ARG(value, 0)->op != OP_CONST || ARG(value, 1)->op != OP_CONST ||
                                        value->uses->user->op == OP_BRANCH));
    GATE("built-here", "the constant is from another block, so it was in a variable",
         works_on_variable(lift, value));
}

GATES(constant_operand_table, "constant-operand", Value, value) {
    SITE_AT(value->at);
    GATE("operand-stands-alone", "the operand is only a step in building the constant",
         is_built_in_place(value, ARG(value, 0)) || ARG(value, 0)->home == HOME_NONE);
    GATE("no-small-sum", "the compiler makes one constant from another that way",
         (value->op == OP_ADD || value->op == OP_SUB) && ARG(value, 1)->home == HOME_NONE &&
             !is_needless_step(value));
    DOUBT("not-a-negation", "that is how a negative constant is made", value->op == OP_NEG);
}

/* Within a block the compiler knows a local's value, but keeps an operation on it that costs less than the
 * result would. */
static bool keeps_operation(Lift *lift, const Value *value) {
    if (!behaves(lift, BEHAVIOUR_FOLDS_WITHIN_BLOCKS) || behaves(lift, BEHAVIOUR_KEEPS_OPERAND_ORDER) ||
        !op_info[value->op].c_operator || op_is(value->op, COMPARES) || value->home == HOME_NONE)
        return false;
    EACH (i, value->args)
        if (ARG(value, i)->op != OP_CONST)
            return false;
    return admits(lift, &constant_operand_table, value, site_for(&constant_operand, value, 2));
}

static void simplify_value(Lift *lift, Function *function, Value *value) {
    int32_t constant = 0;
    EACH (i, value->args)
        ARG(value, i) = ir_resolve(ARG(value, i));
    if (ir_is_access(value))
        fold_displacement(value);
    if (value->op == OP_COPY && ir_source(value)->op == OP_CONST && value->cls == CLASS_I32) {
        ir_become_const(value, ir_source(value)->imm);
        return;
    }
    if (value->op == OP_COPY || !value->uses)
        return;
    if (has_constant_result(value, &constant) && !refuses(lift, &fold_table, value) &&
        !keeps_operation(lift, value)) {
        ir_become_const(value, constant);
        return;
    }
    if (!behaves(lift, BEHAVIOUR_KEEPS_OPERAND_ORDER) || !value->args.count ||
        !class_is_float(ARG(value, 0)->cls))
        put_constant_second(function, value);
    if (ir_is_op_const(value, OP_SUB, &constant) && !subtracts_local(lift, value))
        become_with_constant(function, value, OP_ADD, ARG(value, 0), -(int64_t)constant);
    else if (value->op == OP_SUB && value->cls == CLASS_I32 && ir_is_const(ARG(value, 0), 0))
        ir_become(function, value, OP_NEG, ARG(value, 1), NULL);
    if ((value->op == OP_ADD || value->op == OP_OR || value->op == OP_XOR || op_is_shift(value->op)) &&
        ir_is_op_const(value, value->op, &constant) && !constant &&
        !(value->op == OP_OR && works_on_variable(lift, value)))
        give_way(function, value, ARG(value, 0));
    else if (!behaves(lift, BEHAVIOUR_KEEPS_EXPRESSIONS))
        unwrap_truth_test(function, value);
}

static void simplify(Lift *lift, Function *function) {
    EACH (i, function->rpo)
        EACH_OP (value, function->rpo.items[i])
            simplify_value(lift, function, value);
}

const Pass simplify_pass = {"simplify", "folds constants and puts operations in one form", simplify};
