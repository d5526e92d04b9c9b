/* Does the work of the compiler's helpers. */
#include "verify/execution.h"

#include <math.h>

static double real_from(Execution *run, Slot slot, uint64_t bits) {
    if (slot.size == 4) {
        input_learn_role(&run->bench->input, (uint32_t)bits, ROLE_FLOAT);
        return (Bits){.word = (uint32_t)bits}.single;
    }
    input_learn_role(&run->bench->input, (uint32_t)(bits >> 32), ROLE_DOUBLE_HIGH);
    return (Bits){.pair = bits}.real;
}

/* A float's sum, product or quotient rounds the same by way of a double. */
static uint64_t bits_from(Slot slot, double real) {
    if (isnan(real))
        real = NAN;
    return slot.size == 4 ? (Bits){.single = (float)real}.word : (Bits){.real = real}.pair;
}

static int64_t signed_from(Slot slot, uint64_t bits) {
    return slot.size == 4 ? (int32_t)(uint32_t)bits : (int64_t)bits;
}

static uint64_t truncated(Execution *run, Slot to, double real) {
    double end = ldexp(1, 8 * to.size - to.is_signed);
    if (real < end && (to.is_signed ? real >= -end : real > -1))
        return to.is_signed ? (uint64_t)(int64_t)real : (uint64_t)real;
    run->is_undefined = true;
    return 0;
}

static uint64_t convert(Execution *run, Slot to, Slot from, uint64_t bits) {
    if (from.is_float) {
        double real = real_from(run, from, bits);
        return to.is_float ? bits_from(to, real) : truncated(run, to, real);
    }
    int64_t number = signed_from(from, bits);
    if (to.size == 4)
        return bits_from(to, from.is_signed ? (float)number : (float)bits);
    return bits_from(to, from.is_signed ? (double)number : (double)bits);
}

static uint64_t compute_reals(Work work, Slot slot, double first, double second) {
    switch (work) {
    case DO_ADD: return bits_from(slot, first + second);
    case DO_SUBTRACT: return bits_from(slot, first - second);
    case DO_MULTIPLY: return bits_from(slot, first * second);
    case DO_DIVIDE: return bits_from(slot, first / second);
    case DO_NEGATE: return bits_from(slot, -first);
    case DO_ORDER: return first < second ? UINT32_MAX : first != second;
    case DO_ORDER_NAN_LOW: return first >= second ? first != second : UINT32_MAX;
    case DO_EQUAL: return first == second;
    case DO_LESS: return first < second;
    case DO_LESS_OR_EQUAL: return first <= second;
    case DO_GREATER: return first > second;
    case DO_GREATER_OR_EQUAL: return first >= second;
    default: return (bool)isunordered(first, second);
    }
}

static uint64_t divide(Execution *run, const Helper *helper, uint64_t first, uint64_t second) {
    Slot slot = helper->layout.params.items[0].slot;
    int64_t dividend = signed_from(slot, first), divisor = signed_from(slot, second);
    if (!second || (slot.is_signed && divisor == -1 && first == 1ULL << (8 * slot.size - 1))) {
        run->is_undefined = true;
        return 0;
    }
    uint64_t quotient = slot.is_signed ? (uint64_t)(dividend / divisor) : first / second;
    uint64_t remainder = first - quotient * second;
    if (helper->has_remainder) {
        Operand next = helper->layout.results.items[0];
        next.low.at += next.slot.size / 4;
        next.high.at += next.slot.size / 4;
        operand_set(run, &next, remainder);
    }
    return helper->work == DO_DIVIDE ? quotient : remainder;
}

static uint64_t compute_integers(Execution *run, const Helper *helper, uint64_t first, uint64_t second) {
    bool is_signed = helper->layout.params.items[0].slot.is_signed;
    run->is_undefined |= (helper->work == DO_SHIFT_LEFT || helper->work == DO_SHIFT_RIGHT) && second > 63;
    switch (helper->work) {
    case DO_COUNT_ZEROS: return first ? (uint64_t)__builtin_clz((uint32_t)first) : 32;
    case DO_ORDER:
        return (is_signed ? (int64_t)first < (int64_t)second : first < second) ? 0 : 1U + (first != second);
    case DO_MULTIPLY: return first * second;
    case DO_NEGATE: return -first;
    case DO_SHIFT_LEFT: return first << (second & 63);
    case DO_SHIFT_RIGHT:
        return is_signed ? (uint64_t)((int64_t)first >> (second & 63)) : first >> (second & 63);
    default: return divide(run, helper, first, second);
    }
}

/* Whole words move whole, so that a pointer among them is still seen to be one. */
static void copy(Execution *run, uint32_t to, uint32_t from, uint32_t size) {
    uint32_t unit = (to | from | size) & 3 ? 1 : 4;
    bool backward = is_within(to, from, size);
    for (uint32_t done = 0; done < size; done += unit) {
        uint32_t offset = backward ? size - unit - done : done;
        memory_store(run, to + offset, (int)unit, memory_load(run, from + offset, (int)unit));
    }
}

static void fill(Execution *run, uint32_t to, uint32_t byte, uint32_t size) {
    uint32_t unit = (to | size) & 3 ? 1 : 4;
    for (uint32_t done = 0; done < size; done += unit)
        memory_store(run, to + done, (int)unit, (byte & 255) * 0x01010101);
}

static void move_block(Execution *run, Work work, uint32_t to, uint32_t second, uint32_t third) {
    uint32_t size = work == DO_FILL_SWAPPED || work == DO_CLEAR ? second : third;
    if (size / 4 + run->steps > run->step_limit) {
        execution_end(run, ENDED_AT_LIMIT);
        return;
    }
    run->steps += size / 4;
    if (work == DO_COPY && to != second && (is_within(to, second, size) || is_within(second, to, size)))
        run->is_undefined = true;
    if (work == DO_COPY || work == DO_MOVE)
        copy(run, to, second, size);
    else
        fill(run, to, work == DO_FILL ? second : work == DO_CLEAR ? 0 : third, size);
}

void helper_run(Execution *run, const Helper *helper, const uint64_t arguments[3]) {
    const Operand *result = helper->layout.results.items;
    Slot slot = helper->layout.params.items[0].slot;
    uint64_t value = arguments[0];
    if (!helper_is_pure(helper)) {
        move_block(run, helper->work, (uint32_t)arguments[0], (uint32_t)arguments[1], (uint32_t)arguments[2]);
    } else if (helper->work == DO_CONVERT) {
        value = convert(run, result->slot, slot, arguments[0]);
    } else if (slot.is_float) {
        double first = real_from(run, slot, arguments[0]), second = real_from(run, slot, arguments[1]);
        value = compute_reals(helper->work, slot, first, second);
    } else {
        value = compute_integers(run, helper, arguments[0], arguments[1]);
    }
    operand_set(run, result, value);
}
