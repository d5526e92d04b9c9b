/* A batch that fails proves nothing about any candidate: only a compile alone can refuse one. */
#include "compile/batch.h"

#include "compile/slots.h"
#include "util/pattern.h"

#include <stdlib.h>

enum { BATCH_BYTES = 256 << 10 };

typedef struct {
    Build *build;
    const char *assembly; /* if it was compiled alone, and shares only the assembler */
    long last_line;
    bool is_suspect;
} Slot;

/* Takes back the functions that the target's batch check named. */
static void unload_named(Arena *arena, const char *output, Slot *slots, int count) {
    Names symbols = names_split(arena, output, " \r\n");
    EACH (index, symbols) {
        const char *name;
        int slot = slot_of_symbol(symbols.items[index], &name);
        if (slot < 0 || slot >= count)
            continue;
        slots[slot].build->function = NULL;
        slots[slot].build->stands_alone = true;
    }
}

static void load_slots(const Compiler *compiler, const LbObject *object, Slot *slots, int count) {
    const LbFunctionSymbol *symbols;
    for (size_t index = 0, total = lb_object_functions(object, &symbols); index < total; index++) {
        const char *name, *error;
        int slot = slot_of_symbol(symbols[index].name, &name);
        if (slot >= 0 && slot < count && !strcmp(name, slots[slot].build->c_name))
            slots[slot].build->function =
                lb_function_load(compiler->arena, object, index, slot_prefix(compiler->arena, slot), &error);
    }
}

/* Marks the slots that the compiler's errors point into, as in "candidate.c:12:" or "candidate.c, line 12".
 */
static bool mark_suspects(Arena *arena, const Ending *ending, Slot *slots, int count) {
    bool found = false;
    Names lines = names_split(arena, ending->errors, "\n");
    EACH (index, lines) {
        const char *place = strstr(lines.items[index], SOURCE_NAME);
        if (!place || strcasestr(lines.items[index], "warning") || strstr(place, "note:"))
            continue;
        place += strlen(SOURCE_NAME);
        long line = strtol(place + strspn(place, ":,( line"), NULL, 10);
        int slot = 0;
        while (slot < count - 1 && slots[slot].last_line < line)
            slot++;
        slots[slot].is_suspect |= line > 0;
        found |= line > 0;
    }
    return found;
}

static const char *batch_text(Slot *slots, int count, Text *assembly) {
    Text file = {.arena = assembly->arena};
    long lines = 0;
    for (int slot = 0; slot < count; slot++) {
        size_t start = file.length;
        if (slots[slot].assembly)
            slot_append_assembly(assembly, slot, slots[slot].assembly);
        else
            slot_append(&file, slot, slots[slot].build->text);
        for (const char *end = strchr(text_string(&file) + start, '\n'); end; end = strchr(end + 1, '\n'))
            lines++;
        slots[slot].last_line = lines;
    }
    return text_string(&file);
}

/* Whatever it leaves without a function is then compiled alone. */
static void compile_batch(const Compiler *compiler, Slot *slots, int count) {
    if (count < 2)
        return;
    Text assembly = {.arena = compiler->arena};
    Build file = {.text = batch_text(slots, count, &assembly), .c_name = ""};
    Ending ending;
    const LbObject *object = compile_batch_file(compiler, &file, text_string(&assembly), &ending);
    if (object) {
        load_slots(compiler, object, slots, count);
        unload_named(compiler->arena, ending.output, slots, count);
    } else if (file.status == BUILD_FAULT) {
        return; /* halving would wait out a hang once for each half */
    } else if (mark_suspects(compiler->arena, &ending, slots, count)) {
        int kept = 0;
        for (int slot = 0; slot < count; slot++)
            if (!slots[slot].is_suspect)
                slots[kept++] = slots[slot];
        compile_batch(compiler, slots, kept);
    } else {
        compile_batch(compiler, slots, count / 2);
        compile_batch(compiler, slots + count / 2, count - count / 2);
    }
}

/* The assembler takes longer to start than the compiler. NULL if the build cannot even share that. */
static const char *assembly_to_share(const Compiler *compiler, Build *build) {
    if (!compiles_in_steps(compiler->target, build->text) || strstr(build->text, "asm"))
        return NULL;
    const char *assembly = compile_to_assembly(compiler, build);
    /* Where unnamed data ends is judged by what lies beside it. */
    return assembly && build->is_winner && text_matches(assembly, "\\.(section|s?data|s?bss|l?comm)\\b")
               ? NULL
               : assembly;
}

static void compile_in_batches(const Compiler *compiler, Build *builds, int count) {
    Slot slots[MAX_SLOTS];
    int filled = 0;
    size_t bytes = 0;
    for (Build *build = builds; build < builds + count; build++) {
        bool is_alone = build->stands_alone || !slot_admits(build->text, compiler->target->builtins);
        slots[filled] = (Slot){build, is_alone ? assembly_to_share(compiler, build) : NULL, 0, false};
        if (build->status == BUILD_FAULT)
            break; /* compile_each spares the rest of its row the same wait */
        if (is_alone && !slots[filled].assembly)
            continue;
        bytes += strlen(build->text);
        if (++filled == MAX_SLOTS || bytes >= BATCH_BYTES) {
            compile_batch(compiler, slots, filled);
            filled = 0;
            bytes = 0;
        }
    }
    compile_batch(compiler, slots, filled);
}

void compile_together(const Compiler *compiler, Build *builds, int count) {
    if (compiler->target->batches && !strstr(compiler->target->compiler, "{{functionName}}"))
        compile_in_batches(compiler, builds, count);
    compile_each(compiler, builds, count);
}
