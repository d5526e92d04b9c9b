#include "rank/hints.h"

#include "context/scope.h"

static bool bind(Scope *scope, const char *spelling, int parameter, uint32_t at) {
    const Type *type = spelling ? scope_hint(scope, spelling) : NULL;
    if (type)
        scope_add_local_hint(scope, (LocalHint){spelling, type, parameter, at});
    return type != NULL;
}

bool bind_hints(const Attempt *primary) {
    Scope *scope = scope_of(primary->lift.request->map);
    if (!scope || primary->lift.status != LB_LIFTED)
        return false;
    const Unit *unit = primary->pipeline.unit;
    const char *const *spellings = primary->pipeline.printed.spellings;
    bool has_bound = false;
    EACH (i, unit->params)
        has_bound |= bind(scope, spellings[unit->params.items[i]->id], i, 0);
    EACH (i, unit->locals)
        has_bound |= bind(scope, spellings[unit->locals.items[i]->id], -1, unit->locals.items[i]->at);
    return has_bound;
}
