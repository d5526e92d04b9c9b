/* A project's assembly leans on what its build puts in front: macros, a syntax, sometimes the label.
 * Each likely prelude is tried in turn. */
#include "assemble/assembly.h"

#include "assemble/dialects.h"
#include "assemble/includes.h"
#include "assemble/raw_tables.h"
#include "process/scratch.h"
#include "util/pattern.h"

enum { MAX_OBJECT_BYTES = 256 << 20 };

typedef struct {
    Arena *arena;
    const Target *target;
    const Dialect *dialect;
    const char *text, *function;
    int timeout;
    Ending closest; /* of the failures, the one with the least to say */
} Assembly;

/* What starts a function, as the text outside macro definitions has it. */
#define OUTSIDE_MACROS "(?ims)^\\h*\\.macro\\b.*?\\.endm\\b(*SKIP)(*FAIL)|(?-s)"
#define TYPES "^\\h*(\\w*_start\\w*|glabel|\\.fn|\\.ent|\\.thumb_func|\\.type\\h.*function)\\b"

static bool defines_label(const Assembly *assembly, const char *name) {
    const char *quoted = text_substitute(assembly->arena, name, "\\W", "\\\\$0");
    return text_matches(
        assembly->text,
        arena_format(assembly->arena,
                     "(?m)(?<![\\w.$])\"?%s\"?:|^\\h*(\\w*label|\\.fn|\\.sym)\\h+\"?%s(?![\\w.$])", quoted,
                     quoted));
}

/* Whether the code starts under no label, or under one that is only there to be branched to. */
static bool is_bare_body(const Assembly *assembly) {
    Arena *arena = assembly->arena;
    const char *first = text_find(arena, assembly->text,
                                  OUTSIDE_MACROS TYPES
                                  "|^\\h*\\.globa?l\\b|^\\h*(/\\*.*?\\*/\\h*)?\\K[a-z_]\\w*+(:|(?!\\h*=))");
    if (!ends_with(first, ":"))
        return *first && !text_matches(first, "(?i)" TYPES "|\\.globa?l|^(dlabel|nonmatching)");
    return text_matches(first, "(?i)^_?[0-9a-f]{6,8}") ||
           text_matches(assembly->text, arena_format(arena, "(?m)^[^@#\\n]*\\bb(?!l\\h)\\S*\\h.*\\b%.*s\\b",
                                                     (int)strlen(first) - 1, first));
}

/* Makes the name a function if it is a mere label, and supplies it if the file is a bare body. Where nothing
 * has a type, one typed label would hide the other functions. */
static const char *declaration(const Assembly *assembly) {
    if (!assembly->function)
        return "";
    Arena *arena = assembly->arena;
    const char *name = assembler_string(arena, assembly->function);
    const char *typed = arena_format(arena, ".type %s, %%function\n", name);
    if (!defines_label(assembly, assembly->function))
        return is_bare_body(assembly) ? arena_format(arena, "%s%s:\n", typed, name) : "";
    return text_matches(assembly->text, OUTSIDE_MACROS TYPES) ? typed
                                                              : arena_format(arena, ".global %s\n", name);
}

static Bytes try_source(Assembly *assembly, const char *source) {
    Arena *arena = assembly->arena;
    const char *input = scratch_write(arena, "input.s", source), *output = scratch_path(arena, "input.o");
    Ending ending =
        process_run(arena, target_script(arena, assembly->target, assembly->target->assembler, input, output,
                                         assembly->function ? assembly->function : "", assembly->timeout));
    Bytes object = scratch_take(arena, output, MAX_OBJECT_BYTES);
    /* Only the first of them would stand in the slot, so the code would not do what it shows. */
    Names split = text_find_all(arena, ending.errors, "(?m)^.*multiple instructions in a branch delay slot");
    if (ending_is_success(&ending) && !split.count)
        return object;
    if (ending_is_success(&ending)) {
        ending.status = 1;
        ending.errors = text_replace(arena, split.items[0], "Warning", "Error");
    }
    if (!assembly->closest.errors || strlen(ending.errors) < strlen(assembly->closest.errors))
        assembly->closest = ending;
    return (Bytes){0};
}

static Bytes try_macros(Assembly *assembly, const char *project_macros) {
    Arena *arena = assembly->arena;
    const char *own = dialect_respell(arena, assembly->dialect, project_macros);
    const char *usual =
        dialect_macros(arena, assembly->dialect, arena_format(arena, "%s\n%s", own, assembly->text));
    const char *label = declaration(assembly);
    Names modes = dialect_modes(arena, assembly->dialect, assembly->text);
    Bytes object = {0};
    for (int index = 0; index < modes.count && !object.data; index++)
        object = try_source(assembly, arena_format(arena, "%s%s\n.text\n%s%s%s\n", usual, own,
                                                   modes.items[index], label, assembly->text));
    return object;
}

Bytes assemble_file(Arena *arena, const Target *target, const char *path, const char *function, int timeout,
                    const char **error) {
    *error = arena_format(arena, "it is no ELF object, and the target %s has no 'assembler' command",
                          target->name);
    if (!target->assembler)
        return (Bytes){0};
    const char *text = read_with_includes(arena, path);
    *error = "it is neither an ELF object nor assembly in UTF-8";
    if (!text)
        return (Bytes){0};
    Assembly assembly = {arena, target, dialect_of(target->isa), NULL, function, timeout, {0}};
    assembly.text = label_raw_tables(arena, dialect_respell(arena, assembly.dialect, text));
    const char *macro_file = text_matches(text, "(?m)^\\h*\\.macro\\b") ? NULL : find_macro_file(arena, path);
    const char *macros = macro_file ? read_with_includes(arena, macro_file) : NULL;
    Bytes object = macros ? try_macros(&assembly, macros) : (Bytes){0};
    object = object.data ? object : try_macros(&assembly, "");
    *error =
        assembly.closest.errors ? ending_complaint(arena, &assembly.closest) : "the assembler wrote nothing";
    return object;
}
