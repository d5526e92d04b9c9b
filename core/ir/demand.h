/* Which bits of an i32 anything depends on. */
#ifndef IR_DEMAND_H
#define IR_DEMAND_H

#include "ir/ir.h"

uint32_t ir_bits_demanded_by(const Use *use);
uint32_t ir_demanded_bits(const Value *value);

#endif
