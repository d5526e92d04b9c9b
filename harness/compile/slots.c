/* Renaming at the level of C's tokens. */
#include "compile/slots.h"

#include "base/hash.h"

#include <ctype.h>
#include <stdlib.h>

#define PREFIX_FORMAT "S%03d_"
enum { PREFIX_LENGTH = 5 };

typedef enum { TOKEN_WORD, TOKEN_PREPROCESSOR, TOKEN_BROKEN, TOKEN_OTHER } TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    size_t length;
} Token;

static const char *const keywords[] = {
    "auto",   "break",  "case",     "char",   "const",    "continue", "default",  "do",
    "double", "else",   "enum",     "extern", "float",    "for",      "goto",     "if",
    "int",    "long",   "register", "return", "short",    "signed",   "sizeof",   "static",
    "struct", "switch", "typedef",  "union",  "unsigned", "void",     "volatile", "while",
};

/* Names that C compilers treat apart even when freestanding, and the keywords of dialects. */
static const char *const special_names[] = {
    "main",   "alloca",  "setjmp", "_setjmp",  "sigsetjmp",   "longjmp",    "_longjmp", "siglongjmp",
    "vfork",  "savectx", "malloc", "calloc",   "realloc",     "asm",        "inline",   "restrict",
    "typeof", "_Bool",   "__asm",  "__inline", "__attribute", "__restrict",
};

/* The one extension that lifted C often has, and that affects nothing but its own type. */
static const char may_alias[] = "__attribute__((may_alias))";

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$';
}

static Token quoted_token(const char *start, const char *quote) {
    const char *end = quote + 1;
    while (*end && *end != *quote && *end != '\n')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    if (*end != *quote)
        return (Token){TOKEN_BROKEN, start, (size_t)(end - start)};
    return (Token){TOKEN_OTHER, start, (size_t)(end + 1 - start)};
}

static Token token_at(const char *start) {
    if (!*start)
        return (Token){TOKEN_OTHER, start, 0};
    if (*start == '_' && starts_with(start, may_alias))
        return (Token){TOKEN_OTHER, start, sizeof may_alias - 1};
    const char *quote = start + (*start == 'L');
    if (*quote == '"' || *quote == '\'')
        return quoted_token(start, quote);
    /* Also a joined line, a carriage return and a byte order mark, which a bare compiler cannot read. */
    if (*start == '#' || *start == '\\' || *start == '\r' || *start == '\xef' ||
        (start[0] == '/' && (start[1] == '*' || start[1] == '/')))
        return (Token){TOKEN_PREPROCESSOR, start, 1};
    size_t length = 1;
    while (*start == ' ' && start[length] == ' ')
        length++;
    if (!is_word_letter(*start))
        return (Token){TOKEN_OTHER, start, length};
    bool is_number = isdigit((unsigned char)*start);
    while (is_word_letter(start[length]) || (is_number && start[length] == '.'))
        length++;
    return (Token){is_number ? TOKEN_OTHER : TOKEN_WORD, start, length};
}

#define EACH_TOKEN(token, text)                                                                              \
    for (Token token = token_at(text); *(token).start; (token) = token_at((token).start + (token).length))

static bool is_among(Token token, const char *const *words, int count) {
    for (int index = 0; index < count; index++)
        if (words[index][0] == token.start[0] && !strncmp(words[index], token.start, token.length) &&
            !words[index][token.length])
            return true;
    return false;
}

/* Such as __attribute__ or __builtin_memcpy; a helper such as __divsi3 is an ordinary name. */
static bool is_extension(Token token) {
    return starts_with(token.start, "__") &&
           (starts_with(token.start + token.length - 2, "__") || starts_with(token.start, "__builtin"));
}

bool slot_admits(const char *text, Names builtins) {
    int depth = 0;
    char last = ';';
    EACH_TOKEN (token, text) {
        if (token.kind == TOKEN_PREPROCESSOR || token.kind == TOKEN_BROKEN)
            return false;
        if (token.kind == TOKEN_WORD &&
            (is_extension(token) || is_among(token, builtins.items, builtins.count) ||
             is_among(token, special_names, COUNT(special_names))))
            return false;
        char letter = *token.start;
        depth += (letter == '{' || letter == '(' || letter == '[') -
                 (letter == '}' || letter == ')' || letter == ']');
        if (depth < 0)
            return false;
        last = isspace((unsigned char)letter) ? last : letter;
    }
    return depth == 0 && (last == ';' || last == '}');
}

bool needs_preprocessor(const char *text) {
    if (!strpbrk(text, "#\\\r\xef/"))
        return false;
    EACH_TOKEN (token, text)
        if (token.kind == TOKEN_PREPROCESSOR)
            return true;
    return false;
}

const char *slot_prefix(Arena *arena, int slot) {
    return arena_format(arena, PREFIX_FORMAT, slot);
}

void slot_append(Text *file, int slot, const char *text) {
    const char *prefix = slot_prefix(file->arena, slot), *copied = text;
    EACH_TOKEN (token, text) {
        if (token.kind != TOKEN_WORD || is_among(token, keywords, COUNT(keywords)))
            continue;
        text_append(file, copied, (size_t)(token.start - copied));
        text_add(file, prefix);
        copied = token.start;
    }
    text_add(file, copied);
    text_add(file, "\n");
}

/* The next word of assembly that is outside a string. Its length is 0 at the end. */
static Token assembly_word(const char *at) {
    while (*at && *at != '.' && !is_word_letter(*at))
        at += *at == '"' ? quoted_token(at, at).length : 1;
    size_t length = 0;
    while (at[length] == '.' || is_word_letter(at[length]))
        length++;
    return (Token){TOKEN_WORD, at, length};
}

#define EACH_ASSEMBLY_WORD(word, text)                                                                       \
    for (Token word = assembly_word(text); (word).length;                                                    \
         (word) = assembly_word((word).start + (word).length))

void slot_append_assembly(Text *file, int slot, const char *text) {
    static const char *const definers[] = {".comm", ".lcomm"};
    HashTable defined = {0};
    bool follows_definer = false;
    EACH_ASSEMBLY_WORD (word, text) {
        if (follows_definer || (word.start[word.length] == ':' && !isdigit((unsigned char)*word.start)))
            *hash_slot(file->arena, &defined, word.start, word.length) = file;
        follows_definer = is_among(word, definers, COUNT(definers));
    }
    const char *prefix = slot_prefix(file->arena, slot), *copied = text;
    EACH_ASSEMBLY_WORD (word, text) {
        if (!hash_find(&defined, word.start, word.length))
            continue;
        /* The start of .L5 or $L5 is what keeps it out of the symbol table. */
        const char *place = word.start + (strchr(".$", *word.start) ? MIN(word.length, 2) : 0);
        text_append(file, copied, (size_t)(place - copied));
        text_add(file, prefix);
        copied = place;
    }
    text_format(file, "%s\n", copied);
}

int slot_of_symbol(const char *symbol, const char **name) {
    if (symbol[0] != 'S' || !isdigit((unsigned char)symbol[1]))
        return -1;
    char *end;
    long slot = strtol(symbol + 1, &end, 10);
    *name = end + 1;
    return *end == '_' && *name - symbol == PREFIX_LENGTH ? (int)slot : -1;
}
