/* Judging from the code which of the values that a call might pass it really does. A compiler
 * writes no register in vain, so a value that nothing else reads was written to be passed. */
#include "ir/bits.h"
#include "ssa/origins.h"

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
    const Block *from = call->block->preds.count == 1 ? call->block->preds.items[0] : NULL;
    const Value *test = from && value->op == OP_LOAD && value->width == 4 ? ir_test_of(from) : NULL;
    return test && test->op == (from->edges.items[0].to == call->block ? OP_NE : OP_EQ) &&
           ARG(test, 0) == value && ir_is_const(ARG(test, 1), 0);
}

/* Whether it is a parameter, still where it arrived, that a caller is seen to pass and nothing reads. */
static bool is_handed_on(const Judge *judge, const Value *value, const Registers *bank) {
    const Draft *draft = judge->draft;
    int index = registers_find(bank, value->home);
    if (judge->origins[value->id] != FROM_PARAMETER || judge->is_read[value->id] || index < 0)
        return false;
    LbSignature callers = draft_callers(draft);
    return index < (bank == &draft->flow->convention->arguments ? callers.arity : callers.floats);
}

/* The same where the compiler passed over its register, on the way to the call, to take a later one. */
static bool was_passed_over(const Judge *judge, const Value *call, const Value *value,
                            const Registers *bank) {
    if (!behaves(judge->lift, BEHAVIOUR_SCRATCH_ASCENDS) ||
        judge->draft->flow->convention->scratch_descends || judge->origins[value->id] != FROM_PARAMETER ||
        judge->is_read[value->id])
        return false;
    for (const Block *block = call->block; block; block = block->index ? block->idom : NULL)
        for (const Value *other = block->first; other && other != call; other = other->next)
            if ((other->op == OP_CONST || other->op == OP_SYMBOL) && judge->is_read[other->id] &&
                registers_find(bank, other->home) > registers_find(bank, value->home))
                return true;
    return false;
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

/* A parameter could have been read where it arrived, so it was moved to be passed. */
static bool is_parameter_moved(const Judge *judge, const Value *value, const Registers *bank) {
    const Value *source = value->op == OP_COPY ? ARG(value, 0) : NULL;
    return source && judge->origins[source->id] == FROM_PARAMETER && registers_find(bank, source->home) > 0;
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
        is_parameter_kept(judge, value, bank) || is_parameter_moved(judge, value, bank))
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

static bool is_idle_copy(const Value *value) {
    if (value->op != OP_COPY)
        return false;
    EACH_USE (use, value->args.items[0])
        if (use->user->op == OP_ADD && use->user->position > value->position)
            return true;
    return false;
}

typedef struct {
    const Judge *judge;
    const Value *value;
    const Registers *bank;
} Argument;

static bool loads_through_copy(const Value *value) {
    const Value *sum = value->op == OP_LOAD ? ARG(value, 0) : value;
    return sum != value && sum->op == OP_ADD && ARG(sum, 0)->op == OP_COPY &&
           ARG(ARG(sum, 0), 0)->op == OP_LOAD;
}

/* A value that seems to have been put in its register for a call. The variation `arity` still offers it. */
GATES(argument_table, "argument", Argument, site) {
    SITE_AT(site->value->at);
    GATE("no-idle-copy", "agbcc copies a pointer for nothing before it adds a far member's offset to it",
         computes_afresh(site->judge) && is_idle_copy(site->value));
    GATE("no-copied-base", "a first argument that is read through a pointer is not read through a copy of it",
         behaves(lift, BEHAVIOUR_COPIES_FIRST_ARGUMENT) && site->value->home == site->bank->items[0] &&
             loads_through_copy(site->value));
}

static Verdict judge_argument(const Judge *judge, const Value *call, const Value *value,
                              const Registers *bank) {
    unsigned origins = judge->origins[value->id];
    if (origins & FROM_PARAMETER && bank == &judge->draft->flow->convention->float_arguments &&
        leads_with_a_word(judge))
        return NO;
    if (origins & (FROM_NOWHERE | FROM_OTHER_RESULT))
        return origins == FROM_OTHER_RESULT && class_is_float(value->cls) ? UNLIKELY : NO;
    bool is_shown = origins & (FROM_WRITE | FROM_SHARED | FROM_IDLE_READ | FROM_HELPER) ||
                    (!computes_afresh(judge) &&
                     (is_handed_on(judge, value, bank) || was_passed_over(judge, call, value, bank) ||
                      (value->home == bank->items[0] && seems_first(judge, call, value, bank))));
    if (!is_shown || refuses(judge->lift, &argument_table, &(Argument){judge, value, bank}))
        return UNLIKELY;
    return origins & FROM_WRITE ? YES : LIKELY;
}

/* A 64-bit argument skips a word to start at an even one. */
static bool may_follow_padding(const Judge *judge, const Registers *bank, int word) {
    const Convention *convention = judge->draft->flow->convention;
    return convention->aligns_pairs && bank == &convention->arguments && word > 2 && word % 2 == 0;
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
        follows |=
            verdict == LIKELY && range.most == first + i - 1 && may_follow_padding(judge, bank, first + i);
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

/* Between a leading float and a third word lies a second float or a second word. A parameter that is merely
 * still there gives way to a float that the function made. */
static void prefer_second_float(const Judge *judge, OpenCall *open) {
    if (open->floats.likeliest == 1 && open->floats.most > 1 && open->words.likeliest > 2 &&
        open_float(open, 0)->cls == CLASS_F32 &&
        judge->origins[open_word(open, 1)->id] & (FROM_PARAMETER | FROM_NOWHERE) &&
        !(judge->origins[open_float(open, 1)->id] & FROM_PARAMETER))
        open->floats.likeliest = 2;
}

static bool is_defined(const Judge *judge, const Value *value) {
    return !(judge->origins[value->id] & FROM_NOWHERE);
}

/* Whether the call has a value for all that a format asks for, and is sure to pass no more. */
static bool can_supply(const Judge *judge, const OpenCall *open, const Prototype *format) {
    if (format->words > open->first_word + open->word_count || format->floats > open->float_count ||
        format->words < open->words.least || format->floats < open->floats.least)
        return false;
    EACH (i, format->places) {
        Place place = format->places.items[i];
        if (place.float_index >= 0
                ? !is_defined(judge, open_float(open, place.float_index))
                : place.word >= open->first_word && !is_defined(judge, open_word(open, place.word)))
            return false;
    }
    return true;
}

typedef struct {
    const OpenCall *open;
    const Prototype *format;
    int named;
} FormatString;

/* A string that could be a format, passed to a callee that is not known to take a format. */
GATES(format_table, "format-string", FormatString, site) {
    SITE_AT(site->open->call->at);
    GATE("may-be-variadic", "the callee's own code is not variadic",
         site->open->callee && !site->open->callee->is_variadic);
    GATE("asks-for-arguments", "any plain string would fit", site->format->places.count <= site->named);
    GATE("no-unseen-padding", "what it takes for padding may be a va_list",
         site->format->words + site->format->floats != site->format->places.count &&
             site->format->words != site->open->words.likeliest);
}

static void follow_format(const Judge *judge, OpenCall *open) {
    const Convention *convention = judge->draft->flow->convention;
    bool is_sure = open->declared && open->declared->has_format;
    bool is_last_named = open->first_word && open->first_word == open->certain && !open->first_float;
    for (int named = MAX(open->first_word + !is_last_named, 1); named <= open->words.likeliest; named++) {
        const Value *string =
            named == open->first_word ? ARG(open->call, named - 1) : open_word(open, named - 1);
        const Prototype *format =
            prototype_of_format(judge->draft->function->arena, convention, named, string);
        if (!format || !can_supply(judge, open, format) ||
            (!is_sure && refuses(judge->lift, &format_table, &(FormatString){open, format, named})))
            continue;
        open->format = format;
        open->named = open->named < 0 || open->mark ? MAX(named, open->named) : open->named;
        open->words = (Range){is_sure ? format->words : open->words.least, format->words,
                              is_sure ? format->words : MAX(open->words.most, format->words)};
        open->floats = (Range){format->floats, format->floats, format->floats};
        return;
    }
}

static void judge_call(const Judge *judge, OpenCall *open) {
    const Convention *convention = judge->draft->flow->convention;
    Value *const *words = ITEMS_FROM(open->call->args, open->certain);
    open->words =
        judge_bank(judge, open->call, words, open->first_word, open->word_count, &convention->arguments);
    open->floats = judge_bank(judge, open->call, words + open->word_count, open->first_float,
                              open->float_count, &convention->float_arguments);
    if (convention->floats_take_words && !open->first_word && !open->first_float) {
        leave_written_words(judge, open);
        prefer_second_float(judge, open);
    }
    if (open->mark == MARKED_FLOATS)
        raise_least(&open->floats, 1);
    if (open->mark && open->word_count && !open->first_word && is_defined(judge, words[0])) {
        open->words.likeliest = MAX(open->words.likeliest, 1);
        open->words.most = MAX(open->words.most, 1);
    }
    if (!convention->floats_take_words || !open->floats.least)
        follow_format(judge, open);
}

/* A callee may read a last argument only in some cases, and a caller may leave it out in the others. */
static int count_defined_words(const Judge *judge, const OpenCall *open) {
    int count = open->callee->arity;
    while (count > open->words.least && !is_defined(judge, open_word(open, count - 1)))
        count--;
    return count;
}

typedef struct {
    int needed; /* the words that it reads, less any that some call here shows it can do without */
    int passed; /* the most that some call here is sure to pass */
} CalleeWords;

/* By symbol. */
static CalleeWords *count_callee_words(const Judge *judge) {
    const Draft *draft = judge->draft;
    CalleeWords *counts = NEW_ARRAY(judge->lift->arena, CalleeWords, draft->function->symbols.count);
    EACH (i, draft->function->symbols)
        counts[i].needed = MAX_ARGUMENT_WORDS;
    EACH (i, draft->calls) {
        const OpenCall *open = &draft->calls.items[i];
        if (!open->callee)
            continue;
        CalleeWords *words = &counts[open->call->symbol->id];
        words->needed = MIN(words->needed, count_defined_words(judge, open));
        words->passed = MAX(words->passed, open->words.least);
    }
    return counts;
}

/* What the callee does not read is passed only if the search finds that it was. */
static void settle_count(Range *range, int needed, int read, int handed_on) {
    raise_least(range, MAX(needed, MIN(range->likeliest, read)));
    range->most = range->likeliest;
    range->likeliest = MAX(range->least, MIN(range->most, handed_on));
}

static void apply_signature(const Judge *judge, OpenCall *open, CalleeWords words) {
    const Convention *convention = judge->draft->flow->convention;
    const LbSignature *callee = open->callee;
    int floats = MIN(callee->floats, open->float_count), words_on = 0, floats_on = 0;
    while (floats && !is_defined(judge, open_float(open, floats - 1)))
        floats--;
    if (callee->is_variadic) {
        raise_least(&open->words, words.needed);
        return;
    }
    for (int i = 0; callee->may_hand_on && i < open->words.likeliest; i++)
        words_on = is_handed_on(judge, open_word(open, i), &convention->arguments) ? i + 1 : words_on;
    for (int i = 0; callee->may_hand_on && i < open->floats.likeliest; i++)
        floats_on =
            is_handed_on(judge, open_float(open, i), &convention->float_arguments) ? i + 1 : floats_on;
    /* A last parameter that the callee ignores is there at every call, if one call shows it. */
    int shown = MIN(words.passed, open->words.most);
    settle_count(&open->words, words.needed, callee->arity, words_on);
    open->words.most = MAX(open->words.most, shown);
    settle_count(&open->floats, floats, callee->floats, floats_on);
}

/* Whether a parameter that the function is not seen to have is still in its register at the call. */
static bool may_hand_on(const Judge *judge, const OpenCall *open) {
    if (open->callee && !open->callee->may_hand_on)
        return false;
    for (int i = open->words.likeliest; i < open->words.most; i++)
        if (judge->origins[open_word(open, i)->id] & FROM_PARAMETER &&
            !judge->is_read[open_word(open, i)->id])
            return true;
    return open->floats.likeliest < open->floats.most &&
           judge->origins[open_float(open, open->floats.likeliest)->id] & FROM_PARAMETER;
}

static void heed_bounds(Range *range, int least, int most) {
    range->likeliest = MAX(MIN(range->likeliest, most), MAX(range->least, MIN(least, range->most)));
}

/* One function has one prototype, so what is plain at its other calls settles what is open at this one. */
static void heed_other_calls(const Draft *draft, OpenCall *open) {
    const LbSignatures *known = draft->signatures;
    bool is_open = open->words.least < open->words.most || open->floats.least < open->floats.most;
    LbBounds bounds;
    if (!is_open || !open->call->symbol || open->named >= 0 || !known->find_calls ||
        !known->find_calls(known->context, open->call->symbol->name, &bounds) ||
        bounds.least_words > bounds.most_words || bounds.least_floats > bounds.most_floats)
        return;
    heed_bounds(&open->words, bounds.least_words, bounds.most_words);
    heed_bounds(&open->floats, bounds.least_floats, bounds.most_floats);
}

static Range common_range(Range a, Range b) {
    Range range = {MAX(a.least, b.least), MAX(a.likeliest, b.likeliest), MIN(a.most, b.most)};
    range.likeliest = MIN(range.likeliest, range.most);
    return range;
}

/* Calls to one function share a choice if one count suits them all. */
static void share_choice(Draft *draft, int first, const int *next_of_callee) {
    OpenCall *calls = draft->calls.items, shared = calls[first];
    for (int i = next_of_callee[first]; i; i = next_of_callee[i]) {
        shared.words = common_range(shared.words, calls[i].words);
        shared.floats = common_range(shared.floats, calls[i].floats);
        shared.last_at = MAX(shared.last_at, calls[i].call->at);
    }
    if (shared.words.least > shared.words.most || shared.floats.least > shared.floats.most)
        return;
    calls[first] = shared;
    for (int i = next_of_callee[first]; i; i = next_of_callee[i]) {
        calls[i].leader = first;
        calls[i].words = shared.words;
        calls[i].floats = shared.floats;
    }
}

/* One call with a format shows that the callee is variadic at the others too. */
static void share_named(Draft *draft, const OpenCall *open) {
    for (int i = 0; open->format && open->call->symbol && i < draft->calls.count; i++)
        if (draft->calls.items[i].call->symbol == open->call->symbol && !draft->calls.items[i].format)
            draft->calls.items[i].named = open->named;
}

void judge_calls(const Judge *judge) {
    Draft *draft = judge->draft;
    int *first = NEW_ARRAY(judge->lift->arena, int, draft->function->symbols.count);
    int *next_of_callee = NEW_ARRAY(judge->lift->arena, int, draft->calls.count);
    EACH (i, draft->calls) {
        OpenCall *open = &draft->calls.items[i];
        open->leader = i;
        open->last_at = open->call->at;
        judge_call(judge, open);
    }
    const CalleeWords *words = count_callee_words(judge);
    EACH (i, draft->calls) {
        OpenCall *open = &draft->calls.items[i];
        if (open->callee && !computes_afresh(judge))
            apply_signature(judge, open, words[open->call->symbol->id]);
        if (!open->callee && !computes_afresh(judge))
            heed_other_calls(draft, open);
        share_named(draft, open);
        draft->may_hand_on |= may_hand_on(judge, open);
    }
    for (int i = draft->calls.count - 1; i >= 0; i--) {
        const Symbol *callee = draft->calls.items[i].call->symbol;
        if (callee && draft->calls.items[i].named < 0 && !computes_afresh(judge)) {
            next_of_callee[i] = first[callee->id];
            first[callee->id] = i;
        }
    }
    EACH (i, draft->calls)
        if (draft->calls.items[i].call->symbol && first[draft->calls.items[i].call->symbol->id] == i)
            share_choice(draft, i, next_of_callee);
}
