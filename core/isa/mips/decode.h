/* MIPS I and II instructions, with the conditional moves of MIPS IV, by what they do. */
#ifndef ISA_MIPS_DECODE_H
#define ISA_MIPS_DECODE_H

#include "ir/ir.h"

enum {
    MIPS_ZERO = 0,
    MIPS_AT = 1,
    MIPS_V0 = 2,
    MIPS_V1 = 3,
    MIPS_A0 = 4,
    MIPS_S0 = 16,
    MIPS_GP = 28,
    MIPS_SP = 29,
    MIPS_FP = 30,
    MIPS_RA = 31,
    MIPS_F0 = 32,
    MIPS_HI = 64,
    MIPS_LO,
    MIPS_CONDITION, /* of the last float comparison */
    MIPS_NONE = -1
};

/* d is written, a and b are read. Where an operand b is MIPS_NONE, imm stands for it. */
typedef enum {
    MIPS_UNMODELLED,
    MIPS_NOP,
    MIPS_COMPUTE, /* d = a op b */
    MIPS_NOR,
    MIPS_EXTEND,   /* d = the low `width` bytes of a, signed */
    MIPS_UPPER,    /* d = imm */
    MIPS_MOVE,     /* d = a, between any two registers */
    MIPS_MOVE_IF,  /* d = a if b op 0 */
    MIPS_MULTIPLY, /* into hi and lo */
    MIPS_DIVIDE,
    MIPS_LOAD,  /* d = [a + imm] */
    MIPS_STORE, /* [a + imm] = b */
    MIPS_LOAD_LEFT,
    MIPS_LOAD_RIGHT,
    MIPS_STORE_LEFT,
    MIPS_STORE_RIGHT,
    MIPS_FLOAT,         /* d = a op b in cls; copy, neg, abs and sqrt have no b */
    MIPS_FLOAT_COMPARE, /* an unsigned op holds for a NaN too */
    MIPS_CONVERT,       /* from cls to result; to an integer in the current rounding mode */
    MIPS_TRUNCATE,      /* likewise, toward zero */
    MIPS_READ_CONTROL,
    MIPS_WRITE_CONTROL,
    MIPS_BREAK,
    MIPS_TRAP_IF,   /* a op b */
    MIPS_IDLE_TEST, /* reads a and b for nothing: what is left of a branch around a trap */
                    /* The rest have a delay slot */
    MIPS_BRANCH,    /* to target if a op b */
    MIPS_JUMP,
    MIPS_JUMP_REGISTER,
    MIPS_CALL,
    MIPS_CALL_REGISTER
} MipsKind;

typedef struct {
    MipsKind kind;
    const char *name; /* never an alias; NULL for a word that is no instruction */
    Opcode op;
    int d, a, b;
    int32_t imm;
    uint32_t target; /* of a relative branch, from the first word */
    Class cls, result;
    uint8_t width;
    bool is_signed;
    bool is_likely; /* the slot runs only when the branch is taken */
} MipsInsn;

/* NULL if Capstone lacks the ISA. */
MipsInsn *mips_decode(Arena *arena, const uint32_t *words, int count);

#endif
