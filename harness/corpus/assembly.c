/* A project's assembly leans on what its build puts in front: macros, a syntax, sometimes the label.
 * Each likely prelude is tried in turn. */
#include "corpus/assembly.h"

#include "process/scratch.h"
#include "util/pattern.h"

enum { MAX_ASSEMBLY_BYTES = 64 << 20, MAX_OBJECT_BYTES = 256 << 20 };

#define STARTS(macro, body)                                                                                  \
    ".macro " macro " name, rest:vararg\n" body ".global \\name\n.type \\name, %function\n"
#define ENDS(macro) ".macro " macro " name\n.size \\name, . - \\name\n.endm\n"

typedef struct {
    const char *isa, *macros;
    const char *modes[2];    /* the second may be NULL */
    const char *second_sign; /* a pattern for text that is in the second mode */
} Dialect;

static const Dialect dialects[] = {
    {"thumb",
     STARTS("thumb_func_start", ".align 2, 0\n.thumb\n.thumb_func\n") ".endm\n"     //
     STARTS("non_word_aligned_thumb_func_start", ".thumb\n.thumb_func\n") ".endm\n" //
     STARTS("arm_func_start", ".align 2, 0\n.arm\n") ".endm\n"                      //
     ENDS("thumb_func_end") ENDS("arm_func_end"),
     {".syntax divided\n.thumb\n", ".syntax unified\n.thumb\n"},
     "(?i)\\b(mov|add|sub|lsl|lsr|asr|and|orr|eor|mul|rsb|mvn|bic)s\\s+r\\d"},
    {"mips",
     STARTS("glabel",
            "") "\\name:\n.endm\n"                                                                         //
                ".macro dlabel name\n.global \\name\n\\name:\n.endm\n.macro jlabel name\n\\name:\n.endm\n" //
     ENDS("endlabel"),
     {".set noat\n.set noreorder\n", NULL},
     NULL},
    {"ppc", STARTS(".fn", "") "\\name:\n.endm\n" ENDS(".endfn"), {"", NULL}, NULL},
};

typedef struct {
    Arena *arena;
    const Target *target;
    const char *path, *text, *function;
    int timeout;
    Ending closest; /* of the failures, the one with the least to say */
} Assembly;

static const char *quoted(Arena *arena, const char *string) {
    Text text = {.arena = arena};
    text_add(&text, "\"");
    for (; *string; string++)
        text_format(&text, strchr("\"\\\n", *string) ? "\\%03o" : "%c", *string);
    text_add(&text, "\"");
    return text.chars;
}

/* Includes are written from the project's root: the nearest folder above in which the first one is found. */
static const char *include_root(const Assembly *assembly) {
    Arena *arena = assembly->arena;
    const char *directive = strstr(assembly->text, ".include");
    const char *name = directive ? strchr(directive, '"') : NULL;
    if (!name)
        return NULL;
    name = arena_format(arena, "%.*s", (int)strcspn(name + 1, "\"\n"), name + 1);
    for (const char *folder = path_absolute(arena, assembly->path); strcmp(folder, "/") != 0;) {
        folder = path_parent(arena, folder);
        if (path_exists(path_join(arena, folder, name)))
            return folder;
    }
    return NULL;
}

/* Makes the name a function if it is a bare label, and supplies it if the file is a bare body. */
static const char *declaration(const Assembly *assembly) {
    if (!assembly->function)
        return "";
    const char *name = quoted(assembly->arena, assembly->function);
    const char *typed = arena_format(assembly->arena, ".type %s, %%function\n", name);
    if (strstr(assembly->text, arena_format(assembly->arena, "%s:", assembly->function)))
        return typed;
    /* Any label but a local one, or one named after its address, means that the file names its functions. */
    if (text_matches(assembly->text,
                     "(?im)^\\s*(\\w*func_start|glabel|\\.fn|\\.globa?l)\\s|^(?!_[0-9a-f]+:)[a-z_]\\w*:"))
        return "";
    return arena_format(assembly->arena, "%s%s:\n", typed, name);
}

static Bytes try_prelude(Assembly *assembly, const char *macros, const char *mode) {
    Arena *arena = assembly->arena;
    const char *input =
        scratch_write(arena, "input.s",
                      arena_format(arena, "%s.text\n%s%s# 1 %s\n%s\n", macros, mode, declaration(assembly),
                                   quoted(arena, assembly->path), assembly->text));
    const char *output = scratch_path(arena, "input.o");
    Script script = target_script(arena, assembly->target, assembly->target->assembler, input, output,
                                  assembly->function ? assembly->function : "", assembly->timeout);
    script.folder = include_root(assembly);
    Ending ending = process_run(arena, script);
    Bytes object = scratch_take(arena, output, MAX_OBJECT_BYTES);
    if (ending_is_success(&ending))
        return object;
    if (!assembly->closest.errors || strlen(ending.errors) < strlen(assembly->closest.errors))
        assembly->closest = ending;
    return (Bytes){0};
}

static Bytes try_dialect(Assembly *assembly, Dialect dialect) {
    int first = dialect.second_sign && text_matches(assembly->text, dialect.second_sign);
    Bytes object = {0};
    for (int turn = 0; turn < 2 && !object.data && dialect.modes[first ^ turn]; turn++) {
        object = try_prelude(assembly, "", dialect.modes[first ^ turn]);
        if (!object.data)
            object = try_prelude(assembly, dialect.macros, dialect.modes[first ^ turn]);
    }
    return object;
}

Bytes assemble_file(Arena *arena, const Target *target, const char *path, const char *function, int timeout,
                    const char **error) {
    *error = arena_format(arena, "it is no ELF object, and the target %s has no 'assembler' command",
                          target->name);
    if (!target->assembler)
        return (Bytes){0};
    Bytes file = file_read(arena, path, MAX_ASSEMBLY_BYTES);
    *error = "it is neither an ELF object nor assembly in UTF-8";
    if (strlen(file.data) != file.size)
        return (Bytes){0};
    const char *text = file.data + (starts_with(file.data, "\xef\xbb\xbf") ? strlen("\xef\xbb\xbf") : 0);
    Assembly assembly = {arena, target, path, text, function, timeout, {0}};
    Dialect dialect = {.macros = "", .modes = {""}};
    for (int index = 0; index < COUNT(dialects); index++)
        if (!strcmp(dialects[index].isa, lb_isa_name(target->isa)))
            dialect = dialects[index];
    Bytes object = try_dialect(&assembly, dialect);
    *error =
        assembly.closest.errors ? ending_complaint(arena, &assembly.closest) : "the assembler wrote nothing";
    return object;
}
