/* Turns prototypes and evidence into layouts. */
#include "verify/interface.h"

#include "verify/declared.h"

static Slot float_slot(FloatRegister reg, Registers registers) {
    return (Slot){.size = registers & register_bit(reg.number + 1) && reg.high ? 8 : 4, .is_float = true};
}

/* Where one register holds either kind of float, all of it is compared. */
static Slot compared_slot(FloatRegister reg, Registers registers) {
    return reg.high ? float_slot(reg, registers) : (Slot){.size = 8, .is_float = true};
}

static void add_compared(const Abi *abi, Operands *operands, const Passing *passing, Operand operand,
                         const char *label) {
    Registers bit = operand.low.bit;
    Demand demand = passing->demand;
    if (!((demand.byte | passing->doubtful) & bit))
        return;
    operand.is_doubtful = !(demand.byte & bit);
    operand.mask &= operand.is_doubtful || demand.whole & bit ? UINT32_MAX
                    : demand.half & bit                       ? 0xffff
                                                              : 0xff;
    operand.label = label;
    PUSH(abi->arena, *operands, operand);
}

static const char *word_label(const Abi *abi, int word) {
    return arena_format(abi->arena, " as argument word %d", word + 1);
}

static void add_float_flag(const Abi *abi, Layout *layout, const Passing *passing) {
    Operand flag = operand_in_word((Place){IN_REGISTER, abi->emulation->float_flag, FLAGS});
    flag.mask = abi->emulation->float_flag_bit;
    add_compared(abi, &layout->params, passing, flag, " as the flag for float arguments");
}

/* Those past the ones that the layout has. */
static void add_inferred_arguments(const Abi *abi, Layout *layout, const Passing *passing) {
    const Emulation *emulation = abi->emulation;
    int registers = argument_register_count(emulation);
    for (int word = layout->words; word < registers; word++)
        add_compared(abi, &layout->params, passing, operand_in_word(place_of_argument(emulation, word)),
                     word_label(abi, word));
    for (int word = layout->stack_words; word < STACK_WORDS; word++) {
        if (!passing->stack[word])
            continue;
        PUSH(abi->arena, layout->params, operand_in_word(place_of_argument(emulation, registers + word)));
        LAST(layout->params).mask = passing->stack[word];
        LAST(layout->params).label = word_label(abi, registers + word);
    }
    for (int i = layout->floats;
         i < emulation->float_argument_count && !(emulation->floats_take_words && layout->has_integer); i++) {
        FloatRegister reg = emulation->float_arguments[i];
        Registers known =
            passing->demand.byte & register_bit(reg.number) ? passing->demand.byte : passing->doubtful;
        add_compared(abi, &layout->params, passing, operand_in_float(compared_slot(reg, known), reg),
                     arena_format(abi->arena, " as float argument %d", i + 1));
    }
}

static void add_read_results(const Abi *abi, Layout *layout, Registers read) {
    const Emulation *emulation = abi->emulation;
    for (int word = 0; word < 2; word++)
        if (read & place_of_result(emulation, word).bit)
            PUSH(abi->arena, layout->results, operand_in_word(place_of_result(emulation, word)));
    if (read & float_register_bits(emulation->float_result))
        PUSH(abi->arena, layout->results,
             operand_in_float(float_slot(emulation->float_result, read), emulation->float_result));
}

static int call_node_at(const Usage *usage, uint32_t offset) {
    EACH (i, usage->graph.nodes)
        if (usage->graph.nodes.items[i].kind == NODE_CALL && usage->graph.nodes.items[i].offset == offset)
            return i;
    return -1;
}

/* The text is taken for a format only if that explains all that is surely passed, and asks for nothing that
 * cannot be there. */
static bool add_formatted(const Abi *abi, Layout *layout, const Passing *passing, const Facts *facts,
                          FormatText format) {
    Layout longer = *layout;
    for (int word = longer.words; word <= format.word; word++)
        layout_add_parameter(abi, &longer, (Slot){.size = 4})->label = word_label(abi, word);
    if (!format.text.data ||
        !declared_add_formatted(abi, &longer, (const uint8_t *)format.text.data, (uint32_t)format.text.size))
        return false;
    Registers passed = layout_registers(&longer);
    /* A volatile local that is only written looks like a stack argument, which vouches for every register. */
    bool is_likely = format.word < layout->words && longer.params.count > layout->params.count;
    Registers sure = passing->demand.byte & (is_likely ? facts->set_for : ~(Registers)0);
    if (sure & ~passed & ~FLAGS || passed & ~(passing->demand.maybe & facts->defined))
        return false;
    *layout = longer;
    return true;
}

void interface_doubt_declared(const Subject *subject, uint32_t offset, Layout *layout) {
    const Abi *abi = subject->usage.abi;
    int node = layout->takes_no_more ? call_node_at(&subject->usage, offset) : -1, word = layout->words;
    if (node < 0 || word >= argument_register_count(abi->emulation))
        return;
    const Facts *facts = &subject->usage.facts[node];
    add_compared(abi, &layout->params, &(Passing){.doubtful = facts->set_for & facts->defined},
                 operand_in_word(place_of_argument(abi->emulation, word)), word_label(abi, word));
}

Layout interface_of_call(const Subject *subject, uint32_t offset, const LbType *prototype,
                         FormatText format) {
    const Abi *abi = subject->usage.abi;
    bool is_declared = is_prototype(prototype);
    Layout layout = is_declared ? declared_layout(abi, prototype) : (Layout){0};
    int node = layout.takes_no_more ? -1 : call_node_at(&subject->usage, offset);
    if (node < 0)
        return layout;
    Passing passing = passing_at_call(subject, node);
    if (!add_formatted(abi, &layout, &passing, &subject->usage.facts[node], format))
        add_inferred_arguments(abi, &layout, &passing);
    add_float_flag(abi, &layout, &passing);
    if (!is_declared) {
        add_read_results(abi, &layout, subject->usage.facts[node].read_after);
        layout.gives_no_more = passing.returns_nothing;
    }
    return layout;
}

static void add_read_parameters(const Abi *abi, Layout *layout, Registers read) {
    const Emulation *emulation = abi->emulation;
    for (int word = layout->words; word < argument_register_count(emulation); word++)
        if (read & abi->argument_registers & UINT32_MAX & -place_of_argument(emulation, word).bit)
            PUSH(abi->arena, layout->params, operand_in_word(place_of_argument(emulation, word)));
    for (int i = layout->floats; i < emulation->float_argument_count; i++) {
        FloatRegister reg = emulation->float_arguments[i];
        if (read & float_register_bits(reg))
            PUSH(abi->arena, layout->params, operand_in_float(float_slot(reg, read), reg));
    }
}

Layout interface_of_self(const Subject *subject, const LbType *prototype) {
    const Abi *abi = subject->usage.abi;
    const Emulation *emulation = abi->emulation;
    bool is_declared = is_prototype(prototype);
    Layout layout = is_declared ? declared_layout(abi, prototype) : (Layout){0};
    if (!layout.takes_no_more)
        add_read_parameters(abi, &layout, passing_at_entry(subject));
    if (is_declared)
        return layout;
    Passing passing = passing_at_return(subject);
    FloatRegister real = emulation->float_result;
    add_compared(abi, &layout.results, &passing, operand_in_word(place_of_result(emulation, 0)), "");
    add_compared(abi, &layout.results, &passing, operand_in_word(place_of_result(emulation, 1)),
                 " in the second result register");
    if (real.low)
        add_compared(abi, &layout.results, &passing,
                     operand_in_float(compared_slot(real, passing.demand.byte | passing.doubtful), real),
                     " as a float");
    return layout;
}
