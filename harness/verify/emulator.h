/* One Unicorn engine, with its traps kept in here. Only code lies in its memory: every other load
 * and store goes to the host. */
#ifndef VERIFY_EMULATOR_H
#define VERIFY_EMULATOR_H

#include "verify/machines/emulation.h"

typedef struct Emulator Emulator;

typedef struct {
    void *context;
    void (*step)(void *context, uint32_t address);       /* before each instruction */
    void (*misaligned)(void *context, uint32_t address); /* the access then arrives in aligned pieces */
    uint32_t (*load)(void *context, uint32_t address, int size);
    void (*store)(void *context, uint32_t address, int size, uint32_t value);
} Host;

/* NULL if Unicorn refuses. */
Emulator *emulator_open(const Emulation *emulation);
void emulator_close(Emulator *emulator);
/* An engine grows with all that it translates, and should be replaced in time. */
bool emulator_is_worn(const Emulator *emulator);

void emulator_install(Emulator *emulator, uint32_t address, const uint8_t *code, uint32_t size);
/* Until emulator_stop, or a fault. */
void emulator_run(Emulator *emulator, const Host *host, uint32_t address);
/* Only from Host.step. */
void emulator_stop(Emulator *emulator);
/* Undoes what a broken-off run left behind, such as a pending delay slot or exception. */
void emulator_reset(Emulator *emulator);

uint32_t emulator_get(Emulator *emulator, int reg);
void emulator_set(Emulator *emulator, int reg, uint32_t value);
uint64_t emulator_get_wide(Emulator *emulator, int reg);
void emulator_set_wide(Emulator *emulator, int reg, uint64_t value);

#endif
