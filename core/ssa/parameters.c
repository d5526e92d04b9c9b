/* Putting a function's parameters in C order, the unused ones among them included. */
#include "ssa/draft.h"

typedef struct {
    Lift *lift;
    const Flow *flow;
    Function *function;
    Block *entry;
    Value *words[MAX_ARGUMENT_WORDS + 1], *floats[sizeof(Registers)]; /* those that the code reads */
    int word_count, float_count;
    unsigned doubles; /* a bit for each float register in which callers pass one */
} Incoming;

static int home_of_word(const Flow *flow, int word) {
    const Registers *registers = &flow->convention->arguments;
    return word < registers->count ? registers->items[word]
                                   : HOME_STACK + argument_offset(flow->convention, word) - flow->bottom;
}

static void collect(Incoming *incoming) {
    EACH (i, incoming->entry->params) {
        Value *param = incoming->entry->params.items[i];
        int index = registers_find(&incoming->flow->convention->float_arguments, param->home);
        int word = argument_word_at(incoming->flow, param->home);
        if (index >= 0) {
            incoming->floats[index] = param;
            incoming->float_count = MAX(incoming->float_count, index + 1);
        } else if (word < MAX_ARGUMENT_WORDS) {
            incoming->words[word] = param;
            incoming->word_count = MAX(incoming->word_count, word + 1);
        } else {
            decline(incoming->lift, "more than %d parameters", MAX_ARGUMENT_WORDS);
        }
    }
    incoming->entry->params = (Values){0};
}

static Value *add_parameter(Incoming *incoming, Value *read, Class cls, int home) {
    if (read && read->cls == cls) {
        PUSH(incoming->function->arena, incoming->entry->params, read);
        return read;
    }
    Value *param = ir_param(incoming->function, incoming->entry, cls);
    param->home = home;
    return param;
}

/* The code goes on reading the piece in its own class. */
static void supply(Incoming *incoming, Value *read, Value *value, Value *place) {
    if (!read || read == value)
        return;
    value = coerce(incoming->lift, incoming->function, place, value, read->cls);
    value->home = read->home;
    ir_replace(read, value);
}

static void add_declared(Incoming *incoming, Place place, Value *start) {
    const Convention *convention = incoming->flow->convention;
    bool is_float = place.float_index >= 0;
    if (!is_float && place.word >= MAX_ARGUMENT_WORDS)
        decline(incoming->lift, "more than %d parameters", MAX_ARGUMENT_WORDS);
    Value **read = is_float ? &incoming->floats[place.float_index] : &incoming->words[place.word];
    int home = is_float ? convention->float_arguments.items[place.float_index]
                        : home_of_word(incoming->flow, place.word);
    Value *param = add_parameter(incoming, *read, place.cls, home);
    if (is_float || class_size(place.cls) == 4 || (*read && class_size((*read)->cls) == 8)) {
        supply(incoming, *read, param, start);
        *read = NULL;
        return;
    }
    Value *bits = coerce(incoming->lift, incoming->function, start, param, CLASS_I64);
    for (int i = 0; i < 2; i++) {
        supply(incoming, read[i], ir_insert_before(start, word_of(incoming->function, bits, i)), start);
        read[i] = NULL;
    }
}

/* Returns the argument words that they use up under o32. */
static int add_floats(Incoming *incoming, int first) {
    const Registers *registers = &incoming->flow->convention->float_arguments;
    int words = 0;
    for (int i = first; i < incoming->float_count; i++) {
        Value *read = incoming->floats[i];
        Class cls = read ? read->cls : incoming->doubles >> i & 1 ? CLASS_F64 : CLASS_F32;
        add_parameter(incoming, read, cls, registers->items[i]);
        words += cls == CLASS_F64 ? 2 + words % 2 : 1;
    }
    return words;
}

/* Under o32 a float that followed just one other would have come in a float register, so this is a word. */
static bool would_lead(const Incoming *incoming) {
    const Values *params = &incoming->entry->params;
    return incoming->flow->convention->floats_take_words && params->count == 1 &&
           class_is_float(params->items[0]->cls);
}

static void add_words(Incoming *incoming, int first, int end, Value *start) {
    for (int word = first; word < end;) {
        Value *read = incoming->words[word];
        Class cls = read && !(read->cls == CLASS_F32 && would_lead(incoming)) ? read->cls : CLASS_I32;
        supply(incoming, read, add_parameter(incoming, read, cls, home_of_word(incoming->flow, word)), start);
        incoming->words[word] = NULL;
        word += (int)class_size(cls) / 4;
    }
}

/* Where floats have registers of their own, one is on the stack only once all those are taken. */
static void add_apart(Incoming *incoming, const Prototype *prototype, Value *start) {
    int first = prototype ? prototype->words : 0, end = first;
    while (end < incoming->word_count && !(incoming->words[end] && class_is_float(incoming->words[end]->cls)))
        end++;
    if (end < incoming->word_count)
        incoming->float_count = incoming->flow->convention->float_arguments.count;
    add_words(incoming, first, end, start);
    add_floats(incoming, prototype ? prototype->floats : 0);
    add_words(incoming, end, incoming->word_count, start);
}

/* A register that no parameter arrives in is read only as an uninitialised variable. */
static void leave_undefined(Incoming *incoming, Value *const *reads, int count, Value *start) {
    for (int i = 0; i < count; i++)
        if (reads[i]) {
            Value *undefined = ir_value(incoming->function, OP_UNDEF, reads[i]->cls, NULL, NULL);
            supply(incoming, reads[i], ir_insert_before(start, undefined), start);
        }
}

/* A parameter in memory, or ahead of `...`, is there even if nothing reads it. */
static void count_unread(Incoming *incoming, const Draft *draft) {
    const Arrivals *arrivals = &draft->layout->arrivals;
    int32_t first = argument_offset(draft->flow->convention, 0);
    EACH (i, draft->layout->objects)
        if (draft->layout->objects.items[i].holds == HOLDS_PARAMETER)
            incoming->word_count =
                MAX(incoming->word_count, (draft->layout->objects.items[i].to + 3 - first) / 4);
    incoming->word_count = MAX(incoming->word_count, arrivals->named_words);
    incoming->float_count = MAX(incoming->float_count, arrivals->named_floats);
    if (!draft->prototype && !arrivals->is_variadic && !behaves(incoming->lift, BEHAVIOUR_HOMES_PARAMETERS) &&
        !behaves(incoming->lift, BEHAVIOUR_LOCALS_IN_FRAME)) {
        LbSignature callers = draft_callers(draft);
        incoming->word_count = MAX(incoming->word_count, callers.arity);
        incoming->float_count = MAX(incoming->float_count, callers.floats);
        incoming->doubles = callers.doubles;
    }
    if (incoming->word_count > MAX_ARGUMENT_WORDS)
        decline(incoming->lift, "more than %d parameters", MAX_ARGUMENT_WORDS);
}

void order_parameters(Lift *lift, const Draft *draft, Function *function) {
    const Prototype *prototype = draft->prototype;
    Incoming incoming = {
        .lift = lift, .flow = draft->flow, .function = function, .entry = function->blocks.items[0]};
    Value *start = incoming.entry->first;
    collect(&incoming);
    count_unread(&incoming, draft);
    for (int i = 0; prototype && i < prototype->places.count; i++)
        add_declared(&incoming, prototype->places.items[i], start);
    if (prototype && !prototype->is_open) {
        leave_undefined(&incoming, incoming.floats, incoming.float_count, start);
    } else if (draft->flow->convention->floats_take_words) {
        int covered = add_floats(&incoming, prototype ? prototype->floats : 0);
        add_words(&incoming, MAX(covered, prototype ? prototype->words : 0), incoming.word_count, start);
    } else {
        add_apart(&incoming, prototype, start);
    }
    leave_undefined(&incoming, incoming.words, incoming.word_count, start);
}
