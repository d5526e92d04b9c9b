/* Where the arguments and the result of a call lie, by the calling convention. */
#ifndef VERIFY_LAYOUT_H
#define VERIFY_LAYOUT_H

#include "verify/machines/emulation.h"

typedef struct {
    Arena *arena;
    const Emulation *emulation;
    bool big_endian;
    bool aligns_pairs;         /* all but the old ARM convention, which has other habits too */
    bool callees_extend;       /* their narrow parameters, so the rest of the register does not count */
    bool reuses_memory;        /* the compiler never repeats an access that is not volatile */
    bool reads_before_storing; /* to a narrow volatile member, for nothing */
    Registers argument_registers, result_registers;
} Abi;

typedef struct {
    uint8_t size; /* bytes: 0 for void, 1, 2, 4 or 8 */
    bool is_signed, is_float, is_pointer;
} Slot;

typedef enum { IN_NOTHING, IN_REGISTER, IN_STACK, IN_WIDE_HIGH, IN_WIDE_LOW, IN_WIDE_AS_FLOAT } PlaceKind;

/* Of one word. */
typedef struct {
    PlaceKind kind;
    int at;        /* a register, or an offset from the stack pointer */
    Registers bit; /* the register, as an Effect has it */
} Place;

typedef enum {
    POINTS_ANYWHERE,
    POINTS_AT_COPY, /* of a struct that is passed by value */
    POINTS_AT_VOLATILE,
    POINTS_AT_RESULT /* where a struct is to be returned */
} Pointee;

typedef struct {
    Slot slot;
    Place low, high;   /* high only for eight bytes */
    uint32_t mask;     /* the bits of the low word that count */
    const char *label; /* such as " as argument 2" */
    bool is_doubtful;  /* it may only be left over */
    Pointee pointee;
    const LbType *type; /* or NULL */
} Operand;

typedef VEC(Operand) Operands;

typedef struct {
    Operands params, results;
    uint32_t result_bytes; /* of a struct that is returned through a pointer */
    bool takes_no_more, gives_no_more;
    int words, stack_words, floats; /* used up so far */
    bool has_integer;
} Layout;

Abi abi_for(Arena *arena, const Emulation *emulation, bool big_endian, const LbBehaviours *behaviours);

/* Each returns the new operand, which may move when another is added. */
Operand *layout_add_parameter(const Abi *abi, Layout *layout, Slot slot);
Operand *layout_add_result(const Abi *abi, Layout *layout, Slot slot);
/* The next parameter starts at an even word. */
void layout_align(const Abi *abi, Layout *layout);

Operand operand_in_word(Place place);
Operand operand_in_float(Slot slot, FloatRegister reg);
Place place_of_argument(const Emulation *emulation, int word); /* past the registers, on the stack */
Place place_of_result(const Emulation *emulation, int word);
int argument_register_count(const Emulation *emulation);
Registers float_register_bits(FloatRegister reg);
Registers layout_registers(const Layout *layout); /* of the parameters */

#endif
