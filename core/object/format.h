/* What the object reader, the scorer and the listing need to know of an instruction set. */
#ifndef OBJECT_FORMAT_H
#define OBJECT_FORMAT_H

#include "object/elf.h"

struct RelocationType {
    uint32_t number;
    LbPart part;
    uint32_t field;   /* the bits of Insn.bits that the linker fills; 0 for a mere note to it */
    bool is_relative; /* a word that holds its distance from the target */
};

/* What an instruction does to the frame or to the flow of control. A conditional branch does nothing. */
typedef enum {
    EFFECT_NONE,
    EFFECT_OPENS,
    EFFECT_CLOSES,
    EFFECT_CALLS,
    EFFECT_JUMPS,
    EFFECT_SWITCHES, /* through a register */
    EFFECT_LEAVES,
    EFFECT_RETURNS_BY_POP
} Effect;

/* How the ISA is written as GNU assembly: object/listing.h. */
typedef struct Syntax Syntax;

typedef struct Format {
    uint16_t machine;  /* e_machine */
    uint8_t unit;      /* the size of the shortest instruction */
    bool delay;        /* the instruction after a jump runs too */
    uint32_t mode_bit; /* set in the address of a function in the lifter's encoding */
    /* The letters after `$` in the mapping symbols of native and foreign code, where there are any. */
    char native_mark, foreign_mark;
    const char *foreign_mode;
    const RelocationType *relocation_types;
    int relocation_type_count;
    const Syntax *syntax;

    /* Reads the addends that a REL section leaves in place. The relocations are in file order. */
    void (*read_addends)(const LbObject *object, Section *section);
    /* Fills in a row from its offset and is_foreign. At least `unit` bytes are left. */
    void (*describe)(const LbFunction *function, Insn *insn);
    /* From the first unit of a native instruction. */
    Effect (*effect_of)(uint32_t unit);
    /* Whether the last row only pads the function. There is a row before it. */
    bool (*is_padding)(const LbFunction *function, const Insn *last);
} Format;

/* One line of an opcode table; the first line that fits a word describes it. */
typedef struct {
    uint32_t mask, value;
    uint32_t opcode;      /* any number that no other mnemonic has, with opcode_bits clear */
    uint32_t opcode_bits; /* those that tell the line's mnemonics apart */
    uint32_t register_bits, immediate_bits;
} Encoding;

/* Sets the row's opcode and masks from its bits. The last line must fit every word. */
void describe_encoding(const Encoding *table, Insn *insn);

static inline int32_t sign_extend_field(uint32_t value, int bits) {
    uint32_t sign = 1U << (bits - 1);
    return (int32_t)(((value & (sign * 2 - 1)) ^ sign) - sign);
}

#endif
