/* Making one candidate from the draft: choosing what each open call and return passes, copying what that
 * keeps alive, and putting the parameters in C order. */
#include "ir/bits.h"
#include "ir/caution.h"
#include "ssa/draft.h"

const Variation arity_variation = {
    "arity", "a register that still holds a value at a call may be an argument", 45, GUESS};
const Variation returns_value_variation = {
    "returns-value", "what is left in the result register may be the function's result", 70, GUESS};

typedef struct {
    Lift *lift;
    const Draft *draft;
    const Convention *convention;
    Function *function;
    Gives gives;
    Values *operands; /* by value: those that a call or a return keeps */
    bool *is_live, *is_used;
    const Prototype **formats; /* by open call: the one that this candidate follows, or NULL */
    Value **copies;
    Value **calls; /* by value: the call itself, where `copies` has its first result */
    Values pending;
} Copier;

/* Option 0 is the likeliest count; then come those above it, and those below. */
static int choose_count(Lift *lift, const OpenCall *open, Range range, uint32_t part) {
    int options = range.most - range.least + 1;
    int option = choose(lift, (Site){&arity_variation, open->call->at, part, options, .to = open->last_at});
    return range.likeliest + option <= range.most ? range.likeliest + option : range.most - option;
}

static void keep(Copier *copier, const Value *user, int first, int count) {
    for (int i = 0; i < count; i++)
        PUSH(copier->lift->arena, copier->operands[user->id], user->args.items[first + i]);
}

static void keep_arguments(Copier *copier, const OpenCall *open, int words, int floats) {
    int first_float = open->certain + open->word_count, covered = 0;
    floats -= open->first_float;
    keep(copier, open->call, 0, open->certain);
    if (copier->convention->floats_take_words) {
        for (int i = 0; i < floats; i++)
            covered += open->call->args.items[first_float + i]->cls == CLASS_F64 ? 2 + covered % 2 : 1;
        keep(copier, open->call, first_float, floats);
        floats = 0;
    }
    keep(copier, open->call, open->certain + covered, words - open->first_word - covered);
    keep(copier, open->call, first_float, floats);
}

static void keep_formatted(Copier *copier, const OpenCall *open) {
    Values *kept = &copier->operands[open->call->id];
    keep(copier, open->call, 0, open->certain);
    for (int i = open->first_word; i < open->format->places.count; i++) {
        Place place = open->format->places.items[i];
        if (place.float_index >= 0)
            PUSH(copier->lift->arena, *kept, open_float(open, place.float_index));
        for (int j = 0; place.float_index < 0 && j < (int)class_size(place.cls) / 4; j++)
            PUSH(copier->lift->arena, *kept, open_word(open, place.word + j));
    }
}

static Gives choose_result(const Copier *copier, Caution caution) {
    const Draft *draft = copier->draft;
    Site site = site_over(&returns_value_variation, 0, draft->gives_count, 0,
                          draft->flow->machine->function->size - 1);
    Gives gives = draft->gives[choose(copier->lift, site)];
    for (int i = 0; caution && i < draft->gives_count; i++)
        if (caution == CAUTION_FLOATS ? draft->gives[i] == GIVES_FLOAT
                                      : draft->gives[i] != GIVES_FLOAT && draft->gives[i] > gives)
            gives = draft->gives[i];
    return caution == CAUTION_FLOATS && gives != GIVES_FLOAT && draft->may_give_pair ? GIVES_PAIR : gives;
}

static void choose_operands(Copier *copier) {
    const Draft *draft = copier->draft;
    Caution caution = choose_caution(copier->lift);
    int words = choose(copier->lift, site_of_doubt(LB_DOUBT_WORD, 0));
    int floats = choose(copier->lift, site_of_doubt(LB_DOUBT_FLOAT, 0));
    int result = choose(copier->lift, site_of_doubt(LB_DOUBT_RESULT, 0));
    int(*counts)[2] = arena_alloc(copier->lift->arena, sizeof *counts * (size_t)draft->calls.count);
    EACH_OPERATION (value, draft->function)
        copier->operands[value->id] = value->args;
    EACH (i, draft->calls) {
        const OpenCall *open = &draft->calls.items[i];
        if (open->leader == i) {
            counts[i][0] = caution && !open->format ? open->words.most
                                                    : choose_count(copier->lift, open, open->words, 0);
            counts[i][1] = caution == CAUTION_FLOATS ? open->floats.most
                                                     : choose_count(copier->lift, open, open->floats, 1);
            counts[i][0] = MAX(counts[i][0], open->format ? 0 : MIN(words, open->words.most));
            counts[i][1] = MAX(counts[i][1], MIN(floats, open->floats.most));
        }
        copier->operands[open->call->id] = (Values){0};
        copier->formats[i] = open->format && counts[i][0] == open->format->words ? open->format : NULL;
        if (copier->formats[i])
            keep_formatted(copier, open);
        else
            keep_arguments(copier, open, counts[open->leader][0], counts[open->leader][1]);
    }
    copier->gives = choose_result(copier, caution ? caution : (Caution)MIN(result, CAUTION_FLOATS));
    EACH (i, draft->open_returns) {
        const Value *exit = draft->open_returns.items[i];
        bool is_float = copier->gives == GIVES_FLOAT;
        copier->operands[exit->id] = (Values){0};
        keep(copier, exit, is_float ? RESULT_FLOAT : RESULT_FIRST, is_float ? 1 : (int)copier->gives);
    }
}

static void mark(Copier *copier, Value *value, bool is_used) {
    copier->is_used[value->id] |= is_used;
    if (!copier->is_live[value->id])
        copier->pending.items[copier->pending.count++] = value;
    copier->is_live[value->id] = true;
}

static void mark_live(Copier *copier) {
    EACH_OPERATION (value, copier->draft->function)
        if (ir_has_effect(value))
            mark(copier, value, false);
    EACH (i, copier->draft->homed)
        mark(copier, copier->draft->homed.items[i], false);
    while (copier->pending.count) {
        const Value *value = copier->pending.items[--copier->pending.count];
        for (int i = 0; value->op == OP_PARAM && i < value->block->preds.count; i++)
            mark(copier, ir_incoming(value, value->block->preds.items[i]), true);
        EACH (i, copier->operands[value->id])
            mark(copier, copier->operands[value->id].items[i], !is_other_result(value));
    }
}

/* Handing such a value on may be an uninitialised variable. To compute with it takes a callee that keeps more
 * registers than the convention says. */
static bool computes_with_clobbered(const Value *value, const Values *operands) {
    bool hands_on =
        value->op == OP_CALL || value->op == OP_RETURN || value->op == OP_COPY || value->op == OP_PAIR;
    for (int i = 0; !hands_on && i < operands->count; i++)
        if (operands->items[i]->op == OP_UNDEF && operands->items[i]->imm == CLOBBERED)
            return true;
    return false;
}

static bool is_in_volatile(const Value *value) {
    const Value *base = ir_is_access(value) ? ir_source(ARG(value, 0)) : NULL;
    return base && base->op == OP_FRAME && base->object && base->object->is_volatile;
}

static Value *copy_operation(Copier *copier, Block *block, const Value *value) {
    Function *function = copier->function;
    Value *copy = ir_clone(function, value);
    const Values *operands = &copier->operands[value->id];
    copy->imm = value->op == OP_CALL || value->op == OP_UNDEF ? 0 : value->imm;
    /* Only a volatile read is made for nothing. */
    copy->is_volatile = (value->is_volatile && !copier->is_used[value->id]) || is_in_volatile(value);
    copy->symbol = value->symbol ? function->symbols.items[value->symbol->id] : NULL;
    copy->object = value->object ? function->objects.items[value->object->id] : NULL;
    if (value->op == OP_FRAME && !value->object)
        decline(copier->lift, "stack address with no object");
    if (computes_with_clobbered(value, operands))
        decline(copier->lift, "register read after a call that clobbers it");
    copy->args.count = 0;
    EACH (i, *operands)
        PUSH(function->arena, copy->args, copier->copies[operands->items[i]->id]);
    return copier->calls[value->id] = copier->copies[value->id] = ir_append(block, copy);
}

static Value *append_at(Block *block, Value *value, const Value *original) {
    value->at = original->at;
    value->home = original->home;
    return ir_append(block, value);
}

/* A call whose word is computed with gave no float, whatever lies in that register. */
static bool computes_with_word(const Copier *copier, const Value *call) {
    EACH_USE (use, call)
        if (!use->param && copier->is_live[use->user->id] && !is_other_result(use->user) &&
            use->user->op != OP_CALL && use->user->op != OP_RETURN)
            return true;
    return false;
}

/* A call whose second or float result register is read takes that class. Its other results come next. */
static void copy_other_result(Copier *copier, Block *block, const Value *value) {
    Function *function = copier->function;
    const Value *original = value->args.items[0];
    Value *call = copier->copies[original->id];
    if (call->op != OP_CALL || (value->op == OP_BITCAST && computes_with_word(copier, original))) {
        copier->copies[value->id] =
            append_at(block, ir_value(function, OP_UNDEF, value->cls, NULL, NULL), value);
        return;
    }
    bool is_float = value->op == OP_BITCAST;
    Value *first =
        is_float ? ir_value(function, OP_UNDEF, CLASS_I32, NULL, NULL) : word_of(function, call, 0);
    call->cls = is_float ? value->cls : CLASS_I64;
    call->home = is_float ? value->home : HOME_NONE;
    copier->copies[original->id] = append_at(block, first, original);
    copier->copies[value->id] = is_float ? call : append_at(block, word_of(function, call, 1), value);
}

static void copy_block(Copier *copier, const Block *original) {
    Function *function = copier->function;
    Block *block = function->blocks.items[original->index];
    EACH_OP (value, original) {
        if (!copier->is_live[value->id])
            continue;
        if (is_other_result(value))
            copy_other_result(copier, block, value);
        else
            copy_operation(copier, block, value);
    }
    EACH (i, original->edges) {
        const Edge *from = &original->edges.items[i];
        Edge *edge = ir_edge(function, block, function->blocks.items[from->to->index]);
        PUSH_ALL(function->arena, edge->cases, from->cases);
        EACH (j, from->args)
            if (copier->is_live[from->to->params.items[j]->id])
                PUSH(function->arena, edge->args, copier->copies[from->args.items[j]->id]);
    }
}

static void copy_outline(Copier *copier) {
    const Function *original = copier->draft->function;
    Function *function = copier->function;
    Arena *arena = function->arena;
    function->big_endian = original->big_endian;
    function->returns = original->returns;
    function->frame_size = -copier->draft->flow->bottom;
    function->saves_end = copier->draft->flow->saves_end;
    EACH (i, original->symbols) {
        PUSH(arena, function->symbols, arena_copy(arena, original->symbols.items[i], sizeof(Symbol)));
        memset(&LAST(function->symbols)->calls, 0, sizeof LAST(function->symbols)->calls);
    }
    EACH (i, original->objects)
        PUSH(arena, function->objects, arena_copy(arena, original->objects.items[i], sizeof(FrameObject)));
    EACH_BLOCK (from, original) {
        Block *block = ir_block(function, from->at);
        EACH (i, from->params) {
            const Value *param = from->params.items[i];
            if (copier->is_live[param->id]) {
                copier->copies[param->id] = ir_param(function, block, param->cls);
                copier->copies[param->id]->home = param->home;
                copier->copies[param->id]->form = param->form;
            }
        }
    }
}

/* The words of each 64-bit argument are joined. */
static void settle_formatted(const Copier *copier, Value *call, const Prototype *format) {
    Function *function = copier->function;
    int next = !call->symbol;
    EACH (i, format->places) {
        Place place = format->places.items[i];
        Value **argument = &call->args.items[next++];
        if (place.float_index < 0 && class_size(place.cls) == 8) {
            *argument =
                join_words(function, call, coerce(copier->lift, function, call, argument[0], CLASS_I32),
                           coerce(copier->lift, function, call, argument[1], CLASS_I32));
            REMOVE_AT(call->args, next);
        }
        *argument = coerce(copier->lift, function, call, *argument, place.cls);
    }
}

/* C passes no single after `...`: a float register holds a double, and a word is a word. */
static void settle_variadic(const Copier *copier, const OpenCall *open, Value *call) {
    bool has_float_registers = !copier->convention->floats_take_words;
    call->imm = MIN(open->named, call->args.count - !call->symbol) + 1;
    for (int i = open->certain; i < call->args.count; i++)
        if (call->args.items[i]->cls == CLASS_F32)
            call->args.items[i] = coerce(copier->lift, copier->function, call, call->args.items[i],
                                         has_float_registers ? CLASS_F64 : CLASS_I32);
}

/* Listed among the words, a float on the stack would take a float register of its own. */
static void keep_stack_words(const Copier *copier, const OpenCall *open, Value *call) {
    for (int i = open->certain; i < call->args.count; i++)
        if (ARG(call, i)->home >= HOME_STACK && ARG(call, i)->cls == CLASS_F32)
            ARG(call, i) = coerce(copier->lift, copier->function, call, ARG(call, i), CLASS_I32);
}

/* Under o32 a float goes in a word unless it leads. The bits are the same, but IDO moves them another way. */
static void pass_float_words(const Copier *copier, const OpenCall *open, Value *call) {
    int word = 0;
    for (int i = 0; i < call->args.count && (open->named < 0 || i < open->named); i++) {
        Value **argument = &ARG(call, i);
        bool would_lead = i == 0 || (i == 1 && class_is_float(ARG(call, 0)->cls));
        word += class_size((*argument)->cls) == 8 ? word % 2 : 0;
        if ((*argument)->cls == CLASS_I32 && !would_lead && word < LB_MAX_PARAMS &&
            open->callee->float_words >> word & 1)
            *argument = coerce(copier->lift, copier->function, call, *argument, CLASS_F32);
        word += (int)class_size((*argument)->cls) / 4;
    }
}

static void settle_open_calls(const Copier *copier) {
    EACH (i, copier->draft->calls) {
        const OpenCall *open = &copier->draft->calls.items[i];
        Value *call = copier->calls[open->call->id];
        if (!copier->convention->floats_take_words)
            keep_stack_words(copier, open, call);
        else if (open->callee && !copier->formats[i])
            pass_float_words(copier, open, call);
        if (copier->formats[i])
            settle_formatted(copier, call, copier->formats[i]);
        if (open->named >= 0)
            settle_variadic(copier, open, call);
    }
}

static void settle_open_returns(Copier *copier) {
    Function *function = copier->function;
    const Values *exits = &copier->draft->open_returns;
    if (copier->gives == GIVES_NOTHING)
        return;
    function->returns = copier->gives == GIVES_WORD   ? CLASS_I32
                        : copier->gives == GIVES_PAIR ? CLASS_I64
                                                      : CLASS_F32;
    EACH (i, *exits)
        if (copier->gives == GIVES_FLOAT && exits->items[i]->args.items[RESULT_FLOAT]->cls == CLASS_F64)
            function->returns = CLASS_F64;
    EACH (i, *exits) {
        Value *exit = copier->copies[exits->items[i]->id], **results = exit->args.items;
        EACH (j, exit->args)
            results[j] = coerce(copier->lift, function, exit, results[j],
                                copier->gives == GIVES_PAIR ? CLASS_I32 : function->returns);
        if (copier->gives == GIVES_PAIR)
            results[0] = join_words(function, exit, results[0], results[1]);
        exit->args.count = 1;
    }
}

Function *draft_instantiate(Lift *lift, const Draft *draft) {
    Arena *arena = lift->arena;
    int count = draft->function->value_count;
    Copier copier = {.lift = lift,
                     .draft = draft,
                     .convention = draft->flow->convention,
                     .function = ir_function(arena, draft->function->name),
                     .operands = NEW_ARRAY(arena, Values, count),
                     .is_live = NEW_ARRAY(arena, bool, count),
                     .is_used = NEW_ARRAY(arena, bool, count),
                     .formats = NEW_ARRAY(arena, const Prototype *, draft->calls.count),
                     .calls = NEW_ARRAY(arena, Value *, count),
                     .copies = NEW_ARRAY(arena, Value *, count),
                     .pending = {NEW_ARRAY(arena, Value *, count), 0, count}};
    choose_operands(&copier);
    mark_live(&copier);
    copy_outline(&copier);
    EACH (i, draft->function->rpo)
        copy_block(&copier, draft->function->rpo.items[i]);
    settle_open_calls(&copier);
    settle_open_returns(&copier);
    order_parameters(lift, draft, copier.function);
    bind_parameter_objects(lift, draft, copier.function);
    return copier.function;
}
