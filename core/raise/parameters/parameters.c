/* Finds narrow parameters: those that the function extends before it does anything else. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation parameter_width = {
    "parameter-width", "a parameter is narrow, or is a word that the body converts", 30, SPELLING};

typedef struct {
    const Value *param;
    const Value *extension; /* the first, or NULL */
    int width;
    bool is_declared;
} Narrowing;

static bool upper_bits_matter(const Narrowing *narrowing) {
    return ir_demanded_bits(narrowing->param) & ~low_mask(8 * narrowing->width);
}

static bool is_on_entry(const Value *extension) {
    if (extension->block->index > 0)
        return false;
    for (const Value *earlier = extension->previous; earlier; earlier = earlier->previous)
        if (extension->op == OP_ZEXT ? earlier->op != OP_COPY && !ir_is_narrow_extension(earlier)
                                     : earlier->op == OP_CALL)
            return false;
    return true;
}

GATES(narrow_parameter_table, "narrow-parameter", Narrowing, narrowing) {
    SITE_AT(narrowing->param->at);
    SOUND_GATE("only-low-bytes-read", "a use reads the bits that a narrow parameter would lose",
               upper_bits_matter(narrowing));
    DOUBT("undeclared", "the map gives it another type", narrowing->is_declared);
    DOUBT("extended-on-entry", "the body does something else first",
          !narrowing->extension || !is_on_entry(narrowing->extension));
}

static void drop_own_extensions(Function *function, Value *param) {
    EACH_USE (use, param) {
        Value *user = use->user;
        if (ir_is_narrow_extension(user) && user->width == param->width &&
            (user->op == OP_SEXT) == param->is_signed && give_way(function, user, param))
            param->home = user->home;
    }
}

static const Type *declared_type(const Lift *lift, const Function *function, const Value *param) {
    const Type *prototype = map_find(lift->map, function->name);
    bool fits = prototype && prototype->params.count == param->block->params.count;
    return fits ? prototype->params.items[ir_param_index(param)] : NULL;
}

static void narrow_to(const Lift *lift, Function *function, Value *param, int width, bool is_signed) {
    param->width = (uint8_t)width;
    param->is_signed = is_signed && !behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED);
    drop_own_extensions(function, param);
}

static void narrow_by_extension(Lift *lift, Function *function, Value *param, const Type *declared) {
    if (declared && declared->kind == TYPE_INT && declared->size < 4 &&
        !(ir_demanded_bits(param) & ~low_mask(8 * (int)declared->size))) {
        if (!choose_for(lift, &parameter_width, param, 2))
            narrow_to(lift, function, param, (int)declared->size, declared->is_signed);
        return;
    }
    Narrowing narrowing = {param, NULL, 0, declared != NULL};
    EACH_USE (use, param) {
        bool stores = use->user->op == OP_STORE && use->user->width < 4;
        if (use->param || (!ir_is_narrow_extension(use->user) && !stores))
            continue;
        narrowing.width = MAX(narrowing.width, use->user->width);
        narrowing.extension = narrowing.extension || stores ? narrowing.extension : use->user;
    }
    const Value *extension = narrowing.extension;
    if (narrowing.width &&
        admits(lift, &narrow_parameter_table, &narrowing, site_for(&parameter_width, param, 2)))
        narrow_to(lift, function, param, narrowing.width, extension && extension->op == OP_SEXT);
}

/* A word that a call converts is read from its home as a narrow parameter is. */
static bool is_only_passed_on(const Value *param) {
    const Value *user = param->use_count == 1 ? param->uses->user : NULL;
    return user && ir_is_narrow_extension(user) && user->uses->user->op == OP_CALL &&
           param->home < HOME_STACK;
}

static void narrow_parameter(Lift *lift, Function *function, Value *param) {
    const Type *declared = declared_type(lift, function, param);
    /* A lifter may know a width already. */
    bool is_settled = param->width;
    if (is_settled && behaves(lift, BEHAVIOUR_NARROWS_CAST_READS) && is_only_passed_on(param) &&
        choose_for(lift, &parameter_width, param, 2))
        param->width = 0;
    if (param->width)
        drop_own_extensions(function, param);
    if (behaves(lift, BEHAVIOUR_EXTENDS_PARAMETERS)) {
        if (!is_settled)
            narrow_by_extension(lift, function, param, declared);
    } else if (declared && declared->kind == TYPE_INT && declared->size < 4) {
        /* Where callers extend, only the map can tell. */
        param->width = (uint8_t)declared->size;
        param->is_signed = declared->is_signed;
    }
}

static void narrow_parameters(Lift *lift, Function *function) {
    const Values *params = &function->blocks.items[0]->params;
    EACH (i, *params)
        if (params->items[i]->cls == CLASS_I32)
            narrow_parameter(lift, function, params->items[i]);
}

const Pass parameters_pass = {"parameters", "finds narrow parameters", narrow_parameters};
