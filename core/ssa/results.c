/* Judging from the code, and from its callers, what a function returns. */
#include "ir/query.h"
#include "ssa/origins.h"

enum { CARRY_DEPTH = 3 };

/* With no store and no call, a loop that steps the result register can have no other purpose. */
static bool only_steps(const Function *function, int home) {
    bool is_stepped = false;
    EACH_BLOCK (block, function) {
        EACH_OP (value, block)
            if (op_is(value->op, WRITES))
                return false;
        EACH (i, block->params)
            is_stepped |= ir_heads_loop(block) && block->params.items[i]->home == home;
    }
    return is_stepped;
}

static unsigned origins_of_result(const Judge *judge, int operand) {
    unsigned origins = 0;
    EACH (i, judge->draft->open_returns) {
        const Value *exit = judge->draft->open_returns.items[i];
        origins |= operand < exit->args.count ? judge->origins[exit->args.items[operand]->id] : FROM_NOWHERE;
    }
    return origins;
}

/* Whether nothing is put in the first result register for no other reader, but by a load. */
static bool only_loads_write(const Judge *judge) {
    int home = judge->draft->flow->convention->results.items[0];
    EACH_OPERATION (value, judge->draft->function)
        if (value->home == home &&
            judge->origins[value->id] & (FROM_WRITE | FROM_ACCUMULATOR | FROM_SHARED) && value->op != OP_LOAD)
            return false;
    return origins_of_result(judge, RESULT_FIRST) & (FROM_WRITE | FROM_SHARED | FROM_KNOWN_RESULT);
}

static Verdict judge_result(const Judge *judge, int operand) {
    const Convention *convention = judge->draft->flow->convention;
    unsigned origins = origins_of_result(judge, operand);
    int home =
        operand == RESULT_FLOAT ? convention->float_results.items[0] : convention->results.items[operand];
    /* IDO keeps variables and shared reads in the result registers, and renews some that nothing reads again.
     */
    bool is_everywhere = !(origins & (FROM_NOWHERE | FROM_SCRATCH | FROM_RESULT));
    if (behaves(judge->lift, BEHAVIOUR_SHARES_READS) && operand == RESULT_FIRST && !is_everywhere &&
        only_loads_write(judge))
        return UNLIKELY;
    if (origins & (FROM_WRITE | FROM_ACCUMULATOR))
        return origins & FROM_NOWHERE ? LIKELY : YES;
    if (origins & (FROM_NOWHERE | FROM_OTHER_RESULT) ||
        (operand == RESULT_FLOAT && origins == FROM_PARAMETER))
        return NO;
    if (operand == RESULT_SECOND && origins & FROM_HELPER)
        return YES;
    if (origins & FROM_SCRATCH && only_steps(judge->draft->function, home))
        return LIKELY;
    if (reaches_last_jump(judge->draft->flow))
        return UNLIKELY;
    return origins & (FROM_SHARED | FROM_KNOWN_RESULT | FROM_HELPER) ? LIKELY : UNLIKELY;
}

static bool takes_a_carry(const Value *word, int depth) {
    if (word->op == OP_LTU || word->op == OP_GEU || word->op == OP_MULH || word->op == OP_MULHU)
        return true;
    if (depth && (word->op == OP_ADD || word->op == OP_SUB || word->op == OP_COPY))
        EACH (i, word->args)
            if (takes_a_carry(word->args.items[i], depth - 1))
                return true;
    return false;
}

/* A 64-bit result that is also stored leaves no word unexplained, but its high word shows it. */
static bool may_return_a_sum(const Judge *judge) {
    const Value *exit = judge->draft->open_returns.items[0];
    const Value *high = exit->args.items[judge->draft->function->big_endian ? RESULT_FIRST : RESULT_SECOND];
    return !op_is(high->op, COMPARES) && takes_a_carry(high, CARRY_DEPTH) &&
           judge_result(judge, RESULT_SECOND) != NO;
}

/* What a caller reads is returned, if the function leaves anything there. */
static Gives taken_by_callers(const Judge *judge) {
    LbReturns taken = draft_callers(judge->draft).returns;
    /* What a function puts in the word register outweighs what its callees may have left in the float one. */
    if (taken >= LB_RETURNS_FLOAT && origins_of_result(judge, RESULT_FLOAT) == FROM_OTHER_RESULT &&
        judge_result(judge, RESULT_FIRST) == YES)
        return GIVES_NOTHING;
    if (taken >= LB_RETURNS_FLOAT)
        return origins_of_result(judge, RESULT_FLOAT) & FROM_NOWHERE ? GIVES_NOTHING : GIVES_FLOAT;
    if (taken < LB_RETURNS_WORD || origins_of_result(judge, RESULT_FIRST) == FROM_NOWHERE)
        return GIVES_NOTHING;
    return taken == LB_RETURNS_PAIR && !(origins_of_result(judge, RESULT_SECOND) & FROM_NOWHERE) ? GIVES_PAIR
                                                                                                 : GIVES_WORD;
}

void judge_returns(const Judge *judge) {
    Draft *draft = judge->draft;
    if (!draft->open_returns.count)
        return;
    Verdict word = judge_result(judge, RESULT_FIRST), real = judge_result(judge, RESULT_FLOAT);
    bool is_pair = word != NO && real != YES && judge_result(judge, RESULT_SECOND) == YES;
    Verdict verdicts[] = {[GIVES_NOTHING] = UNLIKELY,
                          [GIVES_WORD] = is_pair ? NO : word,
                          [GIVES_PAIR] = is_pair                   ? YES
                                         : may_return_a_sum(judge) ? word
                                                                   : NO,
                          [GIVES_FLOAT] = real};
    Verdict least = is_pair || word == YES || real == YES ? YES : UNLIKELY;
    draft->may_give_pair = word != NO && real != YES && judge_result(judge, RESULT_SECOND) != NO;
    Gives taken = taken_by_callers(judge);
    if (taken && !(taken == GIVES_WORD && is_pair)) {
        draft->gives[draft->gives_count++] = taken;
        verdicts[taken] = NO;
    }
    /* A word is more often left over in its register than a float is. */
    if (verdicts[GIVES_FLOAT] == YES && verdicts[GIVES_WORD] == YES &&
        origins_of_result(judge, RESULT_FLOAT) == FROM_WRITE) {
        draft->gives[draft->gives_count++] = GIVES_FLOAT;
        verdicts[GIVES_FLOAT] = NO;
    }
    for (Verdict verdict = YES; verdict >= least; verdict--)
        for (Gives gives = GIVES_NOTHING; gives <= GIVES_FLOAT; gives++)
            if (verdicts[gives] == verdict)
                draft->gives[draft->gives_count++] = gives;
}
