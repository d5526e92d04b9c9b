/* Recovers switch statements from jump tables and from trees of comparisons with constants. */
#include "ir/bits.h"
#include "ir/edit.h"
#include "ssa/lifter.h"

const Variation switch_tree = {"switch", "a run of comparisons with constants was a switch, or was ifs", 50,
                               CONTROL_FLOW};
const Variation switch_depth = {
    "switch-depth", "a later comparison of a switch's operand belongs to an arm, not to the dispatch", 20,
    CONTROL_FLOW};
const Variation idle_cases = {
    "idle-cases", "the cases that do what the default does were written out, or were not", 70, SPELLING};

enum { MOST_CASES = 1024, LONGEST_RANGE = 64, DEEPEST = 64 };

/* A run of the operand's values, as signed numbers, and where they go. */
typedef struct {
    int64_t low, high;
    const Edge *edge;
    bool is_named; /* a test singles it out, or it ends a table */
} Run;

typedef VEC(Run) Runs;

typedef struct {
    Lift *lift;
    Function *function;
    Value *operand;
    Block *root;
    Runs runs;
    Blocks tests;
    int equalities, relations, tables;
    unsigned order; /* SIGNED or UNSIGNED, as the operand itself is compared */
} Dispatch;

/* The value that is compared, and the constant that was added to it first. */
static Value *unbiased(Value *value, int32_t *bias) {
    if (ir_is_op_const(value, OP_ADD, bias) && !ir_feeds_param(value))
        return ARG(value, 0);
    *bias = 0;
    return value;
}

static Value *tested_value(const Block *block) {
    const Value *test = ir_test_of(block);
    if (block->last->op == OP_SWITCH)
        return ARG(block->last, 0);
    return test && ARG(test, 1)->op == OP_CONST && ARG(test, 1)->cls == CLASS_I32 ? ARG(test, 0) : NULL;
}

static bool tests_operand(const Dispatch *dispatch, const Block *block, int32_t *bias) {
    Value *tested = tested_value(block);
    *bias = 0;
    return tested && (tested == dispatch->operand || unbiased(tested, bias) == dispatch->operand);
}

static bool guards_table(const Block *block) {
    EACH (e, block->edges)
        if (block->edges.items[e].to->last->op == OP_SWITCH)
            return true;
    return false;
}

/* Ifs would not ask `x > 2` just after `x == 2`, nor compare an unsigned byte as signed. */
static bool halves_tree(const Dispatch *dispatch, const Block *from) {
    const Value *test = ir_test_of(from), *before = from == dispatch->root ? NULL : ir_test_of(from->idom);
    if (!before || op_is(test->op, COMMUTES))
        return false;
    return (op_is(before->op, COMMUTES) && ARG(before, 1)->imm == ARG(test, 1)->imm) ||
           (op_is(test->op, SIGNED) && ir_is_extended(dispatch->operand, 2, false));
}

/* An if's `x < 3` is compiled as `x <= 2`, so only a dispatch asks the former. */
static bool bounds_from_below(const Block *block) {
    const Value *test = ir_test_of(block);
    return test && ARG(test, 1)->imm > 0 &&
           (test->op == OP_LT || test->op == OP_GE || test->op == OP_LTU || test->op == OP_GEU);
}

/* A block that tests the operand again, and only follows a test of the dispatch. */
typedef struct {
    const Dispatch *dispatch;
    const Block *from, *block;
    int32_t bias;
} InnerTest;

/* Whether it does more than test; given flags, only operations with one of them count. */
static bool does_more(const Lift *lift, const Block *block, unsigned flags) {
    EACH_OP (value, block) {
        bool is_own = value == block->last || value == ARG(block->last, 0) || value == tested_value(block) ||
                      ((value->op == OP_CONST ||
                        (op_is(value->op, LEAF) && !behaves(lift, BEHAVIOUR_NEVER_SCHEDULES))) &&
                       !ir_feeds_param(value));
        if (!is_own && (!flags || op_is(value->op, flags)))
            return true;
    }
    return false;
}

GATES(inner_test_table, "inner-test", InnerTest, site) {
    SITE_AT(site->block->last->at);
    const Block *block = site->block;
    bool in_order = lift && behaves(lift, BEHAVIOUR_KEEPS_IF_CHAINS);
    SOUND_GATE("no-effect", "an access or a call would move ahead of the first test",
               does_more(lift, block, READS | WRITES | TRAPS));
    GATE("only-tests", "this compiler moves no work into a dispatch",
         (in_order || !behaves(lift, BEHAVIOUR_SWITCH_DISPATCH_HOIST)) && does_more(lift, block, 0));
    GATE("no-range", "this compiler subtracts from the operand only for a table",
         in_order && site->bias && block->last->op != OP_SWITCH &&
             !(guards_table(block) && behaves(lift, BEHAVIOUR_MIXES_TABLES)));
    GATE("ahead-of-the-arms",
         "a dispatch comes before all its arms, but for one that was moved up to spare a jump",
         in_order && block->index != LAST(site->dispatch->tests)->index + 1 &&
             (behaves(lift, BEHAVIOUR_KEEPS_JUMPS) ||
              !(halves_tree(site->dispatch, site->from) || bounds_from_below(block))));
}

static bool is_inner_test(const Dispatch *dispatch, const Block *from, const Block *block) {
    InnerTest site = {dispatch, from, block, 0};
    return block->preds.count == 1 && tests_operand(dispatch, block, &site.bias) &&
           block->loop == from->loop && !refuses(dispatch->lift, &inner_test_table, &site);
}

static void add_run(Dispatch *dispatch, Runs *runs, int64_t low, int64_t high, bool is_named) {
    if (low <= high)
        PUSH(dispatch->function->arena, *runs, (Run){low, high, NULL, is_named});
}

/* Splits runs at the places where a test's answer can change. */
static void split_by_test(Dispatch *dispatch, const Runs *runs, const Value *test, int32_t bias,
                          Runs sides[2]) {
    int32_t constant = (int32_t)ARG(test, 1)->imm, equal = (int32_t)((uint32_t)constant - (uint32_t)bias);
    int64_t cuts[] = {equal, (int64_t)equal + 1, (int32_t)(-(uint32_t)bias),
                      (int32_t)(0x80000000U - (uint32_t)bias)};
    EACH (i, *runs)
        for (int64_t low = runs->items[i].low, end = 0; low <= runs->items[i].high; low = end) {
            end = runs->items[i].high + 1;
            for (int c = 0; c < COUNT(cuts); c++)
                end = cuts[c] > low && cuts[c] < end ? cuts[c] : end;
            bool holds = op_holds(test->op, (int32_t)((uint32_t)low + (uint32_t)bias), constant);
            add_run(dispatch, &sides[!holds], low, end - 1, op_is(test->op, COMMUTES) && low == equal);
        }
}

static bool follow_table(Dispatch *dispatch, const Block *block, const Runs *runs, int32_t bias) {
    int64_t covered = 0, reaching = 0, last = 0;
    EACH (e, block->edges)
        EACH (c, block->edges.items[e].cases)
            last = MAX(last, block->edges.items[e].cases.items[c]);
    EACH (i, *runs) {
        reaching += runs->items[i].high - runs->items[i].low + 1;
        EACH (e, block->edges) {
            const Edge *edge = &block->edges.items[e];
            EACH (c, edge->cases) {
                int64_t value = (int32_t)((uint32_t)edge->cases.items[c] - (uint32_t)bias);
                if (value < runs->items[i].low || value > runs->items[i].high)
                    continue;
                covered++;
                PUSH(dispatch->function->arena, dispatch->runs,
                     (Run){value, value, edge, edge->cases.items[c] == 0 || edge->cases.items[c] == last});
            }
        }
    }
    dispatch->tables++;
    return covered == reaching;
}

static bool follow(Dispatch *dispatch, Block *block, const Runs *runs, int depth) {
    int32_t bias = 0;
    tests_operand(dispatch, block, &bias);
    PUSH(dispatch->function->arena, dispatch->tests, block);
    if (block->last->op == OP_SWITCH)
        return follow_table(dispatch, block, runs, bias);
    const Value *test = ARG(block->last, 0);
    Runs sides[2] = {{0}};
    split_by_test(dispatch, runs, test, bias, sides);
    *(op_is(test->op, COMMUTES) ? &dispatch->equalities : &dispatch->relations) += 1;
    if (ARG(test, 0) == dispatch->operand && !guards_table(block))
        dispatch->order |= op_info[test->op].flags & (SIGNED | UNSIGNED);
    int first = block->edges.items[1].to->index < block->edges.items[0].to->index;
    for (int i = 0; i < 2; i++) {
        int side = i ^ first;
        const Edge *edge = &block->edges.items[side];
        if (depth < DEEPEST && sides[side].count && is_inner_test(dispatch, block, edge->to) &&
            (dispatch->tests.count < 2 || !varies(dispatch->lift, &switch_depth, edge->to->last->at))) {
            if (!follow(dispatch, edge->to, &sides[side], depth + 1))
                return false;
            continue;
        }
        EACH (r, sides[side]) {
            sides[side].items[r].edge = edge;
            PUSH(dispatch->function->arena, dispatch->runs, sides[side].items[r]);
        }
    }
    return true;
}

static bool same_way(const Edge *a, const Edge *b) {
    return a->to == b->to && ir_same_values(&a->args, &b->args);
}

static const Edge *default_way(const Dispatch *dispatch) {
    const Run *longest = &dispatch->runs.items[0];
    EACH (i, dispatch->runs) {
        const Run *run = &dispatch->runs.items[i];
        longest = run->high - run->low > longest->high - longest->low ? run : longest;
    }
    return longest->edge;
}

/* A narrow operand cannot reach the values beyond its type, wherever the tests would send them. */
static bool is_reachable(const Dispatch *dispatch, const Run *run) {
    uint32_t bits = ir_possible_bits(dispatch->operand);
    return bits >> 31 || (run->high >= 0 && run->low <= bits);
}

static bool is_case(const Dispatch *dispatch, const Run *run) {
    return !same_way(run->edge, default_way(dispatch)) && is_reachable(dispatch, run);
}

static bool has_open_range(const Dispatch *dispatch) {
    int64_t cases = 0;
    EACH (i, dispatch->runs) {
        const Run *run = &dispatch->runs.items[i];
        if (!is_case(dispatch, run))
            continue;
        if (run->high - run->low >= LONGEST_RANGE)
            return true;
        cases += run->high - run->low + 1;
    }
    return cases > MOST_CASES || !cases;
}

static bool has_bound_case(const Dispatch *dispatch) {
    if (behaves(dispatch->lift, BEHAVIOUR_SWITCH_BOUND_CASES) || dispatch->tables)
        return false;
    EACH (i, dispatch->runs)
        if (is_case(dispatch, &dispatch->runs.items[i]) && !dispatch->runs.items[i].is_named)
            return true;
    return false;
}

GATES(switch_table, "switch", Dispatch, dispatch) {
    SITE_AT(dispatch->root->last->at);
    GATE("two-tests", "one comparison is an if", dispatch->tests.count < 2);
    GATE("cases-can-be-listed", "two ways each take too many values to list", has_open_range(dispatch));
    GATE("no-bound-case", "this compiler reaches a case only by testing for it", has_bound_case(dispatch));
}

static bool has_one_arm(const Dispatch *dispatch) {
    const Edge *first = NULL;
    EACH (i, dispatch->runs) {
        const Run *run = &dispatch->runs.items[i];
        if (!is_case(dispatch, run))
            continue;
        if (first && !same_way(first, run->edge))
            return false;
        first = run->edge;
    }
    return true;
}

/* Unoptimised ifs would read the operand again, or keep it in a register for expressions. */
static bool shows_operand(const Lift *lift, const Dispatch *dispatch) {
    return behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) && !behaves(lift, BEHAVIOUR_DISPATCH_REREADS) &&
           dispatch->operand->at;
}

/* Comparisons that could be a switch, but were more likely ifs. */
GATES(switch_default_table, "likely-switch", Dispatch, dispatch) {
    SITE_AT(dispatch->root->last->at);
    GATE("operand-is-kept", "a switch keeps its operand in a register for variables",
         behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) && has_one_arm(dispatch) &&
             register_use(lift, dispatch->operand->home) == HOLDS_EXPRESSIONS);
    GATE("two-arms", "tests that all lead to one arm are an ||",
         has_one_arm(dispatch) && !shows_operand(lift, dispatch) &&
             !(dispatch->relations && behaves(lift, BEHAVIOUR_KEEPS_IF_CHAINS)));
    GATE("three-tests", "this compiler makes the same of two ifs",
         dispatch->tests.count < 3 && !behaves(lift, BEHAVIOUR_KEEPS_IF_CHAINS));
}

static Edge *edge_like(Function *function, Block *block, const Edge *model) {
    EACH (i, block->edges)
        if (same_way(&block->edges.items[i], model))
            return &block->edges.items[i];
    Edge *edge = ir_edge(function, block, model->to);
    edge->args = ir_copy_values(function, &model->args);
    return edge;
}

static int by_value(const void *left, const void *right) {
    const Run *a = left, *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

static void become_switch(Dispatch *dispatch) {
    Function *function = dispatch->function;
    Block *root = dispatch->root, built = {0};
    const Edge *fallback = default_way(dispatch);
    bool has_idle = false;
    SORT_BY(dispatch->runs, by_value);
    EACH (i, dispatch->runs) {
        const Run *run = &dispatch->runs.items[i];
        has_idle |= !is_case(dispatch, run) && run->high - run->low < LONGEST_RANGE;
    }
    int option = has_idle ? choose_for(dispatch->lift, &idle_cases, root->last, 3) : 0;
    EACH (i, dispatch->runs) {
        const Run *run = &dispatch->runs.items[i];
        bool is_listed = option == 0 ? run->is_named : option == 1 && run->high - run->low < LONGEST_RANGE;
        if (!is_case(dispatch, run) && !(is_listed && is_reachable(dispatch, run)))
            continue;
        if (run->high - run->low >= MOST_CASES)
            decline(dispatch->lift, "a switch arm with more than %d cases", MOST_CASES);
        Edge *edge = edge_like(function, &built, run->edge);
        for (int64_t value = run->low; value <= run->high; value++)
            PUSH(function->arena, edge->cases, (int32_t)value);
    }
    edge_like(function, &built, fallback)->is_default = true;
    for (int i = 1; i < dispatch->tests.count; i++)
        EACH_OP (value, dispatch->tests.items[i])
            if (value->next)
                ir_move_before(root->last, value);
    root->edges = built.edges;
    ir_become(function, root->last, OP_SWITCH, dispatch->operand, NULL);
    /* A signed tree of three cases has a test of order. */
    if (!dispatch->order && !dispatch->tables && dispatch->equalities > 2 &&
        behaves(dispatch->lift, BEHAVIOUR_TESTS_ZERO_FOR_BELOW_ONE))
        dispatch->order = UNSIGNED;
    if (dispatch->order == SIGNED || dispatch->order == UNSIGNED) {
        root->last->width = 4;
        root->last->is_signed = dispatch->order == SIGNED;
    }
}

static bool try_operand(Lift *lift, Function *function, Block *root, Value *operand, bool *is_taken) {
    Dispatch dispatch = {.lift = lift, .function = function, .operand = operand, .root = root};
    Runs all = {0};
    add_run(&dispatch, &all, INT32_MIN, INT32_MAX, false);
    if (!follow(&dispatch, root, &all, 0) || refuses(lift, &switch_table, &dispatch))
        return false;
    Site site = site_over(&switch_tree, root->last->at, dispatch.tables ? 1 : 2, root->last->at,
                          LAST(dispatch.tests)->last->at);
    bool is_switch =
        (dispatch.tables || !refuses(lift, &switch_default_table, &dispatch)) != choose(lift, site);
    EACH (i, dispatch.tests)
        is_taken[dispatch.tests.items[i]->index] = is_switch;
    if (is_switch)
        become_switch(&dispatch);
    return true;
}

/* A narrow operand may be range-checked by its low bits, and then index the table whole. */
static void index_by_checked_value(Function *function, Block *table) {
    const Block *check = table->preds.count == 1 ? table->preds.items[0] : NULL;
    Value *tested = check && table->last->op == OP_SWITCH ? tested_value(check) : NULL;
    if (!tested || tested->op != OP_ZEXT || ARG(tested, 0) != ARG(table->last, 0))
        return;
    EACH (e, table->edges)
        EACH (c, table->edges.items[e].cases)
            if (table->edges.items[e].cases.items[c] >> 8 * tested->width)
                return;
    ir_become(function, table->last, OP_SWITCH, tested, NULL);
}

static void recover_switches(Lift *lift, Function *function) {
    EACH (i, function->rpo)
        index_by_checked_value(function, function->rpo.items[i]);
    bool *is_taken = NEW_ARRAY(lift->arena, bool, function->blocks.count);
    EACH (i, function->rpo) {
        Block *block = function->rpo.items[i];
        Value *tested = is_taken[block->index] || block->last->op != OP_BRANCH ? NULL : tested_value(block);
        int32_t bias = 0;
        if (!tested)
            continue;
        /* Only a table's index, or a range test, is counted from the first case. */
        bool is_range = op_is(ARG(block->last, 0)->op, UNSIGNED) && unbiased(tested, &bias) != tested;
        if (!is_range || !try_operand(lift, function, block, unbiased(tested, &bias), is_taken))
            try_operand(lift, function, block, tested, is_taken);
    }
}

const Pass switches_pass = {"switches", "turns jump tables and comparison trees into switches",
                            recover_switches};
