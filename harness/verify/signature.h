/* Where the arguments and the result of a call lie.
 *
 * The symbol map is believed first. The lifter's word decides only how many values to look at:
 * where it alone calls one narrow, the whole register is still seeded and compared. */
#ifndef VERIFY_SIGNATURE_H
#define VERIFY_SIGNATURE_H

#include "isa/emulation.h"

typedef enum { IN_NOTHING, IN_REGISTER, IN_STACK, IN_WIDE_HIGH, IN_WIDE_LOW, IN_WIDE_AS_FLOAT } PlaceKind;

/* Of one word. */
typedef struct {
    PlaceKind kind;
    int at; /* a register, or an offset from the stack pointer */
} Place;

typedef struct {
    LbSlot slot;
    Place low, high; /* high only for eight bytes */
} Operand;

typedef struct {
    Operand result;
    VEC(Operand) params;
    int passed;           /* the parameters from here on are read by the callee, but the lifter passes none */
    bool returns_nothing; /* so says the callee's own code */
    bool is_declared;     /* by the map, so nothing else is passed or returned */
} Layout;

typedef struct {
    Arena *arena;
    const Emulation *emulation;
    const LbRequest *request;
    bool aligns_pairs;
} Abi;

Abi abi_for(Arena *arena, const Emulation *emulation, const LbRequest *request);
Layout layout_of_slots(const Abi *abi, LbSlot result, const LbSlot *params, size_t arity);
/* The name, the lifter's idea of the call, or both may be NULL. */
Layout layout_of_call(const Abi *abi, const char *name, const LbCall *lifted);
Layout layout_of_self(const Abi *abi, const LbCall *lifted);

#endif
