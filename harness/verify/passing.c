/* Weighs the evidence. */
#include "verify/passing.h"

#include "corpus/callers.h"
#include "corpus/signatures.h"
#include "verify/address_space.h"

enum { DEEPEST_CALLEE = 3, FIRST_OPTIONAL_WORD = 2 };

typedef struct {
    bool is_known;
    Passing passing;
} Needs;

static Passing passing_with_callee(const Subject *subject, int node, int depth);

static void add_sure(Passing *passing, Registers registers) {
    Demand *demand = &passing->demand;
    demand->whole |= registers, demand->half |= registers, demand->byte |= registers,
        demand->maybe |= registers;
}

/* ---- The caller's own code ---- */

/* Under o32, a leading float stands in for the words that it would have had. */
static bool is_shadowed(const Emulation *emulation, Registers floats, int word) {
    if (!emulation->floats_take_words)
        return false;
    Registers first = register_bit(emulation->float_arguments[0].number),
              second = register_bit(emulation->float_arguments[1].number);
    if (word < 2)
        return floats & first && (word == 0 || floats & (first << 1 | second));
    return floats & second && floats & (word == 2 ? first << 1 | second << 1 : second << 1);
}

/* A 64-bit argument may have skipped this word to start at an even one. */
static bool may_be_skipped(const Abi *abi, const Facts *facts, int word) {
    Registers pair = 6 * place_of_argument(abi->emulation, word).bit;
    if (!abi->aligns_pairs || word % 2 == 0)
        return false;
    return word + 1 < argument_register_count(abi->emulation) ? (facts->defined & pair) == pair
                                                              : (facts->outgoing & 3) == 3;
}

static bool looks_meant(const Facts *facts, Registers bit) {
    return ((facts->defined & facts->written & ~facts->spent) | facts->arrived) & bit;
}

/* Arguments leave no gaps, so one that is sure vouches for those before it. */
static void weigh_words(const Abi *abi, const Facts *facts, Passing *passing) {
    const Emulation *emulation = abi->emulation;
    int count = argument_register_count(emulation), sure = 0, word = 0;
    for (; word < count; word++) {
        Registers bit = place_of_argument(emulation, word).bit;
        if (facts->set_for & facts->defined & bit)
            sure = word + 1;
        else if (!(facts->defined & bit) && !may_be_skipped(abi, facts, word) &&
                 !is_shadowed(emulation, facts->written, word))
            break;
    }
    for (int i = 0; word == count && i < STACK_WORDS && facts->outgoing >> i & 3; i++) {
        passing->stack[i] = facts->outgoing >> i & 1 ? UINT32_MAX : 0;
        sure = count;
    }
    for (word = 0; word < count; word++) {
        Registers bit = place_of_argument(emulation, word).bit;
        bool may_be_gap = may_be_skipped(abi, facts, word) || is_shadowed(emulation, facts->written, word);
        if (is_shadowed(emulation, passing->demand.byte, word))
            continue;
        if (word < sure && (facts->set_for & bit || !may_be_gap))
            add_sure(passing, bit);
        else if (looks_meant(facts, bit) || (!word && facts->defined & ~facts->based & bit))
            passing->doubtful |= bit;
        else if (word >= sure)
            break;
    }
}

static void weigh_floats(const Abi *abi, const Facts *facts, Passing *passing) {
    const Emulation *emulation = abi->emulation;
    Registers announced = facts->set_for & abi->argument_registers & FLAGS, before = announced;
    if (emulation->floats_take_words && facts->set_for & register_bit(emulation->argument_number))
        return;
    bool is_open = true;
    for (int i = 0; i < emulation->float_argument_count; i++) {
        FloatRegister reg = emulation->float_arguments[i];
        if (!(facts->defined & register_bit(reg.number)))
            break;
        before |= register_bit(reg.number) | (float_register_bits(reg) & facts->written & facts->defined);
        if (facts->set_for & float_register_bits(reg) || (!i && announced)) {
            add_sure(passing, before);
            is_open = true;
        } else if ((is_open = is_open && looks_meant(facts, register_bit(reg.number)))) {
            passing->doubtful |= before;
        }
    }
}

static Passing passing_by_caller(const Usage *usage, int node) {
    Passing passing = {.demand.maybe = usage->abi->argument_registers};
    weigh_floats(usage->abi, &usage->facts[node], &passing);
    weigh_words(usage->abi, &usage->facts[node], &passing);
    passing.doubtful &= ~passing.demand.byte;
    return passing;
}

/* The form of a return may settle it. Otherwise `maybe` is what each return has a value in. */
static Passing passing_by_returns(const Usage *usage) {
    const Emulation *emulation = usage->abi->emulation;
    Registers first = register_bit(emulation->result_number),
              real = float_register_bits(emulation->float_result);
    Registers set_for = 0, defined = usage->abi->result_registers, meant = 0;
    Passing passing = {0};
    EACH (i, usage->graph.nodes) {
        const Node *node = &usage->graph.nodes.items[i];
        const Facts *facts = &usage->facts[i];
        if (node->kind != NODE_RETURN || !node->is_reached)
            continue;
        if (node->effect.shows_result) {
            add_sure(&passing, (register_bit(node->effect.result_words) - 1) * first);
            passing.returns_nothing = !node->effect.result_words;
            return passing;
        }
        set_for |= facts->set_for;
        defined &= facts->defined;
        meant |= facts->written & ~facts->spent;
    }
    if (set_for & real)
        add_sure(&passing, real & (set_for | meant | (real & -real)));
    else if (set_for & first << 1 && (defined & 3 * first) == 3 * first)
        add_sure(&passing, 3 * first);
    else
        add_sure(&passing, set_for & first);
    passing.demand.maybe |= defined;
    passing.doubtful = passing.demand.byte ? 0 : defined & meant & (first | real);
    return passing;
}

/* ---- Other functions ---- */

static bool open_subject(Subject *subject, Arena *arena) {
    const char *error;
    const LbFunction *function =
        signatures_are_given_up(subject->routine) ? NULL : routine_load(arena, subject->routine, &error);
    const LbCode *code = function ? lb_function_code(arena, function) : NULL;
    const Emulation *emulation = code ? emulation_for(code) : NULL;
    if (!emulation)
        return false;
    Abi abi = abi_for(arena, emulation, code->big_endian, &subject->routine->unit->target->behaviours);
    subject->usage = usage_of(arena_copy(arena, &abi, sizeof abi), code);
    return true;
}

static const Routine *callee_of(const Subject *subject, int node) {
    const char *name = subject->usage.graph.nodes.items[node].callee;
    return name ? project_resolve(subject->routine->project, subject->routine->unit, name) : NULL;
}

static Demand *demands_of(const Subject *subject, int depth) {
    const Usage *usage = &subject->usage;
    Demand *crossing = NEW_ARRAY(usage->abi->arena, Demand, usage->graph.nodes.count);
    Demand result = passing_by_returns(usage).demand;
    result.maybe = result.byte;
    EACH (i, usage->graph.nodes) {
        const Node *node = &usage->graph.nodes.items[i];
        if (node->is_reached && node->kind != NODE_PLAIN)
            crossing[i] = node->kind == NODE_CALL ? passing_with_callee(subject, i, depth).demand : result;
    }
    return usage_demands(usage, crossing);
}

static void note_stack_parameters(const Usage *usage, const Demand *demands, Passing *passing) {
    EACH (i, usage->graph.nodes) {
        const Node *node = &usage->graph.nodes.items[i];
        Access load = node->effect.access;
        uint32_t place = (uint32_t)load.offset - usage->abi->emulation->stack_arguments;
        if (!node->is_reached || load.kind != ACCESS_LOAD || !load.on_stack || place / 4 + 1 >= STACK_WORDS)
            continue;
        Demand after = demand_after(usage, demands, i);
        Registers loaded = node->effect.writes;
        int size = MIN(load.size, 4), needed = after.whole & loaded || load.is_float ? 4
                                               : after.half & loaded                 ? 2
                                                                                     : 1;
        uint32_t lane = usage->abi->big_endian ? (4 - (uint32_t)size - place) & 3 : place & 3;
        passing->stack[place / 4] |= size_mask(MIN(size, needed)) << 8 * lane;
        passing->stack[place / 4 + 1] |= load.size == 8 ? UINT32_MAX : 0;
    }
}

static Needs find_needs(Subject callee, int depth) {
    Arena *arena = lb_arena_new();
    Needs needs = {.is_known = open_subject(&callee, arena)};
    if (needs.is_known) {
        const Demand *demands = demands_of(&callee, depth);
        Registers arguments = callee.usage.abi->argument_registers;
        Demand entry = demands[0];
        needs.passing.demand = (Demand){entry.whole & arguments, entry.half & arguments,
                                        entry.byte & arguments, (entry.maybe | FLAGS) & arguments};
        needs.passing.returns_nothing = passing_by_returns(&callee.usage).returns_nothing;
        note_stack_parameters(&callee.usage, demands, &needs.passing);
    }
    lb_arena_free(arena);
    return needs;
}

/* The depth is part of the key, so that an answer does not depend on who asked first. */
static const Needs *needs_of(Survey *survey, const Routine *routine, int depth) {
    const uintptr_t key[] = {(uintptr_t)routine, (uintptr_t)depth};
    const Needs *known = hash_find(&survey->needs, key, sizeof key);
    if (known)
        return known;
    Needs needs = find_needs((Subject){survey, routine, {0}}, depth);
    return *hash_slot(survey->arena, &survey->needs, key, sizeof key) =
               arena_copy(survey->arena, &needs, sizeof needs);
}

/* The registers that hold no value at some call of this function's to the same callee. */
static Registers ever_left_out(const Usage *usage, const char *callee) {
    Registers left_out = 0;
    EACH (i, usage->graph.nodes) {
        const Node *node = &usage->graph.nodes.items[i];
        if (node->is_reached && node->callee && strcmp(node->callee, callee) == 0)
            left_out |= ~usage->facts[i].defined;
    }
    return left_out;
}

/* A caller may leave out a late argument that the callee reads only for other callers. */
static void doubt_left_out(const Usage *usage, int node, Registers sure, Passing *passing) {
    const Abi *abi = usage->abi;
    const Facts *facts = &usage->facts[node];
    Registers optional = ever_left_out(usage, usage->graph.nodes.items[node].callee);
    for (int word = argument_register_count(abi->emulation) - 1; word >= FIRST_OPTIONAL_WORD; word--) {
        Registers bit = place_of_argument(abi->emulation, word).bit & passing->demand.byte;
        if (bit & sure || bit & ~optional & ~facts->spent)
            return;
        passing->doubtful |= bit;
        passing->demand.whole &= ~bit, passing->demand.half &= ~bit, passing->demand.byte &= ~bit;
    }
}

/* What the callee reads is sure, and what it never looks at is nothing. Where it hands a register on or only
 * saves it, as a variadic function does, the caller's code decides. */
static Passing passing_with_callee(const Subject *subject, int node, int depth) {
    const Abi *abi = subject->usage.abi;
    Passing own = passing_by_caller(&subject->usage, node);
    const Routine *callee = depth ? callee_of(subject, node) : NULL;
    const Needs *needs = callee ? needs_of(subject->survey, callee, depth - 1) : NULL;
    const char *name = subject->usage.graph.nodes.items[node].callee;
    if (name && own.doubtful & subject->usage.facts[node].arrived)
        own.doubtful &= ~(ever_left_out(&subject->usage, name) & subject->usage.facts[node].arrived);
    if (!needs || !needs->is_known)
        return own;
    Passing passing = needs->passing;
    Registers open = passing.demand.maybe & ~passing.demand.byte;
    add_sure(&passing, own.demand.byte & open);
    passing.doubtful = own.doubtful & open;
    doubt_left_out(&subject->usage, node, own.demand.byte, &passing);
    if (passing.demand.maybe &
        place_of_argument(abi->emulation, argument_register_count(abi->emulation) - 1).bit)
        for (int i = 0; i < STACK_WORDS; i++)
            passing.stack[i] = passing.stack[i] ? passing.stack[i] : own.stack[i];
    return passing;
}

Passing passing_at_call(const Subject *subject, int node) {
    return passing_with_callee(subject, node, DEEPEST_CALLEE);
}

Registers passing_at_entry(const Subject *subject) {
    const Usage *usage = &subject->usage;
    Registers read = demands_of(subject, DEEPEST_CALLEE)[0].byte | usage_demands(usage, NULL)[0].maybe;
    EACH (i, usage->graph.nodes)
        if (usage->graph.nodes.items[i].is_reached && usage->graph.nodes.items[i].kind == NODE_CALL &&
            usage->facts[i].arrived & ~read)
            read |= passing_at_call(subject, i).doubtful & usage->facts[i].arrived;
    return read & usage->abi->argument_registers;
}

/* Adds what this function does with the result. False if it makes no such call. */
static bool note_uses(const Subject *subject, const Routine *routine, Demand *uses) {
    bool calls = false;
    Arena *arena = lb_arena_new();
    Subject caller = {subject->survey, routine, {0}};
    const Demand *demands = open_subject(&caller, arena) ? demands_of(&caller, 1) : NULL;
    for (int i = 0; demands && i < caller.usage.graph.nodes.count; i++) {
        if (!caller.usage.graph.nodes.items[i].is_reached || callee_of(&caller, i) != subject->routine)
            continue;
        Demand after = demand_after(&caller.usage, demands, i);
        uses->byte |= after.byte & caller.usage.facts[i].read_after;
        uses->maybe |= after.byte | caller.usage.facts[i].read_after;
        calls = true;
    }
    lb_arena_free(arena);
    return calls;
}

Passing passing_at_return(const Subject *subject) {
    Passing passing = passing_by_returns(&subject->usage);
    Registers open = passing.demand.maybe & ~passing.demand.byte;
    if (!open)
        return passing;
    Callers callers = routine_callers(subject->routine);
    Demand uses = {0};
    bool is_called = note_uses(subject, subject->routine, &uses);
    EACH (i, callers)
        is_called |= note_uses(subject, callers.items[i], &uses);
    add_sure(&passing, uses.byte & open);
    if (is_called)
        passing.doubtful = uses.maybe & open & ~uses.byte;
    return passing;
}
