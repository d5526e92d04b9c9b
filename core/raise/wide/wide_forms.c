/* Which 64-bit operation a pair of words is the result of. */
#include "raise/wide/wide.h"

enum { MAX_ADDENDS = 4 };

/* The signed terms of a high word. Unlike a Sum, it opens only what serves this word alone. */
typedef struct {
    Term terms[MAX_ADDENDS];
    int count;
    int64_t constant;
} Addends;

Value *wide_constant(const Widening *widening, int64_t imm) {
    Value *constant = ir_value(widening->function, OP_CONST, CLASS_I32, NULL, NULL);
    constant->imm = (int32_t)imm;
    return constant;
}

static bool collect(const Widening *widening, Value *value, int sign, int depth, Addends *addends) {
    bool opens = depth && (depth == MAX_ADDENDS || (value->use_count == 1 && !wide_is_half(widening, value)));
    if (value->op == OP_CONST) {
        addends->constant += sign * value->imm;
        return true;
    }
    if (opens && (value->op == OP_ADD || value->op == OP_SUB))
        return collect(widening, operand(value, 0), sign, depth - 1, addends) &&
               collect(widening, operand(value, 1), value->op == OP_ADD ? sign : -sign, depth - 1, addends);
    if (opens && (value->op == OP_NEG || value->op == OP_NOT)) {
        addends->constant -= value->op == OP_NOT ? sign : 0;
        return collect(widening, operand(value, 0), -sign, depth - 1, addends);
    }
    if (addends->count == MAX_ADDENDS)
        return false;
    addends->terms[addends->count++] = (Term){value, sign};
    return true;
}

/* sign * carry, restated as constant + times * (below <u above). */
typedef struct {
    Value *below, *above;
    int64_t times, constant;
} Carry;

bool wide_may_be_carry(const Value *test) {
    return op_is(test->op, COMPARES) && operand(test, 0)->cls == CLASS_I32 &&
           (op_is(test->op, UNSIGNED) || (op_is(test->op, COMMUTES) && ir_is_const(operand(test, 1), 0)));
}

static Carry restate(const Widening *widening, Value *test, int64_t sign) {
    bool is_swapped = test->op == OP_GTU || test->op == OP_LEU || test->op == OP_NE;
    bool is_negated = test->op == OP_GEU || test->op == OP_LEU;
    Carry carry = {operand(test, is_swapped), operand(test, !is_swapped), is_negated ? -sign : sign,
                   is_negated ? sign : 0};
    if (test->op == OP_EQ)
        carry.above = wide_constant(widening, 1);
    /* IDO negates with ~high + (low < 1). */
    if (carry.times > 0 && ir_is_const(carry.above, 1) && !applied_to(carry.below, OP_ADD, 1))
        return (Carry){wide_constant(widening, 0), carry.below, -1, carry.constant + 1};
    return carry;
}

static bool is_difference(Value *word, Value *a, Value *b) {
    Sum sum = sum_of(word);
    sum_add(&sum, a, -1);
    sum_add(&sum, b, 1);
    return sum_is_constant(&sum) && !sum.constant;
}

/* A lifter may add once for the result and again for the carry. */
static Value *kept_sum(Value *sum) {
    if (sum->op == OP_ADD && sum->use_count == 1)
        EACH_USE (use, operand(sum, 0))
            if (use->user != sum && !use->param && same_value(use->user, sum))
                return use->user;
    return sum;
}

static Value *low_word_of(Carry carry) {
    if (carry.times > 0)
        return kept_sum(carry.below);
    if (carry.above->op == OP_SUB && same_value(operand(carry.above, 0), carry.below))
        return carry.above;
    EACH_USE (use, carry.below->op == OP_CONST ? carry.above : carry.below)
        if (use->user->cls == CLASS_I32 && is_difference(use->user, carry.below, carry.above))
            return use->user;
    return NULL;
}

Value *wide_carry_source(const Widening *widening, Value *carry, int sign) {
    return low_word_of(restate(widening, carry, sign));
}

/* Fills in the low words. a - b borrows where a < b, which is also where a < a - b. */
static bool match_low_words(Value *low, Carry carry, Form *form) {
    if (carry.times < 0) {
        *form = (Form){OP_SUB, {carry.below, NULL}, {carry.above, NULL}};
        if (carry.above != low || low->op != OP_SUB)
            return is_difference(low, carry.below, carry.above);
        form->b.low = operand(low, 1);
        return same_value(operand(low, 0), carry.below);
    }
    if (low->op != OP_ADD || !same_value(low, carry.below))
        return false;
    *form = (Form){OP_ADD, {operand(low, 0), NULL}, {operand(low, 1), NULL}};
    return same_value(carry.above, form->a.low) || same_value(carry.above, form->b.low);
}

static int form_affinity(const Widening *widening, const Form *form) {
    return (int)wide_affinity(widening, form->a) + (int)wide_affinity(widening, form->b);
}

/* Of an operation that commutes, either high word may go with either low word. */
static void sort_high_words(const Widening *widening, Form *form) {
    Form crossed = {form->op, {form->a.low, form->b.high}, {form->b.low, form->a.high}};
    if (form_affinity(widening, &crossed) > form_affinity(widening, form))
        *form = crossed;
}

static bool match_high_words(const Widening *widening, const Addends *addends, int carry, Form *form) {
    for (int i = 0; i < addends->count; i++) {
        Term term = addends->terms[i];
        if (i == carry)
            continue;
        Value **slot = term.times < 0 || (form->op == OP_ADD && form->a.high) ? &form->b.high : &form->a.high;
        if (*slot || (term.times < 0 && form->op == OP_ADD))
            return false;
        *slot = term.value;
    }
    if (form->a.high && form->b.high && (int32_t)addends->constant)
        return false;
    bool constant_is_first = form->b.high != NULL;
    if (!form->a.high)
        form->a.high = wide_constant(widening, constant_is_first ? addends->constant : 0);
    if (!constant_is_first)
        form->b.high = wide_constant(widening, form->op == OP_ADD ? addends->constant : -addends->constant);
    if (form->op == OP_ADD)
        sort_high_words(widening, form);
    else if (ir_is_const(form->a.low, 0) && ir_is_const(form->a.high, 0))
        *form = (Form){OP_NEG, form->b, {0}};
    return true;
}

static bool is_sum(const Widening *widening, Words words, const Addends *addends, Form *form) {
    for (int i = 0; i < addends->count; i++) {
        Value *test = addends->terms[i].value;
        if (!wide_may_be_carry(test))
            continue;
        Carry carry = restate(widening, test, addends->terms[i].times);
        Addends rest = *addends;
        rest.constant += carry.constant;
        if (match_low_words(words.low, carry, form) && match_high_words(widening, &rest, i, form))
            return true;
    }
    return false;
}

/* The other factor, if the product has this one. */
static Value *cofactor(const Value *product, Value *factor) {
    for (int side = 0; side < 2; side++)
        if (same_value(operand(product, side), factor))
            return operand(product, !side);
    return NULL;
}

static bool is_high_product(const Value *high, Opcode op, const Form *form) {
    Value *other = high->op == op ? cofactor(high, form->a.low) : NULL;
    return other && same_value(other, form->b.low);
}

static Value *sign_word(const Widening *widening, Value *word) {
    if (word->op == OP_CONST)
        return wide_constant(widening, word->imm < 0 ? -1 : 0);
    return ir_value(widening->function, OP_SAR, CLASS_I32, word, wide_constant(widening, 31));
}

/* The high word is mulhu(a.low, b.low) + a.high * b.low + a.low * b.high. */
static bool is_product(const Widening *widening, Words words, const Addends *addends, Form *form) {
    *form = (Form){OP_MUL, {operand(words.low, 0), NULL}, {operand(words.low, 1), NULL}};
    if (is_high_product(words.high, OP_MULH, form)) {
        form->a.high = sign_word(widening, form->a.low);
        form->b.high = sign_word(widening, form->b.low);
        return true;
    }
    int high_products = 0;
    for (int i = 0; i < addends->count; i++) {
        const Value *term = addends->terms[i].value;
        if (addends->terms[i].times < 0)
            return false;
        if (is_high_product(term, OP_MULHU, form))
            high_products++;
        else if (term->op != OP_MUL || !((!form->a.high && (form->a.high = cofactor(term, form->b.low))) ||
                                         (!form->b.high && (form->b.high = cofactor(term, form->a.low)))))
            return false;
    }
    form->a.high = form->a.high ? form->a.high : wide_constant(widening, 0);
    form->b.high = form->b.high ? form->b.high : wide_constant(widening, 0);
    return high_products == 1 && !addends->constant;
}

/* An insertion masks its two parts, though the shifts have cleared those bits already. */
static Value *unmasked(Value *word) {
    Value *inner, *shifted;
    int64_t mask, count;
    if (!with_constant(word, OP_AND, &inner, &mask))
        return word;
    if (with_constant(inner, OP_SHL, &shifted, &count))
        return (uint32_t)mask == UINT32_MAX << count ? inner : word;
    return with_constant(inner, OP_SHR, &shifted, &count) && (uint32_t)mask == UINT32_MAX >> count ? inner
                                                                                                   : word;
}

bool wide_funnel(Value *word, Words *words, int64_t *count) {
    for (int side = 0; side < 2 && word->cls == CLASS_I32 && (word->op == OP_OR || word->op == OP_ADD);
         side++)
        if (with_constant(unmasked(operand(word, side)), OP_SHR, &words->low, count) &&
            (words->high = applied_to(unmasked(operand(word, !side)), OP_SHL, 32 - *count)))
            return true;
    return false;
}

static bool is_shift(const Widening *widening, Words words, Form *form) {
    Value *x;
    int64_t count;
    *form = (Form){0};
    if (wide_funnel(words.low, &form->a, &count) && (words.high->op == OP_SHR || words.high->op == OP_SAR) &&
        applied_to(words.high, words.high->op, count) == form->a.high) {
        form->op = words.high->op;
    } else if (wide_funnel(words.high, &form->a, &count) &&
               applied_to(words.low, OP_SHL, 32 - count) == form->a.low) {
        form->op = OP_SHL;
        count = 32 - count;
    } else if (with_constant(words.low, OP_SHL, &x, &count) &&
               (applied_to(words.high, OP_SAR, 32 - count) == x ||
                applied_to(words.high, OP_SHR, 32 - count) == x)) {
        form->op = OP_SHL;
        form->a = (Words){x, words.high->op == OP_SAR ? sign_word(widening, x) : wide_constant(widening, 0)};
    } else {
        return false;
    }
    form->b.low = wide_constant(widening, count);
    return true;
}

/* An operation on one word only, of a pair that belongs together. */
static bool is_one_sided(const Widening *widening, Words words, bool on_high, Form *form) {
    Value *word = on_high ? words.high : words.low;
    Opcode op = applied_to(word, OP_ADD, INT32_MIN) ? OP_XOR : word->op;
    for (int side = 0; side < 2 && op_is_bitwise(op); side++) {
        Value *neutral = wide_constant(widening, op == OP_AND ? -1 : 0);
        Value *a = operand(word, side), *b = operand(word, !side);
        *form =
            on_high ? (Form){op, {words.low, a}, {neutral, b}} : (Form){op, {a, words.high}, {b, neutral}};
        if (form->a.high->op != OP_CONST && wide_affinity(widening, form->a) >= ADJACENT)
            return true;
    }
    return false;
}

static bool is_logic(const Widening *widening, Words words, Form *form) {
    Opcode op = words.low->op;
    if (op != words.high->op || (op != OP_NOT && !op_is_bitwise(op)))
        return is_one_sided(widening, words, true, form) || is_one_sided(widening, words, false, form);
    *form = (Form){op, {operand(words.low, 0), operand(words.high, 0)}, {0}};
    if (op != OP_NOT) {
        form->b = (Words){operand(words.low, 1), operand(words.high, 1)};
        sort_high_words(widening, form);
    }
    return true;
}

bool wide_form(const Widening *widening, Words words, Form *form) {
    Addends addends = {0};
    if (collect(widening, words.high, 1, MAX_ADDENDS, &addends) &&
        (is_sum(widening, words, &addends, form) ||
         (words.low->op == OP_MUL && is_product(widening, words, &addends, form))))
        return true;
    return is_shift(widening, words, form) || is_logic(widening, words, form);
}
