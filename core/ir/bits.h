/* What is known of the bits of an i32. */
#ifndef IR_BITS_H
#define IR_BITS_H

#include "ir/query.h"

/* The bits that may be set. */
uint32_t ir_possible_bits(const Value *value);
/* Whether extending its low `width` bytes would change nothing. */
bool ir_is_extended(const Value *value, int width, bool is_signed);
/* The bits that anything depends on (demand.c). */
uint32_t ir_bits_demanded_by(const Use *use);
uint32_t ir_demanded_bits(const Value *value);

/* The result of an i32 operation on constants. False where there is none, as for a division by zero. */
bool ir_fold(Opcode op, int32_t a, int32_t b, int32_t *result);
bool op_holds(Opcode comparison, int32_t a, int32_t b);
int32_t extend_bits(int64_t value, int width, bool is_signed);
uint32_t low_mask(int bits);
/* The number that a float of 4 or 8 bytes with these bits stands for. */
double float_of_bits(uint64_t bits, uint32_t size);

#endif
