/* One file through the target's commands. */
#include "compile/compile.h"

#include "compile/recent.h"
#include "compile/slots.h"
#include "process/scratch.h"
#include "process/template.h"

enum { MAX_OBJECT_BYTES = 256 << 20 };

#define ASSEMBLY_NAME "candidate.s"
#define OBJECT_NAME "candidate.o"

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

/* `product` is the name of the file that the text gives. */
static Digest text_key(const Compiler *compiler, const Build *build, const char *text, const char *product) {
    Digest key = compiler->target->toolchain.identity;
    digest_add_text(&key, compiler->target->name);
    digest_add_text(&key, build->c_name);
    digest_add_text(&key, product);
    digest_add_text(&key, text);
    return key;
}

/* A key cannot see into a file that the text includes. */
static bool is_whole(const char *text) {
    return !needs_preprocessor(text) && !strstr(text, ".inc");
}

/* The first of a target's two steps. NULL if the build is rejected. */
static const char *run_compiler(const Compiler *compiler, Build *file, Ending *ending) {
    Arena *arena = compiler->arena;
    const char *source = scratch_write(arena, SOURCE_NAME, file->text),
               *output = scratch_path(arena, ASSEMBLY_NAME);
    *ending = process_run(arena, target_script(arena, compiler->target, compiler->target->steps.items[0],
                                               source, output, file->c_name, compiler->timeout));
    const char *assembly = scratch_take(arena, output, MAX_OBJECT_BYTES).data;
    if (ending_is_success(ending) && assembly)
        return assembly;
    compile_collect(compiler, ending, output, file);
    return NULL;
}

/* The second, and then `check` on the C file, unless it is NULL. */
static const LbObject *run_assembler(const Compiler *compiler, Build *file, const char *assembly,
                                     const char *check, Ending *ending) {
    Arena *arena = compiler->arena;
    const char *output = scratch_path(arena, OBJECT_NAME);
    const char *command =
        template_splice(arena, compiler->target->steps.items[1], "inputPath", "{{outputPath}}.s");
    scratch_write(arena, OBJECT_NAME ".s", assembly);
    *ending = process_run(arena, target_script(arena, compiler->target,
                                               check ? commands_in_turn(arena, command, check) : command,
                                               scratch_path(arena, SOURCE_NAME), output, file->c_name,
                                               compiler->timeout));
    return compile_collect(compiler, ending, output, file);
}

const char *compile_to_assembly(const Compiler *compiler, Build *build) {
    Digest key = text_key(compiler, build, build->text, ASSEMBLY_NAME);
    const char *assembly = recent_find(compiler->arena, key).data;
    if (!assembly && (assembly = run_compiler(compiler, build, &(Ending){0})))
        recent_add(key, (Bytes){assembly, strlen(assembly)});
    return assembly;
}

bool compiles_in_steps(const Target *target, const char *text) {
    return target->steps.count && is_whole(text);
}

void compile_alone(const Compiler *compiler, Build *build) {
    bool has_steps = compiles_in_steps(compiler->target, build->text);
    const char *text = has_steps ? compile_to_assembly(compiler, build) : build->text;
    if (!text)
        return;
    Digest key = text_key(compiler, build, text, OBJECT_NAME);
    build->object = recent_find(compiler->arena, key);
    if (!build->object.data) {
        Ending ending;
        if (!(has_steps ? run_assembler(compiler, build, text, NULL, &ending)
                        : compile_file(compiler, build, &ending)))
            return;
        if (is_whole(build->text))
            recent_add(key, build->object);
    }
    build_load(compiler->arena, build);
}

const LbObject *compile_batch_file(const Compiler *compiler, Build *file, const char *more_assembly,
                                   Ending *ending) {
    Arena *arena = compiler->arena;
    Target target = *compiler->target;
    const char *check = *file->text ? target.batch_check : NULL;
    target.flags = arena_format(arena, "%s %s", target.flags, target.batch_flags);
    target.compiler = check ? commands_in_turn(arena, target.compiler, check) : target.compiler;
    Compiler batcher = {arena, &target, compiler->timeout};
    if (!target.steps.count)
        return compile_file(&batcher, file, ending);
    const char *own = *file->text ? run_compiler(&batcher, file, ending) : "";
    if (!own)
        return NULL;
    Text both = {.arena = arena};
    text_add(&both, own);
    text_add(&both, more_assembly);
    return run_assembler(&batcher, file, both.chars, check, ending);
}

void compile_each(const Compiler *compiler, Build *builds, int count) {
    for (int index = 0; index < count; index++) {
        const Build *before = index ? &builds[index - 1] : NULL;
        if (builds[index].function || builds[index].status != BUILD_DONE)
            continue;
        /* A fault ends its row, so there is no call to wait out the same hang for each of its candidates. */
        if (before && before->status == BUILD_FAULT && before->c_name == builds[index].c_name)
            reject(&builds[index], BUILD_FAULT, before->reason);
        else
            compile_alone(compiler, &builds[index]);
    }
}
