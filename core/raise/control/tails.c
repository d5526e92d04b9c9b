/* Undoes cross-jumping: a compiler merges the identical last instructions of two arms, and what the
 * arms computed differently then arrives as the join's parameters. */
#include "raise/control/tails.h"

#include "ir/edit.h"
#include "raise/control/control.h"

const Variation unmerge = {"unmerge", "the statements that open a join were written in each arm", 42,
                           CONTROL_FLOW};
const Variation shared_tail = {
    "shared-tail", "the statements before a shared return were written in each arm", 16, CONTROL_FLOW};

enum { LONGEST_TAIL = 48, MOST_STATEMENTS = 4, MOST_ROUNDS = 64 };

static void copy_operations(Function *function, Block *into, const Edge *edge, const Value *stop,
                            Value **copies) {
    const Block *join = edge->to;
    EACH (i, join->params) {
        Value *argument = edge->args.items[i];
        bool only_moves = argument->op == OP_COPY && argument->use_count == 1 && argument->block == into;
        copies[join->params.items[i]->id] = only_moves ? ARG(argument, 0) : argument;
    }
    for (const Value *value = join->first; value != stop; value = value->next) {
        Value *copy = copies[value->id] = ir_insert_before(into->last, ir_clone(function, value));
        copy->at = value->at;
        EACH (i, copy->args)
            if (ARG(copy, i)->block == join)
                ARG(copy, i) = copies[ARG(copy, i)->id];
    }
}

static bool is_used_from(const Value *value, const Value *stop) {
    EACH_USE (use, value)
        if (use->user->block != stop->block || use->user->position >= stop->position)
            return true;
    return false;
}

/* A block for each way into the join, which ends by jumping there. */
static Blocks arms_of(Function *function, const Block *join) {
    Blocks arms = {0};
    EACH (p, join->preds) {
        Block *pred = join->preds.items[p];
        if (p && join->preds.items[p - 1] == pred)
            continue;
        EACH (e, pred->edges)
            if (pred->edges.items[e].to == join)
                PUSH(function->arena, arms, ir_edge_block(function, pred, e));
    }
    return arms;
}

void sink_return(Function *function, const Block *join) {
    Value **copies = NEW_ARRAY(function->arena, Value *, function->value_count);
    Blocks arms = arms_of(function, join);
    EACH (a, arms) {
        Block *arm = arms.items[a];
        uint32_t at = arm->last->at;
        copy_operations(function, arm, &arm->edges.items[0], NULL, copies);
        ir_remove(arm->last);
        arm->last->at = at;
        arm->edges.count = 0;
    }
}

/* Everything before `stop` moves into the predecessors; what is still needed comes back as a parameter. */
static void sink_prefix(Function *function, Block *join, Value *stop) {
    Values carried = {0};
    for (Value *value = join->first; value != stop; value = value->next)
        if (is_used_from(value, stop))
            PUSH(function->arena, carried, value);
    Value **copies = NEW_ARRAY(function->arena, Value *, function->value_count);
    Blocks arms = arms_of(function, join);
    EACH (a, arms) {
        Edge *edge = &arms.items[a]->edges.items[0];
        copy_operations(function, arms.items[a], edge, stop, copies);
        EACH (i, carried)
            PUSH(function->arena, edge->args, copies[carried.items[i]->id]);
    }
    EACH (i, carried) {
        Value *param = ir_param(function, join, carried.items[i]->cls);
        param->home = carried.items[i]->home;
        ir_replace(carried.items[i], param);
    }
    while (join->first != stop)
        ir_remove(join->first);
}

typedef struct {
    Block *join;
    Value *stops[MOST_STATEMENTS]; /* each just after a statement */
    int count;
} Tail;

GATES(tail_table, "unmerge", Tail, tail) {
    SITE_AT(tail->join->at);
    GATE("not-a-loop-header", "copying a loop's first statements would rotate it", ir_heads_loop(tail->join));
    GATE("opens-with-a-statement", "no statement ends near the start", tail->count == 0);
}

/* A store, a call, or a value that goes on to be a variable or the result. */
static bool ends_statement(const Value *value) {
    if (!value->use_count)
        return true;
    const Value *user = value->uses->user;
    if (op_is(value->op, LEAF | COMPARES) || (value->op == OP_ADD && ir_is_access(user)))
        return false;
    /* As in `v = c ? gA : gB`, where the arms only fetch an address. */
    if (value->op == OP_LOAD && value == value->block->first && ARG(value, 0)->op == OP_PARAM &&
        ARG(value, 0)->block == value->block && ARG(value, 0)->use_count == 1 && user->op == OP_CALL)
        return true;
    return value->use_count > 1 || user->block != value->block || user == value->block->last;
}

static Tail tail_of(Block *join) {
    Tail tail = {.join = join};
    int length = 0;
    for (Value *value = join->first;
         value != join->last && length < LONGEST_TAIL && tail.count < MOST_STATEMENTS;
         value = value->next, length++)
        if (ends_statement(value))
            tail.stops[tail.count++] = value->next;
    return tail;
}

static bool is_made_in_its_arms(const Value *param) {
    EACH (i, param->block->preds) {
        const Value *incoming = ir_incoming(param, param->block->preds.items[i]);
        if (incoming->block != param->block->preds.items[i] || incoming->use_count > 1)
            return false;
    }
    return true;
}

static bool is_address_or_argument(const Value *param) {
    const Value *user = param->uses->user;
    return (user->op == OP_CALL && param->use_count == 1) || (ir_is_access(user) && ARG(user, 0) == param);
}

static bool is_reached_by_test(const Block *join) {
    EACH (i, join->preds)
        if (join->preds.items[i]->last->op != OP_JUMP)
            return true;
    return false;
}

/* A parameter that is an address, an argument or a half-built expression was no variable. */
GATES(fragment_table, "fragment", Value, param) {
    SITE_AT(param->at);
    GATE("only-arms", "a test leads straight to the join, with no arm to hold the statement",
         is_reached_by_test(param->block));
    GATE("few-uses", "it is read as often as a variable",
         param->use_count > (is_address_or_argument(param) ? 2 : 1));
    GATE("half-built", "it is converted or compared, or something else made or reads it",
         !is_address_or_argument(param) &&
             (ir_is_extension(param->uses->user) || op_is(param->uses->user->op, COMPARES) ||
              !is_made_in_its_arms(param)));
}

/* How many statements it takes to use up the parameters that are fragments. */
static int merged_statements(Lift *lift, const Tail *tail) {
    const Block *join = tail->join;
    int statements = 0;
    EACH (i, join->params) {
        const Value *param = join->params.items[i];
        int needed = 0;
        while (needed < tail->count && is_used_from(param, tail->stops[needed]))
            needed++;
        if (needed < tail->count && param->uses->user->position < tail->stops[0]->position &&
            !refuses(lift, &fragment_table, param))
            statements = MAX(statements, needed + 1);
    }
    return statements;
}

static bool unmerge_join(Lift *lift, Function *function, Block *join) {
    Tail tail = tail_of(join);
    if (refuses(lift, &tail_table, &tail))
        return false;
    if (join->last->op == OP_RETURN && varies(lift, &shared_tail, join->at)) {
        sink_return(function, join);
        return true;
    }
    int evident = behaves(lift, BEHAVIOUR_KEEPS_TAILS) ? 0 : merged_statements(lift, &tail);
    Site site = site_over(&unmerge, join->at, join->params.count ? tail.count + 1 : 2, join->idom->last->at,
                          join->at);
    int option = choose(lift, site), statements = option == 0         ? evident
                                                  : option <= evident ? option - 1
                                                                      : option;
    if (statements)
        sink_prefix(function, join, tail.stops[statements - 1]);
    return statements;
}

extern const Pass bitfields_pass;

static void unmerge_tails(Lift *lift, Function *function) {
    Blocks joins = {0};
    if (behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        return;
    /* Last first: what is copied out of one join may be the end of a tail of an earlier one. */
    for (int i = function->rpo.count - 1; i >= 0; i--)
        if (function->rpo.items[i]->preds.count > 1)
            PUSH(lift->arena, joins, function->rpo.items[i]);
    int rounds = 0;
    EACH (i, joins)
        if (rounds < MOST_ROUNDS && unmerge_join(lift, function, joins.items[i])) {
            ir_analyse(function);
            rounds++;
        }
    /* A join may have stood in the middle of an idiom. */
    if (rounds)
        bitfields_pass.run(lift, function);
}

const Pass tails_pass = {"tails", "copies merged tails back into their arms", unmerge_tails};
