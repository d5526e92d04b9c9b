/* Runs IR that computes with integers alone. */
#ifndef T_INTERPRET_H
#define T_INTERPRET_H

#include "ir/ir.h"

/* An i64 parameter takes two words, the low one first. False where the result is undefined. */
bool interpret(const Function *function, const uint32_t *words, int64_t *result);

#endif
