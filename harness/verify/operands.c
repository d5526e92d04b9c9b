/* Reads, writes, seeds and records the values that cross a call. */
#include "verify/execution.h"

/* C does not say which NaN an operation gives, so all count as one. */
static const uint64_t DOUBLE_INFINITY = 0x7ff0ULL << 48, DOUBLE_NAN = 0x7ff8ULL << 48;

static uint32_t narrowed_to_float(uint64_t bits) {
    return (Bits){.single = (float)(Bits){.pair = bits}.real}.word;
}

static uint64_t widened_to_double(uint32_t word) {
    return (Bits){.real = (Bits){.word = word}.single}.pair;
}

static uint32_t stack_address(Execution *run, Place place) {
    return register_get(run, run->bench->program.emulation->sp) + (uint32_t)place.at;
}

static uint32_t place_get(Execution *run, Place place) {
    Emulator *emulator = run->bench->emulator;
    switch (place.kind) {
    case IN_REGISTER: return emulator_get(emulator, place.at);
    case IN_STACK: return memory_load(run, stack_address(run, place), 4);
    case IN_WIDE_HIGH: return (uint32_t)(emulator_get_wide(emulator, place.at) >> 32);
    case IN_WIDE_LOW: return (uint32_t)emulator_get_wide(emulator, place.at);
    case IN_WIDE_AS_FLOAT: return narrowed_to_float(emulator_get_wide(emulator, place.at));
    default: return 0;
    }
}

static void place_set(Execution *run, Place place, uint32_t value) {
    if (place.kind == IN_REGISTER)
        register_set(run, place.at, value);
    else if (place.kind == IN_STACK)
        frame_store_argument(run, stack_address(run, place), value);
}

uint64_t operand_get(Execution *run, const Operand *operand) {
    return (uint64_t)place_get(run, operand->high) << 32 | place_get(run, operand->low);
}

void operand_set(Execution *run, const Operand *operand, uint64_t value) {
    if (operand->low.kind == IN_WIDE_AS_FLOAT)
        value = widened_to_double((uint32_t)value);
    if (operand->low.kind == IN_WIDE_AS_FLOAT || operand->low.kind == IN_WIDE_LOW)
        emulator_set_wide(run->bench->emulator, operand->low.at, value);
    place_set(run, operand->low, (uint32_t)value);
    place_set(run, operand->high, (uint32_t)(value >> 32));
}

void operand_seed(Execution *run, const Operand *operand, Cell cell) {
    Input *input = &run->bench->input;
    Slot slot = operand->slot;
    cell.size = MIN(slot.size, 4);
    cell.role = slot.is_pointer  ? ROLE_POINTER
                : !slot.is_float ? ROLE_NUMBER
                : slot.size == 8 ? ROLE_DOUBLE_LOW
                                 : ROLE_FLOAT;
    uint64_t value = input_read(input, cell);
    if (slot.is_signed && slot.size < 4)
        value = sign_extended((uint32_t)value, 8 * slot.size);
    if (slot.size == 8) {
        cell.at += 4;
        cell.site++;
        cell.role = slot.is_float ? ROLE_DOUBLE_HIGH : ROLE_NUMBER;
        value |= (uint64_t)input_read(input, cell) << 32;
    }
    operand_set(run, operand, value);
}

/* The bare high half of an address, or a switch's label, is no value of the source's. */
static bool is_left_over(const Execution *run, uint32_t value) {
    return (!(value & 0xffff) && program_global_near(&run->bench->program, value)) ||
           is_within(value, run->image->start, run->image->code->size);
}

void operand_record(Execution *run, const Operand *operand, EventKind kind) {
    Event event = {
        .kind = kind, .mask = operand->mask, .label = operand->label, .is_doubtful = operand->is_doubtful};
    uint64_t value = operand_get(run, operand);
    if (operand->slot.is_float && value << 1 > DOUBLE_INFINITY << 1)
        value = DOUBLE_NAN;
    for (int half = 0; half < (operand->high.kind == IN_NOTHING ? 1 : 2); half++) {
        event.where = (uint32_t)half;
        event.value = (uint32_t)(value >> 32 * half);
        event.is_unstable = !operand->slot.is_float && is_left_over(run, event.value);
        frame_record(run, event, kind == EVENT_ARGUMENT);
    }
}
