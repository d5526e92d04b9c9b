/* Cuts the frame of a compiler that gives every local a slot into those locals. Each stays in memory, so a
 * load is a mention of it and a store is an assignment. What nothing uses becomes an object too, since
 * the others keep their places only if it is declared. */
#include "ir/bits.h"
#include "ir/lift.h"
#include "ir/slots.h"

const Variation slot_members = {
    "slot-members", "the slots above one whose address is taken are its members, or are locals", 45, GUESS};

const Variation unused_locals = {
    "unused-locals", "the unused slots under the locals are the compiler's own, or are more locals", 70,
    SPELLING};

enum { SPLIT_BY_EVIDENCE, SPLIT_ALL, SPLIT_NONE, SPLIT_COUNT };

/* One use of a frame address: a load or store of `width` bytes, or with no width, an escape. */
typedef struct {
    Value *user;
    Value **slot;
    int32_t offset;
    uint32_t width;
    uint32_t reach; /* of the base of an array or a struct, which has no slot: how far it is known to go */
} Mention;

typedef struct {
    Lift *lift;
    Function *function;
    FrameObject locals, incoming;
    VEC(Mention) mentions; /* by offset, then the widest first, then in order */
} Cutter;

/* Mentions [first, end) lie in the bytes [from, to). */
typedef struct {
    int first, end;
    int32_t from, to;
    bool escapes;
} Piece;

/* An index that is added to the stack pointer itself leaves the array's offset to the access. */
static int32_t take_displacement(const Value *address, const Value *sum) {
    int64_t lowest = INT32_MAX;
    if (address->home != HOME_NONE || address->object->offset + address->imm || sum->op != OP_ADD)
        return 0;
    EACH_USE (use, sum)
        lowest = MIN(lowest, ir_is_access_through(use) ? use->user->imm : 0);
    EACH_USE (use, sum)
        use->user->imm -= lowest;
    return (int32_t)lowest;
}

static bool follows_transfer(const Value *address) {
    for (const Value *earlier = address->previous; earlier && earlier->at == address->at;
         earlier = earlier->previous)
        if (op_is(earlier->op, READS | WRITES))
            return true;
    return false;
}

/* How many bytes are known to lie at an address. */
static uint32_t reach_of(const Value *address) {
    uint32_t reach = 1;
    EACH_USE (use, address)
        if (ir_is_access_through(use) && use->user->imm >= 0)
            reach = MAX(reach, (uint32_t)use->user->imm + use->user->width);
    return reach;
}

static void add_base(Cutter *cutter, Value *access, int32_t offset, uint32_t reach) {
    PUSH(cutter->lift->arena, cutter->mentions, (Mention){access, NULL, offset, 0, reach});
}

static void add_mentions(Cutter *cutter, const Value *address) {
    int32_t offset = address->object->offset + (int32_t)address->imm, step = 0;
    EACH_USE (use, address) {
        Value *user = use->user;
        Mention mention = {user, use->slot, offset, 0, 0};
        if (ir_is_access_through(use)) {
            mention.offset += (int32_t)user->imm;
            mention.width = user->width;
            if (user->form & FORM_ELEMENT || (user->imm > 0 && address->home != HOME_NONE))
                add_base(cutter, user, offset, (uint32_t)user->imm + user->width);
            /* A multiple transfer goes on from where the last one ended. */
            if (address->home != HOME_NONE && follows_transfer(address))
                add_base(cutter, user, offset - 4, (uint32_t)user->imm + user->width + 4);
        } else if (!use->param) {
            mention.offset += take_displacement(address, user);
            mention.reach =
                ir_is_op_const(user, OP_ADD, &step) && step > 0 ? (uint32_t)step + reach_of(user) : 0;
            mention.reach = user->op == OP_MOVE ? (uint32_t)user->imm : mention.reach;
        }
        PUSH(cutter->lift->arena, cutter->mentions, mention);
    }
}

static int by_place(const void *left, const void *right) {
    const Mention *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->width != b->width ? (int)b->width - (int)a->width : a->user->position - b->user->position;
}

static int32_t end_of(const FrameObject *area) {
    return area->offset + (int32_t)area->size;
}

/* The mentions that overlap one, and those that overlap them. */
static Piece piece_at(const Cutter *cutter, int first) {
    const Mention *mentions = cutter->mentions.items;
    Piece piece = {first, first, mentions[first].offset, mentions[first].offset + 1, false};
    for (; piece.end < cutter->mentions.count && mentions[piece.end].offset < piece.to; piece.end++) {
        piece.to = MAX(piece.to, mentions[piece.end].offset +
                                     (int32_t)MAX(mentions[piece.end].width, mentions[piece.end].reach));
        piece.escapes |= !mentions[piece.end].width;
    }
    return piece;
}

/* A member is often only written, for a callee to read, or only read, after a callee wrote it. */
static bool looks_like_variable(const Cutter *cutter, Piece piece) {
    const Value *first = NULL, *last = NULL;
    for (int i = piece.first; i < piece.end; i++) {
        const Value *access = cutter->mentions.items[i].user;
        first = !first || access->position < first->position ? access : first;
        last = !last || access->position > last->position ? access : last;
    }
    return first->op == OP_STORE && (last->op == OP_LOAD || (last != first && last->block->loop));
}

/* As the floats of a vector do. */
static bool continues_row(const Cutter *cutter, Piece before, Piece piece) {
    const Mention *a = &cutter->mentions.items[before.first], *b = &cutter->mentions.items[piece.first];
    return before.to == piece.from && a->width && class_is_float(ir_accessed_class(a->user)) &&
           ir_accessed_class(a->user) == ir_accessed_class(b->user);
}

/* Such as `&list[0].y` and `list[i].y`, which are inside the first element. */
static int32_t stride_of(const Cutter *cutter, Piece piece) {
    int32_t stride = 0, scale = 0;
    for (int i = piece.first; i < piece.end; i++) {
        const Mention *mention = &cutter->mentions.items[i];
        const Value *sum = mention->user;
        const Value *index = sum->op == OP_ADD ? ARG(sum, mention->slot == &ARG(sum, 0)) : sum;
        if (!mention->width && index != sum && ir_is_op_const(index, OP_SHL, &scale) && scale < 16)
            stride = MAX(stride, 1 << scale);
        else if (!mention->width && index != sum && ir_is_op_const(index, OP_MUL, &scale))
            stride = MAX(stride, scale);
    }
    return stride;
}

/* An object whose address escapes runs up to the next such, less the variables that lie under that. */
static Piece grow(const Cutter *cutter, Piece object) {
    int32_t limit = end_of(&cutter->locals), inside = object.from + stride_of(cutter, object);
    Piece evident = object, all = object, least = object;
    uint32_t at = cutter->mentions.items[object.end - 1].user->at;
    while (all.end < cutter->mentions.count) {
        Piece next = piece_at(cutter, all.end);
        if (next.to > limit || (next.escapes && next.from >= inside))
            break;
        if (next.from < inside)
            least = next;
        if (next.from < inside || !looks_like_variable(cutter, next) ||
            (evident.end == all.end && continues_row(cutter, all, next)))
            evident = next;
        all = next;
    }
    const Piece options[SPLIT_COUNT] = {evident, least, all};
    Site site = site_over(&slot_members, at, all.end == least.end ? 1 : SPLIT_COUNT, 0,
                          LAST(cutter->function->blocks)->last->at);
    site.part = (uint32_t)object.from;
    object.end = options[choose(cutter->lift, site)].end;
    object.to =
        object.end < cutter->mentions.count ? MIN(cutter->mentions.items[object.end].offset, limit) : limit;
    return object;
}

/* An array or a struct starts on a word and fills whole words, so what does not is a narrow scalar. */
static Piece with_room(const Cutter *cutter, Piece piece) {
    if (piece.from % 4) {
        int32_t room =
            piece.end < cutter->mentions.count ? cutter->mentions.items[piece.end].offset - piece.from : 2;
        bool is_read = cutter->mentions.items[piece.first].width;
        piece.to = is_read ? piece.to : piece.from + (piece.from % 2 || room < 2 ? 1 : 2);
        return piece;
    }
    Piece grown = grow(cutter, piece);
    if (grown.end == piece.end && grown.to - piece.from <= 4 && cutter->mentions.items[piece.first].width)
        return piece;
    int32_t size = grown.to - grown.from;
    int32_t needed = piece.to - piece.from;
    for (int i = piece.end; i < grown.end; i++)
        needed = MAX(needed, cutter->mentions.items[i].offset - piece.from +
                                 (int32_t)cutter->mentions.items[i].width);
    int32_t whole = size > 4 ? size & ~3 : size == 3 ? 2 : size;
    grown.to = grown.from + (whole >= needed ? whole : size);
    return grown;
}

static FrameObject *add_object(const Cutter *cutter, Piece piece) {
    FrameObject *object = ir_object(cutter->function, piece.from, (uint32_t)(piece.to - piece.from));
    object->is_private = !piece.escapes;
    object->is_incoming = piece.escapes && piece.to > end_of(&cutter->locals);
    for (int i = piece.first; i < piece.end; i++) {
        const Mention *mention = &cutter->mentions.items[i];
        if (!mention->slot)
            continue;
        Value *old = *mention->slot, *address = ir_clone(cutter->function, old);
        ir_insert_before(old, address);
        address->object = object;
        address->imm = mention->width ? 0 : mention->offset - piece.from;
        *mention->slot = address;
        if (mention->width)
            mention->user->imm = mention->offset - piece.from;
    }
    return object;
}

static int32_t alignment_of(const FrameObject *object) {
    bool is_scalar = object->size <= 2 || (object->size == 8 && object->is_private);
    return is_scalar && object->offset % (int32_t)object->size == 0 ? (int32_t)object->size : 4;
}

/* Fills [from, to) with unused locals, unless aligning the local that is allocated next skips it. */
static void fill_gap(const Cutter *cutter, int32_t from, int32_t to, int32_t alignment) {
    bool descends = behaves(cutter->lift, BEHAVIOUR_OBJECTS_DESCEND);
    while (to - from >= alignment) {
        int32_t edge = descends ? to : from, size = to - from >= 4 && edge % 4 == 0   ? (to - from) & ~3
                                                    : to - from >= 2 && edge % 2 == 0 ? 2
                                                                                      : 1;
        ir_object(cutter->function, descends ? to - size : from, (uint32_t)size)->is_private = true;
        *(descends ? &to : &from) += descends ? -size : size;
    }
}

static int32_t temporary_bytes(const Cutter *cutter) {
    static const int32_t changes[] = {0, 8, -8, 16};
    Site site = {.variation = &unused_locals, .options = COUNT(changes)};
    return 4 * cutter->function->held_registers + changes[choose(cutter->lift, site)];
}

static void fill_gaps(const Cutter *cutter) {
    const Function *function = cutter->function;
    bool descends = behaves(cutter->lift, BEHAVIOUR_OBJECTS_DESCEND);
    int32_t frame_alignment = behaves(cutter->lift, BEHAVIOUR_ALIGNS_TO_WORDS) ? 4 : 8;
    int32_t from = cutter->locals.offset, below = frame_alignment;
    if (behaves(cutter->lift, BEHAVIOUR_TEMPORARIES_TAKE_SLOTS))
        from += temporary_bytes(cutter);
    for (int i = 0, count = function->objects.count; i < count; i++) {
        const FrameObject *object = function->objects.items[i];
        if (object->offset >= end_of(&cutter->locals))
            break;
        int32_t own = MIN(alignment_of(object), frame_alignment);
        fill_gap(cutter, from, object->offset, descends ? below : own);
        from = end_of(object);
        below = own;
    }
    fill_gap(cutter, from, end_of(&cutter->locals), descends ? below : frame_alignment);
}

/* A parameter whose address escapes is a struct as far as its neighbours go unread. */
static Piece whole_parameter(const Cutter *cutter, Piece piece) {
    while (piece.escapes && piece.end < cutter->mentions.count) {
        Piece next = piece_at(cutter, piece.end);
        if (next.end - next.first > 1 || next.from != piece.to)
            break;
        piece.end = next.end;
        piece.to = next.to;
    }
    if (piece.from < cutter->incoming.offset || piece.to > end_of(&cutter->incoming))
        decline(cutter->lift, "address beyond the parameters that the function reads");
    return piece;
}

static void keep_object(Function *function, FrameObject *object) {
    object->id = function->objects.count;
    PUSH(function->arena, function->objects, object);
}

/* The local that va_start sets is the va_list, if that comes before anything else touches it. */
static void find_va_list(Function *function, FrameObject *started) {
    EACH_OP (store, function->blocks.items[0]) {
        FrameObject *local = store->op == OP_STORE ? slot_accessed(store) : NULL;
        if (!local || slot_accessed(ARG(store, 1)) != started || ARG(store, 1)->use_count > 1 ||
            local->size != 4)
            continue;
        bool is_first = true;
        for (const Value *earlier = store->previous; earlier; earlier = earlier->previous)
            is_first &= earlier->object != local || earlier == ARG(store, 0);
        if (!is_first)
            break;
        local->is_va_list = true;
        local->is_private = false;
        ir_remove(store);
        return;
    }
    keep_object(function, started);
}

static void cut_frame(Lift *lift, Function *function) {
    FrameObject *started = NULL, *outgoing = NULL;
    EACH (i, function->objects) {
        started = function->objects.items[i]->is_va_list ? function->objects.items[i] : started;
        outgoing = function->objects.items[i]->is_outgoing ? function->objects.items[i] : outgoing;
    }
    if (!behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME) ||
        function->objects.count != 2 + function->is_variadic + (started != NULL) + (outgoing != NULL))
        return;
    Cutter cutter = {lift, function, *function->objects.items[0], *function->objects.items[1], {0}};
    EACH_OPERATION (value, function)
        if (value->op == OP_FRAME && value->object->id < 2)
            add_mentions(&cutter, value);
    SORT_BY(cutter.mentions, by_place);
    function->objects.count = 0;
    for (int next = 0; next < cutter.mentions.count;) {
        Piece piece = piece_at(&cutter, next);
        if (piece.from < cutter.locals.offset)
            decline(lift, "stack address with no object");
        if (piece.to > end_of(&cutter.locals))
            piece = whole_parameter(&cutter, piece);
        else if (piece.escapes)
            piece = with_room(&cutter, piece);
        add_object(&cutter, piece);
        next = piece.end;
    }
    fill_gaps(&cutter);
    if (outgoing)
        keep_object(function, outgoing);
    if (started)
        find_va_list(function, started);
}

const Pass locals_pass = {"locals", "cuts a frame that holds every local into those locals", cut_frame};
