/* Undoes jump threading. Where one test settles a later one, a compiler jumps straight past the later:
 *
 *     if (a && !b) b++;          if (a) { if (b) goto known; b++; }
 *     if (b) Draw();             if (b) known: Draw();
 *
 * Such a jump can go to the later test again, which is proved to send it to the same place. */
#include "raise/control/control.h"

#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/edit.h"

const Variation threaded_jump = {
    "threaded-jump", "a jump past a test that it settles went to that test, or did not", 24, CONTROL_FLOW};

enum { DEEPEST = 6 };

typedef struct {
    Block *from, *test;
    Value **given;           /* for each of the test's parameters, or NULL */
    uint64_t repeated_loads; /* by place in the test: those that repeat one from before the jump */
    bool tests_flag, causes_goto;
    Value *invented; /* a constant of another block, to be set on this way too */
} Detour;

/* Whether the block's last write puts the value where the load reads, and the load would give it back. */
static bool is_just_stored(const Block *block, const Value *known, const Value *load) {
    const Value *store = ir_previous_with(block->last, WRITES);
    if (!store || store->op != OP_STORE || store->is_volatile || load->bit_size ||
        !ir_same_place(store, load) || load->cls != known->cls)
        return false;
    return load->width == 4 ? ARG(store, 1) == known
                            : known->op == (load->is_signed ? OP_SEXT : OP_ZEXT) &&
                                  known->width == load->width && ARG(known, 0) == ARG(store, 1);
}

static bool note_load(Detour *detour, const Value *value) {
    if (value->op == OP_LOAD)
        detour->repeated_loads |= UINT64_C(1) << (value->position - detour->test->first->position);
    return true;
}

/* Whether the test's value, worked out just after the jump, would be this one from before it. */
static bool would_be(Detour *detour, const Value *value, Value *known, int depth) {
    if (value->block == detour->test && value->op == OP_PARAM) {
        Value **given = &detour->given[ir_param_index(value)];
        *given = *given ? *given : known;
        return *given == known && known->cls == value->cls;
    }
    if (value == known)
        return value->block != detour->test;
    if (value->op == OP_LOAD && value->block == detour->test && is_just_stored(detour->from, known, value))
        return note_load(detour, value);
    if (value->op == OP_COPY || known->op == OP_COPY)
        return depth && (value->op == OP_COPY ? would_be(detour, ARG(value, 0), known, depth - 1)
                                              : would_be(detour, value, ARG(known, 0), depth - 1));
    if (!depth || !ir_same_operation(value, known) || ir_has_effect(known))
        return false;
    if (value->op == OP_LOAD &&
        (value->block != detour->test || known->block != detour->from || ir_next_with(known, WRITES)))
        return false;
    EACH (i, value->args)
        if (!would_be(detour, ARG(value, i), ARG(known, i), depth - 1))
            return false;
    return note_load(detour, value);
}

static bool only_tests(const Block *block) {
    for (const Value *value = block->first; value != block->last; value = value->next)
        if (ir_has_effect(value) || op_is(value->op, TRAPS))
            return false;
    return block->last->position - block->first->position < 64 && ir_test_of(block);
}

static Opcode relation_for(const Block *block, const Edge *edge) {
    Opcode op = ARG(block->last, 0)->op;
    return edge == block->edges.items ? op : op_negated(op);
}

static bool asks_the_same(Detour *detour, const Edge *edge, const Edge *onward) {
    const Block *from = detour->from, *test = detour->test;
    const Value *settled = ir_test_of(from), *asked = ARG(test->last, 0);
    return settled && !class_is_float(ARG(settled, 0)->cls) &&
           relation_for(from, edge) == relation_for(test, onward) &&
           would_be(detour, ARG(asked, 0), ARG(settled, 0), DEEPEST) &&
           would_be(detour, ARG(asked, 1), ARG(settled, 1), DEEPEST);
}

static bool goes_onward_with(const Block *test, const Edge *onward, const Value *flag) {
    return flag->op == OP_CONST &&
           op_holds(relation_for(test, onward), (int32_t)flag->imm, (int32_t)ARG(ARG(test->last, 0), 1)->imm);
}

/* The test is of a flag, and the jump gives it a constant. If nothing else reads the flag, the compiler
 * dropped that assignment, so any that sends the test the right way will do. */
static bool sets_the_flag(Detour *detour, const Edge *onward) {
    const Block *test = detour->test;
    const Value *asked = ARG(test->last, 0), *flag = ARG(asked, 0);
    if (flag->op != OP_PARAM || flag->block != test || flag->cls != CLASS_I32 ||
        ARG(asked, 1)->op != OP_CONST)
        return false;
    Value **given = &detour->given[ir_param_index(flag)];
    for (int i = 0; detour->causes_goto && !*given && i < test->preds.count; i++) {
        Value *other = ir_incoming(flag, test->preds.items[i]);
        if (goes_onward_with(test, onward, other))
            *given = detour->invented = other;
    }
    return *given && goes_onward_with(test, onward, *given);
}

static bool leads_the_same_way(Detour *detour, const Edge *edge) {
    const Block *test = detour->test;
    const Edge *onward = ir_edge_to(test, edge->to);
    if (!asks_the_same(detour, edge, onward)) {
        memset(detour->given, 0, sizeof(Value *) * (size_t)test->params.count);
        detour->tests_flag = true;
        detour->repeated_loads = 0;
    }
    EACH (i, edge->args)
        if (!would_be(detour, onward->args.items[i], edge->args.items[i], DEEPEST))
            return false;
    if (detour->tests_flag && !sets_the_flag(detour, onward))
        return false;
    EACH_OP (value, test)
        if (value->op == OP_LOAD &&
            !(detour->repeated_loads >> (value->position - test->first->position) & 1))
            return false;
    return true;
}

/* What the test needs to go its other way: a value that all its other ways in agree on, or else nothing. */
static Value *idle_argument(Function *function, const Detour *detour, int index) {
    const Value *param = detour->test->params.items[index];
    EACH (i, detour->test->preds) {
        Value *value = ir_incoming(param, detour->test->preds.items[i]);
        if (ir_dominates(value->block, detour->from) && value->home == param->home)
            return value;
    }
    return ir_insert_before(detour->from->last, ir_value(function, OP_UNDEF, param->cls, NULL, NULL));
}

static void lead_to_test(Function *function, const Detour *detour, Block *from, int index) {
    Values args = {0};
    EACH (i, detour->test->params)
        PUSH(function->arena, args, detour->given[i] ? detour->given[i] : idle_argument(function, detour, i));
    from->edges.items[index] = (Edge){.to = detour->test, .args = args};
    EACH (i, args)
        if (args.items[i] == detour->invented &&
            ARG(ARG(detour->test->last, 0), 0) == detour->test->params.items[i])
            args.items[i] = ir_insert_before(ir_edge_block(function, from, index)->last,
                                             ir_clone(function, detour->invented));
}

static bool is_used_from(const Value *value, const Block *test) {
    EACH_USE (use, value)
        if (use->user->block->rpo >= test->rpo)
            return true;
    return false;
}

/* Whether the new way passes each block that makes a value for the test, or for what follows it. */
static bool has_its_values(const Block *test, const Block *from) {
    for (const Block *passed = test->idom; !ir_dominates(passed, from); passed = passed->idom)
        EACH_VALUE (value, passed)
            if (is_used_from(value, test))
                return false;
    return true;
}

static bool causes_goto(const Gotos *gotos, const Block *test) {
    EACH (i, *gotos)
        if (gotos->items[i].to->block == test || ir_edge_to(test, gotos->items[i].to->block))
            return true;
    return false;
}

GATES(threaded_jump_table, "threaded-jump", Detour, detour) {
    SITE_AT(detour->from->last->at);
    DOUBT("causes-a-goto", "the jump nests well as it is", !detour->causes_goto);
}

static bool unthread_edge(Lift *lift, Function *function, const Gotos *gotos, Block *from, int index) {
    Edge *edge = &from->edges.items[index];
    EACH (p, edge->to->preds) {
        Block *test = edge->to->preds.items[p];
        if (test->rpo <= from->rpo || test->preds.count < 2 || !only_tests(test) ||
            !has_its_values(test, from) || (test->loop && !ir_loop_contains(test->loop, from)))
            continue;
        Detour detour = {from, test, NEW_ARRAY(lift->arena, Value *, test->params.count),
                         .causes_goto = causes_goto(gotos, test)};
        if (!leads_the_same_way(&detour, edge))
            continue;
        Site site = site_over(&threaded_jump, from->last->at, 2, MIN(from->at, test->at), test->last->at);
        site.part = (uint32_t)index;
        if (!admits(lift, &threaded_jump_table, &detour, site))
            return false;
        lead_to_test(function, &detour, from, index);
        return true;
    }
    return false;
}

bool unthread_jump(Lift *lift, Function *function, const Gotos *gotos) {
    EACH_BLOCK (block, function)
        for (int e = 0; e < block->edges.count && block->last->op != OP_SWITCH; e++)
            if (unthread_edge(lift, function, gotos, block, e)) {
                ir_analyse(function);
                return true;
            }
    return false;
}
