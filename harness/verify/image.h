/* The two functions, linked so that a symbol has one address on both sides and every call reaches
 * the gate. */
#ifndef VERIFY_IMAGE_H
#define VERIFY_IMAGE_H

#include "verify/address_space.h"
#include "verify/machines/emulation.h"

typedef struct {
    const char *name;   /* NULL for unnamed data */
    const LbType *type; /* or NULL */
    uint32_t address;
    bool has_volatile;
    bool is_constant; /* no call changes it */
    bool is_code;
    bool is_private, is_writable;
    bool is_relative; /* a table whose entries read as distances from it */
    bool is_opaque;   /* it may change, or the reference lacks its bytes, so both sides read drawn values */
    const uint8_t *data[SIDES]; /* or NULL */
    uint32_t size[SIDES];
    const char *alias; /* the candidate's name for it */
} Global;

typedef struct {
    Probe probe;
    Access access;
    const char *callee; /* of a call or tail call by name */
    bool is_code;
    bool is_live;      /* some path leads here, and it is no padding */
    bool is_join;      /* a branch leads here */
    bool drops_read;   /* a load whose value nothing uses */
    bool is_idle_read; /* one that the compiler adds to a store of a volatile member */
} Instruction;

typedef struct {
    const LbCode *code;
    uint32_t slot;  /* the address of `bytes` */
    uint32_t start; /* of the function */
    uint8_t *bytes;
    uint32_t size;
    Instruction *instructions; /* one for every two bytes */
    uint32_t instruction_count;
    bool has_table; /* a jump table */
} Image;

typedef struct {
    Arena *arena;
    const Emulation *emulation;
    const LbMap *maps[2]; /* the first is believed first; each may be NULL */
    bool big_endian;
    bool fuses; /* C lets a compiler choose where, so the two may round differently */
    bool uses_floats;
    VEC(Global) globals;
    int followed; /* pointers inside the datum in hand */
    Image images[SIDES];
} Program;

/* Set the first three fields. Returns NULL, or why the functions cannot be run. */
const char *program_link(Program *program, const LbCode *reference, const LbCode *candidate);
/* The declared type of a global or a function, or NULL. */
const LbType *program_type_of(const Program *program, const char *name);
/* The global whose neighbourhood holds the address, or NULL. */
const Global *program_global_near(const Program *program, uint32_t address);
/* Such as "gPlayer+0x10", or a number. */
const char *program_describe(const Program *program, uint32_t address);

#endif
