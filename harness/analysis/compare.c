/* Two runs, row against row. */
#include "analysis/compare.h"

#include "util/escape.h"
#include "util/files.h"
#include "util/line_diff.h"
#include "util/message.h"

const char *const change_names[CHANGE_COUNT] = {"lost",   "gained", "worse", "better",  "changed",
                                                "missed", "found",  "added", "removed", "unmoved"};

/* A refusal is better than C that does not compile, and either is better than a crash. */
static const int outcome_ranks[OUTCOME_COUNT] = {
    [OUTCOME_MATCH] = 0,    [OUTCOME_NONMATCH] = 1,   [OUTCOME_LIFTED] = 2,
    [OUTCOME_DECLINED] = 3, [OUTCOME_NONCOMPILE] = 4, [OUTCOME_FAILED] = 5};

Change change_between(const Row *before, const Row *after) {
    if (!before || !after)
        return before ? REMOVED : ADDED;
    if ((before->outcome == OUTCOME_MATCH) != (after->outcome == OUTCOME_MATCH))
        return before->outcome == OUTCOME_MATCH ? LOST : GAINED;
    if (before->outcome != after->outcome)
        return outcome_ranks[after->outcome] > outcome_ranks[before->outcome] ? WORSE : BETTER;
    if (before->score != after->score)
        return after->score > before->score ? WORSE : BETTER;
    return strcmp(before->source_hash, after->source_hash) != 0 ? CHANGED : UNMOVED;
}

const char *replay_name(const Run *run, const Run *other) {
    return arena_format(run->arena, "%s in %s", settings_get(other->settings, "id"),
                        settings_get(run->settings, "id"));
}

/* A replay is left behind when either run is replaced, and is then of no account. */
static const Run *replay_in(const Run *run, const Run *other) {
    const char *folder = path_join(run->arena, run->folder, REPLAY_FOLDER);
    Settings settings =
        settings_are_in(run->arena, folder) ? settings_read(run->arena, folder) : (Settings){0};
    return settings_say_complete(settings) &&
                   !strcmp(settings_get(settings, REPLAY_KEY), replay_name(run, other))
               ? run_open(run->arena, folder)
               : NULL;
}

static Comparison comparison_new(const Run *base, const Run *run) {
    return (Comparison){
        .base = base, .run = run, .base_replay = replay_in(base, run), .replay = replay_in(run, base)};
}

static void add_pair(Comparison *comparison, const char *id) {
    Arena *arena = comparison->run->arena;
    Pair pair = {.before = run_find(comparison->base, id),
                 .after = run_find(comparison->run, id),
                 .source_diff = "",
                 .cause.name = ""};
    pair.latest = pair.after ? pair.after : pair.before;
    pair.change = change_between(pair.before, pair.after);
    if (pair.change == LOST && run_matches(comparison->replay, id))
        pair.change = MISSED;
    if (pair.change == GAINED && run_matches(comparison->base_replay, id))
        pair.change = FOUND;
    PUSH(arena, comparison->pairs, pair);
    comparison->counts[pair.change]++;
    comparison->moved += pair.change != UNMOVED;
    if (pair.before && pair.after) {
        PUSH(arena, comparison->common_before, pair.before);
        PUSH(arena, comparison->common_after, pair.after);
    }
}

static bool is_worth_a_warning(const Comparison *comparison, const char *key) {
    bool in_both =
        *settings_get(comparison->base->settings, key) && *settings_get(comparison->run->settings, key);
    return starts_with(key, "option.") || !strcmp(key, "shard") || (starts_with(key, "compiler.") && in_both);
}

static void warn_of_settings(Comparison *comparison) {
    Arena *arena = comparison->run->arena;
    Settings before = comparison->base->settings, after = comparison->run->settings;
    Settings differing = settings_differing(arena, before, after);
    EACH (index, differing) {
        const char *key = differing.items[index].key;
        if (is_worth_a_warning(comparison, key))
            PUSH(arena, comparison->warnings,
                 arena_format(arena, "the %s differ: %s",
                              starts_with(key, "compiler.") ? "compilers" : "options",
                              settings_contrast(arena, before, after, key)));
    }
}

static void warn_of_references(Comparison *comparison) {
    Arena *arena = comparison->run->arena;
    Names ids = {0};
    EACH (index, comparison->common_after) {
        const Row *before = comparison->common_before.items[index],
                  *after = comparison->common_after.items[index];
        if (*before->reference_hash && *after->reference_hash &&
            strcmp(before->reference_hash, after->reference_hash) != 0)
            PUSH(arena, ids, after->id);
    }
    if (ids.count)
        PUSH(arena, comparison->warnings,
             arena_format(arena, "the references differ in %d row%s, such as %s", ids.count,
                          plural(ids.count), terminal_text(arena, ids.items[0])));
}

/* A copy keeps its id. One whose rows were then edited is a different run. */
static bool is_same_run(const Run *base, const Run *run) {
    const char *id = settings_get(base->settings, "id");
    if (!strcmp(path_absolute(run->arena, base->folder), path_absolute(run->arena, run->folder)))
        return true;
    if (!*id || strcmp(id, settings_get(run->settings, "id")) != 0 || base->rows.count != run->rows.count)
        return false;
    EACH (index, run->rows) {
        const Row *after = &run->rows.items[index], *before = run_find(base, after->id);
        if (change_between(before, after) != UNMOVED || before->verified != after->verified)
            return false;
    }
    return !settings_differing(run->arena, base->settings, run->settings).count;
}

Comparison compare_filtered(const Arguments *arguments, const Run *base, const Run *run) {
    filter_check_names(arguments, run, base);
    Rows base_rows = rows_filtered(arguments, base), rows = rows_filtered(arguments, run);
    if (is_same_run(base, run))
        fail("%s and %s are the same run, so nothing was compared", base->folder, run->folder);
    Comparison comparison = comparison_new(base, run);
    for (int left = 0, right = 0; left < base_rows.count || right < rows.count;) {
        int order = left == base_rows.count ? 1
                    : right == rows.count   ? -1
                                            : strcmp(base_rows.items[left]->id, rows.items[right]->id);
        add_pair(&comparison, order < 0 ? base_rows.items[left]->id : rows.items[right]->id);
        left += order <= 0;
        right += order >= 0;
    }
    if (!comparison.common_after.count)
        fail("%s and %s have no row in common, so nothing was compared", base->folder, run->folder);
    warn_of_settings(&comparison);
    warn_of_references(&comparison);
    EACH (index, comparison.warnings)
        warn_user("%s", comparison.warnings.items[index]);
    return comparison;
}

Comparison compare_row(const Run *base, const Run *run, const char *id) {
    Comparison comparison = comparison_new(base, run);
    add_pair(&comparison, id);
    return comparison;
}

void comparison_explain(Comparison *comparison, bool diffs_sources) {
    if (!comparison->moved)
        return;
    Arena *arena = comparison->run->arena, *scratch = lb_arena_new();
    unsigned parts = WITH_STEPS | (diffs_sources ? WITH_SOURCE : 0);
    RunCursor *old = cursor_open(comparison->base, parts), *new = cursor_open(comparison->run, parts);
    EACH (index, comparison->pairs) {
        Pair *pair = &comparison->pairs.items[index];
        if (!pair->before || !pair->after) {
            pair->cause.name = "corpus";
        } else if (pair->change != UNMOVED) {
            const Result *before = cursor_read(old, pair->before), *after = cursor_read(new, pair->after);
            pair->cause = cause_between(arena, comparison->base, before, comparison->run, after);
            pair->source_diff = arena_string(arena, line_diff(scratch, before->source, after->source));
            arena_reset(scratch);
        }
    }
    lb_arena_free(scratch);
    cursor_close(old);
    cursor_close(new);
}

const char *comparison_totals(const Comparison *comparison) {
    Text text = {.arena = comparison->run->arena};
    for (int change = 0; change < UNMOVED; change++)
        if (comparison->counts[change])
            text_format(&text, "%s%ld %s", text.length ? ", " : "", comparison->counts[change],
                        change_names[change]);
    return text.length ? text.chars : "no row moved";
}
