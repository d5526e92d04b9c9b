/* What the fuzzer feeds. */
#ifndef FUZZ_TARGETS_H
#define FUZZ_TARGETS_H

#include "base/arena.h"

/* Returns NULL, or the invariant that the input broke. A refusal breaks none. */
typedef const char *FuzzFunction(Arena *arena, const uint8_t *bytes, size_t size);

FuzzFunction fuzz_elf, fuzz_dwarf, fuzz_lifter, fuzz_ir;
/* Only in the fuzzer, whose link turns a refusal's exit into a return. */
FuzzFunction fuzz_run;

/* The object's first function, or NULL. */
const LbFunction *fuzz_first_function(Arena *arena, const uint8_t *bytes, size_t size);

#endif
