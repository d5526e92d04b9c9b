/* Building the 64-bit value of two words, back through everything that they were made from. */
#include "raise/common/two_valued.h"
#include "raise/wide/signatures.h"
#include "raise/wide/wide.h"

static const Value *half_for(const Widening *widening, const Value *word) {
    return word->id < widening->known && widening->halves[word->id] ? widening->halves[word->id] : word;
}

bool wide_is_half(const Widening *widening, const Value *word) {
    return half_for(widening, word)->op == OP_LOW || half_for(widening, word)->op == OP_HIGH;
}

Value *wide_whole(const Widening *widening, Words words) {
    const Value *low = half_for(widening, words.low), *high = half_for(widening, words.high);
    return low->op == OP_LOW && high->op == OP_HIGH && operand(low, 0) == operand(high, 0) ? operand(low, 0)
                                                                                           : NULL;
}

static Value *place_after(const Value *value) {
    return value->op == OP_PARAM ? value->block->first : value->next;
}

static void wide_note(Widening *widening, Words words, Value *whole) {
    Value *place = place_after(whole), *both[] = {words.low, words.high};
    for (int i = 0; i < 2; i++) {
        if (both[i]->id >= widening->known || both[i]->op == OP_CONST)
            continue;
        Value *half = emit_as(widening->function, place, i ? OP_HIGH : OP_LOW, CLASS_I32, whole, NULL);
        half->home = both[i]->home;
        half->at = both[i]->at;
        widening->halves[both[i]->id] = half;
    }
    whole->home = words.low->home;
    widening->changed = true;
}

static void use_half(const Widening *widening, Value **slot, const Value *user) {
    const Value *word = ir_source(*slot);
    Value *half = word->id < widening->known ? widening->halves[word->id] : NULL;
    if (half && is_available_at(half, user))
        *slot = half;
}

void wide_use_halves(Widening *widening) {
    EACH_BLOCK (block, widening->function) {
        EACH_OP (value, block)
            EACH (i, value->args)
                use_half(widening, &value->args.items[i], value);
        EACH (i, block->edges)
            EACH (j, block->edges.items[i].args)
                use_half(widening, &block->edges.items[i].args.items[j], block->last);
    }
}

static bool are_adjacent_loads(const Function *function, Words words) {
    if (!ir_is_plain_word(words.low, OP_LOAD) || !ir_is_plain_word(words.high, OP_LOAD) ||
        words.low->block != words.high->block)
        return false;
    bool low_is_first = is_available_at(words.low, words.high);
    for (const Value *between = low_is_first ? words.low : words.high;
         between != (low_is_first ? words.high : words.low); between = between->next)
        if (op_is(between->op, WRITES))
            return false;
    return differs_by(operand(words.high, 0), operand(words.low, 0),
                      (function->big_endian ? -4 : 4) + words.low->imm - words.high->imm);
}

static bool are_params(Words words) {
    return words.low->op == OP_PARAM && words.high->op == OP_PARAM && words.low->block == words.high->block &&
           words.low != words.high;
}

static bool are_adjacent_arguments(const Widening *widening, Words words) {
    const Function *function = widening->function;
    const Value *first = function->big_endian ? words.high : words.low;
    const Value *second = function->big_endian ? words.low : words.high;
    return are_params(words) && first->block == function->blocks.items[0] && !first->width &&
           !second->width && ir_param_index(second) == ir_param_index(first) + 1 &&
           can_change_parameter(widening->lift, function, ir_param_index(first), CLASS_I64);
}

Affinity wide_affinity(const Widening *widening, Words words) {
    words = (Words){ir_source(words.low), ir_source(words.high)};
    if (wide_whole(widening, words))
        return CERTAIN;
    if (words.low->op == OP_CONST)
        return words.high->op == OP_CONST ? ADJACENT : UNRELATED;
    if (follows_sign(words.high, words.low, -1, 0) || are_adjacent_loads(widening->function, words) ||
        are_adjacent_arguments(widening, words))
        return ADJACENT;
    bool are_alike = words.low->op == words.high->op && words.low->op != OP_LOAD &&
                     (words.low->op != OP_PARAM || (are_params(words) && words.low->block->preds.count));
    return are_alike || ir_is_const(words.high, 0) ? POSSIBLE : UNRELATED;
}

static Value *join_loads(Widening *widening, Words words) {
    Value *first = is_available_at(words.low, words.high) ? words.low : words.high;
    Value *load = emit_as(widening->function, first, OP_LOAD, CLASS_I64, first->args.items[0], NULL);
    load->width = 8;
    load->imm = first->imm - ((first == words.low) == widening->function->big_endian ? 4 : 0);
    wide_note(widening, words, load);
    return load;
}

static Value *join_arguments(Widening *widening, Words words) {
    Function *function = widening->function;
    Block *entry = words.low->block;
    int index = MIN(ir_param_index(words.low), ir_param_index(words.high));
    Value *whole = ir_param(function, entry, CLASS_I64);
    entry->params.count--;
    entry->params.items[index] = whole;
    REMOVE_AT(entry->params, index + 1);
    wide_note(widening, words, whole);
    ir_replace(words.low, widening->halves[words.low->id]);
    ir_replace(words.high, widening->halves[words.high->id]);
    return whole;
}

/* Every edge has its place for the new argument before any is joined, since a join may come back
 * round a loop and add more. */
static Value *join_block_params(Widening *widening, Words words) {
    Function *function = widening->function;
    Block *block = words.low->block;
    int low = ir_param_index(words.low), high = ir_param_index(words.high), index = block->params.count;
    Value *whole = ir_param(function, block, CLASS_I64);
    wide_note(widening, words, whole);
    for (int joining = 0; joining < 2; joining++)
        EACH_BLOCK (pred, function)
            EACH (i, pred->edges) {
                Values *args = &pred->edges.items[i].args;
                if (pred->edges.items[i].to != block)
                    continue;
                if (!joining) {
                    PUSH(function->arena, *args, whole);
                    continue;
                }
                Value *joined = wide_join(widening, pred->last, (Words){args->items[low], args->items[high]});
                args->items[index] = joined;
            }
    return whole;
}

/* As early as the operands allow, so that every user of either word can read the whole. */
static Value *place_for(Words words, const Form *form) {
    Value *first = words.low->block && is_available_at(words.low, words.high) ? words.low : words.high;
    Value *place = first->op == OP_PARAM ? first->block->first : first;
    Value *inputs[] = {form->a.low, form->a.high, form->b.low, form->b.high};
    for (int i = 0; i < COUNT(inputs); i++)
        if (inputs[i] && inputs[i]->block && inputs[i]->op != OP_CONST && !is_available_at(inputs[i], place))
            place = place_after(inputs[i]);
    return place;
}

/* A form's constants and sign words stand in no block yet. */
static Value *word_at(Function *function, Value *place, Value *word) {
    if (word->op == OP_CONST)
        return ir_emit_const(function, place, word->imm);
    return word->block ? word : emit_with_constant(function, place, OP_SAR, operand(word, 0), 31);
}

static Value *join_form(Widening *widening, Words words, const Form *form) {
    Function *function = widening->function;
    Value *place = place_for(words, form), *a = wide_join(widening, place, form->a), *b = NULL;
    if (form->b.low)
        b = form->b.high ? wide_join(widening, place, form->b) : word_at(function, place, form->b.low);
    /* Round a loop, joining the operands leads back here. */
    Value *whole = wide_whole(widening, words);
    if (whole)
        return whole;
    whole = ir_emit(function, place, form->op, a, b);
    wide_note(widening, words, whole);
    return whole;
}

static Value *extend(Function *function, Value *place, Opcode op, Value *word) {
    Value *whole = emit_as(function, place, op, CLASS_I64, word, NULL);
    whole->width = 4;
    return whole;
}

Value *wide_join(Widening *widening, Value *place, Words words) {
    Function *function = widening->function;
    Form form;
    words = (Words){ir_source(words.low), ir_source(words.high)};
    Value *whole = wide_whole(widening, words);
    if (whole && is_available_at(whole, place))
        return whole;
    if (words.low->op == OP_CONST && words.high->op == OP_CONST)
        return emit_constant_as(function, place, CLASS_I64,
                                (int64_t)((uint64_t)words.high->imm << 32 | (uint32_t)words.low->imm));
    if (ir_is_const(words.high, 0))
        return extend(function, place, OP_ZEXT, words.low);
    if (follows_sign(words.high, words.low, -1, 0))
        return extend(function, place, OP_SEXT, words.low);
    if (are_adjacent_loads(function, words))
        return join_loads(widening, words);
    if (are_adjacent_arguments(widening, words))
        return join_arguments(widening, words);
    if (are_params(words) && words.low->block->preds.count)
        return join_block_params(widening, words);
    if (words.low->op != OP_CONST && words.high->op != OP_CONST && wide_form(widening, words, &form))
        return join_form(widening, words, &form);
    Value *low = word_at(function, place, words.low);
    return emit_as(function, place, OP_PAIR, CLASS_I64, low, word_at(function, place, words.high));
}
