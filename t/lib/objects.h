/* Objects for tests, made from text by the real assemblers and compilers. Whatever goes wrong fails
 * the running test. */
#ifndef T_OBJECTS_H
#define T_OBJECTS_H

#include "object/function.h"

#include <setjmp.h>

#include <cmocka.h>

#define THUMB_GCC "arm-linux-gnueabi-gcc -mthumb -mcpu=arm7tdmi -mfloat-abi=soft -fno-pic -fno-pie"
#define MIPS_GCC "mips-linux-gnu-gcc -march=mips2 -mabi=32 -mfp32 -mno-abicalls -G0 -EB -fno-pic -fno-pie"
#define PPC_GCC "powerpc-linux-gnu-gcc -mcpu=750 -msdata=none -G0 -fno-pic -fno-pie"

typedef struct {
    uint8_t *bytes;
    size_t size;
} Image;

/* The group's set-up and tear-down: each test's *state is then an arena. */
int with_new_arena(void **state);
int with_arena_freed(void **state);

/* Runs a command that reads the text from standard input and takes `-o FILE`. */
Image build_image(Arena *arena, const char *command, const char *text);
const LbObject *open_image(Arena *arena, Image image);
/* The text may use `func NAME`, `local_func NAME` and `end NAME`, and `object NAME` before data. */
Image assemble_image(Arena *arena, const char *isa, const char *text);
const LbObject *assemble_object(Arena *arena, const char *isa, const char *text);
const LbFunction *load_named(Arena *arena, const LbObject *object, const char *name, const char *prefix);

/* A seeded sequence, the same on every machine. */
uint32_t next_seeded(uint64_t *seed);
/* A copy with a few bytes changed, and sometimes cut short. Free it. */
Image damaged_copy(Image image, uint64_t *seed);

#endif
