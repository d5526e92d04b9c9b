/* Puts together what took several instructions: addresses, constants, literals and table indices. */
#include "ssa/tidy/rules.h"

enum { PARAM_DEPTH = 6 };

/* Any 0 would do, since adding it changes nothing. */
static bool is_high_half(const Tidy *tidy, Value *value, int depth) {
    value = ir_source(value);
    if (value->op != OP_PARAM || !depth)
        return ir_is_const(value, 0) && tidy_meaning(tidy, value) == MEANS_HIGH;
    int index = ir_param_index(value);
    EACH_EDGE_INTO (edge, value->block)
        if (edge->args.items[index] != value && !is_high_half(tidy, edge->args.items[index], depth - 1))
            return false;
    return value->block->preds.count;
}

void join_address(const Tidy *tidy, Value *value) {
    if (value->op != OP_ADD || value->cls != CLASS_I32)
        return;
    for (int side = 0; side < 2; side++) {
        Value *other = ARG(value, !side);
        if (!is_high_half(tidy, ARG(value, side), PARAM_DEPTH))
            continue;
        if (other->op == OP_SYMBOL && other->at == value->at)
            tidy_replace(value, other);
        else
            ir_replace(value, other);
        return;
    }
}

static bool is_upper_operation(const Tidy *tidy, const Value *value, Opcode op, int32_t *upper) {
    return tidy_meaning(tidy, value) == MEANS_UPPER && ir_is_op_const(value, op, upper);
}

/* An equality with a long constant first takes the upper half away. */
static void join_equality(const Tidy *tidy, Value *value, int32_t lower) {
    const Value *first = ARG(value, 0);
    int32_t upper = 0;
    bool is_sum = is_upper_operation(tidy, first, OP_ADD, &upper);
    if (is_sum || is_upper_operation(tidy, first, OP_XOR, &upper))
        ir_become(tidy->function, value, value->op, ARG(first, 0),
                  ir_emit_const(tidy->function, value, is_sum ? (int64_t)lower - upper : lower ^ upper));
}

void join_constant(const Tidy *tidy, Value *value) {
    int32_t lower = 0, upper = 0, whole = 0;
    if (value->args.count != 2 || !ir_is_op_const(value, value->op, &lower) ||
        ARG(value, 1)->home != HOME_NONE)
        return;
    if (value->op == OP_EQ || value->op == OP_NE)
        join_equality(tidy, value, lower);
    if (value->op != OP_ADD && value->op != OP_OR && value->op != OP_XOR)
        return;
    const Value *first = ARG(value, 0);
    if (first->op == OP_CONST && tidy_meaning(tidy, first) == MEANS_UPPER &&
        ir_fold(value->op, (int32_t)first->imm, lower, &whole))
        ir_become_const(value, whole);
    else if (first->use_count == 1 && is_upper_operation(tidy, first, value->op, &upper) &&
             ir_fold(value->op, upper, lower, &whole))
        ir_become(tidy->function, value, value->op, ARG(first, 0),
                  ir_emit_const(tidy->function, value, whole));
}

typedef struct {
    const Value *load;
    const Symbol *symbol;
    uint64_t bits;
} Literal;

/* A disassembler gives every float literal a label. */
static bool is_labelled_literal(const Lift *lift, const Literal *literal) {
    const Datum *datum = literal->symbol->datum;
    return class_is_float(literal->load->cls) && datum && datum->least_size <= literal->load->width &&
           !map_find(lift->map, literal->symbol->name);
}

GATES(literal_table, "literal", Literal, literal) {
    SITE_AT(literal->load->at);
    uint64_t exponent = lift && literal->load->cls == CLASS_F32 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
    GATE("has-no-name", "the source named this constant",
         literal->symbol->name && !is_labelled_literal(lift, literal));
    GATE("no-initialiser", "longer data that is read as integers is better copied whole",
         !class_is_float(literal->load->cls) && literal->symbol->size > 8);
    SOUND_GATE("finite", "C has no literal for an infinity or a NaN",
               class_is_float(literal->load->cls) && (literal->bits & exponent) == exponent);
}

void read_literal(const Tidy *tidy, Value *value) {
    const Value *base = value->op == OP_LOAD ? ir_source(ARG(value, 0)) : NULL;
    if (!base || base->op != OP_SYMBOL || !base->symbol->data || value->width < 4)
        return;
    int64_t offset = base->imm + value->imm;
    if (offset < 0 || offset + value->width > base->symbol->size)
        return;
    uint64_t bits = 0;
    for (int i = 0; i < value->width; i++)
        bits = bits << 8 | base->symbol->data[offset + i];
    if (refuses(tidy->lift, &literal_table, &(Literal){value, base->symbol, bits}))
        return;
    ir_become_const(value, (int64_t)bits);
    value->is_volatile = false;
}

/* What is added to a table's address, or NULL. */
static Value *beyond_table(const Tidy *tidy, Value *sum) {
    sum = ir_source(sum);
    for (int side = 0; sum->op == OP_ADD && side < 2; side++) {
        const Value *table = ir_source(ARG(sum, side));
        if (ir_is_const(table, 0) && tidy_meaning(tidy, table) == MEANS_TABLE)
            return ir_source(ARG(sum, !side));
    }
    return NULL;
}

/* A table holds addresses, or their distances from itself. */
void find_switch_index(const Tidy *tidy, Value *value) {
    if (value->op != OP_SWITCH)
        return;
    Value *entry = beyond_table(tidy, ARG(value, 0));
    entry = entry ? entry : ir_source(ARG(value, 0));
    Value *offset = entry->op == OP_LOAD && !entry->imm ? beyond_table(tidy, ARG(entry, 0)) : NULL;
    int32_t shift = 0;
    if (!offset)
        decline(tidy->lift, "jump table with no plain index");
    if (ir_is_op_const(offset, OP_SHL, &shift) && shift == 2)
        ARG(value, 0) = ARG(offset, 0);
    else
        ARG(value, 0) =
            ir_emit(tidy->function, value, OP_SHR, offset, ir_emit_const(tidy->function, value, 2));
}
