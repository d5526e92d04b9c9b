/* Random 64-bit expressions. Whatever could overflow is done unsigned. */
#include "generate/writer.h"

const Scalar wide_types[2] = {{"s64", 64, true, FAMILY_WIDE}, {"u64", 64, false, FAMILY_WIDE}};

const char *wide_place(Writer *writer) {
    if (writer->wides.count && !(writer->uses_globals && chance(writer, 25)))
        return SCOPE_PICK(writer, writer->wides).name;
    int kind = roll(writer, 3);
    return kind == 0 ? "gScore" : kind == 1 ? "gBoard" : FORMAT("gScores[%s]", scope_index(writer));
}

static const char *leaf(Writer *writer) {
    if (chance(writer, 75))
        return wide_place(writer);
    const char *type = SCOPE_ANY(writer, wide_types).name;
    return FORMAT("(%s)%s", type, term_value(writer, 0).text);
}

static const char *second_operand(Writer *writer, int depth) {
    static const char *const constants[] = {
        "1", "7", "1000", "0xffffffffU", "0x100000000LL", "-2", "0x123456789abLL", "0xff00000000LL"};
    return chance(writer, 40) ? SCOPE_ANY(writer, constants) : wide_value(writer, depth - 1);
}

static const char *shift(Writer *writer, const char *left) {
    const char *count = chance(writer, 25) ? FORMAT("(%s & 63)", term_value(writer, 0).text)
                                           : FORMAT("%d", 1 + roll(writer, 63));
    return chance(writer, 50) ? FORMAT("((u64)%s << %s)", left, count) : FORMAT("(%s >> %s)", left, count);
}

const char *wide_value(Writer *writer, int depth) {
    static const char *const wrapping[] = {"+", "+", "-", "*"}, *const bitwise[] = {"&", "|", "^"};
    static const char *const divisions[] = {"/ 10", "/ 1000", "% 7", "/ 4", "% 16"};
    if (depth <= 0 || chance(writer, 20))
        return leaf(writer);
    const char *left = wide_value(writer, depth - 1), *right = second_operand(writer, depth);
    int kind = roll(writer, 100);
    if (kind < 45)
        return FORMAT("((u64)%s %s %s)", left, SCOPE_ANY(writer, wrapping), right);
    if (kind < 65)
        return FORMAT("(%s %s %s)", left, SCOPE_ANY(writer, bitwise), right);
    if (kind < 85)
        return shift(writer, left);
    if (kind < 93)
        return FORMAT("(%s %s)", left, SCOPE_ANY(writer, divisions));
    return FORMAT("(%c(u64)%s)", chance(writer, 50) ? '-' : '~', left);
}

const char *wide_condition(Writer *writer) {
    static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
    const char *left = wide_place(writer), *right = second_operand(writer, 1);
    return FORMAT("(%s %s %s)", left, SCOPE_ANY(writer, relations), strcmp(left, right) ? right : "5");
}

Term wide_narrowed(Writer *writer) {
    const char *whole = wide_value(writer, chance(writer, 40));
    return (Term){FORMAT(chance(writer, 50) ? "(u32)%s" : "(u32)(%s >> 32)", whole), 32, true, false};
}
