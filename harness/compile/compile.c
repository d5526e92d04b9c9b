/* A batch that fails proves nothing about any candidate: only a compile alone can refuse one. */
#include "compile/compile.h"

#include "compile/recent.h"
#include "compile/slots.h"
#include "process/scratch.h"
#include "process/template.h"

#include <stdlib.h>

enum { MAX_OBJECT_BYTES = 256 << 20, BATCH_BYTES = 256 << 10 };

#define SOURCE_NAME "candidate.c"
#define ASSEMBLY_NAME "candidate.s"
#define OBJECT_NAME "candidate.o"

typedef struct {
    Build *build;
    long last_line;
    bool is_suspect;
} Slot;

int object_find_function(const LbObject *object, const char *name) {
    const LbFunctionSymbol *symbols;
    for (size_t index = 0, count = lb_object_functions(object, &symbols); index < count; index++)
        if (!strcmp(symbols[index].name, name))
            return (int)index;
    return -1;
}

Script compile_script(const Compiler *compiler, const char *text, const char *input, const char *output,
                      const char *function) {
    Arena *arena = compiler->arena;
    const Target *target = compiler->target;
    if (!target->preprocessor || !needs_preprocessor(text))
        return target_script(arena, target, target->compiler, input, output, function, compiler->timeout);
    const char *expanded = arena_format(arena, "%s.c", output);
    Script first = target_script(arena, target, target->preprocessor, input, expanded, function, 0);
    Script both =
        target_script(arena, target, target->compiler, expanded, output, function, compiler->timeout);
    both.text = commands_in_turn(arena, first.text, both.text);
    return both;
}

static void reject(Build *build, BuildStatus status, const char *reason) {
    build->status = status;
    build->reason = reason;
}

const LbObject *compile_collect(const Compiler *compiler, const Ending *ending, const char *output,
                                Build *build) {
    Arena *arena = compiler->arena;
    build->object = scratch_take(arena, output, MAX_OBJECT_BYTES);
    const char *error = "there is no output file";
    const LbObject *object = NULL;
    if (ending_is_success(ending) && build->object.data)
        object = lb_object_open(arena, build->object.data, build->object.size, &error);
    if (object && lb_object_isa(object) == compiler->target->isa)
        return object;
    scratch_require_space();
    if (ending->fault)
        reject(build, BUILD_FAULT, arena_format(arena, "the compiler %s", ending->fault));
    else if (ending->status != 0)
        reject(build, BUILD_REFUSED, ending_complaint(arena, ending));
    else
        reject(
            build, BUILD_FAULT,
            arena_format(arena, "the compiler wrote no usable object: %s", object ? "another ISA" : error));
    return NULL;
}

static const LbObject *compile_file(const Compiler *compiler, Build *file, Ending *ending) {
    const char *input = scratch_write(compiler->arena, SOURCE_NAME, file->text);
    const char *output = scratch_path(compiler->arena, OBJECT_NAME);
    *ending = process_run(compiler->arena, compile_script(compiler, file->text, input, output, file->c_name));
    return compile_collect(compiler, ending, output, file);
}

void build_load(Arena *arena, Build *build) {
    const char *error = "the function is not in the object";
    const LbObject *object = lb_object_open(arena, build->object.data, build->object.size, &error);
    int index = object ? object_find_function(object, build->c_name) : -1;
    if (index >= 0)
        build->function = lb_function_load(arena, object, (size_t)index, NULL, &error);
    if (!build->function)
        reject(build, BUILD_REFUSED, error);
}

static Digest text_key(const Compiler *compiler, const Build *build, Bytes text) {
    Digest key = compiler->target->toolchain.identity;
    digest_add_text(&key, compiler->target->name);
    digest_add_text(&key, build->c_name);
    digest_add(&key, text.data, text.size);
    return key;
}

/* False if the build is rejected. */
static bool compile_in_steps(const Compiler *compiler, Build *build) {
    Arena *arena = compiler->arena;
    const char *const *steps = compiler->target->steps.items;
    const char *source = scratch_write(arena, SOURCE_NAME, build->text);
    const char *assembly = scratch_path(arena, ASSEMBLY_NAME), *output = scratch_path(arena, OBJECT_NAME);
    Ending ending = process_run(arena, target_script(arena, compiler->target, steps[0], source, assembly,
                                                     build->c_name, compiler->timeout));
    Bytes text = scratch_take(arena, assembly, MAX_OBJECT_BYTES);
    if (!ending_is_success(&ending) || !text.data)
        return compile_collect(compiler, &ending, output, build);
    Digest key = text_key(compiler, build, text);
    build->object = recent_find(arena, key);
    if (build->object.data)
        return true;
    file_write(assembly, text.data, text.size);
    ending = process_run(arena, target_script(arena, compiler->target, steps[1], assembly, output,
                                              build->c_name, compiler->timeout));
    if (!compile_collect(compiler, &ending, output, build))
        return false;
    recent_add(key, build->object);
    return true;
}

void compile_alone(const Compiler *compiler, Build *build) {
    Digest key = text_key(compiler, build, (Bytes){build->text, strlen(build->text)});
    build->object = recent_find(compiler->arena, key);
    if (!build->object.data) {
        /* The key cannot see into a file that the text includes. */
        bool is_whole = !needs_preprocessor(build->text) && !strstr(build->text, ".inc");
        Ending ending;
        if (is_whole && compiler->target->steps.count ? !compile_in_steps(compiler, build)
                                                      : !compile_file(compiler, build, &ending))
            return;
        if (is_whole)
            recent_add(key, build->object);
    }
    build_load(compiler->arena, build);
}

/* The target as it compiles a batch. */
static const Target *batch_form(Arena *arena, const Target *target) {
    Target *form = arena_copy(arena, target, sizeof *target);
    form->flags = arena_format(arena, "%s %s", target->flags, target->batch_flags);
    if (target->batch_check)
        form->compiler = commands_in_turn(arena, target->compiler, target->batch_check);
    return form;
}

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

static const char *batch_text(Arena *arena, Slot *slots, int count) {
    Text file = {.arena = arena};
    long lines = 0;
    for (int slot = 0; slot < count; slot++) {
        size_t start = file.length;
        slot_append(&file, slot, slots[slot].build->text);
        for (const char *end = strchr(file.chars + start, '\n'); end; end = strchr(end + 1, '\n'))
            lines++;
        slots[slot].last_line = lines;
    }
    return text_string(&file);
}

/* Whatever it leaves without a function is then compiled alone. */
static void compile_batch(const Compiler *compiler, Slot *slots, int count) {
    if (count < 2)
        return;
    Build file = {.text = batch_text(compiler->arena, slots, count), .c_name = ""};
    Ending ending;
    const LbObject *object = compile_file(compiler, &file, &ending);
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

static void compile_in_batches(const Compiler *compiler, Build *builds, int count) {
    Slot slots[MAX_SLOTS];
    int filled = 0;
    size_t bytes = 0;
    for (int index = 0; index < count; index++) {
        if (builds[index].stands_alone || !slot_admits(builds[index].text, compiler->target->builtins))
            continue;
        slots[filled++] = (Slot){.build = &builds[index]};
        bytes += strlen(builds[index].text);
        if (filled == MAX_SLOTS || bytes >= BATCH_BYTES) {
            compile_batch(compiler, slots, filled);
            filled = 0;
            bytes = 0;
        }
    }
    compile_batch(compiler, slots, filled);
}

void compile_each(const Compiler *compiler, Build *builds, int count) {
    for (int index = 0; index < count; index++) {
        const Build *before = index ? &builds[index - 1] : NULL;
        if (builds[index].function)
            continue;
        /* A fault ends its row, so there is no call to wait out the same hang for each of its candidates. */
        if (before && before->status == BUILD_FAULT && before->c_name == builds[index].c_name)
            reject(&builds[index], BUILD_FAULT, before->reason);
        else
            compile_alone(compiler, &builds[index]);
    }
}

void compile_together(const Compiler *compiler, Build *builds, int count) {
    if (compiler->target->batches && !strstr(compiler->target->compiler, "{{functionName}}"))
        compile_in_batches(
            &(Compiler){compiler->arena, batch_form(compiler->arena, compiler->target), compiler->timeout},
            builds, count);
    compile_each(compiler, builds, count);
}
