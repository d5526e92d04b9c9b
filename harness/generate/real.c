/* Random floating-point expressions. Only a conversion to an integer could be undefined, so that has a guard.
 */
#include "generate/scope.h"

const Scalar real_types[2] = {{"f32", 32, true, FAMILY_REAL}, {"f64", 64, true, FAMILY_REAL}};

#define FORMAT(...) arena_format(scope->arena, __VA_ARGS__)

const char *real_place(Scope *scope) {
    if (scope->reals.count && !(scope->uses_globals && scope_chance(scope, 25)))
        return SCOPE_PICK(scope, scope->reals).name;
    int kind = scope_roll(scope, 3);
    return kind == 0 ? "gGain" : kind == 1 ? "gClock" : FORMAT("gGains[%s]", scope_index(scope));
}

static const char *leaf(Scope *scope) {
    if (scope_chance(scope, 75))
        return real_place(scope);
    const char *type = real_types[scope_chance(scope, 30)].name;
    return FORMAT("(%s)%s", type, term_value(scope, 0).text);
}

/* None is zero, so each may divide. */
static const char *constant(Scope *scope) {
    static const char *const constants[] = {"1.0f", "0.5f", "2.0f",  "(-1.5f)", "60.0f",
                                            "0.1f", "3.25", "0.001", "256.0"};
    return SCOPE_ANY(scope, constants);
}

const char *real_value(Scope *scope, int depth) {
    static const char *const signs[] = {"+", "+", "-", "*", "*"};
    if (depth <= 0 || scope_chance(scope, 20))
        return leaf(scope);
    const char *left = real_value(scope, depth - 1);
    const char *right = scope_chance(scope, 45) ? constant(scope) : real_value(scope, depth - 1);
    int kind = scope_roll(scope, 100);
    if (kind < 70)
        return FORMAT("(%s %s %s)", left, SCOPE_ANY(scope, signs), right);
    if (kind < 80)
        return FORMAT("(%s / %s)", left, constant(scope));
    if (kind < 87)
        return FORMAT("(-%s)", left);
    if (kind < 93)
        return FORMAT("(%s)%s", SCOPE_ANY(scope, real_types).name, left);
    return FORMAT("(%s ? %s : %s)", real_condition(scope), left, right);
}

const char *real_condition(Scope *scope) {
    static const char *const relations[] = {"==", "!=", "<", "<", "<=", ">", ">", ">="};
    const char *left = real_place(scope), *right = scope_chance(scope, 50) ? constant(scope) : leaf(scope);
    return FORMAT("(%s %s %s)", left, SCOPE_ANY(scope, relations), strcmp(left, right) ? right : "0.0f");
}

Term real_truncated(Scope *scope) {
    const char *real = real_place(scope);
    if (scope_chance(scope, 25))
        return (Term){FORMAT("(%s >= 0.0f && %s < 4e9f ? (u32)%s : 0)", real, real, real), 32, true, false};
    return (Term){FORMAT("(%s > -1000.0f && %s < 1000.0f ? (s32)%s : 0)", real, real, real), 10, false, true};
}
