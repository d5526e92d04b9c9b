/* liftbench check */
#include "analysis/compare.h"
#include "util/escape.h"
#include "util/message.h"

#include <stdio.h>

static bool lost_match(const Pair *pair) {
    return pair->change == LOST;
}

static bool vanished(const Pair *pair) {
    return pair->change == REMOVED;
}

static bool newly(const Pair *pair, Outcome outcome) {
    return pair->after && pair->after->outcome == outcome &&
           !(pair->before && pair->before->outcome == outcome);
}

static bool newly_failed(const Pair *pair) {
    return newly(pair, OUTCOME_FAILED);
}

static bool newly_noncompile(const Pair *pair) {
    return newly(pair, OUTCOME_NONCOMPILE);
}

static bool newly_differs(const Pair *pair) {
    return pair->after && row_differs(pair->after) && !(pair->before && row_differs(pair->before));
}

static bool newly_breaks_lifter(const Pair *pair) {
    return pair->after && pair->after->bugs &&
           !(pair->before && pair->before->bugs &&
             !strcmp(pair->before->bug_reason, pair->after->bug_reason));
}

static bool got_worse(const Pair *pair) {
    return pair->change == WORSE;
}

typedef struct {
    const char *claim;
    bool (*breaks)(const Pair *pair);
    bool only_if_strict;
} Rule;

static const Rule rules[] = {
    {"no match is lost", lost_match, false},
    {"no row has vanished", vanished, false},
    {"no row newly fails", newly_failed, false},
    {"no row newly gives C that does not compile", newly_noncompile, false},
    {"no row newly behaves differently from its reference", newly_differs, false},
    {"no score is worse", got_worse, true},
    {"no row newly meets a bug in the lifter", newly_breaks_lifter, false},
};

static void print_offender(Arena *arena, const Pair *pair) {
    const Row *after = pair->after;
    const char *reason = !after               ? ""
                         : row_differs(after) ? after->verify_reason
                         : *after->reason     ? after->reason
                                              : after->bug_reason;
    printf("#   %s: %s -> %s%s%s\n", terminal_text(arena, pair->id),
           pair->before ? row_standing(arena, pair->before) : "absent",
           after ? row_standing(arena, after) : "absent", *reason ? ": " : "", terminal_text(arena, reason));
}

static bool holds(Arena *arena, const Comparison *comparison, const Rule *rule) {
    VEC(const Pair *) offenders = {0};
    EACH (index, comparison->pairs)
        if (rule->breaks(&comparison->pairs.items[index]))
            PUSH(arena, offenders, &comparison->pairs.items[index]);
    printf("%sok %d - %s\n", offenders.count ? "not " : "", (int)(rule - rules) + 1, rule->claim);
    EACH (index, offenders)
        print_offender(arena, offenders.items[index]);
    return !offenders.count;
}

static bool any_verified(const Run *run) {
    EACH (index, run->rows)
        if (run->rows.items[index].verified != VERIFIED_NOT_ASKED || row_was_refused(&run->rows.items[index]))
            return true;
    return false;
}

static int run_check(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const Run *base = run_open(arena, arguments->operands.items[0]);
    Comparison comparison = compare_filtered(arguments, base, run_open(arena, arguments->operands.items[1]));
    printf("1..%d\n# %d common row%s: %s\n", COUNT(rules), comparison.common_after.count,
           plural(comparison.common_after.count), comparison_totals(&comparison));
    bool passed = true;
    for (int index = 0; index < COUNT(rules); index++) {
        const Rule *rule = &rules[index];
        if (rule->only_if_strict && !option_given(arguments, "strict"))
            printf("ok %d - %s # SKIP not --strict\n", index + 1, rule->claim);
        else if (rule->breaks == newly_differs && !any_verified(comparison.run))
            printf("ok %d - %s # SKIP the new run was made with --no-verify\n", index + 1, rule->claim);
        else
            passed &= holds(arena, &comparison, rule);
    }
    return passed ? EXIT_FINE : EXIT_NO;
}

static const Option options[] = {
    {.name = "strict", .help = "also fail on a worse score"},
    FILTER_OPTIONS,
    {0},
};

const Command check_command = {
    .name = "check",
    .operands = "BASE NEW",
    .summary = "hold a run to a baseline, in TAP",
    .details = "Exits 1 on a lost match, a vanished row, a new failed or noncompile row, a new bug, or a row "
               "that newly "
               "behaves differently from its reference.",
    .example = "liftbench check reports/baseline reports/latest --strict",
    .options = options,
    .run = run_check,
};
