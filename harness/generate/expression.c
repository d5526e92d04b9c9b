/* Random expressions. Each carries a bound on its value, so signed arithmetic is used wherever it
 * cannot overflow, and unsigned elsewhere. */
#include "generate/writer.h"

#include <stdlib.h>

const Scalar scalars[SCALAR_KINDS] = {{"s32", 32, true, FAMILY_WORD},  {"u32", 32, false, FAMILY_WORD},
                                      {"u8", 8, false, FAMILY_WORD},   {"s16", 16, true, FAMILY_WORD},
                                      {"u16", 16, false, FAMILY_WORD}, {"s8", 8, true, FAMILY_WORD}};

enum { SAFE_BITS = 30 };

const Scalar *scope_any_scalar(Writer *writer) {
    return &scalars[roll(writer, chance(writer, 40) ? 2 : SCALAR_KINDS)];
}

const char *term_bare(Writer *writer, const char *text) {
    int depth = 0, length = (int)strlen(text);
    for (int i = 0; i < length - 1; i++) {
        depth += (text[i] == '(') - (text[i] == ')');
        if (!depth)
            return text;
    }
    return length > 2 ? FORMAT("%.*s", length - 2, text + 1) : text;
}

static Term typed(const char *text, const Scalar *type) {
    return (Term){text, type->bits, type->bits == 32 && !type->is_signed, type->is_signed};
}

static Term number(Writer *writer, int value) {
    int bits = value ? 32 - __builtin_clz((unsigned)abs(value)) : 0;
    return (Term){FORMAT(value < 0 ? "(%d)" : value > 99 ? "0x%x" : "%d", value), bits, false, value < 0};
}

static Term constant(Writer *writer) {
    static const int notable[] = {0,  16, 31,   32,    64,     100,    127,    128,    255,     256,
                                  -1, -8, -128, 0x3ff, 0x1234, 0x7fff, 0x8000, 0xffff, 0x10000, 0x12345678};
    return number(writer, chance(writer, 60) ? 1 + roll(writer, 12) : SCOPE_ANY(writer, notable));
}

static Term variable(Writer *writer) {
    Named named = SCOPE_PICK(writer, writer->variables);
    return named.is_counter ? (Term){named.name, 3, named.type == &scalars[SCALAR_U32], named.type->is_signed}
                            : typed(named.name, named.type);
}

const char *scope_index(Writer *writer) {
    Named named = SCOPE_PICK(writer, writer->variables);
    if (named.is_counter)
        return named.name;
    return chance(writer, 50) ? FORMAT("%d", roll(writer, 8)) : FORMAT("%s & 7", named.name);
}

const Named *scope_assignable(Writer *writer) {
    const Named *named;
    do
        named = &SCOPE_PICK(writer, writer->variables);
    while (named->is_counter);
    return named;
}

const char *scope_string(Writer *writer) {
    static const char *const strings[] = {"\"ready\"", "\"out of range\\n\"", "\"\"", "\"50% \\\"off\\\"\""};
    if (writer->has_names && chance(writer, 70))
        return FORMAT("names[%s & 3]", SCOPE_PICK(writer, writer->variables).name);
    return SCOPE_ANY(writer, strings);
}

static Term member(Writer *writer, const char *prefix) {
    static const Scalar three_bits = {"", 3, false, FAMILY_WORD}, five_bits = {"", 5, true, FAMILY_WORD};
    static const struct {
        const char *name;
        const Scalar *type;
    } members[] = {{"total", &scalars[SCALAR_S32]}, {"mask", &scalars[SCALAR_U32]},
                   {"speed", &scalars[SCALAR_S16]}, {"timer", &scalars[SCALAR_U16]},
                   {"state", &scalars[SCALAR_U8]},  {"tilt", &scalars[SCALAR_S8]},
                   {"mode", &three_bits},           {"drift", &five_bits}};
    int which = roll(writer, COUNT(members) + 1);
    if (which == COUNT(members))
        return typed(FORMAT("%sslots[%s]", prefix, scope_index(writer)), &scalars[SCALAR_U8]);
    return typed(FORMAT("%s%s", prefix, members[which].name), members[which].type);
}

static Term global(Writer *writer) {
    static const char *const singles[] = {"gTotal", "gMask", "gState", "gSpeed", "gTimer", "gTilt"};
    static const char *const tables[] = {"gTotals", "gMasks", "gStates", "gSpeeds", "gTimers", "gTilts"};
    int kind = roll(writer, SCALAR_KINDS);
    switch (roll(writer, 7)) {
    case 0: return member(writer, "gRecord.");
    case 1: return member(writer, FORMAT("gRecords[%s].", scope_index(writer)));
    case 2:
    case 3: return typed(FORMAT("%s[%s]", tables[kind], scope_index(writer)), &scalars[kind]);
    default: return typed(singles[kind], &scalars[kind]);
    }
}

/* In memory if this function uses any; otherwise text is NULL. */
static Term in_memory(Writer *writer) {
    for (int tries = 0; tries < 4; tries++) {
        int kind = roll(writer, 3);
        if (kind == 0 && writer->records.count)
            return member(writer, FORMAT("%s->", SCOPE_PICK(writer, writer->records).name));
        if (kind == 1 && writer->arrays.count) {
            Named array = SCOPE_PICK(writer, writer->arrays);
            return typed(FORMAT("%s[%s]", array.name, scope_index(writer)), array.type);
        }
        if (kind == 2 && writer->uses_globals)
            return global(writer);
    }
    return (Term){0};
}

Term term_lvalue(Writer *writer) {
    Term place = chance(writer, 55) ? in_memory(writer) : (Term){0};
    if (place.text)
        return place;
    const Named *named = scope_assignable(writer);
    return typed(named->name, named->type);
}

static Term leaf(Writer *writer) {
    if (writer->tables.count && chance(writer, 25)) {
        Named table = SCOPE_PICK(writer, writer->tables);
        return typed(FORMAT("%s[%s]", table.name, scope_index(writer)), table.type);
    }
    Term place = chance(writer, 40) ? in_memory(writer) : (Term){0};
    return place.text ? place : variable(writer);
}

static Term as_unsigned(Writer *writer, Term term) {
    return term.is_unsigned ? term : (Term){FORMAT("(u32)%s", term.text), 32, true, false};
}

static Term joined(Writer *writer, Term left, const char *sign, Term right, int bits) {
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    return (Term){FORMAT("(%s %s %s)", left.text, sign, right.text), is_unsigned ? 32 : MIN(bits, 32),
                  is_unsigned,
                  !is_unsigned && (left.may_be_negative || right.may_be_negative || *sign == '-')};
}

static Term second_operand(Writer *writer, int depth) {
    return chance(writer, 45) ? constant(writer) : term_value(writer, depth - 1);
}

static Term arithmetic(Writer *writer, Term left, int depth) {
    static const char *const signs[] = {"+", "+", "+", "-", "-", "*"};
    const char *sign = SCOPE_ANY(writer, signs);
    Term right = second_operand(writer, depth);
    int bits = *sign == '*' ? left.bits + right.bits : MAX(left.bits, right.bits) + 1;
    return joined(writer, bits > SAFE_BITS && !right.is_unsigned ? as_unsigned(writer, left) : left, sign,
                  right, bits);
}

static Term bitwise(Writer *writer, Term left, int depth) {
    static const char *const signs[] = {"&", "&", "|", "^"};
    const char *sign = SCOPE_ANY(writer, signs);
    Term right = second_operand(writer, depth);
    return joined(writer, left, sign, right, MAX(left.bits, right.bits) + 1);
}

static Term shift(Writer *writer, Term left) {
    int count = 1 + roll(writer, chance(writer, 70) ? 8 : 31);
    const char *by = FORMAT("%d", count);
    if (chance(writer, 20)) {
        by = FORMAT("(%s & 15)", leaf(writer).text);
        count = 15;
    }
    bool goes_left = chance(writer, 50);
    if (goes_left && (left.may_be_negative || left.bits + count > SAFE_BITS))
        left = as_unsigned(writer, left);
    left.text = FORMAT("(%s %s %s)", left.text, goes_left ? "<<" : ">>", by);
    left.bits = goes_left ? MIN(32, left.bits + count) : left.bits;
    return left;
}

static Term division(Writer *writer, Term left) {
    static const int divisors[] = {2, 3, 4, 5, 7, 8, 10, 12, 16, 60, 100, 256, 1000, -3};
    Term divisor = number(writer, SCOPE_ANY(writer, divisors));
    if (chance(writer, 25))
        divisor = (Term){FORMAT("((u8)%s + 1)", leaf(writer).text), 9, false, false};
    return joined(writer, left, chance(writer, 55) ? "/" : "%", divisor, left.bits);
}

static Term unary(Writer *writer, Term term) {
    if (term.bits > SAFE_BITS)
        term = as_unsigned(writer, term);
    return (Term){FORMAT("(%c%s)", chance(writer, 50) ? '-' : '~', term.text), MIN(32, term.bits + 1),
                  term.is_unsigned, !term.is_unsigned};
}

static Term choice(Writer *writer, Term first, int depth) {
    const char *condition = term_condition(writer, 0);
    Term second = second_operand(writer, depth);
    Term both = joined(writer, first, ":", second, MAX(first.bits, second.bits));
    both.text = FORMAT("(%s ? %s", condition, both.text + 1);
    return both;
}

Term term_value(Writer *writer, int depth) {
    if (depth <= 0 || chance(writer, 20))
        return leaf(writer);
    if (writer->wides.count && chance(writer, 10))
        return wide_narrowed(writer);
    if (writer->reals.count && chance(writer, 8))
        return real_truncated(writer);
    Term left = term_value(writer, depth - 1);
    int kind = roll(writer, 100);
    if (kind < 36)
        return arithmetic(writer, left, depth);
    if (kind < 54)
        return bitwise(writer, left, depth);
    if (kind < 68)
        return shift(writer, left);
    if (kind < 75)
        return division(writer, left);
    if (kind < 80)
        return unary(writer, left);
    if (kind < 86)
        return choice(writer, left, depth);
    if (kind < 90)
        return (Term){term_condition(writer, 1), 1, false, false};
    const Scalar *type = &scalars[roll(writer, SCALAR_KINDS)];
    return typed(FORMAT("(%s)%s", type->name, left.text), type);
}

/* A constant that the operand can pass on either side, so that both ways are live. */
static Term bound_for(Writer *writer, Term left) {
    Term bound = constant(writer);
    bool is_beyond =
        bound.bits >= left.bits - left.may_be_negative || (bound.may_be_negative && !left.may_be_negative);
    return is_beyond ? number(writer, 1 + roll(writer, 3)) : bound;
}

const char *term_condition(Writer *writer, int depth) {
    static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
    if (depth > 0 && chance(writer, 28)) {
        const char *left = term_condition(writer, depth - 1), *right = term_condition(writer, depth - 1);
        return FORMAT("(%s %s %s)", left, chance(writer, 55) ? "&&" : "||", right);
    }
    if (writer->wides.count && chance(writer, 20))
        return wide_condition(writer);
    if (writer->reals.count && chance(writer, 25))
        return real_condition(writer);
    Term left = term_value(writer, chance(writer, 25));
    if (chance(writer, 12))
        return FORMAT("((%s & %d) != 0)", left.text, 1 << roll(writer, MAX(1, MIN(left.bits, 12))));
    if (chance(writer, 10))
        return FORMAT("(!%s)", left.text);
    Term right = chance(writer, 55) ? bound_for(writer, left) : leaf(writer);
    if (strcmp(left.text, right.text) == 0)
        right = bound_for(writer, left);
    return FORMAT("(%s %s %s)", left.text, SCOPE_ANY(writer, relations), right.text);
}

const char *term_update(Writer *writer, Term target) {
    static const char *const signs[] = {"+", "+", "-", "|", "&", "^"};
    const char *sign = SCOPE_ANY(writer, signs);
    Term right = second_operand(writer, 2);
    bool overflows = (*sign == '+' || *sign == '-') && MAX(target.bits, right.bits) >= SAFE_BITS;
    if (overflows && !target.is_unsigned)
        right = as_unsigned(writer, right);
    return FORMAT("%s %s= %s", target.text, sign, term_bare(writer, right.text));
}
