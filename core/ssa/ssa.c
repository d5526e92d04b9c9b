/* Steps to SSA, block by block. */
#include "ir/query.h"
#include "ir/symbols.h"
#include "ssa/builder.h"
#include "ssa/origins.h"

static Class operand_class(const Step *step, int index) {
    bool is_word =
        index == 0 ? op_is(step->op, READS | WRITES) || step->op == OP_SELECT : op_is_shift(step->op);
    return is_word ? CLASS_I32 : step->operand_cls;
}

static void build_operation(Builder *builder) {
    const Step *step = builder->step;
    Value *a = read_operand(builder, step->args[0]), *b = read_operand(builder, step->args[1]);
    Value *c = read_operand(builder, step->args[2]);
    Value *value = build(builder, step->op, step->op == OP_COPY && !step->cls ? a->cls : step->cls, a, b);
    if (c)
        PUSH(builder->function->arena, value->args, c);
    EACH (i, value->args)
        demand(builder, value, i, operand_class(step, i));
    value->imm = step->op == OP_CONST && step->cls == CLASS_I32 ? (int32_t)step->imm : step->imm;
    value->width = step->width;
    value->is_signed = step->is_signed;
    value->is_volatile = step->op == OP_LOAD;
    if (step->op == OP_SYMBOL)
        value->symbol = ir_referent(builder->lift, builder->function, step->ref);
    if (step->to != NO_REGISTER)
        write_location(builder, step->to, value);
}

static void build_flags(Builder *builder) {
    if (!builder->facts->flags_read)
        return;
    Value *a = read_operand(builder, builder->step->args[0]),
          *b = read_operand(builder, builder->step->args[1]);
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (builder->facts->flags_read >> flag & 1) {
            bind(builder, FIRST_FLAG_OPERAND + 2 * flag, a);
            bind(builder, FIRST_FLAG_OPERAND + 2 * flag + 1, b);
        }
}

static Value *against_zero(Builder *builder, Opcode comparison, Opcode op, Value *a, Value *b) {
    Value *result = build_on(builder, op, builder->facts->setter->operand_cls, a, b);
    return build(builder, comparison, CLASS_I32, result, build_const(builder, 0));
}

static Value *compare_sum(Builder *builder, Opcode op, Value *a, Value *b) {
    if (op == OP_EQ || op == OP_NE)
        return against_zero(builder, op, OP_ADD, a, b);
    if (op == OP_GEU || op == OP_LTU)
        return build_on(builder, op_negated(op), CLASS_I32, build_on(builder, OP_ADD, CLASS_I32, a, b), a);
    return build_on(builder, op, CLASS_I32, a, build_on(builder, OP_NEG, CLASS_I32, b, NULL));
}

static Value *build_condition(Builder *builder) {
    const Step *setter = builder->facts->setter;
    Opcode op = builder->step->op;
    int operands = FIRST_FLAG_OPERAND + 2 * (int)builder->step->imm;
    Value *a = read_location(builder, operands), *b = read_location(builder, operands + 1);
    switch (setter->flags) {
    case FLAGS_UNSIGNED:
        return build_on(builder, op_is(op, SIGNED) ? op + (OP_LTU - OP_LT) : op, CLASS_I32, a, b);
    case FLAGS_FLOAT:
        return op == OP_GE || op == OP_LE ? against_zero(builder, OP_EQ, op_negated(op), a, b)
                                          : build_on(builder, op, setter->operand_cls, a, b);
    case FLAGS_DIFFERENCE: return against_zero(builder, op, OP_SUB, a, b);
    case FLAGS_SUM: return compare_sum(builder, op, a, b);
    case FLAGS_SUM_SIGN: return against_zero(builder, op, OP_ADD, a, b);
    case FLAGS_MASK: return against_zero(builder, op, OP_AND, a, b);
    case FLAGS_BIT: return against_zero(builder, op == OP_GEU ? OP_NE : OP_EQ, OP_AND, a, b);
    default: return build_on(builder, op, setter->operand_cls, a, b);
    }
}

static void note_frame_operands(Builder *builder, int count) {
    for (int i = 0; i < count; i++) {
        Operand operand = builder->step->args[i];
        if (operand.kind == OPERAND_REGISTER && operand.value != builder->convention->stack_pointer)
            PUSH(builder->function->arena, builder->draft->may_go_unread,
                 read_location(builder, operand.value));
    }
}

/* A copy of an address stays a copy, and the first draft keeps sums to show what derives from what. */
static bool gives_new_address(Builder *builder) {
    const Step *step = builder->step;
    if (is_stack_pointer(builder->flow, step->args[0]) || is_stack_pointer(builder->flow, step->args[1]))
        return true;
    const Layout *layout = builder->draft->layout;
    return layout && (layout->is_whole ? !adds_to_local(builder) : step->op != OP_COPY);
}

static void build_by_role(Builder *builder) {
    const Step *step = builder->step;
    Role role = builder->facts->role;
    if (role != ROLE_PLAIN && role != ROLE_SAVE)
        note_frame_operands(builder, role == ROLE_ACCESS ? 1 : 2);
    if (role == ROLE_ADJUST)
        return;
    if (role == ROLE_ACCESS) {
        build_stack_access(builder);
    } else if (role == ROLE_SAVE) {
        if (step->to != NO_REGISTER)
            write_location(builder, step->to, build(builder, OP_UNDEF, builder->unknown_class, NULL, NULL));
    } else if (step->kind == STEP_BIND) {
        bind(builder, step->to, read_operand(builder, step->args[0]));
    } else if (role == ROLE_ADDRESS && gives_new_address(builder)) {
        write_location(builder, step->to, build_address(builder, builder->facts->offset));
    } else {
        build_operation(builder);
    }
}

static void build_fork(Builder *builder, Opcode op) {
    Value *fork = build(builder, op, CLASS_NONE, read_operand(builder, builder->step->args[0]), NULL);
    demand(builder, fork, 0, CLASS_I32);
}

static void build_step(Builder *builder) {
    switch (builder->step->kind) {
    case STEP_FLAGS: build_flags(builder); break;
    case STEP_CONDITION: write_location(builder, builder->step->to, build_condition(builder)); break;
    case STEP_CALL: build_call(builder); break;
    case STEP_JUMP: build(builder, OP_JUMP, CLASS_NONE, NULL, NULL); break;
    case STEP_BRANCH: build_fork(builder, OP_BRANCH); break;
    case STEP_SWITCH: build_fork(builder, OP_SWITCH); break;
    case STEP_LEAVE:
        if (!builder->facts->returns)
            build_call(builder);
        build_return(builder);
        break;
    case STEP_RETURN: build_return(builder); break;
    default: build_by_role(builder); break;
    }
    if (builder->step->is_by_product && builder->step->to != NO_REGISTER &&
        builder->facts->role != ROLE_ADJUST)
        PUSH(builder->function->arena, builder->draft->may_go_unread,
             read_location(builder, builder->step->to));
}

static void build_edges(Builder *builder, const Indices *next) {
    Function *function = builder->function;
    Block *block = builder->block;
    bool is_switch = block->last->op == OP_SWITCH;
    EACH (i, *next) {
        Block *to = function->blocks.items[next->items[i]];
        Edge *edge = is_switch ? ir_edge_to(block, to) : NULL;
        edge = edge ? edge : ir_edge(function, block, to);
        if (is_switch)
            PUSH(function->arena, edge->cases, i);
    }
}

static void build_block(Builder *builder, int index) {
    const StepBlock *steps = &builder->flow->blocks.items[index];
    Block *block = builder->block = builder->function->blocks.items[index];
    builder->blocks[index].values =
        NEW_ARRAY(builder->lift->arena, Value *, REGISTER_COUNT + builder->slot_offsets.count);
    builder->stored_argument = false;
    if (index == 0 && builder->draft->layout && builder->draft->layout->is_whole)
        store_stack_parameters(builder);
    for (int i = steps->first; i < steps->end; i++) {
        builder->step = &builder->flow->machine->steps.items[i];
        builder->facts = &builder->flow->facts[i];
        build_step(builder);
    }
    if (!block->last || !op_is(block->last->op, ENDS))
        build(builder, steps->next.count ? OP_JUMP : OP_UNREACHABLE, CLASS_NONE, NULL, NULL);
    build_edges(builder, &steps->next);
}

/* A pair that lies half in the last register and half on the stack is put together in memory by the code. */
static const Prototype *unless_split(const Convention *convention, const Prototype *prototype) {
    for (int i = 0; prototype && i < prototype->places.count; i++) {
        const Place *place = &prototype->places.items[i];
        if (place->float_index < 0 && class_size(place->cls) == 8 &&
            place->word == convention->arguments.count - 1)
            return NULL;
    }
    return prototype;
}

LbSignature draft_callers(const Draft *draft) {
    const LbSignatures *known = draft->signatures;
    LbSignature shown;
    return known->find_callers && known->find_callers(known->context, &shown) ? shown : (LbSignature){0};
}

Draft *draft_build(Lift *lift, Arena *arena, const Flow *flow, const Layout *layout) {
    const LbFunction *source = flow->machine->function;
    Draft *draft = NEW(arena, Draft);
    *draft = (Draft){
        .flow = flow, .map = lift->map, .layout = layout, .function = ir_function(arena, source->c_name)};
    draft->prototype = unless_split(
        flow->convention, prototype_of_type(arena, flow->convention, map_find(lift->map, source->c_name)));
    draft->signatures = &lift->request->signatures;
    draft->function->big_endian = source->big_endian;
    Builder builder = {.lift = lift,
                       .draft = draft,
                       .flow = flow,
                       .convention = flow->convention,
                       .function = draft->function,
                       .unknown_class = flow->convention->float_results.count ? CLASS_NONE : CLASS_I32,
                       .blocks = NEW_ARRAY(lift->arena, BlockValues, flow->blocks.count),
                       .step = flow->machine->steps.items};
    number_slots(&builder);
    EACH (i, flow->blocks)
        ir_block(draft->function, flow->blocks.items[i].at);
    EACH (i, flow->order)
        build_block(&builder, flow->order.items[i]);
    fill_edges(&builder);
    ir_analyse(draft->function);
    if (layout)
        draft_settle_classes(lift, draft);
    Judge judge = judge_origins(lift, draft);
    judge_calls(&judge);
    judge_returns(&judge);
    return draft;
}
