/* Calls and returns in SSA. What a prototype fixes becomes certain operands; everything else that might be
 * passed is held as well, to be judged later. */
#include "ir/query.h"
#include "ssa/builder.h"

/* A helper that is an operation. One with a remainder leaves it in the registers after the quotient. */
typedef struct {
    const char *name;
    Opcode op;
    bool has_remainder;
    int words;
} Division;

static const Division divisions[] = {
    {"__divsi3", OP_DIV, false, 1},       {"__udivsi3", OP_DIVU, false, 1},
    {"__modsi3", OP_REM, false, 1},       {"__umodsi3", OP_REMU, false, 1},
    {"__aeabi_idiv", OP_DIV, false, 1},   {"__aeabi_uidiv", OP_DIVU, false, 1},
    {"__aeabi_idivmod", OP_DIV, true, 1}, {"__aeabi_uidivmod", OP_DIVU, true, 1},
    {"__aeabi_ldivmod", OP_DIV, true, 2}, {"__aeabi_uldivmod", OP_DIVU, true, 2},
};

static const Division *find_division(const char *name) {
    for (int i = 0; name && name[0] == '_' && i < COUNT(divisions); i++)
        if (strcmp(divisions[i].name, name) == 0)
            return &divisions[i];
    return NULL;
}

static const LbSignature *find_signature(const Builder *builder, const Symbol *callee) {
    const LbSignatures *known = &builder->lift->request->signatures;
    LbSignature signature;
    if (!callee || !known->find || !known->find(known->context, callee->name, &signature))
        return NULL;
    return arena_copy(builder->function->arena, &signature, sizeof signature);
}

static int known_of_result(const Prototype *prototype, const LbSignature *callee) {
    static const int shown[] = {[LB_RETURNS_NOTHING] = RETURNS_NO_VALUE,
                                [LB_RETURNS_WORD] = RETURNS_VALUE,
                                [LB_RETURNS_PAIR] = RETURNS_VALUE | RETURNS_PAIR,
                                [LB_RETURNS_FLOAT] = RETURNS_VALUE | CLASS_SETTLED,
                                [LB_RETURNS_DOUBLE] = RETURNS_VALUE | CLASS_SETTLED};
    if (prototype && prototype->has_idle_result)
        return CLASS_SETTLED;
    if (prototype)
        return CLASS_SETTLED | (prototype->result == CLASS_NONE ? RETURNS_NO_VALUE : RETURNS_VALUE);
    return callee ? shown[callee->returns] : 0;
}

static Class class_of_result(const Prototype *prototype, const LbSignature *callee) {
    if (prototype)
        return prototype->result ? prototype->result : CLASS_I32;
    if (!callee || callee->returns < LB_RETURNS_FLOAT)
        return CLASS_I32;
    return callee->returns == LB_RETURNS_FLOAT ? CLASS_F32 : CLASS_F64;
}

static void clobber(Builder *builder, Value *call) {
    BlockValues *known = &builder->blocks[builder->block->id];
    for (int i = 0; i < FIRST_HIDDEN; i++)
        if (!builder->flow->is_preserved[i])
            known->values[i] = NULL;
    known->last_call = call;
    builder->stored_argument = false;
}

static int32_t offset_of_word(const Builder *builder, int word) {
    return builder->facts->depth + argument_offset(builder->convention, word);
}

static Value *read_word(Builder *builder, int word) {
    const Registers *registers = &builder->convention->arguments;
    if (word < registers->count)
        return read_location(builder, registers->items[word]);
    return read_stack_word(builder, offset_of_word(builder, word));
}

static void write_pair(Builder *builder, const uint8_t *registers, Value *pair) {
    for (int i = 0; i < 2; i++)
        write_location(builder, registers[i], append(builder, word_of(builder->function, pair, i)));
}

static Value *read_place(Builder *builder, Place place) {
    if (place.float_index >= 0)
        return read_location(builder, builder->convention->float_arguments.items[place.float_index]);
    Value *first = read_word(builder, place.word);
    return class_size(place.cls) == 8 ? build_pair(builder, first, read_word(builder, place.word + 1))
                                      : first;
}

/* A word that the function writes and never reads back, or one of its own that a tail call reuses. */
static bool may_be_outgoing(const Builder *builder, int word) {
    int32_t offset = offset_of_word(builder, word);
    const StackWord *use = flow_word(builder->flow, offset);
    return slot_at(builder, offset) && use->stored &&
           (builder->facts->depth ? !use->loaded && offset < 0 : true);
}

static int count_outgoing_words(const Builder *builder) {
    int count = builder->convention->arguments.count;
    for (int word = count; word < MAX_ARGUMENT_WORDS; word++) {
        const StackWord *use = flow_word(builder->flow, offset_of_word(builder, word));
        bool may_pad = builder->convention->aligns_pairs && word % 2 && !(use->stored | use->loaded);
        if (may_be_outgoing(builder, word))
            count = word + 1;
        else if (!may_pad)
            break;
    }
    return count;
}

/* The part of a large struct argument that is in no register has just been copied to the stack. */
static int count_copied_words(const Builder *builder) {
    const BlockValues *known = &builder->blocks[builder->block->id];
    const Registers *registers = &builder->convention->arguments;
    const Layout *layout = builder->draft->layout;
    if (!layout || !layout->first_is_outgoing || !known->last_call || !ir_calls(known->last_call, "memcpy") ||
        !known->values[LAST(*registers)])
        return 0;
    int count = registers->count + (int)builder->function->objects.items[0]->size / 4;
    if (count > MAX_ARGUMENT_WORDS)
        decline(builder->lift, "more than %d argument words", MAX_ARGUMENT_WORDS);
    return count;
}

static int count_named(const OpenCall *open) {
    if (open->declared && open->declared->places.count)
        return open->declared->places.count;
    if (open->callee && open->callee->is_variadic)
        return open->callee->arity;
    return open->mark ? 1 : -1;
}

static void hold_open_floats(Builder *builder, OpenCall *open) {
    Arena *arena = builder->function->arena;
    const Registers *floats = &builder->convention->float_arguments;
    bool has_none = open->named >= 0 && builder->convention->floats_take_words;
    open->float_count = has_none || open->mark == MARKED_NO_FLOATS ? 0 : floats->count - open->first_float;
    for (int i = open->first_float; i < open->first_float + open->float_count; i++) {
        PUSH(arena, open->call->args, read_location(builder, floats->items[i]));
        bool is_read = open->callee && i < open->callee->floats;
        if (is_read || open->mark)
            PUSH(arena, builder->draft->demands,
                 (Demand){open->call, open->call->args.count - 1,
                          is_read && !(open->callee->doubles >> i & 1) ? CLASS_F32 : CLASS_F64,
                          .is_hint = true});
    }
}

static void hold_open_arguments(Builder *builder, Value *call, const Prototype *prototype,
                                const LbSignature *callee) {
    Arena *arena = builder->function->arena;
    OpenCall open = {.call = call,
                     .certain = call->args.count,
                     .first_word = prototype ? prototype->words : 0,
                     .first_float = prototype ? prototype->floats : 0,
                     .callee = prototype && prototype->places.count ? NULL : callee,
                     .declared = prototype,
                     .mark = builder->step->mark,
                     .follows_stack_store = builder->stored_argument};
    open.named = count_named(&open);
    int words = MAX(count_outgoing_words(builder), count_copied_words(builder));
    open.word_count = MAX(MAX(words, open.callee ? callee->arity : 0) - open.first_word, 0);
    for (int i = 0; i < open.word_count; i++)
        PUSH(arena, call->args, read_word(builder, open.first_word + i));
    hold_open_floats(builder, &open);
    PUSH(arena, builder->draft->calls, open);
}

/* The callee owns its stack arguments, so a later call passes them only if they are stored again. Those that
 * it is known not to have may be waiting for the next call. */
static void forget_outgoing(Builder *builder, const Prototype *prototype) {
    int count = builder->facts->depth ? count_outgoing_words(builder) : 0;
    count = prototype && !prototype->is_open ? MIN(count, prototype->words) : count;
    for (int word = builder->convention->arguments.count; word < count; word++)
        if (may_be_outgoing(builder, word))
            write_location(builder, slot_at(builder, offset_of_word(builder, word)),
                           build(builder, OP_UNDEF, builder->unknown_class, NULL, NULL));
}

static void write_result(Builder *builder, Value *call, Class result) {
    const Convention *convention = builder->convention;

    call->cls = result;
    if (class_is_float(result) && convention->float_results.count)
        write_location(builder, convention->float_results.items[0], call);
    else if (class_size(result) == 8)
        write_pair(builder, convention->results.items, build_as(builder, call, CLASS_I64));
    else
        write_location(builder, convention->results.items[0], build_as(builder, call, CLASS_I32));
}

static void build_division(Builder *builder, const Division *division) {
    const uint8_t *registers = builder->convention->arguments.items;
    Class cls = division->words == 1 ? CLASS_I32 : CLASS_I64;
    Value *a = build_as(builder, read_place(builder, (Place){cls, -1, 0}), cls);
    Value *b = build_as(builder, read_place(builder, (Place){cls, -1, division->words}), cls);
    Value *quotient = build(builder, division->op, cls, a, b);
    clobber(builder, quotient);
    write_result(builder, quotient, cls);
    if (!division->has_remainder)
        return;
    Value *remainder = build(builder, division->op == OP_DIV ? OP_REM : OP_REMU, cls, a, b);
    if (cls == CLASS_I32)
        write_location(builder, registers[1], remainder);
    else
        write_pair(builder, registers + 2, remainder);
    for (int i = 0; i < division->words; i++)
        PUSH(builder->function->arena, builder->draft->may_go_unread,
             cls == CLASS_I32 ? quotient : read_word(builder, 2 + i));
}

static void build_plain_call(Builder *builder, const char *name) {
    Function *function = builder->function;
    const Prototype *prototype = prototype_find(builder->lift, function->arena, builder->convention, name);
    Value *call = ir_value(function, OP_CALL, CLASS_I32, read_operand(builder, builder->step->args[0]), NULL);
    if (name) {
        call->symbol = ir_symbol(function, name);
        call->symbol->is_code = true;
    } else {
        demand(builder, call, 0, CLASS_I32);
    }
    for (int i = 0; prototype && i < prototype->places.count; i++) {
        PUSH(function->arena, call->args, read_place(builder, prototype->places.items[i]));
        demand(builder, call, call->args.count - 1, prototype->places.items[i].cls);
    }
    const LbSignature *callee = find_signature(builder, call->symbol);
    if (callee && callee->is_piece)
        decline(builder->lift, "far branch to a piece of the function in another file");
    if (!prototype || prototype->is_open)
        hold_open_arguments(builder, call, prototype, callee);
    clobber(builder, append(builder, call));
    call->imm = known_of_result(prototype, callee);
    write_result(builder, call, class_of_result(prototype, callee));
    forget_outgoing(builder, prototype);
}

void build_call(Builder *builder) {
    const Ref *callee = builder->step->ref;
    if (callee && (callee->kind != REF_SYMBOL || callee->addend))
        decline(builder->lift, "call into the middle of a function");
    if (callee && callee->is_anonymous)
        decline(builder->lift, "call of a place that C cannot name");
    const char *name = callee ? callee->name : NULL;
    const Division *division = find_division(name);
    if (division)
        build_division(builder, division);
    else
        build_plain_call(builder, name);
}

static Value *read_result(Builder *builder, Class cls) {
    const Convention *convention = builder->convention;
    if (class_is_float(cls) && convention->float_results.count)
        return read_location(builder, convention->float_results.items[0]);
    Value *first = read_location(builder, convention->results.items[0]);
    return class_size(cls) == 8
               ? build_pair(builder, first, read_location(builder, convention->results.items[1]))
               : first;
}

static bool result_is_known(const Builder *builder, Class *cls) {
    static const Class shown[] = {[LB_RETURNS_WORD] = CLASS_I32, [LB_RETURNS_PAIR] = CLASS_I64};
    const Prototype *prototype = builder->draft->prototype;
    *cls = prototype ? prototype->result : shown[builder->flow->machine->returns];
    return prototype || builder->flow->machine->returns != LB_RETURNS_UNKNOWN;
}

void build_return(Builder *builder) {
    const Convention *convention = builder->convention;
    Function *function = builder->function;
    Value *exit = ir_value(function, OP_RETURN, CLASS_NONE, NULL, NULL);
    if (!result_is_known(builder, &function->returns)) {
        EACH (i, convention->results)
            PUSH(function->arena, exit->args, read_location(builder, convention->results.items[i]));
        if (convention->float_results.count)
            PUSH(function->arena, exit->args, read_result(builder, CLASS_F32));
        PUSH(function->arena, builder->draft->open_returns, exit);
    } else if (function->returns != CLASS_NONE) {
        PUSH(function->arena, exit->args, read_result(builder, function->returns));
        demand(builder, exit, 0, function->returns);
    }
    append(builder, exit);
}
