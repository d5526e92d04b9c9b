/* With options, the file is preprocessed first, since a target's command has no place for them. */
#include "compile/source.h"

#include "process/scratch.h"
#include "process/template.h"
#include "util/escape.h"
#include "util/pattern.h"

enum { PREPROCESSOR_SECONDS = 600 };

Script context_preprocessing(Arena *arena, const Target *target, Names options, const char *input,
                             const char *output) {
    Script script =
        target_script(arena, target, target->context_preprocessor, "", "", "", PREPROCESSOR_SECONDS);
    script.text = arena_format(arena, "%s%s -x c %s -o %s", script.text, shell_arguments(arena, options),
                               shell_word(arena, input), shell_word(arena, output));
    return script;
}

const char *compiler_complaint(Arena *arena, const Ending *ending) {
    Names errors = text_find_all(arena, ending->errors, "(?im)^.*\\berror\\b:.*");
    if (!errors.count && strstr(ending->errors, "treated as errors"))
        errors = text_find_all(arena, ending->errors, "(?m)^.*: warning: .*");
    return errors.count && !ending->fault ? terminal_text(arena, errors.items[0])
                                          : ending_complaint(arena, ending);
}

static Ending run_in(Arena *arena, Script script, const char *folder) {
    script.folder = script.folder ? script.folder : folder;
    return process_run(arena, script);
}

void compile_source(const Compiler *compiler, SourceFile file, Build *build) {
    Arena *arena = compiler->arena;
    const Target *target = compiler->target;
    const char *output = scratch_path(arena, "source.o");
    const char *input =
        path_absolute(arena, file.folder ? path_join(arena, file.folder, file.path) : file.path);
    Ending ending = {.output = "", .errors = ""};
    /* A command with a folder is the project's own, which knows its includes. */
    if (!target->toolchain.folder && (file.options.count || target->preprocessor)) {
        const char *expanded = scratch_path(arena, "source.c");
        ending = run_in(arena, context_preprocessing(arena, target, file.options, file.path, expanded),
                        file.folder);
        input = expanded;
    }
    if (ending_is_success(&ending))
        ending = run_in(
            arena,
            target_script(arena, target, target->compiler, input, output, build->c_name, compiler->timeout),
            file.folder);
    if (!compile_collect(compiler, &ending, output, build) && build->status == BUILD_REFUSED)
        build->reason = compiler_complaint(arena, &ending);
}
