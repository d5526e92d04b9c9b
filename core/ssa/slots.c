/* Stack accesses in SSA: a word in a frame object is memory, and any other is a variable. */
#include "ir/query.h"
#include "ssa/builder.h"

static FrameObject *object_at(const Builder *builder, int32_t offset) {
    offset -= builder->flow->bottom;
    EACH (i, builder->function->objects) {
        FrameObject *object = builder->function->objects.items[i];
        if (offset >= object->offset && offset < object->offset + (int32_t)object->size)
            return object;
    }
    return NULL;
}

static FrameObject *object_in_word(const Builder *builder, int32_t offset) {
    FrameObject *object = NULL;
    for (int i = 0; i < 4 && !object; i++)
        object = object_at(builder, offset + i);
    return object;
}

void number_slots(Builder *builder) {
    const Flow *flow = builder->flow;
    const Layout *layout = builder->draft->layout;
    builder->slot_of_word =
        NEW_ARRAY(builder->lift->arena, int, (flow->top - flow->bottom) / 4 + LB_MAX_PARAMS);
    if (!layout)
        return;
    EACH (i, layout->objects) {
        Extent extent = layout->objects.items[i];
        FrameObject *object =
            ir_object(builder->function, extent.from - flow->bottom, (uint32_t)(extent.to - extent.from));
        object->is_volatile = extent.holds == HOLDS_VOLATILE;
        object->is_cut = extent.is_cut;
        object->is_va_list = extent.holds == HOLDS_VA_LIST;
        object->is_outgoing = extent.holds == HOLDS_OUTGOING || (!i && layout->first_is_outgoing);
        if (extent.holds == HOLDS_OUTGOING)
            object->home_bytes = (uint8_t)(builder->convention->stack_arguments - object->offset);
    }
    for (int32_t offset = flow->bottom; offset < flow->top; offset += 4) {
        const StackWord *word = flow_word(flow, offset);
        if (word->is_save || !(word->stored | word->loaded) || object_in_word(builder, offset))
            continue;
        builder->slot_of_word[(offset - flow->bottom) / 4] = REGISTER_COUNT + builder->slot_offsets.count;
        PUSH(builder->lift->arena, builder->slot_offsets, offset);
    }
}

int slot_at(const Builder *builder, int32_t offset) {
    return builder->slot_of_word[flow_word(builder->flow, offset) - builder->flow->words];
}

/* The stack pointer, or the frame pointer of a compiler that gives every local a slot. */
static bool is_frame_base(const Builder *builder, Operand base) {
    const Layout *layout = builder->draft->layout;
    return is_stack_pointer(builder->flow, base) || (layout->is_whole && base.value == layout->frame_pointer);
}

/* The machine's own base register, if that points into the same object. Sets the displacement. The
 * first draft has no objects: its base is undefined, and the displacement is the stack offset. */
static Value *base_for(Builder *builder, int32_t offset, int64_t *displacement) {
    const FrameObject *object = object_at(builder, offset);
    const Step *step = builder->step;
    *displacement = offset;
    if (!object)
        return build(builder, OP_UNDEF, CLASS_I32, NULL, NULL);
    if (step->kind == STEP_OP && !is_frame_base(builder, step->args[0]) &&
        object_at(builder, offset - (int32_t)step->imm) == object) {
        Value *base = read_operand(builder, step->args[0]);
        const Value *origin = ir_source(base);
        *displacement = step->imm;
        if (origin->op != OP_FRAME || origin->object == object)
            return base;
    }
    *displacement = offset - builder->flow->bottom - object->offset;
    return build_address(builder, object->offset + builder->flow->bottom);
}

static Value *access_memory(Builder *builder, int32_t offset, Class cls, int width, Value *stored) {
    int64_t displacement;
    Value *base = base_for(builder, offset, &displacement);
    Value *access = build(builder, stored ? OP_STORE : OP_LOAD, cls, base, stored);
    access->imm = displacement;
    access->width = (uint8_t)width;
    demand(builder, access, 0, CLASS_I32);
    return access;
}

Value *read_stack_word(Builder *builder, int32_t offset) {
    int slot = slot_at(builder, offset);
    if (slot)
        return read_location(builder, slot);
    if (object_at(builder, offset))
        return access_memory(builder, offset, CLASS_I32, 4, NULL);
    return build(builder, OP_UNDEF, CLASS_I32, NULL, NULL);
}

/* A double that is spilled and reloaded whole is one variable; otherwise it is its two words. */
static bool holds_double(const Builder *builder, int32_t offset) {
    const StackWord *word = flow_word(builder->flow, offset);
    return word->loaded && !word[0].is_shared && !word[1].is_shared && !word[1].is_double;
}

static void store_slot(Builder *builder, int32_t offset, Value *value) {
    const Step *step = builder->step;
    if (step->width == 8 && !holds_double(builder, offset)) {
        Value *bits = build_as(builder, build_as(builder, value, step->operand_cls), CLASS_I64);
        for (int i = 0; i < 2; i++)
            write_location(builder, slot_at(builder, offset + 4 * i),
                           append(builder, word_of(builder->function, bits, i)));
        return;
    }
    if (behaves(builder->lift, BEHAVIOUR_HOMES_STRUCT_ARGUMENTS) && offset < 0 &&
        offset < builder->facts->depth + builder->convention->stack_arguments)
        ir_source(value)->form |= FORM_HOMED;
    Value *copy = build(builder, OP_COPY, step->operand_cls, value, NULL);
    demand(builder, copy, 0, step->operand_cls);
    copy->spill_width = step->width;
    copy->spill = offset < 0 && flow_word(builder->flow, offset)->loaded
                      ? HOME_STACK + offset - builder->flow->bottom
                      : 0;
    write_location(builder, slot_at(builder, offset), copy);
}

/* The variable's value lies in the bytes that the function stores, or in the whole word. */
static Value *extract_narrow(Builder *builder, int32_t offset, Value *value) {
    const Step *step = builder->step;
    unsigned stored = flow_word(builder->flow, offset)->stored, bytes = stored ? stored : 15;
    int first = __builtin_ctz(bytes), end = first + __builtin_popcount(bytes);
    int skipped = builder->function->big_endian ? end - (offset & 3) - step->width : (offset & 3) - first;
    value = build_as(builder, value, CLASS_I32);
    if (skipped)
        value = build(builder, OP_SHR, CLASS_I32, value, build_const(builder, 8 * skipped));
    value = build(builder, step->is_signed ? OP_SEXT : OP_ZEXT, CLASS_I32, value, NULL);
    value->width = step->width;
    return value;
}

static Value *load_slot(Builder *builder, int32_t offset) {
    const Step *step = builder->step;
    Value *value = read_stack_word(builder, offset);
    if (step->width < 4)
        return extract_narrow(builder, offset, value);
    if (step->width == 8 && !holds_double(builder, offset))
        value = build_pair(builder, value, read_stack_word(builder, offset + 4));
    Value *copy = build(builder, OP_COPY, step->cls, value, NULL);
    demand(builder, copy, 0, step->cls);
    return copy;
}

/* Where a variable is kept in its own slot, a narrow store of a call's result is the conversion to its type.
 */
static Value *as_kept(Builder *builder, int32_t offset, Value *value) {
    const StackWord *word = flow_word(builder->flow, offset);
    if (builder->step->width >= 4 || value->op != OP_CALL ||
        !behaves(builder->lift, BEHAVIOUR_RESERVES_SLOTS))
        return value;
    value = build_on(builder, word->is_signed ? OP_SEXT : OP_ZEXT, CLASS_I32, value, NULL);
    value->width = builder->step->width;
    return value;
}

void build_stack_access(Builder *builder) {
    const Step *step = builder->step;
    int32_t offset = builder->facts->offset;
    bool is_variable = slot_at(builder, offset) != 0;
    Value *value = read_operand(builder, step->args[1]);
    const FrameObject *part =
        value && step->width == 4 && !object_at(builder, offset) ? object_in_word(builder, offset) : NULL;
    if (part) {
        /* A narrow parameter is stored in its home as the whole word that it came in. */
        demand(
            builder,
            access_memory(builder, part->offset + builder->flow->bottom, CLASS_NONE, (int)part->size, value),
            1, CLASS_I32);
        return;
    }
    if (is_variable != (slot_at(builder, offset + step->width - 1) != 0) ||
        (builder->draft->layout && !is_variable && !object_at(builder, offset)))
        decline(builder->lift, "stack access that overlaps saved registers or two variables");
    if (value) {
        builder->stored_argument |= offset == builder->facts->depth + builder->convention->stack_arguments;
        if (value->op == OP_PARAM && !value->block->id && offset >= 0 &&
            offset < builder->convention->stack_arguments)
            PUSH(builder->function->arena, builder->draft->homed, value);
        if (is_variable)
            store_slot(builder, offset, as_kept(builder, offset, value));
        else
            demand(builder, access_memory(builder, offset, CLASS_NONE, step->width, value), 1,
                   step->operand_cls);
        return;
    }
    value = is_variable ? load_slot(builder, offset)
                        : access_memory(builder, offset, step->cls, step->width, NULL);
    value->is_signed = value->op == OP_LOAD && step->is_signed;
    write_location(builder, step->to, value);
}
