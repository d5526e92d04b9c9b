/* A compiler that fuses a float product with a sum rounds once where C rounds twice. It picks the products by
 * itself, so where it would pick others than the code shows, the C has to say which. */
#include "structure/speller.h"

const Variation rounds_alike = {
    "rounds-alike", "a float product is fused or rounded as it was without being told", 60, BLIND_GUESS};

static bool is_sum(const Value *value) {
    return (value->op == OP_ADD || value->op == OP_SUB) && class_is_float(value->cls);
}

/* It has no register, since its sum is the same instruction. */
static bool is_fused(const Value *value) {
    return value->op == OP_MUL && value->home == HOME_NONE && value->use_count == 1 &&
           is_sum(value->uses->user) && value->uses->user->at == value->at;
}

static bool is_only_summed(const Value *value) {
    EACH_USE (use, value) {
        bool passes = use->user->op == OP_NEG || use->user->op == OP_COPY;
        if (use->param || !(passes ? is_only_summed(use->user) : is_sum(use->user)))
            return false;
    }
    return true;
}

/* Of `a * b + c * d`, the first is fused. */
static bool follows_fused(const Facts *facts, const Value *product) {
    const Value *sum = product->uses->user;
    return product->use_count == 1 && !is_named(facts, product) && is_sum(sum) && is_fused(ARG(sum, 0));
}

bool has_fixed_operands(const Speller *speller, const Value *value) {
    return behaves(speller->lift, BEHAVIOUR_FUSES_PRODUCTS) && is_sum(value) && ARG(value, 0)->op == OP_MUL &&
           ARG(value, 1)->op == OP_MUL;
}

static Expr *builtin_call(Speller *speller, const char *text, Class cls, Exprs arguments) {
    const Type *type = type_function(speller->arena, class_type(cls));
    Name *name = unit_name(speller->unit, NAME_GLOBAL, type);
    name->text = text;
    name->is_clutter = true;
    Expr *call = expr_new(speller->arena, EXPR_CALL, type->target, expr_name(speller->arena, name), NULL);
    PUSH_ALL(speller->arena, call->args, arguments);
    return call;
}

typedef struct {
    const Facts *facts;
    const Value *product;
} Rounded;

GATES(kept_rounded_table, "kept-rounded", Rounded, site) {
    SITE_AT(site->product->at);
    GATE("only-summed", "a product with another use is rounded anyway", !is_only_summed(site->product));
    GATE("first-product", "the other product of its sum is the one that is fused",
         follows_fused(site->facts, site->product));
}

Expr *keep_rounded(Speller *speller, const Value *value, Expr *spelled) {
    bool is_rounded = value->op == OP_MUL && class_is_float(value->cls) && !is_fused(value);
    return is_rounded && behaves(speller->lift, BEHAVIOUR_FUSES_PRODUCTS) &&
                   !refuses(speller->lift, &kept_rounded_table, &(Rounded){speller->facts, value}) &&
                   !choose_for(speller->lift, &rounds_alike, value, 2)
               ? builtin_call(speller, "__builtin_assoc_barrier", value->cls, (Exprs){&spelled, 1, 1})
               : spelled;
}

static bool has_same_factors(const Value *a, const Value *b) {
    return (ARG(a, 0) == ARG(b, 0) && ARG(a, 1) == ARG(b, 1)) ||
           (ARG(a, 0) == ARG(b, 1) && ARG(a, 1) == ARG(b, 0));
}

/* A product that is hoisted out of its loop, or shared with a rounded one, is rounded. */
static bool would_part(const Value *product) {
    const Loop *loop = product->block->loop;
    EACH_USE (use, ARG(product, 0))
        if (use->user->op == OP_MUL && has_same_factors(use->user, product) &&
            (!is_fused(use->user) || use->user->block != product->block))
            return true;
    return loop && ir_is_invariant(loop, ARG(product, 0)) && ir_is_invariant(loop, ARG(product, 1));
}

static Expr *negated_if(Arena *arena, bool negates, Expr *operand) {
    return negates ? expr_unary(arena, OP_NEG, operand) : operand;
}

Expr *spell_fused(Speller *speller, const Value *sum) {
    int side = is_sum(sum) && !is_fused(ARG(sum, 0));
    const Value *product = ARG(sum, side);
    if (!behaves(speller->lift, BEHAVIOUR_FUSES_PRODUCTS) || !is_fused(product) ||
        is_named(speller->facts, product) || !would_part(product) ||
        choose_for(speller->lift, &rounds_alike, product, 2))
        return NULL;
    Expr *arguments[] = {
        negated_if(speller->arena, sum->op == OP_SUB && side, spell_use(speller, ARG(product, 0), 8)),
        spell_use(speller, ARG(product, 1), 8),
        negated_if(speller->arena, sum->op == OP_SUB && !side, spell_use(speller, ARG(sum, !side), 8))};
    return builtin_call(speller, sum->cls == CLASS_F32 ? "__builtin_fmaf" : "__builtin_fma", sum->cls,
                        (Exprs){arguments, COUNT(arguments), 0});
}
