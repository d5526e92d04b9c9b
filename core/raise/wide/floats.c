/* Removing bitcasts by declaring floats where words were. A bitcast to a float moves back to where
 * its word comes from, and one to a word moves on to where it goes, until the two meet. Classes
 * only ever change from integer to float, so this ends. */
#include "raise/wide/floats.h"

#include "raise/common/pattern.h"
#include "raise/wide/signatures.h"

typedef struct {
    Lift *lift;
    Function *function;
    bool changed;
} Retyping;

static Class other_class(Class cls) {
    static const Class others[] = {
        [CLASS_I32] = CLASS_F32, [CLASS_F32] = CLASS_I32, [CLASS_I64] = CLASS_F64, [CLASS_F64] = CLASS_I64};
    return others[cls];
}

static Value *emit_bitcast(Function *function, Value *place, Value *value) {
    return emit_as(function, place, OP_BITCAST, other_class(value->cls), value, NULL);
}

/* Puts a float in the word's place, and leaves the word as a bitcast of it for its old users. */
static Value *retype(Retyping *retyping, Value *word) {
    Function *function = retyping->function;
    Value *number = ir_clone(function, word);
    number->cls = other_class(word->cls);
    number->is_signed = false;
    retyping->changed = true;
    if (word->op == OP_PARAM) {
        number->block = word->block;
        word->block->params.items[ir_param_index(word)] = number;
        ir_replace(word, emit_bitcast(function, word->block->first, number));
        return number;
    }
    ir_insert_before(word, number);
    ir_become(function, word, OP_BITCAST, number, NULL);
    word->is_volatile = false;
    return number;
}

static void retype_block_param(Retyping *retyping, Value *param) {
    int index = ir_param_index(param);
    const Block *block = retype(retyping, param)->block;
    EACH (i, block->preds) {
        Block *pred = block->preds.items[i];
        EACH (j, pred->edges) {
            Value **slot = pred->edges.items[j].to == block ? &pred->edges.items[j].args.items[index] : NULL;
            if (slot && !class_is_float((*slot)->cls))
                *slot = emit_bitcast(retyping->function, pred->last, *slot);
        }
    }
}

static void retype_copy(Retyping *retyping, Value *copy) {
    Value *number = retype(retyping, copy);
    number->args.items[0] = emit_bitcast(retyping->function, number, number->args.items[0]);
}

static void retype_results(Retyping *retyping, Value *call) {
    Values calls = calls_like(retyping->function, call);
    Class cls = call->cls;
    EACH (i, calls)
        if (calls.items[i]->cls != CLASS_NONE && (calls.items[i]->cls != cls || calls.items[i]->width))
            return;
    EACH (i, calls)
        if (calls.items[i]->cls == cls)
            retype(retyping, calls.items[i]);
}

/* C has no literal for an infinity or a NaN. */
static void fold_constant(Retyping *retyping, Value *bitcast, uint64_t bits) {
    bool is_double = bitcast->cls == CLASS_F64;
    if (is_double && behaves(retyping->lift, BEHAVIOUR_DOUBLE_HIGH_WORD_FIRST))
        bits = bits << 32 | bits >> 32;
    uint64_t exponent = is_double ? UINT64_C(0x7ff) << 52 : 0xffU << 23;
    if ((bits & exponent) != exponent) {
        ir_become_const(bitcast, (int64_t)(is_double ? bits : (uint32_t)bits));
        retyping->changed = true;
    }
}

/* The word whose sign bit, as a float has it, this one flips; or NULL. */
static Value *negated_word(const Retyping *retyping, const Value *word) {
    if (word->cls == CLASS_I64)
        return behaves(retyping->lift, BEHAVIOUR_DOUBLE_HIGH_WORD_FIRST)
                   ? NULL
                   : applied_to(word, OP_XOR, INT64_MIN);
    return sign_flipped(word);
}

static void retype_negation(Retyping *retyping, Value *word) {
    Function *function = retyping->function;
    Value *number =
        ir_emit(function, word, OP_NEG, emit_bitcast(function, word, negated_word(retyping, word)), NULL);
    number->home = word->home;
    ir_become(function, word, OP_BITCAST, number, NULL);
    retyping->changed = true;
}

static bool can_be_redeclared(const Retyping *retyping, const Value *word, Class cls) {
    if (word->op == OP_LOAD)
        return word->width == class_size(word->cls) && !word->bit_size;
    if (word->op == OP_PARAM)
        return !word->block->preds.count && !word->width &&
               can_change_parameter(retyping->lift, retyping->function, ir_param_index(word), cls);
    return word->op == OP_UNDEF;
}

static void move_back(Retyping *retyping, Value *bitcast) {
    Value *word = ir_resolve(bitcast->args.items[0]);
    if (word->op == OP_BITCAST) {
        ir_replace(bitcast, word->args.items[0]);
        retyping->changed = true;
    } else if (word->op == OP_CONST) {
        bitcast->home = word->home;
        fold_constant(retyping, bitcast, (uint64_t)word->imm);
    } else if (can_be_redeclared(retyping, word, bitcast->cls)) {
        retype(retyping, word);
    } else if (word->op == OP_COPY) {
        retype_copy(retyping, word);
    } else if (word->op == OP_PARAM && word->block->preds.count) {
        retype_block_param(retyping, word);
    } else if (word->op == OP_CALL && can_change_result(retyping->lift, retyping->function, word)) {
        retype_results(retyping, word);
    } else if (negated_word(retyping, word)) {
        retype_negation(retyping, word);
    }
}

static bool holds_a_float(Value *word) {
    word = ir_resolve(word);
    return word->op == OP_BITCAST && !class_is_float(word->cls);
}

static void cast_slot(Retyping *retyping, Value *user, int index) {
    user->args.items[index] = emit_bitcast(retyping->function, user, user->args.items[index]);
    retyping->changed = true;
}

static void retype_arguments(Retyping *retyping, Value *call) {
    EACH (i, call->args) {
        Class cls = other_class(call->args.items[i]->cls);
        if (!holds_a_float(call->args.items[i]) ||
            !can_change_argument(retyping->lift, retyping->function, call, i, cls))
            continue;
        Values calls = calls_changed_with(retyping->function, call, i);
        EACH (j, calls)
            cast_slot(retyping, calls.items[j], i);
    }
}

static void retype_returns(Retyping *retyping) {
    Function *function = retyping->function;
    if (!can_change_result(retyping->lift, function, NULL))
        return;
    function->returns = other_class(function->returns);
    EACH_BLOCK (block, function)
        if (block->last->op == OP_RETURN && block->last->args.count)
            cast_slot(retyping, block->last, 0);
}

static void move_on(Retyping *retyping, Value *user) {
    if (user->op == OP_CALL)
        retype_arguments(retyping, user);
    else if (user->op == OP_STORE && holds_a_float(user->args.items[1]) && !user->bit_size &&
             user->width == class_size(user->args.items[1]->cls))
        cast_slot(retyping, user, 1);
    else if (user->op == OP_RETURN && user->args.count && holds_a_float(user->args.items[0]))
        retype_returns(retyping);
    else if (user->op == OP_COPY && holds_a_float(user->args.items[0]))
        retype_copy(retyping, user);
    else if (negated_word(retyping, user) && holds_a_float(negated_word(retyping, user)))
        retype_negation(retyping, user);
}

static void retype_block(Retyping *retyping, Block *block) {
    EACH_OP (value, block) {
        if (value->replacement)
            continue;
        if (value->op == OP_BITCAST && class_is_float(value->cls))
            move_back(retyping, value);
        else
            move_on(retyping, value);
    }
    EACH (i, block->edges)
        EACH (j, block->edges.items[i].args)
            if (holds_a_float(block->edges.items[i].args.items[j]))
                retype_block_param(retyping, block->edges.items[i].to->params.items[j]);
}

static void raise_floats(Lift *lift, Function *function) {
    bool has_floats = false;
    EACH_OPERATION (value, function)
        has_floats |= class_is_float(value->cls) || value->op == OP_BITCAST || value->op == OP_CONVERT;
    if (!has_floats)
        return;
    Retyping retyping = {lift, function, true};
    while (retyping.changed) {
        retyping.changed = false;
        EACH (i, function->rpo)
            retype_block(&retyping, function->rpo.items[i]);
    }
    ir_analyse(function);
    raise_conversions(lift, function);
}

const Pass floats_pass = {"floats", "declares floats where they travelled as words", raise_floats};
