/* What a function's own code says about how it is called. */
#include "isa/draft.h"

enum { DEEPEST_COPY = 8 };

static int width_of_extension(const Value *shift) {
    const Value *count = shift->args.items[1];
    if (count->op != OP_CONST || count->imm < 16)
        return 4;
    return count->imm < 24 ? 2 : 1;
}

/* The low bytes of a value that its uses look at. A function extends a narrow parameter, by a mask or a
 * shift to the top, before it does anything else with it. */
static int width_read(const Value *value, int depth) {
    int width = 0;
    EACH_USE (use, value) {
        const Value *user = use->user;
        int read = 4;
        if (user->op == OP_COPY && depth < DEEPEST_COPY)
            read = width_read(user, depth + 1);
        else if (user->op == OP_SHL && use->slot == user->args.items)
            read = width_of_extension(user);
        else if (user->op == OP_ZEXT || user->op == OP_SEXT)
            read = user->width;
        else if (user->op == OP_AND &&
                 (ir_is_const(user->args.items[1], 0xff) || ir_is_const(user->args.items[1], 0xffff)))
            read = user->args.items[1]->imm == 0xff ? 1 : 2;
        width = MAX(width, read);
    }
    return width ? width : 4;
}

static void describe_parameters(const Draft *draft, const Function *function, LbSignature *signature) {
    const Values *params = &function->blocks.items[0]->params;
    memset(signature->width, 4, sizeof signature->width);
    EACH (i, *params) {
        const Value *param = params->items[i];
        int word = argument_word_at(draft->flow, param->home);
        if (word < 0 || word >= LB_MAX_PARAMS || !param->use_count)
            continue;
        signature->arity = (uint8_t)MIN(word + (int)class_size(param->cls) / 4, LB_MAX_PARAMS);
        signature->width[word] = (uint8_t)width_read(param, 0);
    }
}

static LbReturns describe_result(const Draft *draft, const Function *function) {
    if (draft->gives[0] != draft->gives[1] || class_is_float(function->returns))
        return LB_RETURNS_UNKNOWN;
    if (function->returns == CLASS_NONE)
        return LB_RETURNS_NOTHING;
    return function->returns == CLASS_I64 ? LB_RETURNS_PAIR : LB_RETURNS_WORD;
}

/* Only what is certainly passed counts, so that the arity is a lower bound. */
static void infer(Lift *lift, const LbFunction *source, LbSignature *signature) {
    const Decoded *decoded = source->isa->lifter->decode(lift, source, lift->arena);
    Draft draft = *decoded->draft;
    EACH (i, draft.calls) {
        OpenCall *open = &draft.calls.items[i];
        open->words.likeliest = open->words.least;
    }
    Function *function = draft_instantiate(lift, &draft);
    ir_analyse(function);
    describe_parameters(&draft, function, signature);
    signature->returns = (uint8_t)describe_result(&draft, function);
}

bool lb_infer_signature(const LbFunction *function, LbSignatures known, LbSignature *signature) {
    Arena *arena = lb_arena_new();
    LbRequest request = {.function = function, .signatures = known};
    Lift *lift = NEW(arena, Lift);
    lift->arena = arena;
    lift->request = &request;
    *signature = (LbSignature){0};
    if (!function->isa->lifter)
        lift->status = LB_DECLINED;
    else if (!setjmp(lift->escape))
        infer(lift, function, signature);
    bool is_read = lift->status == LB_LIFTED;
    lb_arena_free(arena);
    return is_read;
}
