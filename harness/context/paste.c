/* The context is preprocessed already, so the text is preprocessed apart, with the macros that it reaches. */
#include "context/paste.h"

#include "compile/source.h"
#include "context/reach.h"
#include "process/scratch.h"

#include <ctype.h>

#define MARKER "# 1 \"" PASTED_NAME "\"\n"

enum {
    MAX_TEXT_BYTES = 64 << 20,
    LARGE_CONTEXT_BYTES = 32 << 10,
    MAX_SUBSTITUTED_BYTES = 1 << 20,
    MAX_SUBSTITUTION_DEPTH = 16
};

typedef struct {
    Index index;
    int64_t site;
    Names defined;
    Text definitions;
    bool joins_words;
} Macros;

static void define_reached(Macros *macros, const char *text);

static void define(Macros *macros, const char *name) {
    Arena *arena = macros->definitions.arena;
    const char *definition = index_macro(arena, macros->index, name, macros->site);
    if (!definition || names_find(macros->defined, name) >= 0)
        return;
    PUSH(arena, macros->defined, name);
    text_format(&macros->definitions, "#define %s%s\n", name, definition);
    macros->joins_words |= strstr(definition, "##") != NULL;
    define_reached(macros, definition);
}

static void define_reached(Macros *macros, const char *text) {
    for (; *text; text += MAX(word_length(text), 1))
        if (word_length(text) && !isdigit((unsigned char)*text))
            define(macros, arena_format(macros->definitions.arena, "%.*s", (int)word_length(text), text));
}

/* A word that ## makes, or one in a file that the text includes, may be any macro. */
static const char *all_definitions(Arena *arena, Index index, int64_t site) {
    static const char key[] = "\nmacro ";
    Text definitions = {.arena = arena};
    const char *last = "";
    for (const char *at = index.start; (at = memmem(at, (size_t)(index.end - at), key, strlen(key)));) {
        at += strlen(key);
        const char *name = arena_format(arena, "%.*s", (int)word_length(at), at);
        const char *definition = strcmp(name, last) ? index_macro(arena, index, name, site) : NULL;
        if (definition)
            text_format(&definitions, "#define %s%s\n", name, definition);
        last = name;
    }
    return text_string(&definitions);
}

const char *context_macros(Arena *arena, const Context *context, const char *function, const char *text) {
    int64_t site = index_site(context->index, function).start;
    Macros macros = {.index = context->index, .site = site, .definitions = {.arena = arena}};
    if (text)
        define_reached(&macros, text);
    return !text || macros.joins_words || strchr(text, '#') ? all_definitions(arena, context->index, site)
                                                            : text_string(&macros.definitions);
}

/* Starting the preprocessor costs as much as compiling, and most texts have only macros such as NULL. Returns
 * false if it takes more than putting each definition in place of its name. */
static bool substitute(Text *out, const Macros *macros, const char *text, int depth) {
    if (depth > MAX_SUBSTITUTION_DEPTH || out->length > MAX_SUBSTITUTED_BYTES || strpbrk(text, "#\\\r\xef") ||
        strstr(text, "/*") || strstr(text, "//") || (depth && strstr(text, "__")))
        return false;
    for (const char *at = text, *end; *at; at = end) {
        const char *quote = strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;
        end = quote ? quote + 1 : at + MAX(word_length(at), 1);
        const char *word = word_length(at) ? arena_slice(out->arena, at, end) : NULL;
        const char *definition = word ? index_macro(out->arena, macros->index, word, macros->site) : NULL;
        if (!definition)
            text_append(out, at, (size_t)(end - at));
        else if (*definition == '(' || !substitute(out, macros, definition, depth + 1))
            return false;
        else
            text_add(out, " ");
    }
    return true;
}

static const char *expand(const Compiler *compiler, const Context *context, Build *build) {
    Arena *arena = compiler->arena;
    Macros macros = {.index = context->index, .site = index_site(context->index, build->c_name).start};
    Text plain = {.arena = arena};
    text_add(&plain, MARKER);
    if (substitute(&plain, &macros, build->text, 0))
        return text_string(&plain);
    const char *definitions = context_macros(arena, context, build->c_name, build->text);
    const char *text = build->text + (starts_with(build->text, "\xef\xbb\xbf") ? 3 : 0);
    const char *input =
        scratch_write(arena, "pasted.c", arena_format(arena, "%s" MARKER "%s", definitions, text));
    const char *output = scratch_path(arena, "pasted.i");
    Ending ending =
        process_run(arena, context_preprocessing(arena, compiler->target, (Names){0}, input, output));
    Bytes expanded = scratch_take(arena, output, MAX_TEXT_BYTES);
    const char *start = ending_is_success(&ending) && expanded.data ? strstr(expanded.data, MARKER) : NULL;
    if (!start) {
        build->status = ending.fault ? BUILD_FAULT : BUILD_REFUSED;
        build->reason = ending_complaint(arena, &ending);
    }
    return start;
}

/* The context's static functions have lost their bodies and become extern, so the text's must too. */
static const char *without_static_functions(Arena *arena, const char *text) {
    char *copy = arena_string(arena, text);
    for (char *line = strstr(copy, "\nstatic "); line; line = strstr(line + 1, "\nstatic ")) {
        size_t head = strcspn(line, "(=;{[");
        if (line[head] == '(' && line[head + 1] != '*' && !memmem(line, head, "inline", strlen("inline")))
            memset(line + 1, ' ', strlen("static"));
    }
    return copy;
}

static void append_kept(Text *file, const Context *context, TextSpans kept, TextSpan within) {
    EACH (index, kept) {
        size_t start = MAX(kept.items[index].start, within.start),
               end = MIN(kept.items[index].end, within.end);
        if (start < end)
            text_append(file, context->declarations.data + start, end - start);
    }
}

static const char *paste(const Compiler *compiler, const Context *context, Build *build, bool is_whole) {
    Arena *arena = compiler->arena;
    PasteSite site = index_site(context->index, build->c_name);
    const char *text = expand(compiler, context, build);
    if (!text)
        return NULL;
    TextSpans kept = context_reached(arena, context, is_whole ? NULL : text);
    Text file = {.arena = arena};
    append_kept(&file, context, kept, (TextSpan){0, (size_t)site.start});
    text_format(&file, "\n%s\n# 1 \"the context below the text\"\n", without_static_functions(arena, text));
    append_kept(&file, context, kept, (TextSpan){(size_t)site.end, SIZE_MAX});
    return text_string(&file);
}

const char *context_paste(const Compiler *compiler, const Context *context, Build *build) {
    return paste(compiler, context, build, true);
}

static Ending run_compiler(const Compiler *compiler, const char *file, bool is_strict, const char *function,
                           const char *output) {
    Arena *arena = compiler->arena;
    Target target = *compiler->target;
    if (is_strict)
        target.flags = arena_format(arena, "%s %s", target.flags, target.strict_flags);
    const char *input = scratch_write(arena, PASTED_NAME, file);
    Ending ending = process_run(
        arena, target_script(arena, &target, target.compiler, input, output, function, compiler->timeout));
    /* GCC 2 still calls a warning a warning when it has made it an error. */
    const char *warning = strstr(ending.errors, ": warning: ");
    if (ending.status && warning && strstr(ending.errors, "treated as errors"))
        ending.errors = arena_format(arena, "%.*s: error: %s", (int)(warning - ending.errors), ending.errors,
                                     warning + strlen(": warning: "));
    return ending;
}

const char *context_refusal(const Compiler *compiler, const Context *context, bool is_strict) {
    Arena *arena = compiler->arena;
    Text file = {.arena = arena};
    text_append(&file, context->declarations.data, context->declarations.size);
    text_add(&file, "\nint liftbench_not_empty;\n");
    const char *output = scratch_path(arena, "context.o");
    Ending ending = run_compiler(compiler, text_string(&file), is_strict, "", output);
    file_remove(output);
    return ending_is_success(&ending) ? NULL : ending_complaint(arena, &ending);
}

void compile_in_context(const Compiler *compiler, Context *context, Build *build) {
    const char *file = context_paste(compiler, context, build);
    if (!file)
        return;
    const char *output = scratch_path(compiler->arena, "pasted.o");
    Ending ending = run_compiler(compiler, file, !context->has_warnings, build->c_name, output);
    if (!context->has_warnings && !ending.fault && ending.status &&
        context_refusal(compiler, context, true)) {
        context->has_warnings = true;
        ending = run_compiler(compiler, file, false, build->c_name, output);
    }
    if (compile_collect(compiler, &ending, output, build))
        build_load(compiler->arena, build);
}

void compile_in_reached_context(const Compiler *compiler, Context *context, Build *build) {
    Build trial = *build;
    const char *file =
        context->declarations.size > LARGE_CONTEXT_BYTES ? paste(compiler, context, &trial, false) : NULL;
    if (file) {
        const char *output = scratch_path(compiler->arena, "pasted.o");
        Ending ending = run_compiler(compiler, file, true, build->c_name, output);
        if (compile_collect(compiler, &ending, output, &trial))
            build_load(compiler->arena, &trial);
    }
    if (trial.function || trial.status == BUILD_FAULT)
        *build = trial;
    else
        compile_in_context(compiler, context, build);
}
