/* Comparisons that were computed without a branch: from a carry, from the sign of an expression,
 * or from a difference. Operands are rewritten before their users, so each rule sees plain ones. */
#include "ir/lift.h"
#include "raise/common/two_valued.h"

static bool is_only_branched_on(const Value *value) {
    return value->use_count == 1 && value->uses->user->op == OP_BRANCH && !value->uses->param;
}

/* The carry out of x + k is x >= -k. */
static void raise_carry(Function *function, Value *test) {
    Value *x;
    int64_t k;
    if ((test->op == OP_LTU || test->op == OP_GEU) && with_constant(operand(test, 0), OP_ADD, &x, &k) && k &&
        (same_value(operand(test, 1), x) || ir_is_const(operand(test, 1), k)))
        become_with_constant(function, test, op_negated(test->op), x, -k);
}

static void raise_zero_test(Function *function, Value *test) {
    int side = operand(test, 0)->op == OP_CONST;
    Opcode op = side ? op_swapped(test->op) : test->op;
    if (ir_is_const(operand(test, !side), op == OP_LTU || op == OP_GEU))
        become_with_constant(function, test, op == OP_LTU || op == OP_LEU ? OP_EQ : OP_NE,
                             operand(test, side), 0);
}

/* A difference or an exclusive or that exists only to be tested for zero. */
static void raise_equality(Function *function, Value *test, Value *difference, Opcode op) {
    Value *x;
    int64_t k;
    if (with_constant(difference, OP_ADD, &x, &k))
        become_with_constant(function, test, op, x, -k);
    else if (difference->op == OP_XOR || difference->op == OP_SUB)
        ir_become(function, test, op, operand(difference, 0), operand(difference, 1));
    else
        become_with_constant(function, test, op, difference, 0);
}

/* A machine that keeps a float comparison in a flag tests the flag, and asks only "less". */
static void tidy_float_test(Function *function, Value *test) {
    const Value *inner = applied_to(test, OP_NE, 0);
    if (inner && op_is(inner->op, COMPARES) && class_is_float(operand(inner, 0)->cls))
        ir_become(function, test, inner->op, inner->args.items[0], inner->args.items[1]);
    if (class_is_float(operand(test, 0)->cls) && operand(test, 0)->op == OP_CONST)
        ir_become(function, test, op_swapped(test->op), test->args.items[1], test->args.items[0]);
}

static void raise_comparison(Function *function, Value *test) {
    tidy_float_test(function, test);
    if (operand(test, 0)->cls != CLASS_I32 || is_only_branched_on(test))
        return;
    if (op_is(test->op, UNSIGNED)) {
        raise_carry(function, test);
        raise_zero_test(function, test);
    }
    if (op_is(test->op, COMMUTES) && ir_is_const(operand(test, 1), 0))
        raise_equality(function, test, operand(test, 0), test->op);
}

typedef struct {
    Opcode op;
    Value *x;
    int64_t limit;
} Test;

static bool of_sign_pair(Opcode op, Value *x, Value *other, Test *test) {
    int64_t k;
    if (op == OP_OR && constant_between(other, x, -1, &k) && !k) {
        *test = (Test){OP_NE, x, 0};
        return true;
    }
    /* x + k can overflow only where x alone decides the sign. */
    if (!constant_between(other, x, 1, &k) || k == INT32_MIN || (op == OP_OR ? k >= 0 : k <= 0))
        return false;
    *test = (Test){OP_LE, x, -k - 1};
    return true;
}

/* The comparison that holds exactly where the word is negative. */
static bool of_sign(Value *word, Test *test) {
    if (word->op == OP_NOT) {
        if (!of_sign(operand(word, 0), test))
            *test = (Test){OP_LT, operand(word, 0), 0};
        test->op = op_negated(test->op);
        return true;
    }
    if (word->op == OP_SUB && follows_sign(operand(word, 0), operand(word, 1), -1, 0)) {
        *test = (Test){OP_GT, operand(word, 1), 0};
        return true;
    }
    if (word->op == OP_NEG && ir_possible_bits(operand(word, 0)) <= INT32_MAX) {
        *test = (Test){OP_NE, operand(word, 0), 0};
        return true;
    }
    if (word->op != OP_OR && word->op != OP_AND)
        return false;
    int later = operand(word, 1)->position > operand(word, 0)->position;
    return of_sign_pair(word->op, operand(word, !later), operand(word, later), test);
}

static void raise_sign_test(Function *function, Value *shift) {
    Test test;
    if (shift->cls != CLASS_I32 || !ir_is_const(operand(shift, 1), 31) || !of_sign(operand(shift, 0), &test))
        return;
    Value *flag = shift;
    if (shift->op == OP_SAR) {
        flag = emit_constant_as(function, shift, CLASS_I32, 0);
        ir_become(function, shift, OP_NEG, flag, NULL);
    }
    if (op_is(test.op, COMMUTES))
        raise_equality(function, flag, test.x, test.op);
    else
        become_with_constant(function, flag, test.op, test.x, test.limit);
}

static bool holds_a_flag(const Value *value, int depth) {
    if (op_is(value->op, COMPARES))
        return true;
    if (!depth || (value->op != OP_ADD && value->op != OP_SUB && value->op != OP_NEG))
        return false;
    EACH (i, value->args)
        if (holds_a_flag(operand(value, i), depth - 1))
            return true;
    return false;
}

/* Takes times * (x < 0) out of the sum. */
static bool remove_sign(Sum *sum, Value *x, int64_t times) {
    if (x->op == OP_CONST || ir_possible_bits(x) <= INT32_MAX) {
        sum->constant -= x->op == OP_CONST && x->imm < 0 ? times : 0;
        return true;
    }
    for (int i = 0; i < sum->count; i++)
        for (int32_t unit = -1; unit <= 1; unit += 2)
            if (sum->terms[i].times * unit == times && follows_sign(sum->terms[i].value, x, unit, 0)) {
                sum_add(sum, sum->terms[i].value, -sum->terms[i].times);
                return true;
            }
    return false;
}

/* (a < b) is (a <u b) + (a < 0) - (b < 0). Leaves in the sum whatever is not that. */
static bool remove_signs(Sum *sum, Term flag) {
    int64_t times = flag.value->op == OP_LTU || flag.value->op == OP_LEU ? flag.times : -flag.times;
    return op_is(flag.value->op, UNSIGNED) && remove_sign(sum, operand(flag.value, 0), times) &&
           remove_sign(sum, operand(flag.value, 1), -times);
}

/* The value is constant + times * flag. Other pairs of outcomes are left to the selects pass. */
static void become_flag(Function *function, Value *value, Term flag, int64_t constant) {
    int64_t if_set = (int32_t)(constant + flag.times), if_clear = (int32_t)constant;
    if ((if_set && if_clear) || (if_set + if_clear != 1 && if_set + if_clear != -1)) {
        become_with_constant(function, value, OP_ADD,
                             emit_with_constant(function, value, OP_MUL, flag.value, flag.times), constant);
        return;
    }
    Value *test = emit_bit_test(function, value, (Bit){flag.value, 0}, if_set != 0);
    if (if_set + if_clear < 0)
        ir_become(function, value, OP_NEG, test, NULL);
    else
        ir_become(function, value, test->op, operand(test, 0), operand(test, 1));
}

/* An addition with carry in which everything but the carry cancels. */
static void raise_carry_sum(Function *function, Value *value) {
    Sum sum = sum_of(value);
    while (sum_expand(&sum))
        continue;
    for (int i = 0; i < sum.count; i++) {
        Term flag = sum.terms[i];
        if (!op_is(flag.value->op, COMPARES) || (flag.times != 1 && flag.times != -1))
            continue;
        Sum rest = sum;
        sum_add(&rest, flag.value, -flag.times);
        if (rest.count) {
            if (!remove_signs(&rest, flag) || rest.count)
                continue;
            flag.value = ir_emit(function, value, (Opcode)(flag.value->op - OP_LTU + OP_LT),
                                 operand(flag.value, 0), operand(flag.value, 1));
        }
        become_flag(function, value, flag, rest.constant);
        return;
    }
}

static void raise_inverted_flag(Function *function, Value *value) {
    Value *flag = applied_to(value, OP_XOR, 1);
    if (flag && op_is(flag->op, COMPARES))
        become_flag(function, value, (Term){flag, -1}, 1);
}

static void raise_comparisons(Lift *lift, Function *function) {
    (void)lift;
    EACH (i, function->rpo)
        EACH_OP (value, function->rpo.items[i]) {
            if (op_is(value->op, COMPARES))
                raise_comparison(function, value);
            else if (value->op == OP_SHR || value->op == OP_SAR)
                raise_sign_test(function, value);
            else if (value->op == OP_XOR)
                raise_inverted_flag(function, value);
            else if (value->cls == CLASS_I32 && holds_a_flag(value, 2))
                raise_carry_sum(function, value);
        }
}

const Pass comparisons_pass = {"comparisons", "turns carries and sign bits back into comparisons",
                               raise_comparisons};
