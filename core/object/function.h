/* One function as an object file holds it: its bytes, and what they refer to. */
#ifndef OBJECT_FUNCTION_H
#define OBJECT_FUNCTION_H

#include "object/datum.h"

/* An instruction set. Reading objects needs only its format: object/format.h. */
struct LbIsa {
    const char *name;
    const struct Format *format;
};

typedef enum {
    REF_SYMBOL, /* a named function or variable, plus the addend */
    REF_LABEL,  /* a place in this function; the addend is its offset */
    REF_DATA,   /* read-only bytes with no name: a string, a float, an initialiser */
    REF_TABLE   /* a jump table outside the function */
} RefKind;

/* Another way to write the same address: the end of one table is the start of the next. */
typedef struct {
    const char *name;
    int32_t addend;
} Alias;

/* A relocation, resolved; or a call that needed none. Section + offset has become the covering
 * symbol, and the addend is whole even where the instruction holds half of it. */
typedef struct {
    uint32_t offset; /* of the instruction or word, in the function */
    RefKind kind;
    LbPart part;
    const char *name; /* REF_SYMBOL: always a C identifier */
    int32_t addend;
    bool is_code;            /* known to be a function */
    uint32_t size;           /* of the symbol or the data, or 0 if unknown */
    const uint8_t *data;     /* REF_DATA: the addend counts from here. Also for constants with no pointers */
    const uint32_t *targets; /* REF_TABLE: offsets in the function, size / 4 of them */
    bool is_relative;        /* REF_TABLE: an entry holds its distance from the table */
    bool is_anonymous;       /* the name is not the linker's: the reader made it up or respelled it */
    const Datum *datum;      /* set if the object defines the data; the addend counts from its start */
    VEC(Alias) aliases;
} Ref;

typedef VEC(Ref) Refs;

/* What an instruction's pc-relative or absolute displacement leads to. */
typedef enum { REACH_NONE, REACH_BRANCH, REACH_CALL, REACH_POOL } Reach;

/* One row of the listing that the scorer aligns. */
typedef struct {
    uint32_t offset;
    uint8_t size;
    bool is_data;                           /* a pool word, an inline table entry or padding */
    const Ref *ref;                         /* or NULL */
    bool is_foreign;                        /* in the function's foreign_mode */
    uint8_t reach;                          /* a Reach */
    int32_t target;                         /* the offset reached, unless `ref` says where it goes */
    uint32_t opcode;                        /* equal for rows with one mnemonic; 0 for data */
    uint32_t bits;                          /* the encoding, less the displacement or the relocated field */
    uint32_t register_bits, immediate_bits; /* masks over `bits` */
} Insn;

struct LbFunction {
    const LbIsa *isa;
    const char *name, *c_name;
    const uint8_t *bytes;
    uint32_t size;
    uint32_t address; /* in its section, which decides the alignment of pc-relative loads */
    bool big_endian;
    const char *foreign_mode; /* set if the code is in an encoding that the ISA's lifter lacks */
    Refs refs;                /* by offset */
    VEC(Insn) insns;          /* by offset, covering every byte */
};

/* A number for the encoding less its operands. */
static inline uint16_t insn_form(const Insn *insn) {
    uint32_t fixed = insn->is_data ? UINT16_MAX : insn->bits & ~(insn->register_bits | insn->immediate_bits);
    return (uint16_t)(fixed ^ fixed >> 16);
}

/* The reference that starts at this offset, or NULL. */
const Ref *function_ref_at(const LbFunction *function, uint32_t offset);
/* The index of the row that holds this offset, or -1. */
int function_row_at(const LbFunction *function, uint32_t offset);
/* 1, 2 or 4 bytes in the function's byte order; the caller checks the bounds. */
uint32_t function_read(const LbFunction *function, uint32_t offset, int size);

/* The addresses that a datum holds, by their offsets in it. One that is not a plain word is_relative. */
Refs datum_pointers(Arena *arena, const Datum *datum);
/* The symbol that starts `addend` bytes before the address of a reference to data, if there is one. */
bool find_datum_before(const Ref *ref, int32_t addend, Datum *datum);
/* Whether the rest could be something else, which only the lack of a size has added to it. */
bool datum_may_end_at(const Datum *datum, uint32_t size);
/* Whether it is writable, and is more than an initialiser that one instruction reads. */
bool datum_may_change(const Datum *datum);
bool datum_ends_section(const Datum *datum);

#endif
