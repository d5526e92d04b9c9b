#include "structure/declared.h"

enum { MOST_MERGES = 4, LOWEST_ADDRESS = 0x10000 };

static void mark_pointer(Facts *facts, const Value *sum) {
    int32_t step = 0;
    FACTS(facts, sum)->is_address = true;
    if (ir_is_op_const(sum, OP_ADD, &step) && step > 0 && step < LOWEST_ADDRESS &&
        (is_named(facts, ARG(sum, 0)) || ARG(sum, 0)->op != OP_ADD))
        FACTS(facts, ARG(sum, 0))->is_address |= ir_possible_bits(ARG(sum, 0)) >= LOWEST_ADDRESS;
}

void find_declared_pointers(Facts *facts) {
    facts->pointees = pointees_of(facts->lift, facts->function);
    EACH_OPERATION (user, facts->function)
        EACH (i, user->args)
            if (ARG(user, i)->op == OP_ADD && expected_pointee(&facts->pointees, user, i))
                mark_pointer(facts, ARG(user, i));
}

static int count_misfits(const Facts *facts, const Shape *shape, const Type *type, bool is_lent) {
    int misfits = 0;
    EACH (i, shape->slots)
        misfits +=
            !slot_fits(facts->arena, facts->function->big_endian, shape->slots.items[i], type, is_lent);
    return misfits;
}

static bool steps_whole(const Shape *shape, const Type *type) {
    return !shape->step || (type->size && shape->step % type->size == 0);
}

/* A struct's names are worth a cast at an odd access. */
static int misfits_tolerated(const Shape *shape, const Type *type) {
    return type->record ? (shape->slots.count + 1) / 2 : 0;
}

typedef struct {
    const Facts *facts;
    const Shape *shape;
    const Type *type;
    bool is_certain;
} Offer;

GATES(pointee_table, "declared-pointee", Offer, site) {
    SITE_AT(site->shape->at);
    GATE("steps-whole", "the pointer is stepped by part of the map's type",
         !steps_whole(site->shape, site->type));
    GATE("accesses-fit", "too many accesses fit no member of the map's type",
         count_misfits(site->facts, site->shape, site->type, false) >
             (site->is_certain ? misfits_tolerated(site->shape, site->type) : 0));
}

static void offer(const Facts *facts, Shape *shape, const Type *type, bool is_certain) {
    shape = shape_root(shape);
    bool is_code = type->kind == TYPE_FUNCTION;
    if (shape->pointee || type->kind == TYPE_VOID || type->kind == TYPE_ARRAY ||
        (shape->is_code && !is_code) ||
        refuses(facts->lift, &pointee_table, &(Offer){facts, shape, type, is_certain}))
        return;
    shape->pointee = type;
    shape->is_declared = shape->is_pointer = true;
    shape->is_code = is_code;
}

static Shape *own_shape(Facts *facts, const Value *value) {
    Shape **shape =
        &FACTS(facts, is_named(facts, value) ? FACTS(facts, value)->variable->values.items[0] : value)->shape;
    *shape = *shape ? *shape : NEW(facts->arena, Shape);
    return shape_root(*shape);
}

static void offer_to_value(Facts *facts, const Value *value, const Type *type, bool is_certain) {
    if (is_named(facts, value) || !op_is(value->op, LEAF))
        offer(facts, own_shape(facts, value), type, is_certain);
}

/* A pointer, and whatever was assigned to it, points at what its receiver expects. */
static void offer_to_sources(Facts *facts, const Value *value, const Type *type, int merges) {
    offer_to_value(facts, value, type, false);
    if (value->op == OP_SYMBOL && !value->imm)
        offer(facts, facts->symbol_shapes[value->symbol->id], type, false);
    if (value->op == OP_FRAME && !value->imm)
        offer(facts, facts->object_shapes[value->object->id], type, false);
    if (value->op == OP_COPY)
        offer_to_sources(facts, ARG(value, 0), type, merges);
    if (value->op != OP_PARAM || !merges)
        return;
    EACH (i, value->block->preds) {
        const Value *source = ir_incoming(value, value->block->preds.items[i]);
        offer_to_sources(facts, source, type, source->op == OP_PARAM ? merges / 2 : 0);
    }
}

bool is_passed_as_declared(const Facts *facts, const Variable *variable, int width) {
    EACH (i, variable->values)
        EACH_USE (use, variable->values.items[i]) {
            const Value *call = use->user;
            const Type *callee = call->op == OP_CALL && call->symbol && call->symbol->name
                                     ? map_find(facts->lift->map, call->symbol->name)
                                     : NULL;
            int index = callee ? (int)(use->slot - call->args.items) : 0;
            if (callee && index < callee->params.count && (int)callee->params.items[index]->size == width)
                return true;
        }
    return false;
}

/* Even a `void *` says that the value is no number. */
static void mark_if_only_handed_on(Facts *facts, const Value *value) {
    EACH_USE (use, value)
        if (!use->param && !op_is_equality(use->user->op) && use->user->op != OP_CALL &&
            use->user->op != OP_STORE && use->user->op != OP_RETURN)
            return;
    own_shape(facts, value)->is_pointer = true;
}

static void offer_own(Facts *facts, const Value *value) {
    Pointee pointee = pointee_of(&facts->pointees, value);
    if (pointee.type && value->op == OP_CALL)
        mark_if_only_handed_on(facts, value);
    if (pointee.type && !pointee.offset)
        offer_to_value(facts, value, type_element(pointee.type), true);
}

void declare_shapes(Facts *facts) {
    if (!facts->lift->map)
        return;
    EACH_BLOCK (block, facts->function)
        EACH_VALUE (value, block)
            offer_own(facts, value);
    EACH_OPERATION (user, facts->function)
        EACH (i, user->args) {
            const Type *expected = expected_pointee(&facts->pointees, user, i);
            if (expected && (ARG(user, i)->op == OP_LOAD || ARG(user, i)->op == OP_PARAM))
                mark_if_only_handed_on(facts, ARG(user, i));
            if (expected)
                offer_to_sources(facts, ARG(user, i), type_unqualified(facts->arena, expected), MOST_MERGES);
        }
}

const Type *argument_pointer(const Facts *facts, const Values *calls, int index) {
    const Type *shared = NULL;
    bool differs = false, is_const = false;
    EACH (i, *calls) {
        Pointee pointee = pointee_of(&facts->pointees, ARG(calls->items[i], index));
        const Type *type = type_element(pointee.type);
        if (!type)
            continue;
        is_const |= type->is_const;
        differs |= (pointee.offset && type->record) || (shared && !type_equal(shared, type));
        shared = type;
    }
    if (differs)
        shared = is_const ? type_const(facts->arena, type_void()) : type_void();
    return shared ? type_pointer(facts->arena, shared) : NULL;
}

/* A pointer to a table of records may well step through the records. */
static const Type *first_part_type(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->target;
    return type->record && type->record->members.count ? type->record->members.items[0].type : NULL;
}

const Type *lent_type(const Facts *facts, const Variable *variable, const Shape *shape, const Expr *first) {
    bool is_declared = false;
    EACH (i, variable->values)
        is_declared |= pointee_of(&facts->pointees, variable->values.items[i]).type != NULL;
    if (!is_declared || !first || !expr_is_pointer(first) || first->type->kind == TYPE_FUNCTION)
        return NULL;
    for (const Type *type = first->type->target; type; type = first_part_type(type))
        if (type->kind != TYPE_VOID && (type->record || type == first->type->target) &&
            steps_whole(shape, type) &&
            count_misfits(facts, shape, type, true) <= misfits_tolerated(shape, type))
            return type_pointer(facts->arena, type);
    return NULL;
}
