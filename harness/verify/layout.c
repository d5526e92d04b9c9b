/* Lays out arguments and results. */
#include "verify/layout.h"

int argument_register_count(const Emulation *emulation) {
    return emulation->arguments.last - emulation->arguments.first + 1;
}

Registers float_register_bits(FloatRegister reg) {
    return reg.low ? (reg.high ? 3 : 1) * register_bit(reg.number) : 0;
}

Registers layout_registers(const Layout *layout) {
    Registers registers = 0;
    EACH (i, layout->params)
        registers |= layout->params.items[i].low.bit | layout->params.items[i].high.bit;
    return registers;
}

Abi abi_for(Arena *arena, const Emulation *emulation, bool big_endian, const LbBehaviours *behaviours) {
    Abi abi = {.arena = arena,
               .emulation = emulation,
               .big_endian = big_endian,
               .aligns_pairs = !lb_behaviour_holds(behaviours, "packs-pairs"),
               .callees_extend = lb_behaviour_holds(behaviours, "extends-parameters"),
               .reuses_memory = lb_behaviour_holds(behaviours, "reuses-memory"),
               .reads_before_storing = lb_behaviour_holds(behaviours, "reads-volatile-members"),
               .argument_registers = emulation->float_flag ? FLAGS : 0,
               .result_registers =
                   3 * register_bit(emulation->result_number) | float_register_bits(emulation->float_result)};
    for (int word = 0; word < argument_register_count(emulation); word++)
        abi.argument_registers |= place_of_argument(emulation, word).bit;
    for (int i = 0; i < emulation->float_argument_count; i++)
        abi.argument_registers |= float_register_bits(emulation->float_arguments[i]);
    return abi;
}

Place place_of_argument(const Emulation *emulation, int word) {
    int past = word - argument_register_count(emulation);
    if (past >= 0)
        return (Place){IN_STACK, (int)emulation->stack_arguments + 4 * past, 0};
    return (Place){IN_REGISTER, emulation->arguments.first + word,
                   register_bit(emulation->argument_number + (uint32_t)word)};
}

Place place_of_result(const Emulation *emulation, int word) {
    return (Place){IN_REGISTER, emulation->results[word],
                   register_bit(emulation->result_number + (uint32_t)word)};
}

static Operand operand_at(Slot slot, Place low, Place high) {
    return (Operand){.slot = slot, .low = low, .high = high, .mask = UINT32_MAX, .label = ""};
}

Operand operand_in_word(Place place) {
    return operand_at((Slot){.size = 4}, place, (Place){0});
}

Operand operand_in_float(Slot slot, FloatRegister reg) {
    Registers bit = register_bit(reg.number);
    if (reg.high)
        return operand_at(slot, (Place){IN_REGISTER, reg.low, bit},
                          slot.size == 8 ? (Place){IN_REGISTER, reg.high, bit << 1} : (Place){0});
    if (slot.size == 8)
        return operand_at(slot, (Place){IN_WIDE_LOW, reg.low, bit}, (Place){IN_WIDE_HIGH, reg.low, bit});
    return operand_at(slot, (Place){IN_WIDE_AS_FLOAT, reg.low, bit}, (Place){0});
}

static Operand in_pair(const Abi *abi, Slot slot, Place first, Place second) {
    /* The old ARM convention keeps a double's high word first. */
    bool high_first = abi->big_endian || (slot.is_float && !abi->aligns_pairs);
    return high_first ? operand_at(slot, second, first) : operand_at(slot, first, second);
}

static Place next_word(const Emulation *emulation, Layout *layout, bool needs_stack) {
    int registers = argument_register_count(emulation);
    bool on_stack = needs_stack || layout->words >= registers;
    return place_of_argument(emulation, on_stack ? registers + layout->stack_words++ : layout->words++);
}

void layout_align(const Abi *abi, Layout *layout) {
    if (!abi->aligns_pairs)
        return;
    layout->words += layout->words % 2;
    if (layout->words >= argument_register_count(abi->emulation))
        layout->stack_words += layout->stack_words % 2;
}

static Operand in_words(const Abi *abi, Layout *layout, Slot slot, bool needs_stack) {
    if (slot.size < 8)
        return operand_at(slot, next_word(abi->emulation, layout, needs_stack), (Place){0});
    if (needs_stack)
        layout->stack_words += layout->stack_words % 2;
    else
        layout_align(abi, layout);
    Place first = next_word(abi->emulation, layout, needs_stack);
    return in_pair(abi, slot, first, next_word(abi->emulation, layout, needs_stack));
}

static Operand place_parameter(const Abi *abi, Layout *layout, Slot slot) {
    const Emulation *emulation = abi->emulation;
    bool is_hard = slot.is_float && emulation->float_argument_count;
    layout->has_integer |= !slot.is_float;
    if (!is_hard || layout->floats == emulation->float_argument_count ||
        (emulation->floats_take_words && layout->has_integer))
        return in_words(abi, layout, slot, is_hard && !emulation->floats_take_words);
    if (emulation->floats_take_words)
        in_words(abi, layout, slot, false);
    return operand_in_float(slot, emulation->float_arguments[layout->floats++]);
}

Operand *layout_add_parameter(const Abi *abi, Layout *layout, Slot slot) {
    Operand operand = place_parameter(abi, layout, slot);
    PUSH(abi->arena, layout->params, operand);
    return &LAST(layout->params);
}

Operand *layout_add_result(const Abi *abi, Layout *layout, Slot slot) {
    const Emulation *emulation = abi->emulation;
    Place first = place_of_result(emulation, 0);
    if (slot.is_float && emulation->float_result.low)
        PUSH(abi->arena, layout->results, operand_in_float(slot, emulation->float_result));
    else if (slot.size == 8)
        PUSH(abi->arena, layout->results, in_pair(abi, slot, first, place_of_result(emulation, 1)));
    else
        PUSH(abi->arena, layout->results, operand_at(slot, first, (Place){0}));
    return &LAST(layout->results);
}
