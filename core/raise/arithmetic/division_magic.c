/* Division by multiplying with a scaled reciprocal. The instructions are read as
 * floor(x * multiplier / 2^shift), and that is proved equal to a quotient for every x. */
#include "raise/arithmetic/division.h"
#include "raise/common/two_valued.h"

typedef struct {
    Value *x;
    uint64_t multiplier; /* up to 33 bits */
    int shift;
    bool is_signed;
} Scaled;

enum { MAX_SHIFT = 64 };

/* The high word of a 64-bit product that may have been expanded to shifts and additions. */
static bool of_wide_product(Value *product, Scaled *scaled, int64_t *multiplier) {
    Sum sum = sum_of(product);
    while (sum_expand(&sum))
        continue;
    const Value *extended = sum.terms[0].value;
    if (sum.count != 1 || sum.constant || !ir_is_extension(extended))
        return false;
    *scaled = (Scaled){operand(extended, 0), 0, 32, extended->op == OP_SEXT};
    *multiplier = sum.terms[0].times;
    return *multiplier >= (scaled->is_signed ? INT32_MIN : 0) && *multiplier <= UINT32_MAX;
}

static bool of_high_word(Value *value, Scaled *scaled, int64_t *multiplier) {
    *scaled = (Scaled){.shift = 32, .is_signed = value->op == OP_MULH};
    if (with_constant(value, OP_MULH, &scaled->x, multiplier))
        return true;
    if (with_constant(value, OP_MULHU, &scaled->x, multiplier)) {
        *multiplier = (uint32_t)*multiplier;
        return true;
    }
    return value->op == OP_HIGH && of_wide_product(operand(value, 0), scaled, multiplier);
}

/* A signed multiplier of 2^31 or more is applied less 2^32, and x is added back. An unsigned one
 * of 33 bits is applied as high + (x - high) / 2, which cannot overflow. */
static bool of_add_back(Value *high, Value *added, Scaled *scaled) {
    int64_t multiplier;
    if (!of_high_word(high, scaled, &multiplier))
        return false;
    scaled->multiplier = (uint64_t)(multiplier + (INT64_C(1) << 32));
    if (scaled->is_signed)
        return multiplier < 0 && same_value(added, scaled->x);
    const Value *rest = applied_to(added, OP_SHR, 1);
    scaled->shift++;
    return rest && rest->op == OP_SUB && same_value(operand(rest, 0), scaled->x) && operand(rest, 1) == high;
}

static bool is_scaled(Value *value, Scaled *scaled) {
    Value *shifted;
    int64_t number;
    if (with_constant(value, OP_SHR, &shifted, &number) || with_constant(value, OP_SAR, &shifted, &number)) {
        if (!is_scaled(shifted, scaled) || scaled->is_signed != (value->op == OP_SAR))
            return false;
        scaled->shift += (int)number;
        return scaled->shift <= MAX_SHIFT;
    }
    if (value->op == OP_ADD)
        return of_add_back(operand(value, 0), operand(value, 1), scaled) ||
               of_add_back(operand(value, 1), operand(value, 0), scaled);
    if (!of_high_word(value, scaled, &number) || number < 1)
        return false;
    scaled->multiplier = (uint64_t)number;
    return true;
}

static uint64_t scale_less_one(const Scaled *scaled) {
    return UINT64_MAX >> (64 - scaled->shift);
}

/* 2^shift / multiplier, rounded up. */
static uint64_t divisor_of(const Scaled *scaled) {
    return scale_less_one(scaled) / scaled->multiplier + 1;
}

/* With excess = multiplier * divisor - 2^shift, the scaled value is x / divisor plus
 * x * excess / (divisor * 2^shift). While that error is under 1 / divisor, it crosses no integer.
 * A negative multiple of the divisor must land below its quotient, so there the excess isn't 0. */
static bool is_inexact(const Scaled *scaled) {
    uint64_t excess = scaled->multiplier * divisor_of(scaled) - scale_less_one(scaled) - 1;
    if (scaled->is_signed)
        return !excess || excess > UINT64_C(1) << (scaled->shift - 31);
    return excess && ir_possible_bits(scaled->x) > scale_less_one(scaled) / excess;
}

GATES(magic_division_table, "magic-division", Scaled, scaled) {
    SITE_AT(scaled->x->at);
    SOUND_GATE("divisor-fits", "the divisor is at least 2 and fits a word",
               divisor_of(scaled) < 2 || divisor_of(scaled) > (scaled->is_signed ? INT32_MAX : UINT32_MAX));
    SOUND_GATE("exact-for-every-dividend", "the reciprocal's error never reaches the quotient",
               is_inexact(scaled));
}

static void raise_unsigned(Lift *lift, Function *function, Value *value) {
    Scaled scaled;
    Value *x, *inner;
    int64_t before;
    if (!is_scaled(value, &scaled) || scaled.is_signed)
        return;
    /* Only the last step of the sequence is a site. */
    if (value->use_count == 1 && value->op != OP_SHR && value->uses->user->op == OP_SHR)
        return;
    if ((value->op != OP_SHR && value->use_count == 2 && value->uses->user->op == OP_SUB) ||
        refuses(lift, &magic_division_table, &scaled))
        return;
    uint64_t divisor = divisor_of(&scaled);
    x = scaled.x;
    if (with_constant(x, OP_SHR, &inner, &before) && x->use_count == 1 && divisor << before <= UINT32_MAX) {
        x = inner;
        divisor <<= before;
    }
    become_with_constant(function, value, OP_DIVU, x, (int64_t)divisor);
}

/* The floor of a negative quotient is one too low. The sign is read from x or from that floor. */
static bool is_rounded(Value *floor, Value *correction, int32_t if_negative, Scaled *scaled) {
    return is_scaled(floor, scaled) && scaled->is_signed &&
           (follows_sign(correction, scaled->x, if_negative, 0) ||
            follows_sign(correction, floor, if_negative, 0));
}

static void raise_signed(Lift *lift, Function *function, Value *value) {
    Scaled scaled;
    bool adds = value->op == OP_ADD;
    for (int side = 0; side < 2; side++) {
        if (!is_rounded(operand(value, side), operand(value, !side), adds ? 1 : -1, &scaled))
            continue;
        int64_t divisor = (int64_t)divisor_of(&scaled);
        if (!refuses(lift, &magic_division_table, &scaled))
            become_with_constant(function, value, OP_DIV, scaled.x, side && !adds ? -divisor : divisor);
        return;
    }
}

void raise_magic_division(Lift *lift, Function *function, Value *value) {
    if (value->op == OP_ADD || value->op == OP_SUB)
        raise_signed(lift, function, value);
    else if (value->op == OP_SHR || value->op == OP_MULHU || value->op == OP_HIGH)
        raise_unsigned(lift, function, value);
}
