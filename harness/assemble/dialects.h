/* What disassemblers and projects write that GNU as does not take as it stands. */
#ifndef ASSEMBLE_DIALECTS_H
#define ASSEMBLE_DIALECTS_H

#include "util/names.h"

typedef struct Dialect Dialect;

const Dialect *dialect_of(const LbIsa *isa);
/* The same lines, as the assembler wants them spelled. */
const char *dialect_respell(Arena *arena, const Dialect *dialect, const char *text);
/* The usual macros that the text does not define itself. */
const char *dialect_macros(Arena *arena, const Dialect *dialect, const char *text);
/* The directives that may have to go in front, the likeliest first. */
Names dialect_modes(Arena *arena, const Dialect *dialect, const char *text);

#endif
