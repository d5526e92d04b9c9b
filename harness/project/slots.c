/* Macros are gone before a C front end sees the text, so this goes by tokens. It only gathers evidence: what
 * it misreads is outvoted, or caught by the build. */
#include "project/slots.h"

#include <ctype.h>

static const char token_pattern[] =
    "(?ms)(?:/\\*.*?\\*/|//[^\\n]*|^[ \\t]*#(?:\\\\\\r?\\n|[^\\n])*+)(*SKIP)(*FAIL)"
    "|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'|\\w+|->|&&|\\|\\||[-+*/%&|^=!<>]=|[!-~]";

typedef struct {
    const char *text;
    TextSpan span;
    int partner; /* of a bracket; else -1 */
    int opening; /* the bracket around it, or -1 */
} Token;

typedef struct {
    Arena *arena;
    VEC(Token) tokens;
    const DeclaredTypes *headers;
    HashTable own_types; /* as last declared above the token being read */
    HashTable locals;    /* the names that are declared inside brackets */
    Operands operands;
} Scanner;

static void read_tokens(Scanner *scanner, const char *text) {
    Pattern *pattern = pattern_compile("slots", token_pattern);
    size_t length = strlen(text);
    int opening = -1;
    for (TextSpan span = {0}; pattern_next(pattern, text, length, &span);) {
        Token token = {span_text(scanner->arena, text, span), span, -1, opening};
        if (strchr(")]}", *token.text) && opening >= 0) {
            token.partner = opening;
            scanner->tokens.items[opening].partner = scanner->tokens.count;
            opening = token.opening = scanner->tokens.items[opening].opening;
        } else if (strchr("([{", *token.text)) {
            opening = scanner->tokens.count;
        }
        PUSH(scanner->arena, scanner->tokens, token);
    }
    pattern_free(pattern);
}

static const Token *token_at(const Scanner *scanner, int index) {
    static const Token none = {.text = "", .partner = -1, .opening = -1};
    return index >= 0 && index < scanner->tokens.count ? &scanner->tokens.items[index] : &none;
}

/* The choices have a blank before and after each. */
static bool is_one_of(const Scanner *scanner, int index, const char *choices) {
    const char *text = token_at(scanner, index)->text;
    for (const char *at = choices; *text && (at = strstr(at + 1, text));)
        if (at[-1] == ' ' && at[strlen(text)] == ' ')
            return true;
    return false;
}

static bool is_name(const Scanner *scanner, int index) {
    char first = *token_at(scanner, index)->text;
    return (isalpha((unsigned char)first) || first == '_') &&
           !is_one_of(scanner, index, " return else goto case do if while switch for sizeof ");
}

static bool is_in_capitals(const Scanner *scanner, int index) {
    const char *text = token_at(scanner, index)->text;
    return isupper((unsigned char)*text) && !strpbrk(text, "abcdefghijklmnopqrstuvwxyz");
}

/* ---- Slots ---- */

/* The `Actor` of `Actor *actor;`, or NULL if the token is no name being declared. */
static const char *type_declared(const Scanner *scanner, int index) {
    if (!is_one_of(scanner, index + 1, " ; , = ) [ ") || !is_name(scanner, index))
        return NULL;
    int type = index - 1;
    while (is_one_of(scanner, type, " * const "))
        type--;
    bool starts = type == 0 || is_name(scanner, type - 1) || is_one_of(scanner, type - 1, " ; { } ( , ");
    return is_name(scanner, type) && starts ? token_at(scanner, type)->text : NULL;
}

static const char *type_of(const Scanner *scanner, const char *name) {
    const char *type = hash_find(&scanner->own_types, name, strlen(name));
    type = type ? type : hash_find(&scanner->headers->words, name, strlen(name));
    return type && *type ? type : NULL;
}

/* Of the global or the member that ends at the token. NULL for anything else. */
static const char *slot_of_place(const Scanner *scanner, int last) {
    const char *name = token_at(scanner, last)->text;
    if (!is_name(scanner, last) || type_declared(scanner, last))
        return NULL;
    if (!is_one_of(scanner, last - 1, " . -> "))
        return hash_find(&scanner->locals, name, strlen(name)) ? NULL : name;
    int owner = last - 2;
    while (is_one_of(scanner, owner, " ] "))
        owner = token_at(scanner, owner)->partner - 1;
    const char *type = is_name(scanner, owner) ? type_of(scanner, token_at(scanner, owner)->text) : NULL;
    return type ? arena_format(scanner->arena, "%s.%s", type, name) : NULL;
}

/* The token after the place that starts at this one, such as `a[i].b->c`. */
static int past_place(const Scanner *scanner, int index) {
    while (is_name(scanner, index) || is_one_of(scanner, index, " . -> [ "))
        index = MAX(index, token_at(scanner, index)->partner) + 1;
    return index;
}

static const char *slot_of_case(const Scanner *scanner, int index) {
    for (int brace = token_at(scanner, index)->opening; brace >= 0;
         brace = token_at(scanner, brace)->opening) {
        int opening = token_at(scanner, brace - 1)->partner;
        if (is_one_of(scanner, opening - 1, " switch "))
            return past_place(scanner, opening + 1) == brace - 1 ? slot_of_place(scanner, brace - 2) : NULL;
    }
    return NULL;
}

/* Of the argument that follows the comma or the parenthesis. A name in the first says what the others mean,
 * as in `Write(REG_FADE, 4)`. */
static const char *slot_of_argument(const Scanner *scanner, int index) {
    int opening = is_one_of(scanner, index, " ( ") ? index : token_at(scanner, index)->opening, position = 0;
    const char *callee = is_one_of(scanner, opening, " ( ") ? slot_of_place(scanner, opening - 1) : NULL;
    for (int at = opening + 1; callee && at <= index; at = MAX(at, token_at(scanner, at)->partner) + 1)
        position += is_one_of(scanner, at, " , ");
    const char *subject =
        position && is_in_capitals(scanner, opening + 1) ? token_at(scanner, opening + 1)->text : "";
    return callee ? arena_format(scanner->arena, "%s(%s %d)", callee, subject, position) : NULL;
}

/* Of what follows the token. */
static const char *slot_after(const Scanner *scanner, int index) {
    if (is_one_of(scanner, index, " = == != & &= | |= ^ ^= "))
        return slot_of_place(scanner, index - 1);
    if (is_one_of(scanner, index, " case "))
        return slot_of_case(scanner, index);
    if (is_one_of(scanner, index, " ( , "))
        return slot_of_argument(scanner, index);
    const char *array = is_one_of(scanner, index, " [ ") ? slot_of_place(scanner, index - 1) : NULL;
    return array ? arena_format(scanner->arena, "%s[]", array) : NULL;
}

/* ---- Operands ---- */

static bool ends_operand(const Scanner *scanner, int index) {
    return is_one_of(scanner, index, " ; , ) ] : ? && || ");
}

static void read_operand(Scanner *scanner, int before) {
    int first = before + 1;
    while (is_one_of(scanner, first, " ( ~ "))
        first++;
    const Token *token = token_at(scanner, first);
    bool has_digit = isdigit((unsigned char)*token->text);
    bool is_constant = has_digit || is_in_capitals(scanner, first) || is_one_of(scanner, first, " - ");
    Operand operand = {.slot = is_constant ? slot_after(scanner, before) : NULL, .span = token->span};
    if (!operand.slot)
        return;
    int end = first;
    for (; is_in_capitals(scanner, end); end += is_one_of(scanner, end, " | "))
        PUSH(scanner->arena, operand.names, token_at(scanner, end++)->text);
    if (!ends_operand(scanner, end))
        operand.names.count = 0;
    char *suffix;
    operand.value = strtoull(token->text, &suffix, 0);
    operand.is_number =
        has_digit && !*suffix && ends_operand(scanner, first + 1) &&
        (first == before + 1 || (first == before + 2 && is_one_of(scanner, first - 1, " ~ ")));
    operand.is_mask = is_one_of(scanner, before, " & &= | |= ^ ^= ");
    operand.binds_loosely = first == before + 1 && is_one_of(scanner, before, " &= |= ^= ");
    operand.clears_bits = first == before + 1 && is_one_of(scanner, before, " &= ");
    PUSH(scanner->arena, scanner->operands, operand);
}

/* `KEY_A & gKeys` */
static void read_leading_name(Scanner *scanner, int index) {
    if (!is_one_of(scanner, index + 1, " & == != ") || !is_in_capitals(scanner, index) ||
        !is_one_of(scanner, index - 1, " ( && || "))
        return;
    int end = past_place(scanner, index + 2);
    Operand operand = {.slot = ends_operand(scanner, end) ? slot_of_place(scanner, end - 1) : NULL};
    PUSH(scanner->arena, operand.names, token_at(scanner, index)->text);
    if (operand.slot)
        PUSH(scanner->arena, scanner->operands, operand);
}

void slots_read_types(DeclaredTypes *types, const char *text) {
    Scanner scanner = {.arena = lb_arena_new()};
    read_tokens(&scanner, text);
    EACH (index, scanner.tokens) {
        const Token *token = &scanner.tokens.items[index];
        const char *type = is_one_of(&scanner, token->opening, " ( ") ? NULL : type_declared(&scanner, index);
        void **known = type ? hash_slot(types->arena, &types->words, token->text, strlen(token->text)) : NULL;
        if (known && (!*known || strcmp(*known, type) != 0))
            *known = arena_string(types->arena, *known ? "" : type);
    }
    lb_arena_free(scanner.arena);
}

Operands slots_find(Arena *arena, const DeclaredTypes *headers, const char *text) {
    Scanner scanner = {.arena = arena, .headers = headers};
    read_tokens(&scanner, text);
    EACH (index, scanner.tokens) {
        Token *token = &scanner.tokens.items[index];
        const char *type = type_declared(&scanner, index);
        if (type)
            *hash_slot(arena, &scanner.own_types, token->text, strlen(token->text)) =
                arena_string(arena, type);
        if (type && token->opening >= 0)
            *hash_slot(arena, &scanner.locals, token->text, strlen(token->text)) = token;
        if (token->opening < 0)
            continue;
        read_operand(&scanner, index);
        read_leading_name(&scanner, index);
    }
    return scanner.operands;
}
