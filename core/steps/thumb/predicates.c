/* Conditional execution, turned back into branches.
 *
 * Each conditional instruction is a test and a body. A path that has just made a test knows its outcome, so
 * it goes straight to the next body that it will run. That gives `moveq; movne` an if and an else, and `cmp;
 * cmpne; beq` an ||. */
#include "steps/thumb/thumb.h"

enum { FLAGS = 1 << 16, ANY_STATE = 0xffff };

typedef struct {
    Thumb *thumb;
    int *order; /* of the instructions, once what the scheduler put among the conditional ones is out of the
                   way */
    Label *bodies;   /* by place in that order */
    bool *is_tested; /* likewise: some path gets there without knowing the outcome */
} Walk;

static unsigned bit_of(Operand operand) {
    return operand.kind == OPERAND_REGISTER ? 1U << operand.value : 0;
}

static unsigned bit_of_result(int number) {
    return number == NO_REGISTER ? 0 : 1U << number;
}

unsigned arm_reads(const ThumbInsn *insn) {
    unsigned reads = bit_of(insn->a) | bit_of(insn->b) | bit_of(insn->count) | bit_of(insn->addend);
    if (insn->op == THUMB_STORE || insn->op == THUMB_STM)
        reads |= bit_of_result(insn->to) | insn->list;
    if (insn->op == THUMB_MULL && insn->addend.kind != OPERAND_NONE)
        reads |= bit_of_result(insn->high);
    if (insn->op == THUMB_ADC || insn->op == THUMB_SBC || insn->op == THUMB_RRX || insn->shift == THUMB_RRX)
        reads |= FLAGS;
    return reads;
}

unsigned arm_writes(const ThumbInsn *insn) {
    bool stores = insn->op == THUMB_STORE || insn->op == THUMB_STM;
    unsigned writes = stores ? 0 : bit_of_result(insn->to) | insn->list;
    if (insn->op == THUMB_MULL)
        writes |= bit_of_result(insn->high);
    if (insn->op == THUMB_BL)
        writes |= 0x500f | FLAGS;
    return writes | (insn->writes_back ? bit_of(insn->a) : 0) | (insn->sets_flags ? FLAGS : 0);
}

static bool transfers(const ThumbInsn *insn) {
    return insn->op <= THUMB_UNDEFINED || insn->op >= THUMB_B ||
           (arm_writes(insn) | arm_reads(insn)) >> PC & 1;
}

static bool touches_memory(const ThumbInsn *insn) {
    return insn->op == THUMB_LOAD || insn->op == THUMB_STORE || insn->op == THUMB_LDM ||
           insn->op == THUMB_STM;
}

/* Accesses keep their order, since they may be volatile. */
static bool are_independent(const ThumbInsn *one, const ThumbInsn *other) {
    unsigned tested = FLAGS * (one->condition != COND_ALWAYS),
             also_tested = FLAGS * (other->condition != COND_ALWAYS);
    return !transfers(one) && !transfers(other) && !(touches_memory(one) && touches_memory(other)) &&
           !(arm_writes(one) & (arm_reads(other) | arm_writes(other) | also_tested)) &&
           !(arm_writes(other) & (arm_reads(one) | tested));
}

static const ThumbInsn *insn_at(const Walk *walk, int place) {
    return &walk->thumb->insns[walk->order[place]];
}

static bool is_conditional(const Walk *walk, int place) {
    return place >= 0 && place < walk->thumb->count && insn_at(walk, place)->condition != COND_ALWAYS;
}

/* Moves an instruction past the conditional ones beside it, if it is independent of them all. */
static bool move_past(Walk *walk, int place, int step) {
    int end = place, moved = walk->order[place];
    for (; is_conditional(walk, end + step); end += step)
        if (walk->thumb->notes[MAX(end, end + step)].is_target ||
            !are_independent(insn_at(walk, place), insn_at(walk, end + step)))
            return false;
    for (int i = place; i != end; i += step)
        walk->order[i] = walk->order[i + step];
    walk->order[end] = moved;
    return end != place;
}

/* Whether the flags that reach this place are tested again further on, in a straight line. */
static bool is_amid_tests(const Walk *walk, int place, int step) {
    for (; place >= 0 && place < walk->thumb->count && !is_conditional(walk, place); place += step)
        if (transfers(insn_at(walk, place)) || insn_at(walk, place)->sets_flags ||
            walk->thumb->notes[place].is_target)
            return false;
    return is_conditional(walk, place);
}

static void gather_conditionals(Walk *walk) {
    for (int place = 0; place < walk->thumb->count; place++)
        if (!is_conditional(walk, place) && is_amid_tests(walk, place, 1))
            move_past(walk, place, -1);
    for (int place = walk->thumb->count - 1; place >= 0; place--)
        if (!is_conditional(walk, place) && is_amid_tests(walk, place, -1))
            move_past(walk, place, 1);
}

/* A bit for each of the sixteen states of the flags in which the condition holds. */
static unsigned states_of(ThumbCondition condition) {
    enum { N = 0xff00, Z = 0xf0f0, C = 0xcccc, V = 0xaaaa };
    static const unsigned states[] = {
        Z, C, N, V, C & ~Z, ANY_STATE & ~(N ^ V), ANY_STATE & ~Z & ~(N ^ V), ANY_STATE};
    return condition % 2 ? ANY_STATE & ~states[condition / 2] : states[condition / 2];
}

/* Where a path goes from this place if the flags are in one of these states. */
static Label destination(const Walk *walk, int place, unsigned states) {
    const Thumb *thumb = walk->thumb;
    while (is_conditional(walk, place) && !(states & states_of(insn_at(walk, place)->condition)))
        place++;
    if (place == thumb->count)
        return thumb->function->size;
    const ThumbInsn *insn = insn_at(walk, place);
    bool runs = !(states & ~states_of(insn->condition));
    if (runs && insn->op == THUMB_B && !insn->ref)
        return insn->target;
    walk->is_tested[place] |= !runs;
    return runs && is_conditional(walk, place) ? walk->bodies[place] : thumb->insns[place].at;
}

static bool sets_constant(const ThumbInsn *insn, int32_t constant) {
    return insn->op == THUMB_MOV && !insn->sets_flags && operand_is(insn->a, IMM(constant));
}

static bool subtracts_constant(const ThumbInsn *insn, bool is_reversed, int32_t constant) {
    return insn->op == THUMB_SUB && insn->is_reversed == is_reversed && insn->sets_flags &&
           insn->condition == COND_ALWAYS && operand_is(insn->b, IMM(constant));
}

/* A comparison's value is `movCC r, #1` with `movNOT r, #0`. With 0, `subs r, x, #0; movne r, #1` and
 * `rsbs r, x, #1; movcc r, #0` are shorter. Returns false for any other pair of places. */
static bool emit_truth(const Walk *walk, int place) {
    Machine *machine = walk->thumb->machine;
    const ThumbInsn *first = insn_at(walk, place),
                    *second = is_conditional(walk, place + 1) ? insn_at(walk, place + 1) : NULL;
    if (!second || first->to != second->to || walk->thumb->notes[place + 1].is_target ||
        is_conditional(walk, place + 2))
        return false;
    bool is_nonzero =
        subtracts_constant(first, false, 0) && second->condition == COND_NE && sets_constant(second, 1);
    bool is_zero =
        subtracts_constant(first, true, 1) && second->condition == COND_CC && sets_constant(second, 0);
    bool is_pair = (first->condition ^ 1) == second->condition && !is_conditional(walk, place - 1) &&
                   ((sets_constant(first, 0) && sets_constant(second, 1)) ||
                    (sets_constant(first, 1) && sets_constant(second, 0)));
    if (!is_nonzero && !is_zero && !is_pair)
        return false;
    machine_begin(machine, walk->thumb->insns[place].at);
    if (is_pair) {
        thumb_condition(machine, (first->a.value ? first : second)->condition);
        LAST(machine->steps).to = first->to;
    } else {
        thumb_compare(machine, &(ThumbInsn){.op = THUMB_CMP,
                                            .a = is_zero ? first->b : first->a,
                                            .b = is_zero ? first->a : first->b});
        machine_op(machine, is_zero ? OP_EQ : OP_NE, first->to, first->a, IMM(0));
    }
    return true;
}

/* Returns the states that the flags may be in as it is left for the next place. */
static unsigned emit_conditional(const Walk *walk, int place, unsigned states) {
    Machine *machine = walk->thumb->machine;
    const ThumbInsn *insn = insn_at(walk, place);
    unsigned holds = states_of(insn->condition), fails = ANY_STATE & ~holds;
    bool is_entered_otherwise = walk->thumb->notes[place].is_target || walk->is_tested[place];
    if (!(states & holds) || (!(states & fails) && is_entered_otherwise))
        machine_jump(machine, destination(walk, place, states));
    machine_begin(machine, walk->thumb->insns[place].at);
    bool is_tested = is_entered_otherwise || (states & holds && states & fails);
    if (insn->op == THUMB_B && !insn->ref && is_tested) {
        machine_branch(machine, thumb_condition(machine, insn->condition), insn->target);
        return fails;
    }
    if (is_tested)
        machine_branch(machine, thumb_condition(machine, insn->condition ^ 1),
                       destination(walk, place + 1, fails));
    machine_place(machine, walk->bodies[place]);
    arm_emit(walk->thumb, walk->order[place]);
    return insn->op == THUMB_BX || arm_writes(insn) & (FLAGS | 1U << PC) ? ANY_STATE : holds;
}

/* `ldrls pc, [pc, rN, lsl #2]` has a table of addresses after the next instruction, and `addls pc, pc, rN,
 * lsl #2` one of branches, as long as the bound check allows. */
static void find_cases(Thumb *thumb, int index) {
    const ThumbInsn *insn = &thumb->insns[index];
    int check = index;
    while (check > 0 && !thumb->insns[check].sets_flags)
        check--;
    const ThumbInsn *bound = &thumb->insns[check];
    if (insn->to != PC || bit_of(insn->a) != 1U << PC || insn->condition != COND_LS ||
        insn->shift != THUMB_LSL || insn->count.kind != OPERAND_IMMEDIATE || insn->count.value != 2 ||
        bound->op != THUMB_CMP || bound->b.kind != OPERAND_IMMEDIATE ||
        (uint32_t)bound->b.value >= (uint32_t)MAX(thumb->count - index - 2, 0))
        return;
    for (const ThumbInsn *entry = insn + 2; entry <= insn + 2 + bound->b.value; entry++) {
        bool is_address =
            insn->op == THUMB_LOAD && entry->op == THUMB_DATA && entry->ref && entry->ref->kind == REF_LABEL;
        if (!is_address && !(insn->op == THUMB_ADD && entry->op == THUMB_B &&
                             entry->condition == COND_ALWAYS && !entry->ref)) {
            thumb->notes[index].cases.count = 0;
            return;
        }
        PUSH(thumb->machine->arena, thumb->notes[index].cases,
             is_address ? (uint32_t)entry->ref->addend : entry->target);
    }
}

void arm_steps(Thumb *thumb) {
    Machine *machine = thumb->machine;
    Arena *arena = machine->lift->arena;
    Walk walk = {thumb, NEW_ARRAY(arena, int, thumb->count), NEW_ARRAY(arena, Label, thumb->count),
                 NEW_ARRAY(arena, bool, thumb->count)};
    for (int i = 0; i < thumb->count; i++) {
        walk.order[i] = i;
        walk.bodies[i] = machine_new_label(machine);
        find_cases(thumb, i);
    }
    gather_conditionals(&walk);
    unsigned states = ANY_STATE;
    for (int place = 0; place < thumb->count; place++) {
        if (emit_truth(&walk, place)) {
            place++;
            states = ANY_STATE;
            continue;
        }
        if (is_conditional(&walk, place)) {
            states = emit_conditional(&walk, place, states);
            continue;
        }
        machine_begin(machine, thumb->insns[place].at);
        arm_emit(thumb, walk.order[place]);
        states = ANY_STATE;
    }
}
