/* Runs every case in the files of t/passes: IR or assembly in, and IR or C out. docs/ir.md has the form. */
#include "lib/assemble.h"
#include "lib/fragment.h"
#include "lib/objects.h"
#include "lib/pass_cases.h"
#include "rank/choices.h"
#include "rank/pipeline.h"
#include "rank/registry.h"
#include "rank/row.h"
#include "ssa/lifter.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
    const char *variation;
    bool is_everywhere;
    uint32_t at;
    int option;
} Choice;

typedef struct {
    Arena *arena;
    const Case *test;
    LbBehaviours behaviours;
    Strings passes, disabled, refusing;
    VEC(Choice) choices;
    int required_choices;
    bool emits_c;
    const LbMap *map;
    const char *signature; /* a name and an arity */
} Setup;

/* ---- Settings ---- */

static bool is_listed(Arena *arena, LbCatalogue catalogue, const char *name) {
    const LbEntry *entries;
    for (size_t i = lb_catalogue(arena, catalogue, &entries); i--;)
        if (strcmp(entries[i].name, name) == 0)
            return true;
    return false;
}

static bool read_choice(Setup *setup, const char *text) {
    const char *at = strchr(text, '@'), *option = strchr(text, '=');
    Choice choice = {arena_format(setup->arena, "%.*s", (int)strcspn(text, "@="), text), !at || at[1] == '*',
                     at ? (uint32_t)strtoul(at + 1, NULL, 16) : 0,
                     option ? (int)strtol(option + 1, NULL, 10) : 1};
    PUSH(setup->arena, setup->choices, choice);
    return is_listed(setup->arena, LB_VARIATIONS, choice.variation);
}

static const Pass *find_pass(const char *name) {
    const Pass *const *pass = registered_passes;
    while (*pass && strcmp((*pass)->name, name) != 0)
        pass++;
    return *pass;
}

static bool read_setting(Setup *setup, const char *line) {
    Arena *arena = setup->arena;
    const char *name = line + strcspn(line, " ");
    name += strspn(name, " ");
    if (strncmp(line, "pass ", 5) == 0) {
        PUSH(arena, setup->passes, name);
        return strcmp(name, "all") == 0 || find_pass(name);
    }
    if (strncmp(line, "disable ", 8) == 0) {
        PUSH(arena, setup->disabled, name);
        return is_listed(arena, LB_GATES, name) || is_listed(arena, LB_PASSES, name) ||
               is_listed(arena, LB_VARIATIONS, name);
    }
    if (strncmp(line, "refuses ", 8) == 0) {
        PUSH(arena, setup->refusing, name);
        return is_listed(arena, LB_GATES, name);
    }
    if (strncmp(line, "behaviour ", 10) == 0)
        return lb_behaviour_set(&setup->behaviours, name, true);
    if (strncmp(line, "choose ", 7) == 0 || strncmp(line, "try ", 4) == 0) {
        setup->required_choices += line[0] == 'c';
        return read_choice(setup, name);
    }
    if (strncmp(line, "map ", 4) == 0)
        return (setup->map = map_of_source(arena, name)) != NULL;
    if (strncmp(line, "context ", 8) == 0)
        return (setup->map = map_of_context(arena, name)) != NULL;
    if (strncmp(line, "signature ", 10) == 0)
        return strchr(setup->signature = name, ' ') != NULL;
    setup->emits_c = true;
    return strcmp(line, "emit c") == 0;
}

/* ---- Running ---- */

static Function *parse(Arena *arena, const Text *text, const char *what) {
    const char *fault;
    Function *function = ir_parse(arena, text_string(text), &fault);
    if (function) {
        ir_analyse(function);
        fault = ir_verify(function);
    }
    assert_string_equal(fault ? arena_format(arena, "%s: %s", what, fault) : "", "");
    return function;
}

static bool find_signature(const void *line, const char *name, LbSignature *signature) {
    const char *arity = strchr(line, ' ');
    *signature = (LbSignature){.arity = (uint8_t)strtol(arity, NULL, 10)};
    return strncmp(line, name, (size_t)(arity - (const char *)line)) == 0;
}

static const LbFunction *assemble(Arena *arena, const char *isa, const char *body) {
    if (strcmp(isa, "thumb") == 0)
        return assemble_thumb(arena, body);
    return load_named(arena, assemble_object(arena, isa, arena_format(arena, "func f\n%s\nend f", body)), "f",
                      NULL);
}

static Function *lift_assembly(const Setup *setup, Lift *lift) {
    const LbFunction *source = lift->request->function;
    assert_non_null(source);
    Function *function = ssa_lift(lift, ssa_decode(lift, source, setup->arena));
    ir_analyse(function);
    assert_null(ir_verify(function));
    return function;
}

static const char *run_passes(const Setup *setup, Lift *lift) {
    const Case *test = setup->test;
    Function *function = test->isa ? lift_assembly(setup, lift) : parse(setup->arena, &test->input, "input");
    Pipeline pipeline = {.verifies = true};
    EACH (i, setup->passes) {
        const Pass *pass = find_pass(setup->passes.items[i]);
        if (pass)
            pipeline_pass(lift, &pipeline, pass, function);
        else
            pipeline_raise(lift, &pipeline, function);
    }
    if (!setup->emits_c)
        return test->isa ? ir_print(function) : ir_print_plain(function);
    if (!setup->passes.count)
        pipeline_raise(lift, &pipeline, function);
    pipeline_spell(lift, &pipeline, function);
    return pipeline.printed.text;
}

static const char *run_guarded(const Setup *setup, Lift *lift) {
    if (setjmp(lift->escape))
        return lift->reason;
    row_choose_map(lift, 0);
    return run_passes(setup, lift);
}

static bool is_chosen(const Sites *chosen, const Site *site) {
    EACH (i, *chosen)
        if (chosen->items[i].variation == site->variation && chosen->items[i].at == site->at &&
            chosen->items[i].part == site->part)
            return true;
    return false;
}

/* Sites are known only once they are asked, and one choice may open others. */
static bool choose_more(const Setup *setup, Lift *lift) {
    int before = lift->chosen.count;
    EACH (i, lift->asked)
        EACH (j, setup->choices) {
            Site site = lift->asked.items[i];
            const Choice *choice = &setup->choices.items[j];
            site.option = choice->option;
            if (strcmp(site.variation->name, choice->variation) == 0 &&
                (choice->is_everywhere || site.at == choice->at) && !is_chosen(&lift->chosen, &site))
                choices_set(setup->arena, &lift->chosen, site);
        }
    return lift->chosen.count > before;
}

static bool has_refused(const Lift *lift, const char *name) {
    EACH (i, lift->census) {
        const TableCount *count = &lift->census.items[i];
        EACH (g, count->gates)
            if (strcmp(name,
                       arena_format(lift->arena, "%s/%s", count->table->name, count->gates.items[g].id)) == 0)
                return count->gates.items[g].sites > 0;
    }
    return false;
}

static const char *run_with_choices(const Setup *setup, LbStatus *status) {
    LbRequest request = {.behaviours = setup->behaviours,
                         .map = setup->map,
                         .disabled = setup->disabled.items,
                         .disabled_count = (size_t)setup->disabled.count};
    if (setup->test->isa)
        request.function = assemble(setup->arena, setup->test->isa, text_string(&setup->test->input));
    if (setup->signature)
        request.signatures = (LbSignatures){.find = find_signature, .context = setup->signature};
    Lift lift = {0};
    const char *result;
    do {
        lift = (Lift){.arena = setup->arena,
                      .request = &request,
                      .map = setup->map,
                      .behaviours = setup->behaviours,
                      .chosen = lift.chosen,
                      .counts_gates = true};
        result = run_guarded(setup, &lift);
    } while (choose_more(setup, &lift));
    assert_true(lift.chosen.count >= setup->required_choices);
    EACH (i, setup->refusing)
        assert_true(has_refused(&lift, setup->refusing.items[i]));
    *status = lift.status;
    return result;
}

/* ---- Judging ---- */

static const char *trimmed(Arena *arena, const char *text) {
    text += strspn(text, "\n");
    int length = (int)strlen(text);
    while (length && text[length - 1] == '\n')
        length--;
    return arena_format(arena, "%.*s", length, text);
}

static const char *expected_text(const Setup *setup) {
    const Case *test = setup->test;
    if (test->expectation == EXPECTS_NO_CHANGE)
        return ir_print_plain(parse(setup->arena, &test->input, "input"));
    if (test->expectation == EXPECTS_TEXT && !setup->emits_c && !test->isa && test->expected.length > 1)
        return ir_print_plain(parse(setup->arena, &test->expected, "expect"));
    return text_string(&test->expected);
}

static const char *result_of(const Case *test, Setup *setup, LbStatus *status) {
    *setup = (Setup){.arena = test->input.arena, .test = test};
    EACH (i, test->settings)
        if (!read_setting(setup, test->settings.items[i]))
            assert_string_equal(test->settings.items[i], "a known setting");
    assert_true(setup->passes.count || setup->emits_c || test->isa);
    return run_with_choices(setup, status);
}

/* What must be there is one fragment; each line of what must not is one. */
static void check_fragments(const Case *test, const char *result) {
    Arena *arena = test->input.arena;
    const char *present = trimmed(arena, text_string(&test->present));
    const char *absent = trimmed(arena, text_string(&test->absent));
    if ((!*present && !*absent) || !has_fragment(arena, result, present))
        assert_string_equal(result, arena_format(arena, "a text with: %s", present));
    for (; *absent; absent += strspn(absent, "\n")) {
        const char *line = arena_format(arena, "%.*s", (int)strcspn(absent, "\n"), absent);
        if (has_fragment(arena, result, line))
            assert_string_equal(result, arena_format(arena, "a text without: %s", line));
        absent += strlen(line);
    }
}

static void run_case(void **state) {
    const Case *test = *state;
    Setup setup;
    LbStatus status;
    const char *result = result_of(test, &setup, &status);
    if (test->expectation == EXPECTS_FRAGMENTS)
        check_fragments(test, result);
    else
        assert_string_equal(trimmed(setup.arena, result), trimmed(setup.arena, expected_text(&setup)));
    assert_int_equal(status, test->expectation == EXPECTS_DECLINE ? LB_DECLINED
                             : test->expectation == EXPECTS_FAULT ? LB_BROKEN
                                                                  : LB_LIFTED);
    if (test->base)
        assert_string_not_equal(result, result_of(test->base, &setup, &status));
}

int main(int argc, char **argv) {
    Arena *arena = lb_arena_new();
    Cases cases = read_pass_cases(arena, argc > 1 ? argv[1] : "t/passes/*.ir");
    struct CMUnitTest *tests = NEW_ARRAY(arena, struct CMUnitTest, cases.count);
    EACH (i, cases)
        tests[i] = (struct CMUnitTest){cases.items[i]->title, run_case, .initial_state = cases.items[i]};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    int failures =
        cases.count ? _cmocka_run_group_tests("passes", tests, (size_t)cases.count, NULL, NULL) : 1;
    lb_arena_free(arena);
    return failures != 0;
}
