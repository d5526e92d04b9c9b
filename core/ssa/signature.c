/* What a function's code says about how it is called, and about how it calls others. */
#include "ir/query.h"
#include "ir/struct_result.h"
#include "ssa/draft.h"
#include "ssa/lifter.h"

enum { DEEPEST_COPY = 8 };

/* The low bytes of a value that its uses look at. A function extends a narrow parameter, by a mask or a
 * shift to the top, before it does anything else with it. */
static int width_read(const Value *value, int depth) {
    int width = 0;
    EACH_USE (use, value) {
        const Value *user = use->user;
        int read = 4;
        if (user->op == OP_COPY && depth < DEEPEST_COPY)
            read = width_read(user, depth + 1);
        else if (user->op == OP_SHL && use->slot == user->args.items && ARG(user, 1)->op == OP_CONST &&
                 ARG(user, 1)->imm >= 16)
            read = ARG(user, 1)->imm < 24 ? 2 : 1;
        else if (ir_is_extension(user))
            read = user->width;
        else if (user->op == OP_AND &&
                 (ir_is_const(user->args.items[1], 0xff) || ir_is_const(user->args.items[1], 0xffff)))
            read = user->args.items[1]->imm == 0xff ? 1 : 2;
        width = MAX(width, read);
    }
    return width ? width : 4;
}

static bool is_read_as_float(const Value *value, int depth) {
    EACH_USE (use, value)
        if (use->user->op == OP_BITCAST ||
            (use->user->op == OP_COPY && depth < DEEPEST_COPY && is_read_as_float(use->user, depth + 1)))
            return true;
    return value->cls == CLASS_F32;
}

static void describe_parameters(const Draft *draft, const Function *function, LbSignature *signature) {
    const Values *params = &function->blocks.items[0]->params;
    memset(signature->width, 4, sizeof signature->width);
    EACH (i, *params) {
        const Value *param = params->items[i];
        int index = registers_find(&draft->flow->convention->float_arguments, param->home);
        int word = argument_word_at(draft->flow, param->home), end = word + (int)ir_passed_size(param) / 4;
        if (index >= 0) {
            signature->floats = (uint8_t)(index + 1);
            signature->doubles |= (uint8_t)((param->cls == CLASS_F64) << index);
        } else if (end <= LB_MAX_PARAMS) {
            signature->arity = (uint8_t)end;
            for (int later = word + 1; param->object && param->cls == CLASS_I32 && later < end; later++)
                signature->joined_words |= 1U << later;
            signature->float_words |= (uint32_t)(end == word + 1 && is_read_as_float(param, 0)) << word;
            signature->width[word] =
                (uint8_t)(param->object ? (int)MIN(param->object->size, 4) : width_read(param, 0));
        }
    }
}

static uint8_t returns_of(Class cls) {
    static const uint8_t kinds[] = {[CLASS_NONE] = LB_RETURNS_NOTHING,
                                    [CLASS_I32] = LB_RETURNS_WORD,
                                    [CLASS_I64] = LB_RETURNS_PAIR,
                                    [CLASS_F32] = LB_RETURNS_FLOAT,
                                    [CLASS_F64] = LB_RETURNS_DOUBLE};
    return kinds[cls];
}

/* A word that is read back from a device, as after starting a DMA, lies in the first register by chance. */
static bool is_read_back(const Value *value) {
    const Value *store = value->op == OP_LOAD ? value->previous : NULL;
    return store && store->op == OP_STORE && store->args.items[0] == value->args.items[0] &&
           store->imm == value->imm;
}

static LbCallee shown_by_call(Arena *arena, const Draft *draft, const Value *call) {
    LbBounds bounds = {0, UINT8_MAX, 0, UINT8_MAX};
    LbSignature shown = {.returns = call->use_count ? returns_of(call->cls) : LB_RETURNS_UNKNOWN};
    EACH (i, draft->calls) {
        const OpenCall *open = &draft->calls.items[i];
        if (open->call->at != call->at)
            continue;
        shown.arity = (uint8_t)MIN(open->words.likeliest, LB_MAX_PARAMS);
        if (shown.arity == 1 && !open->first_word && is_read_back(open_word(open, 0)))
            shown.arity = 0;
        shown.floats = (uint8_t)open->floats.likeliest;
        bounds = (LbBounds){(uint8_t)open->words.least, open->named < 0 ? (uint8_t)open->words.most : 0,
                            (uint8_t)open->floats.least, (uint8_t)open->floats.most};
        for (int j = open->first_float; j < shown.floats; j++)
            shown.doubles |= (uint8_t)((open_float(open, j)->cls == CLASS_F64) << j);
    }
    return (LbCallee){arena_string(arena, call->symbol->name), shown, bounds};
}

typedef struct {
    LbRequest request;
    Lift lift;
    const Draft *draft;
    Function *function; /* NULL if the code cannot be read */
} Reading;

static Reading *read_function(Arena *arena, const LbRequest *request, bool needs_parameters) {
    Reading *reading = NEW(arena, Reading);
    reading->request = *request;
    reading->lift = (Lift){.arena = arena, .request = &reading->request, .behaviours = request->behaviours};
    if (setjmp(reading->lift.escape))
        return reading;
    const Decoded *decoded = ssa_decode(&reading->lift, request->function, arena);
    reading->draft = decoded->draft;
    if (!needs_parameters)
        reading->request.signatures.find_callers = NULL;
    reading->function = ssa_lift(&reading->lift, decoded);
    ir_analyse(reading->function);
    return reading;
}

static bool is_only_merged(const Value *value, int depth) {
    EACH_USE (use, value)
        if (use->param
                ? ir_heads_loop(use->param->block)
                : use->user->op != OP_COPY || depth == DEEPEST_COPY || !is_only_merged(use->user, depth + 1))
            return false;
    return true;
}

/* A variable that one path leaves unset looks like a parameter, if it lives in an argument register. It is
 * likelier to be one where the register before it is never read. Then each caller has to show what it passes.
 */
static bool may_end_in_unset_variable(const Function *function) {
    const Values *params = &function->blocks.items[0]->params;
    return params->count > 1 && LAST(*params)->home < HOME_STACK && LAST(*params)->use_count &&
           is_only_merged(LAST(*params), 0) && !params->items[params->count - 2]->use_count;
}

bool lb_infer_signature(const LbRequest *request, LbSignature *signature) {
    Arena *arena = lb_arena_new();
    const Reading *reading = read_function(arena, request, true);
    const Function *function = reading->function;
    *signature = (LbSignature){0};
    if (function) {
        describe_parameters(reading->draft, function, signature);
        signature->returns =
            reading->draft->gives_count > 1 ? LB_RETURNS_UNKNOWN : returns_of(function->returns);
        signature->is_variadic = function->is_variadic;
        StructResult result = find_struct_result(&reading->lift, function);
        signature->result_size = result.is_shown && result.size <= UINT16_MAX ? (uint16_t)result.size : 0;
        signature->may_hand_on = reading->draft->may_hand_on;
    }
    signature->is_piece = !function && strcmp(reading->lift.reason, CLOSES_ANOTHERS_FRAME) == 0;
    bool is_known = function ? !may_end_in_unset_variable(function) : signature->is_piece;
    lb_arena_free(arena);
    return is_known;
}

size_t lb_infer_callees(LbArena *arena, const LbRequest *request, const LbCallee **callees) {
    Arena *scratch = lb_arena_new();
    const Reading *reading = read_function(scratch, request, false);
    VEC(LbCallee) found = {0};
    for (int i = 0; reading->function && i < reading->function->blocks.count; i++)
        EACH_OP (call, reading->function->blocks.items[i])
            if (call->op == OP_CALL && call->symbol)
                PUSH(arena, found, shown_by_call(arena, reading->draft, call));
    lb_arena_free(scratch);
    *callees = found.items;
    return (size_t)found.count;
}

void lb_signature_merge(LbSignature *signature, const LbSignature *other) {
    signature->arity = MAX(signature->arity, other->arity);
    signature->returns = MAX(signature->returns, other->returns);
    signature->floats = MAX(signature->floats, other->floats);
    signature->doubles |= other->doubles;
}
