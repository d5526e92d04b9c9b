/* One Unicorn engine, with its traps kept in here. Only code lies in its memory: every other load
 * and store goes to the host. */
#ifndef VERIFY_EMULATOR_H
#define VERIFY_EMULATOR_H

#include "verify/machines/emulation.h"

typedef struct Emulator Emulator;

typedef struct {
    Execution *run;
    bool (*step)(Execution *run, uint32_t address);       /* before each instruction; false ends the run */
    void (*misaligned)(Execution *run, uint32_t address); /* the access then arrives in aligned pieces */
    uint32_t (*load)(Execution *run, uint32_t address, int size);
    void (*store)(Execution *run, uint32_t address, int size, uint32_t value);
} Host;

/* The old one, which may be NULL, or a new one in its place: an engine grows with all that it translates.
 * NULL if Unicorn refuses. */
Emulator *emulator_renew(Emulator *old, const Emulation *emulation);
void emulator_close(Emulator *emulator);

void emulator_install(Emulator *emulator, uint32_t address, const uint8_t *code, uint32_t size);
/* Until the host ends it, or a fault. */
void emulator_run(Emulator *emulator, const Host *host, uint32_t address);
/* Undoes what a broken-off run left behind, such as a pending delay slot or exception. */
void emulator_reset(Emulator *emulator);

uint32_t emulator_get(Emulator *emulator, int reg);
void emulator_set(Emulator *emulator, int reg, uint32_t value);
uint64_t emulator_get_wide(Emulator *emulator, int reg);
void emulator_set_wide(Emulator *emulator, int reg, uint64_t value);

#endif
