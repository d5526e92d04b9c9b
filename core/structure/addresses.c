/* Takes addresses apart into a base, scaled indices and an offset, and reads from the order of the
 * additions whether the source indexed a pointer or an array inside a struct. */
#include "ir/alias.h"
#include "ir/slots.h"
#include "structure/facts.h"

#include <stdlib.h>

const Variation address_form = {
    "address-form", "an access indexes a pointer, an array member, a row of a table, or is plain arithmetic",
    22, SPELLING};

enum { MOST_PARTS = MAX_RANK + 1, FARTHEST_MEMBER = 0x100000, FARTHEST_ADDEND = 0x10000000 };
enum { FORM_EVIDENT, FORM_OTHER_ROOT, FORM_ARITHMETIC, FORM_OTHER_ROW, FORM_COUNT };

typedef struct {
    Term parts[MOST_PARTS];
    bool is_offset[MOST_PARTS]; /* a constant was added to the part by itself */
    int count;
    uint32_t offset;
    bool overflows;
} Sum;

static void add_part(const Facts *facts, Sum *sum, const Value *value, bool is_offset) {
    int32_t scale = 0;
    Term term = {value, 1, value};
    if (!is_named(facts, value) && ir_is_op_const(value, OP_SHL, &scale) && scale >= 0 && scale < 20)
        term = (Term){ARG(value, 0), 1U << scale, value};
    else if (!is_named(facts, value) && ir_is_op_const(value, OP_MUL, &scale) && scale > 0 &&
             scale < FARTHEST_MEMBER)
        term = (Term){ARG(value, 0), (uint32_t)scale, value};
    sum->overflows |= sum->count == MOST_PARTS;
    if (sum->overflows)
        return;
    sum->is_offset[sum->count] = is_offset;
    sum->parts[sum->count++] = term;
}

static int base_rank(const Facts *facts, const Value *value, int depth);

static void add_operands(const Facts *facts, Sum *sum, const Value *addition);

static void add_value(const Facts *facts, Sum *sum, const Value *value, bool is_offset) {
    if (is_named(facts, value) || (value->op != OP_CONST && value->op != OP_ADD))
        add_part(facts, sum, value, is_offset);
    else if (value->op == OP_CONST)
        sum->offset += (uint32_t)value->imm;
    else
        add_operands(facts, sum, value);
}

static bool is_scaled(const Value *value) {
    return value->op == OP_SHL || value->op == OP_MUL || (value->op == OP_ADD && is_scaled(ARG(value, 0)));
}

static void add_operands(const Facts *facts, Sum *sum, const Value *addition) {
    const Value *operands[] = {ARG(addition, 0), ARG(addition, 1)};
    if (operands[1]->op == OP_CONST && !is_named(facts, operands[1])) {
        sum->offset += (uint32_t)operands[1]->imm;
        add_value(facts, sum, operands[0], true);
        return;
    }
    int base = base_rank(facts, operands[1], 3) > base_rank(facts, operands[0], 3);
    /* Beside the base, a sum of unscaled values is one index. */
    for (int i = 0; i < 2; i++) {
        if (i == base || is_scaled(operands[i]) ||
            (operands[i]->op == OP_ADD && is_scaled(ARG(operands[i], 1))))
            add_value(facts, sum, operands[i], false);
        else
            add_part(facts, sum, operands[i], false);
    }
}

static bool has_members_accessed(const Facts *facts, const Value *value) {
    int32_t offset = 0;
    EACH_USE (use, value)
        if (!use->param && ir_is_op_const(use->user, OP_ADD, &offset) && offset > 0 &&
            offset < FARTHEST_MEMBER && FACTS(facts, use->user)->is_address)
            return true;
    return FACTS(facts, value)->is_address;
}

static bool is_dereferenced(const Facts *facts, const Value *value) {
    const ValueFacts *known = FACTS(facts, value);
    return known->variable ? known->variable->is_pointer : known->is_address || known->is_known_pointer;
}

/* How likely a value is to be the pointer of a sum: 0 if it cannot be. */
static int base_rank(const Facts *facts, const Value *value, int depth) {
    if (ir_is_object(value))
        return 5;
    if (value->op == OP_CONST)
        return is_named(facts, value) ? 3 : 0;
    if (pointee_of(&facts->pointees, value).type)
        return 5;
    if (is_dereferenced(facts, value))
        return 4;
    if (ir_possible_bits(value) != UINT32_MAX || (value->width && value->width < 4))
        return 0;
    if (value->op == OP_PARAM)
        return FACTS(facts, value)->is_number ? 1 : value->block->index == 0 ? 3 : 2;
    if (value->op == OP_LOAD || value->op == OP_CALL)
        return 3;
    if (depth == 0 || (value->op != OP_ADD && value->op != OP_COPY && value->op != OP_SUB))
        return is_named(facts, value) && value->op == OP_SELECT;
    int rank = base_rank(facts, ARG(value, 0), depth - 1);
    return value->op == OP_ADD ? MAX(rank, base_rank(facts, ARG(value, 1), depth - 1)) : rank;
}

void insert_term(Term *terms, int *count, Term term) {
    int place = (*count)++;
    for (; place && terms[place - 1].stride < term.stride; place--)
        terms[place] = terms[place - 1];
    terms[place] = term;
}

static void read_form(const Facts *facts, Address *address, const Sum *sum, int base) {
    const Term *outer = &address->terms[0];
    bool fits_element = address->offset < (int32_t)outer->stride;
    address->has_early_offset = sum->is_offset[base];
    if (address->has_addend) {
        const Value *index = outer->scaled;
        address->has_linear_index = !fits_element && sum->count == 2 && sum->is_offset[!base] &&
                                    behaves(facts->lift, BEHAVIOUR_KEEPS_ADDRESS_SUMS);
        address->indexes_base = fits_element || address->has_linear_index;
        address->has_late_base = behaves(facts->lift, BEHAVIOUR_NEVER_SCHEDULES) &&
                                 address->base->op == OP_SYMBOL && !is_named(facts, index) &&
                                 address->base->block == index->block && address->base->at > index->at &&
                                 index->use_count == 1;
    } else if (!behaves(facts->lift, BEHAVIOUR_KEEPS_ADDRESS_SUMS)) {
        address->indexes_base = fits_element;
        address->has_late_base =
            base > 0 && sum->count == 2 && behaves(facts->lift, BEHAVIOUR_KEEPS_OPERAND_ORDER);
    } else if (behaves(facts->lift, BEHAVIOUR_ADDS_POINTER_STEPS)) {
        /* The address of an element of a member array is the index, then the offset, and then the base. */
        address->indexes_base = base > 0 && !sum->is_offset[0] && !address->has_early_offset;
    } else if (!address->has_early_offset) {
        /* Pointer arithmetic puts a scaled index first; an array member puts its base first. */
        address->indexes_base = base > 0 || outer->stride % 4 || address->offset < 0;
    }
}

static bool counts_backwards(const Sum *sum, const Address *address) {
    int32_t scale = 0;
    for (int i = 0; (sum->count > 2 || address->offset > 0) && i < sum->count; i++)
        if (ir_is_op_const(sum->parts[i].index, OP_MUL, &scale) && scale < 0)
            return true;
    return false;
}

static bool is_tested_for_zero(const Value *sum) {
    EACH_USE (use, sum) {
        const Value *user = use->user;
        if (sum->op == OP_ADD && !use->param &&
            (user->op == OP_BRANCH || (op_is_equality(user->op) && ir_is_const(ARG(user, 1), 0))))
            return true;
    }
    return false;
}

static bool stores_whole_constant(const Value *access) {
    return access->op == OP_STORE && access->width == 1 && !access->bit_size &&
           ARG(access, 1)->op == OP_CONST && ARG(access, 1)->imm < -1 && ARG(access, 0)->op != OP_SYMBOL;
}

/* An access or a sum, and the likeliest way to take its address apart. */
typedef struct {
    const Value *user;
    const Sum *sum;
    const Address *address;
    int rank, least_rank;
} Reading;

GATES(address_table, "address", Reading, reading) {
    SITE_AT(reading->user->at);
    const Address *address = reading->address;
    GATE("plain-base", "no part is plainly a pointer", reading->rank < reading->least_rank);
    GATE("near-its-base", "no member or element lies so far from its base",
         llabs((int32_t)reading->sum->offset) > FARTHEST_MEMBER ||
             (address->has_addend && llabs((int32_t)address->base->imm) > FARTHEST_ADDEND));
    SOUND_GATE("counts-forwards", "as an array's index a term would be out of bounds, though the sum is not",
               behaves(lift, BEHAVIOUR_TRUSTS_ARRAY_BOUNDS) && counts_backwards(reading->sum, address));
    SOUND_GATE("never-null", "the compiler takes a pointer that was stepped not to be null",
               behaves(lift, BEHAVIOUR_TRUSTS_ARRAY_BOUNDS) && is_tested_for_zero(reading->user));
    GATE("constant-is-cut", "a constant that is stored to a member is cut down to its width first",
         !address->offset && reading->sum->count == 1 && stores_whole_constant(reading->user) &&
             behaves(lift, BEHAVIOUR_MEMBERS_DIFFER));
}

static Address *address_of(Facts *facts, const Sum *sum, int least_rank, const Value *user) {
    int base = -1, best = -1;
    for (int i = 0; i < sum->count; i++) {
        int rank = sum->parts[i].stride == 1 ? base_rank(facts, sum->parts[i].index, 3) : -1;
        if (rank > best) {
            best = rank;
            base = i;
        }
    }
    if (base < 0 || sum->overflows)
        return NULL;
    Address *address = NEW(facts->arena, Address);
    address->base = sum->parts[base].index;
    /* An addend in the pool was folded there, which for an access takes a pointer of its own. */
    bool keeps_addend = address->base->op == OP_SYMBOL && ir_is_access(user) && !sum->is_offset[base] &&
                        !pointee_of(&facts->pointees, address->base).type &&
                        behaves(facts->lift, BEHAVIOUR_KEEPS_ADDRESS_SUMS);
    address->has_addend = op_is(address->base->op, LEAF) && !is_named(facts, address->base) &&
                          !(keeps_addend && address->base->imm);
    address->offset = (int32_t)(sum->offset + (address->has_addend ? (uint32_t)address->base->imm : 0));
    if (refuses(facts->lift, &address_table, &(Reading){user, sum, address, best, least_rank}))
        return NULL;
    for (int i = 0; i < sum->count; i++)
        if (i != base)
            insert_term(address->terms, &address->term_count, sum->parts[i]);
    if (address->term_count)
        read_form(facts, address, sum, base);
    return address;
}

static Address *vary_form(Facts *facts, Address *address, const Value *top) {
    if (!address || (!address->term_count && address->base->op != OP_SYMBOL))
        return address;
    if (!address->term_count && !address->offset)
        return address;
    int form = choose_for(facts->lift, &address_form, top, address->term_count ? FORM_COUNT : 2);
    if (form == FORM_ARITHMETIC || (form && !address->term_count))
        return NULL;
    if (form == FORM_OTHER_ROOT && address->has_addend)
        address->has_late_base ^= true;
    else if (form == FORM_OTHER_ROOT)
        address->indexes_base ^= true;
    address->has_early_offset ^= form == FORM_OTHER_ROW;
    /* Such a compiler adds in another order for (p + i)->x than for p[i].x. */
    address->has_late_base ^=
        form == FORM_OTHER_ROW && !address->has_addend && behaves(facts->lift, BEHAVIOUR_SHARES_READS);
    return address;
}

static void find_access(Facts *facts, const Value *access) {
    Sum sum = {.offset = (uint32_t)access->imm};
    const Value *top = ARG(access, 0);
    add_value(facts, &sum, top, false);
    Address *address = address_of(facts, &sum, sum.count == 1 ? 0 : 1, access);
    FACTS(facts, access)->address = vary_form(facts, address, top->op == OP_ADD ? top : access);
}

/* Numbers are seldom scaled by a struct's size and then handed to a call. */
static bool is_element_argument(const Value *addition, const Sum *sum) {
    for (int i = 0; i < sum->count; i++)
        if (sum->parts[i].scaled->op == OP_MUL && sum->parts[i].stride % 4 == 0 &&
            addition->uses->user->op == OP_CALL)
            return true;
    return false;
}

/* A sum that is not itself accessed is a pointer if its base plainly is one. */
static void find_pointer(Facts *facts, const Value *addition) {
    bool is_part = !is_named(facts, addition);
    EACH_USE (use, addition)
        is_part &=
            !use->param && ((is_address_use(use) && use->user->op != OP_MOVE) || use->user->op == OP_ADD);
    if (is_part)
        return;
    Sum sum = {0};
    add_operands(facts, &sum, addition);
    Address *address = address_of(facts, &sum,
                                  is_dereferenced(facts, addition)      ? 2
                                  : is_element_argument(addition, &sum) ? 3
                                                                        : 4,
                                  addition);
    FACTS(facts, addition)->address = vary_form(facts, address, addition);
}

static bool loads_global(const Value *value) {
    return value->op == OP_LOAD && value->width == 4 &&
           (ARG(value, 0)->op == OP_SYMBOL || is_private_access(value));
}

static bool has_place(const Values *loads, const Value *load) {
    EACH (i, *loads)
        if (ir_same_place(loads->items[i], load))
            return true;
    return false;
}

/* What is assigned to a local pointer is a pointer too. */
static void find_assigned_pointers(Facts *facts, Values *pointers) {
    for (int b = facts->function->blocks.count - 1; b >= 0; b--)
        EACH_OP_BACKWARDS (store, facts->function->blocks.items[b]) {
            if (store->op != OP_STORE || !is_private_access(store) || !has_place(pointers, store))
                continue;
            FACTS(facts, ARG(store, 1))->is_known_pointer = true;
            if (loads_global(ARG(store, 1)))
                PUSH(facts->arena, *pointers, ARG(store, 1));
        }
}

static void note_pointer(Facts *facts, const Values *pointers, const Value *value) {
    ValueFacts *known = FACTS(facts, value);
    known->is_known_pointer |= loads_global(value) && has_place(pointers, value);
    if (known->variable)
        known->variable->is_pointer |= known->is_address || known->is_known_pointer || ir_is_object(value);
}

/* A global or a slot that is dereferenced anywhere is a pointer wherever it is read. */
static void find_known_pointers(Facts *facts) {
    Values pointers = {0};
    EACH_OPERATION (value, facts->function)
        if (loads_global(value) && has_members_accessed(facts, value) && !has_place(&pointers, value))
            PUSH(facts->arena, pointers, value);
    find_assigned_pointers(facts, &pointers);
    EACH_BLOCK (block, facts->function)
        EACH_VALUE (value, block)
            note_pointer(facts, &pointers, value);
}

void find_addresses(Facts *facts) {
    find_known_pointers(facts);
    EACH_OPERATION (value, facts->function) {
        if (ir_is_access(value))
            find_access(facts, value);
        else if (value->op == OP_ADD && value->cls == CLASS_I32)
            find_pointer(facts, value);
    }
}
