/* The libFuzzer entry points. FUZZ_TARGET names the target. */
#include "targets.h"

#include "object/function.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const struct {
    const char *name;
    FuzzFunction *run;
} targets[] = {{"elf", fuzz_elf},    {"dwarf", fuzz_dwarf}, {"thumb", fuzz_lifter}, {"mips", fuzz_lifter},
               {"ppc", fuzz_lifter}, {"ir", fuzz_ir},       {"run", fuzz_run}};

static FuzzFunction *target;

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    const char *name = getenv("FUZZ_TARGET");
    for (int i = 0; name && i < COUNT(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            target = targets[i].run;
    if (!target) {
        fputs("set FUZZ_TARGET to elf, dwarf, thumb, mips, ppc, ir or run\n", stderr);
        exit(2);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena *arena = lb_arena_new();
    const char *fault = target(arena, bytes, size);
    if (fault) {
        printf("broken: %s\n", fault);
        fflush(stdout);
        abort();
    }
    lb_arena_free(arena);
    return 0;
}

/* Flips a bit of one instruction, copies another over it, or draws it afresh. */
static void mutate_code(uint8_t *code, const LbFunction *function, unsigned *seed) {
    const Insn *to = &function->insns.items[rand_r(seed) % function->insns.count];
    const Insn *from = &function->insns.items[rand_r(seed) % function->insns.count];
    int kind = rand_r(seed) % 8;
    if (kind < 4)
        code[to->offset + (uint32_t)(rand_r(seed) % to->size)] ^= (uint8_t)(1 << rand_r(seed) % 8);
    else if (kind < 7)
        memmove(code + to->offset, code + from->offset, MIN(to->size, from->size));
    else
        for (uint32_t i = 0; i < to->size; i++)
            code[to->offset + i] = (uint8_t)rand_r(seed);
}

/* A lifter's input is a whole object, so that calls and tables have their relocations, but it is
 * the code that should change. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    if (target != fuzz_lifter || seed % 16 == 0)
        return LLVMFuzzerMutate(bytes, size, room);
    Arena *arena = lb_arena_new();
    const LbFunction *function = fuzz_first_function(arena, bytes, size);
    uint8_t *code =
        function && function->insns.count ? memmem(bytes, size, function->bytes, function->size) : NULL;
    if (code)
        mutate_code(code, function, &seed);
    lb_arena_free(arena);
    return code ? size : LLVMFuzzerMutate(bytes, size, room);
}
