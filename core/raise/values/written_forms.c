/* Reads what an unoptimising compiler's idle moves and choice of registers say about how an operation was
 * written, before the moves are dropped. */
#include "ir/bits.h"
#include "ir/lift.h"
#include "object/function.h"
#include "ssa/lifter.h"

static bool is_built_constant(Value *value) {
    value = ir_source(value);
    return value->op == OP_CONST || (value->op == OP_SHL && ARG(value, 0)->op == OP_CONST);
}

static bool is_cleared(Value *value) {
    value = ir_source(value);
    return value->op == OP_AND && ir_is_const(ARG(value, 1), 0);
}

/* Whether every instruction from one value to another goes into the second. */
static bool follows_at_once(const Value *first, const Value *last) {
    if (first->block != last->block || first->position > last->position || first->op == OP_PARAM)
        return false;
    for (const Value *value = first; value != last; value = value->next)
        if (value->next->at > value->at + 2 || op_is(value->next->op, READS | WRITES))
            return false;
    return true;
}

/* `p[1]` is added as soon as p is read. A member too far for a displacement is added last, after a dead
 * move. */
static bool steps_pointer(const Value *access) {
    Value *sum = ARG(access, 0);
    /* A signed load takes its displacement from a register. */
    bool is_indexed = sum->op == OP_ADD && sum->home == HOME_NONE && ARG(sum, 1)->op == OP_CONST;
    bool is_displaced = is_indexed ? ARG(sum, 1)->imm : access->imm;
    sum = is_indexed ? ARG(sum, 0) : sum;
    if (sum->op != OP_ADD || sum->home == HOME_NONE || !is_built_constant(ARG(sum, 1)))
        return false;
    const Value *base = ir_source(ARG(sum, 0));
    return !op_is(base->op, LEAF) && (is_displaced || follows_at_once(base, sum));
}

/* The value that is stored, behind the masking of a member. */
static const Value *stored_by(const Value *store) {
    Value *value = ir_source(ARG(store, 1));
    for (int side = 0; side < 2 && value->op == OP_OR; side++)
        if (is_cleared(ARG(value, side)))
            return ARG(value, !side);
    return ARG(store, 1);
}

/* `x + 16 == 0` in one instruction is `x == -16`. */
static void compare_with_negative(Function *function, Value *test) {
    const Value *sum = ARG(test, 0);
    if (sum->op == OP_ADD && sum->home == HOME_NONE && sum->at == test->at && ir_is_const(ARG(test, 1), 0))
        ir_become(function, test, test->op, ARG(sum, 0), ir_emit(function, test, OP_NEG, ARG(sum, 1), NULL));
}

/* A copy into a narrow local of the same width needs no move, unless it is from a bitfield of a wider type.
 */
static void read_whole_field(const Value *store) {
    Value *load = ir_source(ARG(store, 1));
    if (ir_source(ARG(store, 0))->op != OP_FRAME || store->imm || load->op != OP_LOAD ||
        load->use_count > 1 || load->width != 2 || store->width != 2 ||
        ir_source(ARG(load, 0))->op == OP_FRAME || load->is_signed)
        return;
    load->bit_size = 16;
    load->form |= FORM_CONVERTED;
}

static void read_conversion(Value *value) {
    int32_t count = 0;
    if (value->op == OP_STORE && stored_by(value)->op == OP_COPY &&
        stored_by(value)->previous == ARG(stored_by(value), 0))
        value->form |= FORM_CONVERTED;
    if (value->op == OP_STORE && value->form & FORM_CONVERTED)
        read_whole_field(value);
    if (!ir_is_op_const(value, OP_SHL, &count) || (count != 16 && count != 24) ||
        ARG(value, 0)->op != OP_COPY || ARG(value, 0)->at + 2 != value->at)
        return;
    Value *source = ir_source(ARG(value, 0));
    /* Of a bitfield, the unit that two shifts take it from. */
    if ((source->op == OP_SHR || source->op == OP_SAR) && ARG(source, 0)->op == OP_SHL)
        source = ARG(ARG(source, 0), 0);
    source->form |= FORM_CONVERTED;
}

/* The move ahead of such a shift is a conversion. */
static bool goes_into_or(const Value *value) {
    const Value *user = value->uses ? value->uses->user : value;
    return user->op == OP_OR || (user->op == OP_COPY && goes_into_or(user));
}

static bool negates_copy(const Value *value) {
    bool negates = value->op == OP_NEG ||
                   (value->op == OP_SUB && ir_is_const(ARG(value, 0), 0) && ARG(value, 0)->home == HOME_NONE);
    return negates && LAST(value->args)->op == OP_COPY && ARG(LAST(value->args), 0)->op == OP_LOAD &&
           (ARG(LAST(value->args), 0)->is_signed || ARG(LAST(value->args), 0)->width == 4);
}

/* The value of an assignment is read through the address that was stored to. A forwarded value stands at its
 * store's offset too. */
static bool reads_back(const Value *load) {
    const Value *store = load->previous;
    return store && store->op == OP_STORE && ARG(store, 0) == ARG(load, 0) && store->imm == load->imm;
}

/* Whether the statement that ends in a store has a read that nothing uses, or starts with an instruction
 * that left no operation. */
static bool starts_with_dead_work(const Value *store) {
    const Value *first = store;
    for (; first->previous && !op_is(first->previous->op, WRITES); first = first->previous)
        if (first->previous->is_volatile)
            return true;
    const Value *before = first->previous;
    return first->at > (before ? before->at + (before->op == OP_CALL ? 4 : 2) : store->block->at);
}

/* Whether the upper half of an address is set ahead of the store, and its lower half comes after. */
static bool is_overlapped(const LbFunction *code, const Value *store) {
    int waiting = 0;
    for (int i = 0; code && i < code->refs.count && code->refs.items[i].offset <= store->at; i++)
        waiting = MAX(0, waiting + (code->refs.items[i].part == LB_PART_HIGH) -
                             (code->refs.items[i].part == LB_PART_LOW));
    return waiting > 0;
}

/* A narrow result is extended on its way to another call. A cast would move it first. */
static void read_narrow_result(const Lift *lift, Value *call) {
    Value *last = call->use_count == 1 && !call->uses->param ? call->uses->user : call;
    int32_t constant = 0;
    bool is_signed = ir_is_op_const(last, OP_SHL, &constant) && (constant == 16 || constant == 24) &&
                     last->use_count == 1 && last->uses->user->op == OP_SAR &&
                     ir_is_const(ARG(last->uses->user, 1), constant);
    if (!is_signed && !(ir_is_op_const(last, OP_AND, &constant) && (constant == 0xff || constant == 0xffff)))
        return;
    last = is_signed ? last->uses->user : last;
    if (!last->use_count || (register_use(lift, last->home) == HOLDS_EXPRESSIONS &&
                             last->uses->user->op != OP_CALL && last->uses->user->op != OP_COPY))
        return;
    call->width = constant == 24 || constant == 0xff ? 1 : 2;
    call->is_signed = is_signed;
    ir_replace(last, call);
}

static void read_form(const Lift *lift, Function *function, Value *value) {
    int32_t count = 0;
    if (behaves(lift, BEHAVIOUR_COPIES_BEFORE_SCALING) && ir_is_op_const(value, OP_SHL, &count) &&
        count < 16 && ARG(value, 0)->op == OP_COPY && !goes_into_or(value))
        value->form |= FORM_PRODUCT;
    if (behaves(lift, BEHAVIOUR_COPIES_TO_CONVERT))
        read_conversion(value);
    if (behaves(lift, BEHAVIOUR_COPIES_BEFORE_SCALING) && negates_copy(value))
        ir_become(function, value, OP_MUL, LAST(value->args), ir_emit_const(function, value, -1));
    if (behaves(lift, BEHAVIOUR_STEPS_TAKE_ADDRESS) && value->op == OP_STORE &&
        ARG(value, 0)->home != HOME_NONE && !starts_with_dead_work(value))
        value->form |= FORM_NO_STEP;
    if (behaves(lift, BEHAVIOUR_REUSES_WITHIN_STATEMENT) && value->op == OP_STORE &&
        is_overlapped(lift->request->function, value))
        value->form |= FORM_OVERLAPPED;
    if (behaves(lift, BEHAVIOUR_TEMPORARIES_TAKE_SLOTS) && value->op == OP_CALL)
        read_narrow_result(lift, value);
    if (behaves(lift, BEHAVIOUR_LOADS_ARRAY_ADDRESS) && ir_is_op_const(value, OP_SHL, &count) && count < 12 &&
        value->use_count == 1 && value->uses->user->op == OP_ADD && value->uses->user->home != value->home)
        value->form |= FORM_PRODUCT;
    if (value->op == OP_LOAD && reads_back(value))
        value->at = value->previous->at;
    if (value->op == OP_STORE && ARG(value, 1)->op == OP_BITCAST && ARG(ARG(value, 1), 0)->op == OP_CONVERT) {
        ARG(value, 1) = ARG(ARG(value, 1), 0);
    }
    if (value->op == OP_EQ || value->op == OP_NE)
        compare_with_negative(function, value);
    if (behaves(lift, BEHAVIOUR_ADDS_POINTER_STEPS) && ir_is_access(value) && steps_pointer(value))
        value->form |= FORM_POINTER_STEP;
    if (behaves(lift, BEHAVIOUR_LOADS_ARRAY_ADDRESS) && ir_is_access(value) && ir_is_object(ARG(value, 0)) &&
        ARG(value, 0)->home != HOME_NONE)
        value->form |= FORM_ELEMENT;
}

static void read_forms(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_NEVER_COMBINES))
        return;
    EACH_OPERATION (value, function)
        read_form(lift, function, value);
}

const Pass written_forms_pass = {"written-forms", "notes products, pointer steps and subscripts", read_forms};
