/* Finding the parameters that stay in memory: one whose address is taken, a struct, and those after `...`.
 *
 * Each argument word has a home beside the stack arguments. Under o32 the caller leaves room for the four in
 * registers, and a Thumb function makes that room itself. PowerPC saves them elsewhere, and only for `...`.
 */
#include "ssa/draft.h"

typedef struct {
    const Lift *lift;
    Arena *arena;
    const Escapes *escapes;
    const Flow *flow;
    Arrivals arrivals;
    unsigned homed, floats; /* a bit for each register word that is stored in its home, and from a float */
    bool is_pushed;
    bool takes_other;
} Finder;

static int32_t home_of(const Finder *finder, int word) {
    return argument_offset(finder->flow->convention, word);
}

static int word_at(const Finder *finder, int32_t offset) {
    return (offset - home_of(finder, 0)) / 4;
}

static bool is_homed(const Finder *finder, int word) {
    return word < finder->flow->convention->arguments.count && finder->homed >> word & 1;
}

static const Step *stack_store(const Flow *flow, int index) {
    const Step *step = &flow->machine->steps.items[index];
    bool stores = flow->facts[index].role == ROLE_ACCESS && step->op == OP_STORE;
    return stores && step->args[1].kind == OPERAND_REGISTER ? step : NULL;
}

static bool holds_argument(const Flow *flow, int index, int number) {
    while (--index >= 0)
        if (flow->machine->steps.items[index].to == number ||
            flow->machine->steps.items[index].kind >= STEP_CALL)
            return false;
    return true;
}

static void find_homes(Finder *finder) {
    const Flow *flow = finder->flow;
    const Registers *registers = &flow->convention->arguments;
    EACH (i, flow->machine->steps) {
        const Step *store = stack_store(flow, i);
        int32_t offset = flow->facts[i].offset;
        if (!store || offset < home_of(finder, 0) || offset >= flow->convention->stack_arguments)
            continue;
        int word = word_at(finder, offset);
        if (offset < 0 && (store->args[1].value != registers->items[word] ||
                           !holds_argument(flow, i, store->args[1].value)))
            continue;
        finder->homed |= (store->width == 8 ? 3U : 1U) << word;
        finder->floats |=
            (unsigned)(registers_find(&flow->convention->float_arguments, store->args[1].value) >= 0) << word;
        finder->is_pushed |= store->is_by_product;
    }
}

/* The first of the homed words that run up to the stack arguments; or the first of those. */
static int first_of_last_run(const Finder *finder) {
    int word = finder->flow->convention->arguments.count;
    while (word && is_homed(finder, word - 1))
        word--;
    return word;
}

bool lags_unnamed(const Arrivals *arrivals, const Flow *flow, int32_t offset) {
    return arrivals->is_variadic && offset < arrivals->start && offset >= flow->lowest_save &&
           (offset > flow->lowest_save || offset == flow->bottom) && arrivals->start < 0;
}

bool escapes_into(const Arrivals *arrivals, const Flow *flow, const Escape *escape) {
    bool may_be_end = escape->kind == ESCAPE_WALKED && escape->offset == 0 && flow->bottom < 0 &&
                      !flow_word(flow, 0)->stored;
    if (arrivals->saved && escape->offset == arrivals->saved)
        return escape->kind != ESCAPE_PASSED || escape->holder;
    EACH (i, arrivals->objects)
        if (escape->offset >= arrivals->objects.items[i].from &&
            escape->offset < arrivals->objects.items[i].to)
            return true;
    return (escape->offset >= arrivals->start && !may_be_end) || lags_unnamed(arrivals, flow, escape->offset);
}

/* The lowest above an offset. */
static const Escape *next_escape(const Finder *finder, int32_t above) {
    const Arrivals bare = {.start = finder->arrivals.start};
    const Escape *next = NULL;
    EACH (i, finder->escapes->found) {
        const Escape *escape = &finder->escapes->found.items[i];
        if (escape->offset > above && escapes_into(&bare, finder->flow, escape) &&
            (!next || escape->offset < next->offset || (escape->offset == next->offset && escape->holder)))
            next = escape;
    }
    return next;
}

static void add(Finder *finder, int32_t from, int32_t to, Holds holds) {
    PUSH(finder->arena, finder->arrivals.objects, (Extent){.from = from, .to = to, .holds = holds});
}

static void add_unnamed(Finder *finder, int named) {
    int32_t from = home_of(finder, named), end = MAX(finder->flow->top, from + 4);
    EACH (i, finder->escapes->found)
        end = MAX(end, (finder->escapes->found.items[i].offset + 4) & ~3);
    finder->arrivals.is_variadic = true;
    finder->arrivals.named_words = MAX(named, finder->arrivals.named_words);
    add(finder, from, end, HOLDS_UNNAMED);
}

static bool decide(Finder *finder, bool likelier) {
    finder->arrivals.has_choice = true;
    return likelier != finder->takes_other;
}

/* Whether anything reads the words from this one on, other than to store them in their homes. */
static bool reads_from(const Finder *finder, int first) {
    const Flow *flow = finder->flow;
    EACH (i, flow->machine->steps) {
        const Step *step = &flow->machine->steps.items[i];
        for (int j = 0; j < COUNT(step->args) && !stack_store(flow, i); j++)
            if (step->args[j].kind == OPERAND_REGISTER &&
                registers_find(&flow->convention->arguments, step->args[j].value) >= first)
                return true;
        if (step->kind == STEP_CALL || (flow->facts[i].role == ROLE_ACCESS && step->op == OP_LOAD))
            return true;
    }
    return false;
}

/* How many words a variadic function names, or 0 for any other. Both readings give the same address, since
 * a parameter's neighbours lie beside it, so only a match tells them apart. Thumb's compilers and IDO home
 * the last named word too. */
static int count_named(Finder *finder, const Escape *escape) {
    int count = finder->flow->convention->arguments.count, first = first_of_last_run(finder);
    bool homes_all = behaves(finder->lift, BEHAVIOUR_HOMES_PARAMETERS), is_thumb = finder->arrivals.start < 0;
    homes_all |= escape && behaves(finder->lift, BEHAVIOUR_HOMES_LAST_NAMED);
    if (finder->is_pushed && first < count)
        return first + 1;
    if (!escape) {
        bool may_be_stub = homes_all ? !first && finder->flow->bottom : first && first < count && !is_thumb;
        return may_be_stub && !reads_from(finder, first) && decide(finder, true) ? MAX(first, 1) : 0;
    }
    int word = word_at(finder, escape->offset);
    if (!word || word < first + homes_all || (!homes_all && first < count && (!first || is_thumb)))
        return 0;
    bool likelier =
        behaves(finder->lift, BEHAVIOUR_BUILTIN_VA_LIST)
            ? escape->holder != 0
            : escape->kind >= ESCAPE_INDEXED || !flow_word(finder->flow, home_of(finder, word))->loaded;
    return decide(finder, likelier) ? (homes_all || first == count ? word : first) : 0;
}

/* A narrow parameter lies in the low bytes of its word, unless the function stores it elsewhere in that. */
static Extent narrowed(const Finder *finder, Extent extent, const Escape *escape) {
    const StackWord *word = flow_word(finder->flow, extent.from);
    int32_t skipped = escape->offset - extent.from;
    if (extent.to - extent.from > 4)
        return extent;
    if (!skipped && (word->stored == 1 || word->stored == 3) && !word->is_ragged &&
        is_homed(finder, word_at(finder, extent.from)))
        extent.to = extent.from + __builtin_popcount(word->stored);
    else if (skipped >= 2 && finder->flow->machine->function->big_endian &&
             !(word->loaded & ((1 << skipped) - 1)))
        extent.from += skipped;
    return extent;
}

/* An address may reach the words that follow, up to the next address. A float that came in its register, and
 * a narrow scalar, stand alone. */
static int32_t end_of_parameter(Finder *finder, const Escape *escape, int word) {
    const Flow *flow = finder->flow;
    const StackWord *own = flow_word(flow, home_of(finder, word));
    const Escape *next =
        escape->kind >= ESCAPE_INDEXED ? NULL : next_escape(finder, home_of(finder, word) + 3);
    int count = flow->convention->arguments.count, least = word + 1 + own->is_double, end = least;
    if (finder->floats >> word & 1 || (escape->offset % 4 && escape->kind == ESCAPE_PASSED))
        return home_of(finder, least);
    while (is_homed(finder, end) && !(finder->floats >> end & 1))
        end++;
    if (end >= count)
        end = MAX(end, word_at(finder, flow->top));
    if (next)
        end = MIN(end, MAX(least, word_at(finder, next->offset)));
    return home_of(finder,
                   end > least && escape->kind < ESCAPE_INDEXED && !decide(finder, true) ? least : end);
}

static void add_addressed(Finder *finder, const Escape *escape) {
    while (escape) {
        int word = word_at(finder, escape->offset);
        Extent extent = {.from = home_of(finder, word),
                         .to = end_of_parameter(finder, escape, word),
                         .holds = HOLDS_PARAMETER};
        PUSH(finder->arena, finder->arrivals.objects, narrowed(finder, extent, escape));
        escape = next_escape(finder, extent.to - 1);
    }
}

/* With no address taken, GCC homes only a struct. IDO homes much else, but not so as to read a part. */
static void add_structs(Finder *finder) {
    bool homes_all = behaves(finder->lift, BEHAVIOUR_HOMES_PARAMETERS);
    unsigned words = finder->homed & ~finder->floats;
    if (!words || finder->floats)
        return;
    int first = __builtin_ctz(words), end = first + __builtin_ctz(~(words >> first));
    bool reads_part = false, reads_whole = false;
    for (int word = first; word < end; word++) {
        const StackWord *use = flow_word(finder->flow, home_of(finder, word));
        reads_part |= use->is_parted;
        reads_whole |= use->loaded && !use->is_parted;
    }
    if (!homes_all || reads_part ? decide(finder, true)
                                 : end - first > 1 && !reads_whole && decide(finder, false))
        add(finder, home_of(finder, first), home_of(finder, end), HOLDS_PARAMETER);
}

/* CodeWarrior saves the named registers too. Its va_list starts with a word that counts them. */
static uint32_t first_word_of_va_list(const Flow *flow, int32_t va_list) {
    EACH (i, flow->machine->steps) {
        const Step *store = stack_store(flow, i), *writer = store;
        if (!store || store->width != 4 || flow->facts[i].offset != va_list)
            continue;
        while (writer > flow->machine->steps.items && writer->to != store->args[1].value)
            writer--;
        if (writer->op == OP_CONST)
            return (uint32_t)writer->imm;
    }
    return 0;
}

static void find_saved_arguments(Finder *finder, const Escape *stack) {
    const Flow *flow = finder->flow;
    Arrivals *arrivals = &finder->arrivals;
    int32_t from = 0, to = flow->bottom;
    unsigned floats = 0;
    EACH (i, finder->escapes->found)
        if (stack->holder && finder->escapes->found.items[i].holder == stack->holder + VA_SAVED - VA_STACK)
            arrivals->saved = finder->escapes->found.items[i].offset;
    if (!arrivals->saved)
        return;
    arrivals->va_list = stack->holder - VA_STACK;
    EACH (i, flow->machine->steps) {
        const Step *store = stack_store(flow, i);
        int32_t offset = flow->facts[i].offset, place = offset - arrivals->saved;
        int word = store ? registers_find(&flow->convention->arguments, store->args[1].value) : -1;
        int index = store ? registers_find(&flow->convention->float_arguments, store->args[1].value) : -1;
        if (word >= 0
                ? place != 4 * word || (offset >= arrivals->va_list && offset < arrivals->va_list + VA_SIZE)
                : index < 0 || place != SAVED_WORDS_SIZE + 8 * index)
            continue;
        from = MIN(from, offset);
        to = MAX(to, offset + store->width);
        floats |= index >= 0 ? 1U << index : 0;
    }
    arrivals->named_floats = floats ? __builtin_ctz(floats) : 0;
    if (from)
        add(finder, from, to, HOLDS_SAVED_ARGUMENTS);
    add_unnamed(finder, word_at(finder, stack->offset));
    if (from && from < arrivals->saved + SAVED_WORDS_SIZE)
        arrivals->named_words = (from - arrivals->saved) / 4;
    else if (stack->offset == flow->convention->stack_arguments)
        arrivals->named_words = 0;
    if (from == arrivals->saved) {
        uint32_t counts = first_word_of_va_list(flow, arrivals->va_list);
        arrivals->named_words = MIN((int)(counts >> 24), flow->convention->arguments.count);
        arrivals->named_floats = MIN((int)(counts >> 16 & 0xff), flow->convention->float_arguments.count);
    }
}

Arrivals frame_find_arrivals(const Lift *lift, Arena *arena, const Escapes *escapes, bool takes_other) {
    const Convention *convention = escapes->flow->convention;
    Finder finder = {lift, arena, escapes, escapes->flow, .takes_other = takes_other};
    bool has_homes = convention->floats_take_words || !convention->stack_arguments;
    if (has_homes)
        find_homes(&finder);
    if (!convention->stack_arguments) {
        finder.arrivals.start = home_of(&finder, first_of_last_run(&finder));
        finder.homed &= ~0U << first_of_last_run(&finder);
    }
    const Escape *escape = next_escape(&finder, INT32_MIN);
    if (escape && !has_homes)
        find_saved_arguments(&finder, escape);
    int named = has_homes ? count_named(&finder, escape) : 0;
    if (named) {
        for (; escape && word_at(&finder, escape->offset) < named;
             escape = next_escape(&finder, escape->offset | 3))
            add(&finder, escape->offset & ~3, (escape->offset & ~3) + 4, HOLDS_PARAMETER);
        add_unnamed(&finder, named);
        finder.arrivals.va_list = escape && behaves(lift, BEHAVIOUR_BUILTIN_VA_LIST) ? escape->holder : 0;
    } else if (escape && !finder.arrivals.is_variadic) {
        add_addressed(&finder, escape);
    } else if (!escape) {
        add_structs(&finder);
    }
    return finder.arrivals;
}
