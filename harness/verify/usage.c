/* Follows registers through the graph, backward for what is read and forward for what is written. */
#include "verify/usage.h"

static const Node *node_at(const Usage *usage, int index) {
    return &usage->graph.nodes.items[index];
}

static void add_read(Demand *demand, Registers registers, int width) {
    demand->whole |= width > 2 ? registers : 0;
    demand->half |= width > 1 ? registers : 0;
    demand->byte |= width > 0 ? registers : 0;
    demand->maybe |= registers;
}

static int width_demanded(Demand demand, Registers registers) {
    return demand.whole & registers ? 4 : demand.half & registers ? 2 : (demand.byte & registers) != 0;
}

static Demand joined(Demand one, Demand other) {
    return (Demand){one.whole | other.whole, one.half | other.half, one.byte | other.byte,
                    one.maybe | other.maybe};
}

Demand demand_after(const Usage *usage, const Demand *before, int node) {
    Demand after = {0};
    EACH (i, node_at(usage, node)->next)
        after = joined(after, before[node_at(usage, node)->next.items[i]]);
    return after;
}

static bool is_on_stack(const Node *node, AccessKind kind) {
    return node->is_reached && node->effect.access.on_stack && node->effect.access.kind == kind;
}

/* A register that is put on the stack is needed only as far as it is read back. */
static uint8_t width_of_spill(const Usage *usage, Access store) {
    uint8_t width = 0;
    EACH (i, usage->graph.nodes) {
        Access load = node_at(usage, i)->effect.access;
        if (!is_on_stack(node_at(usage, i), ACCESS_LOAD) || store.is_multiple ||
            load.offset >= store.offset + store.size || store.offset >= load.offset + load.size)
            continue;
        bool is_low_part = usage->graph.code->big_endian
                               ? load.offset + load.size == store.offset + store.size
                               : load.offset == store.offset;
        uint8_t read = is_low_part && load.size < store.size ? load.size : store.size;
        width = MAX(width, read);
    }
    return width;
}

static Demand demand_before(const Node *node, Demand after, int operand_width) {
    const Effect *effect = &node->effect;
    Registers kept = ~effect->writes;
    Demand before = {after.whole & kept, after.half & kept, after.byte & kept, after.maybe & kept};
    add_read(&before, effect->reads, 4);
    add_read(&before, effect->operand,
             effect->is_copy ? width_demanded(after, effect->writes) : operand_width);
    return before;
}

Demand *usage_demands(const Usage *usage, const Demand *crossing) {
    int count = usage->graph.nodes.count;
    Demand *before = NEW_ARRAY(usage->abi->arena, Demand, count);
    uint8_t *widths = arena_alloc(usage->abi->arena, (size_t)count);
    for (int i = 0; i < count; i++) {
        const Effect *effect = &node_at(usage, i)->effect;
        bool is_spill = crossing && is_on_stack(node_at(usage, i), ACCESS_STORE);
        widths[i] = is_spill ? width_of_spill(usage, effect->access) : effect->width ? effect->width : 4;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int step = count - 1; step >= 0; step--) {
            int i = usage->graph.order[step];
            Demand demand = demand_before(node_at(usage, i), demand_after(usage, before, i), widths[i]);
            demand = crossing ? joined(demand, crossing[i]) : demand;
            changed |= memcmp(&demand, &before[i], sizeof demand) != 0;
            before[i] = demand;
        }
    }
    return before;
}

static Registers counted_at(const Usage *usage, const Node *node) {
    if (node->kind == NODE_CALL)
        return usage->abi->argument_registers;
    bool is_void = node->effect.shows_result && !node->effect.result_words;
    return node->kind == NODE_RETURN && !is_void ? usage->abi->result_registers : 0;
}

static bool are_alike(const Node *one, const Node *other) {
    return one == other || (one->kind == NODE_RETURN && other->kind == NODE_RETURN) ||
           (one->callee && other->callee && strcmp(one->callee, other->callee) == 0);
}

/* `marks` holds, by node, the last `mark` with which a walk came by. */
static void follow_write(Usage *usage, int writer, Registers bit, int *marks, int mark) {
    VEC(int) open = {0}, ends = {0};
    PUSH(usage->abi->arena, open, writer);
    while (open.count) {
        const Node *node = node_at(usage, open.items[--open.count]);
        EACH (i, node->next) {
            int next = node->next.items[i];
            if (marks[next] == mark)
                continue;
            marks[next] = mark;
            if (counted_at(usage, node_at(usage, next)) & bit)
                PUSH(usage->abi->arena, ends, next);
            else if (!(node_at(usage, next)->effect.writes & bit))
                PUSH(usage->abi->arena, open, next);
        }
    }
    usage->facts[writer].reaches |= ends.count ? bit : 0;
    EACH (i, ends)
        if (!are_alike(node_at(usage, ends.items[0]), node_at(usage, ends.items[i])))
            return;
    EACH (i, ends)
        usage->facts[ends.items[i]].set_for |= bit;
}

static void find_purposes(Usage *usage) {
    const Demand *before = usage_demands(usage, NULL);
    int *marks = NEW_ARRAY(usage->abi->arena, int, usage->graph.nodes.count), mark = 0;
    EACH (i, usage->graph.nodes) {
        const Effect *effect = &node_at(usage, i)->effect;
        Facts *facts = &usage->facts[i];
        facts->read_after = demand_after(usage, before, i).maybe;
        facts->is_unread = !(effect->writes & facts->read_after);
        if (!node_at(usage, i)->is_reached || effect->writes & facts->read_after & FLAGS)
            continue;
        Registers unread = effect->writes & ~effect->byproducts & ~facts->read_after &
                           (usage->abi->argument_registers | usage->abi->result_registers);
        for (; unread; unread &= unread - 1)
            follow_write(usage, i, unread & -unread, marks, ++mark);
    }
}

/* The function's own part of the frame starts at the lowest place that it reads or takes the address of. */
static int32_t lowest_local(const Usage *usage) {
    int32_t lowest = 0;
    EACH (i, usage->graph.nodes) {
        const Node *node = node_at(usage, i);
        if (is_on_stack(node, ACCESS_LOAD) || is_on_stack(node, ACCESS_ADDRESS) ||
            (is_on_stack(node, ACCESS_STORE) && node->effect.access.is_multiple))
            lowest = MIN(lowest, node->effect.access.offset);
    }
    return lowest;
}

static uint32_t outgoing_words(const Usage *usage, const Node *node, int32_t locals) {
    Access access = node->effect.access;
    uint32_t word =
        (uint32_t)(access.offset - node->depth - (int32_t)usage->abi->emulation->stack_arguments) / 4;
    if (!is_on_stack(node, ACCESS_STORE) || access.offset >= locals || word >= STACK_WORDS)
        return 0;
    return ((1U << (access.size + 3) / 4) - 1) << word;
}

/* Stack arguments start at their first word. If nothing stores that, the words above are locals. */
static int32_t end_of_outgoing(const Usage *usage) {
    int32_t locals = lowest_local(usage);
    EACH (i, usage->graph.nodes)
        if (outgoing_words(usage, node_at(usage, i), locals) & 1)
            return locals;
    return INT32_MIN;
}

static Facts facts_after(const Usage *usage, int index, int32_t locals) {
    const Node *node = node_at(usage, index);
    const Effect *effect = &node->effect;
    Facts after = usage->facts[index];
    Registers purposed = effect->writes & ~effect->byproducts;
    bool clobbers = effect->writes == usage->abi->emulation->clobbered;
    after.defined = clobbers ? (after.defined & ~effect->writes) | usage->abi->result_registers
                             : after.defined | effect->writes;
    after.written = (after.written & ~effect->writes) | purposed;
    after.spent = (after.spent | effect->reads |
                   (effect->is_copy || effect->access.kind != ACCESS_NONE ? 0 : effect->operand)) &
                  ~purposed;
    after.based = (after.based | (effect->access.kind != ACCESS_NONE ? effect->reads : 0)) & ~purposed;
    after.arrived &= ~effect->writes;
    after.outgoing = node->kind == NODE_CALL ? 0 : after.outgoing | outgoing_words(usage, node, locals);
    return after;
}

static bool merge(Facts *facts, Facts from) {
    bool changes = facts->defined & ~from.defined || from.written & ~facts->written ||
                   from.spent & ~facts->spent || from.based & ~facts->based ||
                   facts->outgoing & ~from.outgoing || facts->arrived & ~from.arrived;
    facts->arrived &= from.arrived;
    facts->defined &= from.defined;
    facts->written |= from.written;
    facts->spent |= from.spent;
    facts->based |= from.based;
    facts->outgoing &= from.outgoing;
    return changes;
}

static void follow_forward(Usage *usage) {
    int32_t locals = end_of_outgoing(usage);
    EACH (i, usage->graph.nodes) {
        usage->facts[i].defined = i ? ~(Registers)0 : usage->abi->argument_registers;
        usage->facts[i].arrived = usage->abi->argument_registers;
        usage->facts[i].outgoing = i ? UINT32_MAX : 0;
    }
    for (bool changed = true; changed;) {
        changed = false;
        EACH (step, usage->graph.nodes) {
            int index = usage->graph.order[step];
            const Node *node = node_at(usage, index);
            Facts after = facts_after(usage, index, locals);
            for (int i = 0; node->is_reached && i < node->next.count; i++)
                changed |= merge(&usage->facts[node->next.items[i]], after);
        }
    }
}

Usage usage_of(const Abi *abi, const LbCode *code) {
    Usage usage = {abi, graph_of_code(abi, code), NULL};
    usage.facts = NEW_ARRAY(abi->arena, Facts, usage.graph.nodes.count);
    find_purposes(&usage);
    follow_forward(&usage);
    return usage;
}
