/* 64-bit integers. Evidence that two words are one value (a pair, a carry, a high product, a
 * shift across both) starts a join, which works back to their sources. Stores, calls and tests of
 * the halves are then made to take the whole. */
#include "raise/wide/wide.h"

#include "raise/common/diamond.h"
#include "raise/common/span.h"
#include "raise/wide/signatures.h"

enum { MAX_ROUNDS = 8, CARRY_REACH = 3 };

typedef struct {
    const Widening *widening;
    Words words;
    Form form;
} Seed;

static int affinity_of(const Seed *seed, Words words) {
    return words.high ? (int)wide_affinity(seed->widening, words) : ADJACENT;
}

static bool feeds_itself(const Seed *seed) {
    const Words *a = &seed->form.a, *b = &seed->form.b;
    return a->high == seed->words.low || b->high == seed->words.low || a->high == a->low ||
           (b->high && b->high == b->low);
}

static bool has_unread_low_word(const Seed *seed) {
    EACH_USE (use, seed->words.low)
        if (!op_is(use->user->op, COMPARES))
            return false;
    return affinity_of(seed, seed->form.a) < CERTAIN && affinity_of(seed, seed->form.b) < CERTAIN;
}

GATES(wide_seed_table, "wide-seed", Seed, seed) {
    SITE_AT(seed->words.low->at);
    GATE("distinct-words", "a carry that cancels against its own operands makes a flag", feeds_itself(seed));
    GATE("low-word-is-read", "a sum made only for its carry is a comparison", has_unread_low_word(seed));
    GATE("operands-pair-up", "something suggests that an operand's words are one value",
         affinity_of(seed, seed->form.a) == UNRELATED &&
             (!seed->form.b.high || affinity_of(seed, seed->form.b) == UNRELATED));
}

static bool find_seed(const Widening *widening, Words words, Seed *seed) {
    *seed = (Seed){.widening = widening, .words = words};
    return words.low && words.low != words.high && words.low->op != OP_CONST &&
           !wide_whole(widening, words) &&
           (is_available_at(words.low, words.high) || is_available_at(words.high, words.low)) &&
           wide_form(widening, words, &seed->form);
}

static void plant(Widening *widening, const Seed *seed) {
    if (!refuses(widening->lift, &wide_seed_table, seed))
        wide_join(widening, seed->words.high->block->last, seed->words);
}

static Value *only_adder(const Value *value) {
    Value *user = value->use_count == 1 ? value->uses->user : NULL;
    return user && (user->op == OP_ADD || user->op == OP_SUB || user->op == OP_NEG) ? user : NULL;
}

/* The high word is one of the sums that the carry or the high product goes into. */
static void seed_sum(Widening *widening, Value *high, Value *const lows[2]) {
    Seed best = {0}, seed;
    int best_affinity = -1;
    for (int reach = 0; high && reach < CARRY_REACH; reach++, high = only_adder(high))
        for (int i = 0; i < 2; i++) {
            if (wide_is_half(widening, high))
                return;
            if (!find_seed(widening, (Words){lows[i], high}, &seed))
                continue;
            int affinity = affinity_of(&seed, seed.form.a) + affinity_of(&seed, seed.form.b);
            if (affinity >= best_affinity) {
                best = seed;
                best_affinity = affinity;
            }
        }
    if (best.widening)
        plant(widening, &best);
}

static void seed_carry(Widening *widening, Value *carry) {
    seed_sum(widening, only_adder(carry),
             (Value *[]){wide_carry_source(widening, carry, 1), wide_carry_source(widening, carry, -1)});
}

static void seed_product(Widening *widening, Value *high) {
    EACH_USE (use, operand(high, operand(high, 0)->op == OP_CONST))
        if (use->user->op == OP_MUL)
            seed_sum(widening, high, (Value *[]){use->user, NULL});
}

/* The other word of the result shifts one of the funnel's words alone. Where it is unused, the
 * funnel is the low word of a right shift. */
static void seed_funnel(Widening *widening, Value *word) {
    Words words;
    int64_t count;
    Seed seed;
    if (!wide_funnel(word, &words, &count) || words.low == words.high || wide_is_half(widening, word))
        return;
    for (int side = 0; side < 2; side++)
        EACH_USE (use, side ? words.low : words.high)
            if (!use->param && use->user->cls == CLASS_I32 &&
                find_seed(widening, side ? (Words){use->user, word} : (Words){word, use->user}, &seed) &&
                !seed.form.b.high && seed.form.b.low) {
                plant(widening, &seed);
                return;
            }
    Value *whole = wide_whole(widening, words);
    if (whole && is_available_at(whole, word)) {
        bool is_unsigned = whole->op == OP_MUL && operand(whole, 0)->op == OP_ZEXT;
        ir_become(widening->function, word, OP_LOW,
                  emit_with_constant(widening->function, word, is_unsigned ? OP_SHR : OP_SAR, whole, count),
                  NULL);
        widening->changed = true;
    }
}

/* The same bitwise operation on both halves of a value. */
static void seed_logic(Widening *widening, Value *low) {
    Seed seed;
    EACH_USE (sibling, operand(low, 0))
        EACH_USE (high, sibling->user) {
            if (sibling->user->op != OP_HIGH || high->user->op < OP_AND || high->user->op > OP_NOT)
                continue;
            EACH_USE (use, low)
                if (use->user->op == high->user->op && !wide_is_half(widening, use->user) &&
                    !wide_is_half(widening, high->user) &&
                    find_seed(widening, (Words){use->user, high->user}, &seed))
                    plant(widening, &seed);
        }
}

static void join_pair(Widening *widening, Value *pair) {
    Value *whole = wide_join(widening, pair, (Words){operand(pair, 0), operand(pair, 1)});
    if (whole->op == OP_PAIR && whole->next == pair)
        return;
    ir_replace(pair, whole);
    widening->changed = true;
}

static void take_half_of_pair(Widening *widening, Value *half) {
    const Value *whole = operand(half, 0);
    if (whole->op == OP_PAIR || (half->op == OP_LOW && ir_is_extension(whole)))
        ir_replace(half, operand(whole, half->op == OP_HIGH));
    else if (whole->op == OP_CONST)
        ir_replace(half, ir_emit_const(widening->function, half,
                                       half->op == OP_HIGH ? whole->imm >> 32 : whole->imm));
    else if (half->op == OP_LOW)
        seed_logic(widening, half);
    widening->changed |= half->replacement != NULL;
}

static Words in_memory_order(const Function *function, Value *first, Value *second) {
    return function->big_endian ? (Words){ir_source(second), ir_source(first)}
                                : (Words){ir_source(first), ir_source(second)};
}

static void join_stores(Widening *widening, Value *first) {
    for (Value *second = first->next; second && !may_touch_span(second, span_of(first));
         second = second->next) {
        int64_t distance;
        if (!ir_is_plain_word(second, OP_STORE) ||
            !span_distance(span_of(first), span_of(second), &distance) || (distance != 4 && distance != -4))
            continue;
        const Value *lower = distance > 0 ? first : second, *upper = distance > 0 ? second : first;
        Words words = in_memory_order(widening->function, operand(lower, 1), operand(upper, 1));
        if (!wide_whole(widening, words))
            continue;
        second->args.items[1] = wide_join(widening, second, words);
        second->args.items[0] = lower->args.items[0];
        second->imm = lower->imm;
        second->width = 8;
        ir_remove(first);
        widening->changed = true;
        return;
    }
}

/* Two words that follow one which nothing wrote are a value that skipped it. */
static bool starts_pair(const Widening *widening, const Value *call, int index) {
    int skipped = !call->symbol;
    Values arguments = {ITEMS_FROM(call->args, skipped), call->args.count - skipped, 0};
    return wide_whole(widening,
                      in_memory_order(widening->function, ARG(call, index), ARG(call, index + 1))) ||
           (may_be_padding(widening->lift, &arguments, index - skipped - 1) &&
            operand(call, index - 1)->op == OP_UNDEF);
}

typedef struct {
    Widening *widening;
    const Value *call;
    int index;
    Words words;
} OtherCall;

GATES(wide_argument_table, "wide-argument", OtherCall, site) {
    SITE_AT(site->call->at);
    GATE("related-words", "another call of the function, whose words there are unrelated, has another shape",
         (wide_affinity(site->widening, site->words) == UNRELATED || site->words.low == site->words.high) &&
             !starts_pair(site->widening, site->call, site->index));
}

static void join_call_arguments(Widening *widening, Value *call) {
    Function *function = widening->function;
    for (int i = 0; i + 1 < call->args.count; i++) {
        if (!starts_pair(widening, call, i) ||
            !can_change_argument(widening->lift, function, call, i, CLASS_I64))
            continue;
        Values calls = calls_changed_with(function, call, i);
        EACH (j, calls) {
            Values *args = &calls.items[j]->args;
            Words words = in_memory_order(function, args->items[i], args->items[i + 1]);
            if (calls.items[j] != call && refuses(widening->lift, &wide_argument_table,
                                                  &(OtherCall){widening, calls.items[j], i, words}))
                continue;
            args->items[i] = wide_join(widening, calls.items[j], words);
            REMOVE_AT(*args, i + 1);
        }
        widening->changed = true;
    }
}

static void join_edge_arguments(Widening *widening, const Edge *edge) {
    EACH (low, edge->args) {
        if (!wide_is_half(widening, ir_source(edge->args.items[low])))
            continue;
        EACH (high, edge->args) {
            Words params = {edge->to->params.items[low], edge->to->params.items[high]};
            if (wide_whole(widening,
                           (Words){ir_source(edge->args.items[low]), ir_source(edge->args.items[high])}) &&
                !wide_is_half(widening, params.low) && !wide_is_half(widening, params.high))
                wide_join(widening, edge->to->last, params);
        }
    }
}

/* (low | high) == 0, and the sign of the high word. */
static void join_test(Widening *widening, Value *test) {
    Value *tested = operand(test, 0), *whole = NULL;
    if (!ir_is_const(operand(test, 1), 0))
        return;
    if (tested->op == OP_HIGH && (test->op == OP_LT || test->op == OP_GE))
        whole = operand(tested, 0);
    for (int side = 0; side < 2 && !whole && tested->op == OP_OR && op_is(test->op, COMMUTES); side++)
        whole = wide_whole(widening, (Words){operand(tested, side), operand(tested, !side)});
    if (whole && is_available_at(whole, test)) {
        become_with_constant(widening->function, test, test->op, whole, 0);
        widening->changed = true;
    }
}

/* Shifts and sums of one value are a multiplication. */
static void raise_multiple(Widening *widening, Value *value) {
    Sum sum = sum_of(value);
    while (sum_expand(&sum))
        if (sum.count == 1 && !sum.constant && (value->op != OP_SHL || operand(value, 0)->op == OP_MUL) &&
            (sum.steps > 1 || value->op == OP_ADD) && sum.terms[0].value->op != OP_MUL) {
            become_with_constant(widening->function, value, OP_MUL, sum.terms[0].value, sum.terms[0].times);
            return;
        }
}

static void widen_operation(Widening *widening, Value *value, bool *has_wide) {
    *has_wide |= value->cls == CLASS_I64 || widening->changed;
    if (value->op == OP_PAIR)
        join_pair(widening, value);
    else if (value->op == OP_LOW || value->op == OP_HIGH)
        take_half_of_pair(widening, value);
    else if (value->op == OP_MULH || value->op == OP_MULHU)
        seed_product(widening, value);
    else if (value->cls == CLASS_I64 && (value->op == OP_ADD || value->op == OP_SUB || value->op == OP_SHL))
        raise_multiple(widening, value);
    else if (value->op == OP_OR)
        seed_funnel(widening, value);
    else if (only_adder(value) && wide_may_be_carry(value))
        seed_carry(widening, value);
    else if (*has_wide && op_is(value->op, COMPARES))
        join_test(widening, value);
    else if (*has_wide && ir_is_plain_word(value, OP_STORE))
        join_stores(widening, value);
    else if (value->op == OP_CALL)
        join_call_arguments(widening, value);
}

static void widen_operations(Widening *widening, bool has_wide) {
    EACH (i, widening->function->rpo) {
        Block *block = widening->function->rpo.items[i];
        EACH_OP (value, block)
            if (value->use_count || ir_has_effect(value))
                widen_operation(widening, value, &has_wide);
        for (int j = 0; has_wide && j < block->edges.count; j++)
            join_edge_arguments(widening, &block->edges.items[j]);
    }
    widening->lift->counts_gates = false; /* later rounds meet the refused sites again */
}

/* A round folds one branch, which leaves the derived fields stale, or else goes over the operations. */
static bool widen_once(Lift *lift, Function *function, bool has_wide) {
    Widening widening = {lift, function, NEW_ARRAY(function->arena, Value *, function->value_count),
                         function->value_count, false};
    Values jumps = {0};
    bool folded = false;
    for (int i = 0; !folded && i < function->rpo.count; i++)
        folded = wide_fold_branch(&widening, function->rpo.items[i], &jumps);
    if (!folded)
        widen_operations(&widening, has_wide);
    if (!folded && !widening.changed)
        return false;
    wide_use_halves(&widening);
    join_folded(function, &jumps);
    ir_analyse(function);
    return true;
}

static void widen(Lift *lift, Function *function) {
    bool counts_gates = lift->counts_gates;
    int round = 0;
    while (round < MAX_ROUNDS + function->block_count && widen_once(lift, function, round > 0))
        round++;
    lift->counts_gates = counts_gates;
}

const Pass wide_pass = {"wide-integers", "joins pairs of words into 64-bit values", widen};
