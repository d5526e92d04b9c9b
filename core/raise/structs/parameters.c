/* A struct that starts as a copy of a row of parameters is itself the parameter. */
#include "raise/structs/structs.h"

/* The first of the parameters that fill the object and have no other use, or NULL. */
static Value *first_filler(const FrameObject *object, const Touches *touches) {
    int words = (int)object->size / WORD, first = -1;
    uint64_t filled = 0;
    for (int i = 0; i < words && i < touches->count && words < 64; i++) {
        const Touch *touch = &touches->items[i];
        const Value *param = touch->user->op == OP_STORE && touch->writes ? ARG(touch->user, 1) : NULL;
        if (!param || param->op != OP_PARAM || touch->user->block->index || param->use_count > 1 ||
            param->cls != CLASS_I32 || touch->size != WORD || touch->offset % WORD ||
            (uint64_t)touch->offset >= object->size ||
            (i && first != ir_param_index(param) - touch->offset / WORD))
            return NULL;
        first = ir_param_index(param) - (int)touch->offset / WORD;
        filled |= UINT64_C(1) << touch->offset / WORD;
    }
    return words && __builtin_popcountll(filled) == words ? touches->items[0].user->block->params.items[first]
                                                          : NULL;
}

/* Unoptimised code reads a member of a small struct through its address. */
static bool is_no_scalar(const Lift *lift, const FrameObject *object, const Touches *touches) {
    for (int i = 0; behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME) && i < touches->count; i++)
        if (touches->items[i].size && touches->items[i].offset && !touches->items[i].writes &&
            !object->is_private)
            return true;
    return object->size > WORD && !object->is_private;
}

static bool is_passed_whole(const FrameObject *object, const Touches *touches) {
    EACH (i, *touches)
        if (touches->items[i].user->op == OP_RECORD && touches->items[i].size == object->size &&
            touches->items[i].user->uses->user->op == OP_CALL)
            return true;
    return false;
}

static bool is_declared_struct(const Type *prototype, const Value *param, uint32_t size) {
    int index = ir_param_index(param);
    return index < prototype->params.count && prototype->params.items[index]->record &&
           prototype->params.items[index]->size == size;
}

static bool becomes_parameter(Lift *lift, const Function *function, const FrameObject *object,
                              const Value *param, const Touches *touches) {
    const Type *prototype = prototype_of(lift, function, NULL);
    if (prototype)
        return is_declared_struct(prototype, param, object->size);
    /* Unoptimised code fills a local from the parameters' own slots. */
    return (is_passed_whole(object, touches) || object->is_incoming ||
            behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME)) &&
           is_struct_at(lift, param, ir_param_index(param) + 1, true, true);
}

void raise_struct_parameters(Lift *lift, Function *function) {
    Values *params = &function->blocks.items[0]->params;
    if (behaves(lift, BEHAVIOUR_STRUCTS_BY_ADDRESS))
        return;
    EACH (i, function->objects) {
        FrameObject *object = function->objects.items[i];
        Touches touches = object->size % WORD ? (Touches){0} : touches_of(function, object);
        Value *param = is_no_scalar(lift, object, &touches) ? first_filler(object, &touches) : NULL;
        if (!param || !becomes_parameter(lift, function, object, param, &touches))
            continue;
        int next = ir_param_index(param) + 1;
        for (int word = 0; word < (int)object->size / WORD; word++) {
            ir_remove(touches.items[word].user);
            if (word)
                REMOVE_AT(*params, next);
        }
        param->object = object;
        ir_analyse(function);
    }
}
