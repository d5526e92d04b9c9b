/* Out of SSA: which values share a variable.
 *
 * A block parameter shares one with the values that it receives, so each assignment stands where the
 * machine wrote the register. A value that cannot share is copied on its edge. */
#include "structure/variables.h"

const Variation defsite = {
    "defsite", "a constant is assigned on the way into its join, not where the machine set it", 36, SPELLING};
const Variation loop_entry = {
    "loop-entry", "a loop's first value is assigned at the loop's entry, not where the machine set it", 28,
    SPELLING};
const Variation copy_defpos = {"copy-defpos",
                               "a value is computed where it stands, and copied to its variable on the edge",
                               10, SPELLING};
const Variation fresh_merge = {"fresh-merge",
                               "a join of a parameter with other values has a local of its own, or does not",
                               26, SPELLING};

static bool live_at_once(const Union *pair) {
    return values_interfere(&pair->facts->liveness, &pair->a->values, &pair->b->values);
}

static bool would_truncate(const Union *pair) {
    const Value *parameter = pair->a->parameter ? pair->a->parameter : pair->b->parameter;
    return parameter && parameter->width &&
           !all_narrow(pair->facts, pair->a->parameter ? pair->b : pair->a, parameter->width,
                       parameter->is_signed);
}

GATES(coalesce_table, "coalesce", Union, pair) {
    SITE_AT(pair->b->values.items[0]->at);
    SOUND_GATE("one-class", "an assignment would convert between integer and float, or 32 and 64 bits",
               pair->a->values.items[0]->cls != pair->b->values.items[0]->cls);
    GATE("one-parameter", "each parameter is a variable of its own",
         pair->a->parameter && pair->b->parameter);
    GATE("parameter-has-no-slot",
         "unoptimised, a register that a parameter was read into is not the parameter",
         (pair->a->parameter || pair->b->parameter) && behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME));
    SOUND_GATE("never-live-at-once", "the second assignment would destroy a value that is still needed",
               live_at_once(pair));
    SOUND_GATE("fits-the-parameter", "a narrow parameter would truncate the other values",
               would_truncate(pair));
}

/* The larger takes in the smaller. The first value of `into` stays first, since it names the variable's
 * sites. */
void unite(Facts *facts, Variable *into, Variable *from) {
    Variable *kept = from->values.count > into->values.count ? from : into,
             *other = kept == from ? into : from;
    Value *leader = into->values.items[0];
    int head = kept == into ? 0 : kept->values.count;
    kept->parameter = into->parameter ? into->parameter : from->parameter;
    kept->first = from->first->position < into->first->position ? from->first : into->first;
    EACH (i, other->values) {
        PUSH(facts->arena, kept->values, other->values.items[i]);
        FACTS(facts, other->values.items[i])->variable = kept;
    }
    kept->values.items[head] = kept->values.items[0];
    kept->values.items[0] = leader;
}

bool can_merge(Facts *facts, const Variable *a, const Variable *b) {
    return a != b && !refuses(facts->lift, &coalesce_table, &(Union){facts, a, b});
}

static bool coalesce(Facts *facts, Variable *into, Variable *from) {
    if (!can_merge(facts, into, from))
        return false;
    unite(facts, into, from);
    return true;
}

/* A constant that is set just ahead of a test and overwritten in a one-instruction arm was the else. */
static bool was_hoisted_arm(const Facts *facts, const Value *constant, const Block *join) {
    const Block *head = constant->block, *arm = head->last->op == OP_BRANCH ? head->edges.items[1].to : NULL;
    if (!arm || head->edges.items[0].to != join || !ir_edge_to(arm, join) || constant->use_count > 1 ||
        !behaves(facts->lift, BEHAVIOUR_HOISTS_SINGLE_SET_ARM))
        return false;
    const Value *test = ARG(head->last, 0), *tested = test->args.count ? ARG(test, 0) : test;
    for (const Value *between = constant->next; between != head->last; between = between->next)
        if (between->home != HOME_NONE || op_is(between->op, READS | WRITES))
            return false;
    return tested->block == head && tested->op != OP_PARAM && !ir_feeds_param(tested) &&
           tested->use_count == 1;
}

/* A constant on its way into a join. */
typedef struct {
    const Facts *facts;
    const Value *constant;
    const Block *join;
    bool enters_loop;
} Arrival;

GATES(set_in_place_table, "set-in-place", Arrival, arrival) {
    SITE_AT(arrival->constant->at);
    const Value *constant = arrival->constant;
    GATE("compiler-keeps-its-place", "this compiler sets a register wherever it likes",
         !behaves(lift, BEHAVIOUR_COPIES_IN_WRITE_ORDER));
    GATE("not-a-hoisted-arm", "it was the else of the test that follows it",
         was_hoisted_arm(arrival->facts, constant, arrival->join));
    GATE("not-reused", "it was set for the store that follows, and only reused to start a loop",
         arrival->enters_loop && constant->uses->user == constant->next && constant->next->op == OP_STORE);
}

static bool stays_on_edge(Facts *facts, const Value *value, const Value *param) {
    const Block *join = param->block;
    bool is_last = value->next == value->block->last && value->block->last->op == OP_JUMP;
    if (is_last || value->op == OP_PARAM)
        return false;
    if (!op_is(value->op, LEAF))
        return value->op != OP_COPY && choose_for(facts->lift, &copy_defpos, value, 2);
    bool enters_loop = ir_heads_loop(join) && !ir_loop_contains(join->loop, value->block);
    bool is_in_place =
        !refuses(facts->lift, &set_in_place_table, &(Arrival){facts, value, join, enters_loop});
    return is_in_place == choose_for(facts->lift, enters_loop ? &loop_entry : &defsite, value, 2);
}

static void join_argument(Facts *facts, Value *value, Value *param) {
    if (value->op == OP_UNDEF)
        return;
    Variable *own = give_variable(facts, value);
    if (own->parameter)
        return;
    bool is_shared = !stays_on_edge(facts, value, param) && coalesce(facts, give_variable(facts, param), own);
    if (!is_shared && op_is(value->op, LEAF) && own->values.count == 1)
        FACTS(facts, value)->variable = NULL;
}

typedef struct {
    Facts *facts;
    const Value *carrier;
    const Variable *join;
} Carrier;

static bool is_redundant_phi(const Carrier *offer) {
    EACH (i, offer->join->values) {
        Value *value = offer->join->values.items[i];
        if (value->op != OP_PARAM && ir_source(value) != offer->carrier)
            return false;
    }
    return offer->join->values.count > 1;
}

GATES(fresh_merge_table, "fresh-merge", Carrier, offer) {
    SITE_AT(offer->carrier->at);
    GATE("redundant-phi", "a join that only ever gets the carrier is the carrier", is_redundant_phi(offer));
    GATE("param-rooted", "only a parameter ties a join to the register that it arrived in",
         !ir_is_parameter(offer->carrier));
    GATE("can-share", "the two are live at once, so there is no choice",
         live_at_once(&(Union){offer->facts, FACTS(offer->facts, offer->carrier)->variable, offer->join}));
}

/* The moves that open a function put its parameters in their registers. */
static bool is_in_prologue(const Value *copy) {
    for (const Value *earlier = copy->previous; earlier; earlier = earlier->previous)
        if (earlier->op != OP_COPY)
            return false;
    return copy->block->index == 0;
}

GATES(carrier_table, "copied-parameter", Value, copy) {
    SITE_AT(copy->at);
    GATE("placed-on-entry", "a parameter that is copied later on went to a local",
         !is_in_prologue(copy) &&
             !(ARG(copy, 0)->use_count == 1 && behaves(lift, BEHAVIOUR_LOOP_INIT_COALESCING)));
}

static void join_carrier(Facts *facts, Value *carrier, const Use *use) {
    bool is_copied = !use->param && use->user->op == OP_COPY && ir_feeds_param(use->user);
    Variable *join = use->param  ? FACTS(facts, use->param)->variable
                     : is_copied ? FACTS(facts, use->user)->variable
                                 : NULL;
    if (!join || join == FACTS(facts, carrier)->variable)
        return;
    Carrier offer = {facts, carrier, join};
    bool shares =
        ir_is_parameter(carrier) && (use->param || !refuses(facts->lift, &carrier_table, use->user));
    if (!refuses(facts->lift, &fresh_merge_table, &offer))
        shares ^= choose_for(facts->lift, &fresh_merge, carrier, 2);
    if (shares)
        coalesce(facts, FACTS(facts, carrier)->variable, join);
}

void find_variables(Facts *facts) {
    EACH_BLOCK (block, facts->function)
        EACH (i, block->params)
            give_variable(facts, block->params.items[i]);
    EACH_BLOCK (block, facts->function)
        EACH (e, block->edges) {
            const Edge *edge = &block->edges.items[e];
            EACH (i, edge->args)
                join_argument(facts, edge->args.items[i], edge->to->params.items[i]);
        }
    /* Parameters come last, when it is known all that their variable would have to hold. */
    EACH_BLOCK (block, facts->function)
        EACH (i, block->params)
            EACH_USE (use, block->params.items[i])
                join_carrier(facts, block->params.items[i], use);
}
