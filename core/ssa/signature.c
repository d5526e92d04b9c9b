/* What a function's own code says about how it is called. */
#include "ssa/lifter.h"
#include "ssa/variations.h"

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

/* A float in a float register uses up argument words only where it comes first, as under o32. */
static void describe_parameters(const Function *function, LbSignature *signature) {
    const Values *params = &function->blocks.items[0]->params;
    int word = 0;
    memset(signature->width, 4, sizeof signature->width);
    EACH (i, *params) {
        const Value *param = params->items[i];
        int size = (int)class_size(param->cls) / 4;
        word += size == 2 ? word % 2 : 0;
        if (word + size > LB_MAX_PARAMS)
            return;
        if (!class_is_float(param->cls) || param->home >= HOME_STACK) {
            signature->arity = (uint8_t)(word + size);
            signature->width[word] = (uint8_t)width_read(param, 0);
        }
        word += size;
    }
}

static LbReturns describe_result(const Lift *lift, const Function *function) {
    EACH (i, lift->asked)
        if (lift->asked.items[i].variation == &returns_value_variation)
            return LB_RETURNS_UNKNOWN;
    if (function->returns == CLASS_NONE)
        return LB_RETURNS_NOTHING;
    if (class_is_float(function->returns))
        return LB_RETURNS_UNKNOWN;
    return function->returns == CLASS_I64 ? LB_RETURNS_PAIR : LB_RETURNS_WORD;
}

static void infer(Lift *lift, const LbFunction *source, LbSignature *signature) {
    Function *function = ssa_lift(lift, ssa_decode(lift, source, lift->arena));
    ir_analyse(function);
    describe_parameters(function, signature);
    signature->returns = (uint8_t)describe_result(lift, function);
}

bool lb_infer_signature(const LbFunction *function, LbSignatures known, LbSignature *signature) {
    Arena *arena = lb_arena_new();
    LbRequest request = {.function = function, .signatures = known};
    Lift *lift = NEW(arena, Lift);
    lift->arena = arena;
    lift->request = &request;
    *signature = (LbSignature){0};
    if (!setjmp(lift->escape))
        infer(lift, function, signature);
    bool is_read = lift->status == LB_LIFTED;
    lb_arena_free(arena);
    return is_read;
}
