/* Struct assignments, from runs of loads and stores and from calls of memcpy. */
#include "raise/memory/moves.h"

const Variation struct_copy = {
    "struct-copy", "adjacent memory is copied by one assignment, or piece by piece", 40, SPELLING};

const Variation copies_apart = {"copies-apart", "the two sides of a copy never overlap in part", 90,
                                BLIND_GUESS};

enum { MAX_PIECES = 32, REACH = 12, LARGEST_INLINE_COPY = 48 };
/* The bytes that GCC loads before it stores any, on every machine. */
enum { READ_AT_ONCE = 12 };

/* A load and its store, or one move. */
typedef struct {
    Value *read, *write;
    Span from, to;
    int64_t offset; /* from the run's first piece */
} Piece;

typedef struct {
    const Lift *lift;
    Piece pieces[MAX_PIECES]; /* in the order of their writes */
    int count;
    Span from, to;
} Run;

/* A compiler reads a small struct once for several copies of it. */
static bool is_only_stored(const Value *load) {
    EACH_USE (use, load)
        if (use->user->op != OP_MOVE && (use->user->op != OP_STORE || use->user->args.items[0] == load))
            return false;
    return true;
}

Value *copied_load(const Value *store) {
    if (store->op != OP_STORE || store->is_volatile || store->bit_size)
        return NULL;
    Value *load = store->args.items[1];
    return load->op == OP_LOAD && is_only_stored(load) && load->width == store->width && !load->is_volatile &&
                   !load->bit_size && load->block == store->block && load->cls == CLASS_I32
               ? load
               : NULL;
}

Value *emit_address(Function *function, Value *place, Span span) {
    if (!span.offset)
        return span.address;
    if (!ir_is_object(span.address))
        return emit_with_constant(function, place, OP_ADD, span.address, span.offset);
    Value *address = ir_insert_before(place, ir_clone(function, span.address));
    address->imm += span.offset;
    return address;
}

void become_move(Function *function, Value *value, Span to, Span from, int alignment) {
    Value *destination = emit_address(function, value, to);
    ir_become(function, value, OP_MOVE, destination, emit_address(function, value, from));
    value->cls = CLASS_NONE;
    value->home = HOME_NONE;
    value->imm = to.size;
    value->width = (uint8_t)alignment;
}

static bool is_piece(Value *write, Piece *piece) {
    Value *load = copied_load(write);
    if (load)
        *piece = (Piece){load, write, span_of(load), span_of(write), 0};
    else if (write->op == OP_MOVE)
        *piece =
            (Piece){write, write, {operand(write, 1), 0, write->imm}, {operand(write, 0), 0, write->imm}, 0};
    return load || write->op == OP_MOVE;
}

static bool stores_several_at_once(const Run *run) {
    return run->count > 1 && run->pieces[0].write->at == run->pieces[1].write->at;
}

static bool is_written_back(const Value *address, const Value *access) {
    return address->op == OP_ADD && address->at == access->at;
}

/* A copy by multiple stores goes on from the addresses that the last transfer wrote back. */
static bool continues(const Run *run, const Piece *piece) {
    const Piece *last = &run->pieces[run->count - 1];
    return !stores_several_at_once(run) || last->write->at == piece->write->at ||
           is_written_back(piece->to.address, last->write) ||
           is_written_back(piece->from.address, last->read);
}

static bool try_to_add(Run *run, Piece piece) {
    int64_t source_offset;
    bool is_odd_tail =
        stores_several_at_once(run) && piece.to.size < 4 && behaves(run->lift, BEHAVIOUR_WORD_SIZED_STRUCTS);
    if (is_odd_tail || !span_distance(run->pieces[0].to, piece.to, &piece.offset) ||
        !span_distance(run->pieces[0].from, piece.from, &source_offset) || source_offset != piece.offset ||
        !continues(run, &piece))
        return false;
    run->pieces[run->count++] = piece;
    return true;
}

/* Sets the run's spans if its pieces fill them, each byte once. */
static bool is_contiguous(Run *run) {
    const Piece *lowest = &run->pieces[0];
    for (int i = 1; i < run->count; i++)
        if (run->pieces[i].offset < lowest->offset)
            lowest = &run->pieces[i];
    int64_t end = lowest->offset;
    for (int placed = 0; placed < run->count; placed++) {
        int next = 0;
        while (next < run->count && run->pieces[next].offset != end)
            next++;
        if (next == run->count)
            return false;
        end += run->pieces[next].to.size;
    }
    run->from = lowest->from;
    run->to = lowest->to;
    run->from.size = run->to.size = end - lowest->offset;
    return true;
}

static bool find_run(Run *run, Value *first) {
    Piece piece;
    if (!is_piece(first, &run->pieces[0]))
        return false;
    run->count = 1;
    int gap = 0;
    for (Value *next = first->next; next && gap < REACH && run->count < MAX_PIECES; next = next->next) {
        if (is_piece(next, &piece) && try_to_add(run, piece))
            gap = 0;
        else if (op_is(next->op, WRITES) && next->op != OP_STORE)
            break;
        else
            gap += next->op == OP_STORE ? REACH / 3 : 1;
    }
    while (run->count > 1 && !is_contiguous(run))
        run->count--;
    return run->count > 1;
}

static bool is_in_run(const Run *run, const Value *value) {
    for (int i = 0; i < run->count; i++)
        if (run->pieces[i].read == value || run->pieces[i].write == value)
            return true;
    return false;
}

/* The move takes the place of the last store, so each read and write is put off until then. */
static bool crosses_an_access(const Run *run) {
    const Value *last = run->pieces[run->count - 1].write;
    for (int i = 0; i < run->count; i++) {
        const Piece *piece = &run->pieces[i];
        bool is_written = false;
        for (const Value *value = piece->read; value != last; value = value->next) {
            is_written |= value == piece->write;
            if (!is_in_run(run, value) &&
                (may_write_span(value, piece->from) || (is_written && may_touch_span(value, piece->to))))
                return true;
        }
    }
    return false;
}

static bool reads_first(const Run *run) {
    for (int i = 0; i < run->count; i++)
        if (run->pieces[i].read->position >= run->pieces[0].write->position)
            return false;
    return true;
}

static bool is_known_to_overlap(const Run *run) {
    int64_t distance;
    return span_distance(run->from, run->to, &distance) && !spans_are_apart(run->from, run->to);
}

/* Only a struct assignment lets a compiler assume that its two sides don't overlap. */
static bool is_compilers_copy(const Run *run) {
    return stores_several_at_once(run) || run->pieces[0].write->op == OP_MOVE;
}

static int alignment_of(const Run *run) {
    int alignment = run->pieces[0].write->width;
    while (run->to.size % alignment)
        alignment /= 2;
    return alignment;
}

static bool has_narrow_pieces(const Run *run) {
    int narrow = 0;
    for (int i = 0; i < run->count; i++)
        narrow += run->pieces[i].write->width < 4;
    return narrow &&
           (behaves(run->lift, BEHAVIOUR_WORD_SIZED_STRUCTS) || (narrow > 2 && narrow < run->count));
}

static bool is_in_order(const Run *run) {
    for (int i = 1; i < run->count; i++)
        if (run->pieces[i].offset < run->pieces[i - 1].offset ||
            run->pieces[i].read->position < run->pieces[i - 1].write->position)
            return false;
    return true;
}

static bool keeps_its_order(const Run *run) {
    const Lift *lift = run->lift;
    if (is_compilers_copy(run))
        return !reads_first(run) || run->count <= READ_AT_ONCE / 4 + behaves(lift, BEHAVIOUR_ARM_MODE);
    if (behaves(lift, BEHAVIOUR_COPIES_IN_ORDER))
        return is_in_order(run);
    return run->to.size <= READ_AT_ONCE && alignment_of(run) == 4;
}

GATES(copy_order_table, "copy-order", Sides, sides) {
    SITE_AT(sides->to.address->at);
    SOUND_GATE("order-is-kept", "if the sides overlap in part, an assignment would copy in another order",
               !sides->keeps_order && !spans_are_apart(sides->to, sides->from));
}

bool may_be_assignment(Lift *lift, const Function *function, Sides sides) {
    return !refuses(lift, &copy_order_table, &sides) || varies_throughout(lift, &copies_apart, function);
}

static bool looks_like_one_copy(const Run *run) {
    const Value *first = run->pieces[0].read, *second = run->pieces[1].read;
    if (is_compilers_copy(run) || (run->to.address->op == OP_FRAME && is_initial_data(run->from)))
        return true;
    /* Two assignments would each have fetched their addresses. */
    if (behaves(run->lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) &&
        first->args.items[0] == second->args.items[0] && first->args.items[0]->at)
        return true;
    if (behaves(run->lift, BEHAVIOUR_COPIES_IN_ORDER))
        return run->count > 2 && alignment_of(run) == 4;
    /* Two words travel as one 64-bit value, in neighbouring registers. */
    if (behaves(run->lift, BEHAVIOUR_COPIES_PAIRS_WHOLE))
        return reads_first(run) && run->to.size == 8 && second->home == first->home + 1 &&
               run->pieces[1].write->at == run->pieces[0].write->at + 2;
    return reads_first(run) && (run->count > 2 || alignment_of(run) == 4);
}

GATES(move_table, "struct-copy", Run, run) {
    SITE_AT(run->pieces[0].write->at);
    SOUND_GATE("nothing-in-between", "no other access meets the memory while it is copied",
               crosses_an_access(run));
    SOUND_GATE("sides-apart", "the two sides are not known to overlap", is_known_to_overlap(run));
    SOUND_GATE("compilers-order", "the pieces come in a struct copy's order, or the sides cannot overlap",
               !is_compilers_copy(run) && reads_first(run) == behaves(lift, BEHAVIOUR_COPIES_IN_ORDER) &&
                   !spans_are_apart(run->from, run->to));
    SOUND_GATE("struct-size", "the compiler has structs of this size",
               behaves(lift, BEHAVIOUR_WORD_SIZED_STRUCTS) && run->to.size % 4);
    GATE("widest-pieces", "a struct copy uses the widest pieces that it can", has_narrow_pieces(run));
    DOUBT("one-copy", "assignments would have given the same pieces", !looks_like_one_copy(run));
}

/* Returns the last operation that the run covers. */
static Value *raise_run(Lift *lift, Function *function, Value *first) {
    Run run;
    run.lift = lift;
    if (!find_run(&run, first))
        return first;
    Value *last = run.pieces[run.count - 1].write;
    if (!admits(lift, &move_table, &run,
                site_over(&struct_copy, first->at, 2, run.pieces[0].read->at, last->at)) ||
        !may_be_assignment(lift, function, (Sides){run.to, run.from, keeps_its_order(&run)}))
        return last;
    int alignment = alignment_of(&run);
    for (int i = 0; i < run.count - 1; i++)
        ir_remove(run.pieces[i].write);
    become_move(function, last, run.to, run.from, alignment);
    return last;
}

GATES(memcpy_table, "memcpy", Value, size) {
    SITE_AT(size->at);
    GATE("too-large-to-inline", "a struct this small is copied in line", size->imm <= LARGEST_INLINE_COPY);
    GATE("whole-words", "no struct of words has this size", size->imm % 4);
}

static void raise_memcpy(Lift *lift, Function *function, Value *call) {
    if (!ir_is_memcpy(call))
        return;
    const Value *size = operand(call, 2);
    if (size->op != OP_CONST || !behaves(lift, BEHAVIOUR_COPIES_BY_CALL) ||
        refuses(lift, &memcpy_table, size) || !varies(lift, &struct_copy, call->at))
        return;
    Value *destination = call->args.items[0];
    Value *move = emit_as(function, call, OP_MOVE, CLASS_NONE, NULL, NULL);
    become_move(function, move, (Span){destination, 0, size->imm}, (Span){call->args.items[1], 0, size->imm},
                4);
    ir_replace(call, destination);
}

static void raise_moves(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_COPIES_BY_LOOP))
        raise_copy_loops(lift, function);
    EACH_BLOCK (block, function)
        for (Value *value = block->first; value; value = value->next) {
            if (value->op == OP_CALL)
                raise_memcpy(lift, function, value);
            else if (op_is(value->op, WRITES))
                value = raise_run(lift, function, value);
        }
}

const Pass moves_pass = {"struct-copies", "turns runs of loads and stores into struct assignments",
                         raise_moves};
