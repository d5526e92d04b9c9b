#include "ir/library.h"

#include "context/scope.h"

/* The result and then each parameter, a letter each: see type_of. A dot stands for `...`. */
static const struct {
    const char *name, *types;
} functions[] = {
    {"_exit", "vi"},    {"abort", "v"},      {"abs", "ii"},         {"cos", "dd"},       {"cosf", "ff"},
    {"exit", "vi"},     {"fabs", "dd"},      {"fabsf", "ff"},       {"ffs", "ii"},       {"labs", "ll"},
    {"memcmp", "iPPz"}, {"memcpy", "ppPz"},  {"memmove", "ppPz"},   {"memset", "ppiz"},  {"printf", "iS."},
    {"sin", "dd"},      {"sinf", "ff"},      {"snprintf", "iszS."}, {"sprintf", "isS."}, {"sqrt", "dd"},
    {"sqrtf", "ff"},    {"strcat", "ssS"},   {"strchr", "sSi"},     {"strcmp", "iSS"},   {"strcpy", "ssS"},
    {"strlen", "zS"},   {"strncmp", "iSSz"}, {"strncpy", "ssSz"},
};

static const Type *type_of(const Lift *lift, char letter) {
    static const Type character = {.kind = TYPE_INT, .size = 1, .is_plain_char = true, .keywords = "char"};
    static const Type long_int = {.kind = TYPE_INT, .size = 4, .is_signed = true, .keywords = "long"};
    static const Type unsigned_long = {.kind = TYPE_INT, .size = 4, .keywords = "unsigned long"};
    Arena *arena = lift->arena;
    switch (letter) {
    case 'i': return type_int(4, true);
    case 'l': return &long_int;
    case 'z': return behaves(lift, BEHAVIOUR_LONG_SIZES) ? &unsigned_long : type_int(4, false);
    case 'f': return type_float(4);
    case 'd': return type_float(8);
    case 'p': return type_pointer(arena, type_void());
    case 'P': return type_pointer(arena, type_const(arena, type_void()));
    case 's': return type_pointer(arena, &character);
    case 'S': return type_pointer(arena, type_const(arena, &character));
    default: return type_void();
    }
}

static const Type *function_of(const Lift *lift, const char *types) {
    Type *function = type_function(lift->arena, type_of(lift, *types));
    for (types++; *types && *types != '.'; types++)
        PUSH(lift->arena, function->params, type_of(lift, *types));
    function->is_variadic = *types == '.';
    return function;
}

LbSignature signature_of(const Lift *lift, const char *name) {
    const LbSignatures *known = &lift->request->signatures;
    LbSignature signature;
    return name && known->find && known->find(known->context, name, &signature) ? signature
                                                                                : (LbSignature){0};
}

/* A game may have its own `u16 sqrt(u32)`, or an `exit` with two parameters. */
static bool project_disagrees(const Lift *lift, const char *name, const Type *standard) {
    const Type *declared = map_find(lift->map, name);
    bool takes_float = standard->target->kind == TYPE_FLOAT;
    if (declared)
        return declared->kind != TYPE_FUNCTION || declared->params.count != standard->params.count ||
               declared->target->size != standard->target->size ||
               takes_float != (declared->target->kind == TYPE_FLOAT);
    LbSignature code = signature_of(lift, name);
    if (code.floats || !code.arity)
        return false;
    if (takes_float)
        return !behaves(lift, BEHAVIOUR_SOFT_FLOAT) || code.arity != standard->target->size / 4;
    return code.arity > standard->params.count && !standard->is_variadic;
}

const Type *library_function(const Lift *lift, const char *name) {
    for (int i = 0; name && i < COUNT(functions); i++)
        if (functions[i].name[0] == name[0] && strcmp(functions[i].name, name) == 0) {
            const Type *standard = function_of(lift, functions[i].types);
            return project_disagrees(lift, name, standard) ? NULL : standard;
        }
    return NULL;
}

/* A context is compiled with the text, so it has the last word. */
const Type *declared_function(const Lift *lift, const char *name) {
    const Type *declared = name ? map_find(lift->map, name) : NULL;
    const Type *standard = declared && scope_of(lift->map) ? NULL : library_function(lift, name);
    return standard ? standard : declared;
}
