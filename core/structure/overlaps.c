/* Compilers assume that accesses of different types never overlap, and the types here are made up.
 * So shapes that may well be one struct become one, and an access that really overlaps one of
 * another type is marked, to be spelled through a union. */
#include "ir/alias.h"
#include "ir/query.h"
#include "structure/facts.h"

enum { LOOK_BACK = 48 };

static bool slots_overlap(const Slot *a, const Slot *b) {
    int64_t gap = (int64_t)b->offset - a->offset;
    uint32_t stride = MAX(a->rank ? a->strides[a->rank - 1] : 0, b->rank ? b->strides[b->rank - 1] : 0);
    if (!a->width || !b->width)
        return false;
    if (!stride)
        return gap < a->width && -gap < b->width;
    gap = (gap % stride + stride) % stride;
    return gap < a->width || stride - gap < b->width;
}

static bool is_pun(const Slot *a, const Slot *b) {
    return (a->width != b->width || a->cls != b->cls) && !a->bit_size && !b->bit_size && slots_overlap(a, b);
}

static bool has_members(const Shape *shape) {
    EACH (i, shape->slots)
        if (shape->slots.items[i]->offset)
            return true;
    return false;
}

static bool is_uniform(const Shape *shape) {
    EACH (i, shape->slots)
        if (shape->slots.items[i]->width != shape->slots.items[0]->width)
            return false;
    return true;
}

static bool are_compatible(const Shape *a, const Shape *b) {
    if (a->step != b->step)
        return false;
    EACH (i, a->slots)
        EACH (j, b->slots) {
            const Slot *ours = a->slots.items[i], *theirs = b->slots.items[j];
            if (is_pun(ours, theirs) || ours->indexes_base != theirs->indexes_base)
                return false;
        }
    return true;
}

static bool is_through_pointer(const Facts *facts, const Value *access) {
    const Address *address = FACTS(facts, access)->address;
    return address && !ir_is_object(address->base);
}

/* A store of what was loaded cannot pass that load. */
static bool keeps_order_anyway(const Value *earlier, const Value *later) {
    if (earlier->op != OP_LOAD || earlier->block->loop)
        return false;
    EACH_USE (use, earlier)
        if (use->user != later)
            return false;
    return true;
}

/* Through a pointer that steps, a slot stands for one in every element. */
static Slot stepped_slot(Facts *facts, const Value *access) {
    Slot slot = *FACTS(facts, access)->slot;
    uint32_t step = access_shape(facts, access)->step;
    if (step && !slot.rank)
        slot.strides[slot.rank++] = step;
    return slot;
}

static bool may_meet(Facts *facts, const Value *earlier, const Value *later) {
    Slot first = stepped_slot(facts, earlier), second = stepped_slot(facts, later);
    return first.width == second.width && slots_overlap(&first, &second);
}

static void unify_pair(Facts *facts, const Value *earlier, const Value *later) {
    if ((earlier->op == OP_LOAD && later->op == OP_LOAD) || !is_through_pointer(facts, earlier) ||
        !is_through_pointer(facts, later) || !may_meet(facts, earlier, later) ||
        keeps_order_anyway(earlier, later))
        return;
    Shape *a = access_shape(facts, earlier), *b = access_shape(facts, later);
    if (a == b || !has_members(a) || !has_members(b))
        return;
    if (are_compatible(a, b))
        shapes_unify(facts, a, b);
    else if (is_uniform(a) && is_uniform(b))
        (a->step ? b : a)->wants_scalars = true;
}

/* A narrow load is written as the low part of a wider member, where there is one. */
static bool reads_wider_member(Facts *facts, const Value *access) {
    const Slot *slot = FACTS(facts, access)->slot;
    const Shape *shape = access_shape(facts, access);
    EACH (i, shape->slots) {
        const Slot *member = shape->slots.items[i];
        if (access->op == OP_LOAD && member->offset == slot->offset && member->width > slot->width &&
            is_pun(member, slot))
            return true;
    }
    return false;
}

static bool are_taken_apart(Facts *facts, const Value *store, const Value *other) {
    const Slot *stored = FACTS(facts, store)->slot, *slot = FACTS(facts, other)->slot;
    if (!behaves(facts->lift, BEHAVIOUR_ALIASES_BY_TYPE) &&
        (other->op == OP_STORE || stored->width == 1 || slot->width == 1))
        return false;
    return is_pun(stored, slot) || (stored->width > 1 && !stored->bit_size && slots_overlap(stored, slot) &&
                                    reads_wider_member(facts, other));
}

static void mark_pair(Facts *facts, const Value *earlier, const Value *later) {
    const Value *store = earlier->op == OP_STORE ? earlier : later, *other = store == later ? earlier : later;
    if (store->op == OP_STORE && access_shape(facts, store) == access_shape(facts, other) &&
        are_taken_apart(facts, store, other))
        FACTS(facts, store)->is_punned = FACTS(facts, other)->is_punned = true;
}

/* The pointer or object that an access's base was computed from. */
static Place origin_of(const Facts *facts, const Value *access) {
    const Value *base = FACTS(facts, access)->address->base;
    while (base->op == OP_ADD && FACTS(facts, base)->address)
        base = FACTS(facts, base)->address->base;
    return (Place){base, 0};
}

static bool is_scalar_pointer(const Shape *shape) {
    return !has_members(shape) && is_uniform(shape);
}

/* Where a pointer was computed from another, nothing says how far apart their accesses are. */
static void mark_kin(Facts *facts, const Value *earlier, const Value *later) {
    const Value *access = FACTS(facts, earlier)->address->base->op == OP_ADD ? earlier : later;
    const Value *other = access == later ? earlier : later;
    ValueFacts *derived = FACTS(facts, access), *kin = FACTS(facts, other);
    if ((earlier->op == OP_LOAD && later->op == OP_LOAD) || derived->address->base->op != OP_ADD ||
        derived->address->base == kin->address->base ||
        !places_share_base(origin_of(facts, access), origin_of(facts, other)) ||
        keeps_order_anyway(earlier, later))
        return;
    Shape *ours = access_shape(facts, access), *theirs = access_shape(facts, other);
    if (ours == theirs)
        derived->is_punned = kin->is_punned = true;
    else if (!is_scalar_pointer(ours) ||
             (derived->slot->width != kin->slot->width && derived->slot->width > 1))
        derived->also_through = theirs;
}

static void keep_locals(const Facts *facts, Values *accesses) {
    int kept = 0;
    EACH (i, *accesses)
        if (origin_of(facts, accesses->items[i]).base->op == OP_FRAME)
            accesses->items[kept++] = accesses->items[i];
    accesses->count = kept;
}

/* Only a local's value is carried across a call, so other accesses are paired only between two calls. */
static void each_near_pair(Facts *facts, void (*visit)(Facts *, const Value *, const Value *)) {
    Values recent = {0};
    int locals = 0; /* of those, from before the last call */
    EACH_BLOCK (block, facts->function)
        EACH_OP (value, block) {
            if (value->op == OP_CALL &&
                value->block == (recent.count > locals ? recent.items[locals]->block : NULL) &&
                !block->loop) {
                keep_locals(facts, &recent);
                locals = recent.count;
            }
            if (!ir_is_access(value) || !FACTS(facts, value)->address)
                continue;
            for (int i = MAX(0, recent.count - LOOK_BACK); i < recent.count; i++)
                visit(facts, recent.items[i], value);
            PUSH(facts->arena, recent, value);
        }
}

/* Whether the access to a stack object is also made through this pointer, at another type. */
static bool differs_through(const Facts *facts, const Slot *direct, FramePointer pointer) {
    const Shape *holder = shape_root(pointer.holder);
    bool by_struct = behaves(facts->lift, BEHAVIOUR_ALIASES_BY_TYPE) && has_members(holder);
    EACH (i, holder->slots) {
        Slot slot = *holder->slots.items[i];
        slot.offset += (int32_t)pointer.address->imm;
        if (!slot.width || (!holder->step && !slots_overlap(direct, &slot)))
            continue;
        const Shape *ours = shape_root(direct->content), *theirs = shape_root(slot.content);
        if (by_struct || slot.width != direct->width || slot.cls != direct->cls ||
            (ours != theirs && (ours->is_pointer || theirs->is_pointer)))
            return true;
    }
    return false;
}

static void mark_frame_access(Facts *facts, const Value *access) {
    ValueFacts *known = FACTS(facts, access);
    if (!known->address || known->address->base->op != OP_FRAME || known->slot->bit_size)
        return;
    EACH (i, facts->frame_pointers) {
        FramePointer pointer = facts->frame_pointers.items[i];
        if (pointer.address->object == known->address->base->object &&
            shape_root(pointer.holder) != access_shape(facts, access) &&
            differs_through(facts, known->slot, pointer))
            known->also_through = pointer.holder;
    }
}

void find_overlaps(Facts *facts) {
    EACH_OPERATION (value, facts->function)
        if (ir_is_access(value))
            mark_frame_access(facts, value);
    if (behaves(facts->lift, BEHAVIOUR_ALIASES_BY_TYPE)) {
        each_near_pair(facts, unify_pair);
        each_near_pair(facts, mark_pair);
        each_near_pair(facts, mark_kin);
    } else if (behaves(facts->lift, BEHAVIOUR_ALIASES_BY_WIDTH)) {
        each_near_pair(facts, mark_pair);
    }
}
