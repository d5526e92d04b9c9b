/* Random 64-bit expressions. Whatever could overflow is done unsigned. */
#include "generate/scope.h"

const Scalar wide_types[2] = {{"s64", 64, true, FAMILY_WIDE}, {"u64", 64, false, FAMILY_WIDE}};

#define FORMAT(...) arena_format(scope->arena, __VA_ARGS__)

const char *wide_place(Scope *scope) {
    if (scope->wides.count && !(scope->uses_globals && scope_chance(scope, 25)))
        return SCOPE_PICK(scope, scope->wides).name;
    int kind = scope_roll(scope, 3);
    return kind == 0 ? "gScore" : kind == 1 ? "gBoard" : FORMAT("gScores[%s]", scope_index(scope));
}

static const char *leaf(Scope *scope) {
    if (scope_chance(scope, 75))
        return wide_place(scope);
    const char *type = SCOPE_ANY(scope, wide_types).name;
    return FORMAT("(%s)%s", type, term_value(scope, 0).text);
}

static const char *second_operand(Scope *scope, int depth) {
    static const char *const constants[] = {
        "1", "7", "1000", "0xffffffffU", "0x100000000LL", "-2", "0x123456789abLL", "0xff00000000LL"};
    return scope_chance(scope, 40) ? SCOPE_ANY(scope, constants) : wide_value(scope, depth - 1);
}

static const char *shift(Scope *scope, const char *left) {
    const char *count = scope_chance(scope, 25) ? FORMAT("(%s & 63)", term_value(scope, 0).text)
                                                : FORMAT("%d", 1 + scope_roll(scope, 63));
    return scope_chance(scope, 50) ? FORMAT("((u64)%s << %s)", left, count)
                                   : FORMAT("(%s >> %s)", left, count);
}

const char *wide_value(Scope *scope, int depth) {
    static const char *const wrapping[] = {"+", "+", "-", "*"}, *const bitwise[] = {"&", "|", "^"};
    static const char *const divisions[] = {"/ 10", "/ 1000", "% 7", "/ 4", "% 16"};
    if (depth <= 0 || scope_chance(scope, 20))
        return leaf(scope);
    const char *left = wide_value(scope, depth - 1), *right = second_operand(scope, depth);
    int kind = scope_roll(scope, 100);
    if (kind < 45)
        return FORMAT("((u64)%s %s %s)", left, SCOPE_ANY(scope, wrapping), right);
    if (kind < 65)
        return FORMAT("(%s %s %s)", left, SCOPE_ANY(scope, bitwise), right);
    if (kind < 85)
        return shift(scope, left);
    if (kind < 93)
        return FORMAT("(%s %s)", left, SCOPE_ANY(scope, divisions));
    return FORMAT("(%c(u64)%s)", scope_chance(scope, 50) ? '-' : '~', left);
}

const char *wide_condition(Scope *scope) {
    static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
    const char *left = wide_place(scope), *right = second_operand(scope, 1);
    return FORMAT("(%s %s %s)", left, SCOPE_ANY(scope, relations), strcmp(left, right) ? right : "5");
}

Term wide_narrowed(Scope *scope) {
    const char *whole = wide_value(scope, scope_chance(scope, 40));
    return (Term){FORMAT(scope_chance(scope, 50) ? "(u32)%s" : "(u32)(%s >> 32)", whole), 32, true, false};
}
