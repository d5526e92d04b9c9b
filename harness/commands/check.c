/* liftbench check */
#include "analysis/cost.h"
#include "store/row_list.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/pattern.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROWERS_SHOWN = 5 };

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
    bool can_be_allowed; /* wrong C and faults cannot */
} Rule;

static const Rule rules[] = {
    {"no match is lost", lost_match, true},
    {"no row has vanished", vanished, true},
    {"no row newly fails", newly_failed, false},
    {"no row newly gives C that does not compile", newly_noncompile, false},
    {"no row newly behaves differently from its reference", newly_differs, false},
    {"no score is worse", got_worse, true},
    {"no row newly meets a bug in the lifter", newly_breaks_lifter, false},
};

typedef struct {
    Arena *arena;
    const Arguments *arguments;
    Comparison comparison;
    RowList *allowed; /* or NULL */
    Text tap;         /* held back, so that the plan can come first */
    int tests;
    bool has_failed;
} Check;

/* A directive is "SKIP why", "TODO why" or NULL. */
static void add_test(Check *check, bool holds, const char *claim, const char *directive) {
    Arena *arena = check->arena;
    text_format(&check->tap, "%sok %d - %s%s%s\n", holds ? "" : "not ", ++check->tests,
                text_replace(arena, terminal_text(arena, claim), "#", "\\#"), directive ? " # " : "",
                terminal_text(arena, directive ? directive : ""));
    check->has_failed |= !holds && !directive;
}

static void add_comment(Check *check, const char *id, const char *text) {
    text_format(&check->tap, "#   %s: %s\n", terminal_text(check->arena, id),
                terminal_text(check->arena, text));
}

static void add_move(Check *check, const Pair *pair) {
    Arena *arena = check->arena;
    const Row *after = pair->after;
    const char *reason = !after               ? ""
                         : row_differs(after) ? after->verify_reason
                         : *after->reason     ? after->reason
                                              : after->bug_reason;
    add_comment(check, pair->id,
                arena_format(arena, "%s -> %s%s%s%s",
                             pair->before ? row_standing(arena, pair->before) : "absent",
                             after ? row_standing(arena, after) : "absent", *reason ? ": " : "", reason,
                             pair->cause.stage ? arena_format(arena, " (%s)", pair->cause.name) : ""));
}

static const Row *row_of(const Pair *pair) {
    return pair->after ? pair->after : pair->before;
}

static bool was_skipped(const Check *check, const Pair *pair) {
    return !pair->after && *settings_get(check->comparison.run->settings,
                                         arena_format(check->arena, "skipped.%s", pair->before->target));
}

static bool any_verified(const Run *run) {
    EACH (index, run->rows)
        if (run->rows.items[index].verified != VERIFIED_NOT_ASKED || row_was_refused(&run->rows.items[index]))
            return true;
    return false;
}

static const char *why_skipped(const Check *check, const Rule *rule) {
    if (rule->breaks == got_worse && !option_given(check->arguments, "strict"))
        return "SKIP not --strict";
    if (rule->breaks == newly_differs && !any_verified(check->comparison.run))
        return "SKIP the new run was made with --no-verify";
    return NULL;
}

static void test_rule(Check *check, const Rule *rule) {
    const char *skip = why_skipped(check, rule);
    Pairs offenders = {0};
    for (int index = 0; !skip && index < check->comparison.pairs.count; index++) {
        const Pair *pair = &check->comparison.pairs.items[index];
        if (rule->breaks(pair) && !was_skipped(check, pair) &&
            !(rule->can_be_allowed && check->allowed &&
              row_list_selects(check->allowed, pair->id, row_of(pair)->symbol)))
            PUSH(check->arena, offenders, pair);
    }
    add_test(check, !offenders.count, rule->claim, skip);
    EACH (index, offenders)
        add_move(check, offenders.items[index]);
}

static void report_luck(Check *check) {
    long missed = check->comparison.counts[MISSED];
    if (!missed)
        return;
    add_test(check, true,
             arena_format(check->arena, "%ld match%s that the search missed can still be spelt", missed,
                          missed == 1 ? "" : "es"),
             NULL);
    EACH (index, check->comparison.pairs)
        if (check->comparison.pairs.items[index].change == MISSED)
            add_move(check, &check->comparison.pairs.items[index]);
}

static double read_percent(const char *written) {
    if (!text_matches(written, "^\\s*\\d+(\\.\\d+)?\\s*%?\\s*$"))
        fail("--max-cost takes a percentage such as 5 or 2.5%%, not '%s'", written);
    return strtod(written, NULL);
}

static void test_cost(Check *check, CostKind kind, double percent) {
    Arena *arena = check->arena;
    Cost cost = cost_total(&check->comparison, kind);
    bool holds = (double)(cost.after - cost.before) * 100 <= percent * (double)cost.before;
    add_test(check, holds, arena_format(arena, "%s grew by at most %g%%", cost_names[kind], percent),
             cost.before ? NULL : "SKIP one of the runs does not record it");
    if (cost.before)
        add_comment(check, "in all", cost_text(arena, cost.before, cost.after));
    Pairs growers = cost_growers(&check->comparison, kind, holds ? 0 : GROWERS_SHOWN);
    EACH (index, growers) {
        const Pair *pair = growers.items[index];
        add_comment(check, pair->id,
                    cost_text(arena, row_cost(pair->before, kind), row_cost(pair->after, kind)));
    }
}

static bool needs_allowing(const Check *check, const Pair *pair) {
    for (int index = 0; index < COUNT(rules); index++)
        if (rules[index].can_be_allowed && rules[index].breaks(pair) && !why_skipped(check, &rules[index]))
            return true;
    return false;
}

static void test_allowance(Check *check, const ListedRow *entry) {
    Arena *arena = check->arena;
    if (!*entry->reason)
        fail("%s:%ld: %s has no reason; say in a 'reason' column why its loss is accepted",
             option_text(check->arguments, "allow", ""), entry->line, terminal_text(arena, entry->name));
    Pairs losses = {0};
    bool is_compared = false;
    EACH (index, check->comparison.pairs) {
        const Pair *pair = &check->comparison.pairs.items[index];
        if (!listed_row_names(entry, pair->id, row_of(pair)->symbol) || was_skipped(check, pair))
            continue;
        is_compared = true;
        if (needs_allowing(check, pair))
            PUSH(arena, losses, pair);
    }
    add_test(check, !losses.count, arena_format(arena, "%s is not lost", entry->name),
             is_compared ? arena_format(arena, "TODO %s", entry->reason) : "SKIP no such row was compared");
    EACH (index, losses)
        add_move(check, losses.items[index]);
    if (is_compared && !losses.count)
        add_comment(check,
                    arena_format(arena, "%s:%ld", option_text(check->arguments, "allow", ""), entry->line),
                    "this line is no longer needed");
}

static void report_skipped_targets(Check *check) {
    Settings settings = check->comparison.run->settings;
    EACH (index, settings)
        if (starts_with(settings.items[index].key, "skipped."))
            add_test(
                check, true,
                arena_format(check->arena, "the rows on %s", settings.items[index].key + strlen("skipped.")),
                arena_format(check->arena, "SKIP %s", settings.items[index].value));
}

static int run_check(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    Check check = {.arena = arena, .arguments = arguments, .tap.arena = arena};
    const Run *base = run_open(arena, arguments->operands.items[0]);
    check.comparison = compare_filtered(arguments, base, run_open(arena, arguments->operands.items[1]));
    comparison_find_causes(&check.comparison);
    if (option_given(arguments, "allow"))
        check.allowed = row_list_read(arena, option_text(arguments, "allow", NULL));
    for (int index = 0; index < COUNT(rules); index++)
        test_rule(&check, &rules[index]);
    report_luck(&check);
    for (int kind = 0; kind < COST_COUNT && option_given(arguments, "max-cost"); kind++)
        test_cost(&check, (CostKind)kind, read_percent(option_text(arguments, "max-cost", NULL)));
    for (int index = 0; check.allowed && row_list_at(check.allowed, index); index++)
        test_allowance(&check, row_list_at(check.allowed, index));
    report_skipped_targets(&check);
    int common = check.comparison.common_after.count;
    printf("1..%d\n# %d common row%s: %s\n%s", check.tests, common, plural(common),
           comparison_totals(&check.comparison), text_string(&check.tap));
    return check.has_failed ? EXIT_NO : EXIT_FINE;
}

static const Option options[] = {
    {.name = "strict", .help = "also fail on a worse score"},
    {.name = "allow", .value = "FILE", .help = "accepted losses: a CSV file with the columns row and reason"},
    {.name = "max-cost",
     .value = "PERCENT",
     .help = "fail if the candidates or the lifting work grew by more"},
    FILTER_OPTIONS,
    {0},
};

const Command check_command = {
    .name = "check",
    .operands = "BASE NEW",
    .summary = "hold a run to a baseline, in TAP",
    .details = "Exits 1 on a lost match, a vanished row, a new failed or noncompile row, a new bug, or a row "
               "that newly behaves differently from its reference. A match that 'replay' can still spell is "
               "no loss, and a target that the new run skipped is named as skipped.",
    .example = "liftbench check reports/baseline reports/latest --strict",
    .options = options,
    .run = run_check,
};
