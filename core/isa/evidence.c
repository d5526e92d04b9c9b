/* Judging from the code which of the values that a call or a return might pass it really does. A compiler
 * writes no register in vain, so a value that nothing else reads was written to be passed. */
#include "isa/draft.h"

/* What reaches a register, over all paths. */
enum {
    FROM_NOWHERE = 1, /* nothing, or what a call clobbered */
    FROM_WRITE = 2,   /* a write that only this place can explain */
    FROM_SHARED = 4,  /* a write that only this or another open place can explain */
    FROM_SCRATCH = 8, /* a write that is also read */
    FROM_PARAMETER = 16,
    FROM_RESULT = 32, /* of a call, and not read */
    FROM_OTHER_RESULT = 64,
    FROM_IDLE_READ = 128 /* a load that nothing reads, beside a store to the same place */
};

typedef enum { NO, UNLIKELY, LIKELY, YES } Verdict;

typedef struct {
    Draft *draft;
    Arena *arena;
    int *certain;            /* by call or return: how many of its operands are certain, plus one; 0 if all */
    bool *is_read;           /* by value: a certain use reads it, if only through block parameters */
    const Value **open_user; /* by value: an open place that it reaches */
    bool *is_shared;         /* by value: it reaches more than one */
    uint8_t *origins;        /* by value */
} Judge;

static bool is_open_use(const Judge *judge, const Use *use) {
    int certain = judge->certain[use->user->id];
    return !use->param && certain && use->slot - use->user->args.items >= certain - 1;
}

static bool note_open_user(Judge *judge, const Value *value, const Value *user, bool is_shared) {
    const Value **known = &judge->open_user[value->id];
    is_shared |= user && *known && *known != user && !(user->op == OP_RETURN && (*known)->op == OP_RETURN);
    bool changed = (user && !*known) || (is_shared && !judge->is_shared[value->id]);
    *known = *known ? *known : user;
    judge->is_shared[value->id] |= is_shared;
    return changed;
}

static bool note_uses(Judge *judge, const Value *value) {
    bool changed = false, is_read = judge->is_read[value->id];
    EACH_USE (use, value) {
        if (use->param) {
            is_read |= judge->is_read[use->param->id];
            changed |= note_open_user(judge, value, judge->open_user[use->param->id],
                                      judge->is_shared[use->param->id]);
        } else if (is_open_use(judge, use)) {
            changed |= note_open_user(judge, value, use->user, false);
        } else {
            is_read |= !is_other_result(use->user);
        }
    }
    changed |= is_read != judge->is_read[value->id];
    judge->is_read[value->id] = is_read;
    return changed;
}

static void find_readers(Judge *judge) {
    const Function *function = judge->draft->function;
    EACH (i, judge->draft->may_go_unread)
        judge->is_read[ir_resolve(judge->draft->may_go_unread.items[i])->id] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = function->rpo.count - 1; i >= 0; i--)
            EACH (j, function->rpo.items[i]->params)
                changed |= note_uses(judge, function->rpo.items[i]->params.items[j]);
    }
    EACH_BLOCK (block, function)
        EACH_OP (value, block)
            note_uses(judge, value);
}

static bool is_call_result(const Value *value) {
    while (value->op == OP_LOW || value->op == OP_HIGH || value->op == OP_BITCAST)
        value = value->args.items[0];
    return value->op == OP_CALL;
}

static bool stores_where_loaded(const Value *store, const Value *load) {
    return store && store->op == OP_STORE && store->args.items[0] == load->args.items[0] &&
           store->imm == load->imm && store->width == load->width;
}

/* A device register is read back after a write, and old compilers read a volatile member before one. */
static bool is_idle_read(const Value *load) {
    return load->op == OP_LOAD &&
           (stores_where_loaded(load->next, load) ||
            (load->args.items[0]->op == OP_CONST && stores_where_loaded(load->previous, load)));
}

static uint8_t origin_of(const Judge *judge, const Value *value) {
    if (value->op == OP_UNDEF)
        return FROM_NOWHERE;
    if (judge->is_read[value->id])
        return FROM_SCRATCH;
    if (is_idle_read(value))
        return FROM_IDLE_READ;
    if (is_call_result(value))
        return is_other_result(value) ? FROM_OTHER_RESULT : FROM_RESULT;
    return judge->is_shared[value->id] ? FROM_SHARED : FROM_WRITE;
}

static bool pass_origins_on(Judge *judge, const Block *block) {
    bool changed = false;
    EACH (i, block->edges) {
        const Edge *edge = &block->edges.items[i];
        EACH (j, edge->args) {
            uint8_t *origins = &judge->origins[edge->to->params.items[j]->id];
            changed |= (judge->origins[edge->args.items[j]->id] & ~*origins) != 0;
            *origins |= judge->origins[edge->args.items[j]->id];
        }
    }
    return changed;
}

static void find_origins(Judge *judge) {
    const Function *function = judge->draft->function;
    const Values *params = &function->blocks.items[0]->params;
    EACH (i, *params)
        judge->origins[params->items[i]->id] = FROM_PARAMETER;
    EACH_BLOCK (block, function)
        EACH_OP (value, block)
            judge->origins[value->id] = origin_of(judge, value);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (i, function->rpo)
            changed |= pass_origins_on(judge, function->rpo.items[i]);
    }
}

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

/* A parameter that was copied or used, and is still where it arrived. */
static bool is_parameter_kept(const Judge *judge, const Value *call, const Value *value) {
    return judge->origins[value->id] == FROM_PARAMETER && last_reader(judge, call, value);
}

/* Whether a value that was needed for something else is probably the first argument too. */
static bool seems_first(const Judge *judge, const Value *call, const Value *value, const Registers *bank) {
    const Value *reader = last_reader(judge, call, value);
    if (!reader)
        return is_known_pointer(call, value);
    return is_parameter_kept(judge, call, value) || value->op == OP_FRAME ||
           was_spared(call, value, reader, bank);
}

static Verdict judge_argument(const Judge *judge, const Value *call, const Value *value,
                              const Registers *bank) {
    unsigned origins = judge->origins[value->id];
    if (origins & (FROM_NOWHERE | FROM_OTHER_RESULT))
        return origins == FROM_OTHER_RESULT && class_is_float(value->cls) ? UNLIKELY : NO;
    if (origins & FROM_WRITE)
        return YES;
    if (origins & (FROM_SHARED | FROM_IDLE_READ))
        return LIKELY;
    return value->home == bank->items[0] && seems_first(judge, call, value, bank) ? LIKELY : UNLIKELY;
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
        if (verdict == UNLIKELY && i && range.likeliest == first + i &&
            is_parameter_kept(judge, call, values[i - 1]) && is_parameter_kept(judge, call, values[i]))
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

static void judge_call(const Judge *judge, OpenCall *open) {
    const Convention *convention = judge->draft->flow->convention;
    Value *const *words = open->call->args.items + open->certain;
    open->words =
        judge_bank(judge, open->call, words, open->first_word, open->word_count, &convention->arguments);
    open->floats = judge_bank(judge, open->call, words + open->word_count, open->first_float,
                              open->float_count, &convention->float_arguments);
    if (open->known_words < 0)
        return;
    /* The callee may read a register that this caller leaves undefined. */
    int known = open->known_words;
    while (known > open->first_word && words[known - open->first_word - 1]->op == OP_UNDEF)
        known--;
    raise_least(&open->words, known);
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
    EACH (i, draft->calls) {
        const Symbol *callee = draft->calls.items[i].call->symbol;
        if (callee && !is_met[callee->id]) {
            is_met[callee->id] = true;
            share_choice(draft, i);
        }
    }
}

static Verdict judge_result(const Judge *judge, int operand) {
    unsigned origins = 0;
    EACH (i, judge->draft->open_returns) {
        const Value *exit = judge->draft->open_returns.items[i];
        if (operand >= exit->args.count)
            return NO;
        origins |= judge->origins[exit->args.items[operand]->id];
    }
    if (origins & FROM_WRITE)
        return origins & FROM_NOWHERE ? LIKELY : YES;
    if (origins & (FROM_NOWHERE | FROM_OTHER_RESULT))
        return NO;
    return origins & FROM_SHARED ? LIKELY : UNLIKELY;
}

static void judge_returns(const Judge *judge) {
    Gives *gives = judge->draft->gives;
    Verdict word = judge_result(judge, RESULT_FIRST), real = judge_result(judge, RESULT_FLOAT);
    Verdict verdict = MAX(word, real);
    Gives kind = real > word ? GIVES_FLOAT : GIVES_WORD;
    if (word != NO && real != YES && judge_result(judge, RESULT_SECOND) == YES) {
        kind = GIVES_PAIR;
        verdict = YES;
    }
    gives[0] = verdict >= LIKELY ? kind : GIVES_NOTHING;
    gives[1] = verdict == YES || verdict == UNLIKELY ? kind : GIVES_NOTHING;
}

/* Unread, a second result counts only where it is handed on beside the first. */
static void drop_stray_results(const Judge *judge) {
    EACH_BLOCK (block, judge->draft->function)
        EACH_OP (value, block) {
            if (!is_other_result(value) || value->op == OP_BITCAST || judge->is_read[value->id])
                continue;
            bool is_paired = false;
            EACH_USE (use, value)
                is_paired |=
                    !use->param && use->slot > use->user->args.items && use->slot[-1] == value->args.items[0];
            if (!is_paired)
                ir_become(judge->draft->function, value, OP_UNDEF, NULL, NULL);
        }
}

void draft_weigh_evidence(Lift *lift, Draft *draft) {
    int count = draft->function->value_count;
    Judge judge = {draft,
                   lift->arena,
                   NEW_ARRAY(lift->arena, int, count),
                   NEW_ARRAY(lift->arena, bool, count),
                   NEW_ARRAY(lift->arena, const Value *, count),
                   NEW_ARRAY(lift->arena, bool, count),
                   NEW_ARRAY(lift->arena, uint8_t, count)};
    EACH (i, draft->calls)
        judge.certain[draft->calls.items[i].call->id] = draft->calls.items[i].certain + 1;
    EACH (i, draft->open_returns)
        judge.certain[draft->open_returns.items[i]->id] = 1;
    find_readers(&judge);
    drop_stray_results(&judge);
    find_origins(&judge);
    judge_calls(&judge);
    if (draft->open_returns.count)
        judge_returns(&judge);
}
