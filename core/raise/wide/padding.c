/* A 64-bit argument starts at an even word, and may skip one to get there. That word is no argument. */
#include "raise/common/pattern.h"
#include "raise/wide/signatures.h"

const Variation padding_variation = {
    "padding", "the word ahead of a 64-bit value was skipped, or was an argument", 50, GUESS};

static bool is_left_over(const Value *word, const Value *next) {
    const Value *whole = word->op == OP_LOW || word->op == OP_HIGH ? operand(word, 0) : NULL;
    return word->op == OP_UNDEF || whole == next || (whole && whole->op == OP_BITCAST);
}

GATES(padding_table, "padding", Argument, word) {
    SITE_AT(word->call->at);
    DOUBT("left-over", "what lies there may be meant, and to pass it does no harm",
          !is_left_over(operand(word->call, word->index), operand(word->call, word->index + 1)));
}

static void unpad_call(Lift *lift, Function *function, Value *call) {
    int skipped = !call->symbol;
    for (int i = call->args.count - 2; i > skipped; i--) {
        Values arguments = {call->args.items + skipped, call->args.count - skipped, 0};
        if (i - skipped < call->imm - 1 || !is_padding(lift, &arguments, i - skipped) ||
            !is_open_argument(lift, function, call, i))
            continue;
        Site site = {&padding_variation, call->at, (uint32_t)i, 2, 0, 0, call->at};
        if (!refuses(lift, &padding_table, &(Argument){call, i}) || choose(lift, site))
            REMOVE_AT(call->args, i);
    }
}

static void unpad(Lift *lift, Function *function) {
    Values *params = &function->blocks.items[0]->params;
    EACH_OPERATION (value, function)
        if (value->op == OP_CALL)
            unpad_call(lift, function, value);
    ir_analyse_if_changed(function);
    for (int i = params->count - 2; i > 0; i--)
        if (!params->items[i]->use_count && is_padding(lift, params, i) &&
            is_open_parameter(lift, function, i) &&
            !choose_for(lift, &padding_variation, params->items[i], 2))
            REMOVE_AT(*params, i);
}

const Pass padding_pass = {"padding", "drops the words that 64-bit arguments skip", unpad};
