/* Where things lie while a function runs. Everything is under 2 GiB, which MIPS maps one to one,
 * and away from round numbers, which code uses as constants. */
#ifndef VERIFY_ADDRESS_SPACE_H
#define VERIFY_ADDRESS_SPACE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    NULL_REACH = 0x10000, /* an access this near 0 went through a null pointer, or a number */

    SMALL_DATA_BASE = 0x21a00000,
    SMALL_DATA_SPACING = 0x100,
    SYMBOL_BASE = 0x22000000,
    SYMBOL_SPACING = 0x40000,
    SYMBOL_LIMIT = 1900,

    HEAP_BASE = 0x4a000000, /* what seeded pointers point at: one object a plot */
    HEAP_PLOT = 0x20000,
    HEAP_PLOTS = 4096,
    PRIVATE_PLOTS =
        32, /* the last ones are for volatile pointees, and as many before them for struct copies */
    SHARED_PLOTS = HEAP_PLOTS - 2 * PRIVATE_PLOTS,

    STACK_TOP = 0x7b3c8000, /* the stack pointer on entry */
    STACK_ABOVE = 0x100,    /* the caller's part, with the arguments */
    STACK_BELOW = 0x8000,
    STACK_MARGIN = 0x40000, /* an access this near the stack, but not in it, ran off a local array */

    CODE_BASE = 0x7d500000, /* the reference's slot, then the candidate's */
    CODE_SLOT = 0x40000,
    GATE_OFFSET = 0,
    EXIT_OFFSET = 0x80,
    EXIT_SPACING = 0x1c, /* to a second exit */
    FUNCTION_OFFSET = 0x100
};

typedef enum { REFERENCE, CANDIDATE, SIDES } Side;

static inline bool is_within(uint32_t address, uint32_t base, uint32_t size) {
    return address - base < size;
}

static inline bool is_heap(uint32_t address) {
    return is_within(address, HEAP_BASE, HEAP_PLOT * HEAP_PLOTS);
}

static inline bool is_volatile_plot(uint32_t address) {
    return is_within(address, HEAP_BASE + HEAP_PLOT * (HEAP_PLOTS - PRIVATE_PLOTS),
                     HEAP_PLOT * PRIVATE_PLOTS);
}

/* The registers of the Game Boy Advance, the Nintendo 64 (as its MMU leaves them) and the GameCube. */
static inline bool is_device(uint32_t address) {
    return (is_within(address, 0x04000000, 0x900000) && !(address & 0x3fc00)) ||
           is_within(address, 0xcc000000, 0x10000);
}

static inline uint32_t size_mask(int size) {
    return size >= 4 ? UINT32_MAX : (1U << 8 * size) - 1;
}

#endif
