/* liftbench check */
#include "analysis/cost.h"
#include "store/row_list.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/pattern.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROWERS_SHOWN = 5 };

static bool newly(const Pair *pair, Outcome outcome) {
    return pair->after && pair->after->outcome == outcome &&
           !(pair->before && pair->before->outcome == outcome);
}

typedef enum { NO_LOSS, NO_VANISHING, NO_FAILURE, NO_NONCOMPILE, NO_WRONG_C, NO_WORSENING, NO_BUG } Rule;

static const struct {
    const char *claim;
    bool can_be_allowed; /* wrong C and faults cannot */
} rules[] = {
    [NO_LOSS] = {"no match is lost", true},
    [NO_VANISHING] = {"no row has vanished", true},
    [NO_FAILURE] = {"no row newly fails", false},
    [NO_NONCOMPILE] = {"no row newly gives C that does not compile", false},
    [NO_WRONG_C] = {"no row newly behaves differently from its reference", false},
    [NO_WORSENING] = {"no score is worse", true},
    [NO_BUG] = {"no row newly meets a bug in the lifter", false},
};

static bool breaks(const Pair *pair, Rule rule) {
    const Row *before = pair->before, *after = pair->after;
    switch (rule) {
    case NO_LOSS: return pair->change == LOST;
    case NO_VANISHING: return pair->change == REMOVED;
    case NO_FAILURE: return newly(pair, OUTCOME_FAILED);
    case NO_NONCOMPILE: return newly(pair, OUTCOME_NONCOMPILE);
    case NO_WRONG_C: return after && row_differs(after) && !(before && row_differs(before));
    case NO_WORSENING: return pair->change == WORSE;
    default:
        return after && after->bugs &&
               !(before && before->bugs && !strcmp(before->bug_reason, after->bug_reason));
    }
}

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
    add_comment(check, pair->latest->id,
                arena_format(arena, "%s -> %s%s%s%s",
                             pair->before ? row_standing(arena, pair->before) : "absent",
                             after ? row_standing(arena, after) : "absent", *reason ? ": " : "", reason,
                             pair->cause.stage ? arena_format(arena, " (%s)", pair->cause.name) : ""));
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

static const char *why_skipped(const Check *check, Rule rule) {
    if (rule == NO_WORSENING && !option_given(check->arguments, "strict"))
        return "SKIP not --strict";
    if (rule == NO_WRONG_C && !any_verified(check->comparison.run))
        return "SKIP the new run was made with --no-verify";
    return NULL;
}

static void test_rule(Check *check, Rule rule) {
    const char *skip = why_skipped(check, rule);
    Pairs offenders = {0};
    for (int index = 0; !skip && index < check->comparison.pairs.count; index++) {
        const Pair *pair = &check->comparison.pairs.items[index];
        if (breaks(pair, rule) && !was_skipped(check, pair) &&
            !(rules[rule].can_be_allowed && check->allowed &&
              row_list_selects(check->allowed, pair->latest->id, pair->latest->symbol)))
            PUSH(check->arena, offenders, pair);
    }
    add_test(check, !offenders.count, rules[rule].claim, skip);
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
        add_comment(check, pair->latest->id,
                    cost_text(arena, row_cost(pair->before, kind), row_cost(pair->after, kind)));
    }
}

static bool needs_allowing(const Check *check, const Pair *pair) {
    for (Rule rule = 0; rule < COUNT(rules); rule++)
        if (rules[rule].can_be_allowed && breaks(pair, rule) && !why_skipped(check, rule))
            return true;
    return false;
}

static void test_allowance(Check *check, const ListedRow *entry) {
    Arena *arena = check->arena;
    if (!*entry->reason)
        fail("%s:%ld: %s has no reason; say in a 'reason' column why its loss is accepted",
             check->allowed->path, entry->line, terminal_text(arena, entry->name));
    Pairs losses = {0};
    bool is_compared = false;
    EACH (index, check->comparison.pairs) {
        const Pair *pair = &check->comparison.pairs.items[index];
        if (!listed_row_names(entry, pair->latest->id, pair->latest->symbol) || was_skipped(check, pair))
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
        add_comment(check, arena_format(arena, "%s:%ld", check->allowed->path, entry->line),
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
    comparison_explain(&check.comparison, false);
    if (option_given(arguments, "allow"))
        check.allowed = row_list_read(arena, option_text(arguments, "allow", NULL));
    for (Rule rule = 0; rule < COUNT(rules); rule++)
        test_rule(&check, rule);
    report_luck(&check);
    for (int kind = 0; kind < COST_COUNT && option_given(arguments, "max-cost"); kind++)
        test_cost(&check, (CostKind)kind, read_percent(option_text(arguments, "max-cost", NULL)));
    for (int index = 0; check.allowed && index < check.allowed->entries.count; index++)
        test_allowance(&check, &check.allowed->entries.items[index]);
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
