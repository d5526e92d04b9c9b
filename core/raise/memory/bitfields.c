/* Finds bitfields: a read that shifts a field out of its unit, and a store that
 * puts back what it loaded with some bits replaced. */
#include "ir/alias.h"
#include "ir/lift.h"
#include "ir/liveness.h"
#include "raise/common/pattern.h"
#include "raise/memory/declared_accesses.h"

const Variation bitfield = {
    "bitfield", "masks and shifts on a stored value were a bitfield, or were written out", 28, SPELLING};

enum { MOST_FIELDS = 12 };

/* One field's assignment: the bits, their new value or NULL for `constant`, and its last operation. */
typedef struct {
    uint32_t mask;
    Value *value;
    uint32_t constant;
    Value *place;
    bool is_in_place; /* the value has its bits where the field does, not from bit 0 */
} Insert;

typedef struct {
    Function *function;
    Value *store;
    Value *old; /* the access that gave the unit's earlier value */
    Insert inserts[MOST_FIELDS];
    int count;
    bool is_evident, is_unoptimised;
    bool is_mapped; /* the map says what lies there */
} Update;

static uint32_t lowest_run(uint32_t bits) {
    return bits & ~(bits + (bits & -bits));
}

static Value *earlier_access(const Update *update, Value *value) {
    const Value *store = update->store;
    if (value->op == OP_LOAD)
        return ir_same_place(value, store) && !value->is_volatile ? value : NULL;
    EACH_USE (use, value) {
        Value *user = use->user;
        if (!use->param && user->op == OP_STORE && user != store && user->block == store->block &&
            user->position < store->position && ARG(user, 1) == value && ir_same_place(user, store))
            return user;
    }
    return NULL;
}

static bool add_runs(Update *update, uint32_t bits, bool are_set, Value *place) {
    for (; bits; bits &= ~lowest_run(bits)) {
        if (update->count == MOST_FIELDS)
            return false;
        update->inserts[update->count++] =
            (Insert){lowest_run(bits), NULL, are_set ? lowest_run(bits) : 0, place, false};
    }
    return true;
}

/* Takes the value that `shifted` puts into the field, if it sets no other bit of the unit. */
static bool take_value(Insert *insert, Value *shifted, uint32_t unit, bool is_unoptimised) {
    int32_t count = 0, kept = 0;
    uint32_t mask = insert->mask;
    int low = __builtin_ctz(mask);
    if (ir_possible_bits(shifted) & unit & ~mask)
        return false;
    bool is_masked = ir_is_op_const(shifted, OP_AND, &kept) && ((uint32_t)kept & mask) == mask && low;
    insert->value = is_masked ? ARG(shifted, 0) : shifted;
    insert->is_in_place = low && !(ir_is_op_const(insert->value, OP_SHL, &count) && count == low);
    Value *value = low && !insert->is_in_place ? ARG(insert->value, 0) : insert->value;
    bool is_cut =
        !insert->is_in_place && ir_is_op_const(value, OP_AND, &kept) && (uint32_t)kept == mask >> low;
    insert->value = is_cut ? ARG(value, 0) : value;
    if (is_unoptimised && !insert->is_in_place && ir_is_op_const(value, OP_SHR, &count) &&
        count == 32 - __builtin_popcount(mask) && ir_is_op_const(ARG(value, 0), OP_SHL, &kept) &&
        kept == count)
        insert->value = ARG(ARG(value, 0), 0);
    return true;
}

/* The value with the field's bits from bit 0. A load comes down as a field of its own. */
static Value *brought_to_bottom(Function *function, const Insert *insert, Value *place) {
    int32_t count = 0, low = __builtin_ctz(insert->mask), above = __builtin_clz(insert->mask);
    Value *value = insert->value;
    if (!insert->is_in_place)
        return value;
    if (ir_is_op_const(value, OP_SHL, &count) && count > low)
        return emit_with_constant(function, place, OP_SHL, ARG(value, 0), count - low);
    if (ir_is_op_const(value, OP_SHR, &count) && count > 0 && count + low < 32)
        return emit_with_constant(function, place, OP_SHR, ARG(value, 0), count + low);
    if (value->op == OP_LOAD && above) {
        value = emit_with_constant(function, place, OP_SHL, value, above);
        low += above;
    }
    return emit_with_constant(function, place, OP_SHR, value, low);
}

static bool read_chain(Update *update, Value *value, int depth);

static bool read_or(Update *update, Value *value, Value *added) {
    uint32_t unit = low_mask(update->store->width * 8), bits = (uint32_t)added->imm & unit;
    Insert *cleared = update->count ? &update->inserts[update->count - 1] : NULL;
    bool fills = cleared && cleared->place->op == OP_AND;
    if (added->op == OP_CONST && !(fills && !(bits & ~cleared->mask))) {
        update->is_evident |=
            value->home == ARG(value, 0)->home && update->store->width == 1 && lowest_run(bits) == bits;
        return bits != unit && add_runs(update, bits, true, value);
    }
    if (!fills)
        return false;
    cleared->place = value;
    cleared->constant = bits;
    return added->op == OP_CONST || take_value(cleared, added, unit, update->is_unoptimised);
}

static bool read_chain(Update *update, Value *value, int depth) {
    uint32_t unit = low_mask(update->store->width * 8);
    int32_t kept = 0;
    update->old = depth ? earlier_access(update, value) : NULL;
    if (update->old || value->block != update->store->block || depth > 2 * MOST_FIELDS)
        return update->old;
    if (ir_is_op_const(value, OP_AND, &kept)) {
        /* A mask written in the source is cut down to the unit's width. */
        update->is_evident |= ((uint32_t)kept & ~unit) != 0;
        return ((uint32_t)kept & unit) && read_chain(update, ARG(value, 0), depth + 1) &&
               add_runs(update, ~(uint32_t)kept & unit, false, value);
    }
    for (int side = 0; side < 2 && value->op == OP_OR; side++) {
        Update attempt = *update;
        if (read_chain(&attempt, ARG(value, side), depth + 1) &&
            read_or(&attempt, value, ARG(value, !side))) {
            *update = attempt;
            return true;
        }
    }
    return false;
}

/* A compiler may reach a bitfield by narrower accesses, which a hardware register would notice. */
static bool is_hardware(const Value *access) {
    Place place = ir_place(access);
    return access->is_volatile || !place.base || place.offset >= 0x1000000;
}

GATES(bitfield_table, "bitfield-store", Update, update) {
    SITE_AT(update->store->at);
    SOUND_GATE("plain-memory", "a device would notice a narrower access", is_hardware(update->store));
    SOUND_GATE("unit-is-unchanged",
               "the store would also undo a write made since the load, which a bitfield store does not",
               ir_clobbered_between(update->function, update->old, update->store, update->store));
}

/* Each field is stored where its value was complete, unless that would pass another access. */
static void split_store(const Update *update) {
    Function *function = update->function;
    Value *store = update->store, *places[MOST_FIELDS];
    for (int i = 0; i < update->count; i++) {
        Value *last = update->inserts[i].place;
        bool address_is_later =
            ARG(store, 0)->block == store->block && ARG(store, 0)->position > last->position;
        bool overtakes = false;
        for (int j = 0; j < i; j++)
            overtakes |= places[j] == store && (update->inserts[j].mask & update->inserts[i].mask);
        places[i] = address_is_later || overtakes || ir_flagged_between(function, last, store, READS | WRITES)
                        ? store
                        : last->next;
    }
    for (int i = 0; i < update->count; i++) {
        const Insert *insert = &update->inserts[i];
        Value *field = ir_clone(function, store);
        field->bit_offset = (uint8_t)__builtin_ctz(insert->mask);
        field->bit_size = (uint8_t)__builtin_popcount(insert->mask);
        ARG(field, 1) = insert->value
                            ? brought_to_bottom(function, insert, places[i])
                            : ir_emit_const(function, places[i], insert->constant >> field->bit_offset);
        ir_insert_before(places[i], field)->at = insert->place->at;
    }
    ir_remove(store);
}

/* Cuts the constants at the borders of the map's fields. False unless each insert is then just one. */
static bool follow_map(Update *update, const Leaves *leaves) {
    Update cut = *update;
    cut.count = 0;
    for (int i = 0; i < update->count; i++)
        for (Insert rest = update->inserts[i]; rest.mask;) {
            uint32_t field = declared_field_mask(leaves, rest.mask);
            if (!field || (rest.value && field != rest.mask) || cut.count == MOST_FIELDS)
                return false;
            cut.inserts[cut.count++] =
                (Insert){field, rest.value, rest.constant & field, rest.place, rest.is_in_place};
            rest.mask &= ~field;
        }
    *update = cut;
    return true;
}

/* The assignment before it to the same unit counts too. */
static bool shows_fields(const Update *update, int depth) {
    Value *old = update->old;
    Update earlier = {.function = update->function, .store = old};
    /* A small struct on the stack is written a word at a time, whatever its members are. */
    const Value *base = old->width == 4 && ir_is_access(old) ? ir_place(old).base : NULL;
    if (update->is_evident || (base && base->op == OP_FRAME))
        return true;
    return depth < MOST_FIELDS && old->op == OP_STORE && read_chain(&earlier, ARG(old, 1), 0) &&
           earlier.count && shows_fields(&earlier, depth + 1);
}

GATES(likely_bitfield_table, "likely-bitfield", Update, update) {
    SITE_AT(update->store->at);
    DOUBT("one-address", "the address is worked out twice, as for masks that are written out",
          behaves(lift, BEHAVIOUR_MASKS_MEMBER_STORES) &&
              (ARG(update->old, 0) != ARG(update->store, 0) || (update->store->form & FORM_MEMBER)));
    DOUBT(
        "shows-fields", "masks that are written out would look the same",
        !behaves(lift, BEHAVIOUR_MASKS_MEMBER_STORES) &&
            (update->is_mapped || !behaves(lift, BEHAVIOUR_WIDE_BITFIELD_MASKS) || !shows_fields(update, 0)));
}

static void raise_store(Lift *lift, Function *function, const Pointees *pointees, Value *store) {
    Update update = {
        .function = function, .store = store, .is_unoptimised = behaves(lift, BEHAVIOUR_NEVER_COMBINES)};
    Leaves leaves = accessed_leaves(pointees, store);
    update.is_mapped = leaves.count;
    if (store->width > 4 || store->bit_size || ARG(store, 1)->cls != CLASS_I32 ||
        !read_chain(&update, ARG(store, 1), 0) || !update.count || refuses(lift, &bitfield_table, &update))
        return;
    if (follow_map(&update, &leaves)) {
        if (!varies(lift, &no_bitfield, store->at))
            split_store(&update);
        return;
    }
    if (admits(lift, &likely_bitfield_table, &update,
               site_over(&bitfield, store->at, 2, update.old->at, store->at)))
        split_store(&update);
}

/* Bits of a load that two shifts take out. */
typedef struct {
    const Pointees *pointees;
    const Value *load;
    int low, size;
    bool shifts_whole_bytes;
    int scale; /* a field at bit 0 may come down only part of the way */
} Extraction;

GATES(bitfield_read_table, "bitfield-read", Extraction, bits) {
    SITE_AT(bits->load->at);
    SOUND_GATE("plain-memory", "a device would notice a narrower access", is_hardware(bits->load));
    GATE("not-a-conversion", "the shifts are those of a cast",
         bits->shifts_whole_bytes && (bits->low + bits->size == bits->load->width * 8 || !bits->low));
    GATE("member", "a bitfield is never reached by a pointer's own step",
         bits->load->form & FORM_POINTER_STEP);
    GATE("only-use", "the unit is needed whole as well",
         bits->load->use_count > 1 && !behaves(lift, BEHAVIOUR_WIDE_BITFIELD_MASKS));
    GATE("undeclared", "the map says what lies there", accessed_leaves(bits->pointees, bits->load).count);
}

/* The field becomes a load of its own. That stands where the unit was loaded, or at the first shift if the
 * unit serves several reads. */
static void become_field(Function *function, Value *value, Value *load, Value *first_shift, Extraction bits) {
    bool is_read_again = load->use_count > 1 && !ir_clobbered_between(function, load, first_shift, load);
    Value *field = ir_insert_before(is_read_again ? first_shift : load, ir_clone(function, load));
    field->bit_offset = (uint8_t)bits.low;
    field->bit_size = (uint8_t)bits.size;
    field->is_signed = value->op == OP_SAR;
    field->home = value->home;
    if (bits.scale)
        become_with_constant(function, value, OP_SHL, field, bits.scale);
    else
        give_way(function, value, field);
}

static void raise_read(Lift *lift, Function *function, const Pointees *pointees, Value *value) {
    int32_t down = 0, up = 0;
    if (!ir_is_shift_down(value, &down) || !ir_is_op_const(ARG(value, 0), OP_SHL, &up))
        return;
    Value *load = ARG(ARG(value, 0), 0);
    int size = 32 - MAX(up, down), low = MAX(down - up, 0);
    if (load->op != OP_LOAD || load->bit_size || up <= 0 || down <= 0 || size <= 0 ||
        low + size > load->width * 8)
        return;
    Extraction bits = {pointees,         load, low, size, up == 16 || up == 24 || down == 16 || down == 24,
                       MAX(up - down, 0)};
    /* Only an optimiser merges a cast with a shift. */
    bits.shifts_whole_bytes &= up == down || !behaves(lift, BEHAVIOUR_COPIES_TO_CONVERT);
    if (refuses(lift, &bitfield_read_table, &bits) || varies(lift, &bitfield, value->at))
        return;
    become_field(function, value, load, ARG(value, 0), bits);
}

static bool is_same_unit(const Value *a, const Value *b) {
    return a->width == b->width && places_share_base(ir_place(a), ir_place(b)) &&
           ir_place(a).offset == ir_place(b).offset;
}

/* After a constant went into one field, the compiler knows those bits when it stores the rest of the unit. */
static void raise_rest(Lift *lift, Function *function, Value *field) {
    Value *store = ir_next_with(field, WRITES | ENDS);
    uint32_t unit = low_mask(field->width * 8), known = low_mask(field->bit_size) << field->bit_offset;
    Insert rest = {.mask = unit & ~known};
    if (store->op != OP_STORE || store->bit_size || !is_same_unit(store, field) ||
        ARG(field, 1)->op != OP_CONST || !rest.mask || lowest_run(rest.mask) != rest.mask)
        return;
    Value *whole = ARG(store, 1);
    uint32_t bits = (uint32_t)ARG(field, 1)->imm << field->bit_offset & known;
    if ((whole->op == OP_CONST ? ((uint32_t)whole->imm & known) != bits
                               : bits || !take_value(&rest, whole, unit, false)) ||
        refuses(lift, &bitfield_table, &(Update){function, store, .old = field}) ||
        varies(lift, &bitfield, store->at))
        return;
    store->bit_offset = (uint8_t)__builtin_ctz(rest.mask);
    store->bit_size = (uint8_t)__builtin_popcount(rest.mask);
    ARG(store, 1) = rest.value
                        ? brought_to_bottom(function, &rest, store)
                        : ir_emit_const(function, store, ((uint32_t)whole->imm & unit) >> store->bit_offset);
}

static bool has_field_at(const Values *fields, const Value *load) {
    EACH (i, *fields)
        if (is_same_unit(fields->items[i], load))
            return true;
    return false;
}

typedef struct {
    const Values *fields;
    const Value *load;
} TopField;

GATES(top_field_table, "top-field", TopField, top) {
    SITE_AT(top->load->at);
    SOUND_GATE("plain-memory", "a device would notice a narrower access", is_hardware(top->load));
    DOUBT("has-neighbour", "no other field of the unit is read", !has_field_at(top->fields, top->load));
}

/* The top field of a unit needs one shift only, so it shows by its neighbours. */
static void raise_top_field(Lift *lift, Function *function, const Values *fields, Value *value) {
    int32_t down = 0;
    Value *load = ARG(value, 0);
    if (!ir_is_op_const(value, OP_SHR, &down) || load->bit_size || load->cls != CLASS_I32 || down <= 0 ||
        down >= load->width * 8 || (load->is_signed && load->width < 4) ||
        !admits(lift, &top_field_table, &(TopField){fields, load}, site_at(&bitfield, value->at)))
        return;
    become_field(function, value, load, value, (Extraction){.low = down, .size = load->width * 8 - down});
}

static void raise_top_fields(Lift *lift, Function *function, const Pointees *pointees) {
    Values fields = {0};
    EACH_OPERATION (value, function)
        if (value->bit_size)
            PUSH(lift->arena, fields, value);
    for (int i = 0; i < function->blocks.count && fields.count; i++)
        EACH_OP (value, function->blocks.items[i])
            if (value->op == OP_SHR && ARG(value, 0)->op == OP_LOAD &&
                !accessed_leaves(pointees, ARG(value, 0)).count)
                raise_top_field(lift, function, &fields, value);
}

typedef struct {
    const Function *function;
    const Value *store, *shift;
} StoredUnit;

GATES(stored_unit_table, "stored-unit", StoredUnit, site) {
    SITE_AT(site->shift->at);
    SOUND_GATE("plain-memory", "a device would notice the read", is_hardware(site->store));
    SOUND_GATE("unit-is-unchanged", "something may write the unit before the field is taken",
               ir_clobbered_between(site->function, site->store, site->shift, site->store));
}

/* A field that is read just after its unit was stored comes out of the register. */
static void read_stored_unit(Lift *lift, Function *function, const Value *store) {
    const Value *unit = ARG(store, 1);
    int32_t up = 0;
    if ((unit->op != OP_OR && unit->op != OP_AND) || unit->cls != CLASS_I32 || store->bit_size)
        return;
    EACH_USE (use, unit) {
        Value *shift = use->user;
        bool takes_field =
            ir_is_op_const(shift, OP_SHL, &up)
                ? up >= 32 - store->width * 8 && (up % 8 || store->width == 4)
                : shift->op == OP_SHR && !(ir_possible_bits(unit) & ~low_mask(store->width * 8));
        if (use->param || !takes_field || use->slot != &ARG(shift, 0) || shift->position < store->position ||
            !ir_dominates(store->block, shift->block) ||
            refuses(lift, &stored_unit_table, &(StoredUnit){function, store, shift}) ||
            varies(lift, &bitfield, shift->at))
            continue;
        Value *load = ir_insert_before(shift, ir_value(function, OP_LOAD, CLASS_I32, ARG(store, 0), NULL));
        load->imm = store->imm;
        load->width = store->width;
        *use->slot = load;
    }
}

static void raise_bitfields(Lift *lift, Function *function) {
    for (int i = 0; i < function->blocks.count && behaves(lift, BEHAVIOUR_WIDE_BITFIELD_MASKS); i++)
        EACH_OP (value, function->blocks.items[i])
            if (value->op == OP_STORE)
                read_stored_unit(lift, function, value);
    ir_analyse_if_changed(function);
    Pointees pointees = pointees_of(lift, function);
    EACH_BLOCK (block, function) {
        Values stores = {0};
        EACH_OP (value, block)
            if (value->op == OP_STORE)
                PUSH(lift->arena, stores, value);
        /* Last first: a store may build on the value of an earlier one. */
        for (int i = stores.count - 1; i >= 0; i--)
            raise_store(lift, function, &pointees, stores.items[i]);
        EACH_OP (value, block)
            if (value->op == OP_STORE && value->bit_size && behaves(lift, BEHAVIOUR_WIDE_BITFIELD_MASKS))
                raise_rest(lift, function, value);
    }
    /* A unit that was loaded to read a field and to store one now serves the read alone. */
    ir_analyse_if_changed(function);
    EACH_OPERATION (value, function)
        raise_read(lift, function, &pointees, value);
    if (behaves(lift, BEHAVIOUR_WIDE_BITFIELD_MASKS))
        raise_top_fields(lift, function, &pointees);
}

const Pass bitfields_pass = {"bitfields", "turns masks and shifts on stored values into bitfields",
                             raise_bitfields};
