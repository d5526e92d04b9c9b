/* A register or a number, as an instruction or a step reads it. */
#ifndef ISA_OPERAND_H
#define ISA_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

enum { NO_REGISTER = -1 };

typedef struct {
    enum { OPERAND_NONE, OPERAND_REGISTER, OPERAND_IMMEDIATE } kind;
    int32_t value;
} Operand;

#define NO_OPERAND ((Operand){OPERAND_NONE, 0})
#define REG(number) ((Operand){OPERAND_REGISTER, (int32_t)(number)})
#define IMM(number) ((Operand){OPERAND_IMMEDIATE, (int32_t)(number)})

static inline bool operand_is(Operand one, Operand other) {
    return one.kind == other.kind && one.value == other.value;
}

#endif
