/* Gathers the shapes: unifies values that flow into each other, and records each access and each
 * signed or unsigned use. */
#include "ir/alias.h"
#include "ir/library.h"
#include "structure/facts.h"

Shape *shape_root(Shape *shape) {
    for (; shape->parent; shape = shape->parent)
        if (shape->parent->parent)
            shape->parent = shape->parent->parent;
    return shape;
}

static Shape *shape_in(Facts *facts, Shape **holder, uint32_t at) {
    if (!*holder) {
        *holder = NEW(facts->arena, Shape);
        (*holder)->at = at;
    }
    return shape_root(*holder);
}

static void **entry_for(Facts *facts, Shape *shape, const Slot *slot) {
    uint32_t key[7 + MAX_RANK] = {
        (uint32_t)slot->offset, slot->width, (uint32_t)slot->rank, slot->bit_offset, slot->bit_size,
        slot->indexes_base,     slot->cls};
    memcpy(key + 7, slot->strides, sizeof slot->strides);
    return hash_slot(facts->arena, &shape->slot_index, key, sizeof key);
}

Slot *shared_slot(Facts *facts, const Value *access) {
    Slot *own = FACTS(facts, access)->slot;
    return FACTS(facts, access)->address ? *entry_for(facts, access_shape(facts, access), own) : own;
}

static Slot *add_slot(Facts *facts, Shape *shape, Slot *slot) {
    shape = shape_root(shape);
    shape->is_pointer = true;
    void **entry = entry_for(facts, shape, slot);
    Slot *known = *entry;
    if (known) {
        known->signed_votes += slot->signed_votes;
        known->is_volatile |= slot->is_volatile;
        known->forms |= slot->forms;
        known->field_size = MAX(known->field_size, slot->field_size);
        shapes_unify(facts, known->content, slot->content);
        return known;
    }
    PUSH(facts->arena, shape->slots, slot);
    return *entry = slot;
}

void shapes_unify(Facts *facts, Shape *a, Shape *b) {
    a = shape_root(a);
    b = shape_root(b);
    if (a == b)
        return;
    b->parent = a;
    a->at = MIN(a->at, b->at);
    a->unsigned_votes += b->unsigned_votes;
    a->is_pointer |= b->is_pointer;
    a->is_code |= b->is_code;
    a->step = a->step ? a->step : b->step;
    a->move = a->move ? a->move : b->move;
    EACH (i, b->slots)
        add_slot(facts, a, b->slots.items[i]);
}

static Shape *shape_of(Facts *facts, const Value *value) {
    const Variable *variable = FACTS(facts, value)->variable;
    if (is_named(facts, value))
        value = variable->values.items[0];
    else if (variable)
        return shape_in(facts, &(Shape *){NULL}, value->at);
    return shape_in(facts, &FACTS(facts, value)->shape, value->at);
}

static bool is_code(const Facts *facts, const Symbol *symbol) {
    const LbSignatures *known = &facts->lift->request->signatures;
    return symbol->is_code ||
           (symbol->name && known->find && known->find(known->context, symbol->name, &(LbSignature){0}));
}

/* The shape of the address that a leaf spells. */
static Shape *leaf_shape(Facts *facts, const Value *leaf) {
    Shape *shape = shape_in(facts,
                            leaf->op == OP_FRAME ? &facts->object_shapes[leaf->object->id]
                                                 : &facts->symbol_shapes[leaf->symbol->id],
                            leaf->at);
    shape->at = MIN(shape->at, leaf->at);
    return shape;
}

static Shape *base_shape(Facts *facts, const Address *address) {
    return address->has_addend ? leaf_shape(facts, address->base) : shape_of(facts, address->base);
}

Shape *access_shape(Facts *facts, const Value *access) {
    return base_shape(facts, FACTS(facts, access)->address);
}

/* Lets a destination take on what is known of a value put into it. */
static void flow(Facts *facts, Shape *destination, const Value *value, bool is_definition) {
    if (!op_is(value->op, LEAF) || (is_named(facts, value) && !is_definition)) {
        shapes_unify(facts, destination, shape_of(facts, value));
    } else if (value->op == OP_SYMBOL && is_code(facts, value->symbol)) {
        shape_root(destination)->is_code = true;
    } else if (value->op == OP_SYMBOL && is_definition && !value->imm) {
        shapes_unify(facts, destination, leaf_shape(facts, value));
        shape_root(destination)->is_pointer = true;
    } else if (ir_is_object(value)) {
        shape_root(destination)->is_pointer = true;
        if (value->op == OP_FRAME)
            PUSH(facts->arena, facts->frame_pointers, (FramePointer){value, destination});
    }
}

/* A constant that meets an unsigned narrow place is cut down to its width. */
static bool has_negative_constant(const Value *stored) {
    if (stored->op == OP_OR)
        return has_negative_constant(ARG(stored, 0));
    if (stored->op == OP_PARAM && stored->block->index > 0)
        stored = ir_source(ir_incoming(stored, stored->block->preds.items[0]));
    const Value *constant = stored->op == OP_AND ? ARG(stored, 1) : stored;
    return constant->op == OP_CONST && constant->imm < 0;
}

/* Unoptimised code masks in the narrow type, and then extends. */
static bool is_read_as_signed(const Facts *facts, const Value *load, const Use *use) {
    if (!use->param && use->user->op == OP_AND && behaves(facts->lift, BEHAVIOUR_COPIES_TO_CONVERT))
        use = use->user->uses;
    return !use->param && use->user->op == OP_SEXT && use->user->width == load->width;
}

static bool is_updated(const Value *load) {
    const Value *store = load->uses->user->use_count ? load->uses->user->uses->user : load;
    return store->op == OP_STORE && ir_same_place(store, load);
}

static int sign_vote(const Facts *facts, const Value *access) {
    if (access->op != OP_LOAD)
        return has_negative_constant(ARG(access, 1));
    if (behaves(facts->lift, BEHAVIOUR_LOADS_DECLARED_SIGN) && access->use_count)
        return (access->is_signed ? 4 : -3) * (is_updated(access) ? 3 : 1);
    if (access->is_signed)
        return 4;
    int votes = FACTS(facts, access)->demand > access->width ? -3 : 0;
    EACH_USE (use, access)
        votes += is_read_as_signed(facts, access, use) ? 4 : 0;
    return votes;
}

/* A bitfield that is read is extended from its declared type, unless that is a word or is all that matters.
 */
static uint8_t size_of_read_field(const Facts *facts, const Value *load) {
    if (load->op != OP_LOAD || !load->bit_size || !load->use_count ||
        !behaves(facts->lift, BEHAVIOUR_COPIES_TO_CONVERT))
        return 0;
    const Value *user = load->uses->user;
    if (load->form & FORM_CONVERTED)
        return 4;
    return ir_is_extension(user) ? user->width : FACTS(facts, load)->demand > 2 ? 4 : 0;
}

static Slot *new_slot(Facts *facts, const Value *value) {
    const Address *address = FACTS(facts, value)->address;
    Slot *slot = NEW(facts->arena, Slot);
    shape_in(facts, &slot->content, value->at);
    if (value->op != OP_ADD) {
        slot->width = value->width;
        slot->cls = ir_accessed_class(value);
        slot->bit_offset = value->bit_offset;
        slot->bit_size = value->bit_size;
        slot->is_volatile = value->is_volatile;
        slot->forms = value->form & FORMS_OF_PLACE;
        slot->signed_votes = sign_vote(facts, value);
        slot->field_size = size_of_read_field(facts, value);
        vary_slot(facts, value, slot);
    }
    if (!address)
        return slot;
    slot->offset = address->offset;
    slot->rank = address->term_count;
    slot->indexes_base = address->indexes_base;
    slot->prefers_rows = address->has_early_offset && slot->width < 4;
    for (int i = 0; i < slot->rank; i++)
        slot->strides[i] = address->terms[i].stride;
    return slot;
}

/* Such as 0xB8000000, which as an int would be spelled with an operator that unoptimised code shows. */
static bool is_bit_pattern(const Facts *facts, const Value *value) {
    return value->op == OP_CONST && value->cls == CLASS_I32 && value->imm < -0x100000 &&
           behaves(facts->lift, BEHAVIOUR_NEVER_COMBINES);
}

static void note_access(Facts *facts, const Value *access) {
    const Address *address = FACTS(facts, access)->address;
    Slot *slot = FACTS(facts, access)->slot = new_slot(facts, access);
    if (access->op == OP_LOAD && access->width >= 4)
        shapes_unify(facts, slot->content, shape_of(facts, access));
    else if (access->width >= 4)
        flow(facts, slot->content, ARG(access, 1), false);
    if (access->op == OP_STORE && is_bit_pattern(facts, ARG(access, 1)))
        shape_root(slot->content)->unsigned_votes++;
    if (!address)
        return;
    if (address->base->op == OP_FRAME && address->base->object->is_va_list && access->width == 4)
        shape_root(slot->content)->is_pointer = true;
    Shape *base = base_shape(facts, address);
    add_slot(facts, base, slot);
    if (address->has_linear_index && !base->step)
        base->step = access->width;
}

/* Structs that lie closer together than their size overlap, which such a compiler rules out. */
static bool would_overlap(const Facts *facts, const Shape *shape, uint32_t stride) {
    EACH (i, shape->slots)
        if (!shape->slots.items[i]->rank && shape->slots.items[i]->offset >= (int32_t)stride)
            return behaves(facts->lift, BEHAVIOUR_ALIASES_BY_TYPE);
    return false;
}

static void note_pointer(Facts *facts, const Value *addition) {
    const Address *address = FACTS(facts, addition)->address;
    Slot *slot = FACTS(facts, addition)->slot = new_slot(facts, addition);
    Shape *own = shape_of(facts, addition), *base = base_shape(facts, address);
    own->is_pointer = true;
    if (addition->uses->user->op == OP_MOVE && address->term_count) {
        slot->width = addition->uses->user->width;
        slot->cls = CLASS_I32;
    }
    if (own == base && !address->term_count) {
        base->step =
            base->step ? base->step : (uint32_t)(address->offset < 0 ? -address->offset : address->offset);
        return;
    }
    if (address->term_count == 1 && !address->offset && address->base->op != OP_FRAME) {
        slot->indexes_base = true;
        if (!would_overlap(facts, base, slot->strides[0]))
            shapes_unify(facts, base, own);
    } else if (own != base) {
        shapes_unify(facts, own, slot->content);
        own->step =
            own->step || address->term_count != 1 || slot->indexes_base ? own->step : slot->strides[0];
    }
    add_slot(facts, base, slot);
}

Shape *pointer_shape(Facts *facts, const Value *address) {
    if (!op_is(address->op, LEAF) || is_named(facts, address))
        return shape_of(facts, address);
    return ir_is_object(address) && !address->imm ? leaf_shape(facts, address) : NULL;
}

/* A compiler copies by the alignment of the object that it sees, whatever the cast says. */
static void note_move(Facts *facts, const Value *move) {
    EACH (i, move->args) {
        const Value *side = ARG(move, i);
        bool is_leaf = op_is(side->op, LEAF) && !is_named(facts, side);
        if (is_leaf && !ir_is_object(side))
            continue;
        Shape *shape = is_leaf ? leaf_shape(facts, side) : shape_of(facts, side);
        shape->is_pointer = true;
        shape->move = shape->move ? shape->move : move;
    }
}

/* The vote goes to the variable or member whose type decides the expression's. */
static void vote(Facts *facts, const Value *value, int weight) {
    while (!is_named(facts, value) && value->args.count && op_info[value->op].c_operator &&
           !op_is(value->op, SIGNED | UNSIGNED | COMPARES)) {
        if (value->args.count == 2 && value->op != OP_SHL && weight < 0)
            vote(facts, ARG(value, 1), weight);
        value = ARG(value, 0);
    }
    if (!op_is(value->op, LEAF))
        shape_of(facts, value)->unsigned_votes += weight;
}

static void note_signedness(Facts *facts, const Value *value) {
    int weight = op_is(value->op, UNSIGNED) ? 2 : -3;
    vote(facts, ARG(value, 0), weight);
    if (value->op != OP_SHR && value->op != OP_SAR)
        vote(facts, ARG(value, 1), weight);
}

/* What goes to the standard library as a pointer is one. */
static void note_library_call(Facts *facts, const Value *call) {
    const Type *type = library_function(facts->lift, call->symbol->name);
    for (int i = 0; type && i < MIN(type->params.count, call->args.count); i++)
        if (type->params.items[i]->kind == TYPE_POINTER &&
            (ARG(call, i)->op == OP_PARAM || ARG(call, i)->op == OP_LOAD || ARG(call, i)->op == OP_CALL))
            shape_of(facts, ARG(call, i))->is_pointer = true;
}

/* Its results need no common type then: two calls of an allocator give two things. */
static bool is_declared(const Facts *facts, const Symbol *callee) {
    return callee->name && map_find(facts->lift->map, callee->name);
}

static void note_value(Facts *facts, const Value *value) {
    const Variable *variable = FACTS(facts, value)->variable;
    if (ir_is_access(value))
        note_access(facts, value);
    else if (value->op == OP_MOVE || ir_is_struct(value))
        note_move(facts, value);
    else if (op_is(value->op, SIGNED | UNSIGNED))
        note_signedness(facts, value);
    else if (value->op == OP_SWITCH && value->width)
        vote(facts, ARG(value, 0), value->is_signed ? -3 : 2);
    else if (value->op == OP_COPY)
        flow(facts, shape_of(facts, value), ARG(value, 0), false);
    else if (op_is(value->op, LEAF) && variable)
        flow(facts, shape_in(facts, &FACTS(facts, variable->values.items[0])->shape, value->at), value, true);
    else if (value->op == OP_RETURN && value->args.count)
        flow(facts, facts->return_shape, ARG(value, 0), false);
    else if (value->op == OP_CALL && !value->symbol)
        shape_of(facts, ARG(value, 0))->is_code = true;
    else if (value->op == OP_CALL && !is_declared(facts, value->symbol))
        shapes_unify(facts, shape_in(facts, &facts->result_shapes[value->symbol->id], value->at),
                     shape_of(facts, value));
    if (value->op == OP_CALL && value->symbol)
        note_library_call(facts, value);
}

void find_shapes(Facts *facts) {
    const Function *function = facts->function;
    facts->symbol_shapes = NEW_ARRAY(facts->arena, Shape *, function->symbols.count);
    facts->result_shapes = NEW_ARRAY(facts->arena, Shape *, function->symbols.count);
    facts->object_shapes = NEW_ARRAY(facts->arena, Shape *, function->objects.count);
    shape_in(facts, &facts->return_shape, 0);
    EACH (i, function->symbols)
        shape_in(facts, &facts->symbol_shapes[i], UINT32_MAX)->is_code =
            is_code(facts, function->symbols.items[i]);
    EACH (i, function->objects)
        shape_in(facts, &facts->object_shapes[i], 0);
    EACH_BLOCK (block, function) {
        EACH (i, block->params)
            shape_of(facts, block->params.items[i]);
        EACH_OP (value, block)
            note_value(facts, value);
        EACH (e, block->edges) {
            const Edge *edge = &block->edges.items[e];
            EACH (i, edge->args)
                flow(facts, shape_of(facts, edge->to->params.items[i]), edge->args.items[i], false);
        }
    }
    /* Last, when it is known which sums come back to their own base. */
    EACH_OPERATION (value, function)
        if (value->op == OP_ADD && FACTS(facts, value)->address)
            note_pointer(facts, value);
}
