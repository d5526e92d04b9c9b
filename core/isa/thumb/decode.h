/* ARMv4T instructions, in one regular form whatever their mode and encoding. */
#ifndef ISA_THUMB_DECODE_H
#define ISA_THUMB_DECODE_H

#include "isa/operand.h"
#include "object/function.h"

enum { FP = 11, IP = 12, SP = 13, LR = 14, PC = 15 };

typedef enum {
    THUMB_DATA,
    THUMB_UNDEFINED,
    /* to = a op b; mov, mvn and neg have only a */
    THUMB_MOV,
    THUMB_MVN,
    THUMB_NEG,
    THUMB_ADD,
    THUMB_SUB,
    THUMB_ADC,
    THUMB_SBC,
    THUMB_MUL,
    THUMB_AND,
    THUMB_ORR,
    THUMB_EOR,
    THUMB_BIC,
    THUMB_LSL,
    THUMB_LSR,
    THUMB_ASR,
    THUMB_ROR,
    THUMB_RRX,  /* of a alone, through the carry */
    THUMB_MULL, /* the high word goes to `high` */
    /* a against b */
    THUMB_CMP,
    THUMB_CMN,
    THUMB_TEQ,
    THUMB_TST,
    /* `to` from or into a + b */
    THUMB_LOAD,
    THUMB_STORE,
    /* `to` gets the word at the target, or its address */
    THUMB_LITERAL,
    THUMB_ADR,
    /* The list, at the address in a; a push or a pop has sp there */
    THUMB_LDM,
    THUMB_STM,
    THUMB_B,
    THUMB_BL,
    THUMB_BX,
    THUMB_UNMODELLED
} ThumbOp;

#define NO_SHIFT THUMB_DATA

/* As encoded. */
typedef enum {
    COND_EQ,
    COND_NE,
    COND_CS,
    COND_CC,
    COND_MI,
    COND_PL,
    COND_VS,
    COND_VC,
    COND_HI,
    COND_LS,
    COND_GE,
    COND_LT,
    COND_GT,
    COND_LE,
    COND_ALWAYS
} ThumbCondition;

typedef struct {
    ThumbOp op;
    uint32_t at;
    int to;
    Operand a, b;
    bool sets_flags;
    uint8_t width;
    bool is_signed;
    uint16_t list;                           /* a bit for each register */
    bool descends, steps_after, writes_back; /* how an access moves from its base */
    ThumbCondition condition;
    uint32_t target; /* an offset in the function */
    const Ref *ref;
    const char *name; /* THUMB_UNMODELLED */

    /* ARM mode only */
    ThumbOp shift; /* of b, by the count */
    Operand count;
    Operand addend; /* of a product; a long one adds `high` too */
    int high;
    bool is_reversed; /* b op a */
} ThumbInsn;

/* One for each row of the function. */
ThumbInsn *thumb_decode(Arena *arena, const LbFunction *function);
void arm_decode_row(const LbFunction *function, const Insn *row, ThumbInsn *insn);

/* The operand of arithmetic: eight bits, rotated. */
static inline uint32_t arm_immediate(uint32_t word) {
    uint32_t turn = word >> 7 & 30;
    return (word & 255) >> turn | (word & 255) << (-turn & 31);
}

#endif
