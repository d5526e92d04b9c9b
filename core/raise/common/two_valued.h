/* Words that take one of two constants, by a comparison or by one bit of another word. Flags,
 * masks and the bias of a signed division are all of this kind. */
#ifndef RAISE_TWO_VALUED_H
#define RAISE_TWO_VALUED_H

#include "raise/common/pattern.h"

/* A comparison is its own bit 0. */
typedef struct {
    Value *word;
    int bit;
} Bit;

typedef struct {
    Bit test;
    int32_t if_set, if_clear;
} TwoValued;

/* Where the sign of an i32 comes from, through shifts and extensions. */
Bit sign_bit(Value *value);
bool same_bit(Bit a, Bit b);
bool is_two_valued(Value *value, TwoValued *found);
static inline bool is_flag(const TwoValued *value) {
    return (value->if_set | value->if_clear) == 1 && value->if_set != value->if_clear;
}

/* Whether the value is the first constant where x is negative, and the second elsewhere. */
bool follows_sign(Value *value, Value *x, int32_t if_negative, int32_t otherwise);
/* A comparison that holds where the bit is set, or where it is clear. */
Value *emit_bit_test(Function *function, Value *place, Bit test, bool is_set);

#endif
