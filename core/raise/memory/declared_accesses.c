/* Reads from the symbol map what an access is: a volatile one, or one of a bitfield. */
#include "raise/memory/declared_accesses.h"

#include "ir/alias.h"
#include "ir/liveness.h"
#include "raise/common/pattern.h"

const Variation no_bitfield = {
    "no-bitfield", "a bitfield that the map declares is reached by masks and shifts", 12, SPELLING};

Value *read_made_by_store(const Lift *lift, const Value *store) {
    if (store->op != OP_STORE || store->width >= 4 || !behaves(lift, BEHAVIOUR_READS_VOLATILE_MEMBERS))
        return NULL;
    Value *load = ir_previous_with(store, READS | WRITES);
    return load && load->op == OP_LOAD && !load->use_count && ir_same_place(load, store) ? load : NULL;
}

static void mark_declared(Lift *lift, Function *function) {
    Pointees pointees = pointees_of(lift, function);
    EACH_OPERATION (access, function) {
        Leaves leaves = ir_is_access(access) ? accessed_leaves(&pointees, access) : (Leaves){0};
        EACH (i, leaves)
            access->is_volatile |= leaves.items[i].is_volatile;
        Value *read = read_made_by_store(lift, access);
        if (read && leaves.count == 1 && leaves.items->is_volatile && leaves.items->is_member)
            ir_remove(read);
    }
}

const Pass declared_volatiles_pass = {"declared-volatiles", "marks the accesses that the map calls volatile",
                                      mark_declared};

/* A value that is `size` bits of a load, from bit `low`, standing at bit `position` among zeros. */
typedef struct {
    Value *load;
    int low, size, position;
    bool is_signed; /* the bits above it repeat its top one */
} Piece;

static bool keep_bits(Piece *piece, uint32_t mask) {
    uint32_t own = low_mask(piece->size) << piece->position, kept = mask & own;
    if (!kept || (piece->is_signed && mask & ~own & ~low_mask(piece->position)))
        return false;
    int position = __builtin_ctz(kept), size = __builtin_popcount(kept);
    *piece = (Piece){piece->load, piece->low + position - piece->position, size, position, false};
    return kept >> position == low_mask(size);
}

static bool shift_left(Piece *piece, int count) {
    int room = 32 - count - piece->position;
    piece->position += count;
    piece->is_signed &= piece->size < room;
    piece->size = MIN(piece->size, room);
    return room > 0;
}

static bool shift_right(Piece *piece, int count, bool is_arithmetic) {
    if (piece->is_signed && !is_arithmetic)
        return false;
    int lost = MAX(count - piece->position, 0);
    piece->is_signed |= is_arithmetic && piece->position + piece->size == 32;
    piece->position -= count - lost;
    piece->low += lost;
    piece->size -= lost;
    return piece->size > 0;
}

static bool read_piece(Value *value, Piece *piece) {
    int32_t constant = 0;
    if (value->cls != CLASS_I32)
        return false;
    if (value->op == OP_LOAD) {
        *piece = (Piece){value, 0, 8 * value->width, 0, value->is_signed && value->width < 4};
        return !value->bit_size && !value->is_volatile;
    }
    if (ir_is_extension(value)) {
        int count = 32 - 8 * value->width;
        return read_piece(ARG(value, 0), piece) && shift_left(piece, count) &&
               shift_right(piece, count, value->op == OP_SEXT);
    }
    if (ir_is_op_const(value, OP_AND, &constant))
        return read_piece(ARG(value, 0), piece) && keep_bits(piece, (uint32_t)constant);
    if (!op_is_shift(value->op) || !ir_is_op_const(value, value->op, &constant) || constant < 1 ||
        constant > 31 || !read_piece(ARG(value, 0), piece))
        return false;
    return value->op == OP_SHL ? shift_left(piece, constant)
                               : shift_right(piece, constant, value->op == OP_SAR);
}

/* The store may lie past a join. */
static bool is_written_back(const Value *value, const Value *load) {
    EACH_USE (use, value) {
        const Value *user = use->user;
        if (use->param || (user->op == OP_OR && ARG(user, 1)->op == OP_CONST))
            return true;
        if (user->op == OP_STORE && ir_same_place(user, load))
            return true;
        if ((user->op == OP_OR || user->op == OP_AND) && user->use_count == 1 && is_written_back(user, load))
            return true;
    }
    return false;
}

typedef struct {
    Lift *lift;
    Function *function;
    Pointees pointees;
} Reader;

/* A compiler reuses a unit that it has loaded, so a use in a later block is a read of its own there. */
static Value *place_of_read(const Reader *reader, Value *load, Value *user) {
    bool moves = user->block != load->block && !ir_clobbered_between(reader->function, load, user, load);
    return moves ? user : load;
}

static bool scales_field(const Value *value) {
    Piece inner;
    return value->op == OP_SHL && ARG(value, 0)->op != OP_LOAD && read_piece(ARG(value, 0), &inner) &&
           !inner.position;
}

typedef struct {
    const Piece *piece;
    const Value *user;
    bool has_other_sign;
} Field;

GATES(declared_field_table, "declared-bitfield", Field, field) {
    SITE_AT(field->user->at);
    const Value *user = field->user;
    Piece tested;
    SOUND_GATE("same-sign", "the map's field would be extended the other way", field->has_other_sign);
    GATE("tested-alone", "a field that was taken out for several uses is read once for them all",
         op_is(user->op, COMPARES) && ARG(user, 0)->use_count > 1 && ARG(user, 0)->op != OP_LOAD &&
             read_piece(ARG(user, 0), &tested) && !tested.position);
    GATE("not-scaled", "other products may share the field that it scales", scales_field(user));
    GATE("not-written-back", "the mask keeps the other fields, on the way to a store of one",
         user->op == OP_AND && field->piece->position == field->piece->low &&
             is_written_back(user, field->piece->load));
}

/* A load of the bitfield. NULL if the piece is none, or is to stay as it is. */
static Value *load_field(const Reader *reader, const Piece *piece, Value *user, bool sign_matters) {
    Leaves leaves = accessed_leaves(&reader->pointees, piece->load);
    const Leaf *leaf = leaves_bitfield(&leaves, piece->low, piece->size);
    if (!leaf ||
        refuses(reader->lift, &declared_field_table,
                &(Field){piece, user, sign_matters && leaf->type->is_signed != piece->is_signed}) ||
        varies(reader->lift, &no_bitfield, piece->load->at))
        return NULL;
    Value *field =
        ir_insert_before(place_of_read(reader, piece->load, user), ir_clone(reader->function, piece->load));
    field->bit_offset = (uint8_t)piece->low;
    field->bit_size = (uint8_t)piece->size;
    field->is_signed = leaf->type->is_signed;
    return field;
}

static void raise_test(const Reader *reader, Value *test) {
    int32_t constant = 0;
    Piece piece;
    if (!ir_is_op_const(test, test->op, &constant) || !read_piece(ARG(test, 0), &piece))
        return;
    Opcode op = test->op;
    if ((op == OP_LT || op == OP_GE) && !constant && (piece.is_signed || piece.position + piece.size == 32)) {
        piece = (Piece){piece.load, piece.low + piece.size - 1, 1, 0, false};
        /* Only a comparison with 1 makes such a compiler test the sign. */
        constant = behaves(reader->lift, BEHAVIOUR_TESTS_FLAG_BY_SIGN);
        op = (op == OP_LT) == constant ? OP_EQ : OP_NE;
    }
    if ((op != OP_EQ && op != OP_NE) || (uint32_t)constant & low_mask(piece.position))
        return;
    Value *field = load_field(reader, &piece, test, constant != 0);
    int32_t wanted =
        piece.is_signed ? constant >> piece.position : (int32_t)((uint32_t)constant >> piece.position);
    if (field)
        become_with_constant(reader->function, test, op, field, wanted);
}

static bool only_branches(const Value *value) {
    EACH_USE (use, value)
        if (use->param || use->user->op != OP_BRANCH)
            return false;
    return true;
}

static void raise_piece(const Reader *reader, Value *value) {
    Piece piece;
    if (value->op == OP_LOAD || !read_piece(value, &piece))
        return;
    bool is_test = only_branches(value);
    Value *field = load_field(reader, &piece, value, !is_test && piece.position + piece.size < 32);
    if (!field)
        return;
    if (piece.position && !is_test)
        become_with_constant(reader->function, value, OP_SHL, field, piece.position);
    else if (give_way(reader->function, value, field))
        field->home = value->home;
}

static void raise_declared_reads(Lift *lift, Function *function) {
    if (!lift->map)
        return;
    Reader reader = {lift, function, pointees_of(lift, function)};
    /* Last first, so that the longest run of shifts and masks is the one replaced. */
    for (int b = function->rpo.count - 1; b >= 0; b--)
        EACH_OP_BACKWARDS (value, function->rpo.items[b]) {
            if (op_is(value->op, COMPARES) && ARG(value, 0)->cls == CLASS_I32)
                raise_test(&reader, value);
            else if (value->use_count)
                raise_piece(&reader, value);
        }
}

const Pass declared_bitfields_pass = {
    "declared-bitfields", "turns masks and shifts into reads of the map's bitfields", raise_declared_reads};

uint32_t declared_field_mask(const Leaves *leaves, uint32_t bits) {
    EACH (i, *leaves) {
        const Leaf *leaf = &leaves->items[i];
        if (leaf->is_bitfield && leaf->low == __builtin_ctz(bits) && leaf->low + leaf->size <= 32 &&
            !(low_mask(leaf->size) << leaf->low & ~bits))
            return low_mask(leaf->size) << leaf->low;
    }
    return 0;
}
