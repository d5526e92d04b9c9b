/* What holds for a candidate that ignores the context's types. It may look at any object through a cast,
 * but it calls each function, and is itself called, as the prototype says. */
#include "conform/conform.h"
#include "object/map.h"

#include <xxhash.h>

const Variation defy_declaration = {
    "defy-declaration", "a name has the type that its uses give it, against the context", 1, GUESS};

bool defies(Lift *lift, const char *name) {
    /* A name is no place in the code, so its hash tells the sites apart. */
    Site site = {
        .variation = &defy_declaration, .at = (uint16_t)XXH3_64bits(name, strlen(name)), .options = 2};
    return lift->map != lift->request->map && choose(lift, site);
}

static const Type *erased(Arena *arena, const Type *type) {
    return type->kind == TYPE_POINTER ? type_pointer(arena, type_void()) : type;
}

static const Type *find_prototype(void *source, const char *name) {
    Lift *lift = source;
    const Declaration *declared = scope_find(scope_of(lift->request->map), name);
    if (!declared || !declared->type || declared->type->kind != TYPE_FUNCTION || declared->is_draft ||
        defies(lift, name))
        return NULL;
    Type *type = type_function(lift->arena, erased(lift->arena, declared->type->target));
    type->is_prototyped = declared->type->is_prototyped;
    type->is_variadic = declared->type->is_variadic;
    EACH (i, declared->type->params)
        PUSH(lift->arena, type->params, erased(lift->arena, declared->type->params.items[i]));
    return type;
}

static bool has_tag(void *source, const char *tag) {
    return map_has_tag(((const Lift *)source)->request->map, tag);
}

const LbMap *map_of_prototypes(Lift *lift) {
    if (!scope_of(lift->request->map))
        return NULL;
    return map_with_source(lift->arena,
                           (MapSource){.source = lift, .find = find_prototype, .has_tag = has_tag});
}
