/* Reads the text that print.c writes. Values and blocks may have any names. An operation with no
 * offset stands two bytes after the one before, so that sites still differ. */
#include "ir/query.h"

#include <ctype.h>
#include <errno.h>
#include <setjmp.h>

/* A value or a block, which may be mentioned before it is defined. */
typedef struct Name {
    const char *text;
    int line; /* of its first mention */
    bool is_defined;
    void *thing;
} Name;

typedef enum { NAME_VALUE, NAME_BLOCK, NAME_SYMBOL, NAME_OBJECT, NAME_KINDS } NameKind;

typedef struct {
    Function *function;
    const char *cursor;
    int line;
    uint32_t next_at;
    HashTable names[NAME_KINDS];
    VEC(Name *) mentioned;
    Blocks order;
    const char *error;
    jmp_buf escape;
} Parser;

static _Noreturn void fail(Parser *parser, const char *what, const char *detail) {
    parser->error = arena_format(parser->function->arena, "line %d: %s%.60s", parser->line, what, detail);
    longjmp(parser->escape, 1);
}

/* ---- Tokens ---- */

static bool is_word_char(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static char peek(Parser *parser) {
    parser->cursor += strspn(parser->cursor, " \t\r");
    if (*parser->cursor == ';')
        parser->cursor += strcspn(parser->cursor, "\n");
    return *parser->cursor;
}

static bool accept(Parser *parser, const char *token) {
    size_t length = strlen(token);
    peek(parser);
    if (strncmp(parser->cursor, token, length) != 0 ||
        (is_word_char(token[length - 1]) && is_word_char(parser->cursor[length])))
        return false;
    parser->cursor += length;
    return true;
}

static void expect(Parser *parser, const char *token) {
    if (!accept(parser, token))
        fail(parser, "expected ", token);
}

static void skip_blank_lines(Parser *parser) {
    while (accept(parser, "\n"))
        parser->line++;
}

static void end_line(Parser *parser) {
    if (peek(parser) && peek(parser) != '\n')
        fail(parser, "expected the end of the line", "");
    skip_blank_lines(parser);
}

static const char *word(Parser *parser) {
    if (!is_word_char(peek(parser)))
        fail(parser, "expected a name", "");
    const char *start = parser->cursor;
    while (is_word_char(*parser->cursor))
        parser->cursor++;
    return arena_slice(parser->function->arena, start, parser->cursor);
}

static bool sees_number(Parser *parser) {
    char first = peek(parser);
    return isdigit((unsigned char)parser->cursor[first == '+' || first == '-']);
}

static int64_t number_in(Parser *parser, int base, int64_t least, int64_t most) {
    char *end;
    if (!sees_number(parser) && !isxdigit((unsigned char)peek(parser)))
        fail(parser, "expected a number", "");
    errno = 0;
    int64_t number = (int64_t)strtoull(parser->cursor, &end, base);
    if (end == parser->cursor || errno || number < least || number > most)
        fail(parser, "number out of range", "");
    parser->cursor = end;
    return number;
}

/* A word that runs into its number, such as r3. */
static bool accept_prefix(Parser *parser, const char *prefix) {
    size_t length = strlen(prefix);
    peek(parser);
    if (strncmp(parser->cursor, prefix, length) != 0 || !isdigit((unsigned char)parser->cursor[length]))
        return false;
    parser->cursor += length;
    return true;
}

/* ---- Names ---- */

static Name *mention(Parser *parser, NameKind kind) {
    const char *text = word(parser);
    void **known = hash_slot(parser->function->arena, &parser->names[kind], text, strlen(text));
    if (*known)
        return *known;
    Name *name = NEW(parser->function->arena, Name);
    *name = (Name){.text = text, .line = parser->line};
    if (kind == NAME_VALUE)
        name->thing = ir_value(parser->function, OP_UNDEF, CLASS_NONE, NULL, NULL);
    else if (kind == NAME_BLOCK)
        name->thing = ir_block(parser->function, 0);
    else if (kind == NAME_OBJECT)
        name->thing = ir_object(parser->function, 0, 0);
    PUSH(parser->function->arena, parser->mentioned, name);
    return *known = name;
}

static void *define(Parser *parser, NameKind kind) {
    Name *name = mention(parser, kind);
    if (name->is_defined)
        fail(parser, "defined twice: ", name->text);
    name->is_defined = true;
    return name->thing;
}

/* Data with no name goes by a number. */
static Symbol *parse_symbol(Parser *parser) {
    Name *name = mention(parser, NAME_SYMBOL);
    if (!name->is_defined) {
        name->thing = ir_add_symbol(
            parser->function, (Symbol){.name = isdigit((unsigned char)name->text[0]) ? NULL : name->text});
        name->is_defined = true;
    }
    return name->thing;
}

/* ---- Operations ---- */

static Class parse_class(Parser *parser) {
    for (Class cls = CLASS_I32; cls <= CLASS_F64; cls++)
        if (accept(parser, class_name(cls)))
            return cls;
    fail(parser, "expected i32, i64, f32 or f64", "");
}

static Opcode parse_opcode(Parser *parser) {
    const char *text = word(parser);
    for (Opcode op = 0; op < OP_COUNT; op++)
        if (strcmp(op_info[op].text, text) == 0)
            return op;
    fail(parser, "unknown operation: ", text);
}

static Value *parse_result(Parser *parser) {
    Value *value = define(parser, NAME_VALUE);
    value->cls = accept(parser, ":") ? parse_class(parser) : CLASS_I32;
    return value;
}

static void parse_operands(Parser *parser, Values *operands) {
    while (accept(parser, "%")) {
        Value *operand = mention(parser, NAME_VALUE)->thing;
        PUSH(parser->function->arena, *operands, operand);
        if (!accept(parser, ","))
            return;
    }
}

static void parse_width(Parser *parser, Value *value) {
    if (!accept(parser, "."))
        return;
    value->is_signed = peek(parser) == 's';
    if (accept_prefix(parser, "s") || accept_prefix(parser, "u"))
        value->width = (uint8_t)(number_in(parser, 10, 8, 8 * UINT8_MAX) / 8);
    else
        expect(parser, "s");
}

static void parse_attributes(Parser *parser, Value *value) {
    if (sees_number(parser))
        value->imm = number_in(parser, 0, INT64_MIN, INT64_MAX);
    if (value->op == OP_CONST && value->cls == CLASS_I32 && value->imm == (uint32_t)value->imm)
        value->imm = (int32_t)value->imm;
    if (accept(parser, "bits")) {
        value->bit_offset = (uint8_t)number_in(parser, 10, 0, 64);
        value->bit_size = (uint8_t)number_in(parser, 10, 0, 64);
    }
    value->is_volatile = accept(parser, "volatile");
    if (accept(parser, "@"))
        value->at = (uint32_t)number_in(parser, 16, 0, UINT32_MAX);
    if (accept_prefix(parser, "r"))
        value->home = (int)number_in(parser, 10, 0, HOME_STACK - 1);
    else if (accept_prefix(parser, "stack"))
        value->home = HOME_STACK + (int)number_in(parser, 10, 0, INT32_MAX - HOME_STACK);
}

static void parse_edge(Parser *parser, Block *from) {
    Edge *edge = ir_edge(parser->function, from, mention(parser, NAME_BLOCK)->thing);
    if (accept(parser, "(")) {
        parse_operands(parser, &edge->args);
        expect(parser, ")");
    }
    if (accept(parser, "case"))
        while (sees_number(parser))
            PUSH(parser->function->arena, edge->cases, (int32_t)number_in(parser, 0, INT32_MIN, UINT32_MAX));
    edge->is_default = accept(parser, "default");
}

static void parse_operation(Parser *parser, Block *block) {
    bool has_result = accept(parser, "%");
    Value *value =
        has_result ? parse_result(parser) : ir_value(parser->function, OP_UNDEF, CLASS_NONE, NULL, NULL);
    if (has_result)
        expect(parser, "=");
    value->op = parse_opcode(parser);
    value->at = parser->next_at;
    parse_width(parser, value);
    if (accept(parser, "$"))
        value->symbol = parse_symbol(parser);
    if (accept(parser, "#"))
        value->object = mention(parser, NAME_OBJECT)->thing;
    parse_operands(parser, &value->args);
    parse_attributes(parser, value);
    parser->next_at = value->at + 2;
    ir_append(block, value);
    for (bool more = accept(parser, "->"); more; more = accept(parser, ","))
        parse_edge(parser, block);
}

/* ---- Blocks and declarations ---- */

static void parse_param(Parser *parser, Block *block) {
    expect(parser, "%");
    Value *param = parse_result(parser);
    param->op = OP_PARAM;
    param->block = block;
    param->at = block->at;
    parse_width(parser, param);
    parse_attributes(parser, param);
    PUSH(parser->function->arena, block->params, param);
}

static void parse_block_header(Parser *parser) {
    Block *block = define(parser, NAME_BLOCK);
    block->index = parser->order.count;
    PUSH(parser->function->arena, parser->order, block);
    if (accept(parser, "@"))
        parser->next_at = (uint32_t)number_in(parser, 16, 0, UINT32_MAX);
    block->at = parser->next_at;
    if (accept(parser, "(") && !accept(parser, ")")) {
        do
            parse_param(parser, block);
        while (accept(parser, ","));
        expect(parser, ")");
    }
    expect(parser, ":");
}

static void parse_bytes(Parser *parser, Symbol *symbol) {
    const char *digits = is_word_char(peek(parser)) ? word(parser) : "";
    size_t length = strlen(digits);
    if (length % 2 || strspn(digits, "0123456789abcdefABCDEF") != length)
        fail(parser, "expected pairs of hexadecimal digits", "");
    uint8_t *data = arena_alloc(parser->function->arena, length / 2 + 1);
    for (size_t i = 0; i < length; i += 2)
        data[i / 2] = (uint8_t)strtoul((char[]){digits[i], digits[i + 1], 0}, NULL, 16);
    symbol->data = data;
    symbol->size = (uint32_t)(length / 2);
}

static void parse_declaration(Parser *parser) {
    expect(parser, "$");
    Symbol *symbol = parse_symbol(parser);
    symbol->is_code = accept(parser, "code");
    if (accept(parser, "bytes"))
        parse_bytes(parser, symbol);
    else if (!symbol->data && accept(parser, "size"))
        symbol->size = (uint32_t)number_in(parser, 0, 0, UINT32_MAX);
}

static void parse_object(Parser *parser) {
    expect(parser, "#");
    FrameObject *object = define(parser, NAME_OBJECT);
    expect(parser, "offset");
    object->offset = (int32_t)number_in(parser, 0, INT32_MIN, INT32_MAX);
    expect(parser, "size");
    object->size = (uint32_t)number_in(parser, 0, 0, UINT32_MAX);
    object->is_private = accept(parser, "private");
    object->is_va_list = accept(parser, "va_list");
    parser->function->is_variadic |= object->is_va_list;
    if (accept(parser, "initial")) {
        expect(parser, "$");
        object->initial = parse_symbol(parser);
    }
}

static void parse_frame(Parser *parser) {
    parser->function->frame_size = (int32_t)number_in(parser, 0, 0, INT16_MAX);
    expect(parser, "saves");
    parser->function->saves_end = (int32_t)number_in(parser, 0, 0, parser->function->frame_size);
}

static void parse_line(Parser *parser) {
    const Block *block = parser->order.count ? LAST(parser->order) : NULL;
    if (!block && accept(parser, "declare"))
        parse_declaration(parser);
    else if (!block && accept(parser, "object"))
        parse_object(parser);
    else if (!block && accept(parser, "frame"))
        parse_frame(parser);
    else if (!block || (block->last && op_is(block->last->op, ENDS)))
        parse_block_header(parser);
    else
        parse_operation(parser, LAST(parser->order));
    end_line(parser);
}

static void parse_function_header(Parser *parser) {
    skip_blank_lines(parser);
    expect(parser, "function");
    parser->function->name = word(parser);
    if (accept(parser, "->"))
        parser->function->returns = parse_class(parser);
    parser->function->big_endian = accept(parser, "big_endian");
    end_line(parser);
}

static void finish(Parser *parser) {
    EACH (i, parser->mentioned) {
        const Name *name = parser->mentioned.items[i];
        parser->line = name->line;
        if (!name->is_defined)
            fail(parser, "never defined: ", name->text);
    }
    if (!parser->order.count)
        fail(parser, "the function has no block", "");
    parser->function->blocks = parser->order;
    EACH_OPERATION (value, parser->function)
        if (!value->width)
            value->width = (uint8_t)ir_natural_width(value);
    parser->error = ir_verify_shape(parser->function);
}

static void parse_text(Parser *parser) {
    if (setjmp(parser->escape))
        return;
    parse_function_header(parser);
    while (peek(parser))
        parse_line(parser);
    finish(parser);
}

Function *ir_parse(Arena *arena, const char *text, const char **error) {
    Parser *parser = NEW(arena, Parser);
    parser->function = ir_function(arena, "");
    parser->cursor = text;
    parser->line = 1;
    parse_text(parser);
    *error = parser->error;
    return parser->error ? NULL : parser->function;
}
