/* Spelling a value at its use moves it there. These gates say when that would change what the code does. */
#include "ir/slots.h"
#include "structure/inlining.h"

const Variation call_first = {
    "call-first", "a call shares its statement with later reads or calls, and the compiler makes it first",
    30, GUESS};

const Variation calls_first = {"calls-first", "every call that can share its statement with later reads does",
                               100, TIDY_GUESS};

enum { MOST_COPIES = 24 };

/* A call that is spelled inside a statement is a point of its own. */
const Value *statement_of(const Facts *facts, const Value *point) {
    while (!is_statement(facts, point))
        point = FACTS(facts, point)->points.items[0];
    return point;
}

bool runs_once(const Value *value) {
    return value->op == OP_CALL || value->is_volatile;
}

/* C evaluates only one side of a conditional expression. */
static bool is_under_choice(const Value *value, const Value *point) {
    for (; value != point; value = value->uses->user)
        if (value->uses->user->op == OP_SELECT && value->uses->slot != &ARG(value->uses->user, 0))
            return true;
    return false;
}

static bool effect_repeats(const Inlining *inlining) {
    const Value *value = inlining->value;
    return runs_once(value) &&
           (inlining->points->count > 1 || inlining->points->items[0]->block != value->block ||
            is_under_choice(value, inlining->points->items[0]));
}

/* A scheduler may have made a read early that is spelled only in later statements. */
static bool is_spelled_later(const Inlining *inlining, const Value *load) {
    const Facts *facts = inlining->facts;
    const Value *statement = statement_of(facts, inlining->points->items[0]);
    const Values *points = &FACTS(facts, load)->points;
    if (is_statement(facts, load) || load->is_volatile || load->block != statement->block)
        return false;
    EACH (i, *points) {
        const Value *other = statement_of(facts, points->items[i]);
        if (other->block == statement->block && other->position <= statement->position)
            return false;
    }
    return true;
}

static bool touches_memory(const Value *value, const void *inlining) {
    return op_is(value->op, READS | WRITES) &&
           !(value->op == OP_LOAD && (is_private_access(value) || is_spelled_later(inlining, value)));
}

static bool is_ordered(const Value *value, const void *context) {
    (void)context;
    return op_is(value->op, WRITES) || value->is_volatile;
}

static bool effect_passes_memory(const Inlining *inlining) {
    const Value *value = inlining->value;
    return runs_once(value) && ir_any_between(inlining->facts->function, value, inlining->points->items[0],
                                              value->op == OP_CALL ? touches_memory : is_ordered, inlining);
}

static bool load_passes_write(const Inlining *inlining) {
    if (inlining->value->op != OP_LOAD)
        return false;
    EACH (i, *inlining->points)
        if (ir_clobbered_between(inlining->facts->function, inlining->value, inlining->points->items[i],
                                 inlining->value))
            return true;
    return false;
}

typedef struct {
    const Facts *facts;
    const Variable *variable;
} Watch;

static bool assigns(const Value *value, const void *context) {
    const Watch *watch = context;
    return FACTS(watch->facts, value)->variable == watch->variable;
}

/* Looks below the operands too, so that the name goes to the whole expression and not to a part. */
static bool reads_changed_variable(const Inlining *inlining, const Value *reader, int depth) {
    const Facts *facts = inlining->facts;
    EACH (i, reader->args) {
        const Value *operand = ARG(reader, i);
        Watch watch = {facts, FACTS(facts, operand)->variable};
        if (!is_named(facts, operand)) {
            if (depth && operand->use_count == 1 && reads_changed_variable(inlining, operand, depth - 1))
                return true;
            continue;
        }
        if (watch.variable->values.count == 1)
            continue;
        EACH (p, *inlining->points)
            if (ir_any_between(facts->function, inlining->value,
                               statement_of(facts, inlining->points->items[p]), assigns, &watch))
                return true;
    }
    return false;
}

GATES(inline_table, "inline", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    SOUND_GATE("effect-runs-once", "a call or a volatile read would run twice, or on fewer paths",
               effect_repeats(inlining));
    SOUND_GATE("effect-keeps-its-place", "a call or a volatile read would pass another access",
               effect_passes_memory(inlining));
    SOUND_GATE("no-write-before-the-use", "a load would pass a write that can reach it",
               load_passes_write(inlining));
    SOUND_GATE("operands-keep-their-values", "a variable that it reads is assigned before the use",
               reads_changed_variable(inlining, inlining->value, LOOK_DEPTH));
    SOUND_GATE("shift-stays-logical",
               "the compiler would shorten the shift of a signed narrow operand, and bring its sign down",
               behaves(lift, BEHAVIOUR_SHORTENS_OPERATIONS) && is_shifted_as_word(inlining->value));
    GATE("not-an-assignment", "a copy that was kept is an assignment", inlining->value->op == OP_COPY);
    GATE("few-copies", "the text would grow without bound",
         inlining->points->count >
             MOST_COPIES * (ir_is_op_const(inlining->value, OP_ADD, &(int32_t){0}) ? 4 : 1));
}

static bool is_store(const Value *value, const void *context) {
    (void)context;
    return value->op == OP_STORE || value->op == OP_MOVE;
}

GATES(call_first_table, "call-first", Inlining, inlining) {
    SITE_AT(inlining->value->at);
    GATE("runs-once", "the call would run twice, or on fewer paths", effect_repeats(inlining));
    GATE("arguments-keep-their-values", "a variable that it reads is assigned before the use",
         reads_changed_variable(inlining, inlining->value, LOOK_DEPTH));
    GATE("passes-no-store", "a store stands between the call and its use",
         ir_any_between(inlining->facts->function, inlining->value, inlining->points->items[0], is_store,
                        NULL));
    GATE("within-its-statement", "another statement stands between the call and its use",
         precedes_statement(inlining, true));
}

/* C leaves the order open in `p->x += f()`, so only a match shows that it is the right one. */
bool is_called_first(const Inlining *inlining) {
    const Value *call = inlining->value;
    Lift *lift = inlining->facts->lift;
    if (call->op != OP_CALL || !behaves(lift, BEHAVIOUR_CALLS_FIRST) ||
        behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) || !effect_passes_memory(inlining) ||
        refuses(lift, &call_first_table, inlining))
        return false;
    return varies_throughout(lift, &calls_first, inlining->facts->function) !=
           choose_for(lift, &call_first, call, 2);
}

GATES(free_call_table, "converted-call", Inlining, call) {
    SITE_AT(call->value->at);
    GATE("not-pinned", "the call needs a name, and the conversion of its result takes it",
         effect_repeats(call) || (effect_passes_memory(call) && !is_called_first(call)));
}

bool converts_pinned_call(const Inlining *inlining) {
    const Value *value = inlining->value;
    return ir_is_extension(value) && ARG(value, 0)->op == OP_CALL && ARG(value, 0)->use_count == 1 &&
           refuses(inlining->facts->lift, &free_call_table,
                   &(Inlining){inlining->facts, ARG(value, 0), inlining->points});
}

/* Whether every use of a leaf that starts a variable can read that variable. */
bool stays_in_variable(const Facts *facts, const Value *leaf) {
    EACH_USE (use, leaf) {
        const Value *point = use->user;
        if (!is_statement(facts, point) && FACTS(facts, point)->points.count != 1)
            return false;
        if (ir_any_between(facts->function, leaf, statement_of(facts, point), assigns,
                           &(Watch){facts, FACTS(facts, leaf)->variable}))
            return false;
    }
    return true;
}
