/* Variables that the code does not force together, but that the source may have had as one. A local has one
 * register throughout, so sharing one is a way to steer the compiler's choice of them. */
#include "ssa/lifter.h"
#include "structure/variables.h"

const Variation merge_names = {"merge-names", "two values in one register were one local", 40, SPELLING};
const Variation reuse_source = {"reuse-source", "a value went back into the local that it was computed from",
                                24, SPELLING};
const Variation inplace = {"inplace", "a local was updated in place: v = a; v += b", 24, SPELLING};
const Variation shared_local = {
    "shared-local", "a value went through a local that has its register earlier, or later", 20, SPELLING};
const Variation one_register = {"one-register", "all the locals in one register were one", 20, SPELLING};
const Variation alike_locals = {
    "alike-locals",
    "the loop counters in one register were one local, and so were other locals that start alike", 30,
    SPELLING};

enum { SOURCE_DEPTH = 5, LEAST_ADDRESS = 0x100000 };

static bool holds_address(const Facts *facts, const Variable *variable) {
    EACH (i, variable->values)
        if (FACTS(facts, variable->values.items[i])->is_address || ir_is_object(variable->values.items[i]))
            return true;
    return false;
}

static bool is_number(const Value *value) {
    bool may_point = op_is(value->op, LEAF | READS) || value->op == OP_PARAM || value->op == OP_ADD ||
                     value->op == OP_COPY;
    bool is_small =
        value->op == OP_CONST && value->imm && value->imm > -LEAST_ADDRESS && value->imm < LEAST_ADDRESS;
    return !may_point || is_small || (value->width && value->width < 4);
}

GATES(reuse_table, "reuse", Union, pair) {
    SITE_AT(pair->b->values.items[0]->at);
    GATE("one-kind", "nobody keeps a pointer and a number in one local",
         (holds_address(pair->facts, pair->a) && any_value(pair->b, is_number)) ||
             (holds_address(pair->facts, pair->b) && any_value(pair->a, is_number)));
}

static bool may_reuse(Facts *facts, const Variable *a, const Variable *b) {
    return a != b && !refuses(facts->lift, &reuse_table, &(Union){facts, a, b}) && can_merge(facts, a, b);
}

/* Offers the two nearest earlier variables in the same register. */
static bool merge_with_earlier(Facts *facts, const Values *starts, const Value *start) {
    Variable *own = FACTS(facts, start)->variable, *offers[2];
    int count = 0;
    for (int i = starts->count - 1; i >= 0 && count < COUNT(offers); i--) {
        Variable *earlier = FACTS(facts, starts->items[i])->variable;
        if (starts->items[i]->home == start->home && !(count && offers[0] == earlier) &&
            may_reuse(facts, earlier, own))
            offers[count++] = earlier;
    }
    int option = choose_for(facts->lift, &merge_names, start, count + 1);
    if (option)
        unite(facts, offers[option - 1], own);
    return option;
}

/* The nearest variable down the first operands that the value could be put back into. */
static Variable *source_variable(Facts *facts, const Value *start) {
    const Variable *own = FACTS(facts, start)->variable;
    const Value *source = start;
    for (int depth = 0; depth < SOURCE_DEPTH && source->args.count && !op_is(source->op, READS); depth++) {
        source = ARG(source, 0);
        Variable *variable = FACTS(facts, source)->variable;
        /* A conversion that is kept for several uses stands for the narrow variable behind it. */
        if (variable && source->op != OP_SEXT)
            return source->home != start->home && may_reuse(facts, variable, own) ? variable : NULL;
    }
    return NULL;
}

/* A compiler may fold a local's first assignment away, so the registers need not agree. */
static bool merge_with_source(Facts *facts, const Value *start) {
    Variable *source = source_variable(facts, start);
    if (!source || !choose_for(facts->lift, &reuse_source, start, 2))
        return false;
    unite(facts, source, FACTS(facts, start)->variable);
    return true;
}

/* As in `addiu v1, v1, 1`, where v1 is a register for variables. */
static bool updates_variable(const Facts *facts, const Value *value) {
    const Value *old = ARG(value, 0);
    return old->home == value->home && (old->use_count > 1 || old->op == OP_PARAM) && value->op != OP_COPY &&
           !ir_is_extension(value) && behaves(facts->lift, BEHAVIOUR_SHARES_READS) &&
           register_use(facts->lift, value->home) != HOLDS_EXPRESSIONS;
}

typedef struct {
    const Facts *facts;
    const Value *value, *operand;
} Update;

GATES(update_table, "inplace", Update, update) {
    SITE_AT(update->value->at);
    GATE("no-shared-leaf", "the constant or address has other uses",
         op_is(update->operand->op, LEAF) && update->operand->use_count > 1);
    DOUBT("updates-variable", "a temporary would have had that register too",
          !FACTS(update->facts, update->operand)->variable ||
              !(updates_variable(update->facts, update->value) ||
                (behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && steps_pointer(update->value))));
}

static bool merge_with_operand(Facts *facts, Value *value) {
    Value *operand = value->args.count ? ARG(value, 0) : NULL;
    if (value->args.count == 2 && operand->home != value->home && op_is(value->op, COMMUTES))
        operand = ARG(value, 1);
    if (!operand || operand->home != value->home || op_is(value->op, READS) || operand->op == OP_UNDEF ||
        operand->block != value->block)
        return false;
    Variable alone = {.values = {&operand, 1, 1}}, *existing = FACTS(facts, operand)->variable,
             *own = FACTS(facts, value)->variable;
    if (!can_merge(facts, existing ? existing : &alone, own) ||
        !admits(facts->lift, &update_table, &(Update){facts, value, operand}, site_for(&inplace, value, 2)))
        return false;
    FACTS(facts, operand)->is_local_leaf = op_is(operand->op, LEAF);
    unite(facts, give_variable(facts, operand), own);
    return true;
}

static bool reuse(Facts *facts, const Value *earlier, const Value *later) {
    if (!may_reuse(facts, FACTS(facts, earlier)->variable, FACTS(facts, later)->variable))
        return false;
    unite(facts, FACTS(facts, earlier)->variable, FACTS(facts, later)->variable);
    return true;
}

/* The nearest value with a variable in the same register, going one way through the list from a place. */
static const Value *holder_beside(const Values *held, int place, int way, int home) {
    for (int i = way > 0 ? place : place - 1; i >= 0 && i < held->count; i += way)
        if (held->items[i]->home == home)
            return held->items[i];
    return NULL;
}

/* A local that is used again elsewhere gets its register for the whole function, and so keeps a value out of
 * the one that it would have alone. A local of its own would change nothing. */
static bool borrow_variable(Facts *facts, const Values *held, int place, Value *value) {
    const Value *offers[2];
    int count = 0;
    for (int way = -1; way <= 1; way += 2)
        count += (offers[count] = holder_beside(held, place, way, value->home)) != NULL;
    if (count == 2 && FACTS(facts, offers[0])->variable == FACTS(facts, offers[1])->variable)
        count--;
    int option = choose_for(facts->lift, &shared_local, value, count + 1);
    Variable alone = {.values = {&value, 1, 1}};
    if (!option || !may_reuse(facts, FACTS(facts, offers[option - 1])->variable, &alone))
        return false;
    FACTS(facts, value)->is_local_leaf = op_is(value->op, LEAF);
    unite(facts, FACTS(facts, offers[option - 1])->variable, give_variable(facts, value));
    return true;
}

GATES(shared_local_table, "shared-local", Value, value) {
    SITE_AT(value->at);
    GATE("not-a-test", "nobody keeps a comparison in a local", op_is(value->op, COMPARES));
    GATE("variable-register", "the compiler gives that register to no local",
         register_use(lift, value->home) == HOLDS_EXPRESSIONS);
}

static bool may_borrow(const Facts *facts, const Value *value) {
    return !FACTS(facts, value)->variable && value->use_count && value->home > 0 &&
           value->home < HOME_STACK && !refuses(facts->lift, &shared_local_table, value);
}

static bool merge_register(Facts *facts, const Values *held, int first) {
    const Value *start = held->items[first];
    const Variable *own = FACTS(facts, start)->variable;
    Site site = {&one_register, start->at, site_part(start), 2, 0, start->at, start->at};
    int others = 0;
    for (int i = first + 1; i < held->count; i++) {
        const Variable *other = FACTS(facts, held->items[i])->variable;
        if (held->items[i]->home != start->home || other == own)
            continue;
        others += other->values.items[0] == held->items[i];
        site.to = MAX(site.to, held->items[i]->at);
    }
    if (others < 2 || !choose(facts->lift, site))
        return false;
    for (int i = first + 1; i < held->count; i++)
        if (held->items[i]->home == start->home)
            reuse(facts, start, held->items[i]);
    return true;
}

static bool is_counter(const Variable *variable) {
    EACH (i, variable->values)
        if (variable->values.items[i]->op == OP_PARAM && ir_heads_loop(variable->values.items[i]->block))
            return variable->first->op == OP_CONST;
    return false;
}

static bool are_built_alike(const Value *a, const Value *b, int depth) {
    if (a->op != b->op || a->width != b->width || a->symbol != b->symbol || a->args.count != b->args.count)
        return false;
    for (int i = 0; i < a->args.count && depth && a->op != OP_CALL; i++)
        if (!are_built_alike(ARG(a, i), ARG(b, i), depth - 1))
            return false;
    return true;
}

static bool have_one_role(const Facts *facts, const Variable *a, const Variable *b, bool counters_only) {
    if (is_counter(a) || is_counter(b))
        return is_counter(a) && is_counter(b) &&
               all_narrow(facts, a, 1, false) == all_narrow(facts, b, 1, false) &&
               all_narrow(facts, a, 2, false) == all_narrow(facts, b, 2, false);
    return !counters_only && !op_is(a->first->op, LEAF) && are_built_alike(a->first, b->first, 1);
}

/* People use one local for one role, so several merges are often right only together. */
static bool merge_alike(Facts *facts, const Values *starts) {
    enum { NONE, COUNTERS, ALL, LEVELS, SIGHT = 48 };
    int level = -1, usual = behaves(facts->lift, BEHAVIOUR_NEVER_SCHEDULES) ? COUNTERS : NONE;
    bool merged = false;
    EACH (i, *starts)
        for (int j = i - 1; j >= MAX(i - SIGHT, 0) && level != NONE; j--) {
            const Value *start = starts->items[i];
            Variable *own = FACTS(facts, start)->variable,
                     *earlier = FACTS(facts, starts->items[j])->variable;
            if (starts->items[j]->home != start->home || earlier == own ||
                !have_one_role(facts, earlier, own, level == COUNTERS))
                continue;
            if (level < 0)
                level = (usual +
                         choose(facts->lift, (Site){&alike_locals, 0, 0, LEVELS, 0, 0, LAST(*starts)->at})) %
                        LEVELS;
            if (level != NONE && have_one_role(facts, earlier, own, level == COUNTERS))
                merged |= reuse(facts, starts->items[j], start);
        }
    return merged;
}

static bool merge_by_register(Facts *facts) {
    Values held = {0};
    bool merged = false;
    const Values *parameters = &facts->function->blocks.items[0]->params;
    EACH (i, *parameters)
        if (!parameters->items[i]->object)
            PUSH(facts->arena, held, parameters->items[i]);
    int place = held.count;
    EACH_OPERATION (value, facts->function)
        if (FACTS(facts, value)->variable && value->home != HOME_NONE)
            PUSH(facts->arena, held, value);
    EACH (i, held)
        if (!holder_beside(&held, i, -1, held.items[i]->home))
            merged |= merge_register(facts, &held, i);
    EACH_OPERATION (value, facts->function)
        if (place < held.count && held.items[place] == value)
            place++;
        else if (may_borrow(facts, value))
            merged |= borrow_variable(facts, &held, place, value);
    return merged;
}

bool merge_variables(Facts *facts) {
    const Values *parameters = &facts->function->blocks.items[0]->params;
    Values starts = {0};
    bool merged = false;
    PUSH_ALL(facts->arena, starts, *parameters);
    EACH_BLOCK (block, facts->function)
        EACH_OP_BACKWARDS (value, block)
            if (FACTS(facts, value)->variable && value->home != HOME_NONE)
                merged |= merge_with_operand(facts, value);
    EACH_OPERATION (value, facts->function) {
        const Variable *variable = FACTS(facts, value)->variable;
        if (!variable || value->home == HOME_NONE || variable->first != value)
            continue;
        merged |= merge_with_earlier(facts, &starts, value) || merge_with_source(facts, value);
        PUSH(facts->arena, starts, value);
    }
    if (behaves(facts->lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return merged;
    merged |=
        merge_alike(facts, &(Values){starts.items + parameters->count, starts.count - parameters->count, 0});
    return merge_by_register(facts) || merged;
}
