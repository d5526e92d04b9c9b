/* Judging from the code which of the values that a call or a return might pass it really does. A compiler
 * writes no register in vain, so a value that nothing else reads was written to be passed. */
#include "ssa/origins.h"

enum { CARRY_DEPTH = 3 };

typedef enum { NO, UNLIKELY, LIKELY, YES } Verdict;

/* The last operation before a call that reads the value, within the call's block. */
static const Value *last_reader(const Judge *judge, const Value *call, const Value *value) {
    const Value *last = NULL;
    EACH_USE (use, value)
        if (use->user->block == call->block && use->user->position < call->position &&
            !is_open_use(judge, use) && !is_other_result(use->user))
            last = use->user;
    return last;
}

/* Compilers hand out scratch registers in order, shortest life first. So where a later register went to a
 * shorter life while this one held its value, the value was being kept for something. */
static bool was_spared(const Value *call, const Value *value, const Value *reader, const Registers *bank) {
    const Value *from =
        reader->op == OP_STORE && reader->args.items[0] == value ? reader->args.items[1] : reader;
    if (from->block != call->block || from->position < value->position || from->op == OP_PARAM)
        from = reader;
    for (; from != call; from = from->next)
        if (from->op != OP_UNDEF && !is_other_result(from) && registers_find(bank, from->home) > 0)
            return true;
    return false;
}

/* As in `if (p) free(p)`. */
static bool is_known_pointer(const Value *call, const Value *value) {
    const Block *block = call->block, *from = block->preds.count == 1 ? block->preds.items[0] : NULL;
    if (!from || from->last->op != OP_BRANCH || value->op != OP_LOAD || value->width != 4)
        return false;
    const Value *test = from->last->args.items[0];
    bool is_taken = from->edges.items[0].to == block;
    return test->op == (is_taken ? OP_NE : OP_EQ) && test->args.items[0] == value &&
           ir_is_const(test->args.items[1], 0);
}

/* A parameter that the function is known to have, still where it arrived. */
static bool is_parameter_kept(const Judge *judge, const Value *value, const Registers *bank) {
    const Values *params = &judge->draft->function->blocks.items[0]->params;
    if (judge->origins[value->id] != FROM_PARAMETER)
        return false;
    EACH (i, *params)
        if (judge->is_read[params->items[i]->id] &&
            registers_find(bank, params->items[i]->home) >= registers_find(bank, value->home))
            return true;
    return false;
}

/* The first draft has no objects yet, and keeps a constant added to an address as a sum. */
static bool is_local_address(const Judge *judge, const Value *value) {
    if (judge->draft->layout)
        return value->op == OP_FRAME && value->object && value->imm >= 0 && value->imm < value->object->size;
    while (value->op == OP_ADD && value->args.items[1]->op == OP_CONST)
        value = value->args.items[0];
    return value->op == OP_FRAME && value->imm + judge->draft->flow->bottom < 0;
}

/* Whether a value that was needed for something else is probably the first argument too. */
static bool seems_first(const Judge *judge, const Value *call, const Value *value, const Registers *bank) {
    if (judge->origins[value->id] & FROM_ACCUMULATOR || is_local_address(judge, value) ||
        is_parameter_kept(judge, value, bank))
        return true;
    const Value *reader = last_reader(judge, call, value);
    return reader ? was_spared(call, value, reader, bank) : is_known_pointer(call, value);
}

/* The same for one that follows a likely argument. */
static bool seems_next(const Judge *judge, const Value *previous, const Value *value, const Registers *bank) {
    return is_local_address(judge, value) ||
           (is_parameter_kept(judge, previous, bank) && is_parameter_kept(judge, value, bank));
}

/* Under o32 a first parameter that is a word leaves the float registers without any. */
static bool leads_with_a_word(const Judge *judge) {
    const Convention *convention = judge->draft->flow->convention;
    const Values *params = &judge->draft->function->blocks.items[0]->params;
    EACH (i, *params)
        if (params->items[i]->home == convention->arguments.items[0] && judge->is_read[params->items[i]->id])
            return convention->floats_take_words;
    return false;
}

/* With every local in its slot, an argument is never a value that was needed for something else. */
static bool computes_afresh(const Judge *judge) {
    return judge->draft->layout && judge->draft->layout->is_whole;
}

static Verdict judge_argument(const Judge *judge, const Value *call, const Value *value,
                              const Registers *bank) {
    unsigned origins = judge->origins[value->id];
    if (origins & FROM_PARAMETER && bank == &judge->draft->flow->convention->float_arguments &&
        leads_with_a_word(judge))
        return NO;
    if (origins & (FROM_NOWHERE | FROM_OTHER_RESULT))
        return origins == FROM_OTHER_RESULT && class_is_float(value->cls) ? UNLIKELY : NO;
    if (origins & FROM_WRITE)
        return YES;
    if (origins & (FROM_SHARED | FROM_IDLE_READ | FROM_HELPER))
        return LIKELY;
    return value->home == bank->items[0] && !computes_afresh(judge) && seems_first(judge, call, value, bank)
               ? LIKELY
               : UNLIKELY;
}

/* An argument that is passed implies all before it, and one that is not rules out all after it. */
static Range judge_bank(const Judge *judge, const Value *call, Value *const *values, int first, int count,
                        const Registers *bank) {
    Range range = {first, first, first};
    for (int i = 0; i < count; i++) {
        Verdict verdict = judge_argument(judge, call, values[i], bank);
        bool follows = range.most == first + i;
        if (first + i >= bank->count && verdict == LIKELY)
            verdict = YES;
        if (verdict == UNLIKELY && i && range.likeliest == first + i && !computes_afresh(judge) &&
            seems_next(judge, values[i - 1], values[i], bank))
            verdict = LIKELY;
        if (verdict == YES)
            range.least = first + i + 1;
        if (verdict == YES || (verdict == LIKELY && follows))
            range.likeliest = first + i + 1;
        if (verdict == YES || (verdict != NO && follows))
            range.most = first + i + 1;
    }
    return range;
}

static void raise_least(Range *range, int least) {
    range->least = MAX(range->least, least);
    range->likeliest = MAX(range->likeliest, range->least);
    range->most = MAX(range->most, range->least);
}

/* Under o32 floats take the place of the first words, so they end where a word was written for the call. */
static void leave_written_words(const Judge *judge, OpenCall *open) {
    Value *const *words = ITEMS_FROM(open->call->args, open->certain);
    int count = 0, covered = 0;
    for (bool is_free = true; count < open->floats.most; count++) {
        int end = words[open->word_count + count]->cls == CLASS_F64 ? covered + covered % 2 + 2 : covered + 1;
        for (; covered < end; covered++)
            is_free &= covered >= open->word_count || !(judge->origins[words[covered]->id] & FROM_WRITE);
        if (!is_free)
            break;
    }
    open->floats.most = MAX(count, open->floats.least);
    open->floats.likeliest = MIN(open->floats.likeliest, open->floats.most);
}

static void judge_call(const Judge *judge, OpenCall *open) {
    const Convention *convention = judge->draft->flow->convention;
    Value *const *words = ITEMS_FROM(open->call->args, open->certain);
    open->words =
        judge_bank(judge, open->call, words, open->first_word, open->word_count, &convention->arguments);
    open->floats = judge_bank(judge, open->call, words + open->word_count, open->first_float,
                              open->float_count, &convention->float_arguments);
    if (convention->floats_take_words && !open->first_word && !open->first_float)
        leave_written_words(judge, open);
}

/* A callee may read a last argument only in some cases, and a caller may leave it out in the others. */
static int count_defined_words(const Judge *judge, const OpenCall *open) {
    Value *const *words = ITEMS_FROM(open->call->args, open->certain);
    int count = open->known_words;
    while (count > open->words.least &&
           judge->origins[words[count - open->first_word - 1]->id] & FROM_NOWHERE)
        count--;
    return count;
}

/* By symbol: the words that the callee reads, less any that some call here shows it can do without. */
static int *count_needed_words(const Judge *judge) {
    const Draft *draft = judge->draft;
    int *needed = NEW_ARRAY(judge->arena, int, draft->function->symbols.count);
    EACH (i, draft->function->symbols)
        needed[i] = MAX_ARGUMENT_WORDS;
    EACH (i, draft->calls) {
        const OpenCall *open = &draft->calls.items[i];
        int count = count_defined_words(judge, open);
        if (open->known_words >= 0)
            needed[open->call->symbol->id] = MIN(needed[open->call->symbol->id], count);
    }
    return needed;
}

static void apply_signature(OpenCall *open, int needed) {
    int shown = MIN(open->words.likeliest, open->known_words);
    raise_least(&open->words, MAX(needed, shown));
    open->words.most = open->words.likeliest;
    open->words.likeliest = open->words.least;
}

static Range common_range(Range a, Range b) {
    Range range = {MAX(a.least, b.least), MAX(a.likeliest, b.likeliest), MIN(a.most, b.most)};
    range.likeliest = MIN(range.likeliest, range.most);
    return range;
}

static bool same_callee(const OpenCall *a, const OpenCall *b) {
    return a->call->symbol && a->call->symbol == b->call->symbol;
}

/* Calls to one function share a choice if one count suits them all. */
static void share_choice(Draft *draft, int first) {
    OpenCall *calls = draft->calls.items, shared = calls[first];
    for (int i = first + 1; i < draft->calls.count; i++)
        if (same_callee(&calls[first], &calls[i])) {
            shared.words = common_range(shared.words, calls[i].words);
            shared.floats = common_range(shared.floats, calls[i].floats);
            shared.last_at = MAX(shared.last_at, calls[i].call->at);
        }
    if (shared.words.least > shared.words.most || shared.floats.least > shared.floats.most ||
        shared.first_word)
        return;
    calls[first] = shared;
    for (int i = first + 1; i < draft->calls.count; i++)
        if (same_callee(&calls[first], &calls[i])) {
            calls[i].leader = first;
            calls[i].words = shared.words;
            calls[i].floats = shared.floats;
        }
}

static void judge_calls(const Judge *judge) {
    Draft *draft = judge->draft;
    bool *is_met = NEW_ARRAY(judge->arena, bool, draft->function->symbols.count);
    EACH (i, draft->calls) {
        OpenCall *open = &draft->calls.items[i];
        open->leader = i;
        open->last_at = open->call->at;
        judge_call(judge, open);
    }
    const int *needed = count_needed_words(judge);
    EACH (i, draft->calls)
        if (draft->calls.items[i].known_words >= 0)
            apply_signature(&draft->calls.items[i], needed[draft->calls.items[i].call->symbol->id]);
    EACH (i, draft->calls) {
        const Symbol *callee = draft->calls.items[i].call->symbol;
        if (callee && !is_met[callee->id]) {
            is_met[callee->id] = true;
            share_choice(draft, i);
        }
    }
}

/* With no store and no call, a loop that steps the result register can have no other purpose. */
static bool only_steps(const Function *function, int home) {
    bool is_stepped = false;
    EACH_BLOCK (block, function) {
        EACH_OP (value, block)
            if (op_is(value->op, WRITES))
                return false;
        EACH (i, block->params)
            is_stepped |= block->loop && block->loop->header == block && block->params.items[i]->home == home;
    }
    return is_stepped;
}

static Verdict judge_result(const Judge *judge, int operand) {
    unsigned origins = 0;
    int home = HOME_NONE;
    EACH (i, judge->draft->open_returns) {
        const Value *exit = judge->draft->open_returns.items[i];
        if (operand >= exit->args.count)
            return NO;
        origins |= judge->origins[exit->args.items[operand]->id];
        home = MAX(home, exit->args.items[operand]->home);
    }
    if (origins & (FROM_WRITE | FROM_ACCUMULATOR))
        return origins & FROM_NOWHERE ? LIKELY : YES;
    if (origins & (FROM_NOWHERE | FROM_OTHER_RESULT) ||
        (operand == RESULT_FLOAT && origins == FROM_PARAMETER))
        return NO;
    if ((operand == RESULT_SECOND && origins & FROM_HELPER) ||
        (operand == RESULT_FLOAT && origins & FROM_ACCUMULATOR))
        return YES;
    if (origins & FROM_SCRATCH && only_steps(judge->draft->function, home))
        return LIKELY;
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

static void judge_returns(const Judge *judge) {
    Draft *draft = judge->draft;
    Verdict word = judge_result(judge, RESULT_FIRST), real = judge_result(judge, RESULT_FLOAT);
    bool is_pair = word != NO && real != YES && judge_result(judge, RESULT_SECOND) == YES;
    Verdict verdicts[] = {[GIVES_NOTHING] = UNLIKELY,
                          [GIVES_WORD] = is_pair ? NO : word,
                          [GIVES_PAIR] = is_pair                   ? YES
                                         : may_return_a_sum(judge) ? word
                                                                   : NO,
                          [GIVES_FLOAT] = real};
    Verdict least = is_pair || word == YES || real == YES ? YES : UNLIKELY;
    for (Verdict verdict = YES; verdict >= least; verdict--)
        for (Gives gives = GIVES_NOTHING; gives <= GIVES_FLOAT; gives++)
            if (verdicts[gives] == verdict)
                draft->gives[draft->gives_count++] = gives;
}

void draft_weigh_evidence(Lift *lift, Draft *draft) {
    Judge judge = judge_origins(lift->arena, draft);
    judge_calls(&judge);
    if (draft->open_returns.count)
        judge_returns(&judge);
}
