/* Declares the function's signature, its locals and the globals that it names. */
#include "context/scope.h"
#include "ir/slots.h"
#include "structure/declared.h"
#include "structure/speller.h"

const Variation unused_array = {
    "unused-array", "room in the frame that nothing uses was an array, or is the compiler's", 80, SPELLING};

/* A variable that is kept in a narrow slot is narrow, if that loses nothing. Else NULL. */
static const Type *type_of_slot(const Speller *speller, const Variable *variable) {
    if (!behaves(speller->lift, BEHAVIOUR_RESERVES_SLOTS) || variable->parameter)
        return NULL;
    EACH (i, variable->values) {
        const Value *value = variable->values.items[i];
        for (int is_signed = 1; value->spill && value->spill_width < 4 && is_signed >= 0; is_signed--)
            if (all_narrow(speller->facts, variable, value->spill_width, is_signed))
                return type_int(value->spill_width, is_signed);
    }
    return NULL;
}

static const Type *variable_type(Speller *speller, const Variable *variable, const Expr *first) {
    const Value *value = variable->values.items[0];
    if (variable->width)
        return type_int((uint32_t)variable->width, variable->is_signed);
    const Type *kept = type_of_slot(speller, variable);
    if (kept)
        return kept;
    Shape *shape = FACTS(speller->facts, value)->shape;
    shape = shape ? shape_root(shape) : NEW(speller->arena, Shape);
    const Type *lent = lent_type(speller->facts, variable, shape, first);
    if (lent)
        return lent;
    if (first && expr_is_pointer(first) && first->type->kind != TYPE_FUNCTION && !shape->slots.count &&
        !shape->step && shape->is_pointer && !shape->is_declared)
        return type_pointer(speller->arena, first->type->target);
    return shape_type(&speller->layout, shape, value->cls);
}

Name *variable_name(Speller *speller, Variable *variable, const Expr *first) {
    if (variable->name)
        return variable->name;
    Name *name = unit_name(speller->unit, variable->parameter ? NAME_PARAM : NAME_LOCAL,
                           variable_type(speller, variable, first));
    name->at = UINT32_MAX;
    EACH (i, variable->values) {
        name->at = MIN(name->at, variable->values.items[i]->at);
        name->home = MAX(name->home, variable->values.items[i]->home);
        name->spill = MAX(name->spill, variable->values.items[i]->spill);
    }
    variable->name = name;
    return name;
}

static Shape *symbol_shape(const Speller *speller, const Symbol *symbol) {
    const Facts *facts = speller->facts;
    Shape *shape = symbol->id < facts->function->symbols.count ? facts->symbol_shapes[symbol->id] : NULL;
    if (!shape) {
        shape = NEW(speller->arena, Shape);
        shape->is_code = symbol->is_code;
    }
    return shape;
}

Name *symbol_name(Speller *speller, const Symbol *symbol) {
    if (speller->symbols.items[symbol->id].name)
        return speller->symbols.items[symbol->id].name;
    Name *name = speller->symbols.items[symbol->id].name = unit_name(speller->unit, NAME_GLOBAL, NULL);
    name->text = symbol->name;
    const Type *described = symbol->name ? map_find(speller->lift->map, symbol->name) : NULL;
    Scope *scope = scope_of(speller->lift->request->map);
    bool is_declared = described || (scope && symbol->name && scope_find(scope, symbol->name));
    if (!symbol->name || (symbol->datum && symbol->datum->scope != SCOPE_LINKED && !is_declared))
        define_static(speller, name, symbol, symbol_shape(speller, symbol));
    else if (strcmp(symbol->name, speller->unit->name) == 0 || symbol->calls.count)
        name->type = callee_type(speller, symbol);
    else
        name->type = described ? described : shape_object(&speller->layout, symbol_shape(speller, symbol), 0);
    if (symbol->is_constant && name->kind == NAME_GLOBAL && !described)
        name->type = type_const(speller->arena, name->type);
    name->is_from_map = name->type == described;
    return name;
}

/* Where it is no plain pointer, it is read as a row of them. */
static Name *va_list_name(Speller *speller, const FrameObject *object) {
    const Type *pointer = type_pointer(speller->arena, type_void());
    bool is_opaque = object->size > 4 || behaves(speller->lift, BEHAVIOUR_WRAPS_VA_LIST);
    Name *name = unit_name(speller->unit, NAME_LOCAL,
                           is_opaque ? type_array(speller->arena, pointer, object->size / 4) : pointer);
    name->is_addressed = true;
    name->has_slot = behaves(speller->lift, BEHAVIOUR_LOCALS_IN_FRAME);
    name->home = name->has_slot ? HOME_STACK + object->offset : HOME_NONE;
    return speller->unit->va_list = name;
}

Name *object_name(Speller *speller, const FrameObject *object) {
    Name **known = &speller->object_names[object->id];
    if (!*known && object->is_va_list)
        *known = va_list_name(speller, object);
    if (!*known) {
        *known = unit_name(
            speller->unit, NAME_LOCAL,
            shape_object(&speller->layout, speller->facts->object_shapes[object->id], MAX(object->size, 1)));
        (*known)->is_addressed = !object->is_private;
        (*known)->is_cut = object->is_cut;
        (*known)->has_slot = behaves(speller->lift, BEHAVIOUR_LOCALS_IN_FRAME);
        (*known)->home = (*known)->spill = HOME_STACK + object->offset;
        if (object->initial)
            initialise_local(speller, *known, object);
    }
    return *known;
}

/* The narrow type that every result already has, if some result was converted to it. */
static const Type *narrow_result(Speller *speller) {
    const Value *converted = NULL;
    Values results = {0};
    EACH_BLOCK (block, speller->facts->function)
        if (block->last->op == OP_RETURN && block->last->args.count && ARG(block->last, 0)->op != OP_UNDEF) {
            Value *result = ARG(block->last, 0);
            PUSH(speller->arena, results, result);
            if (ir_is_extension(result) && !is_named(speller->facts, result))
                converted = result;
        }
    if (!converted)
        return NULL;
    EACH (i, results)
        if (!ir_is_extended(results.items[i], converted->width, converted->op == OP_SEXT))
            return NULL;
    return type_int(converted->width, converted->op == OP_SEXT);
}

static const Type *result_type(Speller *speller) {
    Class cls = speller->facts->function->returns;
    if (cls == CLASS_NONE)
        return type_void();
    EACH_BLOCK (block, speller->facts->function)
        if (block->last->op == OP_RETURN && block->last->args.count && ARG(block->last, 0)->op == OP_RECORD)
            return struct_type(speller, ARG(block->last, 0));
    const Type *narrow = cls == CLASS_I32 ? narrow_result(speller) : NULL;
    return narrow ? narrow : shape_type(&speller->layout, speller->facts->return_shape, cls);
}

/* A parameter that is only stored in its slot is that slot. */
static bool name_after_slot(Speller *speller, const Value *param, Name *name) {
    const Value *store = param->uses ? param->uses->user : NULL;
    if (!behaves(speller->lift, BEHAVIOUR_LOCALS_IN_FRAME) || !store || !slot_receives_parameter(store))
        return false;
    const FrameObject *object = slot_accessed(store);
    if (object->size != store->width || speller->object_names[object->id])
        return false;
    const Type *type =
        shape_object(&speller->layout, speller->facts->object_shapes[object->id], object->size);
    if (type->kind >= TYPE_ARRAY || (type->kind == TYPE_FLOAT) != class_is_float(param->cls))
        return false;
    name->type = type;
    name->has_slot = true;
    name->is_addressed = !object->is_private;
    speller->object_names[object->id] = name;
    return true;
}

/* The type must travel as the parameter did, whatever its uses suggest. A struct does so as its words. */
static const Type *parameter_object_type(Speller *speller, const Value *param, const Type *described) {
    uint32_t size = param->object->size;
    const Type *type =
        described && described->size == size
            ? described
            : shape_object(&speller->layout, speller->facts->object_shapes[param->object->id], size);
    bool is_scalar = !type->record && type->kind != TYPE_ARRAY;
    if (is_scalar && type->size == size && MAX(size, 4) == class_size(param->cls) &&
        (type->kind == TYPE_FLOAT) == class_is_float(param->cls))
        return type;
    if (size < 4)
        return type_int(size, true);
    if (size == class_size(param->cls) &&
        (is_scalar || class_is_float(param->cls) || behaves(speller->lift, BEHAVIOUR_STRUCTS_BY_ADDRESS)))
        return class_type(param->cls);
    if (type->size != size || (type_holds_pair(type) && type != described))
        type = type_array(speller->arena, type_int(4, true), size / 4);
    if (type->record)
        return type;
    Type *holder = new_record(&speller->layout, TYPE_STRUCT, "Struct", type->size);
    PUSH(speller->arena, holder->record->members, (Member){.name = "field_0", .type = type});
    return holder;
}

static void name_after_object(Speller *speller, const Value *param, Name *name) {
    const Type *declared = map_find(speller->lift->map, speller->unit->name);
    int index = ir_param_index(param);
    name->type = parameter_object_type(
        speller, param, declared && index < declared->params.count ? declared->params.items[index] : NULL);
    name->is_addressed = true;
    speller->object_names[param->object->id] = name;
}

/* With a context, a `void *` parameter whose struct is known is copied to a local later on. */
static bool knows_more(const Speller *speller, const Type *found, const Type *described) {
    return described->kind == TYPE_POINTER && described->target->kind == TYPE_VOID &&
           found->kind == TYPE_POINTER && scope_of(speller->lift->request->map);
}

void declare_signature(Speller *speller) {
    const Function *function = speller->facts->function;
    const Values *params = &function->blocks.items[0]->params;
    const Type *prototype = fitting_prototype(speller, function->name, params, function->returns);
    if (prototype && (prototype->is_variadic != function->is_variadic ||
                      (function->returns == CLASS_NONE) != (prototype->target->kind == TYPE_VOID)))
        prototype = NULL;
    EACH (i, *params) {
        Variable *variable = FACTS(speller->facts, params->items[i])->variable;
        Name *name = variable_name(speller, variable, NULL);
        bool has_slot = name_after_slot(speller, params->items[i], name);
        const Type *described = prototype && i < prototype->params.count ? prototype->params.items[i] : NULL;
        if (params->items[i]->object)
            name_after_object(speller, params->items[i], name);
        else if (described && !described->is_const && !knows_more(speller, name->type, described) &&
                 described->size == (has_slot          ? name->type->size
                                     : variable->width ? (uint32_t)variable->width
                                                       : class_size(params->items[i]->cls)))
            name->type = described;
        PUSH(speller->arena, speller->unit->params, name);
    }
    speller->unit->is_variadic = function->is_variadic;
    speller->unit->result = prototype ? prototype->target : result_type(speller);
}

/* The compiler may have left 8 bytes or all of it by itself, for values that it optimised away. */
static void declare_idle_room(Speller *speller) {
    uint32_t bytes = speller->facts->function->idle_bytes;
    if (!bytes || !behaves(speller->lift, BEHAVIOUR_KEEPS_UNUSED_ARRAYS))
        return;
    int option =
        choose(speller->lift, (Site){.variation = &unused_array, .options = bytes > 8 ? 3 : 2, .to = 16});
    bytes = option == 0 ? bytes : option == 1 ? 0 : bytes - 8;
    if (bytes)
        unit_name(speller->unit, NAME_LOCAL, type_array(speller->arena, type_int(1, false), bytes))
            ->has_slot = true;
}

static int64_t declaration_rank(const Speller *speller, const Name *local) {
    int64_t slot = local->home - HOME_STACK;
    if (local->is_addressed || local->has_slot)
        return INT64_MIN / 2 + (behaves(speller->lift, BEHAVIOUR_OBJECTS_DESCEND) ? -slot : slot);
    if (slot >= 0 && behaves(speller->lift, BEHAVIOUR_SPILL_SLOTS_ASCEND))
        return INT32_MIN + slot;
    return local->at;
}

static void describe_frame(Speller *speller) {
    const Function *function = speller->facts->function;
    Unit *unit = speller->unit;
    unit->frame_size = function->frame_size;
    unit->saves_end = function->saves_end;
    EACH_OPERATION (value, function)
        if (value->spill && !is_named(speller->facts, value))
            unit->temporaries_end = MAX(unit->temporaries_end,
                                        ((value->spill - HOME_STACK) & ~3) + (int32_t)class_size(value->cls));
}

/* Stack objects by address, then spills by slot, then the rest as they are first written. */
void order_locals(Speller *speller) {
    Names *locals = &speller->unit->locals;
    EACH (i, speller->facts->function->objects)
        if (behaves(speller->lift, BEHAVIOUR_LOCALS_IN_FRAME) &&
            speller->facts->function->objects.items[i]->size)
            object_name(speller, speller->facts->function->objects.items[i]);
    declare_idle_room(speller);
    describe_frame(speller);
    int64_t *ranks = NEW_ARRAY(speller->arena, int64_t, locals->count);
    EACH (i, *locals) {
        Name *local = locals->items[i];
        int64_t rank = declaration_rank(speller, local);
        int place = i;
        for (; place && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            locals->items[place] = locals->items[place - 1];
        }
        ranks[place] = rank;
        locals->items[place] = local;
    }
}
