/* Random expressions. Each carries a bound on its value, so signed arithmetic is used wherever it
 * cannot overflow, and unsigned elsewhere. */
#include "generate/scope.h"

#include <stdlib.h>

const Scalar scalars[SCALAR_KINDS] = {{"s32", 32, true, FAMILY_WORD},  {"u32", 32, false, FAMILY_WORD},
                                      {"u8", 8, false, FAMILY_WORD},   {"s16", 16, true, FAMILY_WORD},
                                      {"u16", 16, false, FAMILY_WORD}, {"s8", 8, true, FAMILY_WORD}};

enum { SAFE_BITS = 30 };

#define FORMAT(...) arena_format(scope->arena, __VA_ARGS__)

int scope_roll(Scope *scope, int bound) {
    return (int)((int64_t)nrand48(scope->random) * bound >> 31);
}

bool scope_chance(Scope *scope, int percent) {
    return scope_roll(scope, 100) < percent;
}

const Scalar *scope_any_scalar(Scope *scope) {
    return &scalars[scope_roll(scope, scope_chance(scope, 40) ? 2 : SCALAR_KINDS)];
}

const char *term_bare(Scope *scope, const char *text) {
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

static Term number(Scope *scope, int value) {
    int bits = value ? 32 - __builtin_clz((unsigned)abs(value)) : 0;
    return (Term){FORMAT(value < 0 ? "(%d)" : value > 99 ? "0x%x" : "%d", value), bits, false, value < 0};
}

static Term constant(Scope *scope) {
    static const int notable[] = {0,  16, 31,   32,    64,     100,    127,    128,    255,     256,
                                  -1, -8, -128, 0x3ff, 0x1234, 0x7fff, 0x8000, 0xffff, 0x10000, 0x12345678};
    return number(scope, scope_chance(scope, 60) ? 1 + scope_roll(scope, 12) : SCOPE_ANY(scope, notable));
}

static Term variable(Scope *scope) {
    Named named = SCOPE_PICK(scope, scope->variables);
    return named.is_counter ? (Term){named.name, 3, named.type == &scalars[SCALAR_U32], named.type->is_signed}
                            : typed(named.name, named.type);
}

const char *scope_index(Scope *scope) {
    Named named = SCOPE_PICK(scope, scope->variables);
    if (named.is_counter)
        return named.name;
    return scope_chance(scope, 50) ? FORMAT("%d", scope_roll(scope, 8)) : FORMAT("%s & 7", named.name);
}

const Named *scope_assignable(Scope *scope) {
    const Named *named;
    do
        named = &SCOPE_PICK(scope, scope->variables);
    while (named->is_counter);
    return named;
}

const char *scope_string(Scope *scope) {
    static const char *const strings[] = {"\"ready\"", "\"out of range\\n\"", "\"\"", "\"50% \\\"off\\\"\""};
    if (scope->has_names && scope_chance(scope, 70))
        return FORMAT("names[%s & 3]", SCOPE_PICK(scope, scope->variables).name);
    return SCOPE_ANY(scope, strings);
}

static Term member(Scope *scope, const char *prefix) {
    static const Scalar three_bits = {"", 3, false, FAMILY_WORD}, five_bits = {"", 5, true, FAMILY_WORD};
    static const struct {
        const char *name;
        const Scalar *type;
    } members[] = {{"total", &scalars[SCALAR_S32]}, {"mask", &scalars[SCALAR_U32]},
                   {"speed", &scalars[SCALAR_S16]}, {"timer", &scalars[SCALAR_U16]},
                   {"state", &scalars[SCALAR_U8]},  {"tilt", &scalars[SCALAR_S8]},
                   {"mode", &three_bits},           {"drift", &five_bits}};
    int which = scope_roll(scope, COUNT(members) + 1);
    if (which == COUNT(members))
        return typed(FORMAT("%sslots[%s]", prefix, scope_index(scope)), &scalars[SCALAR_U8]);
    return typed(FORMAT("%s%s", prefix, members[which].name), members[which].type);
}

static Term global(Scope *scope) {
    static const char *const singles[] = {"gTotal", "gMask", "gState", "gSpeed", "gTimer", "gTilt"};
    static const char *const tables[] = {"gTotals", "gMasks", "gStates", "gSpeeds", "gTimers", "gTilts"};
    int kind = scope_roll(scope, SCALAR_KINDS);
    switch (scope_roll(scope, 7)) {
    case 0: return member(scope, "gRecord.");
    case 1: return member(scope, FORMAT("gRecords[%s].", scope_index(scope)));
    case 2:
    case 3: return typed(FORMAT("%s[%s]", tables[kind], scope_index(scope)), &scalars[kind]);
    default: return typed(singles[kind], &scalars[kind]);
    }
}

/* In memory if this function uses any; otherwise text is NULL. */
static Term in_memory(Scope *scope) {
    for (int tries = 0; tries < 4; tries++) {
        int kind = scope_roll(scope, 3);
        if (kind == 0 && scope->records.count)
            return member(scope, FORMAT("%s->", SCOPE_PICK(scope, scope->records).name));
        if (kind == 1 && scope->arrays.count) {
            Named array = SCOPE_PICK(scope, scope->arrays);
            return typed(FORMAT("%s[%s]", array.name, scope_index(scope)), array.type);
        }
        if (kind == 2 && scope->uses_globals)
            return global(scope);
    }
    return (Term){0};
}

Term term_lvalue(Scope *scope) {
    Term place = scope_chance(scope, 55) ? in_memory(scope) : (Term){0};
    if (place.text)
        return place;
    const Named *named = scope_assignable(scope);
    return typed(named->name, named->type);
}

static Term leaf(Scope *scope) {
    if (scope->tables.count && scope_chance(scope, 25)) {
        Named table = SCOPE_PICK(scope, scope->tables);
        return typed(FORMAT("%s[%s]", table.name, scope_index(scope)), table.type);
    }
    Term place = scope_chance(scope, 40) ? in_memory(scope) : (Term){0};
    return place.text ? place : variable(scope);
}

static Term as_unsigned(Scope *scope, Term term) {
    return term.is_unsigned ? term : (Term){FORMAT("(u32)%s", term.text), 32, true, false};
}

static Term joined(Scope *scope, Term left, const char *sign, Term right, int bits) {
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    return (Term){FORMAT("(%s %s %s)", left.text, sign, right.text), is_unsigned ? 32 : MIN(bits, 32),
                  is_unsigned,
                  !is_unsigned && (left.may_be_negative || right.may_be_negative || *sign == '-')};
}

static Term second_operand(Scope *scope, int depth) {
    return scope_chance(scope, 45) ? constant(scope) : term_value(scope, depth - 1);
}

static Term arithmetic(Scope *scope, Term left, int depth) {
    static const char *const signs[] = {"+", "+", "+", "-", "-", "*"};
    const char *sign = SCOPE_ANY(scope, signs);
    Term right = second_operand(scope, depth);
    int bits = *sign == '*' ? left.bits + right.bits : MAX(left.bits, right.bits) + 1;
    return joined(scope, bits > SAFE_BITS && !right.is_unsigned ? as_unsigned(scope, left) : left, sign,
                  right, bits);
}

static Term bitwise(Scope *scope, Term left, int depth) {
    static const char *const signs[] = {"&", "&", "|", "^"};
    const char *sign = SCOPE_ANY(scope, signs);
    Term right = second_operand(scope, depth);
    return joined(scope, left, sign, right, MAX(left.bits, right.bits) + 1);
}

static Term shift(Scope *scope, Term left) {
    int count = 1 + scope_roll(scope, scope_chance(scope, 70) ? 8 : 31);
    const char *by = FORMAT("%d", count);
    if (scope_chance(scope, 20)) {
        by = FORMAT("(%s & 15)", leaf(scope).text);
        count = 15;
    }
    bool goes_left = scope_chance(scope, 50);
    if (goes_left && (left.may_be_negative || left.bits + count > SAFE_BITS))
        left = as_unsigned(scope, left);
    left.text = FORMAT("(%s %s %s)", left.text, goes_left ? "<<" : ">>", by);
    left.bits = goes_left ? MIN(32, left.bits + count) : left.bits;
    return left;
}

static Term division(Scope *scope, Term left) {
    static const int divisors[] = {2, 3, 4, 5, 7, 8, 10, 12, 16, 60, 100, 256, 1000, -3};
    Term divisor = number(scope, SCOPE_ANY(scope, divisors));
    if (scope_chance(scope, 25))
        divisor = (Term){FORMAT("((u8)%s + 1)", leaf(scope).text), 9, false, false};
    return joined(scope, left, scope_chance(scope, 55) ? "/" : "%", divisor, left.bits);
}

static Term unary(Scope *scope, Term term) {
    if (term.bits > SAFE_BITS)
        term = as_unsigned(scope, term);
    return (Term){FORMAT("(%c%s)", scope_chance(scope, 50) ? '-' : '~', term.text), MIN(32, term.bits + 1),
                  term.is_unsigned, !term.is_unsigned};
}

static Term choice(Scope *scope, Term first, int depth) {
    const char *condition = term_condition(scope, 0);
    Term second = second_operand(scope, depth);
    Term both = joined(scope, first, ":", second, MAX(first.bits, second.bits));
    both.text = FORMAT("(%s ? %s", condition, both.text + 1);
    return both;
}

Term term_value(Scope *scope, int depth) {
    if (depth <= 0 || scope_chance(scope, 20))
        return leaf(scope);
    if (scope->wides.count && scope_chance(scope, 10))
        return wide_narrowed(scope);
    if (scope->reals.count && scope_chance(scope, 8))
        return real_truncated(scope);
    Term left = term_value(scope, depth - 1);
    int kind = scope_roll(scope, 100);
    if (kind < 36)
        return arithmetic(scope, left, depth);
    if (kind < 54)
        return bitwise(scope, left, depth);
    if (kind < 68)
        return shift(scope, left);
    if (kind < 75)
        return division(scope, left);
    if (kind < 80)
        return unary(scope, left);
    if (kind < 86)
        return choice(scope, left, depth);
    if (kind < 90)
        return (Term){term_condition(scope, 1), 1, false, false};
    const Scalar *type = &scalars[scope_roll(scope, SCALAR_KINDS)];
    return typed(FORMAT("(%s)%s", type->name, left.text), type);
}

/* A constant that the operand can pass on either side, so that both ways are live. */
static Term bound_for(Scope *scope, Term left) {
    Term bound = constant(scope);
    bool is_beyond =
        bound.bits >= left.bits - left.may_be_negative || (bound.may_be_negative && !left.may_be_negative);
    return is_beyond ? number(scope, 1 + scope_roll(scope, 3)) : bound;
}

const char *term_condition(Scope *scope, int depth) {
    static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
    if (depth > 0 && scope_chance(scope, 28)) {
        const char *left = term_condition(scope, depth - 1), *right = term_condition(scope, depth - 1);
        return FORMAT("(%s %s %s)", left, scope_chance(scope, 55) ? "&&" : "||", right);
    }
    if (scope->wides.count && scope_chance(scope, 20))
        return wide_condition(scope);
    if (scope->reals.count && scope_chance(scope, 25))
        return real_condition(scope);
    Term left = term_value(scope, scope_chance(scope, 25));
    if (scope_chance(scope, 12))
        return FORMAT("((%s & %d) != 0)", left.text, 1 << scope_roll(scope, MAX(1, MIN(left.bits, 12))));
    if (scope_chance(scope, 10))
        return FORMAT("(!%s)", left.text);
    Term right = scope_chance(scope, 55) ? bound_for(scope, left) : leaf(scope);
    if (strcmp(left.text, right.text) == 0)
        right = bound_for(scope, left);
    return FORMAT("(%s %s %s)", left.text, SCOPE_ANY(scope, relations), right.text);
}

const char *term_update(Scope *scope, Term target) {
    static const char *const signs[] = {"+", "+", "-", "|", "&", "^"};
    const char *sign = SCOPE_ANY(scope, signs);
    Term right = second_operand(scope, 2);
    bool overflows = (*sign == '+' || *sign == '-') && MAX(target.bits, right.bits) >= SAFE_BITS;
    if (overflows && !target.is_unsigned)
        right = as_unsigned(scope, right);
    return FORMAT("%s %s= %s", target.text, sign, term_bare(scope, right.text));
}
