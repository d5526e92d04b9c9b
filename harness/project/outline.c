/* Parts are found from tokens and brackets alone, with no grammar. */
#include "project/outline.h"

#include <ctype.h>

/* INCLUDE_ASM, ASM_FUNC, asm_unified, __asm__, NONMATCH. */
#define STUB_WORD "(?i)(?<![a-z0-9])asm(?![a-z0-9])|non_?match"

static const char token_pattern[] =
    "(?ms)(?:/\\*.*?\\*/|//[^\\n]*)(*SKIP)(*FAIL)"                             /* comments are passed over */
    "|^(?:\\xef\\xbb\\xbf)?[ \\t]*\\K#(?:/\\*.*?\\*/|\\\\\\r?\\n|[^\\r\\n])*+" /* a directive is one token */
    "|\"(?:\\\\\\r?.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'|\\w+|[!-~]";

typedef struct {
    TextSpan span;
    char first;
    int depth; /* the brackets around it. A bracket is outside itself */
    int nesting;
} Token;

typedef struct {
    Arena *arena;
    const char *text;
    VEC(Token) tokens;
    Pattern *stub_word;
} Reader;

static bool names_directive(const char *hash, const char *name) {
    return *hash == '#' && starts_with(hash + 1 + strspn(hash + 1, " \t"), name);
}

/* Each branch of a conditional starts at the depth of its #if, since both may open the same brace. */
static void read_tokens(Reader *reader) {
    Pattern *pattern = pattern_compile("outline", token_pattern);
    VEC(int) open = {0};
    int depth = 0;
    size_t length = strlen(reader->text);
    for (TextSpan span = {0}; pattern_next(pattern, reader->text, length, &span);) {
        const char *start = reader->text + span.start;
        bool is_else = open.count && names_directive(start, "el");
        depth = is_else ? LAST(open) : MAX(0, depth - (strchr(")]}", *start) != NULL));
        open.count -= open.count && names_directive(start, "endif");
        PUSH(reader->arena, reader->tokens, (Token){span, *start, depth, open.count - is_else});
        depth += strchr("([{", *start) != NULL;
        if (names_directive(start, "if"))
            PUSH(reader->arena, open, depth);
    }
    pattern_free(pattern);
}

static char first_of(const Reader *reader, int index) {
    if (index < 0 || index >= reader->tokens.count)
        return '\0';
    return reader->tokens.items[index].first;
}

static bool is_word(const Reader *reader, int index) {
    return isalpha((unsigned char)first_of(reader, index)) || first_of(reader, index) == '_';
}

static const char *token_text(const Reader *reader, int index) {
    TextSpan span = reader->tokens.items[index].span;
    return span_text(reader->arena, reader->text, span);
}

static int past_directives(const Reader *reader, int index, int step) {
    while (first_of(reader, index) == '#')
        index += step;
    return index;
}

static int closing_bracket(const Reader *reader, int opening) {
    int index = opening + 1, depth = reader->tokens.items[opening].depth;
    while (index < reader->tokens.count &&
           (reader->tokens.items[index].depth > depth || !strchr(")]}", first_of(reader, index))))
        index++;
    return MIN(index, reader->tokens.count - 1);
}

static bool is_stub_word(const Reader *reader, int index) {
    return is_word(reader, index) && pattern_matches(reader->stub_word, token_text(reader, index));
}

/* The last token of MACRO(...), with its draft in braces and its END_MACRO if it has them. */
static int end_of_stub(const Reader *reader, int first) {
    int last = closing_bracket(reader, first + 1), next = past_directives(reader, last + 1, 1);
    if (first_of(reader, next) == '{') {
        last = closing_bracket(reader, next);
        next = past_directives(reader, last + 1, 1);
    }
    if (is_stub_word(reader, next) && starts_with(token_text(reader, next), "END"))
        last = next;
    return last + (first_of(reader, last + 1) == ';');
}

static bool opens_body(const Reader *reader, int first, int index) {
    return first_of(reader, index) == '{' &&
           (index == first || first_of(reader, past_directives(reader, index - 1, -1)) == ')');
}

/* CodeWarrior's `asm void F(void) {...}`, or a naked function. */
static bool is_assembly_function(const Reader *reader, int first, int body) {
    for (int index = first; index < body; index++)
        if (is_word(reader, index) && text_matches(token_text(reader, index), "(?i)^asm$|^_*naked"))
            return true;
    return false;
}

static bool starts_stub(const Reader *reader, int index) {
    return first_of(reader, index + 1) == '(' && is_stub_word(reader, index);
}

/* Returns its last token. */
static int read_plain_part(const Reader *reader, int first, Part *part) {
    part->kind = PART_DECLARATION;
    int index = first;
    for (; index + 1 < reader->tokens.count && first_of(reader, index) != ';'; index++) {
        if (opens_body(reader, first, index)) {
            part->kind = is_assembly_function(reader, first, index) ? PART_STUB : PART_FUNCTION;
            return closing_bracket(reader, index);
        }
        if (strchr("([{", first_of(reader, index)))
            index = closing_bracket(reader, index);
        /* A macro with no semicolon ends where a stub starts. Lower case is `int x asm("y")`. */
        int next = past_directives(reader, index + 1, 1);
        if (starts_stub(reader, next) && isupper((unsigned char)first_of(reader, next)))
            return index;
    }
    return MIN(index, reader->tokens.count - 1);
}

/* `name(`, `name[`, `name;`, `name,` and `name =`; or `(*name)(` and `MACRO(name)(`. */
static bool is_declared_name(const Reader *reader, int index, int depth) {
    int below = reader->tokens.items[index].depth - depth;
    char next = first_of(reader, index + 1);
    if (!next || !is_word(reader, index))
        return false;
    if (below == 1)
        return next == ')' && first_of(reader, index + 2) == '(';
    return below == 0 && strchr("([;,=)", next);
}

static Part read_part(const Reader *reader, int *index) {
    int first = *index, last = first;
    const Token *tokens = reader->tokens.items;
    Part part = {.kind = PART_DIRECTIVE, .nesting = tokens[first].nesting};
    bool is_macro = starts_stub(reader, first);
    if (is_macro || text_matches(token_text(reader, first), "^#\\s*pragma\\s+\\w*ASM\\w*\\s*\\("))
        part.kind = PART_STUB;
    if (tokens[first].first != '#')
        last = is_macro ? end_of_stub(reader, first) : read_plain_part(reader, first, &part);
    part.span = (TextSpan){tokens[first].span.start, tokens[last].span.end};
    part.is_tangled = tokens[last].nesting != part.nesting;
    int last_name = is_macro ? closing_bracket(reader, first + 1) : last;
    for (int at = first; at <= last; at++) {
        part.is_tangled |= tokens[at].nesting < part.nesting;
        if (opens_body(reader, first, at))
            last_name = MIN(last_name, at);
        if (at <= last_name && is_declared_name(reader, at, tokens[first].depth + is_macro))
            PUSH(reader->arena, part.names, token_text(reader, at));
    }
    *index = last + 1;
    return part;
}

Outline outline_read(Arena *arena, const char *text) {
    Reader reader = {.arena = arena, .text = text, .stub_word = pattern_compile("outline", STUB_WORD)};
    read_tokens(&reader);
    Outline outline = {.text = text};
    for (int index = 0; index < reader.tokens.count;)
        PUSH(arena, outline.parts, read_part(&reader, &index));
    pattern_free(reader.stub_word);
    return outline;
}

Names outline_names(Arena *arena, const char *text) {
    Outline outline = outline_read(arena, text);
    Names names = {0};
    EACH (index, outline.parts)
        PUSH_ALL(arena, names, outline.parts.items[index].names);
    return names;
}

const char *part_text(Arena *arena, const Outline *outline, const Part *part) {
    return span_text(arena, outline->text, part->span);
}

bool part_is_directive(const Outline *outline, const Part *part, const char *name) {
    return names_directive(outline->text + part->span.start, name);
}

bool may_hold_stubs(const char *text) {
    return text_matches(text, STUB_WORD "|naked");
}
