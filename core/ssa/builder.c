/* Making values, and reading and writing locations. A block that reads a location which it has not written
 * gets a parameter for it, and the edges are filled last; ir_analyse then drops the parameters that always
 * receive one value. */
#include "ssa/builder.h"

Value *append(Builder *builder, Value *value) {
    value->at = builder->step->at;
    return ir_append(builder->block, value);
}

Value *build(Builder *builder, Opcode op, Class cls, Value *a, Value *b) {
    return append(builder, ir_value(builder->function, op, cls, a, b));
}

Value *build_const(Builder *builder, int32_t imm) {
    Value *constant = build(builder, OP_CONST, CLASS_I32, NULL, NULL);
    constant->imm = imm;
    return constant;
}

void demand(Builder *builder, Value *user, int index, Class cls) {
    if (cls != CLASS_NONE && user->args.items[index]->cls != cls)
        PUSH(builder->function->arena, builder->draft->demands, (Demand){user, index, cls, false});
}

Value *build_on(Builder *builder, Opcode op, Class operands, Value *a, Value *b) {
    Value *value = build(builder, op, op_is(op, COMPARES) ? CLASS_I32 : operands, a, b);
    EACH (i, value->args)
        demand(builder, value, i, operands);
    return value;
}

Value *build_pair(Builder *builder, Value *first, Value *second) {
    bool swaps = builder->function->big_endian;
    Value *pair = build_on(builder, OP_PAIR, CLASS_I32, swaps ? second : first, swaps ? first : second);
    pair->cls = CLASS_I64;
    return pair;
}

/* A bitcast to the class that its operand is made to have, which draft_settle_classes drops. */
Value *build_as(Builder *builder, Value *value, Class cls) {
    return value->cls == cls ? value : build_on(builder, OP_BITCAST, cls, value, NULL);
}

static int home_of(const Builder *builder, int location) {
    if (location >= REGISTER_COUNT)
        return HOME_STACK + builder->slot_offsets.items[location - REGISTER_COUNT] - builder->flow->bottom;
    return location < FIRST_HIDDEN ? location : HOME_NONE;
}

static bool holds_parameter(const Builder *builder, int location) {
    const Convention *convention = builder->convention;
    if (location >= REGISTER_COUNT)
        return builder->slot_offsets.items[location - REGISTER_COUNT] >= convention->stack_arguments;
    return registers_find(&convention->arguments, location) >= 0 ||
           registers_find(&convention->float_arguments, location) >= 0;
}

static Value *value_on_entry(Builder *builder, Block *block, int location) {
    Function *function = builder->function;
    if (block->id || holds_parameter(builder, location)) {
        Value *param = ir_param(function, block, builder->unknown_class);
        if (block->id)
            PUSH(builder->lift->arena, builder->unfilled, (Unfilled){param, location});
        return param;
    }
    Value *undefined = ir_value(function, OP_UNDEF, builder->unknown_class, NULL, NULL);
    return block->first ? ir_insert_before(block->first, undefined) : ir_append(block, undefined);
}

/* What a call leaves in a register that it does not preserve. */
static Value *left_by_call(Builder *builder, Value *call, int number) {
    const Convention *convention = builder->convention;
    Function *function = builder->function;
    bool is_open = call->op == OP_CALL && !(call->imm & CLASS_SETTLED);
    Value *value;
    if (is_open && number == convention->results.items[1] && !(call->imm & RETURNS_NO_VALUE))
        value = word_of(function, call, 1);
    else if (is_open && registers_find(&convention->float_results, number) == 0)
        value = ir_value(function, OP_BITCAST, CLASS_NONE, call, NULL);
    else
        value = ir_value(function, OP_UNDEF, builder->unknown_class, NULL, NULL);
    value->imm = value->op == OP_UNDEF ? CLOBBERED : OTHER_RESULT;
    call->next ? ir_insert_before(call->next, value) : ir_append(call->block, value);
    value->at = call->at;
    return value;
}

/* Blocks are built in reverse postorder, so a lone predecessor is complete. */
static Value *read_in(Builder *builder, int index, int location) {
    bool is_clobbered = location < REGISTER_COUNT && !builder->flow->is_preserved[location];
    for (;;) {
        BlockValues *known = &builder->blocks[index];
        const Indices *previous = &builder->flow->blocks.items[index].previous;
        Value **value = &known->values[location];
        if (*value)
            return *value;
        if (is_clobbered && known->last_call) {
            *value = left_by_call(builder, known->last_call, location);
        } else if (previous->count == 1) {
            index = previous->items[0];
            continue;
        } else {
            *value = value_on_entry(builder, builder->function->blocks.items[index], location);
        }
        (*value)->home = home_of(builder, location);
        return *value;
    }
}

Value *read_location(Builder *builder, int location) {
    return read_in(builder, builder->block->id, location);
}

void bind(Builder *builder, int location, Value *value) {
    builder->blocks[builder->block->id].values[location] = value;
}

void write_location(Builder *builder, int location, Value *value) {
    value->home = home_of(builder, location);
    bind(builder, location, value);
}

/* An address outside every object is the end of one, or the base of an index that is never 0. */
static FrameObject *nearest_object(const Builder *builder, int32_t offset) {
    const Layout *layout = builder->draft->layout;
    FrameObject *nearest = NULL;
    if (layout && lags_unnamed(&layout->arrivals, builder->flow, offset))
        offset = LAST(layout->arrivals.objects).from;
    EACH (i, builder->function->objects) {
        FrameObject *object = builder->function->objects.items[i];
        int32_t place = offset - builder->flow->bottom;
        if (!nearest ||
            (object->offset <= place && (object->offset >= nearest->offset || nearest->offset > place)))
            nearest = object;
    }
    return nearest;
}

Value *build_address(Builder *builder, int32_t offset) {
    Value *address = build(builder, OP_FRAME, CLASS_I32, NULL, NULL);
    address->object = nearest_object(builder, offset);
    address->imm = offset - builder->flow->bottom - (address->object ? address->object->offset : 0);
    return address;
}

Value *read_operand(Builder *builder, Operand operand) {
    if (operand.kind == OPERAND_NONE)
        return NULL;
    if (operand.kind == OPERAND_IMMEDIATE)
        return build_const(builder, operand.value);
    if (operand.value == builder->convention->stack_pointer)
        return build_address(builder, builder->facts->depth);
    return read_location(builder, operand.value);
}

/* In the order made, which keeps each edge's arguments in step with the parameters. */
void fill_edges(Builder *builder) {
    EACH (i, builder->unfilled) {
        Unfilled unfilled = builder->unfilled.items[i];
        const Indices *previous = &builder->flow->blocks.items[unfilled.param->block->id].previous;
        EACH (j, *previous) {
            Block *from = builder->function->blocks.items[previous->items[j]];
            Value *value = read_in(builder, from->id, unfilled.location);
            EACH (k, from->edges)
                if (from->edges.items[k].to == unfilled.param->block)
                    PUSH(builder->function->arena, from->edges.items[k].args, value);
        }
    }
}
