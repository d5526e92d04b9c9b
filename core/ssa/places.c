/* Where a calling convention puts the arguments of a known function. */
#include "ir/helpers.h"
#include "ssa/draft.h"

int32_t argument_offset(const Convention *convention, int word) {
    return convention->stack_arguments + 4 * (word - convention->arguments.count);
}

static bool takes_float_register(const Convention *convention, const Prototype *prototype, Class cls) {
    bool leads = prototype->floats == prototype->places.count && !prototype->is_open;
    return class_is_float(cls) && prototype->floats < convention->float_arguments.count &&
           (leads || !convention->floats_take_words);
}

static void add_place(Arena *arena, const Convention *convention, Prototype *prototype, Class cls) {
    Place place = {.cls = cls, .float_index = -1};
    int size = (int)class_size(cls) / 4;
    if (takes_float_register(convention, prototype, cls))
        place.float_index = prototype->floats++;
    if (place.float_index < 0 || convention->floats_take_words) {
        place.word = prototype->words + (size == 2 && convention->aligns_pairs ? prototype->words % 2 : 0);
        prototype->words = place.word + size;
    }
    PUSH(arena, prototype->places, place);
}

static bool is_record(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static Class class_of(const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return type->size == 4 ? CLASS_F32 : CLASS_F64;
    if (type->kind == TYPE_VOID)
        return CLASS_NONE;
    return type->kind == TYPE_INT && type->size == 8 ? CLASS_I64 : CLASS_I32;
}

/* How a struct travels differs between compilers, so the code is left to show it. */
static bool passes_records(const Type *type) {
    EACH (i, type->params)
        if (is_record(type->params.items[i]))
            return true;
    return is_record(type->target);
}

static const Prototype *from_type(Arena *arena, const Convention *convention, const Type *type) {
    Prototype *prototype = NEW(arena, Prototype);
    prototype->result = class_of(type->target);
    prototype->is_open = type->is_variadic || !type->is_prototyped;
    EACH (i, type->params)
        add_place(arena, convention, prototype, class_of(type->params.items[i]));
    return prototype;
}

/* A helper's operands stay plain words, unless they travel in float registers. */
static const Prototype *from_helper(Arena *arena, const Convention *convention, const Helper *helper) {
    Prototype *prototype = NEW(arena, Prototype);
    bool has_float_registers = convention->float_arguments.count > 0;
    Class operands[] = {helper->first, helper->second};
    for (int i = 0; i < COUNT(operands); i++) {
        if (has_float_registers && class_is_float(operands[i]))
            add_place(arena, convention, prototype, operands[i]);
        else
            for (uint32_t size = 0; size < class_size(operands[i]); size += 4)
                add_place(arena, convention, prototype, CLASS_I32);
    }
    prototype->result = class_size(helper->result) == 8 ? CLASS_I64 : CLASS_I32;
    if (has_float_registers && class_is_float(helper->result))
        prototype->result = helper->result;
    return prototype;
}

/* Compilers call these for struct copies and initialisers, whatever the source declares. */
static const Prototype *from_library(Arena *arena, const Convention *convention, const char *name) {
    if (strcmp(name, "memcpy") != 0 && strcmp(name, "memmove") != 0 && strcmp(name, "memset") != 0)
        return NULL;
    Prototype *prototype = NEW(arena, Prototype);
    for (int i = 0; i < 3; i++)
        add_place(arena, convention, prototype, CLASS_I32);
    prototype->result = CLASS_I32;
    return prototype;
}

const Prototype *prototype_find(Arena *arena, const Convention *convention, const LbMap *map,
                                const char *name) {
    const Helper *helper = helper_find(name);
    if (helper)
        return from_helper(arena, convention, helper);
    const Type *type = name ? map_find(map, name) : NULL;
    if (name && !type)
        return from_library(arena, convention, name);
    return type && type->kind == TYPE_FUNCTION && !passes_records(type) ? from_type(arena, convention, type)
                                                                        : NULL;
}
