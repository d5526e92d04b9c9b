/* Lays out arguments and results. */
#include "verify/signature.h"

#include "ir/lift.h"
#include "object/type.h"

typedef VEC(LbSlot) Slots;

typedef struct {
    int words, stack_words, floats;
    bool has_integer;
} Cursor;

static const LbSlot word_slot = {.size = 4};

Abi abi_for(Arena *arena, const Emulation *emulation, const LbRequest *request) {
    return (Abi){arena, emulation, request, !lb_behaviour_holds(&request->behaviours, "packs-pairs")};
}

static Operand in_float_register(LbSlot slot, FloatRegister reg) {
    if (reg.high)
        return (Operand){slot, {IN_REGISTER, reg.low}, {slot.size == 8 ? IN_REGISTER : IN_NOTHING, reg.high}};
    if (slot.size == 8)
        return (Operand){slot, {IN_WIDE_LOW, reg.low}, {IN_WIDE_HIGH, reg.low}};
    return (Operand){slot, {IN_WIDE_AS_FLOAT, reg.low}, {IN_NOTHING, 0}};
}

static Operand in_pair(const Abi *abi, LbSlot slot, Place first, Place second) {
    /* The old ARM ABI, which aligns no pair, also keeps a double's high word first. */
    bool high_first = abi->request->function->big_endian || (slot.is_float && !abi->aligns_pairs);
    return high_first ? (Operand){slot, second, first} : (Operand){slot, first, second};
}

static Place next_word(const Emulation *emulation, Cursor *cursor, bool needs_stack) {
    int reg = emulation->arguments.first + cursor->words;
    if (needs_stack || reg > emulation->arguments.last)
        return (Place){IN_STACK, (int)emulation->stack_arguments + 4 * cursor->stack_words++};
    cursor->words++;
    return (Place){IN_REGISTER, reg};
}

static Operand in_words(const Abi *abi, Cursor *cursor, LbSlot slot, bool needs_stack) {
    const Emulation *emulation = abi->emulation;
    if (slot.size < 8)
        return (Operand){slot, next_word(emulation, cursor, needs_stack), {IN_NOTHING, 0}};
    if (abi->aligns_pairs) {
        cursor->words += !needs_stack && cursor->words % 2;
        if (needs_stack || emulation->arguments.first + cursor->words > emulation->arguments.last)
            cursor->stack_words += cursor->stack_words % 2;
    }
    Place first = next_word(emulation, cursor, needs_stack);
    return in_pair(abi, slot, first, next_word(emulation, cursor, needs_stack));
}

static Operand place_parameter(const Abi *abi, Cursor *cursor, LbSlot slot) {
    const Emulation *emulation = abi->emulation;
    bool is_hard = slot.is_float && emulation->float_argument_count;
    cursor->has_integer |= !slot.is_float;
    if (!is_hard || cursor->floats == emulation->float_argument_count ||
        (emulation->floats_take_words && cursor->has_integer))
        return in_words(abi, cursor, slot, is_hard && !emulation->floats_take_words);
    if (emulation->floats_take_words)
        in_words(abi, cursor, slot, false);
    return in_float_register(slot, emulation->float_arguments[cursor->floats++]);
}

static Operand place_result(const Abi *abi, LbSlot slot) {
    const Emulation *emulation = abi->emulation;
    Place first = {IN_REGISTER, emulation->results[0]}, second = {IN_REGISTER, emulation->results[1]};
    if (slot.size == 0)
        return (Operand){0};
    if (slot.is_float && emulation->float_result.low)
        return in_float_register(slot, emulation->float_result);
    return slot.size == 8 ? in_pair(abi, slot, first, second) : (Operand){slot, first, {IN_NOTHING, 0}};
}

Layout layout_of_slots(const Abi *abi, LbSlot result, const LbSlot *params, size_t arity) {
    Layout layout = {.result = place_result(abi, result), .passed = (int)arity};
    Cursor cursor = {0};
    for (size_t i = 0; i < arity; i++)
        PUSH(abi->arena, layout.params, place_parameter(abi, &cursor, params[i]));
    return layout;
}

static bool is_scalar(const Type *type) {
    return type->kind != TYPE_STRUCT && type->kind != TYPE_UNION && type->kind != TYPE_ARRAY &&
           type->size <= 8;
}

static const Type *scalar_prototype(const LbMap *map, const char *name) {
    const Type *type = name ? map_find(map, name) : NULL;
    if (!type || type->kind != TYPE_FUNCTION || !type->is_prototyped || !is_scalar(type->target))
        return NULL;
    EACH (i, type->params)
        if (!is_scalar(type->params.items[i]))
            return NULL;
    return type;
}

static LbSlot declared_slot(const Type *type) {
    return (LbSlot){(uint8_t)(type->kind == TYPE_VOID ? 0 : type->size), type->is_signed,
                    type->kind == TYPE_FLOAT, type->kind == TYPE_POINTER};
}

static LbSlot widened(LbSlot slot) {
    if (slot.size == 1 || slot.size == 2)
        slot.size = 4;
    return slot;
}

static Layout declared_layout(const Abi *abi, const Type *prototype, const LbCall *lifted) {
    Slots slots = {0};
    EACH (i, prototype->params)
        PUSH(abi->arena, slots, declared_slot(prototype->params.items[i]));
    while (prototype->is_variadic && lifted && (size_t)slots.count < lifted->arity)
        PUSH(abi->arena, slots, widened(lifted->params[slots.count]));
    Layout layout = layout_of_slots(abi, declared_slot(prototype->target), slots.items, (size_t)slots.count);
    layout.is_declared = true;
    return layout;
}

/* A callee that reads more words than the lifter passes gets them compared, and one that narrows a
 * parameter itself is blind to the rest of the register. */
static void apply_signature(const Abi *abi, Slots *slots, const LbSignature *signature) {
    EACH (i, *slots)
        if (slots->items[i].size == 8 || (slots->items[i].is_float && abi->emulation->float_argument_count))
            return;
    for (int i = 0; i < signature->arity && i < LB_MAX_PARAMS; i++) {
        if (i == slots->count)
            PUSH(abi->arena, *slots, word_slot);
        if (signature->width[i] == 1 || signature->width[i] == 2)
            slots->items[i].size = signature->width[i];
    }
}

static Layout inferred_layout(const Abi *abi, const LbSignature *signature, const LbCall *lifted) {
    Slots slots = {0};
    for (size_t i = 0; lifted && i < lifted->arity; i++)
        PUSH(abi->arena, slots, widened(lifted->params[i]));
    if (signature)
        apply_signature(abi, &slots, signature);
    Layout layout =
        layout_of_slots(abi, lifted ? widened(lifted->result) : word_slot, slots.items, (size_t)slots.count);
    layout.passed = lifted ? (int)lifted->arity : slots.count;
    layout.returns_nothing = signature && signature->returns == LB_RETURNS_NOTHING;
    return layout;
}

static bool find_signature(const LbRequest *request, const char *name, LbSignature *signature) {
    return name && request->signatures.find &&
           request->signatures.find(request->signatures.context, name, signature);
}

Layout layout_of_call(const Abi *abi, const char *name, const LbCall *lifted) {
    const Type *prototype = scalar_prototype(abi->request->map, name);
    if (prototype)
        return declared_layout(abi, prototype, lifted);
    LbSignature signature;
    return inferred_layout(abi, find_signature(abi->request, name, &signature) ? &signature : NULL, lifted);
}

Layout layout_of_self(const Abi *abi, const LbCall *lifted) {
    const char *name = abi->request->function->c_name;
    const Type *prototype = scalar_prototype(abi->request->map, name);
    if (prototype)
        return declared_layout(abi, prototype, lifted);
    Layout layout = inferred_layout(abi, NULL, lifted);
    LbSignature signature;
    if (!layout.result.slot.size && find_signature(abi->request, name, &signature) &&
        signature.returns >= LB_RETURNS_WORD)
        layout.result = place_result(abi, word_slot);
    return layout;
}
