/* Recognising what takes several instructions: jump tables, and comparisons made through the carry. */
#include "steps/thumb/thumb.h"

enum { NOT_FOUND = -1 };

/* The last write before an instruction that is certain to have run, with nothing jumping in between. */
static int writer_of(const Thumb *thumb, int index, Operand operand) {
    for (; operand.kind == OPERAND_REGISTER && index > 0 && !thumb->notes[index].is_target; index--)
        if (arm_writes(&thumb->insns[index - 1]) >> operand.value & 1)
            return index - 1;
    return NOT_FOUND;
}

static bool is_op(const Thumb *thumb, int index, ThumbOp op) {
    return index != NOT_FOUND && thumb->insns[index].op == op;
}

static bool is_shift(const Thumb *thumb, int index, ThumbOp op, int count) {
    return is_op(thumb, index, op) && operand_is(thumb->insns[index].b, IMM(count));
}

static bool is_code_at(const Thumb *thumb, uint32_t offset) {
    int row = function_row_at(thumb->function, offset);
    return row >= 0 && thumb->insns[row].op != THUMB_DATA;
}

static void mark_target(Thumb *thumb, uint32_t offset) {
    int row = function_row_at(thumb->function, offset);
    if (row >= 0)
        thumb->notes[row].is_target = true;
}

void thumb_mark_places(Thumb *thumb) {
    for (int i = 0; i < thumb->count; i++) {
        const ThumbInsn *insn = &thumb->insns[i];
        if (insn->op == THUMB_B && !insn->ref)
            mark_target(thumb, insn->target);
        int row = insn->op == THUMB_LITERAL || insn->op == THUMB_ADR
                      ? function_row_at(thumb->function, insn->target)
                      : -1;
        if (row >= 0 && thumb->insns[row].op == THUMB_DATA)
            thumb->notes[row].part = PART_POOL;
    }
    EACH (i, thumb->function->refs) {
        const Ref *ref = &thumb->function->refs.items[i];
        if (ref->kind == REF_LABEL)
            mark_target(thumb, (uint32_t)ref->addend);
        for (uint32_t j = 0; ref->kind == REF_TABLE && j < ref->size / 4; j++)
            mark_target(thumb, ref->targets[j] & ~1U);
    }
}

static const Ref *table_loaded_by(const Thumb *thumb, int index) {
    const Ref *ref = is_op(thumb, index, THUMB_LITERAL)
                         ? function_ref_at(thumb->function, thumb->insns[index].target)
                         : NULL;
    bool is_inline = ref && ref->kind == REF_LABEL && !is_code_at(thumb, (uint32_t)ref->addend);
    return is_inline || (ref && ref->kind == REF_TABLE) ? ref : NULL;
}

static bool is_same_slot(const ThumbInsn *a, const ThumbInsn *b) {
    return operand_is(a->a, REG(SP)) && operand_is(b->a, REG(SP)) && a->b.value == b->b.value;
}

/* A table's address may be loaded ahead of a loop, and then copied or spilled. */
static const Ref *table_in(const Thumb *thumb, int index, Operand operand) {
    const ThumbInsn *reload = NULL;
    while (operand.kind == OPERAND_REGISTER && --index >= 0) {
        const ThumbInsn *insn = &thumb->insns[index];
        if (reload ? insn->op != THUMB_STORE || !is_same_slot(insn, reload)
                   : !(arm_writes(insn) >> operand.value & 1))
            continue;
        if (reload) {
            operand = REG(insn->to);
            reload = NULL;
        } else if (insn->op == THUMB_LOAD && operand_is(insn->a, REG(SP))) {
            reload = insn;
        } else if (insn->op == THUMB_MOV || (insn->op == THUMB_ADD && operand_is(insn->b, IMM(0)))) {
            operand = insn->a;
        } else {
            return table_loaded_by(thumb, index);
        }
    }
    return NULL;
}

static void read_cases(const Thumb *thumb, const Ref *table, Note *jump) {
    Arena *arena = thumb->machine->arena;
    for (uint32_t i = 0; table->kind == REF_TABLE && i < table->size / 4; i++)
        PUSH(arena, jump->cases, table->targets[i] & ~1U);
    for (uint32_t at = (uint32_t)table->addend; table->kind == REF_LABEL; at += 4) {
        const Ref *entry = function_ref_at(thumb->function, at);
        if (!entry || entry->kind != REF_LABEL || entry->part != LB_PART_WORD ||
            !is_code_at(thumb, (uint32_t)entry->addend))
            break;
        PUSH(arena, jump->cases, (uint32_t)entry->addend & ~1U);
    }
}

static void hide_table_loads(Thumb *thumb, const Ref *table) {
    for (int i = 0; i < thumb->count; i++) {
        const Ref *loaded = table_loaded_by(thumb, i);
        if (loaded && loaded->kind == table->kind && loaded->addend == table->addend &&
            loaded->size == table->size)
            thumb->notes[i].part = PART_TABLE_ADDRESS;
    }
}

/* agbcc adds the table to the scaled index and loads from the sum; GCC loads from the two. */
static void find_table_jump(Thumb *thumb, int jump) {
    int load = writer_of(thumb, jump, thumb->insns[jump].a), sum = load;
    if (!is_op(thumb, load, THUMB_LOAD) || thumb->insns[load].width != 4)
        return;
    if (operand_is(thumb->insns[load].b, IMM(0))) {
        sum = writer_of(thumb, load, thumb->insns[load].a);
        if (!is_op(thumb, sum, THUMB_ADD))
            return;
    }
    Operand a = thumb->insns[sum].a, b = thumb->insns[sum].b;
    const Ref *first = table_in(thumb, sum, a), *table = first ? first : table_in(thumb, sum, b);
    if (!table)
        return;
    read_cases(thumb, table, &thumb->notes[jump]);
    hide_table_loads(thumb, table);
    int shift = writer_of(thumb, sum, first ? b : a), copy = writer_of(thumb, sum, first ? a : b);
    /* With its reader gone, a copy of the address would pass for an argument of the next call. */
    if (copy != NOT_FOUND)
        thumb->notes[copy].part = PART_TABLE_ADDRESS;
    thumb->notes[load].part = PART_TABLE_ADDRESS;
    thumb->notes[sum].part = PART_READS_ENTRY;
    thumb->notes[sum].operand = first ? b : a;
    thumb->notes[sum].has_index = is_shift(thumb, shift, THUMB_LSL, 2);
    if (thumb->notes[sum].has_index)
        thumb->notes[shift].part = PART_SCALES_INDEX;
}

typedef struct {
    const char *name;
    int size;
    bool is_signed;
} CaseHelper;

static const CaseHelper *find_case_helper(const Ref *callee) {
    static const CaseHelper helpers[] = {{"__gnu_thumb1_case_uqi", 1, false},
                                         {"__gnu_thumb1_case_sqi", 1, true},
                                         {"__gnu_thumb1_case_uhi", 2, false},
                                         {"__gnu_thumb1_case_shi", 2, true},
                                         {"__gnu_thumb1_case_si", 4, true}};
    for (int i = 0; callee && callee->kind == REF_SYMBOL && i < COUNT(helpers); i++)
        if (strcmp(callee->name, helpers[i].name) == 0)
            return &helpers[i];
    return NULL;
}

/* Padding looks like one more entry, so the count comes from the bound check. */
static uint32_t checked_case_count(const Thumb *thumb, int call) {
    for (int i = call - 1; i > 0; i--) {
        const ThumbInsn *branch = &thumb->insns[i], *compare = &thumb->insns[i - 1];
        if (compare->op == THUMB_CMP && compare->b.kind == OPERAND_IMMEDIATE && branch->op == THUMB_B)
            return branch->condition == COND_HI || branch->condition == COND_LS
                       ? (uint32_t)compare->b.value + 1
                       : 0;
    }
    return 0;
}

/* Entries count halfwords from the table, or bytes if they are words. */
static void find_helper_table(Thumb *thumb, int call, const CaseHelper *helper) {
    const LbFunction *function = thumb->function;
    uint32_t size = (uint32_t)helper->size, count = checked_case_count(thumb, call);
    uint32_t table = thumb->insns[call].at + 4;
    thumb->notes[call].part = PART_CASE_HELPER;
    table += size == 4 ? (function->address + table) % 4 : 0;
    if (table + count * size > function->size || is_code_at(thumb, table + count * size - 1))
        return;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entry = function_read(function, table + i * size, helper->size), sign = 1U << (8 * size - 1);
        entry = helper->is_signed ? (entry ^ sign) - sign : entry;
        PUSH(thumb->machine->arena, thumb->notes[call].cases, table + (size == 4 ? entry : 2 * entry));
        mark_target(thumb, LAST(thumb->notes[call].cases));
    }
}

static void note_test(Thumb *thumb, int index, Opcode comparison, Operand operand, int by_product) {
    thumb->notes[index].part = PART_TEST;
    thumb->notes[index].comparison = comparison;
    thumb->notes[index].operand = operand;
    thumb->notes[by_product].part = PART_BY_PRODUCT;
}

/* Whether a register was last written by a sign-bit shift of what the compare's operand still holds. */
static int sign_of(const Thumb *thumb, int compare, Operand holder, ThumbOp shift, Operand source) {
    int index = writer_of(thumb, compare, holder);
    return is_shift(thumb, index, shift, 31) && operand_is(source, REG(thumb->insns[index].a.value)) &&
                   writer_of(thumb, compare, source) < index
               ? index
               : NOT_FOUND;
}

/* (a >> 31) + ((unsigned)b >> 31) + carry is a >= b. */
static void find_signed_test(Thumb *thumb, int index, Operand first, Operand second) {
    const ThumbInsn *compare = &thumb->insns[index - 1];
    int left = sign_of(thumb, index - 1, first, THUMB_ASR, compare->a);
    int right = sign_of(thumb, index - 1, second, THUMB_LSR, compare->b);
    if (left == NOT_FOUND || right == NOT_FOUND)
        return;
    note_test(thumb, index, OP_GE, NO_OPERAND, left);
    thumb->notes[right].part = PART_BY_PRODUCT;
}

static void find_carry_test(Thumb *thumb, int index) {
    const ThumbInsn *insn = &thumb->insns[index], *setter = insn - 1;
    bool is_fresh = setter->to != NO_REGISTER && !operand_is(setter->a, REG(setter->to));
    bool in_order =
        is_fresh && operand_is(setter->a, REG(insn->a.value)) && operand_is(insn->b, REG(setter->to));
    bool reversed =
        is_fresh && operand_is(setter->a, REG(insn->b.value)) && operand_is(insn->a, REG(setter->to));
    int zero = writer_of(thumb, index, insn->a);
    if (insn->op == THUMB_SBC) {
        if (setter->op == THUMB_SUB && operand_is(setter->b, IMM(1)) && in_order)
            note_test(thumb, index, OP_NE, setter->a, index - 1);
    } else if (setter->op == THUMB_NEG && (in_order || reversed)) {
        note_test(thumb, index, OP_EQ, setter->a, index - 1);
    } else if (insn->a.value == insn->b.value && is_op(thumb, zero, THUMB_MOV) &&
               operand_is(thumb->insns[zero].a, IMM(0))) {
        note_test(thumb, index, OP_GEU, NO_OPERAND, zero);
    } else if (setter->op == THUMB_CMP) {
        find_signed_test(thumb, index, insn->a, insn->b);
        find_signed_test(thumb, index, insn->b, insn->a);
    }
}

/* For a 64-bit `return x ^ 1`, agbcc loads both words of the constant and then has no use for the high one.
 */
bool thumb_leaves_idle_high_word(const Thumb *thumb, int exit) {
    int last = exit - 1;
    if (!is_op(thumb, last, THUMB_EOR) && !is_op(thumb, last, THUMB_ORR) && !is_op(thumb, last, THUMB_AND))
        return false;
    int high = writer_of(thumb, last, REG(3));
    if (thumb->insns[last].to != 0 || !operand_is(thumb->insns[last].b, REG(2)) || high == NOT_FOUND)
        return false;
    for (int i = high + 1; i < last; i++)
        if (operand_is(thumb->insns[i].a, REG(3)) || operand_is(thumb->insns[i].b, REG(3)) ||
            thumb->insns[i].to == 3 || thumb->insns[i].list)
            return false;
    return !is_op(thumb, high, THUMB_LOAD) && !is_op(thumb, high, THUMB_BL) && !is_op(thumb, high, THUMB_LDM);
}

void thumb_find_sequences(Thumb *thumb) {
    for (int i = 0; i < thumb->count; i++)
        if (thumb->insns[i].op == THUMB_BL && find_case_helper(thumb->insns[i].ref))
            find_helper_table(thumb, i, find_case_helper(thumb->insns[i].ref));
    for (int i = 1; i < thumb->count; i++) {
        const ThumbInsn *insn = &thumb->insns[i];
        bool tests_carry = insn->op == THUMB_B && (insn->condition == COND_CS || insn->condition == COND_CC);
        if (insn->op == THUMB_MOV && insn->to == PC)
            find_table_jump(thumb, i);
        else if ((insn->op == THUMB_ADC || insn->op == THUMB_SBC) && !thumb->notes[i].is_target)
            find_carry_test(thumb, i);
        else if (tests_carry && insn[-1].op >= THUMB_LSL && insn[-1].op <= THUMB_ASR)
            thumb->notes[i - 1].part = PART_BY_PRODUCT;
    }
}
