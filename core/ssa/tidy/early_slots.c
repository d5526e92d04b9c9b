/* A delay slot whose result only one way needs is lifted as that way's first instruction. It may as well have
 * been the last one ahead of the branch, and then the source had it in a local:
 *
 *     gap = top - y;               beqz  has_room, skip
 *     if (has_room && gap < 100)   sub.s gap, top, y
 */
#include "ir/query.h"
#include "isa/mips/decode.h"
#include "ssa/lifter.h"
#include "ssa/tidy/rules.h"

const Variation early_slot = {"early-slot", "a delay slot's work was written ahead of the test, or after it",
                              30, SPELLING};

typedef struct {
    const Block *head, *arm;
    const Value *result; /* the slot's last operation */
    bool follows_jump;   /* the branch's target does, as an else follows the jump over it */
} DelaySlot;

static bool is_likely(uint32_t word) {
    enum { REGIMM = 1, COP1 = 0x11, FIRST_LIKELY = 0x14, LIKELY_BIT = 1 << 17 };
    uint32_t opcode = word >> 26;
    return opcode == REGIMM || opcode == COP1 ? word & LIKELY_BIT : opcode >= FIRST_LIKELY;
}

static bool always_leaves(uint32_t word) {
    enum { BRANCH_ALWAYS = 0x1000, JUMP = 2, RETURN = 0x03e00008 };
    return word >> 16 == BRANCH_ALWAYS || word >> 26 == JUMP || word == RETURN;
}

/* No compiler moves such work onto a path that did not have it. */
static bool may_fault(const Value *value) {
    if (value->op == OP_LOAD)
        return !ir_is_object(ir_source(ARG(value, 0)));
    return class_is_float(value->cls) && op_info[value->op].c_operator;
}

static bool finishes_earlier_work(const DelaySlot *slot, const Value *value) {
    EACH (i, value->args) {
        const Value *operand = ARG(value, i);
        if (operand->block == slot->head && operand->use_count == 1 && operand->op != OP_PARAM &&
            (may_fault(operand) || finishes_earlier_work(slot, operand)))
            return true;
    }
    return false;
}

static bool is_whole_else(const DelaySlot *slot) {
    return !slot->follows_jump && slot->result->next == slot->arm->last && slot->arm->last->op == OP_JUMP &&
           slot->head->edges.items[0].to == slot->arm && ir_feeds_param(slot->result);
}

/* Where the jump over an else is dropped, an early return or a case leaves the same code. */
static bool may_have_been_an_arm(const DelaySlot *slot) {
    const Value *test = ir_test_of(slot->head);
    return slot->result->home == MIPS_V0 || slot->result->home == MIPS_F0 ||
           (test && op_is(test->op, COMMUTES) && ARG(test, 0)->use_count > 2);
}

static bool is_used_at_once(const DelaySlot *slot) {
    const Use *use = slot->result->uses;
    return slot->result->use_count == 1 && !use->param && use->user->block == slot->arm;
}

static bool shows_early(const Lift *lift, const DelaySlot *slot) {
    return may_fault(slot->result) || finishes_earlier_work(slot, slot->result) ||
           (is_whole_else(slot) &&
            (behaves(lift, BEHAVIOUR_KEEPS_ELSE_JUMPS) || !may_have_been_an_arm(slot)));
}

GATES(early_slot_table, "early-slot", DelaySlot, slot) {
    SITE_AT(slot->result->at);
    const Value *result = slot->result;
    GATE("has-a-register", "it is no value that a local could hold",
         result->home == HOME_NONE || register_use(lift, result->home) == HOLDS_EXPRESSIONS);
    GATE("no-plain-operand", "it only brings a value to where the next operation needs it",
         (op_is(result->op, LEAF) || result->op == OP_COPY) && !ir_feeds_param(result));
    GATE("outlives-its-statement", "nothing shows that it is more than a part of the next statement",
         is_used_at_once(slot) && !shows_early(lift, slot) && result->op != OP_LOAD);
    DOUBT("shows", "the compiler may have taken it from the way that needs it", !shows_early(lift, slot));
}

static bool target_follows_jump(const Risc *risc, uint32_t branch) {
    int64_t before = (int64_t)branch - 1 + (int16_t)risc->words[branch];
    return before >= 0 && before < risc->count && always_leaves(risc->words[before]);
}

static void place_slot(Lift *lift, const Risc *risc, Block *head, Block *arm) {
    uint32_t at = head->last->at + 4;
    DelaySlot slot = {head, arm, NULL, target_follows_jump(risc, head->last->at / 4)};
    for (const Value *value = arm->first;
         value->at == at && !ir_has_effect(value) && !op_is(value->op, TRAPS); value = value->next)
        slot.result = value;
    if (!slot.result || !admits(lift, &early_slot_table, &slot, site_for(&early_slot, slot.result, 2)))
        return;
    while (slot.result->block == arm)
        ir_move_before(head->last, arm->first);
}

void mips_place_early_slots(Lift *lift, const Risc *risc, Function *function) {
    if (!behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER) || behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        return;
    ir_analyse(function);
    EACH_BLOCK (head, function) {
        uint32_t index = head->last->at / 4;
        if (head->last->op != OP_BRANCH || index >= (uint32_t)risc->count || is_likely(risc->words[index]))
            continue;
        EACH (e, head->edges)
            if (head->edges.items[e].to->preds.count == 1)
                place_slot(lift, risc, head, head->edges.items[e].to);
    }
}
