/* What the order of the instructions and the choice of registers say about which values had a name.
 * Above all, a value that is computed ahead of another statement was held in a local. */
#include "ir/alias.h"
#include "ssa/lifter.h"
#include "structure/inlining.h"

const Variation shared_floats = {
    "shared-floats", "the floats with several uses had locals, or were all written at each", 70, SPELLING};

enum { MOST_VISITS = 96, MOST_REPEATED_SIZE = 14 };

Addressing only_addresses(const Value *value) {
    bool is_displaced = false;
    EACH_USE (use, value) {
        if (is_address_use(use))
            is_displaced |= use->user->op != OP_MOVE && use->user->imm != 0;
        else if (!ir_is_op_const(use->user, OP_ADD, &(int32_t){0}) || !only_addresses(use->user))
            return NOT_ONLY_ADDRESSES;
    }
    return is_displaced ? ADDRESSES_DISPLACED : ADDRESSES_DIRECTLY;
}

/* A member's offset that was too large for the access itself. */
static bool is_member_offset(const Value *value) {
    int32_t offset = 0;
    return ir_is_op_const(value, OP_ADD, &offset) && offset < 0x100000 && offset > -0x100000 &&
           only_addresses(value) == ADDRESSES_DIRECTLY;
}

/* A signed narrow variable is extended afresh wherever it is read. */
static bool reads_narrow_variable(const Facts *facts, const Value *value) {
    if (value->op != OP_SEXT || !behaves(facts->lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED))
        return false;
    const Value *operand = ARG(value, 0);
    return operand->op == OP_PARAM || (operand->op == OP_ZEXT && operand->width == value->width);
}

static bool is_scaled_index(const Value *value) {
    int32_t scale = 0;
    if (!ir_is_op_const(value, OP_SHL, &scale) && !ir_is_op_const(value, OP_MUL, &scale))
        return false;
    EACH_USE (use, value)
        if (use->user->op == OP_ADD && (only_addresses(use->user) || ARG(use->user, 0)->op == OP_SYMBOL ||
                                        ARG(use->user, 1)->op == OP_SYMBOL))
            return true;
    return false;
}

/* What a loop does before a break or a return. Code that the loop runs off into is laid out just after it. */
static bool is_exit_arm(const Loop *loop, const Block *block) {
    return block->preds.count == 1 && ir_loop_contains(loop, block->idom) &&
           !ir_edge_to(block->idom, loop->header) && block->idom != loop->header;
}

/* Whether every use is in the loop. The paths through shared values are too many to follow them all. */
static bool only_serves_loop(const Value *value, const Loop *loop, int *visits_left) {
    if (--*visits_left < 0)
        return false;
    EACH_USE (use, value)
        if (use->user->block == value->block
                ? use->param || !use->user->use_count || ir_feeds_param(use->user) ||
                      !only_serves_loop(use->user, loop, visits_left)
                : !ir_loop_contains(loop, use->user->block) && !is_exit_arm(loop, use->user->block))
            return false;
    return true;
}

/* The loop that a block leads straight into, or NULL. */
static const Loop *entered_loop(const Block *block) {
    const Block *next = block->edges.count == 1 ? block->edges.items[0].to : NULL;
    return next && ir_heads_loop(next) && !ir_loop_contains(next->loop, block) ? next->loop : NULL;
}

/* That of the value's block, if all its uses are there. */
const Loop *served_loop(const Value *value) {
    const Loop *loop = entered_loop(value->block);
    return loop && only_serves_loop(value, loop, &(int){MOST_VISITS}) ? loop : NULL;
}

/* A compiler puts a loop's invariants after all that the source has ahead of the loop. */
static bool is_hoisted(const Value *value) {
    if (!served_loop(value))
        return false;
    bool follows_start = value->block->preds.count == 1 && value->block->idom->last->op == OP_BRANCH,
         precedes_start = false;
    EACH_OP (other, value->block) {
        if (op_is(other->op, WRITES) && other->position > value->position)
            return false;
        if (ir_feeds_param(other) && other->at != value->block->last->at)
            *(other->position < value->position ? &follows_start : &precedes_start) = true;
    }
    return follows_start || !precedes_start;
}

/* What a compiler shares across joins goes last in its block, so even after the start of a loop's counter. */
static bool is_shared_early(const Value *value) {
    const Block *block = value->block;
    if (!entered_loop(block) || !op_info[value->op].c_operator)
        return false;
    EACH_USE (use, value)
        if (use->user->block == block)
            return false;
    for (const Value *later = value->next; later; later = later->next)
        if (op_is(later->op, READS | WRITES) || (ir_feeds_param(later) && later->at != block->last->at))
            return false;
    const Value *start = value;
    while (start && !op_is(start->op, READS | WRITES) && !ir_feeds_param(start))
        start = start->previous;
    return start && start->op == OP_CONST;
}

bool precedes_statement(const Inlining *inlining, bool counts_assignments) {
    const Facts *facts = inlining->facts;
    const Value *value = inlining->value, *first = NULL;
    EACH (i, *inlining->points) {
        const Value *statement = statement_of(facts, inlining->points->items[i]);
        if (statement->block == value->block && (!first || statement->position < first->position))
            first = statement;
    }
    for (const Value *between = value->next; first && between != first; between = between->next)
        if (is_statement(facts, between) &&
            (counts_assignments ? !FACTS(facts, between)->is_mid_statement : op_is(between->op, WRITES)))
            return true;
    return !first;
}

/* The first instruction of the work that only this value needs, or none for a leaf or a variable. */
static int work_start(const Facts *facts, const Value *value, int depth) {
    if (op_is(value->op, LEAF) || is_named(facts, value) || (value->use_count > 1 && depth < LOOK_DEPTH))
        return INT32_MAX;
    int start = is_member_offset(value) || value->home == HOME_NONE || ir_is_extension(value)
                    ? INT32_MAX
                    : value->position;
    for (int i = 0; i < value->args.count && depth; i++)
        start = MIN(start, work_start(facts, ARG(value, i), depth - 1));
    return start;
}

/* An array is fetched ahead of its index, so an index that is ready before that was in a local. */
static bool precedes_its_array(const Value *value) {
    const Value *scaled = value->uses->user;
    if (value->uses->param || !is_scaled_index(scaled) || scaled->uses->param)
        return false;
    const Value *sum = scaled->uses->user;
    for (int i = 0; i < sum->args.count; i++) {
        const Value *array = ARG(sum, i);
        if (array->op == OP_SYMBOL && array->block == value->block && array->at > value->at &&
            array->at < scaled->at)
            return true;
    }
    return false;
}

/* A compiler folds two constants that one expression applies in a row. */
static bool escaped_folding(const Value *value) {
    const Value *user = value->uses->user;
    int32_t constant = 0;
    return !value->uses->param && (value->op == OP_AND || value->op == OP_OR || value->op == OP_ADD) &&
           ir_is_op_const(value, value->op, &constant) && ir_is_op_const(user, value->op, &constant) &&
           value->use_count == 1 && !only_addresses(value);
}

/* A compiler drops a result's conversion from a sum that is converted again, unless a local held it. */
static bool is_needless_conversion(const Facts *facts, const Value *value) {
    return value->op == OP_ZEXT && ARG(value, 0)->op == OP_CALL && value->uses->user->op == OP_ADD &&
           value->uses->user->uses && value->uses->user->uses->user->op == OP_ZEXT &&
           FACTS(facts, value)->demand <= value->width;
}

/* A sum whose constant the access did not absorb is a pointer that the source took. */
static bool is_taken_pointer(const Value *value) {
    Addressing addressing = value->op == OP_ADD ? only_addresses(value) : NOT_ONLY_ADDRESSES;
    int32_t offset = 0;
    if (!addressing)
        return false;
    if (ir_is_op_const(value, OP_ADD, &offset))
        return addressing == ADDRESSES_DISPLACED && value->home != HOME_NONE &&
               value->at != value->uses->user->at;
    if (ARG(value, 1)->op == OP_SYMBOL && ARG(value, 1)->imm)
        return true;
    return addressing == ADDRESSES_DISPLACED && ir_is_op_const(ARG(value, 1), OP_ADD, &offset) &&
           is_scaled_index(ARG(ARG(value, 1), 0));
}

static int tree_start(const Facts *facts, const Value *value, const Value *skipped, int depth) {
    int start = value->home == HOME_NONE ? INT32_MAX : value->position;
    EACH (i, value->args) {
        const Value *operand = ARG(value, i);
        if (depth && operand != skipped && operand->block == value->block && operand->uses->user == value &&
            !FACTS(facts, operand)->variable && (operand->use_count == 1 || op_is(operand->op, LEAF | READS)))
            start = MIN(start, tree_start(facts, operand, skipped, depth - 1));
    }
    return start;
}

/* Whether the statement that first uses the value had begun before the work on the value did. */
bool is_mid_statement(const Inlining *inlining) {
    const Facts *facts = inlining->facts;
    const Value *value = inlining->value, *statement = statement_of(facts, inlining->points->items[0]);
    if (statement->block != value->block || precedes_statement(inlining, true))
        return false;
    int own = tree_start(facts, value, NULL, LOOK_DEPTH);
    const Value *earlier = value;
    while (earlier->position >= own && earlier->previous)
        earlier = earlier->previous;
    return earlier->position < own && !op_is(earlier->op, WRITES) &&
           tree_start(facts, statement, value, LOOK_DEPTH) < own;
}

/* Whether an operand that C evaluates earlier was computed later. */
static bool is_out_of_order(const Facts *facts, const Value *value) {
    const Value *user = value->uses->user;
    if (value->uses->param || op_is(user->op, COMMUTES) || is_member_offset(value))
        return false;
    /* A result that is converted on its way to memory has its destination fetched first. */
    if (user->op == OP_STORE && ARG(user, 0)->op == OP_SYMBOL && ARG(user, 0)->block == value->block &&
        ARG(user, 0)->position > value->position)
        return value->op != OP_CALL;
    if (value->op == OP_CALL)
        return false;
    for (int i = 0; ARG(user, i) != value; i++) {
        const Value *earlier = ARG(user, i);
        int start = work_start(facts, earlier, LOOK_DEPTH);
        bool is_deferred = user->op == OP_CALL && earlier->op == OP_LOAD;
        if (user->op == OP_CALL && start != INT32_MAX && op_info[earlier->op].c_operator &&
            op_info[value->op].c_operator)
            start = earlier->position;
        if (start != INT32_MAX && start > value->position && earlier->uses->user == user && !is_deferred)
            return true;
    }
    return false;
}

static int size_of(const Facts *facts, const Value *value, int depth) {
    int size = 1;
    if (value->op == OP_CALL || is_named(facts, value))
        return 1;
    EACH (i, value->args)
        size += depth ? size_of(facts, ARG(value, i), depth - 1) : MOST_REPEATED_SIZE;
    return size;
}

/* Whether the compiler would find the repeats: each use is reached from the first without a join. */
static bool repeats_are_shared(const Inlining *inlining) {
    const Block *home = inlining->value->block;
    EACH (i, *inlining->points)
        for (const Block *block = inlining->points->items[i]->block; block != home; block = block->idom) {
            bool skips_one = block->preds.count == 2 && ir_edge_to(block->idom, block) &&
                             block->idom->index + 2 == block->index;
            if (block->preds.count > 1 && !skips_one)
                return false;
        }
    return true;
}

/* Comparing two narrow unsigned operands is done unsigned, so a signed comparison had an int. */
static bool was_widened(const Value *value) {
    return (value->op == OP_LOAD || value->op == OP_ZEXT) && value->width <= 2 && !value->is_signed &&
           is_compared_as_int(value);
}

static bool is_pointer_to_element(const Value *value) {
    if (value->op != OP_ADD)
        return false;
    for (int i = 0; i < 2; i++) {
        const Value *base = ARG(value, i), *index = ARG(value, 1 - i);
        if (base->op == OP_SYMBOL && index->op != OP_CONST && base->block == index->block &&
            base->position > index->position)
            return true;
    }
    return false;
}

static bool repeats_well(const Inlining *inlining) {
    const Facts *facts = inlining->facts;
    const Value *value = inlining->value;
    if (value->op == OP_ZEXT || was_widened(value) || !repeats_are_shared(inlining))
        return false;
    if (value->op == OP_LOAD)
        return true;
    if (only_addresses(value))
        return !ir_is_op_const(value, OP_ADD, &(int32_t){0}) && !is_pointer_to_element(value);
    return size_of(facts, value, LOOK_DEPTH) <= 3 && op_is(value->op, COMPARES);
}

/* Whether work that is no part of the user stands between the value and it. A compiler finishes one
 * operand before it starts the next, so the value waited in a local. */
static bool waits_for_its_user(const Facts *facts, const Value *value) {
    const Value *user = value->uses->user;
    if (op_is(user->op, READS | WRITES | ENDS) || user->block != value->block || value->op == OP_CALL ||
        only_addresses(user) || is_scaled_index(user) || (value->op == OP_LOAD && ir_is_extension(user)))
        return false;
    for (const Value *other = value->next; other != user; other = other->next) {
        const Value *above = other;
        while (above->uses && above->block == user->block && above->position < user->position)
            above = above->uses->user;
        if (above != user && !op_is(other->op, LEAF) && other->home != HOME_NONE &&
            !is_member_offset(other) && !is_statement(facts, other) && other->at != user->at)
            return true;
    }
    return false;
}

/* Otherwise its register may only be where a larger expression or an argument is being built. */
static bool is_read_into_expression(const Facts *facts, const Value *value) {
    const Value *user = value->uses->user;
    if (value->op == OP_CALL || value->uses->param)
        return false;
    return user->op == OP_STORE || register_use(facts->lift, user->home) == HOLDS_EXPRESSIONS;
}

/* A member's offset belongs to its access, unless it was added ahead of a store or a call. */
static bool belongs_to_access(const Inlining *inlining) {
    const Value *value = inlining->value;
    return is_member_offset(value) &&
           !(behaves(inlining->facts->lift, BEHAVIOUR_READS_STAY) && ARG(value, 0)->op != OP_SYMBOL &&
             precedes_statement(inlining, false));
}

static bool feeds_own_test(const Value *value, int depth) {
    EACH_USE (use, value)
        if (!use->param && use->user->block == value->block &&
            (use->user->op == OP_BRANCH || (depth && feeds_own_test(use->user, depth - 1))))
            return true;
    return false;
}

/* In `for (i = 0; i < p->count; i++)`, all between the counter's start and the guard is the loop's test. The
 * compiler may keep a part of it for the later trips. */
static bool is_in_guard(const Value *value) {
    const Value *start = value;
    while (start && !op_is(start->op, WRITES) && !ir_feeds_param(start) && feeds_own_test(start, LOOK_DEPTH))
        start = start->previous;
    if (!start || start == value || start->op != OP_CONST)
        return false;
    EACH_USE (use, start) {
        const Loop *loop = use->param ? use->param->block->loop : NULL;
        if (loop && loop->header == use->param->block && !ir_loop_contains(loop, value->block))
            return !runs_once(value);
    }
    return false;
}

/* A value that is shared is first worked out where it is first needed. */
static bool is_ahead_of_all_uses(const Value *value) {
    EACH_USE (use, value)
        if (use->user->block == value->block)
            return false;
    return !served_loop(value) && (value->op != OP_LOAD || !ir_is_object(ARG(value, 0)));
}

/* Each local takes room in the frame, so leaving out one of several gains nothing. */
static bool shares_floats(const Facts *facts) {
    return varies_throughout(facts->lift, &shared_floats, facts->function);
}

/* Values that the compiler makes on its own account. */
GATES(local_table, "local", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    const Value *value = inlining->value;
    GATE("not-a-narrow-read", "a signed narrow variable is extended at each read",
         reads_narrow_variable(inlining->facts, value));
    GATE("not-a-scaled-index", "an index is scaled by its subscript", is_scaled_index(value));
    GATE("not-hoisted", "the compiler moved it out of its loop",
         behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && is_hoisted(value) && !runs_once(value));
    GATE("not-shared-early", "the compiler worked it out ahead of a loop, for code that comes later",
         behaves(lift, BEHAVIOUR_SHARES_ACROSS_JOINS) && behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) &&
             is_shared_early(value));
    GATE("not-in-a-guard", "it is part of a loop's first test",
         behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && is_in_guard(value));
    GATE("not-a-member-offset", "the offset was too large for the access itself",
         belongs_to_access(inlining));
    GATE("not-a-comparison", "a comparison belongs to its branch, wherever it stands",
         op_is(value->op, COMPARES) && (!behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) ||
                                        (value->use_count == 1 && value->uses->user == value->block->last)));
    GATE("not-a-shared-read",
         "the compiler keeps a value that is repeated, and a local would take up the frame",
         behaves(lift, BEHAVIOUR_SHARES_READS) && value->use_count > 1 && !is_ahead_of_all_uses(value) &&
             (value->op == OP_LOAD || (value->op != OP_CALL && value->op != OP_COPY &&
                                       (!class_is_float(value->cls) || shares_floats(inlining->facts)))));
    GATE("not-a-scalar-global", "the compiler keeps a global across the stores to members",
         value->op == OP_LOAD && ir_is_scalar_access(value) && value->use_count > 1);
    GATE("not-in-a-scratch-register", "its register never holds a variable",
         register_use(lift, value->home) == HOLDS_EXPRESSIONS);
}

/* Signs that a value was not written at its uses, where the order of the instructions is the source's. */
GATES(in_order_table, "in-place", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    const Facts *facts = inlining->facts;
    const Value *value = inlining->value;
    GATE("within-its-statement", "another statement stands between it and its use",
         precedes_statement(inlining, true));
    GATE("in-operand-order", "an operand that C evaluates earlier was computed later",
         is_out_of_order(facts, value));
    GATE("compared-as-narrow", "a narrow unsigned value is compared as an int", was_widened(value));
    GATE("after-its-array", "an index is ready before its array is fetched", precedes_its_array(value));
    GATE("constants-folded", "two constants in a row were not folded into one", escaped_folding(value));
    GATE("offset-absorbed", "the access did not absorb the sum's constant", is_taken_pointer(value));
    GATE("not-a-step", "a pointer is stepped in its register, past what it has reached",
         steps_pointer(value));
    GATE("conversion-needed", "an expression would have dropped this conversion",
         is_needless_conversion(facts, value));
    GATE("used-at-once", "unrelated work stands between it and its one use",
         value->use_count == 1 && waits_for_its_user(facts, value));
    GATE("repeats-well", "the compiler would not have shared its repeats",
         value->use_count > 1 && !repeats_well(inlining) && !is_mid_statement(inlining));
}

/* Such a compiler shares an address that is written twice, and adds its parts in another order for a local.
 */
static bool is_repeated_address(const Inlining *inlining) {
    return behaves(inlining->facts->lift, BEHAVIOUR_KEEPS_EXPRESSIONS) && inlining->value->op == OP_ADD &&
           only_addresses(inlining->value) && repeats_are_shared(inlining);
}

/* The same where a scheduler has hidden that order. */
GATES(scheduled_table, "in-place-scheduled", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    const Value *value = inlining->value;
    GATE("not-in-a-variable-register", "it is read from a register that holds only variables",
         register_use(lift, value->home) == HOLDS_VARIABLES && value->use_count == 1 &&
             is_read_into_expression(inlining->facts, value));
    GATE("used-once", "it has several uses", value->use_count > 1 && !is_repeated_address(inlining));
    GATE("used-in-its-block", "it is carried into another block",
         inlining->points->items[0]->block != value->block &&
             (value->op == OP_LOAD || (!is_hoisted(value) && behaves(lift, BEHAVIOUR_LIVE_ACROSS_LOOP))));
}

GATES(spill_table, "compilers-spill", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    const Value *value = inlining->value;
    GATE("whole-word", "the compiler's own slots are whole words", value->spill_width < 4);
    GATE("needed-again", "the compiler's own are for what it shares, or needs again in one statement",
         value->use_count == 1 && precedes_statement(inlining, false) && !served_loop(value));
}

bool had_name(const Inlining *inlining) {
    Lift *lift = inlining->facts->lift;
    if (behaves(lift, BEHAVIOUR_RESERVES_SLOTS) && inlining->value->spill &&
        refuses(lift, &spill_table, inlining))
        return true;
    return !refuses(lift, &local_table, inlining) &&
           refuses(lift, behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) ? &in_order_table : &scheduled_table,
                   inlining);
}

static bool is_call(const Value *value, const void *context) {
    (void)context;
    return value->op == OP_CALL;
}

/* Adding an immediate only makes one constant from another. */
static bool is_worked_on(const Value *user) {
    return !op_is(user->op, COMPARES) && user->home != HOME_NONE && ARG(user, 0)->home != HOME_NONE &&
           (user->op != OP_ADD || ARG(user, 1)->home != HOME_NONE);
}

/* Whether the machine does with a constant what a compiler would not, had it been written there:
 * computes with it and another, or compares it as the first operand. */
bool escaped_evaluation(const Value *leaf) {
    EACH_USE (use, leaf) {
        const Value *user = use->user;
        if (leaf->op == OP_CONST && user->block != leaf->block &&
            (user->op == OP_SUB ? leaf == ARG(user, 1) : user->op == OP_OR && !leaf->imm))
            return true;
        if (leaf->op != OP_CONST || use->param || !op_info[user->op].c_operator ||
            ARG(user, 0)->op != OP_CONST)
            continue;
        if (LAST(user->args)->op == OP_CONST
                ? user->block != leaf->block || (leaf == ARG(user, 0) && is_worked_on(user))
                : op_is(user->op, COMPARES) && ir_feeds_param(leaf))
            return true;
    }
    return false;
}

static bool is_early_argument(const Value *leaf) {
    const Value *user = leaf->uses->user;
    return leaf->op == OP_CONST && leaf->use_count == 1 && user->op == OP_CALL &&
           user->block != leaf->block && !user->block->loop;
}

/* People name a global, and do not point at it. An address that the compiler shares goes last in its block.
 */
static bool is_shared_global(const Value *leaf) {
    EACH_USE (use, leaf)
        if (!ir_is_access_through(use) || use->user->imm)
            return false;
    return leaf->op == OP_SYMBOL && !leaf->imm && leaf->uses->user->block != leaf->block &&
           !ir_next_with(leaf, READS | WRITES);
}

GATES(leaf_table, "leaf-in-place", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    const Value *leaf = inlining->value;
    GATE("addresses-folded", "constant addresses would each be folded, unless a pointer held the first",
         leaf->op == OP_CONST && only_addresses(leaf) == ADDRESSES_DISPLACED);
    GATE("after-the-call", "an address is fetched ahead of a call and used after it",
         behaves(lift, BEHAVIOUR_CONSTANTS_ACROSS_CALL) && leaf->op == OP_SYMBOL &&
             precedes_statement(inlining, true) && !is_hoisted(leaf) && !is_shared_global(leaf) &&
             ir_any_between(inlining->facts->function, leaf, leaf->uses->user, is_call, NULL));
    GATE("evaluated", "the machine computes with a constant where the compiler would have",
         behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && escaped_evaluation(leaf));
    GATE("set-where-needed", "it is set ahead of its loop's start, or in a block before its call",
         behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && !is_shared_global(leaf) &&
             (served_loop(leaf) ? !is_hoisted(leaf) : is_early_argument(leaf)));
}
