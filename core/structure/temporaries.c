/* Which values get a name, and which are spelled at each use. The gates decide where they must, the
 * evidence gives the default elsewhere, and a variation offers the other spelling. */
#include "ir/alias.h"
#include "ssa/lifter.h"
#include "structure/inlining.h"

const Variation reread_globals = {"reread-globals", "a global is read at each use, or once into a local", 26,
                                  SPELLING};
const Variation load_home = {"load-home", "a loaded value is read at each use, or once into a local", 36,
                             SPELLING};
const Variation addr_home = {"addr-home", "an address is worked out at each access, or once into a pointer",
                             28, SPELLING};
const Variation expr_home = {
    "expr-home", "a value that a loop does not change is a local set before it, or is written inside it", 60,
    SPELLING};
const Variation derived_home = {
    "derived-home", "a value computed from a load has a local, or is written at each use", 28, SPELLING};
const Variation merge_home = {"merge-home",
                              "a value that several arms feed to a join has a local, or is written in each",
                              30, SPELLING};
const Variation shared_home = {"shared-home", "a value with several uses has a local, or is written at each",
                               42, SPELLING};
const Variation early_home = {"early-home", "a value computed ahead of its statement has no local after all",
                              22, CLUTTER};
const Variation operand_home = {"operand-home", "an operand is computed into a local ahead of its statement",
                                13, SPELLING};
const Variation base_local = {"base-local", "a base address is held in a local", 26, SPELLING};
const Variation constant_local = {"constant-local", "a constant is held in a local", 6, SPELLING};

static const Variation *naming_variation(const Inlining *inlining, bool is_named_by_default) {
    const Value *value = inlining->value;
    if (served_loop(value))
        return &expr_home;
    if (value->use_count == 1)
        return is_named_by_default ? &early_home : &operand_home;
    if (value->op == OP_LOAD)
        return ARG(value, 0)->op == OP_SYMBOL ? &reread_globals : &load_home;
    if (only_addresses(value))
        return &addr_home;
    if (ir_feeds_param(value->uses->user) && ir_feeds_param(value->uses->next->user))
        return &merge_home;
    return value->args.count && ARG(value, 0)->op == OP_LOAD ? &derived_home : &shared_home;
}

static bool is_whole_statement(const Facts *facts, const Value *value) {
    const Value *user = value->uses->user;
    return value->use_count == 1 && value->next == user &&
           ((user->op == OP_COPY && FACTS(facts, user)->variable) ||
            (user->op == OP_BRANCH && op_is(value->op, COMPARES)));
}

/* Where a local would change nothing, the search is not asked. */
GATES(temporary_table, "temporary", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    const Value *value = inlining->value;
    GATE("not-a-whole-statement", "it is all that an assignment or a test computes",
         !op_is(value->op, LEAF) && is_whole_statement(inlining->facts, value));
    GATE("not-a-plain-argument", "a constant is set up with the rest of its call",
         value->op == OP_CONST && !FACTS(inlining->facts, value)->is_address && value->use_count == 1 &&
             value->uses->user->op == OP_CALL && !precedes_statement(inlining, true));
}

/* As p is in `*p++ = 0`. */
static bool is_stepped_after_use(const Value *value) {
    int32_t step = 0;
    if (value->op != OP_LOAD || value->use_count < 2 || !value->at)
        return false;
    EACH_USE (use, value) {
        const Value *store = ir_is_op_const(use->user, OP_ADD, &step) ? use->user->uses->user : value;
        if (store->op == OP_STORE && ir_same_place(store, value))
            return true;
    }
    return false;
}

GATES(unoptimised_table, "in-place-unoptimised", Value, value) {
    SITE_AT(value->at);
    GATE("not-stepped-after", "it is the old value of a place that is stepped", is_stepped_after_use(value));
    GATE("not-a-register-variable", "it has several uses, in a register for variables",
         value->use_count > 1 && behaves(lift, BEHAVIOUR_EXPRESSION_REGISTERS) && value->home != HOME_NONE &&
             register_use(lift, value->home) != HOLDS_EXPRESSIONS);
}

static bool gets_name(const Inlining *inlining) {
    const Value *value = inlining->value;
    Lift *lift = inlining->facts->lift;
    if (ir_is_struct(value) || is_called_first(inlining))
        return false;
    if (refuses(lift, &inline_table, inlining)) {
        FACTS(inlining->facts, value)->is_mid_statement = behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) &&
                                                          value->op != OP_COPY && value->op != OP_CALL &&
                                                          is_mid_statement(inlining);
        return true;
    }
    if (behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return refuses(lift, &unoptimised_table, value);
    if (refuses(lift, &temporary_table, inlining))
        return false;
    bool had = had_name(inlining) || converts_pinned_call(inlining);
    ValueFacts *known = FACTS(inlining->facts, value);
    bool may_be_narrow = !had && value->cls == CLASS_I32 && behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED) &&
                         (known->demand <= 2 || (value->op == OP_LOAD && value->width <= 2));
    int option = choose_for(lift, naming_variation(inlining, had), value, may_be_narrow ? 3 : 2);
    known->is_narrow_temporary = option == 2;
    return had != (option > 0);
}

static bool leaf_gets_name(Facts *facts, const Value *leaf, const Values *points) {
    if (leaf->op == OP_UNDEF)
        return true;
    if (leaf->home == HOME_NONE || !points->count || behaves(facts->lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return false;
    Inlining inlining = {facts, leaf, points};
    bool is_base = leaf->op != OP_CONST || FACTS(facts, leaf)->is_address;
    if (refuses(facts->lift, &temporary_table, &inlining))
        return false;
    return refuses(facts->lift, &leaf_table, &inlining) !=
           choose_for(facts->lift, is_base ? &base_local : &constant_local, leaf, 2);
}

static void gather_points(Facts *facts, const Value *value) {
    Values *points = &FACTS(facts, value)->points;
    points->count = 0;
    EACH_USE (use, value) {
        const Values *above = &FACTS(facts, use->user)->points;
        if (is_statement(facts, use->user) || use->user->op == OP_CALL) {
            PUSH(facts->arena, *points, use->user);
            continue;
        }
        EACH (i, *above)
            PUSH(facts->arena, *points, above->items[i]);
    }
}

/* Users come before their operands, so it is known where a value would be spelled. */
void find_temporaries(Facts *facts) {
    const Blocks *order = &facts->function->rpo;
    for (int b = order->count - 1; b >= 0; b--)
        EACH_OP_BACKWARDS (value, order->items[b]) {
            if (op_is(value->op, LEAF) && FACTS(facts, value)->variable && escaped_evaluation(value))
                FACTS(facts, value)->is_local_leaf = stays_in_variable(facts, value);
            if (is_statement(facts, value))
                continue;
            gather_points(facts, value);
            const Values *points = &FACTS(facts, value)->points;
            if (op_is(value->op, LEAF))
                FACTS(facts, value)->is_local_leaf = leaf_gets_name(facts, value, points);
            if (op_is(value->op, LEAF) ? FACTS(facts, value)->is_local_leaf
                                       : gets_name(&(Inlining){facts, value, points}))
                give_variable(facts, value);
        }
}
