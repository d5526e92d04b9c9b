/* Random floating-point expressions. Only a conversion to an integer could be undefined, so that has a guard.
 */
#include "generate/writer.h"

const Scalar real_types[2] = {{"f32", 32, true, FAMILY_REAL}, {"f64", 64, true, FAMILY_REAL}};

const char *real_place(Writer *writer) {
    if (writer->reals.count && !(writer->uses_globals && chance(writer, 25)))
        return SCOPE_PICK(writer, writer->reals).name;
    int kind = roll(writer, 3);
    return kind == 0 ? "gGain" : kind == 1 ? "gClock" : FORMAT("gGains[%s]", scope_index(writer));
}

static const char *leaf(Writer *writer) {
    if (chance(writer, 75))
        return real_place(writer);
    const char *type = real_types[chance(writer, 30)].name;
    return FORMAT("(%s)%s", type, term_value(writer, 0).text);
}

/* None is zero, so each may divide. */
static const char *constant(Writer *writer) {
    static const char *const constants[] = {"1.0f", "0.5f", "2.0f",  "(-1.5f)", "60.0f",
                                            "0.1f", "3.25", "0.001", "256.0"};
    return SCOPE_ANY(writer, constants);
}

const char *real_value(Writer *writer, int depth) {
    static const char *const signs[] = {"+", "+", "-", "*", "*"};
    if (depth <= 0 || chance(writer, 20))
        return leaf(writer);
    const char *left = real_value(writer, depth - 1);
    const char *right = chance(writer, 45) ? constant(writer) : real_value(writer, depth - 1);
    int kind = roll(writer, 100);
    if (kind < 70)
        return FORMAT("(%s %s %s)", left, SCOPE_ANY(writer, signs), right);
    if (kind < 80)
        return FORMAT("(%s / %s)", left, constant(writer));
    if (kind < 87)
        return FORMAT("(-%s)", left);
    if (kind < 93)
        return FORMAT("(%s)%s", SCOPE_ANY(writer, real_types).name, left);
    return FORMAT("(%s ? %s : %s)", real_condition(writer), left, right);
}

const char *real_condition(Writer *writer) {
    static const char *const relations[] = {"==", "!=", "<", "<", "<=", ">", ">", ">="};
    const char *left = real_place(writer), *right = chance(writer, 50) ? constant(writer) : leaf(writer);
    return FORMAT("(%s %s %s)", left, SCOPE_ANY(writer, relations), strcmp(left, right) ? right : "0.0f");
}

Term real_truncated(Writer *writer) {
    const char *real = real_place(writer);
    if (chance(writer, 25))
        return (Term){FORMAT("(%s >= 0.0f && %s < 4e9f ? (u32)%s : 0)", real, real, real), 32, true, false};
    return (Term){FORMAT("(%s > -1000.0f && %s < 1000.0f ? (s32)%s : 0)", real, real, real), 10, false, true};
}
