/* The invariants of the IR: each operation's shape and classes, then that definitions dominate uses. */
#include "ir/query.h"

static bool is_integer(Class cls) {
    return cls == CLASS_I32 || cls == CLASS_I64;
}

static bool operands_are(const Value *value, int from, Class cls) {
    for (int i = from; i < value->args.count; i++)
        if (ARG(value, i)->cls != cls)
            return false;
    return true;
}

static bool access_fits(const Value *value, Class moved) {
    bool is_narrow = moved == CLASS_I32 && (value->width == 1 || value->width == 2);
    return ARG(value, 0)->cls == CLASS_I32 && moved != CLASS_NONE &&
           (is_narrow || value->width == class_size(moved)) &&
           value->bit_offset + value->bit_size <= value->width * 8;
}

static bool classes_fit(const Function *function, const Value *value) {
    Class cls = value->cls, first = value->args.count ? ARG(value, 0)->cls : CLASS_NONE;
    if (op_is(value->op, COMPARES))
        return cls == CLASS_I32 && operands_are(value, 1, first) &&
               (is_integer(first) || !op_is(value->op, UNSIGNED));
    switch (value->op) {
    case OP_CONST: return cls == CLASS_I32 ? value->imm == (int32_t)value->imm : cls != CLASS_NONE;
    case OP_UNDEF: return cls != CLASS_NONE;
    case OP_SYMBOL: return cls == CLASS_I32 && value->symbol;
    case OP_FRAME: return cls == CLASS_I32 && value->object;
    case OP_COPY:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_NEG: return operands_are(value, 0, cls);
    case OP_SQRT:
    case OP_ABS: return class_is_float(cls) && first == cls;
    case OP_SHL:
    case OP_SHR:
    case OP_SAR: return is_integer(cls) && first == cls && operands_are(value, 1, CLASS_I32);
    case OP_ZEXT:
    case OP_SEXT:
        return first == CLASS_I32 && (value->width == 1 || value->width == 2 || value->width == 4) &&
               cls == (value->width == 4 ? CLASS_I64 : CLASS_I32);
    case OP_SELECT: return first == CLASS_I32 && operands_are(value, 1, cls);
    case OP_PAIR: return cls == CLASS_I64 && operands_are(value, 0, CLASS_I32);
    case OP_LOW:
    case OP_HIGH: return cls == CLASS_I32 && first == CLASS_I64;
    case OP_BITCAST: return cls != first && class_size(cls) == class_size(first);
    case OP_CONVERT:
        return cls != CLASS_NONE && cls != first && (class_is_float(cls) || class_is_float(first));
    case OP_LOAD: return access_fits(value, cls);
    case OP_STORE: return cls == CLASS_NONE && access_fits(value, ARG(value, 1)->cls);
    case OP_RECORD:
    case OP_RESULT: return cls == CLASS_I32 && first == CLASS_I32 && value->imm > 0 && value->width;
    case OP_CALL: return value->symbol || first == CLASS_I32;
    case OP_RETURN:
        return cls == CLASS_NONE && value->args.count <= 1 && operands_are(value, 0, function->returns);
    default:
        if (op_is(value->op, WRITES | ENDS))
            return cls == CLASS_NONE && operands_are(value, 0, CLASS_I32);
        return is_integer(cls) && operands_are(value, 0, cls);
    }
}

static const char *operation_fault(const Function *function, const Block *block, const Value *value) {
    int operands = op_info[value->op].operands;
    if (value->block != block || (value->next ? value->next->previous : block->last) != value)
        return "is linked wrongly";
    if (value->op == OP_PARAM)
        return "stands among the operations";
    if (op_is(value->op, ENDS) != !value->next)
        return value->next ? "ends its block early" : "is last in its block, but is no terminator";
    if (operands >= 0 && value->args.count != operands)
        return "has the wrong number of operands";
    EACH (i, value->args)
        if (!value->args.items[i] || ARG(value, i)->cls == CLASS_NONE)
            return "has an operand with no value";
    return classes_fit(function, value) ? NULL : "has the wrong class, width or target";
}

static bool edge_count_fits(const Block *block) {
    switch (block->last->op) {
    case OP_JUMP: return block->edges.count == 1;
    case OP_BRANCH: return block->edges.count == 2;
    case OP_SWITCH: return block->edges.count >= 1;
    default: return block->edges.count == 0;
    }
}

static const char *edge_fault(const Function *function, const Block *block, const Edge *edge) {
    if (edge->to == function->blocks.items[0])
        return "goes to the entry block";
    if ((block->last->op == OP_SWITCH) != (edge->cases.count || edge->is_default))
        return "must have cases on the edges of a switch, and on no others";
    if (edge->args.count != edge->to->params.count)
        return "passes the wrong number of edge arguments";
    EACH (i, edge->args)
        if (!edge->args.items[i] || edge->args.items[i]->cls != edge->to->params.items[i]->cls)
            return "passes an edge argument of the wrong class";
    return NULL;
}

static const char *describe(const Function *function, int block, const Value *value, const char *fault) {
    return arena_format(function->arena, "%s @%x in b%d %s", op_info[value->op].text, value->at, block,
                        fault);
}

static const char *verify_block_shape(const Function *function, int index) {
    const Block *block = function->blocks.items[index];
    const char *fault;
    if (!block->first)
        return arena_format(function->arena, "b%d is empty", index);
    EACH (i, block->params) {
        const Value *param = block->params.items[i];
        if (param->op != OP_PARAM || param->block != block || param->cls == CLASS_NONE)
            return describe(function, index, param, "is no proper parameter of its block");
    }
    EACH_OP (value, block)
        if ((fault = operation_fault(function, block, value)))
            return describe(function, index, value, fault);
    if (!edge_count_fits(block))
        return describe(function, index, block->last, "has the wrong number of edges");
    EACH (i, block->edges)
        if ((fault = edge_fault(function, block, &block->edges.items[i])))
            return describe(function, index, block->last, fault);
    return NULL;
}

const char *ir_verify_shape(const Function *function) {
    const char *fault = function->blocks.count ? NULL : "the function has no block";
    for (int i = 0; !fault && i < function->blocks.count; i++)
        fault = verify_block_shape(function, i);
    return fault;
}

static bool holds(const Function *function, const Value *value) {
    const Block *block = value->block;
    if (!block || value->replacement || block->index >= function->blocks.count ||
        function->blocks.items[block->index] != block)
        return false;
    if (value->op != OP_PARAM)
        return true;
    EACH (i, block->params)
        if (block->params.items[i] == value)
            return true;
    return false;
}

static const char *use_fault(const Function *function, const Value *user, const Values *operands) {
    EACH (i, *operands) {
        const Value *used = operands->items[i];
        if (!holds(function, used))
            return "uses a value that was removed or replaced";
        if (used->block == user->block ? used->position >= user->position
                                       : !ir_dominates(used->block, user->block))
            return arena_format(function->arena, "uses %s @%x, which does not dominate it",
                                op_info[used->op].text, used->at);
    }
    return NULL;
}

static const char *verify_dominance(const Function *function, const Block *block) {
    const char *fault;
    EACH_OP (value, block)
        if ((fault = use_fault(function, value, &value->args)))
            return describe(function, block->index, value, fault);
    EACH (i, block->edges)
        if ((fault = use_fault(function, block->last, &block->edges.items[i].args)))
            return describe(function, block->index, block->last, fault);
    return NULL;
}

const char *ir_verify(const Function *function) {
    const char *fault = ir_verify_shape(function);
    for (int i = 0; !fault && i < function->blocks.count; i++)
        fault = verify_dominance(function, function->blocks.items[i]);
    return fault;
}
