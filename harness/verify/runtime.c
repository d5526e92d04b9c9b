/* The routines that a compiler calls for plain C: division, 64-bit and float arithmetic, and block
 * moves. One side may call them where the other has inline code, so they are computed, not logged. */
#include "ir/helpers.h"
#include "verify/execution.h"

#include <math.h>

typedef enum {
    DO_ARITHMETIC,
    DO_ORDER,
    DO_UNORDERED,
    DO_COUNT_ZEROS,
    DO_COPY,
    DO_MOVE,
    DO_FILL,
    DO_FILL_SWAPPED,
    DO_CLEAR
} Work;

struct Routine {
    Work work;
    Helper helper;
    Layout layout;
    bool has_remainder; /* in the registers after the quotient's */
};

#define WORDS(name, op)                                                                                      \
    { name, OP_##op, CLASS_I32, CLASS_I32, CLASS_I32, HELPER_PLAIN }
#define ASKS(name, op, first, second)                                                                        \
    { name, OP_##op, CLASS_I32, CLASS_##first, CLASS_##second, HELPER_PLAIN }

/* Those that helper_find leaves out. */
/* clang-format off */
static const struct {
    Work work;
    Helper helper;
} others[] = {
    {DO_ARITHMETIC, WORDS("__divsi3", DIV)}, {DO_ARITHMETIC, WORDS("__udivsi3", DIVU)},
    {DO_ARITHMETIC, WORDS("__modsi3", REM)}, {DO_ARITHMETIC, WORDS("__umodsi3", REMU)},
    {DO_ARITHMETIC, WORDS("__aeabi_idiv", DIV)}, {DO_ARITHMETIC, WORDS("__aeabi_uidiv", DIVU)},
    {DO_ARITHMETIC, WORDS("__aeabi_idivmod", DIV)}, {DO_ARITHMETIC, WORDS("__aeabi_uidivmod", DIVU)},
    {DO_ORDER, ASKS("__cmpdi2", LT, I64, I64)}, {DO_ORDER, ASKS("__ucmpdi2", LTU, I64, I64)},
    {DO_UNORDERED, ASKS("__aeabi_fcmpun", NE, F32, F32)}, {DO_UNORDERED, ASKS("__aeabi_dcmpun", NE, F64, F64)},
    {DO_COUNT_ZEROS, ASKS("__clzsi2", COPY, I32, NONE)},
    {DO_COPY, WORDS("memcpy", MOVE)}, {DO_COPY, WORDS("__aeabi_memcpy", MOVE)},
    {DO_COPY, WORDS("__aeabi_memcpy4", MOVE)}, {DO_COPY, WORDS("__aeabi_memcpy8", MOVE)},
    {DO_MOVE, WORDS("memmove", MOVE)}, {DO_MOVE, WORDS("__aeabi_memmove", MOVE)},
    {DO_FILL, WORDS("memset", MOVE)}, {DO_FILL_SWAPPED, WORDS("__aeabi_memset", MOVE)},
    {DO_CLEAR, WORDS("__aeabi_memclr", MOVE)}, {DO_CLEAR, WORDS("__aeabi_memclr4", MOVE)},
};
/* clang-format on */

static bool is_real(Class class) {
    return class == CLASS_F32 || class == CLASS_F64;
}

static LbSlot slot_for(Class class) {
    return (LbSlot){.size = (uint8_t)class_size(class), .is_float = is_real(class)};
}

static const Routine *make_routine(Abi abi, const char *name, Work work, const Helper *helper) {
    Routine *routine = NEW(abi.arena, Routine);
    LbSlot params[] = {slot_for(helper->first), slot_for(helper->second), slot_for(CLASS_I32)};
    size_t arity = helper->op == OP_MOVE ? 3 : helper->second == CLASS_NONE ? 1 : 2;
    /* On ARM, a name of the run-time ABI shows that ABI, and a libgcc name the old one. */
    if (!abi.emulation->float_argument_count)
        abi.aligns_pairs = strncmp(name, "__aeabi_", 8) == 0;
    *routine = (Routine){work, *helper, layout_of_slots(&abi, slot_for(helper->result), params, arity),
                         strstr(name, "divmod") != NULL};
    return routine;
}

const Routine *routine_find(const Abi *abi, const char *name) {
    for (int i = 0; i < COUNT(others); i++)
        if (strcmp(others[i].helper.name, name) == 0)
            return make_routine(*abi, name, others[i].work, &others[i].helper);
    const Helper *helper = helper_find(name);
    return helper ? make_routine(*abi, name, DO_ARITHMETIC, helper) : NULL;
}

const Layout *routine_layout(const Routine *routine) {
    return &routine->layout;
}

typedef union {
    uint64_t pair;
    uint32_t word;
    double real;
    float single;
} Bits;

static double real_from(Execution *run, Class class, uint64_t bits) {
    if (class == CLASS_F32) {
        input_learn_role(&run->bench->input, (uint32_t)bits, ROLE_FLOAT);
        return (Bits){.word = (uint32_t)bits}.single;
    }
    input_learn_role(&run->bench->input, (uint32_t)(bits >> 32), ROLE_DOUBLE_HIGH);
    return (Bits){.pair = bits}.real;
}

/* A float's sum, product or quotient rounds the same by way of a double. */
static uint64_t bits_from(Class class, double real) {
    if (isnan(real))
        real = NAN;
    return class == CLASS_F32 ? (Bits){.single = (float)real}.word : (Bits){.real = real}.pair;
}

static int64_t signed_from(Class class, uint64_t bits) {
    return class == CLASS_I32 ? (int32_t)(uint32_t)bits : (int64_t)bits;
}

static uint64_t truncated(Execution *run, const Helper *helper, double real) {
    bool is_unsigned = helper->kind == HELPER_UNSIGNED;
    double end = ldexp(1, 8 * (int)class_size(helper->result) - !is_unsigned);
    if (real < end && (is_unsigned ? real > -1 : real >= -end))
        return is_unsigned ? (uint64_t)real : (uint64_t)(int64_t)real;
    run->is_undefined = true;
    return 0;
}

static uint64_t convert(Execution *run, const Helper *helper, uint64_t bits) {
    if (is_real(helper->first)) {
        double real = real_from(run, helper->first, bits);
        return is_real(helper->result) ? bits_from(helper->result, real) : truncated(run, helper, real);
    }
    bool is_unsigned = helper->kind == HELPER_UNSIGNED;
    int64_t number = signed_from(helper->first, bits);
    if (helper->result == CLASS_F32)
        return bits_from(CLASS_F32, is_unsigned ? (float)bits : (float)number);
    return bits_from(CLASS_F64, is_unsigned ? (double)bits : (double)number);
}

static uint64_t compare_reals(const Helper *helper, double first, double second) {
    if (helper->kind == HELPER_ORDERS && isunordered(first, second))
        return helper->op == OP_GT || helper->op == OP_GE ? UINT32_MAX : 1;
    if (helper->kind == HELPER_ORDERS)
        return (uint32_t)((first > second) - (first < second));
    switch (helper->op) {
    case OP_EQ: return first == second;
    case OP_LT: return first < second;
    case OP_LE: return first <= second;
    case OP_GT: return first > second;
    case OP_GE: return first >= second;
    default: return first != second;
    }
}

static uint64_t compute_reals(Execution *run, const Routine *routine, const uint64_t *arguments) {
    const Helper *helper = &routine->helper;
    double first = real_from(run, helper->first, arguments[0]),
           second = real_from(run, helper->first, arguments[1]);
    if (routine->work == DO_UNORDERED)
        return (bool)isunordered(first, second);
    switch (helper->op) {
    case OP_ADD: return bits_from(helper->result, first + second);
    case OP_SUB: return bits_from(helper->result, first - second);
    case OP_MUL: return bits_from(helper->result, first * second);
    case OP_DIV: return bits_from(helper->result, first / second);
    case OP_NEG: return bits_from(helper->result, -first);
    default: return compare_reals(helper, first, second);
    }
}

static uint64_t divide(Execution *run, const Routine *routine, uint64_t first, uint64_t second) {
    const Helper *helper = &routine->helper;
    bool is_signed = helper->op == OP_DIV || helper->op == OP_REM;
    int64_t dividend = signed_from(helper->first, first), divisor = signed_from(helper->first, second);
    bool overflows = is_signed && divisor == -1 && first == 1ULL << (8 * class_size(helper->first) - 1);
    if (!second || overflows) {
        run->is_undefined = true;
        return 0;
    }
    uint64_t quotient = is_signed ? (uint64_t)(dividend / divisor) : first / second;
    uint64_t remainder = first - quotient * second;
    if (routine->has_remainder) {
        Operand next = routine->layout.result;
        next.low.at += next.slot.size / 4;
        next.high.at += next.slot.size / 4;
        operand_set(run, &next, remainder);
    }
    return helper->op == OP_DIV || helper->op == OP_DIVU ? quotient : remainder;
}

static uint64_t compute_integers(Execution *run, const Routine *routine, uint64_t first, uint64_t second) {
    Opcode op = routine->helper.op;
    if (routine->work == DO_COUNT_ZEROS)
        return first ? (uint64_t)__builtin_clz((uint32_t)first) : 32;
    if (routine->work == DO_ORDER)
        return first == second                                                     ? 1
               : (op == OP_LT ? (int64_t)first < (int64_t)second : first < second) ? 0
                                                                                   : 2;
    run->is_undefined |= (op == OP_SHL || op == OP_SHR || op == OP_SAR) && second > 63;
    switch (op) {
    case OP_MUL: return first * second;
    case OP_NEG: return -first;
    case OP_SHL: return first << (second & 63);
    case OP_SHR: return first >> (second & 63);
    case OP_SAR: return (uint64_t)((int64_t)first >> (second & 63));
    default: return divide(run, routine, first, second);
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

void routine_run(Execution *run, const Routine *routine, const uint64_t arguments[3]) {
    const Helper *helper = &routine->helper;
    uint64_t result = arguments[0];
    if (helper->op == OP_MOVE)
        move_block(run, routine->work, (uint32_t)arguments[0], (uint32_t)arguments[1],
                   (uint32_t)arguments[2]);
    else if (helper->op == OP_CONVERT)
        result = convert(run, helper, arguments[0]);
    else if (is_real(helper->first))
        result = compute_reals(run, routine, arguments);
    else
        result = compute_integers(run, routine, arguments[0], arguments[1]);
    operand_set(run, &routine->layout.result, result);
}
