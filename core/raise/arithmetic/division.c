/* Division and remainder by a constant, from the shifts and multiplies that stand for them. */
#include "raise/arithmetic/division.h"

#include "raise/common/pattern.h"

const Variation keep_quotient = {"keep-quotient", "x - x / c * c is written out, or written x % c", 30,
                                 SPELLING};

/* Whether the sum is x - quotient * divisor, given that its term is the quotient. */
static bool is_remainder(Sum sum, Term term) {
    Value *divisor = operand(term.value, 1);
    if (divisor->op != OP_CONST || (uint64_t)term.times != -(uint64_t)divisor->imm)
        return false;
    sum_add(&sum, term.value, divisor->imm);
    sum_add(&sum, operand(term.value, 0), -1);
    return sum_is_constant(&sum) && !sum.constant;
}

static bool is_quotient(const Value *value) {
    return (value->op == OP_DIV || value->op == OP_DIVU) && !class_is_float(value->cls);
}

static Value *quotient_of_product(const Value *difference) {
    Value *product = operand(difference, 1);
    if (difference->op != OP_SUB || product->op != OP_MUL)
        return NULL;
    for (int side = 0; side < 2; side++) {
        Value *quotient = operand(product, side);
        if (is_quotient(quotient) && same_value(operand(quotient, 1), operand(product, !side)) &&
            same_value(operand(quotient, 0), operand(difference, 0)))
            return quotient;
    }
    return NULL;
}

/* The product may have been expanded to shifts and additions. */
static Value *quotient_in_sum(Value *value) {
    Sum sum = sum_of(value);
    while (sum_expand(&sum))
        for (int i = 0; i < sum.count; i++)
            if (is_quotient(sum.terms[i].value) && is_remainder(sum, sum.terms[i]))
                return sum.terms[i].value;
    return NULL;
}

GATES(remainder_table, "remainder", Value, quotient) {
    SITE_AT(quotient->at);
    DOUBT("is-expanded", "the machine has a remainder of its own, which % would have used",
          exact_log2((uint64_t)operand(quotient, 1)->imm) <= 0 && !behaves(lift, BEHAVIOUR_NO_REMAINDER));
}

static void raise_remainder(Lift *lift, Function *function, Value *value) {
    Value *quotient = quotient_of_product(value);
    if (!quotient && !(quotient = quotient_in_sum(value)))
        return;
    if (admits(lift, &remainder_table, quotient, site_at(&keep_quotient, value->at)))
        ir_become(function, value, quotient->op == OP_DIV ? OP_REM : OP_REMU, operand(quotient, 0),
                  operand(quotient, 1));
}

static void raise_negative_divisor(Function *function, Value *negation) {
    Value *x;
    int64_t divisor;
    if (with_constant(operand(negation, 0), OP_DIV, &x, &divisor) && negation->cls == CLASS_I32 &&
        exact_log2((uint64_t)divisor) > 0 && operand(negation, 0)->use_count == 1)
        become_with_constant(function, negation, OP_DIV, x, -divisor);
}

static void raise_divisions(Lift *lift, Function *function) {
    bool multiplies_high = false, divides = false;
    raise_branching_divisions(lift, function);
    EACH (i, function->rpo)
        EACH_OP (value, function->rpo.items[i]) {
            if (class_is_float(value->cls) || value->replacement)
                continue;
            multiplies_high |= value->op == OP_MULH || value->op == OP_MULHU || value->cls == CLASS_I64;
            if (value->cls == CLASS_I32 && multiplies_high)
                raise_magic_division(lift, function, value);
            if (value->op == OP_NEG)
                raise_negative_divisor(function, value);
            divides |= is_quotient(value);
            if (value->op != OP_ADD && value->op != OP_SUB)
                continue;
            if (value->cls == CLASS_I32 && raise_biased_division(lift, function, value))
                divides = true;
            else if (divides)
                raise_remainder(lift, function, value);
        }
}

const Pass division_pass = {"division", "turns biased shifts and magic multiplies back into / and %",
                            raise_divisions};
