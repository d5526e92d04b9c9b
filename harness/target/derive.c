/* Recognising compilers, and writing targets' files. */
#include "target/derive.h"

#include "process/scratch.h"
#include "util/json.h"
#include "util/pattern.h"

#include <unistd.h>

enum { NAME_DIGITS = 6, OPTIMISATION_WEIGHT = 100 };

static void add_key(Text *file, const char *key, const char *value) {
    text_format(file, "%s: %s\n", key, json_quoted(file->arena, value));
}

Target *target_derive(Arena *arena, const Target *base, const TargetKey *keys) {
    Text file = {.arena = arena};
    for (; keys->key; keys++)
        if (keys->value)
            add_key(&file, keys->key, keys->value);
    const char *digest = bytes_digest_hex(arena, (Bytes){file.chars, file.length}),
               *parent = base->files.items[0];
    const char *name = arena_format(arena, "%s-%.*s", base->name, NAME_DIGITS, digest);
    add_key(&file, "name", name);
    add_key(&file, "extends", target_file_is_bundled(arena, parent) ? base->name : parent);
    return target_load(arena, scratch_write(arena, arena_format(arena, "%s.yaml", name), file.chars));
}

static bool names_compiler(const Target *target, const char *word) {
    const char *pattern = target_known_as(target, "program"), *program = target->toolchain.program;
    return (pattern && text_matches(word, pattern)) || (program && !strcmp(word, program));
}

/* Every version of IDO is called cc, but a recompiled one says inside which it is. */
static bool holds_compiler(Arena *arena, const Target *target, const char *folder, const char *word) {
    const char *mark = target_known_as(target, "contents");
    if (!mark || !folder || !ends_with(word, "/cc"))
        return false;
    const char *path = path_from(arena, folder, word);
    Bytes program = access(path, X_OK) == 0 && !is_folder(path) ? file_map(path) : (Bytes){0};
    return program.data && memmem(program.data, program.size, mark, strlen(mark));
}

Target *target_run_by(Arena *arena, Targets known, Commands commands, const char *folder, Names *from) {
    EACH (position, commands) {
        Names words = commands.items[position];
        if (names_find(words, "-E") >= 0 || names_find(words, "-fsyntax-only") >= 0)
            continue;
        /* Before the first flag, since wibo, ccache and asm-processor all come before the compiler. */
        for (int index = 0; index < words.count && words.items[index][0] != '-'; index++)
            EACH (each, known)
                if (names_compiler(known.items[each], words.items[index]) ||
                    holds_compiler(arena, known.items[each], folder, words.items[index])) {
                    *from = (Names){words.items + index, words.count - index, 0};
                    return known.items[each];
                }
    }
    return NULL;
}

/* -Wa,x and its kin pass an option on, and can change the code. */
static bool is_warning(const char *flag) {
    return text_matches(flag, "^(-W[^,]*|-w|-pedantic|-fullwarn)$");
}

static Names flags_where(Arena *arena, Names flags, bool are_warnings) {
    Names kept = {0};
    EACH (index, flags)
        if (is_warning(flags.items[index]) == are_warnings)
            PUSH(arena, kept, flags.items[index]);
    return kept;
}

/* How much of the first list the second lacks. */
static int lacking(Names flags, Names others) {
    int weight = 0;
    EACH (index, flags)
        if (names_find(others, flags.items[index]) < 0)
            weight += starts_with(flags.items[index], "-O") ? OPTIMISATION_WEIGHT : 1;
    return weight;
}

/* Without warnings, and with the one -O that counts. */
static Names effective(Arena *arena, Names flags) {
    Names kept = {0};
    const char *level = "-O0";
    EACH (index, flags)
        if (starts_with(flags.items[index], "-O"))
            level = flags.items[index];
        else if (!is_warning(flags.items[index]))
            PUSH(arena, kept, flags.items[index]);
    PUSH(arena, kept, strcmp(level, "-O") == 0 ? "-O1" : level);
    /* Any two levels are nearer to each other than to none. */
    if (strcmp(level, "-O0") != 0)
        PUSH(arena, kept, "-O");
    return kept;
}

static int distance(Arena *arena, const Target *target, Names flags) {
    Names own = effective(arena, shell_words(arena, target->flags)), others = effective(arena, flags);
    return lacking(own, others) + lacking(others, own);
}

Target *target_nearest(Arena *arena, Targets known, Target *kin, Names flags) {
    Target *nearest = kin;
    EACH (index, known)
        if (targets_are_kin(known.items[index], kin) &&
            distance(arena, known.items[index], flags) < distance(arena, nearest, flags))
            nearest = known.items[index];
    return nearest;
}

/* The flags by which a target keeps functions apart in a batch, which a project has no cause to give. */
static const char *batch_flags_for(Arena *arena, const Target *base, Names flags) {
    Names apart =
        text_find_all(arena, base->flags,
                      "(?<!\\S)-f(no-(ipa-|inline|partial-|toplevel-|reorder-f)|function-sections)\\S*");
    return lacking(apart, flags)
               ? arena_format(arena, "%s %s", names_join(arena, apart, " "), base->batch_flags)
               : NULL;
}

Target *target_with_flags(Arena *arena, Targets known, Target *kin, Names flags, const char *program) {
    Target *base = target_nearest(arena, known, kin, flags);
    Names warnings = flags_where(arena, flags, true);
    bool has_flags = strstr(base->compiler, "{{flags}}") && distance(arena, base, flags);
    bool is_stricter =
        names_find(warnings, "-Werror") >= 0 && lacking(warnings, shell_words(arena, base->strict_flags));
    bool has_program = program && base->toolchain.program && target_missing(arena, base);
    if (!has_flags && !is_stricter && !has_program)
        return base;
    /* A program that starts with $ is a variable of the user's, so that one stays unescaped. */
    return target_derive(
        arena, base,
        (TargetKey[]){
            {"flags", has_flags ? shell_join(arena, flags_where(arena, flags, false)) : NULL},
            {"batch-flags", has_flags ? batch_flags_for(arena, base, flags) : NULL},
            {"strict-flags", is_stricter ? shell_join(arena, warnings) : NULL},
            {"program", has_program ? text_replace(arena, program, "(?!^)(?=[\"\\\\$`])", "\\") : NULL},
            {"tools", has_program ? "" : NULL}, /* they may be found by the variable that is unset */
            {0}});
}
