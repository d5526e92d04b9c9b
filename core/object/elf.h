/* A relocatable object, indexed so that one function can be read without touching the others. */
#ifndef OBJECT_ELF_H
#define OBJECT_ELF_H

#include "object/function.h"
#include "object/names.h"

#include <gelf.h>

enum {
    MAX_OBJECT_BYTES = 1 << 30,
    MAX_FUNCTION_BYTES = 128 * 1024,
    MAX_NAME_BYTES = 4096,
};

typedef struct Section Section;
typedef struct RelocationType RelocationType;

typedef struct ElfSymbol {
    const char *name;
    const char *c_name; /* NULL for a section or a compiler's label */
    Section *section;   /* NULL if undefined, common or absolute */
    uint32_t offset, size;
    int index;
    bool is_function, is_local, is_section, is_untyped;
    bool is_foreign;                   /* a function without the format's mode bit */
    bool is_anonymous;                 /* its C name does not lead to it from another function */
    bool is_in_function;               /* a static local */
    bool is_hidden;                    /* a static that the ELF symbol table lacks */
    bool is_measured;                  /* its size was worked out, and takes in any padding */
    const struct ElfSymbol *joined_to; /* the static before it, where no boundary can be trusted */
} ElfSymbol;

/* What an instruction does with an address. */
typedef struct {
    enum { ACCESS_UNKNOWN, ACCESS_DIRECT, ACCESS_COPIED, ACCESS_INDEXED } form;
    uint8_t width;
    bool is_float, is_store;
    uint16_t stride; /* of an index that is added to it, even after the address was formed; else 0 */
} Access;

/* An offset that something refers to, where unnamed data may start. */
typedef struct {
    uint32_t offset;
    Access access;
    const ElfSymbol *user; /* the function that refers to it, or NULL */
} Anchor;

static inline bool anchor_only_reads(const Anchor *anchor) {
    return anchor->access.form == ACCESS_COPIED ||
           (anchor->access.form == ACCESS_DIRECT && !anchor->access.is_store);
}

/* A function's index that may belong to any of the statics that start from `first` to `last`. */
typedef struct {
    const ElfSymbol *user; /* or NULL */
    uint32_t first, last, stride;
} Doubt;

typedef struct {
    uint32_t offset; /* of the instruction or word */
    uint32_t number;
    const RelocationType *type; /* NULL if the format lacks it */
    const ElfSymbol *symbol;
    int32_t addend;   /* whole, and free of any pc bias */
    bool is_interior; /* known to point into the middle of something */
    Access access;
} Relocation;

typedef enum { MODE_NATIVE, MODE_FOREIGN, MODE_DATA } Mode;

/* Where a mode starts. */
typedef struct {
    uint32_t offset;
    Mode mode;
} Mark;

typedef struct {
    uint32_t offset;
    ElfSymbol *symbol;
} Placed;

typedef VEC(Placed) Placements;

/* Each vector is by offset. */
struct Section {
    const char *name;
    const uint8_t *bytes; /* NULL if it takes no room in the file */
    uint32_t size;
    uint32_t entry_size; /* of a section of constants that the linker merges */
    bool is_loaded, is_code, is_writable, holds_strings;
    VEC(Relocation) relocations;
    VEC(Mark) marks;
    Placements symbols;   /* those with a C name */
    Placements functions; /* the same, for functions alone */
    VEC(Anchor) anchors;
    VEC(Doubt) doubts;
};

struct LbObject {
    const LbIsa *isa;
    bool big_endian;
    VEC(Section) sections;
    VEC(ElfSymbol) symbols, hidden;
    NameTable c_names;
    VEC(const ElfSymbol *) functions;
    LbFunctionSymbol *listed; /* the same functions */
};

/* Names and places the symbols, finds functions that have none, and gathers anchors. */
void object_index(Arena *arena, LbObject *object);
/* Needs the section's functions and every section's anchors in order, and leaves its own unsorted. */
void add_unnamed_functions(Arena *arena, LbObject *object, Section *code);
/* Fills `hidden` from IDO's own symbol table. False if there is none. */
bool read_hidden_symbols(Arena *arena, LbObject *object);
/* With that table gone, all the statics between two symbols count as one. Leaves the symbols unsorted. */
void cover_stripped_statics(Arena *arena, LbObject *object, Section *section);
/* For an object of agbcc's. Needs the anchors sorted, and leaves them unsorted. */
void anchor_dead_pools(Arena *arena, Section *section);
/* Gives a size to the hidden statics, and to static locals that have none. */
void measure_statics(Arena *arena, Section *section);
/* The first hidden static past an indexed address that lies in a global or ahead of the section; else NULL.
 */
const ElfSymbol *static_beyond(const Section *section, int64_t offset, Access access);
/* The symbol that this one continues, as the function at an offset of some code has to see it; or NULL. One
 * that merely lies among doubtful statics is still itself where the code names it. */
const ElfSymbol *static_joined_to(const ElfSymbol *symbol, const Section *code, uint32_t function,
                                  bool is_named);
/* The hidden static just after an indexed address, if no second element would fit before it. */
const ElfSymbol *static_just_above(const Section *section, int64_t offset, Access access);
/* The same, unless the address may be that of an array of one element. Needs the anchors. */
const ElfSymbol *static_indexed_from_below(const Section *section, int64_t offset, Access access);
/* Where the next function starts, or else the section ends. */
uint32_t piece_end(const ElfSymbol *piece);
/* A function's size, with the pieces after it that its control reaches and that cannot stand alone. */
uint32_t reached_size(const LbObject *object, const ElfSymbol *symbol, uint32_t size);
/* Takes such pieces off the list of functions. */
void demote_labels(const LbObject *object, Section *section);
bool closes_anothers_frame(const LbObject *object, const Section *section, int64_t offset);
/* Such as bss_1c. It depends on the place alone, so every function of the object agrees on it. */
const char *name_place(Arena *arena, const Section *section, uint32_t offset);
/* Adds a static of that name at the end of the section's symbols. */
ElfSymbol *invent_symbol(Arena *arena, LbObject *object, Section *section, uint32_t offset);
Section *section_named(const LbObject *object, const char *name); /* or NULL */

static inline bool is_float_literal(Access access) {
    return access.form == ACCESS_DIRECT && access.is_float;
}

uint32_t text_length(const uint8_t *bytes, uint32_t size);
bool is_padded_string(const uint8_t *bytes, uint32_t size);

uint32_t read_unsigned(const uint8_t *bytes, int size, bool big_endian);
void write_unsigned(uint8_t *bytes, int size, bool big_endian, uint32_t value);
/* An entry of a REL or a RELA table; false past the last. */
bool read_relocation_entry(Elf_Data *data, int index, bool has_addends, GElf_Rela *entry);

/* Over vectors whose items start with a uint32_t offset. */
int compare_offsets(const void *a, const void *b);
int count_below(const void *items, int count, size_t item_size, uint64_t offset);
#define FIRST_FROM(vec, offset) count_below((vec).items, (vec).count, sizeof *(vec).items, offset)
#define FIRST_AFTER(vec, offset) FIRST_FROM(vec, (uint64_t)(offset) + 1)
/* The first item from one offset up to another, or NULL. */
const void *first_within(const void *items, int count, size_t item_size, uint64_t from, uint64_t to);
#define FIRST_WITHIN(vec, from, to) first_within((vec).items, (vec).count, sizeof *(vec).items, from, to)
#define ITEM_AT(vec, offset) FIRST_WITHIN(vec, (uint64_t)(offset), (uint64_t)(offset) + 1)

/* The last symbol at or before an offset, and the first one past it; or NULL. */
ElfSymbol *symbol_before(Placements placed, int64_t offset);
ElfSymbol *symbol_after(Placements placed, int64_t offset);

Mode section_mode_at(const Section *section, uint32_t offset, Mode unmarked);

#endif
