/* Signed division by 2^k. A shift rounds down, so a negative dividend first gets a bias of
 * 2^k - 1, through a mask or a branch. */
#include "raise/arithmetic/division.h"
#include "raise/common/diamond.h"
#include "raise/common/two_valued.h"

typedef struct {
    Value *x;
    int k;
    Value *biased; /* NULL where the shift has been seen already */
    bool tests_x, is_shared;
} Bias;

/* Whether no user of the value depends on its low bits. */
static bool drops_low_bits(const Value *value, int bits) {
    EACH_USE (use, value) {
        const Value *user = use->user;
        Value *other;
        int64_t number;
        bool drops = false;
        if (with_constant(user, OP_SAR, &other, &number) || with_constant(user, OP_SHR, &other, &number))
            drops = number >= bits;
        else if (with_constant(user, OP_AND, &other, &number))
            drops = !(number & low_mask(bits));
        else if (with_constant(user, OP_SHL, &other, &number))
            drops = bits + number < 32 && drops_low_bits(user, bits + (int)number);
        else if (user->op == OP_COPY || ir_is_extension(user))
            drops = (user->op == OP_COPY || bits < 8 * user->width) && drops_low_bits(user, bits);
        if (!drops)
            return false;
    }
    return true;
}

GATES(biased_division_table, "biased-division", Bias, bias) {
    SITE_AT(bias->x->at);
    SOUND_GATE("sign-of-the-dividend", "the bias depends on the sign of the value that gets it",
               !bias->tests_x);
    SOUND_GATE("shift-of-its-own", "no other path brings a value to the shift", bias->is_shared);
    SOUND_GATE("low-bits-dropped", "nothing reads the bits that the division discards",
               bias->biased && !drops_low_bits(bias->biased, bias->k));
}

/* shifted is quotient << k. Right shifts and extensions of it are respelled from the quotient. */
static void unshift_user(Function *function, Value *user, Value *quotient, int k) {
    Value *other;
    int64_t count;
    if (with_constant(user, OP_SAR, &other, &count)) {
        if (count == k)
            ir_replace(user, quotient);
        else
            become_with_constant(function, user, OP_SAR, quotient, count - k);
    } else if (with_constant(user, OP_SHR, &other, &count)) {
        Value *kept = count == k ? quotient : emit_with_constant(function, user, OP_SAR, quotient, count - k);
        become_with_constant(function, user, OP_AND, kept, low_mask(32 - (int)count));
    } else if (with_constant(user, OP_SHL, &other, &count)) {
        become_with_constant(function, user, OP_SHL, quotient, count + k);
    } else if (applied_to(user, OP_AND, -(1 << k))) {
        become_with_constant(function, user, OP_SHL, quotient, k);
    }
}

/* Returns what can stand for the biased value. A lone shift becomes the division itself. */
static Value *divide(Function *function, Value *place, const Bias *bias) {
    Value *first = bias->biased->uses->user;
    if (bias->biased->use_count == 1 && applied_to(first, OP_SAR, bias->k)) {
        become_with_constant(function, first, OP_DIV, bias->x, 1 << bias->k);
        return bias->x;
    }
    Value *quotient = emit_with_constant(function, place, OP_DIV, bias->x, 1 << bias->k);
    quotient->home = first->home;
    EACH_USE (use, bias->biased)
        unshift_user(function, use->user, quotient, bias->k);
    return emit_with_constant(function, place, OP_SHL, quotient, bias->k);
}

static int exponent_of_mask(int64_t mask) {
    return mask > 0 && mask < INT32_MAX ? exact_log2((uint64_t)mask + 1) : -1;
}

static bool find_masked_bias(Value *sum, Bias *bias) {
    for (int side = sum->op == OP_SUB; side < 2 && (sum->op == OP_ADD || sum->op == OP_SUB); side++) {
        TwoValued added;
        if (!is_two_valued(operand(sum, side), &added) || added.if_clear)
            continue;
        Value *x = operand(sum, !side);
        *bias = (Bias){x, exponent_of_mask(sum->op == OP_SUB ? -(int64_t)added.if_set : added.if_set), sum,
                       same_bit(added.test, sign_bit(x)), false};
        if (bias->k > 0 && bias->tests_x)
            return true;
    }
    return false;
}

/* The value whose low k bits these are, or NULL. */
static Value *low_bits_of(const Value *value, int *k) {
    Value *whole;
    int64_t number;
    if (value->op == OP_ZEXT) {
        *k = 8 * value->width;
        return operand(value, 0);
    }
    if (with_constant(value, OP_AND, &whole, &number)) {
        *k = exponent_of_mask(number);
        return whole;
    }
    if (!with_constant(value, OP_SHR, &whole, &number))
        return NULL;
    *k = 32 - (int)number;
    return applied_to(whole, OP_SHL, number);
}

/* ((x + bias) & mask) - bias */
static bool raise_masked_remainder(Function *function, Value *value) {
    Bias bias;
    int k;
    Value *biased = value->op == OP_SUB ? low_bits_of(operand(value, 0), &k) : NULL;
    if (!biased || !find_masked_bias(biased, &bias) || bias.k != k ||
        !follows_sign(operand(value, 1), bias.x, (int32_t)low_mask(k), 0))
        return false;
    become_with_constant(function, value, OP_REM, bias.x, 1 << k);
    return true;
}

/* The carry out of an arithmetic shift: x is negative, and lost a bit. */
static bool is_shift_carry(const Value *carry, Value *x, int64_t count) {
    for (int side = 0; side < 2 && carry->op == OP_AND; side++) {
        const Value *lost = applied_to(operand(carry, side), OP_NE, 0);
        int k = 0;
        Value *whole = lost ? low_bits_of(lost, &k) : NULL;
        if (whole && k == count && same_value(whole, x) && follows_sign(operand(carry, !side), x, 1, 0))
            return true;
    }
    return false;
}

static bool raise_shift_with_carry(Function *function, Value *value) {
    Value *x;
    int64_t count;
    for (int side = 0; side < 2 && value->op == OP_ADD; side++)
        if (with_constant(operand(value, side), OP_SAR, &x, &count) && count > 0 && count < 31 &&
            is_shift_carry(operand(value, !side), x, count)) {
            become_with_constant(function, value, OP_DIV, x, 1 << count);
            return true;
        }
    return false;
}

bool raise_biased_division(Lift *lift, Function *function, Value *value) {
    Bias bias;
    if (raise_masked_remainder(function, value) || raise_shift_with_carry(function, value))
        return true;
    if (!value->uses || !find_masked_bias(value, &bias) || refuses(lift, &biased_division_table, &bias))
        return false;
    ir_replace(value, divide(function, value, &bias));
    return true;
}

static int bias_between(Value *biased, Value *x) {
    int64_t bias;
    return constant_between(biased, x, 1, &bias) ? exponent_of_mask(bias) : -1;
}

/* The arms either meet before the shift, or each has one. */
static void fold_quotient(Lift *lift, Function *function, Block *head, TwoValued test, Values *jumps) {
    Diamond diamond;
    if (!find_diamond(head, &diamond) || diamond_value(&diamond, 0)->cls != CLASS_I32)
        return;
    Value *negative = diamond_value(&diamond, !test.if_set), *x = diamond_value(&diamond, test.if_set != 0);
    const Block *merge = diamond.arrives[0]->to;
    Bias bias = {x, bias_between(negative, x), merge->params.items[diamond.index], false,
                 merge->preds.count > 2};
    int64_t count;
    if (bias.k < 1 && with_constant(x, OP_SAR, &x, &count) &&
        (negative = applied_to(negative, OP_SAR, count)) && bias_between(negative, x) == count)
        bias = (Bias){.x = x, .k = (int)count};
    if (bias.k < 1 || !(bias.x = value_at(function, head->last, bias.x)))
        return;
    bias.tests_x = same_bit(test.test, sign_bit(bias.x));
    if (refuses(lift, &biased_division_table, &bias))
        return;
    fold_diamond(function, &diamond,
                 bias.biased ? divide(function, head->last, &bias)
                             : emit_with_constant(function, head->last, OP_DIV, bias.x, 1 << bias.k),
                 jumps);
}

/* r = x & mask; if (x < 0 && r != 0) r -= 2^k; */
static bool fold_remainder(Function *function, Block *head, TwoValued test, Values *jumps) {
    Diamond inner;
    Block *second = test_after(&head->edges.items[!test.if_set]);
    if (!second || !find_diamond(second, &inner))
        return false;
    Edge *positive = past_arm(&head->edges.items[test.if_set != 0]);
    Value *zero_test = operand(second->last, 0);
    int nonzero = zero_test->op == OP_EQ, k;
    if (!op_is_equality(zero_test->op) || !ir_is_const(operand(zero_test, 1), 0) ||
        only_difference(positive, inner.arrives[nonzero]) != inner.index ||
        !can_bypass(head, positive, inner.index))
        return false;
    Value *low = operand(zero_test, 0), *x = low_bits_of(low, &k);
    if (!x || k < 1 || k > 30 || !same_bit(test.test, sign_bit(x)) || !is_available_at(x, head->last) ||
        !same_value(low, positive->args.items[inner.index]) ||
        !same_value(low, diamond_value(&inner, !nonzero)) ||
        !differs_by(low, diamond_value(&inner, nonzero), 1 << k))
        return false;
    fold_diamond(function, &(Diamond){head, {positive}, inner.index},
                 emit_with_constant(function, head->last, OP_REM, x, 1 << k), jumps);
    return true;
}

/* The same on a 64-bit value, whose sign no bit of a word stands for. */
static void fold_wide_quotient(Lift *lift, Function *function, Block *head, Values *jumps) {
    const Value *test = operand(head->last, 0);
    Diamond diamond;
    if ((test->op != OP_LT && test->op != OP_GE) || !ir_is_const(operand(test, 1), 0) ||
        !find_diamond(head, &diamond))
        return;
    Value *x = diamond_value(&diamond, test->op == OP_LT),
          *negative = diamond_value(&diamond, test->op == OP_GE);
    const Block *merge = diamond.arrives[0]->to;
    Bias bias = {x, bias_between(negative, x), merge->params.items[diamond.index], x == operand(test, 0),
                 merge->preds.count > 2};
    if (bias.k > 0 && bias.biased->use_count == 1 && applied_to(bias.biased->uses->user, OP_SAR, bias.k) &&
        !refuses(lift, &biased_division_table, &bias))
        fold_diamond(function, &diamond, divide(function, head->last, &bias), jumps);
}

static void fold_division(Lift *lift, Function *function, Block *head, Values *jumps) {
    Value *condition = operand(head->last, 0);
    TwoValued test;
    if (!op_is(condition->op, COMPARES) || !op_is(condition->op, SIGNED))
        return;
    if (operand(condition, 0)->cls == CLASS_I64)
        fold_wide_quotient(lift, function, head, jumps);
    else if (is_two_valued(condition, &test) && !op_is(test.test.word->op, COMPARES) &&
             !fold_remainder(function, head, test, jumps))
        fold_quotient(lift, function, head, test, jumps);
}

void raise_branching_divisions(Lift *lift, Function *function) {
    Values jumps = {0};
    EACH (i, function->rpo)
        if (function->rpo.items[i]->last->op == OP_BRANCH)
            fold_division(lift, function, function->rpo.items[i], &jumps);
    join_folded(function, &jumps);
}
