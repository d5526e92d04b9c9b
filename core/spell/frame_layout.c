/* IDO gives every local a place in the frame, downwards in the order of declaration, and puts its own
 * temporaries under them. The places of some locals show in the code. The others are declared where there is
 * room between those, and unused ones fill what is left. */
#include "structure/tree.h"

const Variation frame_padding = {
    "frame-padding", "the room under the locals was an unused local's, or the compiler's own", 80, SPELLING};
const Variation object_tail = {"object-tail", "the unused end of a stack array belongs to other locals", 80,
                               GUESS};

typedef struct {
    Unit *unit;
    Names placed, free; /* the latter show no place, and wait for one */
    int32_t cursor;
} Frame;

static int32_t offset_of(const Name *local) {
    return local->spill - HOME_STACK;
}

static int32_t alignment_of(const Type *type) {
    return type->kind == TYPE_ARRAY || type->record ? 4 : (int32_t)type->size;
}

static int32_t place_for(const Frame *frame, const Type *type) {
    return (frame->cursor - (int32_t)type->size) & -alignment_of(type);
}

static void place(Frame *frame, Name *local) {
    frame->cursor = place_for(frame, local->type);
    PUSH(frame->unit->arena, frame->placed, local);
}

static void place_free(Frame *frame, int32_t floor) {
    for (int i = 0; i < frame->free.count;) {
        if (place_for(frame, frame->free.items[i]->type) < floor) {
            i++;
            continue;
        }
        place(frame, frame->free.items[i]);
        REMOVE_AT(frame->free, i);
    }
}

static void pad_down_to(Frame *frame, int32_t floor) {
    int32_t gap = frame->cursor - floor, words = ((frame->cursor & ~3) - floor) / 4;
    const Type *type = words > 1 ? type_array(frame->unit->arena, type_int(4, true), (uint32_t)words)
                                 : type_int(words == 1                  ? 4
                                            : gap > 1 && floor % 2 == 0 ? 2
                                                                        : 1,
                                            true);
    Names locals = frame->unit->locals;
    Name *unused = unit_name(frame->unit, NAME_LOCAL, type);
    frame->unit->locals = locals;
    unused->has_slot = true;
    place(frame, unused);
}

/* How far into an array the code names an element. */
typedef struct {
    const Name *array;
    int64_t *length;
} Reach;

static bool note_element(const Expr *expr, const void *context) {
    const Reach *reach = context;
    if (expr->kind == EXPR_INDEX && is_mention(expr->a, reach->array) && expr->b->kind == EXPR_INT)
        *reach->length = MAX(*reach->length, expr->b->value + 1);
    return false;
}

typedef struct {
    Arena *arena;
    Name *array;
} Scalar;

/* Operands come first, so `a[0]` has become `(&a)[0]` when its turn comes. */
static Expr *as_scalar(Expr *expr, void *context) {
    const Scalar *scalar = context;
    if (is_mention(expr, scalar->array))
        return expr_address(scalar->arena, expr_name(scalar->arena, scalar->array));
    bool is_first = expr->kind == EXPR_DEREF || (expr->kind == EXPR_INDEX && expr_is_int(expr->b, 0));
    if (!is_first || expr->a->kind != EXPR_ADDRESS || !is_mention(expr->a->a, scalar->array))
        return expr;
    Expr *name = expr_copy(scalar->arena, expr->a->a);
    name->access = expr->access;
    return name;
}

static bool is_address_of(const Expr *expr, const void *name) {
    return expr->kind == EXPR_ADDRESS && is_mention(expr->a, name);
}

static void make_scalar(const Unit *unit, Name *array) {
    if (array->type->target->kind >= TYPE_ARRAY || stmts_count(unit->body, is_address_of, array))
        return;
    array->type = array->type->target;
    stmts_rewrite(unit->arena, unit->body, as_scalar, &(Scalar){unit->arena, array});
}

/* An array is taken to run up to whatever lies over it, and so may have swallowed the places of others. */
static void shorten(const Frame *frame, Name *array, int32_t *surplus) {
    int64_t length = 1;
    stmts_count(frame->unit->body, note_element, &(Reach){array, &length});
    int32_t size = (int32_t)array->type->target->size,
            spare = (int32_t)(array->type->length - length) * size & ~3;
    int32_t taken = MIN(MAX(spare, 0), *surplus);
    if (taken % size)
        return;
    array->type =
        type_array(frame->unit->arena, array->type->target, array->type->length - (uint32_t)(taken / size));
    *surplus -= taken;
    if (taken && array->type->length == 1 && !array->initialiser)
        make_scalar(frame->unit, array);
}

static void sort_downwards(Names *locals) {
    for (int i = 1; i < locals->count; i++)
        for (int j = i; j && locals->items[j - 1]->spill < locals->items[j]->spill; j--) {
            Name *lower = locals->items[j - 1];
            locals->items[j - 1] = locals->items[j];
            locals->items[j] = lower;
        }
}

static int choose_frame(Lift *lift, const Variation *variation, int options) {
    return choose(lift, (Site){.variation = variation, .options = options, .to = 16});
}

/* IDO reserves room for temporaries that it never stores, so only one that it did store shows where the
 * locals end. The frame is a multiple of 8 bytes. */
static void pad_rest(Lift *lift, Frame *frame, int32_t floor) {
    int32_t room = frame->cursor - floor;
    if (frame->unit->temporaries_end) {
        if (room >= 4 && !choose_frame(lift, &frame_padding, 2))
            pad_down_to(frame, floor);
        return;
    }
    int option = choose_frame(lift, &frame_padding, MIN(room / 8, 3) + 1);
    if (option)
        pad_down_to(frame, floor + 8 * (option - 1));
}

static void make_room(Lift *lift, const Frame *frame, const Names *fixed, int32_t floor) {
    int32_t surplus = floor - frame->unit->frame_size;
    bool has_array = false, is_guessed = false;
    EACH (i, frame->free)
        surplus += (int32_t)frame->free.items[i]->type->size;
    EACH (i, *fixed) {
        surplus += (int32_t)fixed->items[i]->type->size;
        is_guessed |= fixed->items[i]->is_cut;
        has_array |= fixed->items[i]->type->kind == TYPE_ARRAY;
    }
    surplus = (surplus + 3) & ~3;
    if (surplus > 0 && has_array && is_guessed != choose_frame(lift, &object_tail, 2))
        EACH (i, *fixed)
            if (fixed->items[i]->type->kind == TYPE_ARRAY)
                shorten(frame, fixed->items[i], &surplus);
}

static void lay_out_frame(Lift *lift, Unit *unit) {
    Frame frame = {.unit = unit, .cursor = unit->frame_size};
    Names fixed = {0};
    bool counts_all = unit->temporaries_end > 0;
    if (!behaves(lift, BEHAVIOUR_RESERVES_SLOTS))
        return;
    const int *mentions = count_mentions(unit);
    EACH (i, unit->locals) {
        Name *local = unit->locals.items[i];
        if (!mentions[local->id] || local == unit->va_list)
            continue;
        counts_all |= local->is_addressed;
        if (local->spill && offset_of(local) < unit->frame_size)
            PUSH(unit->arena, fixed, local);
        else
            PUSH(unit->arena, frame.free, local);
    }
    frame.cursor -= unit->va_list ? 4 : 0;
    int32_t floor = unit->temporaries_end ? unit->temporaries_end : (unit->saves_end + 7) & ~7;
    sort_downwards(&fixed);
    make_room(lift, &frame, &fixed, floor);
    EACH (i, fixed) {
        Name *local = fixed.items[i];
        int32_t end = offset_of(local) + (int32_t)local->type->size;
        place_free(&frame, end);
        while (place_for(&frame, local->type) > offset_of(local) && frame.cursor > end)
            pad_down_to(&frame, end);
        place(&frame, local);
    }
    place_free(&frame, INT32_MIN);
    if (counts_all)
        pad_rest(lift, &frame, floor);
    unit->locals = frame.placed;
}

const Respelling frame_layout_respelling = {
    "frame-layout", "declares the locals so that each gets its place in the frame", lay_out_frame};
