/* Struct arguments: words that are read from one stretch of memory, or the address of a copy that is made for
 * the call. All the calls of one function get the same parameters. */
#include "ir/liveness.h"
#include "raise/structs/structs.h"

enum { FEWEST_ECHOED = 3 };

typedef struct {
    Lift *lift;
    Function *function;
    Values calls;
    const Type *declared;
} Callee;

/* ---- Words ---- */

/* Under o32 a float that follows a word is a word too. */
static bool is_word(const Callee *callee, const Value *call, int index) {
    Class cls = index < call->args.count ? ARG(call, index)->cls : CLASS_NONE;
    bool follows_word =
        behaves(callee->lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS) && ARG(call, !call->symbol)->cls == CLASS_I32;
    return cls == CLASS_I32 ||
           (cls == CLASS_F32 && (follows_word || behaves(callee->lift, BEHAVIOUR_SOFT_FLOAT)));
}

static bool writes_span(const Value *value, const void *span) {
    return may_write_span(value, *(const Span *)span);
}

/* The memory that holds a word, or a part that is a struct already, at the time of the call. Else of size 0.
 */
static Span memory_of(const Function *function, const Value *call, const Value *word) {
    Span span = word->op == OP_RECORD             ? (Span){ARG(word, 0), 0, word->imm}
                : ir_is_plain_word(word, OP_LOAD) ? span_of(word)
                                                  : (Span){0};
    return span.size && span.size % WORD == 0 && !ir_any_between(function, word, call, writes_span, &span)
               ? span
               : (Span){0};
}

/* How many of the words lie one after the other. Sets the span that they fill. */
static int count_adjacent(const Function *function, const Value *call, Values words, Span *whole) {
    int count = 0;
    for (int64_t distance; count < words.count; count++) {
        Span span = memory_of(function, call, words.items[count]);
        if (!span.size || (count && (!span_distance(*whole, span, &distance) || distance != whole->size)))
            break;
        *whole = count ? (Span){whole->address, whole->offset, whole->size + span.size} : span;
    }
    return count;
}

static Values operands_from(const Value *call, int first, int count) {
    return (Values){ITEMS_FROM(call->args, first), count, 0};
}

static Span built_from(Function *function, Value *call, Values words) {
    FrameObject *object = ir_object(function, function->frame_size, (uint32_t)(WORD * words.count));
    EACH (i, words) {
        Value *store =
            emit_as(function, call, OP_STORE, CLASS_NONE, emit_frame(function, call, object), words.items[i]);
        store->imm = WORD * (int64_t)i;
        store->width = WORD;
    }
    return (Span){emit_frame(function, call, object), 0, object->size};
}

static bool are_words(const Callee *callee, int first, int count) {
    EACH (i, callee->calls) {
        const Value *call = callee->calls.items[i];
        Span span;
        bool is_adjacent =
            first + count <= call->args.count &&
            count_adjacent(callee->function, call, operands_from(call, first, count), &span) == count;
        for (int j = first; j < first + count; j++)
            if (!is_word(callee, call, j) ||
                (ARG(call, j)->op == OP_RECORD && (!is_adjacent || callee->calls.count > 1)))
                return false;
    }
    return count > 1;
}

static void pass_whole(const Callee *callee, int first, int count) {
    EACH (i, callee->calls) {
        Value *call = callee->calls.items[i];
        Values words = operands_from(call, first, count);
        Span span;
        if (count_adjacent(callee->function, call, words, &span) < count)
            span = built_from(callee->function, call, words);
        ARG(call, first) = emit_struct(callee->function, call, OP_RECORD, span, WORD);
        for (int j = 1; j < count; j++)
            REMOVE_AT(call->args, first + 1);
    }
    ir_analyse(callee->function);
}

static int words_in(const Value *argument) {
    return (int)(argument->op == OP_RECORD ? argument->imm + WORD - 1 : class_size(argument->cls)) / WORD;
}

int words_before(const Value *call, int index) {
    int words = 0;
    for (int i = !call->symbol; i < index; i++)
        words += words_in(ARG(call, i)) + (class_size(ARG(call, i)->cls) == 8 ? words % 2 : 0);
    return words;
}

/* How many operands make up so many words; 0 if none do. */
static int count_for_words(const Value *call, int first, int words) {
    int end = first;
    for (; end < call->args.count && words > 0; end++)
        words -= words_in(ARG(call, end));
    return words ? 0 : end - first;
}

static int count_shown_by_callee(const Callee *callee, int first) {
    const Value *call = callee->calls.items[0];
    int word = words_before(call, first);
    uint64_t joined =
        word < LB_MAX_PARAMS ? signature_of(callee->lift, callee_name(call)).joined_words >> word : 1;
    return joined & 1 ? 0 : count_for_words(call, first, 1 + __builtin_ctzll(~(joined >> 1)));
}

static int count_homed(const Value *call, int first, int adjacent) {
    int homed = 0;
    while (first + homed < call->args.count && (homed < adjacent || !adjacent) &&
           (words_before(call, first + homed) < REGISTER_WORDS
                ? operand(call, first + homed)->form & FORM_HOMED
                : homed && adjacent))
        homed++;
    return homed;
}

/* Few calls pass five members in a row, and only a struct's words are loaded by one instruction. */
static bool looks_whole(const Value *call, int first, int count, Span span) {
    return span.size > WORD * REGISTER_WORDS ||
           (count > 2 && ARG(call, first)->at == ARG(call, first + 2)->at);
}

static bool continues_local(const Callee *callee, const Value *call, int first) {
    Span span;
    return first > ir_first_argument(call) &&
           count_adjacent(callee->function, call, operands_from(call, first - 1, 2), &span) == 2 &&
           object_at(span.address, &(int64_t){0});
}

/* A scalar that lies just ahead of the struct, or just after it, is adjacent too, but not within one local.
 */
static void try_adjacent(const Callee *callee, int first) {
    const Value *call = callee->calls.items[0];
    Span span;
    if (continues_local(callee, call, first))
        return;
    int count =
        count_adjacent(callee->function, call, operands_from(call, first, call->args.count - first), &span);
    bool is_homed = behaves(callee->lift, BEHAVIOUR_HOMES_STRUCT_ARGUMENTS);
    count = is_homed ? count_homed(call, first, count) : count;
    bool is_shown = count && (is_homed || looks_whole(call, first, count, span));
    for (int shorter = 0; shorter <= (!is_shown && count > 3); shorter++)
        if (are_words(callee, first, count - shorter) &&
            is_struct_at(callee->lift, call, 2 * first + shorter + 1, is_shown, true)) {
            pass_whole(callee, first, count - shorter);
            return;
        }
}

/* agbcc builds a local struct where the stack arguments would be, and passes its words from their registers.
 */
static int count_echoed(const Value *call, int first) {
    int count = call->args.count - !call->symbol - REGISTER_WORDS;
    for (int i = 0; i < count; i++)
        if (first + i >= call->args.count - count || operand(call, first + i)->op == OP_CONST ||
            operand(call, first + i) != operand(call, call->args.count - count + i))
            return 0;
    return count >= FEWEST_ECHOED ? count : 0;
}

static bool is_leftover(const Function *function, const Value *word) {
    const Values *params = &function->blocks.items[0]->params;
    return word->op == OP_UNDEF || (params->count && word == LAST(*params) && word->use_count == 1);
}

GATES(echoed_struct_table, "echoed-struct", Value, call) {
    SITE_AT(call->at);
    GATE("no-stack-parameters", "the callee reads the stack words, so they are arguments",
         signature_of(lift, callee_name(call)).arity > REGISTER_WORDS);
}

static void try_echoed(const Callee *callee, int first) {
    Value *call = callee->calls.items[0];
    int count = count_echoed(call, first), end = call->args.count - count;
    if (callee->calls.count > 1 || !are_words(callee, first, count) ||
        refuses(callee->lift, &echoed_struct_table, call))
        return;
    LbSignature signature = signature_of(callee->lift, callee_name(call));
    bool has_leftover = first + count < end && is_leftover(callee->function, ARG(call, end - 1));
    if (!is_struct_at(callee->lift, call, 2 * first + 1, true, has_leftover || signature.arity))
        return;
    bool was_parameter = has_leftover && ARG(call, end - 1)->op == OP_PARAM;
    call->args.count = end - has_leftover;
    pass_whole(callee, first, count);
    Values *params = &callee->function->blocks.items[0]->params;
    while (was_parameter && !prototype_of(callee->lift, callee->function, NULL) &&
           params->count > callers_of(callee->lift).arity && !LAST(*params)->use_count &&
           !LAST(*params)->object)
        params->count--;
}

/* GCC makes room for a struct that it builds from registers, and then has no use for it. */
static void try_built(const Callee *callee, int first) {
    const Value *call = callee->calls.items[0];
    int count = MIN(call->args.count - first, (int)callee->function->idle_bytes / WORD);
    if (behaves(callee->lift, BEHAVIOUR_BUILDS_RESULT_IN_PLACE) && are_words(callee, first, count) &&
        is_struct_at(callee->lift, call, 2 * (first + LB_MAX_PARAMS), false, true))
        pass_whole(callee, first, count);
}

static void raise_words(const Callee *callee, int first) {
    static void (*const attempts[])(const Callee *, int) = {try_echoed, try_adjacent, try_built};
    const Value *call = callee->calls.items[0];
    int count = count_shown_by_callee(callee, first), before = call->args.count;
    /* A callee that takes the address of a scalar keeps the following words beside it too. */
    if (are_words(callee, first, count) && !behaves(callee->lift, BEHAVIOUR_HOMES_STRUCT_ARGUMENTS) &&
        is_struct_at(callee->lift, call, 2 * first,
                     count_adjacent(callee->function, call, operands_from(call, first, count), &(Span){0}) ==
                         count,
                     true))
        pass_whole(callee, first, count);
    for (int i = 0; i < COUNT(attempts) && call->args.count == before; i++)
        attempts[i](callee, first);
}

/* ---- Copies ---- */

/* What is written to an object for one call alone. */
typedef struct {
    FrameObject *object;
    Touches writes;
    int64_t size;
} Copy;

static Copy copy_passed(Function *function, const Value *call, int index) {
    int64_t offset = 0;
    Copy copy = {.object = object_at(ARG(call, index), &offset)};
    Touches touches = copy.object && !offset ? touches_of(function, copy.object) : (Touches){0};
    bool is_past = false;
    EACH (i, touches) {
        Touch touch = touches.items[i];
        if (!touch.writes && ((touch.user->op != OP_CALL && touch.user->op != OP_RECORD) || touch.offset))
            return (Copy){0};
        is_past |= touch.user == call;
        if (!is_past && touch.writes && touch.user->block == call->block)
            PUSH(function->arena, copy.writes, touch);
        else if (!is_past)
            copy.writes.count = 0;
    }
    copy.size = (end_of_touches(&copy.writes) + WORD - 1) & -WORD;
    return copy;
}

/* What it is a whole copy of, if that still holds the same at the call. Else of size 0. */
static Span source_of(const Function *function, const Value *call, const Copy *copy) {
    Span whole = {0};
    int64_t filled = 0, distance = 0;
    EACH (i, copy->writes) {
        const Touch *write = &copy->writes.items[i];
        Span span = copied_span(function, call, &copy->writes, write);
        whole = i ? whole : (Span){span.address, span.offset - write->offset, copy->size};
        if (!span.size || write->size % WORD || !span_distance(whole, span, &distance) ||
            distance != write->offset)
            return (Span){0};
        filled += write->size;
    }
    return filled == copy->size ? whole : (Span){0};
}

static void pass_copy(Function *function, Value *call, int index, int64_t size) {
    Copy copy = copy_passed(function, call, index);
    Span source = copy.size == size ? source_of(function, call, &copy) : (Span){0};
    ARG(call, index) = emit_struct(function, call, OP_RECORD,
                                   source.size ? source : (Span){ARG(call, index), 0, size}, WORD);
    if (copy.object)
        drop_if_unread(function, copy.object);
    if (copy.object && copy.object->size > size && copy.size == size &&
        touches_of(function, copy.object).count == copy.writes.count + 1)
        copy.object->size = (uint32_t)size;
    ir_analyse(function);
}

/* A callee could write past the copy if it took a pointer, so that much room must be no more than padding. */
static void raise_copies(const Callee *callee, int index) {
    Copy first = copy_passed(callee->function, callee->calls.items[0], index);
    bool is_safe = first.size > WORD;
    EACH (i, callee->calls) {
        Copy copy = copy_passed(callee->function, callee->calls.items[i], index);
        if (!copy.size || copy.size != first.size)
            return;
        is_safe &= source_of(callee->function, callee->calls.items[i], &copy).size &&
                   copy.object->size <= copy.size + MOST_PADDING;
    }
    if (is_struct_at(callee->lift, callee->calls.items[0], 2 * index + 1, true, is_safe))
        EACH (i, callee->calls)
            pass_copy(callee->function, callee->calls.items[i], index, first.size);
}

/* ---- Prototypes ---- */

static int count_for_parameter(const Callee *callee, int first, const Type *type) {
    const Value *call = callee->calls.items[0];
    if (first >= call->args.count || (type->record && (!type->size || type->size % WORD)))
        return 0;
    if (!type->record)
        return MAX(type->size, WORD) == class_size(ARG(call, first)->cls) &&
               (type->kind == TYPE_FLOAT) == class_is_float(ARG(call, first)->cls);
    if (behaves(callee->lift, BEHAVIOUR_STRUCTS_BY_ADDRESS))
        return ARG(call, first)->cls == CLASS_I32;
    int count = count_for_words(call, first, (int)type->size / WORD);
    return are_words(callee, first, count) || ARG(call, first)->op == OP_RECORD ? count : 0;
}

bool fits_prototype(Lift *lift, Function *function, const Values *calls, int first) {
    Callee callee = {lift, function, *calls, prototype_of(lift, function, calls->items[0])};
    EACH (i, callee.declared->params) {
        int count = count_for_parameter(&callee, first, callee.declared->params.items[i]);
        if (!count)
            return false;
        first += count;
    }
    return first == calls->items[0]->args.count;
}

/* All or none, since what is left is converted later on. */
static void follow_prototype(const Callee *callee) {
    const Value *call = callee->calls.items[0];
    const Type *type = callee->declared;
    int first = ir_first_argument(call);
    if (!fits_prototype(callee->lift, callee->function, &callee->calls, first) ||
        (type->target->record && !first))
        return;
    EACH (i, type->params) {
        const Type *param = type->params.items[i];
        int count = count_for_parameter(callee, first + i, param);
        if (count > 1)
            pass_whole(callee, first + i, count);
        else if (param->record && ARG(call, first + i)->op != OP_RECORD)
            EACH (j, callee->calls)
                pass_copy(callee->function, callee->calls.items[j], first + i, param->size);
    }
}

void raise_struct_arguments(Lift *lift, Function *function) {
    Values calls = {0};
    EACH_OPERATION (call, function)
        if (leads_open_calls(lift, function, call))
            PUSH(lift->arena, calls, call);
    EACH (i, calls) {
        Value *call = calls.items[i];
        if (!call->block)
            continue;
        Callee callee = {lift, function, calls_of(function, call), prototype_of(lift, function, call)};
        if (callee.declared)
            follow_prototype(&callee);
        for (int first = ir_first_argument(call); !callee.declared && first < call->args.count; first++)
            (behaves(lift, BEHAVIOUR_STRUCTS_BY_ADDRESS) ? raise_copies : raise_words)(&callee, first);
    }
}
