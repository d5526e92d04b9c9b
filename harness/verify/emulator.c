/* One Unicorn engine. */
#include "verify/emulator.h"

#include "util/message.h"
#include "verify/address_space.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unicorn/unicorn.h>

enum { CODE_END = CODE_BASE + SIDES * CODE_SLOT, WORN_BYTES = 96 << 10, WORN_RUNS = 100000 };

struct Emulator {
    uc_engine *engine;
    uc_context *fresh;
    const Host *host;
    uint32_t installed, runs;
};

static void on_step(uc_engine *engine, uint64_t address, uint32_t size, void *data) {
    (void)size;
    const Host *host = ((Emulator *)data)->host;
    if (!host->step(host->run, (uint32_t)address))
        uc_emu_stop(engine);
}

static void on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size, int64_t value,
                      void *data) {
    (void)engine, (void)type, (void)value;
    const Host *host = ((Emulator *)data)->host;
    if (address & (uint64_t)(size - 1))
        host->misaligned(host->run, (uint32_t)address);
}

static uint64_t on_low_load(uc_engine *engine, uint64_t offset, unsigned size, void *data) {
    (void)engine;
    const Host *host = ((Emulator *)data)->host;
    return host->load(host->run, (uint32_t)offset, (int)size);
}

static void on_low_store(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value, void *data) {
    (void)engine;
    const Host *host = ((Emulator *)data)->host;
    host->store(host->run, (uint32_t)offset, (int)size, (uint32_t)value);
}

static uint64_t on_high_load(uc_engine *engine, uint64_t offset, unsigned size, void *data) {
    return on_low_load(engine, offset + CODE_END, size, data);
}

static void on_high_store(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value, void *data) {
    on_low_store(engine, offset + CODE_END, size, value, data);
}

static bool hook(Emulator *emulator, int type, void (*callback)(void)) {
    uc_hook handle;
    return uc_hook_add(emulator->engine, &handle, type, __extension__(void *) callback, emulator, 1, 0) ==
           UC_ERR_OK;
}

static bool map_memory(Emulator *emulator) {
    uc_engine *engine = emulator->engine;
    size_t high_size = (size_t)((1ULL << 32) - CODE_END);
    return !uc_mem_map(engine, CODE_BASE, CODE_END - CODE_BASE, UC_PROT_READ | UC_PROT_EXEC) &&
           !uc_mmio_map(engine, 0, CODE_BASE, on_low_load, emulator, on_low_store, emulator) &&
           !uc_mmio_map(engine, CODE_END, high_size, on_high_load, emulator, on_high_store, emulator);
}

static bool set_up(Emulator *emulator, const Emulation *emulation) {
    uc_engine *engine = emulator->engine;
    /* With exits on and none listed, a start no longer throws translated code away. */
    if (uc_ctl_set_cpu_model(engine, emulation->model) || !map_memory(emulator) ||
        uc_ctl_exits_enable(engine) || !hook(emulator, UC_HOOK_CODE, (void (*)(void))on_step))
        return false;
    if (emulation->needs_alignment &&
        !hook(emulator, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, (void (*)(void))on_access))
        return false;
    if (emulation->control)
        emulator_set(emulator, emulation->control,
                     emulator_get(emulator, emulation->control) | emulation->control_bits);
    return !uc_context_alloc(engine, &emulator->fresh) && !uc_context_save(engine, emulator->fresh);
}

/* Unicorn would end the process with a message of its own. */
static void require_address_space(void) {
    size_t size = (size_t)1088 << 20;
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        fail("the behaviour check needs 1 GiB of address space for each instruction set, and a limit refuses "
             "it; raise `ulimit -v` and `ulimit -d`, or give --no-verify");
    (void)munmap(room, size);
}

Emulator *emulator_renew(Emulator *old, const Emulation *emulation) {
    if (old && old->installed <= WORN_BYTES && old->runs <= WORN_RUNS)
        return old;
    emulator_close(old);
    require_address_space();
    Emulator *emulator = calloc(1, sizeof *emulator);
    if (emulator && !uc_open((uc_arch)emulation->arch, (uc_mode)emulation->mode, &emulator->engine) &&
        set_up(emulator, emulation))
        return emulator;
    emulator_close(emulator);
    return NULL;
}

void emulator_close(Emulator *emulator) {
    if (emulator && emulator->fresh)
        uc_context_free(emulator->fresh);
    if (emulator && emulator->engine)
        uc_close(emulator->engine);
    free(emulator);
}

void emulator_install(Emulator *emulator, uint32_t address, const uint8_t *code, uint32_t size) {
    uc_mem_write(emulator->engine, address, code, size);
    uc_ctl_remove_cache(emulator->engine, (uint64_t)address, (uint64_t)address + size);
    emulator->installed += size;
}

void emulator_run(Emulator *emulator, const Host *host, uint32_t address) {
    emulator->host = host;
    emulator->runs++;
    uc_emu_start(emulator->engine, address, 0, 0, 0);
}

void emulator_reset(Emulator *emulator) {
    uc_context_restore(emulator->engine, emulator->fresh);
}

uint32_t emulator_get(Emulator *emulator, int reg) {
    uint32_t value = 0;
    uc_reg_read(emulator->engine, reg, &value);
    return value;
}

void emulator_set(Emulator *emulator, int reg, uint32_t value) {
    uc_reg_write(emulator->engine, reg, &value);
}

uint64_t emulator_get_wide(Emulator *emulator, int reg) {
    uint64_t value = 0;
    uc_reg_read(emulator->engine, reg, &value);
    return value;
}

void emulator_set_wide(Emulator *emulator, int reg, uint64_t value) {
    uc_reg_write(emulator->engine, reg, &value);
}
