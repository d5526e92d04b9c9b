/* Reading a context: the target's preprocessor, then liftbench-frontend, then the target's compiler as a
 * check. The preprocessor runs every time, and its output is the key of the cache. */
#include "compile/source.h"
#include "context/paste.h"
#include "process/scratch.h"
#include "process/template.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/pattern.h"
#include "util/places.h"

#define FRONTEND "liftbench-frontend"

enum { MAX_CONTEXT_BYTES = 256 << 20, SECONDS = 600 };

static const char *preprocess(Arena *arena, const Target *target, ContextSource source, const char **error) {
    const char *output = scratch_path(arena, "context.i");
    Names options = {0};
    PUSH(arena, options, "-dD");
    PUSH_ALL(arena, options, source.options);
    const char *input = source.file[0] == '-' ? path_join(arena, ".", source.file) : source.file;
    Script script = context_preprocessing(arena, target, options, input, output);
    script.folder = source.folder;
    Ending ending = process_run(arena, script);
    Bytes text = scratch_take(arena, output, MAX_CONTEXT_BYTES);
    if (ending_is_success(&ending) && text.data)
        return text.data;
    *error = ending_is_success(&ending) ? "it is larger than the limit of 256 MiB"
                                        : compiler_complaint(arena, &ending);
    return NULL;
}

/* What makes Clang lay structs out as the target's compiler does. */
static Names layout_options(Arena *arena, const Target *target) {
    static const char *const triples[][2] = {{"mips", "mips-none-elf"}, {"ppc", "powerpc-none-eabi"}};
    const char *triple = "armv4t-none-linux-gnueabi";
    for (int index = 0; index < COUNT(triples); index++)
        triple = strcmp(lb_isa_name(target->isa), triples[index][0]) ? triple : triples[index][1];
    Names options = names_split(arena, target->layout_flags, " ");
    PUSH(arena, options, arena_format(arena, "--target=%s", triple));
    if (lb_behaviour_holds(&target->behaviours, "word-sized-structs"))
        PUSH(arena, options, "--pads-structs");
    Names shared = names_split(arena, "-fshort-enums -fsigned-char -funsigned-char -fpack-struct", " ");
    Names flags = names_split(arena, target->flags, " ");
    EACH (index, flags)
        if (names_find(shared, flags.items[index]) >= 0 || !strcmp(flags.items[index], "-mabi=apcs-gnu"))
            PUSH(arena, options, flags.items[index]);
    if (text_matches(target->flags, "(^| )(-signed|-char signed)( |$)")) /* IDO's and CodeWarrior's */
        PUSH(arena, options, "-fsigned-char");
    return options;
}

static const char *frontend_path(Arena *arena) {
    const char *path = path_join(arena, path_parent(arena, path_absolute(arena, OWN_EXECUTABLE)), FRONTEND);
    if (!path_exists(path))
        fail("a context is read by %s, which is not there; `make` builds it beside liftbench", path);
    return path;
}

/* Clang may doubt what the target's compiler takes, so its word counts only where that is absent. */
static Context *check(Arena *arena, Target *target, Context *context, const char *doubt, const char **error) {
    if (target_missing(arena, target)) {
        if (*doubt)
            warn_user("%s", terminal_text(arena, names_split(arena, doubt, "\n").items[0]));
        return context;
    }
    const char *refusal =
        context_refusal(&(Compiler){.arena = arena, .target = target, .timeout = SECONDS}, context, false);
    if (!refusal)
        return context;
    *error = arena_format(arena, "%s refuses it: %s", target->name, refusal);
    return NULL;
}

static Bytes run_frontend(Arena *arena, const char *text, Names options, Ending *ending) {
    Names words = {0};
    PUSH(arena, words, frontend_path(arena));
    PUSH(arena, words, scratch_write(arena, "context.i", text));
    PUSH(arena, words, scratch_path(arena, "context.out"));
    const char *command =
        arena_format(arena, "exec%s%s", shell_arguments(arena, words), shell_arguments(arena, options));
    *ending = process_run(arena, (Script){.text = command, .timeout = SECONDS});
    Bytes output = scratch_take(arena, LAST(words), MAX_CONTEXT_BYTES);
    return ending_is_success(ending) ? output : (Bytes){0};
}

static Context *parse(Arena *arena, Target *target, const char *text, const char **error) {
    Ending ending;
    Bytes body = run_frontend(arena, text, layout_options(arena, target), &ending);
    if (!body.data) {
        *error = ending_complaint(arena, &ending);
        return NULL;
    }
    Text stored = {.arena = arena};
    text_format(&stored, CONTEXT_MAGIC "%s\n", bytes_digest_hex(arena, body));
    text_append(&stored, body.data, body.size);
    Context *context = context_open(arena, (Bytes){stored.chars, stored.length}, error);
    return context ? check(arena, target, context, ending.output, error) : NULL;
}

static const char *cache_name(Arena *arena, const Target *target, const char *text) {
    Digest key = target->toolchain.identity;
    digest_add_file(&key, frontend_path(arena));
    digest_add_text(&key, names_join(arena, layout_options(arena, target), " "));
    digest_add_text(&key, text);
    return digest_hex(arena, key);
}

static Context *read_source(Arena *arena, Target *target, ContextSource source, const char *cache_folder,
                            const char **error) {
    const char *text = preprocess(arena, target, source, error), *ignored;
    if (!text)
        return NULL;
    if (source.assumptions)
        text = arena_format(arena, "%s\n" ASSUMPTIONS_PRAGMA "\n%s", text, source.assumptions);
    const char *folder = cache_folder ? path_join(arena, cache_folder, "contexts") : NULL;
    const char *kept = folder ? path_join(arena, folder, cache_name(arena, target, text)) : NULL;
    Context *context = kept && path_exists(kept) ? context_open(arena, file_map(kept), &ignored) : NULL;
    if (context)
        return context;
    context = parse(arena, target, text, error);
    if (context && kept) {
        folder_empty_if_larger(arena, folder, MAX_CONTEXT_BYTES);
        file_try_keep(arena, kept, context->stored);
    }
    return context;
}

Context *context_read(Arena *arena, Target *target, ContextSource source, const char *cache_folder,
                      const char **error) {
    /* A project has hundreds of units, and reading one takes many times the memory that it needs after. */
    Arena *work = lb_arena_new();
    target_missing(arena, target);
    const Context *context = read_source(work, target, source, cache_folder, error);
    Bytes stored = context ? context->stored : (Bytes){0};
    stored.data = context ? arena_copy(arena, stored.data, stored.size) : NULL;
    *error = context ? NULL : arena_string(arena, *error);
    lb_arena_free(work);
    return stored.data ? context_open(arena, stored, error) : NULL;
}

Context *context_require(Arena *arena, Target *target, ContextSource source, const char *cache_folder) {
    const char *error = NULL;
    Context *context = context_read(arena, target, source, cache_folder, &error);
    if (!context && starts_with(error, "--"))
        fail("%s", error);
    if (!context)
        fail("cannot read the context %s: %s", source.file, error);
    return context;
}

Constants context_constants(Arena *arena, Target *target, ContextSource source) {
    target_missing(arena, target);
    const char *error, *text = preprocess(arena, target, source, &error);
    Names options = layout_options(arena, target);
    PUSH(arena, options, "--constants");
    Bytes output = text ? run_frontend(arena, text, options, &(Ending){0}) : (Bytes){0};
    Names lines = text_find_all(arena, output.data ? output.data : "", "(?m)^constant \\K\\w+\\t-?\\d+$");
    Constants constants = {0};
    EACH (index, lines) {
        const char *line = lines.items[index], *tab = strchr(line, '\t');
        PUSH(arena, constants, (Constant){arena_slice(arena, line, tab), strtoll(tab, NULL, 10)});
    }
    return constants;
}
