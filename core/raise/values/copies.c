/* Removes the register moves that the allocator made, and keeps those that were assignments. */
#include "ir/bits.h"
#include "ir/lift.h"

const Variation register_copy = {"register-copy", "a register move was an assignment to another local", 22,
                                 CLUTTER};

/* Whether the source's variable takes its next value while the copy is still needed, as in n--. */
static bool saves_old_value(const Value *copy) {
    const Value *source = ARG(copy, 0);
    if (!ir_feeds_param(source) && (source->op != OP_PARAM || ir_is_parameter(source)))
        return false;
    int last_use = 0;
    EACH_USE (use, copy)
        last_use = use->user->position;
    for (const Value *later = copy->next; later && later->position < last_use; later = later->next)
        if (later->home == source->home && ir_feeds_param(later))
            return true;
    return false;
}

static bool moves_parameter(const Value *value) {
    return value->op == OP_COPY && !value->block->index && ir_is_parameter(ARG(value, 0));
}

/* Parameters are moved to their registers in order, so one that is late went to a local. */
static bool is_out_of_turn(const Value *copy) {
    for (const Value *earlier = copy->previous; earlier && moves_parameter(copy); earlier = earlier->previous)
        if (moves_parameter(earlier) && ir_param_index(ARG(earlier, 0)) > ir_param_index(ARG(copy, 0)) &&
            copy->use_count > 1)
            return true;
    return false;
}

typedef struct {
    const Value *copy, *source;
    bool is_late;
} Move;

/* Moves that say nothing about the source. */
GATES(register_copy_table, "register-copy", Move, move) {
    SITE_AT(move->copy->at);
    GATE("not-of-a-leaf", "a constant or an address is only moved into place", op_is(move->source->op, LEAF));
    GATE("source-lives-on", "the value is only moved",
         !move->is_late && move->source->use_count < 2 && move->source->op != OP_COPY);
    GATE("serves-more-than-one", "it brings a value to where one instruction needs it",
         move->copy->use_count == 1 && move->copy->uses->user->block == move->copy->block);
    DOUBT("out-of-turn", "only a parameter that is moved late shows a local", !move->is_late);
}

/* A result that has to be made in one register and is at once moved to its variable's. */
static bool finishes_assignment(const Lift *lift, const Value *copy) {
    const Value *source = ARG(copy, 0);
    bool is_in_slot = source->op == OP_CALL && source->block == copy->block &&
                      !behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER);
    return (copy->previous == source || is_in_slot) && !ir_feeds_param(source) && !op_is(source->op, LEAF) &&
           (source->op == OP_CALL || source->op == OP_SHR || copy->home >= HOME_STACK);
}

static bool is_built_constant(const Value *value) {
    EACH (i, value->args)
        if (ARG(value, i)->op != OP_CONST)
            return false;
    return value->op == OP_CONST || value->op == OP_SHL || value->op == OP_NEG || value->op == OP_SUB;
}

static void note_copied_constant(const Lift *lift, const Value *copy) {
    Value *store = copy->uses->user;
    const Value *source = ARG(copy, 0);
    if (store->op == OP_STORE && store->width == 2 && ARG(store, 1) == copy && source->use_count == 1 &&
        copy->previous == source && is_built_constant(source) &&
        behaves(lift, BEHAVIOUR_COPIES_STORED_HALFWORDS))
        store->form |= FORM_POINTER_STEP;
}

/* The one value that every way to a join copies, or NULL. */
static Value *copied_by_all(const Value *param) {
    Value *common = NULL;
    EACH (i, param->block->preds) {
        const Block *pred = param->block->preds.items[i];
        Value *arrival = ir_incoming(param, pred);
        if (arrival->op != OP_COPY || pred->last->op == OP_SWITCH ||
            (common && ir_source(arrival) != common) ||
            (pred->edges.count == 2 && pred->edges.items[0].to == pred->edges.items[1].to))
            return NULL;
        common = ir_source(arrival);
    }
    return common;
}

/* Delay slots bring an argument into place on each way to the call. */
static void drop_joined_arguments(Function *function) {
    bool has_dropped = false;
    EACH_BLOCK (block, function)
        EACH (i, block->params) {
            Value *param = block->params.items[i];
            Value *source =
                param->use_count == 1 && param->uses->user->op == OP_CALL ? copied_by_all(param) : NULL;
            if (source && source->block != block && ir_dominates(source->block, block))
                ir_replace(param, source);
            has_dropped |= param->replacement != NULL;
        }
    if (has_dropped)
        ir_analyse(function);
}

/* Whether it only puts a variable where it is kept: a parameter in its register, or a spilled value back. The
 * assembler may go on reading the place that it came from. */
static bool only_places_variable(const Value *copy) {
    const Value *source = ARG(copy, 0);
    if (source->op == OP_COPY && source->spill)
        return true;
    if (!ir_is_parameter(source) || copy->block->index || copy->home >= HOME_STACK)
        return false;
    EACH_USE (use, source)
        if (use->user != copy && (use->param || use->user->op == OP_COPY || use->user->block->loop))
            return false;
    return true;
}

/* Moves that were assignments, whatever else is known of them. */
GATES(spare_copy_table, "spare-copy", Value, copy) {
    SITE_AT(copy->at);
    GATE("no-assignment", "it sets a variable, and is more than the last step of its value",
         ir_feeds_param(copy) && !finishes_assignment(lift, copy));
    GATE("no-old-value", "it saves a variable that takes its next value meanwhile",
         !ir_feeds_param(copy) && saves_old_value(copy));
}

static void propagate_copies(Lift *lift, Function *function) {
    bool *is_late = NEW_ARRAY(lift->arena, bool, function->value_count);
    EACH_OP (value, function->blocks.items[0])
        is_late[value->id] = behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && is_out_of_turn(value);
    if (!behaves(lift, BEHAVIOUR_NEVER_SCHEDULES))
        drop_joined_arguments(function);
    EACH_OPERATION (value, function) {
        /* A return remembers the register that it reads. */
        if (value->op == OP_RETURN && value->args.count)
            value->home = ARG(value, 0)->home;
        if (value->op == OP_COPY && value->spill) {
            ir_source(value)->spill = value->spill;
            ir_source(value)->spill_width = value->spill_width;
        }
        if (value->op == OP_COPY && ir_feeds_param(value) && behaves(lift, BEHAVIOUR_RESERVES_SLOTS) &&
            only_places_variable(value) && !choose_for(lift, &register_copy, value, 2)) {
            ir_replace(value, ARG(value, 0));
            continue;
        }
        if (value->op != OP_COPY || refuses(lift, &spare_copy_table, value))
            continue;
        if (ir_feeds_param(value)) {
            ARG(value, 0)->home = value->home;
            ir_replace(value, ARG(value, 0));
            continue;
        }
        Move move = {value, ARG(value, 0), is_late[value->id]};
        if (admits(lift, &register_copy_table, &move, site_for(&register_copy, value, 2)))
            continue;
        note_copied_constant(lift, value);
        Value *source = ARG(value, 0);
        /* A value that is only moved lives where it was moved to. */
        bool is_moved_on = source->op == OP_PARAM && !ir_is_parameter(source) &&
                           value->uses->user->op == OP_COPY && behaves(lift, BEHAVIOUR_EXPRESSION_REGISTERS);
        if (source->use_count == 1 && (value->use_count > 1 || value->home >= HOME_STACK || is_moved_on))
            ir_resolve(source)->home = value->home;
        ir_replace(value, source);
    }
}

const Pass copies_pass = {"copies", "drops the moves that are not assignments", propagate_copies};
