/* From a relocation, or a branch that needed none, to what a C programmer would have named. */
#ifndef OBJECT_RESOLVE_H
#define OBJECT_RESOLVE_H

#include "object/format.h"

/* The function being loaded, whose size is settled. */
typedef struct Loader {
    Arena *arena;
    const LbObject *object;
    const Section *section;
    LbFunction *function;
    const char *prefix; /* may be NULL */
} Loader;

const char *without_prefix(const Loader *loader, const char *name);

/* Each fills in a reference whose offset and part are set. */
void resolve_relocation(const Loader *loader, const Relocation *relocation, Ref *ref);
void resolve_code(const Loader *loader, const Section *section, int64_t offset, Ref *ref);

/* The bytes of a data section that make up one thing. */
typedef struct {
    uint32_t start, end;
} Extent;

/* The unnamed thing at an offset inside the section. */
Extent unnamed_extent(const Section *section, uint32_t offset);
/* Makes the reference a REF_TABLE, if the function has a jump table there. */
bool read_jump_table(const Loader *loader, const Section *section, uint32_t offset, Ref *ref);
/* Where a symbol ends by itself, whatever is joined to it. One with no size reaches to the next. */
uint32_t symbol_end(const ElfSymbol *symbol);
/* The symbol is NULL for data with no name, whose name the caller makes. */
Datum read_datum(const Loader *loader, const Section *section, Extent extent, const ElfSymbol *symbol);

#endif
