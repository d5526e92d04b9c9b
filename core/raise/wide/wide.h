/* The parts of the pass that joins pairs of words into 64-bit values. */
#ifndef RAISE_WIDE_H
#define RAISE_WIDE_H

#include "ir/lift.h"
#include "raise/common/pattern.h"

typedef struct {
    Value *low, *high;
} Words;

typedef struct {
    Lift *lift;
    Function *function;
    Value **halves; /* by value id: the LOW or HIGH of a 64-bit value that equals it */
    int known;      /* the length of halves */
    bool changed;
} Widening;

/* A 64-bit operation that two words are the result of. */
typedef struct {
    Opcode op;
    Words a, b; /* b is empty for one operand; its low word alone is a shift's count */
} Form;

/* How much speaks for two words being one value. */
typedef enum { UNRELATED, POSSIBLE, ADJACENT, CERTAIN } Affinity;

/* wide_join.c */
Value *wide_whole(const Widening *widening, Words words); /* that they are known to be halves of, or NULL */
bool wide_is_half(const Widening *widening, const Value *word);
Affinity wide_affinity(const Widening *widening, Words words);
/* The 64-bit value of two words, available at the place. */
Value *wide_join(Widening *widening, Value *place, Words words);
/* Lets later users of the words that were joined read the halves of their values. */
void wide_use_halves(Widening *widening);

/* wide_forms.c */
Value *wide_constant(const Widening *widening, int64_t imm); /* a word that stands in no block */
bool wide_may_be_carry(const Value *test);
bool wide_form(const Widening *widening, Words words, Form *form);
/* The low word of the addition or subtraction that this comparison is the carry of, or NULL. */
Value *wide_carry_source(const Widening *widening, Value *carry, int sign);
/* Whether the word is (low >> count) | (high << (32 - count)). */
bool wide_funnel(Value *word, Words *words, int64_t *count);

/* wide_branches.c: comparisons and variable shifts. True if the flow changed. */
bool wide_fold_branch(Widening *widening, Block *head, Values *jumps);

#endif
