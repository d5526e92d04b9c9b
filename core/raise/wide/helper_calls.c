/* 64-bit and float helper calls become operations, between pairs and bitcasts that later passes
 * remove. A call that is refused stays a call, which is still correct C. */
#include "ir/lift.h"

#include "ir/helpers.h"
#include "raise/common/pattern.h"
#include "raise/wide/signatures.h"

typedef struct {
    const Helper *helper;
    Value *call;
} HelperCall;

/* How many arguments from `index` on make one operand; 0 if they don't. */
static int arguments_for(const Value *call, int index, Class cls) {
    if (index >= call->args.count)
        return 0;
    Class given = call->args.items[index]->cls;
    if (class_size(given) == class_size(cls))
        return !class_is_float(given) || given == cls;
    return given == CLASS_I32 && arguments_for(call, index + 1, CLASS_I32) ? 2 : 0;
}

static bool fits_helper(const HelperCall *use) {
    int taken = arguments_for(use->call, 0, use->helper->first);
    return taken && (!use->helper->second || arguments_for(use->call, taken, use->helper->second)) &&
           class_size(use->call->cls) <= class_size(use->helper->result);
}

/* The user's comparison as one with 0, or OP_COUNT. */
static Opcode test_against_zero(const Value *user) {
    if (!op_is(user->op, COMPARES) || op_is(user->op, UNSIGNED) || operand(user, 1)->op != OP_CONST)
        return OP_COUNT;
    int64_t limit = operand(user, 1)->imm;
    if (limit == -1 && (user->op == OP_LE || user->op == OP_GT))
        return user->op == OP_LE ? OP_LT : OP_GE;
    if (limit == 1 && (user->op == OP_LT || user->op == OP_GE))
        return user->op == OP_LT ? OP_LE : OP_GT;
    return limit ? OP_COUNT : user->op;
}

static bool reads_more_than_the_answer(const HelperCall *use) {
    if (use->helper->kind == HELPER_ORDERS)
        EACH_USE (result, use->call)
            if (test_against_zero(result->user) != use->helper->op &&
                test_against_zero(result->user) != op_negated(use->helper->op))
                return true;
    return false;
}

GATES(helper_table, "helper-call", HelperCall, use) {
    SITE_AT(use->call->at);
    SOUND_GATE("tested-as-documented", "a comparison helper's result means only what its own test reads",
               reads_more_than_the_answer(use));
}

static Value *take_operand(Function *function, Value *call, int *index, Class cls) {
    Value *const *words = call->args.items + *index, *value = words[0];
    int taken = arguments_for(call, *index, cls);
    *index += taken;
    if (taken == 2)
        value = emit_as(function, call, OP_PAIR, CLASS_I64, words[function->big_endian],
                        words[!function->big_endian]);
    return value->cls == cls ? value : emit_as(function, call, OP_BITCAST, cls, value, NULL);
}

static Value *emit_operation(Function *function, const Helper *helper, Value *call) {
    int index = 0;
    Value *a = take_operand(function, call, &index, helper->first), *b = NULL;
    if (helper->second == CLASS_I64 && op_is_shift(helper->op))
        b = emit_as(function, call, OP_LOW, CLASS_I32, take_operand(function, call, &index, CLASS_I64), NULL);
    else if (helper->second)
        b = take_operand(function, call, &index, helper->second);
    Value *result = emit_as(function, call, helper->op, helper->result, a, b);
    result->is_signed = helper->op == OP_CONVERT && helper->kind != HELPER_UNSIGNED &&
                        class_is_float(helper->first) != class_is_float(helper->result);
    result->home = call->home;
    return result;
}

/* The result in the class that the call was read in. */
static Value *as_returned(Function *function, Value *call, Value *result) {
    if (result->cls != call->cls && class_size(result->cls) == class_size(call->cls))
        return emit_as(function, call, OP_BITCAST, call->cls, result, NULL);
    if (result->cls == call->cls)
        return result;
    if (result->cls == CLASS_F64)
        result = emit_as(function, call, OP_BITCAST, CLASS_I64, result, NULL);
    return emit_as(function, call, function->big_endian ? OP_HIGH : OP_LOW, CLASS_I32, result, NULL);
}

static void become_negated_test(Function *function, Value *value, Value *test) {
    if (op_is(test->op, COMMUTES))
        ir_become(function, value, op_negated(test->op), test->args.items[0], test->args.items[1]);
    else
        become_with_constant(function, value, OP_EQ, test, 0);
}

static void raise_call(Function *function, const Helper *helper, Value *call) {
    Value *result = emit_operation(function, helper, call);
    Opcode holds = helper->kind == HELPER_ORDERS ? helper->op : OP_NE;
    if (op_is(helper->op, COMPARES))
        EACH_USE (use, call) {
            if (test_against_zero(use->user) == holds)
                ir_replace(use->user, result);
            else if (test_against_zero(use->user) == op_negated(holds))
                become_negated_test(function, use->user, result);
        }
    if (call->cls == CLASS_NONE)
        ir_remove(call);
    else
        ir_replace(call, as_returned(function, call, result));
}

static void raise_helper_calls(Lift *lift, Function *function) {
    EACH_OPERATION (value, function) {
        HelperCall site = {value->op == OP_CALL ? helper_find(callee_name(value)) : NULL, value};
        if (site.helper && fits_helper(&site) && !refuses(lift, &helper_table, &site))
            raise_call(function, site.helper, value);
    }
}

const Pass helper_calls_pass = {"helper-calls", "turns calls of 64-bit and float helpers into operations",
                                raise_helper_calls};
