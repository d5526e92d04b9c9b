#include "interpret.h"

enum { MAX_VALUES = 1024, MAX_PARAMS = 16, MAX_BLOCKS_RUN = 1000 };

typedef struct {
    int64_t a, b;    /* sign-extended */
    uint64_t ua, ub; /* zero-extended */
    int bits;
} Operands;

static bool divide(Opcode op, Operands in, uint64_t *out) {
    if (!in.b || (in.b == -1 && op_is(op, SIGNED)))
        return false;
    if (op_is(op, SIGNED))
        *out = (uint64_t)(op == OP_DIV ? in.a / in.b : in.a % in.b);
    else
        *out = op == OP_DIVU ? in.ua / in.ub : in.ua % in.ub;
    return true;
}

static bool shift(Opcode op, Operands in, uint64_t *out) {
    if (in.b < 0 || in.b >= in.bits)
        return false;
    *out = op == OP_SHL ? in.ua << in.b : op == OP_SHR ? in.ua >> in.b : (uint64_t)(in.a >> in.b);
    return true;
}

static bool compare(Opcode op, Operands in) {
    switch (op) {
    case OP_EQ: return in.a == in.b;
    case OP_LT: return in.a < in.b;
    case OP_GT: return in.a > in.b;
    case OP_LTU: return in.ua < in.ub;
    case OP_GTU: return in.ua > in.ub;
    default: return !compare(op_negated(op), in);
    }
}

static bool compute(const Value *value, Operands in, uint64_t *out) {
    int unused = (64 - 8 * value->width) % 64;
    switch (value->op) {
    case OP_CONST: *out = (uint64_t)value->imm; break;
    case OP_COPY:
    case OP_LOW: *out = in.ua; break;
    case OP_HIGH: *out = in.ua >> 32; break;
    case OP_PAIR: *out = in.ub << 32 | in.ua; break;
    case OP_ADD: *out = in.ua + in.ub; break;
    case OP_SUB: *out = in.ua - in.ub; break;
    case OP_MUL: *out = in.ua * in.ub; break;
    case OP_MULH: *out = (uint64_t)(in.a * in.b) >> 32; break;
    case OP_MULHU: *out = in.ua * in.ub >> 32; break;
    case OP_AND: *out = in.ua & in.ub; break;
    case OP_OR: *out = in.ua | in.ub; break;
    case OP_XOR: *out = in.ua ^ in.ub; break;
    case OP_NEG: *out = -in.ua; break;
    case OP_NOT: *out = ~in.ua; break;
    case OP_ZEXT: *out = in.ua << unused >> unused; break;
    case OP_SEXT: *out = (uint64_t)((int64_t)(in.ua << unused) >> unused); break;
    case OP_SHL:
    case OP_SHR:
    case OP_SAR: return shift(value->op, in, out);
    default:
        if (!op_is(value->op, COMPARES))
            return op_is(value->op, TRAPS) && divide(value->op, in, out);
        *out = compare(value->op, in);
    }
    return true;
}

static bool run_operation(const Value *value, int64_t *values) {
    int64_t given[3] = {0};
    EACH (i, value->args)
        given[i] = values[value->args.items[i]->id];
    bool is_wide = value->args.count && value->args.items[0]->cls == CLASS_I64;
    uint64_t mask = is_wide ? UINT64_MAX : UINT32_MAX, out = (uint64_t)(given[0] ? given[1] : given[2]);
    Operands in = {given[0], given[1], (uint64_t)given[0] & mask, (uint64_t)given[1] & mask,
                   is_wide ? 64 : 32};
    if (value->op != OP_SELECT && !compute(value, in, &out))
        return false;
    values[value->id] = value->cls == CLASS_I32 ? (int32_t)out : (int64_t)out;
    return true;
}

static const Block *follow(const Edge *edge, int64_t *values) {
    int64_t passed[MAX_PARAMS];
    EACH (i, edge->args)
        passed[i] = values[edge->args.items[i]->id];
    EACH (i, edge->args)
        values[edge->to->params.items[i]->id] = passed[i];
    return edge->to;
}

bool interpret(const Function *function, const uint32_t *words, int64_t *result) {
    int64_t values[MAX_VALUES];
    const Block *block = function->blocks.items[0];
    EACH (i, block->params) {
        const Value *param = block->params.items[i];
        values[param->id] =
            param->cls == CLASS_I64 ? (int64_t)((uint64_t)words[1] << 32 | *words) : (int32_t)*words;
        words += class_size(param->cls) / 4;
    }
    for (int i = 0; i < MAX_BLOCKS_RUN; i++) {
        for (const Value *value = block->first; value != block->last; value = value->next)
            if (!run_operation(value, values))
                return false;
        *result = block->last->args.count ? values[block->last->args.items[0]->id] : 0;
        if (block->last->op == OP_RETURN)
            return true;
        block = follow(&block->edges.items[block->last->op == OP_BRANCH && !*result], values);
    }
    return false;
}
