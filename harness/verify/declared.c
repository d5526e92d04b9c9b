/* Reads prototypes and the types of globals. */
#include "verify/declared.h"

#include "verify/address_space.h"

enum { LARGEST_BY_VALUE = 200 };

static const Slot pointer_slot = {.size = 4, .is_pointer = true};

static bool can_cross(const LbType *type) {
    LbTypeFacts facts = lb_type_facts(type);
    if (facts.kind == LB_RECORD)
        return facts.size && facts.size <= LARGEST_BY_VALUE;
    return facts.kind != LB_ARRAY && facts.size <= 8;
}

bool is_prototype(const LbType *type) {
    LbTypeFacts facts = type ? lb_type_facts(type) : (LbTypeFacts){0};
    if (facts.kind != LB_FUNCTION || !facts.is_prototyped || !can_cross(facts.target))
        return false;
    for (size_t i = 0; i < facts.part_count; i++)
        if (!can_cross(lb_type_part(type, i).type))
            return false;
    return true;
}

static Slot slot_of(LbTypeFacts facts) {
    return (Slot){(uint8_t)facts.size, facts.is_signed, facts.kind == LB_FLOAT, facts.kind == LB_POINTER};
}

/* What a struct's bytes are, word by word. */
typedef struct {
    uint32_t masks[LARGEST_BY_VALUE / 4]; /* the bits that are no padding */
    bool has_pair;                        /* a member of eight bytes, which aligns the whole */
} Contents;

static void add_contents(const Abi *abi, Contents *contents, LbTypePart part) {
    LbTypeFacts facts = lb_type_facts(part.type);
    uint32_t step = facts.kind == LB_ARRAY ? lb_type_facts(facts.target).size : 0;
    for (uint32_t at = 0; step && at < facts.size; at += step)
        add_contents(abi, contents, (LbTypePart){.type = facts.target, .offset = part.offset + at});
    for (size_t i = 0; facts.kind == LB_RECORD && i < facts.part_count; i++) {
        LbTypePart member = lb_type_part(part.type, i);
        member.offset += part.offset;
        add_contents(abi, contents, member);
    }
    if (facts.kind == LB_ARRAY || facts.kind == LB_RECORD || facts.size > 8)
        return;
    contents->has_pair |= facts.size == 8;
    uint64_t bits =
        part.bit_size && part.bit_size < 64 ? ((1ULL << part.bit_size) - 1) << part.bit_offset : UINT64_MAX;
    for (uint32_t byte = 0, at = part.offset; byte < facts.size && at < LARGEST_BY_VALUE; byte++, at++)
        contents->masks[at / 4] |=
            (uint32_t)(bits >> 8 * (abi->big_endian ? facts.size - 1 - byte : byte) & 255)
            << 8 * (abi->big_endian ? 3 - at % 4 : at % 4);
}

static Contents contents_of(const Abi *abi, const LbType *type) {
    Contents contents = {0};
    add_contents(abi, &contents, (LbTypePart){.type = type});
    return contents;
}

static void add_struct(const Abi *abi, Layout *layout, const LbType *type) {
    if (abi->emulation->structs_by_address) {
        layout_add_parameter(abi, layout, pointer_slot)->pointee = POINTS_AT_COPY;
        return;
    }
    Contents contents = contents_of(abi, type);
    if (contents.has_pair)
        layout_align(abi, layout);
    for (uint32_t at = 0; at < lb_type_facts(type).size; at += 4)
        layout_add_parameter(abi, layout, (Slot){.size = 4})->mask = contents.masks[at / 4];
}

static void add_scalar(const Abi *abi, Layout *layout, const LbType *type) {
    LbTypeFacts facts = lb_type_facts(type);
    Operand *operand = layout_add_parameter(abi, layout, slot_of(facts));
    operand->type = type;
    if (abi->callees_extend)
        operand->mask = size_mask(operand->slot.size);
    if (facts.kind == LB_POINTER && lb_type_facts(facts.target).is_volatile)
        operand->pointee = POINTS_AT_VOLATILE;
}

/* The old ARM convention keeps the register for a struct of one member, bitfields apart. */
static bool returns_in_register(const Abi *abi, const LbType *type) {
    LbTypeFacts facts = lb_type_facts(type);
    for (size_t i = 1; !abi->aligns_pairs && i < facts.part_count; i++)
        if (!lb_type_part(type, i).bit_size && lb_type_part(type, i).offset)
            return false;
    return facts.size <= 4 && abi->emulation->returns_small_structs;
}

static void add_result(const Abi *abi, Layout *layout, const LbType *type) {
    LbTypeFacts facts = lb_type_facts(type);
    if (facts.kind == LB_RECORD && returns_in_register(abi, type)) {
        layout_add_result(abi, layout, (Slot){.size = 4})->mask = contents_of(abi, type).masks[0];
    } else if (facts.kind == LB_RECORD) {
        layout_add_parameter(abi, layout, pointer_slot)->pointee = POINTS_AT_RESULT;
        layout->result_bytes = facts.size;
    } else if (facts.kind != LB_VOID) {
        layout_add_result(abi, layout, slot_of(facts));
    }
}

Layout declared_layout(const Abi *abi, const LbType *prototype) {
    LbTypeFacts facts = lb_type_facts(prototype);
    Layout layout = {.takes_no_more = !facts.is_variadic, .gives_no_more = true};
    add_result(abi, &layout, facts.target);
    for (size_t i = 0; i < facts.part_count; i++) {
        const LbType *type = lb_type_part(prototype, i).type;
        int first = layout.params.count;
        if (lb_type_facts(type).kind == LB_RECORD)
            add_struct(abi, &layout, type);
        else
            add_scalar(abi, &layout, type);
        for (int part = first; part < layout.params.count; part++)
            layout.params.items[part].label = arena_format(abi->arena, " as argument %zu", i + 1);
    }
    return layout;
}

typedef VEC(Slot) Slots;

/* Returns what follows the conversion, or NULL if it is none of printf's. */
static const char *read_conversion(Arena *arena, const char *at, Slots *slots) {
    for (; *at && strchr("-+ #0123456789.*", *at); at++)
        if (*at == '*')
            PUSH(arena, *slots, (Slot){.size = 4});
    bool is_wide = strncmp(at, "ll", 2) == 0 || *at == 'j' || *at == 'q';
    at += strspn(at, "hljqzt");
    if (!*at || !strchr("%diouxXcspfFeEgGaA", *at))
        return NULL;
    bool is_float = strchr("fFeEgGaA", *at) != NULL;
    if (*at != '%')
        PUSH(arena, *slots, (Slot){.size = is_float || is_wide ? 8 : 4, .is_float = is_float});
    return at + 1;
}

bool declared_add_formatted(const Abi *abi, Layout *layout, const uint8_t *text, uint32_t size) {
    Slots slots = {0};
    if (!memchr(text, 0, size))
        return false;
    for (const char *at = strchr((const char *)text, '%'); at; at = strchr(at, '%'))
        if (!(at = read_conversion(abi->arena, at + 1, &slots)))
            return false;
    EACH (i, slots)
        layout_add_parameter(abi, layout, slots.items[i])->label =
            arena_format(abi->arena, " for conversion %d of the format", i + 1);
    return true;
}

const LbType *declared_part_at(const LbType *type, uint32_t offset, bool *is_volatile) {
    LbTypeFacts facts = lb_type_facts(type);
    uint32_t step = facts.kind == LB_ARRAY ? lb_type_facts(facts.target).size : 0;
    if (facts.size && offset >= facts.size)
        return NULL;
    *is_volatile |= facts.is_volatile;
    if (step)
        return declared_part_at(facts.target, offset % step, is_volatile);
    for (size_t i = 0; facts.kind == LB_RECORD && i < facts.part_count; i++) {
        LbTypePart member = lb_type_part(type, i);
        if (is_within(offset, member.offset, lb_type_facts(member.type).size))
            return declared_part_at(member.type, offset - member.offset, is_volatile);
    }
    return facts.kind == LB_RECORD ? NULL : type;
}

bool declared_has_volatile(const LbType *type) {
    LbTypeFacts facts = lb_type_facts(type);
    for (size_t i = 0; facts.kind == LB_RECORD && i < facts.part_count; i++)
        if (declared_has_volatile(lb_type_part(type, i).type))
            return true;
    return facts.is_volatile || (facts.kind == LB_ARRAY && declared_has_volatile(facts.target));
}

bool declared_is_constant(const LbType *type) {
    LbTypeFacts facts = lb_type_facts(type);
    if (facts.kind == LB_ARRAY && !facts.is_const)
        return declared_is_constant(facts.target);
    return facts.is_const && !facts.is_volatile;
}
