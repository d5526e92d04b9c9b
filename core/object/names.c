/* Tables keyed by name, and the C identifiers that stand for symbols. */
#include "object/names.h"

#include <stdlib.h>

Named *name_table_find(const NameTable *names, const char *name) {
    return hash_find(names, name, strlen(name));
}

Named *names_enter(Arena *arena, NameTable *names, const char *name) {
    void **entry = hash_slot(arena, names, name, strlen(name));
    if (!*entry)
        *entry = arena_copy(arena, &(Named){name, NULL}, sizeof(Named));
    return *entry;
}

const char *names_claim(Arena *arena, NameTable *names, const char *name) {
    Named *first = name_table_find(names, name);
    const char *claimed = name;
    if (first) {
        /* The last number tried is kept, so that many claims to one name stay linear. */
        unsigned *repeats = first->value = first->value ? first->value : NEW(arena, unsigned);
        do
            claimed = arena_format(arena, "%s_%u", name, ++*repeats + 1);
        while (name_table_find(names, claimed));
    }
    names_enter(arena, names, claimed);
    return claimed;
}

static int compare_words(const void *name, const void *word) {
    return strcmp(name, *(const char *const *)word);
}

/* Of every dialect that a target's compiler may speak. */
static bool is_keyword(const char *name) {
    static const char *const sorted[] = {
        "_Alignas",       "_Alignof",      "_Atomic", "_Bool",   "_Complex",      "_Generic", "_Noreturn",
        "_Static_assert", "_Thread_local", "__asm",   "__asm__", "__attribute__", "__inline", "__inline__",
        "__typeof__",     "asm",           "auto",    "break",   "case",          "char",     "const",
        "continue",       "default",       "do",      "double",  "else",          "enum",     "extern",
        "float",          "for",           "goto",    "if",      "inline",        "int",      "long",
        "register",       "restrict",      "return",  "short",   "signed",        "sizeof",   "static",
        "struct",         "switch",        "typedef", "typeof",  "union",         "unsigned", "void",
        "volatile",       "while"};
    return bsearch(name, (const void *)sorted, COUNT(sorted), sizeof *sorted, compare_words) != NULL;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_c_identifier(const char *name) {
    for (const char *at = name; *at; at++)
        if (!is_word_character(*at))
            return false;
    return *name && !is_digit(*name) && !is_keyword(name);
}

const char *c_identifier(Arena *arena, const char *name) {
    if (is_c_identifier(name))
        return name;
    char *word = arena_format(arena, "%s%s", !*name || is_digit(*name) ? "_" : "", name);
    for (char *at = word; *at; at++)
        if (!is_word_character(*at))
            *at = '_';
    return is_keyword(word) ? arena_format(arena, "%s_", word) : word;
}
