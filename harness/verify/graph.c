/* Builds the graph. Node N stands for instruction N; delay slots, calls and returns come after those. */
#include "verify/graph.h"

#include "verify/helpers.h"

typedef struct {
    const Abi *abi;
    Graph graph;
    int *row_at; /* by half the offset, plus one */
    VEC(uint32_t) cases;
} Builder;

bool link_is_call(const LbLink *link) {
    return link && link->part == LB_PART_CALL && (link->target || link->addend == 0);
}

const char *link_callee(const LbCode *code, const LbLink *link) {
    return link->target && link->target->name ? link->target->name : code->c_name;
}

static Node *node_at(Builder *builder, int index) {
    return &builder->graph.nodes.items[index];
}

static int instruction_at(const Builder *builder, uint32_t offset) {
    return offset < builder->graph.code->size ? builder->row_at[offset / 2] - 1 : -1;
}

static void lead_to(Builder *builder, int from, uint32_t offset) {
    int to = instruction_at(builder, offset);
    if (to >= 0)
        PUSH(builder->abi->arena, node_at(builder, from)->next, to);
}

static int append(Builder *builder, int from, Node node) {
    node.offset = node_at(builder, from)->offset;
    PUSH(builder->abi->arena, builder->graph.nodes, node);
    PUSH(builder->abi->arena, node_at(builder, from)->next, builder->graph.nodes.count - 1);
    return builder->graph.nodes.count - 1;
}

/* A helper stands for an operation, so it reads and writes as an instruction does. */
static Effect effect_of_helper(const Emulation *emulation, const Helper *helper) {
    Effect effect = {layout_registers(&helper->layout), emulation->clobbered,
                     .byproducts = emulation->clobbered};
    const Operand *result = helper->layout.results.items;
    if (helper_is_pure(helper) && !helper->has_remainder && (result->slot.size == 4 || result->slot.is_float))
        effect.byproducts &= ~(result->low.bit | result->high.bit);
    return effect;
}

static void note_cases(Builder *builder, const LbInstruction *instruction) {
    const LbLink *link = instruction->link;
    if (link && !link->target && link->part == LB_PART_WORD && instruction->is_data)
        PUSH(builder->abi->arena, builder->cases, (uint32_t)link->addend);
    const LbLink *entries = NULL;
    size_t count = link && link->target && link->target->is_jump_table
                       ? lb_datum_links(builder->abi->arena, link->target, &entries)
                       : 0;
    for (size_t i = 0; i < count; i++)
        PUSH(builder->abi->arena, builder->cases, (uint32_t)entries[i].addend);
}

/* With no table to read, any instruction that cannot be fallen into may be a case. */
static void lead_to_cases(Builder *builder, int from) {
    const LbCode *code = builder->graph.code;
    EACH (i, builder->cases)
        lead_to(builder, from, builder->cases.items[i]);
    for (size_t i = 1; !builder->cases.count && i < code->instruction_count; i++) {
        const LbInstruction *before = &code->instructions[i - 1];
        if (before->is_data || builder->abi->emulation->probe(code, before->offset).flow == FLOW_AWAY)
            lead_to(builder, from, code->instructions[i].offset);
    }
}

/* Returns the node that control goes on from, or -1. */
static int add_call(Builder *builder, int from, const char *name) {
    const Emulation *emulation = builder->abi->emulation;
    Quirk quirk = name && emulation->quirk ? emulation->quirk(name) : QUIRK_NONE;
    if (quirk == QUIRK_SWITCHES) {
        node_at(builder, from)->effect.reads |= register_bit(emulation->argument_number);
        lead_to_cases(builder, from);
        return -1;
    }
    if (quirk != QUIRK_NONE)
        return from;
    const Helper *helper = name ? helper_named(builder->abi, name) : NULL;
    if (helper)
        return append(builder, from, (Node){.effect = effect_of_helper(emulation, helper)});
    int through = name && emulation->calls_through ? emulation->calls_through(name) : -1;
    if (through >= 0)
        node_at(builder, from)->effect.reads |= register_bit((uint32_t)through);
    Effect effect = {.writes = emulation->clobbered, .byproducts = emulation->clobbered};
    return append(builder, from, (Node){NODE_CALL, .effect = effect, .callee = through < 0 ? name : NULL});
}

/* Thumb calls a pointer by a bl to a bx elsewhere in the function. Any other bl inside it is a far jump. */
static bool calls_pointer(Builder *builder, int from, const LbInstruction *instruction) {
    const Emulation *emulation = builder->abi->emulation;
    uint32_t target = (uint32_t)instruction->target;
    if (instruction_at(builder, target) < 0)
        return true;
    Effect there = emulation->effect(builder->graph.code, target);
    if (emulation->probe(builder->graph.code, target).kind != PROBE_INDIRECT || there.is_return)
        return false;
    node_at(builder, from)->effect.reads |= there.reads;
    return true;
}

static void add_transfer(Builder *builder, int from, const LbInstruction *instruction, Effect effect) {
    const LbCode *code = builder->graph.code;
    bool is_direct = link_is_call(instruction->link);
    if (effect.is_return) {
        append(builder, from,
               (Node){NODE_RETURN,
                      .effect = {.shows_result = effect.shows_result, .result_words = effect.result_words}});
    } else if (is_direct || (effect.is_call ? calls_pointer(builder, from, instruction)
                                            : instruction->target < 0 && !builder->cases.count)) {
        int after = add_call(builder, from, is_direct ? link_callee(code, instruction->link) : NULL);
        if (after >= 0 && effect.is_call)
            lead_to(builder, after, instruction->offset + instruction->size + builder->abi->emulation->delay);
        else if (after >= 0)
            append(builder, after, (Node){.kind = NODE_RETURN});
    } else if (instruction->target >= 0) {
        lead_to(builder, from, (uint32_t)instruction->target);
    } else {
        lead_to_cases(builder, from);
    }
}

static void connect(Builder *builder, int index) {
    const Emulation *emulation = builder->abi->emulation;
    const LbCode *code = builder->graph.code;
    const LbInstruction *instruction = &code->instructions[index];
    Effect effect = emulation->effect(code, instruction->offset);
    Flow flow = emulation->probe(code, instruction->offset).flow;
    uint32_t end = instruction->offset + instruction->size;
    int at = index;
    if (effect.is_conditional) {
        node_at(builder, at)->effect.reads = FLAGS;
        lead_to(builder, at, end);
        at = append(builder, at, (Node){0});
    }
    node_at(builder, at)->effect = effect;
    if (flow == FLOW_ONWARD && !effect.is_call) {
        lead_to(builder, at, end);
        return;
    }
    int taken = at;
    if (emulation->delay && instruction_at(builder, end) >= 0) {
        taken = append(builder, at, (Node){.effect = emulation->effect(code, end)});
        node_at(builder, taken)->offset = end;
    }
    if (flow == FLOW_BRANCH && !effect.is_conditional)
        lead_to(builder, effect.is_likely ? at : taken, end + emulation->delay);
    int first_added = builder->graph.nodes.count;
    add_transfer(builder, taken, instruction, effect);
    for (int added = first_added; added < builder->graph.nodes.count; added++)
        node_at(builder, added)->offset = instruction->offset;
}

static void find_depths(Builder *builder) {
    VEC(int) open = {0};
    PUSH(builder->abi->arena, open, 0);
    node_at(builder, 0)->is_reached = true;
    while (open.count) {
        Node *node = node_at(builder, open.items[--open.count]);
        node->effect.access.offset += node->depth;
        EACH (i, node->next) {
            Node *next = node_at(builder, node->next.items[i]);
            if (next->is_reached)
                continue;
            next->is_reached = true;
            next->depth = node->depth + node->effect.stack_change;
            PUSH(builder->abi->arena, open, node->next.items[i]);
        }
    }
}

Graph graph_of_code(const Abi *abi, const LbCode *code) {
    Builder builder = {abi, {.code = code}, NEW_ARRAY(abi->arena, int, code->size / 2 + 1), {0}};
    for (size_t i = 0; i < code->instruction_count; i++) {
        const LbInstruction *instruction = &code->instructions[i];
        PUSH(abi->arena, builder.graph.nodes, (Node){.offset = instruction->offset});
        builder.row_at[instruction->offset / 2] = instruction->is_data ? 0 : (int)i + 1;
        note_cases(&builder, instruction);
    }
    VEC(int) order = {0};
    for (int i = 0; i < (int)code->instruction_count; i++) {
        int added = builder.graph.nodes.count;
        if (!code->instructions[i].is_data)
            connect(&builder, i);
        PUSH(abi->arena, order, i);
        for (; added < builder.graph.nodes.count; added++)
            PUSH(abi->arena, order, added);
    }
    builder.graph.order = order.items;
    find_depths(&builder);
    return builder.graph;
}
