#include "structure/facts.h"

Variable *give_variable(Facts *facts, Value *value) {
    Variable **variable = &FACTS(facts, value)->variable;
    if (!*variable) {
        *variable = NEW(facts->arena, Variable);
        PUSH(facts->arena, (*variable)->values, value);
        (*variable)->first = value;
        if (ir_is_parameter(value))
            (*variable)->parameter = value;
    }
    return *variable;
}

bool is_named(const Facts *facts, const Value *value) {
    return op_is(value->op, LEAF) ? FACTS(facts, value)->is_local_leaf
                                  : FACTS(facts, value)->variable != NULL;
}

bool is_statement(const Facts *facts, const Value *value) {
    return FACTS(facts, value)->variable || !value->use_count;
}

bool any_value(const Variable *variable, bool (*test)(const Value *value)) {
    EACH (i, variable->values)
        if (test(variable->values.items[i]))
            return true;
    return false;
}

bool is_address_use(const Use *use) {
    return use->user->op == OP_MOVE || ir_is_access_through(use);
}

bool is_compared_as_int(const Value *value) {
    EACH_USE (use, value)
        if (op_is(use->user->op, COMPARES) && op_is(use->user->op, SIGNED) &&
            ARG(use->user, 1)->op == OP_CONST)
            return true;
    return false;
}

bool steps_pointer(const Value *value) {
    int32_t step = 0;
    if (!ir_is_op_const(value, OP_ADD, &step) || value->home != ARG(value, 0)->home ||
        ARG(value, 0)->op == OP_LOAD || op_is(ARG(value, 0)->op, LEAF))
        return false;
    EACH_USE (use, ARG(value, 0))
        if (ir_is_access_through(use) && use->user->width == step && !use->user->imm &&
            use->user->block == value->block && use->user->position < value->position)
            return value->use_count > 1 || !ir_is_access_through(value->uses);
    return false;
}

bool is_shifted_as_word(const Value *value) {
    if (value->cls != CLASS_I32 || value->width > 2 ||
        !(value->op == OP_SEXT || (value->op == OP_LOAD && value->is_signed)))
        return false;
    EACH_USE (use, value)
        if (use->user->op == OP_SHR && use->slot == &ARG(use->user, 0))
            return true;
    return false;
}

int operand_demand(const Value *user, int index, int demand) {
    int32_t mask = 0;
    if (ARG(user, index)->cls != CLASS_I32)
        return 8;
    switch (user->op) {
    case OP_AND:
        if (!ir_is_op_const(user, OP_AND, &mask))
            return demand;
        return MIN(demand, (uint32_t)mask <= 0xff ? 1 : (uint32_t)mask <= 0xffff ? 2 : 4);
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_OR:
    case OP_XOR:
    case OP_NEG:
    case OP_NOT:
    case OP_COPY: return demand;
    case OP_SHL: return index == 0 ? demand : 4;
    case OP_ZEXT:
    case OP_SEXT: return user->width;
    case OP_STORE: return index == 1 ? user->width : 4;
    default: return 4;
    }
}

void find_demands(Facts *facts) {
    const Function *function = facts->function;
    for (int b = function->rpo.count - 1; b >= 0; b--) {
        const Block *block = function->rpo.items[b];
        EACH (e, block->edges)
            EACH (i, block->edges.items[e].args)
                FACTS(facts, block->edges.items[e].args.items[i])->demand = 4;
        EACH_OP_BACKWARDS (value, block)
            EACH (i, value->args) {
                ValueFacts *operand = FACTS(facts, ARG(value, i));
                operand->demand = MAX(operand->demand, operand_demand(value, i, FACTS(facts, value)->demand));
                operand->is_number |= value->op == OP_SHL || value->op == OP_MUL ||
                                      (op_is(value->op, COMPARES) && op_is(value->op, SIGNED));
                operand->is_address |=
                    value->op == OP_MOVE || ir_is_struct(value) || (i == 0 && ir_is_access(value));
            }
    }
}
