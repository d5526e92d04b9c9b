/* What one instruction does to registers and the stack, which is all that is needed to tell from code
 * which values cross a call. */
#ifndef VERIFY_MACHINES_EFFECT_H
#define VERIFY_MACHINES_EFFECT_H

#include "base/arena.h"

/* A bit for each register, by its number in an instruction. Floats start at FIRST_FLOAT. */
typedef uint64_t Registers;

enum {
    FIRST_FLOAT = 32,
    FLAGS_NUMBER = 63, /* ARM's condition flags, and the bit by which PowerPC announces float arguments */
    LARGE_FRAME = 4096 /* stands for a change of the stack pointer by a register */
};

static inline Registers register_bit(uint32_t number) {
    return (Registers)1 << number;
}

#define FLAGS register_bit(FLAGS_NUMBER)

typedef enum {
    ACCESS_NONE,
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_ADDRESS /* of a place on the stack */
} AccessKind;

typedef struct {
    AccessKind kind;
    uint8_t size;
    bool is_signed, is_float;
    bool is_multiple; /* of several registers */
    bool on_stack;
    int32_t offset; /* from the stack pointer, before the instruction changes it */
} Access;

typedef struct {
    Registers reads, writes;
    Registers operand; /* read too: what is stored, copied or extended */
    uint8_t width;     /* the bytes of the operand that matter; 0 for all */
    bool is_copy;
    Registers byproducts; /* writes that show no purpose, such as a pointer that steps itself */
    Access access;
    int32_t stack_change;
    bool is_call, is_return;
    bool is_conditional; /* it may do nothing at all */
    bool is_likely;      /* a branch that skips its delay slot unless it is taken */
    bool shows_result;   /* a return whose form tells how many words the result has */
    uint8_t result_words;
} Effect;

static inline uint32_t bytes_read(const uint8_t *bytes, int size, bool big_endian) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

/* The caller checks the bounds. */
static inline uint32_t code_read(const LbCode *code, uint32_t offset, int size) {
    return bytes_read(code->bytes + offset, size, code->big_endian);
}

static inline uint32_t sign_extended(uint32_t value, int bits) {
    uint32_t sign = 1U << (bits - 1);
    return ((value & (sign | (sign - 1))) ^ sign) - sign;
}

/* The immediate of ARM-mode arithmetic. */
static inline uint32_t rotated_byte(uint32_t word) {
    uint32_t turn = word >> 7 & 30;
    return (word & 255) >> turn | (word & 255) << (-turn & 31);
}

/* The low bytes of its operand that a shift to the left keeps; 0 for all. */
static inline uint8_t width_under_shift(uint32_t count) {
    return count >= 24 ? 1 : count >= 16 ? 2 : 0;
}

static inline uint8_t width_under_mask(uint32_t mask) {
    return mask <= 0xff ? 1 : mask <= 0xffff ? 2 : 0;
}

/* A load into, or a store of, the registers in `value`. */
static inline Effect effect_of_access(Access access, Registers value, Registers address) {
    if (access.kind == ACCESS_LOAD)
        return (Effect){.reads = address, .writes = value, .access = access};
    return (Effect){
        .reads = address, .operand = value, .width = access.size < 4 ? access.size : 0, .access = access};
}

Effect thumb_effect(const LbCode *code, uint32_t offset);
Effect arm_effect(const LbCode *code, uint32_t offset);
Effect mips_effect(const LbCode *code, uint32_t offset);
Effect ppc_effect(const LbCode *code, uint32_t offset);

#endif
