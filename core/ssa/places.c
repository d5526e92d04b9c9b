/* Where a calling convention puts the arguments of a known function. */
#include "ir/bits.h"
#include "ir/helpers.h"
#include "ir/library.h"
#include "ssa/draft.h"

int32_t argument_offset(const Convention *convention, int word) {
    return convention->stack_arguments + 4 * (word - convention->arguments.count);
}

int argument_word_at(const Flow *flow, int home) {
    const Convention *convention = flow->convention;
    if (home < HOME_STACK)
        return registers_find(&convention->arguments, home);
    return convention->arguments.count + (home - HOME_STACK + flow->bottom - convention->stack_arguments) / 4;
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

static Class class_of(const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return type->size == 4 ? CLASS_F32 : CLASS_F64;
    if (type->kind == TYPE_VOID)
        return CLASS_NONE;
    return type->kind == TYPE_INT && type->size == 8 ? CLASS_I64 : CLASS_I32;
}

static bool passes_records(const Type *type) {
    EACH (i, type->params)
        if (type->params.items[i]->record)
            return true;
    return type->target->record;
}

Prototype *prototype_of_type(Arena *arena, const Convention *convention, const Type *type) {
    if (!type || type->kind != TYPE_FUNCTION || passes_records(type))
        return NULL;
    Prototype *prototype = NEW(arena, Prototype);
    prototype->result = class_of(type->target);
    prototype->is_open = type->is_variadic || !type->is_prototyped;
    EACH (i, type->params)
        add_place(arena, convention, prototype, class_of(type->params.items[i]));
    return prototype;
}

static void add_record(const Lift *lift, Arena *arena, const Convention *convention, Prototype *prototype,
                       const Type *type) {
    bool is_address = behaves(lift, BEHAVIOUR_STRUCTS_BY_ADDRESS);
    prototype->words +=
        !is_address && convention->aligns_pairs && type_holds_pair(type) ? prototype->words % 2 : 0;
    for (uint32_t size = 0; size < (is_address ? 1 : MIN(type->size, 4 * MAX_ARGUMENT_WORDS)); size += 4)
        add_place(arena, convention, prototype, CLASS_I32);
}

/* NULL where old compilers differ: on a small result, and on how a large argument gets to the stack. */
static Prototype *prototype_with_records(const Lift *lift, Arena *arena, const Convention *convention,
                                         const Type *type) {
    Prototype *prototype = NEW(arena, Prototype);
    bool is_small = type->target->size <= (behaves(lift, BEHAVIOUR_RETURNS_PAIRS_IN_REGISTERS) ? 8
                                           : convention->float_arguments.count                 ? 0
                                                                                               : 4);
    bool is_in_doubt = is_small && (convention->float_arguments.count || !convention->aligns_pairs);
    int most_words =
        behaves(lift, BEHAVIOUR_STRUCTS_BY_ADDRESS) ? MAX_ARGUMENT_WORDS : 2 * convention->arguments.count;
    if (!type->is_prototyped || type->is_variadic || (type->target->record && is_in_doubt))
        return NULL;
    prototype->result = class_of(type->target);
    prototype->has_idle_result = type->target->record && !is_small;
    if (prototype->has_idle_result)
        add_place(arena, convention, prototype, CLASS_I32);
    EACH (i, type->params) {
        const Type *param = type->params.items[i];
        if (!param->record)
            add_place(arena, convention, prototype, class_of(param));
        else if (param->size)
            add_record(lift, arena, convention, prototype, param);
        if (param->record && (!param->size || prototype->words > most_words))
            return NULL;
    }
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

const Prototype *prototype_find(const Lift *lift, Arena *arena, const Convention *convention,
                                const char *name) {
    const Helper *helper = helper_find(name);
    if (helper)
        return from_helper(arena, convention, helper);
    const Type *standard = library_function(lift, name);
    const Type *type = declared_function(lift, name);
    if (type && type->kind == TYPE_FUNCTION && passes_records(type))
        return prototype_with_records(lift, arena, convention, type);
    Prototype *prototype = prototype_of_type(arena, convention, type);
    if (standard && prototype) {
        const Type *first = standard->params.count ? standard->params.items[0] : type_void();
        prototype->has_format = standard->is_variadic;
        prototype->has_idle_result =
            standard->is_variadic || (first->kind == TYPE_POINTER && !first->target->is_const);
    }
    return prototype;
}

/* MIPS and PowerPC add an address to its upper half, which counts as 0. */
static const char *string_at(const Value *address) {
    while (address->op == OP_COPY || (address->op == OP_ADD && ir_is_const(ir_source(ARG(address, 1)), 0)))
        address = ARG(address, 0);
    const Symbol *symbol = address->op == OP_SYMBOL ? address->symbol : NULL;
    if (!symbol || !symbol->data || address->imm < 0 || address->imm >= symbol->size)
        return NULL;
    const char *string = (const char *)symbol->data + address->imm;
    return memchr(string, 0, symbol->size - (size_t)address->imm) ? string : NULL;
}

const Prototype *prototype_of_format(Arena *arena, const Convention *convention, int words,
                                     const Value *format) {
    const char *at = string_at(format);
    if (!at)
        return NULL;
    Prototype *prototype = NEW(arena, Prototype);
    for (int i = 0; i < words; i++)
        add_place(arena, convention, prototype, CLASS_I32);
    for (; (at = strchr(at, '%')) != NULL; at++) {
        for (at++; *at && strchr("0123456789.*-+ #", *at); at++)
            if (*at == '*')
                add_place(arena, convention, prototype, CLASS_I32);
        bool is_long_long = strncmp(at, "ll", 2) == 0 || *at == 'j';
        at += strspn(at, "hljzt");
        if (!*at || !strchr("%diouxXcspnaAeEfFgG", *at))
            return NULL;
        if (*at != '%')
            add_place(arena, convention, prototype,
                      strchr("aAeEfFgG", *at) ? CLASS_F64
                      : is_long_long          ? CLASS_I64
                                              : CLASS_I32);
    }
    return prototype;
}
