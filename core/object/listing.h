/* A function's rows as GNU assembly. Capstone spells an instruction; the ISA then puts in its address
 * operand, and respells whatever would not assemble to the same bytes. */
#ifndef OBJECT_LISTING_H
#define OBJECT_LISTING_H

#include "object/format.h"

#include <capstone.h>

typedef struct {
    const Insn *insn;
    uint32_t word;        /* as the object has it; the first unit alone of a longer instruction */
    const char *mnemonic; /* NULL if Capstone refuses the word */
    const char *operands;
    const char *address; /* a label or a symbol with its addend, or NULL */
} Spelling;

struct Syntax {
    cs_arch arch;
    cs_mode mode, foreign_mode;
    const char *prelude;                      /* directives that the spelling relies on */
    const char *enter_native, *enter_foreign; /* directives that switch encoding, or NULL */
    const char *native_entry;                 /* the directive before a native function's label, or NULL */
    void (*spell)(Text *text, const Spelling *spelling);
};

/* The row's operands with the last one replaced. */
void spell_with_last_operand(Text *text, const Spelling *spelling, const char *operand);
/* The row as Capstone has it. */
void spell_plainly(Text *text, const Spelling *spelling);

/* What stands for a jump table or for anonymous data. */
typedef const char *DataNamer(void *context, const Ref *ref);

/* One line for each row, with no indent. A place in the function is .L and its offset in hex. */
const char **list_rows(Arena *arena, const LbFunction *function, DataNamer *name_data, void *context);
/* The offset of the row whose label stands for a place; the function's size for its end. */
uint32_t labelled_offset(const LbFunction *function, int32_t place);
const char *spell_place(Arena *arena, const LbFunction *function, int32_t place);
const char *spell_reference(Arena *arena, const LbFunction *function, const Ref *ref, DataNamer *name_data,
                            void *context);
/* In double quotes, as both C and the assembler read it. */
void spell_string(Text *text, const char *string);

#endif
