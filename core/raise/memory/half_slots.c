/* Two narrow variables that are kept in one word of the frame are lifted as an array, since a word is the
 * least that can be a variable. This makes a variable of each element of an array whose address is never
 * taken. */
#include "ir/lift.h"
#include "ir/slots.h"
#include "raise/common/pattern.h"

const Variation half_slots = {
    "half-slots", "narrow values that share a word of the frame were locals, or an array", 30, SPELLING};

enum { MOST_BYTES = 16 };

typedef struct {
    const Function *function;
    const FrameObject *object;
    uint8_t *widths; /* by byte */
    bool is_volatile;
} Slot;

static int64_t offset_of(const Value *access) {
    return ARG(access, 0)->imm + access->imm;
}

/* Notes the width of the cell that each byte is in. False unless every access is to one whole cell. */
static bool note_cell(const Value *access, const FrameObject *object, uint8_t *widths) {
    int64_t offset = offset_of(access);
    if (access->width > 2 || offset < 0 || offset + access->width > object->size || offset % access->width)
        return false;
    for (int i = 0; i < access->width; i++) {
        if (widths[offset + i] && widths[offset + i] != access->width)
            return false;
        widths[offset + i] = access->width;
    }
    return true;
}

static bool find_cells(Slot *slot) {
    const FrameObject *object = slot->object;
    bool is_read = false;
    EACH_OPERATION (address, slot->function)
        for (const Use *use = address->op == OP_FRAME && address->object == object ? address->uses : NULL;
             use; use = use->next) {
            if (!ir_is_access_through(use) || !note_cell(use->user, object, slot->widths))
                return false;
            is_read |= use->user->op == OP_LOAD;
            slot->is_volatile |= use->user->is_volatile;
        }
    return is_read;
}

/* Returns what the cell holds afterwards. */
static Value *replace_access(Function *function, Value *access, Value *held) {
    if (access->op == OP_LOAD) {
        become_extension(function, access, held, access->width, access->is_signed);
        return held;
    }
    Value *kept = ir_emit(function, access, OP_COPY, ARG(access, 1), NULL);
    kept->home = kept->spill = HOME_STACK + ((ARG(access, 0)->object->offset + (int)offset_of(access)));
    kept->spill_width = access->width;
    ir_remove(access);
    return kept;
}

/* Every block takes the cell's value as a parameter, and the next analysis drops those that need not. */
static void promote(Function *function, const FrameObject *object, int64_t offset) {
    EACH_BLOCK (block, function) {
        Value *held = block->index ? ir_param(function, block, CLASS_I32)
                                   : emit_as(function, block->first, OP_UNDEF, CLASS_I32, NULL, NULL);
        EACH_OP (value, block)
            if (slot_accessed(value) == object && offset_of(value) == offset)
                held = replace_access(function, value, held);
        EACH (e, block->edges)
            PUSH(function->arena, block->edges.items[e].args, held);
    }
    ir_analyse(function);
}

/* Asked ahead of the search for cells, which a large object would make long. */
GATES(small_object_table, "half-slots-object", FrameObject, object) {
    SITE_AT(0);
    GATE("small", "so many narrow values in a row are an array", object->size > MOST_BYTES);
}

GATES(half_slots_table, "half-slots", Slot, slot) {
    SITE_AT(slot->function->blocks.items[0]->at);
    SOUND_GATE("not-volatile", "its accesses must stay", slot->is_volatile);
    SOUND_GATE("a-local", "the caller has filled it", slot->object->offset >= slot->function->frame_size);
}

static void promote_halves(Lift *lift, Function *function) {
    for (int i = 0; i < function->objects.count && behaves(lift, BEHAVIOUR_RESERVES_SLOTS); i++) {
        const FrameObject *object = function->objects.items[i];
        if (refuses(lift, &small_object_table, object))
            continue;
        Slot slot = {function, object, NEW_ARRAY(lift->arena, uint8_t, object->size), object->is_volatile};
        Site site = {&half_slots, 0, (uint32_t)object->offset, 2, 0, 0, LAST(function->blocks)->last->at};
        if (!find_cells(&slot) || refuses(lift, &half_slots_table, &slot) || choose(lift, site))
            continue;
        for (uint32_t offset = 0; offset < object->size; offset += MAX(slot.widths[offset], 1))
            if (slot.widths[offset])
                promote(function, object, offset);
    }
}

const Pass half_slots_pass = {
    "half-slots", "makes variables of the narrow values that share a word of the frame", promote_halves};
