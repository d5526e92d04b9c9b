/* liftbench repro */
#include "analysis/filter.h"
#include "context/paste.h"
#include "corpus/input.h"
#include "process/scratch.h"
#include "process/template.h"
#include "project/outline.h"
#include "run/recall.h"
#include "util/escape.h"
#include "util/json.h"
#include "util/message.h"
#include "util/pattern.h"

#include <errno.h>
#include <sys/stat.h>

enum { SECONDS = 600, EXISTING_LIMIT = 256 << 20 };

typedef struct {
    const char *name;
    Bytes bytes;
} File;

typedef struct {
    Arena *arena;
    const Unit *unit;
    const LbFunction *function;
    const char *name, *source;
    VEC(File) files;
} Repro;

static void add_text(Repro *repro, const char *name, const char *text) {
    PUSH(repro->arena, repro->files, (File){name, {text, strlen(text)}});
}

/* The permuter compares whole objects, so this one holds nothing but the function. */
static void add_target(Repro *repro) {
    Arena *arena = repro->arena;
    const char *assembly = lb_function_assembly(arena, repro->function);
    Build build = {.c_name = repro->name};
    build.object = assemble_named(arena, repro->unit->target, scratch_write(arena, "target.s", assembly),
                                  repro->name, SECONDS);
    build_load(arena, &build);
    if (!build.function || lb_score(repro->function, build.function).score)
        warn_user("target.s does not assemble to exactly the row's code, so a score of 0 needs checking");
    add_text(repro, "target.s", assembly);
    PUSH(arena, repro->files, (File){"target.o", build.object});
}

/* Line markers would name files that are not there. */
static const char *without_markers(Arena *arena, const char *text) {
    return text_replace(arena, text_replace(arena, text, "(?m)^#(line)? \\d+ .*\\n", ""),
                        "\\n\\n\\K(?:[ \\t]*\\n)+", "");
}

/* The permuter moves a member's attribute ahead of its type, where GCC 2 refuses it. So it gets to read such
 * a declaration without attributes, and the compiler gets it untouched. */
static const char *with_attributes_hidden(Arena *arena, const char *text) {
    Outline outline = outline_read(arena, text);
    Text hidden = {.arena = arena};
    size_t copied = 0;
    EACH (index, outline.parts) {
        const Part *part = &outline.parts.items[index];
        const char *declaration = part_text(arena, &outline, part), *body = strchr(declaration, '{');
        if (part->kind != PART_DECLARATION || !body || !strstr(body, "__attribute__"))
            continue;
        text_format(&hidden, "%.*s\nPERM_PRETEND(%s)\nPERM_IGNORE(%s)\n", (int)(part->span.start - copied),
                    text + copied,
                    text_replace(arena, declaration, "__attribute__\\s*(\\((?:[^()]++|(?1))*\\))", ""),
                    declaration);
        copied = part->span.end;
    }
    text_add(&hidden, text + copied);
    return text_string(&hidden);
}

static void add_sources(Repro *repro) {
    Arena *arena = repro->arena;
    const Context *context = repro->unit->context;
    if (!context) {
        add_text(repro, "base.c", repro->source);
        return;
    }
    Compiler compiler = {.arena = arena, .target = repro->unit->target, .timeout = SECONDS};
    Build build = {.text = repro->source, .c_name = repro->name};
    const char *whole = context_paste(&compiler, context, &build);
    if (!whole)
        fail("cannot put the row's C into its context: %s", build.reason);
    add_text(repro, "base.c", with_attributes_hidden(arena, without_markers(arena, whole)));
    /* decomp.me puts its context above the source, and never reads on below it. */
    const char *start = strstr(whole, "# 1 \"" PASTED_NAME "\"");
    const char *above = without_markers(arena, arena_slice(arena, whole, start));
    add_text(repro, "context.c",
             arena_format(arena, "%s\n%s", above, context_macros(arena, context, repro->name, NULL)));
    add_text(repro, "source.c", repro->source);
}

static void add_script(Repro *repro) {
    Arena *arena = repro->arena;
    const Target *target = repro->unit->target;
    const char *program = target->toolchain.program_path, *folder = target->toolchain.folder;
    const char *command = template_splice(arena, target->compiler, "flags", target->flags);
    command = template_splice(arena, template_splice(arena, command, "inputPath", "$work/base.c"),
                              "outputPath", "$work/base.o");
    if (program && !folder)
        program = path_absolute(arena, program);
    const Placeholder placeholders[] = {
        {"program", program ? program : ""}, {"functionName", repro->name}, {0}};
    add_text(repro, "compile.sh",
             arena_format(arena,
                          "#!/bin/sh\n# Usage: compile.sh INPUT.c -o OUTPUT.o\nset -e\n"
                          "work=$(mktemp -d /tmp/liftbench-repro.XXXXXX)\ntrap 'rm -rf \"$work\"' EXIT\n"
                          "cpp -undef -nostdinc -P '-DPERM_PRETEND(...)=' '-DPERM_IGNORE(...)=__VA_ARGS__' "
                          "-x c \"$1\" >\"$work/base.c\"\n(\n%s%s\n)\ncp \"$work/base.o\" \"$3\"\n",
                          folder ? arena_format(arena, "cd %s\n", shell_word(arena, folder)) : "",
                          template_fill(arena, command, placeholders)));
}

static void add_settings(Repro *repro) {
    Arena *arena = repro->arena;
    const Target *target = repro->unit->target;
    const char *compiler = target_known_as(target, "permuter");
    Text settings = {.arena = arena};
    text_format(&settings, "func_name = %s\ncompiler_type = %s\n", json_quoted(arena, repro->name),
                json_quoted(arena, compiler ? compiler : "base"));
    /* The permuter looks for devkitPPC's objdump, which the target's assembler may not come with. */
    if (!strcmp(lb_isa_name(target->isa), "ppc"))
        text_format(&settings, "objdump_command = %s\n",
                    json_quoted(arena, arena_format(arena, "%sobjdump -dr -EB -mpowerpc -M broadway",
                                                    target_tool_prefix(arena, target))));
    add_text(repro, "settings.toml", text_string(&settings));
    const char *known = target_known_as(target, "decomp.me");
    add_text(
        repro, "scratch.txt",
        arena_format(
            arena,
            "For a decomp.me scratch:\n\ncompiler  %s\nflags     %s\nlabel     %s\nassembly  target.s, or "
            "the object target.o\ncontext   %s\nsource    %s\n",
            known ? known : target->name, target->flags, repro->name,
            repro->unit->context ? "context.c" : "none", repro->unit->context ? "source.c" : "base.c"));
}

static void write_files(const Repro *repro, const char *folder, bool replaces) {
    Arena *arena = repro->arena;
    EACH (index, repro->files) {
        const File *file = &repro->files.items[index];
        const char *path = path_join(arena, folder, file->name);
        Bytes old = !replaces && path_exists(path) ? file_read(arena, path, EXISTING_LIMIT) : file->bytes;
        if (old.size != file->bytes.size || memcmp(old.data, file->bytes.data, old.size) != 0)
            fail("%s exists with other contents, so nothing was written; give --force to replace it", path);
    }
    folder_make(folder);
    EACH (index, repro->files)
        file_write(path_join(arena, folder, repro->files.items[index].name),
                   repro->files.items[index].bytes.data, repro->files.items[index].bytes.size);
    if (chmod(path_join(arena, folder, "compile.sh"), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) != 0)
        fail("cannot make %s/compile.sh a program: %s", folder, strerror(errno));
}

static int run_repro(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const Run *run = run_open(arena, arguments->operands.items[0]);
    const Row *row = row_named(run, arguments->operands.items[1]);
    RunCursor *cursor = cursor_open(run, WITH_SOURCE);
    Repro repro = {.arena = arena, .source = arena_string(arena, cursor_read(cursor, row)->source)};
    cursor_close(cursor);
    if (!*repro.source)
        fail("%s has no C to start from: %s", row->id, row->reason);
    Plan plan = plan_recall(run, row_ids(arena, (Rows){&row, 1, 1}), true);
    const Routine *routine = recalled_routine(run, &plan, row);
    const char *folder = option_text(arguments, "out", NULL);
    target_require(arena, routine->unit->target);
    repro.unit = routine->unit;
    repro.function = function_load_named(arena, row->id, routine->unit->object, routine->index);
    repro.name = routine->c_name;
    add_target(&repro);
    add_sources(&repro);
    add_script(&repro);
    add_settings(&repro);
    write_files(&repro, folder, option_given(arguments, "force"));
    note("wrote %s, which decomp-permuter takes as it is", folder);
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "out", "DIR", "the folder to write", .required = true},
    {.name = "force", NULL, "replace files that hold something else"},
    {0},
};

const Command repro_command = {
    .name = "repro",
    .operands = "RUN ROW",
    .summary = "write one row as a folder for decomp-permuter and decomp.me",
    .details = "The folder holds base.c, target.o, compile.sh and settings.toml, and scratch.txt says what "
               "goes where in a decomp.me scratch.",
    .example = "liftbench repro reports/todo UpdatePlayer --out permute/UpdatePlayer",
    .options = options,
    .run = run_repro,
};
