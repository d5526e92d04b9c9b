/* Parameters that are stack objects. In the draft such an object is filled from the registers that its words
 * came in. Here those stores go, and what reads the registers reads the object. */
#include "ir/bits.h"
#include "ssa/draft.h"

const Variation parameter_object_variation = {
    "parameter-object",
    "a stack object that starts as a copy of some parameters is one parameter, or is a local", 70, GUESS};

typedef struct {
    Lift *lift;
    const Flow *flow;
    const Arrivals *arrivals;
    Function *function;
    Block *entry;
} Binder;

/* As the layout counts it. */
static int32_t offset_of(const Binder *binder, const FrameObject *object) {
    return object->offset + binder->flow->bottom;
}

/* Where a store in the entry block goes within an object; -1 if it goes elsewhere. */
static int32_t place_in(const Value *store, const FrameObject *object) {
    const Value *base = store->op == OP_STORE ? ir_source(ARG(store, 0)) : NULL;
    return base && base->op == OP_FRAME && base->object == object ? (int32_t)(base->imm + store->imm) : -1;
}

static Value *behind_transfers(Value *value) {
    for (value = ir_source(value); value->op == OP_BITCAST;)
        value = ir_source(ARG(value, 0));
    return value;
}

/* The first store to a place, if nothing before it can have seen the place. */
static Value *first_store(const Binder *binder, const FrameObject *object, int32_t place) {
    EACH_OP (value, binder->entry) {
        if (place_in(value, object) == place)
            return value;
        if (op_is(value->op, WRITES) && value->op != OP_STORE)
            break;
    }
    return NULL;
}

static Value *load_from(const Binder *binder, Value *before, FrameObject *object, int32_t place, Class cls) {
    Value *base = ir_insert_before(before, ir_value(binder->function, OP_FRAME, CLASS_I32, NULL, NULL));
    Value *load = ir_insert_before(before, ir_value(binder->function, OP_LOAD, cls, base, NULL));
    base->object = object;
    load->imm = place;
    load->width = (uint8_t)MIN(class_size(cls), object->size);
    return load;
}

/* As late as can be, so that it needs no name. */
static Value *place_to_read(const Binder *binder, const Value *param, const FrameObject *object) {
    EACH_OP (value, binder->entry) {
        const Value *base = value->op == OP_STORE ? ir_source(ARG(value, 0)) : NULL;
        bool is_elsewhere = base && base->op == OP_FRAME && base->object != object;
        EACH (i, value->args)
            if (ir_resolve(ARG(value, i)) == param)
                return value;
        if (op_is(value->op, WRITES | ENDS) && !is_elsewhere)
            return value;
    }
    return binder->entry->last;
}

static void drop_store(const Binder *binder, const Value *param, const FrameObject *object, int32_t place) {
    Value *store = first_store(binder, object, place);
    if (store && behind_transfers(ARG(store, 1)) == param &&
        store->width == MIN(class_size(param->cls), object->size))
        ir_remove(store);
}

/* The parameters [first, end) lie in the object at these places. They leave the list. */
static void move_into(const Binder *binder, FrameObject *object, int first, int end, const int32_t *places) {
    Values *params = &binder->entry->params;
    for (int i = first; i < end; i++)
        drop_store(binder, params->items[i], object, MAX(places[i], 0));
    for (int i = end - 1; i >= first; i--) {
        Value *param = params->items[i];
        Value *load =
            load_from(binder, place_to_read(binder, param, object), object, MAX(places[i], 0), param->cls);
        load->home = param->home;
        ir_replace(param, load);
        REMOVE_AT(*params, i);
    }
}

static void become_parameter(const Binder *binder, FrameObject *object, int first, int end,
                             const int32_t *places) {
    Values *params = &binder->entry->params;
    const Value *old = params->items[first];
    Class cls = end - first == 1 ? old->cls : CLASS_I32;
    move_into(binder, object, first, end, places);
    Value *param = ir_param(binder->function, binder->entry, cls);
    param->object = object;
    param->home = old->home;
    memmove(params->items + first + 1, params->items + first,
            sizeof param * (size_t)(params->count - 1 - first));
    params->items[first] = param;
}

/* Where each parameter would lie, counted from an offset. INT32_MIN for one that has no home. */
static int32_t *homes_from(const Binder *binder, int32_t from) {
    const Convention *convention = binder->flow->convention;
    const Values *params = &binder->entry->params;
    int32_t *places = NEW_ARRAY(binder->lift->arena, int32_t, params->count), end = 0;
    EACH (i, *params) {
        const Value *param = params->items[i];
        int word = argument_word_at(binder->flow, param->home);
        int32_t offset = word >= 0                     ? argument_offset(convention, word)
                         : class_size(param->cls) == 8 ? (end + 7) & ~7
                                                       : end;
        places[i] = word >= 0 || convention->floats_take_words ? offset - from : INT32_MIN;
        end = offset + (int32_t)ir_passed_size(param);
    }
    return places;
}

static void bind_arrived(const Binder *binder, FrameObject *object, Holds holds) {
    const Values *params = &binder->entry->params;
    const int32_t *places = homes_from(binder, offset_of(binder, object));
    int first = 0;
    while (first < params->count && places[first] < -3)
        first++;
    int end = first;
    while (end < params->count && places[end] >= -3 && places[end] < (int32_t)object->size)
        end++;
    if (holds == HOLDS_UNNAMED)
        move_into(binder, object, first, end, places);
    else if (end > first)
        become_parameter(binder, object, first, end, places);
    else
        decline(binder->lift, "address inside a parameter that the prototype lays out otherwise");
}

static void bind_saved(const Binder *binder, FrameObject *object) {
    const Convention *convention = binder->flow->convention;
    const Values *params = &binder->entry->params;
    int32_t *places = NEW_ARRAY(binder->lift->arena, int32_t, params->count);
    for (int i = params->count - 1; i >= 0; i--) {
        int word = registers_find(&convention->arguments, params->items[i]->home);
        int index = registers_find(&convention->float_arguments, params->items[i]->home);
        places[i] = binder->arrivals->saved - offset_of(binder, object) +
                    (index >= 0 ? SAVED_WORDS_SIZE + 8 * index : 4 * word);
        Value *store =
            (word >= 0 || index >= 0) && places[i] >= 0 ? first_store(binder, object, places[i]) : NULL;
        bool is_named =
            word >= 0 ? word < binder->arrivals->named_words : index < binder->arrivals->named_floats;
        if (store && is_named && flow_word(binder->flow, offset_of(binder, object) + places[i])->loaded)
            decline(binder->lift, "a named parameter read from among the saved ones");
        if (store && is_named)
            ir_remove(store);
        else if (store)
            move_into(binder, object, i, i + 1, places);
    }
}

static bool is_used_beyond(const Function *function, const FrameObject *object, int32_t end) {
    EACH_OPERATION (value, function) {
        const Value *base = ir_is_access(value) ? ir_source(ARG(value, 0)) : value;
        if (base->op == OP_FRAME && base->object == object &&
            base->imm + (base == value ? 0 : value->imm) >= end)
            return true;
    }
    return false;
}

typedef struct {
    const Binder *binder;
    const FrameObject *object;
    int32_t size, words;
} Copied;

GATES(parameter_object_table, "parameter-object", Copied, copied) {
    SITE_AT(copied->binder->entry->at);
    SOUND_GATE("nothing-beyond", "the object is used past the parameters that it starts with",
               is_used_beyond(copied->binder->function, copied->object, copied->size));
    DOUBT("fills-the-object", "what follows may be padding, or the rest of a larger local",
          copied->size != (int32_t)copied->object->size);
    DOUBT("several-words", "one parameter may as well have been copied to a local", copied->words == 1);
}

/* A compiler that has no home for a parameter copies it into the frame. */
static void bind_copied(const Binder *binder, FrameObject *object) {
    const Values *params = &binder->entry->params;
    const Value *store = first_store(binder, object, 0);
    Value *param = store ? behind_transfers(ARG(store, 1)) : NULL;
    if (!param || param->op != OP_PARAM || param->replacement)
        return;
    int first = ir_param_index(param), end = first + 1;
    int32_t *places = NEW_ARRAY(binder->lift->arena, int32_t, params->count), size = store->width;
    bool splits_structs = !behaves(binder->lift, BEHAVIOUR_STRUCTS_BY_ADDRESS);
    for (; splits_structs && end < params->count && store->width == 4 && !class_is_float(param->cls);
         size += 4) {
        store = first_store(binder, object, size);
        if (!store || store->width != 4 || behind_transfers(ARG(store, 1)) != params->items[end])
            break;
        places[end++] = size;
    }
    Site site = site_over(&parameter_object_variation, binder->entry->at, 2, 0,
                          binder->flow->machine->function->size - 1);
    site.part = (uint32_t)object->id;
    if (!admits(binder->lift, &parameter_object_table, &(Copied){binder, object, size, end - first}, site))
        return;
    object->size = (uint32_t)size;
    become_parameter(binder, object, first, end, places);
}

static FrameObject *va_list_of(const Binder *binder) {
    EACH (i, binder->function->objects)
        if (binder->function->objects.items[i]->is_va_list)
            return binder->function->objects.items[i];
    FrameObject *list = ir_object(binder->function, 0, binder->arrivals->saved ? VA_SIZE : 4);
    list->is_va_list = true;
    return list;
}

/* One of the pointers that va_start sets. */
typedef struct {
    int32_t member, offset;
    Value *load;
} Cursor;

static Value *address_from(const Binder *binder, Cursor *cursor, Value *address) {
    Function *function = binder->function;
    int64_t distance = offset_of(binder, address->object) + address->imm - cursor->offset;
    if (!cursor->load)
        cursor->load = load_from(binder, binder->entry->first, va_list_of(binder), cursor->member, CLASS_I32);
    return distance
               ? ir_emit(function, address, OP_ADD, cursor->load, ir_emit_const(function, address, distance))
               : cursor->load;
}

/* PowerPC's saved registers may start inside a local, since the named ones are left out. That same address is
 * then the local's where it is passed or accessed. */
static void split_shared_address(const Binder *binder, Cursor *saved, Value *address) {
    EACH_USE (use, address) {
        bool is_base =
            !use->param && op_is(use->user->op, READS | WRITES) && use->slot == use->user->args.items;
        if (!is_base && (use->param || use->user->op != OP_CALL))
            *use->slot = address_from(binder, saved, address);
    }
}

/* What va_start has just done. */
static void drop_initial_stores(const Binder *binder, const Cursor *cursors) {
    const Values *params = &binder->entry->params;
    int counts[2] = {0};
    EACH (i, *params)
        counts[class_is_float(params->items[i]->cls)] += params->items[i]->cls == CLASS_I64 ? 2 : 1;
    for (int i = 0; i < 2 && (cursors[0].load || cursors[1].load); i++) {
        Value *count = binder->arrivals->saved ? first_store(binder, va_list_of(binder), i) : NULL;
        if (count && count->width == 1 && ir_is_const(ir_source(ARG(count, 1)), counts[i]))
            ir_remove(count);
        if (!cursors[i].load)
            continue;
        Value *load = cursors[i].load;
        drop_store(binder, load, va_list_of(binder), cursors[i].member);
        ir_replace(load, load_from(binder, place_to_read(binder, load, va_list_of(binder)),
                                   va_list_of(binder), cursors[i].member, CLASS_I32));
    }
}

static void read_through_va_list(const Binder *binder, const Layout *layout) {
    int32_t saved = binder->arrivals->saved;
    Cursor cursors[] = {{saved ? VA_STACK : 0, LAST(binder->arrivals->objects).from, NULL},
                        {VA_SAVED, saved, NULL}};
    if (saved && !behaves(binder->lift, BEHAVIOUR_BUILTIN_VA_LIST))
        decline(binder->lift, "variadic function for a compiler whose va_start is unknown");
    ir_analyse(binder->function);
    EACH_OPERATION (value, binder->function) {
        if (value->op != OP_FRAME || value->object->id >= layout->objects.count)
            continue;
        Holds holds = layout->objects.items[value->object->id].holds;
        if (holds == HOLDS_UNNAMED || holds == HOLDS_SAVED_ARGUMENTS)
            ir_replace(value, address_from(binder, &cursors[holds == HOLDS_SAVED_ARGUMENTS], value));
        else if (saved && offset_of(binder, value->object) + value->imm == saved)
            split_shared_address(binder, &cursors[1], value);
    }
    drop_initial_stores(binder, cursors);
    binder->function->is_variadic = true;
}

void bind_parameter_objects(Lift *lift, const Draft *draft, Function *function) {
    const Layout *layout = draft->layout;
    Binder binder = {lift, draft->flow, &layout->arrivals, function, function->blocks.items[0]};
    for (int i = layout->objects.count - 1; i >= 0; i--) {
        Holds holds = layout->objects.items[i].holds;
        if (holds == HOLDS_PARAMETER || holds == HOLDS_UNNAMED)
            bind_arrived(&binder, function->objects.items[i], holds);
        else if (holds == HOLDS_SAVED_ARGUMENTS)
            bind_saved(&binder, function->objects.items[i]);
        else if (holds == HOLDS_LOCAL && !draft->prototype && !layout->is_whole)
            bind_copied(&binder, function->objects.items[i]);
    }
    if (layout->arrivals.is_variadic)
        read_through_va_list(&binder, layout);
}
