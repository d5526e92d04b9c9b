/* liftbench show */
#include "analysis/filter.h"
#include "util/message.h"
#include "view/alignment.h"
#include "view/format.h"
#include "view/result_json.h"
#include "view/story.h"

#include <stdio.h>

static void print_facts(Arena *arena, const Result *result) {
    const Row *row = &result->row;
    fact_print(arena, "row", row->id);
    fact_print(arena, "outcome",
               row_is_scored(row)
                   ? arena_format(arena, "%s %s", outcome_names[row->outcome], row_standing(arena, row))
                   : outcome_names[row->outcome]);
    fact_print(arena, "reason", row->reason);
    fact_print(arena, "bugs",
               row->bugs ? arena_format(arena, "%u, the first: %s", row->bugs, row->bug_reason) : "");
    fact_print(arena, "insns", arena_format(arena, "%u", row->insns));
    fact_print(arena, "candidates", arena_format(arena, "%u", row->candidates));
    fact_print(arena, "variations", row->variations);
    fact_print(arena, row_was_refused(row) ? "differs" : "verified",
               arena_format(arena, "%s%s%s", verified_names[row->verified],
                            row->verified && *row->verify_reason ? ": " : "", row->verify_reason));
}

static void print_gates(Arena *arena, const Result *result) {
    Grid grid = grid_new(arena, "gate,>sites,>shadowed");
    for (size_t index = 0; index < result->gate_count; index++) {
        grid_cell(&grid, "%s/%s", result->gates[index].table, result->gates[index].gate);
        grid_number(&grid, result->gates[index].sites);
        grid_number(&grid, result->gates[index].shadowed);
    }
    putchar('\n');
    grid_print(&grid, FORMAT_TEXT);
}

static void print_candidates(Arena *arena, const Result *result) {
    Grid grid = grid_new(arena, ">candidate,>score,>distance,>,variations");
    for (size_t index = 0; index < result->tried_count; index++) {
        const LbCandidate *candidate = &result->tried[index];
        LbScore score = candidate->score;
        bool is_winner = score.compiled && score.score == result->row.score &&
                         !strcmp(candidate->variations, result->row.variations);
        grid_number(&grid, (long)index + 1);
        grid_text(&grid,
                  score.compiled ? arena_format(arena, "%u/%u", score.score, score.max) : "noncompile");
        grid_text(&grid, score.compiled ? arena_format(arena, "%u", score.distance) : "");
        grid_text(&grid, is_winner ? "winner" : "");
        grid_colour(&grid, GREEN);
        grid_text(&grid, *candidate->variations ? candidate->variations : "(primary)");
    }
    putchar('\n');
    grid_print(&grid, FORMAT_TEXT);
}

static void print_result(Arena *arena, const Result *result) {
    print_facts(arena, result);
    if (row_holds_wrong_c(&result->row))
        puts("\nThe C is not shown, since it behaves differently from the reference.");
    if (*result->source) {
        putchar('\n');
        lines_print(arena, result->source, false);
    }
    if (result->aligned_count) {
        putchar('\n');
        alignment_print(arena, result->aligned, result->aligned_count, result->source);
    }
    if (result->gate_count)
        print_gates(arena, result);
    if (result->tried_count)
        print_candidates(arena, result);
}

static int run_show(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const Run *run = run_open(arena, arguments->operands.items[0]);
    const char *name = arguments->operands.items[1];
    if (option_given(arguments, "base")) {
        const Run *base = run_open(arena, option_text(arguments, "base", NULL));
        story_print(base, run, run_find(base, name) ? name : row_named(run, name)->id,
                    json_is_chosen(arguments));
        return EXIT_FINE;
    }
    const Row *row = row_named(run, name);
    bool with_candidates = option_given(arguments, "candidates");
    RunCursor *cursor =
        cursor_open(run, WITH_SOURCE | WITH_ALIGNED | WITH_GATES | (with_candidates ? WITH_TRIED : 0));
    const Result *result = cursor_read(cursor, row);
    if (json_is_chosen(arguments))
        json_print(result_json(arena, result));
    else
        print_result(arena, result);
    if (with_candidates && !result->tried_count)
        note("%s records no candidates for this row", run->folder);
    cursor_close(cursor);
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "base", .value = "RUN", .help = "tell how and why the row moved since that run"},
    {.name = "candidates", .help = "also list every candidate tried, with its score"},
    JSON_OPTION,
    {0},
};

const Command show_command = {
    .name = "show",
    .operands = "RUN ROW",
    .summary = "show one row: its C, its aligned instructions and its gates",
    .details = "ROW is a row id, or a symbol that only one row has. The mark between two instructions is r, "
               "i, s or b for another register, immediate, symbol or branch target; | for another "
               "instruction; < for one that the candidate lacks; and > for one that it adds.",
    .example = "liftbench show reports/latest synthetic:text_length:gcc-thumb --candidates",
    .options = options,
    .run = run_show,
};
