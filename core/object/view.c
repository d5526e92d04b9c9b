/* Functions and types as liftbench.h shows them. */
#include "object/function.h"
#include "object/type.h"

typedef struct {
    LbDatum datum; /* first, so that it stands for the whole */
    const Ref *ref;
} DatumView;

static const LbDatum *view_target(Arena *arena, const Ref *ref) {
    if (ref->kind == REF_LABEL)
        return NULL;
    DatumView *view = NEW(arena, DatumView);
    const Datum *datum = ref->datum;
    bool is_table = ref->kind == REF_TABLE;
    view->ref = ref;
    view->datum = (LbDatum){.name = ref->kind == REF_SYMBOL ? ref->name : NULL,
                            .is_private = ref->kind != REF_SYMBOL || (datum && datum->scope != SCOPE_LINKED),
                            .is_code = ref->is_code,
                            .is_writable = datum && datum_may_change(datum),
                            .is_jump_table = is_table,
                            .has_links = is_table || (datum && datum->has_pointers),
                            .is_relative = is_table && ref->is_relative,
                            .bytes = datum ? datum->bytes : NULL,
                            .size = is_table ? ref->size
                                    : datum  ? datum->size
                                             : 0};
    return &view->datum;
}

static LbLink view_link(Arena *arena, const Ref *ref) {
    return (LbLink){ref->offset, ref->part, view_target(arena, ref), ref->addend};
}

size_t lb_datum_links(LbArena *arena, const LbDatum *datum, const LbLink **links) {
    const Ref *ref = ((const DatumView *)datum)->ref;
    Refs pointers = datum->has_links && !datum->is_jump_table ? datum_pointers(arena, ref->datum) : (Refs){0};
    uint32_t count = datum->is_jump_table ? ref->size / 4 : (uint32_t)pointers.count;
    LbLink *all = NEW_ARRAY(arena, LbLink, count + 1);
    for (uint32_t i = 0; i < count; i++)
        all[i] = datum->is_jump_table ? (LbLink){4 * i, LB_PART_WORD, NULL, (int32_t)ref->targets[i]}
                                      : view_link(arena, &pointers.items[i]);
    *links = all;
    return count;
}

static LbInstruction view_instruction(Arena *arena, const Insn *insn) {
    const Ref *ref = insn->ref;
    LbInstruction instruction = {insn->offset, insn->size, insn->is_data, NULL, -1};
    if (ref) {
        LbLink link = view_link(arena, ref);
        instruction.link = arena_copy(arena, &link, sizeof link);
    }
    if (insn->reach == REACH_BRANCH || insn->reach == REACH_CALL)
        instruction.target = !ref ? insn->target : ref->kind == REF_LABEL ? ref->addend : -1;
    return instruction;
}

const LbCode *lb_function_code(LbArena *arena, const LbFunction *function) {
    LbInstruction *instructions = NEW_ARRAY(arena, LbInstruction, function->insns.count);
    EACH (i, function->insns)
        instructions[i] = view_instruction(arena, &function->insns.items[i]);
    LbCode code = {.encoding = function->foreign_mode ? function->foreign_mode : function->isa->name,
                   .c_name = function->c_name,
                   .bytes = function->bytes,
                   .size = function->size,
                   .address = function->address,
                   .big_endian = function->big_endian,
                   .instructions = instructions,
                   .instruction_count = (size_t)function->insns.count};
    return arena_copy(arena, &code, sizeof code);
}

const LbType *lb_map_find(const LbMap *map, const char *name) {
    return (const LbType *)map_find(map, name);
}

LbTypeFacts lb_type_facts(const LbType *type) {
    static const LbTypeKind kinds[] = {
        [TYPE_VOID] = LB_VOID,       [TYPE_INT] = LB_INTEGER,      [TYPE_FLOAT] = LB_FLOAT,
        [TYPE_POINTER] = LB_POINTER, [TYPE_ARRAY] = LB_ARRAY,      [TYPE_STRUCT] = LB_RECORD,
        [TYPE_UNION] = LB_RECORD,    [TYPE_FUNCTION] = LB_FUNCTION};
    const Type *own = (const Type *)type;
    return (LbTypeFacts){.kind = kinds[own->kind],
                         .size = own->size,
                         .is_signed = own->is_signed,
                         .is_const = own->is_const,
                         .is_volatile = own->is_volatile,
                         .is_prototyped = own->is_prototyped,
                         .is_variadic = own->is_variadic,
                         .target = (const LbType *)own->target,
                         .part_count =
                             (size_t)(own->record ? own->record->members.count : own->params.count)};
}

LbTypePart lb_type_part(const LbType *type, size_t index) {
    const Type *own = (const Type *)type;
    if (!own->record)
        return (LbTypePart){.type = (const LbType *)own->params.items[index]};
    const Member *member = &own->record->members.items[index];
    return (LbTypePart){(const LbType *)member->type, member->offset, member->bit_offset, member->bit_size};
}
