/* The user instructions of 32-bit PowerPC, by what they do. */
#ifndef ISA_PPC_DECODE_H
#define ISA_PPC_DECODE_H

#include "ir/ir.h"

enum {
    PPC_SP = 1,
    PPC_R3 = 3,
    PPC_F0 = 32,
    PPC_LR = 64,
    PPC_CTR,
    PPC_CARRY,
    PPC_CALLERS_CONDITIONS, /* what a prologue saves of the condition register */
    PPC_CR,                 /* the 32 bits of the condition register, most significant first */
    PPC_REGISTERS = PPC_CR + 32,
    PPC_NONE = -1
};

/* The primary opcode of the integer instructions that have no immediate. */
enum { PPC_OPCODE_EXTENDED = 31 };

/* The bits of one condition field. */
enum { PPC_LESS, PPC_GREATER, PPC_EQUAL, PPC_UNORDERED };

/* d is written; a, b and c are read. Where b is PPC_NONE imm stands for it, and where a is, 0. */
typedef enum {
    PPC_UNMODELLED,
    PPC_COMPUTE,        /* d = a op b; neg, sext and copy have no b */
    PPC_COMPLEMENT,     /* d = ~(a op b) */
    PPC_WITH_INVERSE,   /* d = a op ~b */
    PPC_SUBTRACT_FROM,  /* d = b - a */
    PPC_ADD_CARRY,      /* d = a + b + carry */
    PPC_SUBTRACT_CARRY, /* d = b - a - 1 + carry */
    PPC_COUNT_ZEROS,
    PPC_ROTATE,  /* d = (a rotated left by b) & mask */
    PPC_INSERT,  /* likewise, keeping the rest of d */
    PPC_COMPARE, /* into the field whose first bit is d */
    PPC_LOAD,    /* d = [a + b] */
    PPC_STORE,   /* [a + b] = c */
    PPC_LOAD_MULTIPLE,
    PPC_STORE_MULTIPLE,
    PPC_SAVE_PAIR,    /* saves or restores the half of a float register that only paired singles use */
    PPC_FLOAT,        /* d = a op b in cls; neg, abs and copy have no b */
    PPC_MULTIPLY_ADD, /* d = (a * c) op b */
    PPC_ROUND_TO_SINGLE,
    PPC_TRUNCATE,
    PPC_BIT_LOGIC, /* d = a op b on condition bits */
    PPC_MOVE_FIELD,
    PPC_READ_CONDITIONS,
    PPC_WRITE_CONDITIONS, /* the fields in mask */
    PPC_BRANCH            /* to the register a, or else to target */
} PpcKind;

typedef struct {
    PpcKind kind;
    const char *name; /* never an alias; NULL for a word that is no instruction */
    Opcode op;
    int d, a, b, c;
    int32_t imm;
    uint32_t mask;
    Class cls;
    uint8_t width;
    bool is_signed;
    bool records; /* compares the result with 0 into cr0 */
    bool sets_carry;
    bool updates;  /* leaves the address in a */
    bool reverses; /* the bytes of an access, or the sign or truth of a result */
    bool inverts_b;
    /* Branches */
    uint32_t target; /* from the first word */
    bool links;
    int bit;      /* the condition bit that is tested, or PPC_NONE */
    bool if_set;  /* taken if that bit is set */
    bool counts;  /* decrements ctr, and tests it */
    bool if_zero; /* taken if ctr reaches 0 */
} PpcInsn;

/* NULL if Capstone lacks the ISA. */
PpcInsn *ppc_decode(Arena *arena, const uint32_t *words, int count);

#endif
