/* A local array or struct with an initialiser is copied from data that has no name. Nothing else copies such
 * data, and the copy gives the local's exact size. */
#include "ir/slots.h"
#include "raise/memory/moves.h"

const Variation initialiser = {
    "initialiser", "a copy from nameless data was a local's initialiser, or was not", 20, SPELLING};

typedef struct {
    const Function *function;
    Value *copy;
    Span to, from;
} Filling;

bool is_initial_data(Span span) {
    const Symbol *symbol = span.address->op == OP_SYMBOL ? span.address->symbol : NULL;
    return symbol && !symbol->name && !symbol->is_code && span.address->imm + span.offset == 0 &&
           (symbol->datum ? symbol->datum->scope == SCOPE_LITERAL && symbol->datum->bytes
                          : symbol->data != NULL);
}

static bool find_spans(const Lift *lift, Filling *filling) {
    const Value *copy = filling->copy, *load = copied_load(copy);
    bool is_call = ir_is_memcpy(copy) && !copy->use_count && operand(copy, 2)->op == OP_CONST;
    if (load && !behaves(lift, BEHAVIOUR_WORD_SIZED_STRUCTS)) {
        filling->to = span_of(copy);
        filling->from = span_of(load);
    } else if (is_call || copy->op == OP_MOVE) {
        filling->to = (Span){operand(copy, 0), 0, is_call ? operand(copy, 2)->imm : copy->imm};
        filling->from = (Span){operand(copy, 1), 0, filling->to.size};
    } else {
        return false;
    }
    return filling->to.address->op == OP_FRAME && filling->to.address->imm + filling->to.offset == 0 &&
           filling->to.size > 0 && is_initial_data(filling->from) &&
           filling->to.size <= filling->from.address->symbol->size;
}

static int count_uses_of_data(const Filling *filling) {
    int uses = 0;
    EACH_OPERATION (value, filling->function)
        if (value->op == OP_SYMBOL && value->symbol == filling->from.address->symbol)
            uses += value->use_count;
    return uses;
}

static bool is_used_past_copy(const Filling *filling) {
    EACH_OPERATION (address, filling->function) {
        if (address->op != OP_FRAME || address->object != filling->to.address->object)
            continue;
        EACH_USE (use, address)
            if (address->imm + (slot_accessed(use->user) ? use->user->imm : 0) >= filling->to.size)
                return true;
    }
    return false;
}

static bool is_parameter(const Filling *filling) {
    const Values *params = &filling->function->blocks.items[0]->params;
    EACH (i, *params)
        if (params->items[i]->object == filling->to.address->object)
            return true;
    return false;
}

GATES(initialiser_table, "initialiser", Filling, filling) {
    SITE_AT(filling->copy->at);
    GATE("only-use", "the data is used elsewhere too", count_uses_of_data(filling) > 1);
    GATE("fills-a-local", "the object is a parameter, is filled twice, or is smaller than the copy",
         is_parameter(filling) || filling->to.address->object->initial ||
             filling->to.address->object->size < filling->to.size);
    SOUND_GATE("whole-object", "the object is used past the end of the copy", is_used_past_copy(filling));
}

static void initialise(const Lift *lift, Function *function, const Filling *filling) {
    FrameObject *object = filling->to.address->object;
    uint32_t size = (uint32_t)filling->to.size, room = (size + 3) & ~3U;
    if (filling->copy->op == OP_STORE)
        become_move(function, filling->copy, filling->to, filling->from, (int)size);
    if (behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME) && object->size >= room + 4)
        ir_object(function, object->offset + (int32_t)room, (object->size - room) & ~3U)->is_private = true;
    object->size = size;
    object->is_private = false;
    object->initial = filling->from.address->symbol;
}

static void find_initialisers(Lift *lift, Function *function) {
    EACH_OPERATION (value, function) {
        Filling filling = {.function = function, .copy = value};
        if (op_is(value->op, WRITES) && find_spans(lift, &filling) &&
            !refuses(lift, &initialiser_table, &filling) && !varies(lift, &initialiser, value->at))
            initialise(lift, function, &filling);
    }
}

const Pass initialisers_pass = {"initialisers", "finds the stack objects that have an initialiser",
                                find_initialisers};
