/* GCC's spellings, which IDO and CodeWarrior share for the most part. */
#include "target/flags.h"

#include "util/pattern.h"

size_t preprocessor_flag_length(const char *word) {
    static const char *const flags[] = {"-I",       "-D",         "-U",       "-iquote",
                                        "-isystem", "-idirafter", "-include", "-imacros"};
    for (int index = 0; index < COUNT(flags); index++)
        if (starts_with(word, flags[index]))
            return strlen(flags[index]);
    return strcmp(word, "-i") == 0 ? 2 : 0; /* CodeWarrior's -I */
}

Names code_flags(Arena *arena, Names words) {
    Names flags = {0};
    EACH (index, words) {
        const char *word = words.items[index];
        size_t length = preprocessor_flag_length(word);
        /* A word with no dash is a flag's value, as in `-G 0` and `-fp hard`, unless it looks like a file. */
        bool is_value = flags.count && LAST(flags) == words.items[index - 1] && LAST(flags)[0] == '-' &&
                        text_matches(LAST(flags), "^-(G|woff|-param|[a-eh-ln-z]\\w+|fp\\w*|Cpp\\w+|RTTI)$") &&
                        !strpbrk(word, "./{");
        if (!strcmp(word, "--")) /* asm-processor: COMPILER -- ASSEMBLER ITS FLAGS -- FLAGS */
            flags.count = 0;
        else if ((length && !word[length] && strcmp(word, "-I-") != 0) ||
                 text_matches(word, "^-(o|x|M[FTQ])$"))
            index++;
        else if (word[0] == '-' ? !length && !text_matches(word, "^-([cSP]?|M\\w*|nostdinc|pipe|Wp,-M.*)$")
                                : is_value)
            PUSH(arena, flags, word);
    }
    return flags;
}
