/* Spells values as expressions. C takes the signedness of an operation from its operands' types, so
 * this is where the casts that keep the machine's meaning are put in. */
#include "ir/alias.h"
#include "ssa/lifter.h"
#include "structure/speller.h"

#include <stdlib.h>

const Variation uns_cmp = {
    "uns-cmp", "an unsigned operation on operands that cannot be negative has a cast, or has none", 4,
    SPELLING};
const Variation operand_order = {
    "operand-order", "the operands of a commutative operation or a comparison change places", 22, SPELLING};
const Variation mask_form = {"mask-form", "a value was cut down by a cast, by a mask, or by both", 25,
                             SPELLING};
const Variation scale_form = {"scale-form", "a shift left was a multiplication", 4, SPELLING};
const Variation idle_mask = {
    "idle-mask", "the bits that a right shift keeps of a narrow value were masked first", 6, SPELLING};
const Variation unsigned_constant = {
    "unsigned-constant",
    "a halfword constant with its top bit set, in a result that is cut down, is unsigned", 20, SPELLING};

/* An expression of a narrow type, as the extension that the IR means. */
static Expr *as_extended(Speller *speller, Expr *expr, int width, bool is_signed, int demand) {
    const Type *type = type_int((uint32_t)width, is_signed);
    return demand <= width || expr_fits(expr, type) ? expr : expr_cast(speller->arena, type, expr);
}

Expr *spell_use(Speller *speller, const Value *value, int demand) {
    if (!is_named(speller->facts, value))
        return spell_definition(speller, value, demand);
    Variable *variable = FACTS(speller->facts, value)->variable;
    Expr *name = expr_name(speller->arena, variable_name(speller, variable, NULL));
    return variable->width ? as_extended(speller, name, variable->width, variable->holds_signed, demand)
                           : name;
}

static Expr *as_integer(Speller *speller, Expr *expr) {
    return expr_is_pointer(expr) ? expr_cast(speller->arena, type_int(4, false), expr) : expr;
}

Expr *spell_integer(Speller *speller, const Value *value, int demand) {
    return as_integer(speller, spell_use(speller, value, demand));
}

static Expr *spell_operand(Speller *speller, const Value *user, int index, int demand) {
    return spell_integer(speller, ARG(user, index), operand_demand(user, index, demand));
}

static Expr *with_sign(Speller *speller, Expr *expr, bool is_signed) {
    const Type *type = expr_promoted(expr);
    if (type->kind != TYPE_INT || type->is_signed == is_signed)
        return expr;
    return expr_cast(speller->arena, type_int(type->size, is_signed), expr);
}

static bool is_short(const Expr *expr) {
    return expr->kind == EXPR_INT || expr->type->size < 4 ||
           (expr->kind == EXPR_MEMBER && expr->member->bit_size);
}

typedef struct {
    const Value *value;
    const Expr *left, *right;
} Spelled;

GATES(unsigned_cast_table, "unsigned-cast", Spelled, site) {
    SITE_AT(site->value->at);
    DOUBT("not-a-shift", "a value that is never negative is shifted as unsigned anyway",
          site->value->op == OP_SHR);
    DOUBT("stays-signed", "the compiler makes the operation unsigned by itself",
          !behaves(lift, BEHAVIOUR_SHORTENS_OPERATIONS) || (is_short(site->left) && is_short(site->right)));
}

static void make_unsigned(Speller *speller, const Value *value, Expr **left, Expr **right) {
    bool is_shift = value->op == OP_SHR;
    if (!expr_promoted(*left)->is_signed || (!is_shift && !expr_promoted(*right)->is_signed))
        return;
    if (expr_is_natural(*left) && (is_shift || expr_is_natural(*right)) &&
        !admits(speller->lift, &unsigned_cast_table, &(Spelled){value, *left, *right},
                site_at(&uns_cmp, value->at)))
        return;
    Expr **chosen = (*left)->kind == EXPR_INT || is_shift || (*right)->kind != EXPR_INT || !is_short(*left)
                        ? left
                        : right;
    *chosen = with_sign(speller, *chosen, false);
}

/* Where the work for an operand starts, or -1 if it is ready to hand. */
static int evaluation_place(const Speller *speller, const Value *user, const Value *operand) {
    if (is_named(speller->facts, operand) || op_is(operand->op, LEAF) || operand->uses->user != user ||
        operand->block != user->block)
        return -1;
    return ir_is_extension(operand) && ARG(operand, 0)->op == OP_LOAD ? ARG(operand, 0)->position
                                                                      : operand->position;
}

/* The first instruction of an operand, or INT32_MAX for a constant. */
static int first_step(const Speller *speller, const Value *value) {
    if (is_named(speller->facts, value))
        return value->position;
    if ((value->use_count > 1 && !op_is(value->op, LEAF)) || value->op == OP_CALL)
        return INT32_MAX;
    int start = (value->op == OP_CONST && value->cls == CLASS_I32) || value->home == HOME_NONE
                    ? INT32_MAX
                    : value->position;
    for (int i = 0; i < value->args.count; i++)
        start = MIN(start, first_step(speller, ARG(value, i)));
    return start;
}

/* In code that is written out as it stands, the left operand starts first. But a word in a slot is read only
 * when the operation needs it, and then a sum still shows which side it was on. */
static bool comes_later(const Speller *speller, const Value *value, const Value *left, const Value *right) {
    bool waits = left->op == OP_LOAD && left->width == 4 && left->at + 2 == value->at;
    return !(waits && value->op == OP_ADD) && first_step(speller, left) != INT32_MAX &&
           first_step(speller, right) < first_step(speller, left);
}

/* Unoptimised code shows the order of the operands by their work, or else by their registers. */
static bool was_written_swapped(const Speller *speller, const Value *value) {
    const Value *left = ARG(value, 0), *right = ARG(value, 1);
    if (behaves(speller->lift, BEHAVIOUR_NEVER_SCHEDULES))
        return !op_is(value->op, COMPARES) && comes_later(speller, value, left, right);
    return op_is(value->op, COMPARES) && !op_is(value->op, COMMUTES) &&
           is_allocated_before(speller->lift, right->home, left->home);
}

/* The respelling of updates knows their order. */
static bool is_update(const Value *value) {
    const Value *store = value->uses->user;
    return store->op == OP_STORE &&
           (ir_same_place(store, ARG(value, 0)) || ir_same_place(store, ARG(value, 1)));
}

/* Whether it adds two narrow reads, and no more of the sum is needed than they hold. */
static bool is_narrow_sum(const Speller *speller, const Value *value) {
    EACH (i, value->args)
        if (ARG(value, i)->op != OP_LOAD || ARG(value, i)->bit_size || ARG(value, i)->use_count > 1 ||
            is_named(speller->facts, ARG(value, i)) || ARG(value, i)->width > 2 ||
            ARG(value, i)->width != FACTS(speller->facts, value)->demand)
            return false;
    return value->op == OP_ADD;
}

static bool keeps_constant_place(const Lift *lift, const Value *right) {
    return behaves(lift, BEHAVIOUR_KEEPS_OPERAND_ORDER) ||
           (class_is_float(right->cls) && behaves(lift, BEHAVIOUR_SHARES_READS));
}

static bool looks_swapped(Speller *speller, const Value *value) {
    const Value *left = ARG(value, 0), *right = ARG(value, 1);
    bool swaps = left->op == OP_CONST && !keeps_constant_place(speller->lift, right) &&
                 !is_named(speller->facts, left) && !op_is(value->op, COMPARES);
    int first = evaluation_place(speller, value, left), second = evaluation_place(speller, value, right);
    if (behaves(speller->lift, BEHAVIOUR_KEEPS_OPERAND_ORDER))
        swaps = was_written_swapped(speller, value);
    else if (behaves(speller->lift, BEHAVIOUR_LOAD_PAIRS_IN_ORDER) && !op_is(value->op, COMPARES))
        /* A word in memory is loaded only when the operation needs it, wherever it was written. */
        swaps |= first >= 0 && second >= 0 && second < first &&
                 !(left->op == OP_LOAD && left->width == 4 && right->op != OP_LOAD);
    if (behaves(speller->lift, BEHAVIOUR_NARROW_SUMS_BACKWARDS) && is_narrow_sum(speller, value) &&
        !is_update(value))
        swaps = !swaps;
    return swaps;
}

typedef struct {
    Speller *speller;
    const Value *value, *right;
} Operands;

GATES(operand_order_table, "operand-order", Operands, site) {
    SITE_AT(site->value->at);
    GATE("no-literal-on-the-right", "the compiler would put it back there",
         site->right->op == OP_CONST && !is_named(site->speller->facts, site->right) &&
             !(class_is_float(site->right->cls) && keeps_constant_place(lift, site->right)));
    DOUBT("looks-swapped", "the operands were evaluated in the order that they have",
          !looks_swapped(site->speller, site->value));
}

static bool swaps_operands(Speller *speller, const Value *value) {
    return op_is(value->op, COMMUTES | COMPARES) && !has_fixed_operands(speller, value) &&
           admits(speller->lift, &operand_order_table, &(Operands){speller, value, ARG(value, 1)},
                  (Site){&operand_order, value->at, site_part(value), 2, 0, value->at - MIN(value->at, 8),
                         value->at});
}

static Expr *spell_comparison(Speller *speller, const Value *value) {
    Arena *arena = speller->arena;
    if (value->op == OP_EQ && op_is(ARG(value, 0)->op, COMPARES) && ir_is_const(ARG(value, 1), 0) &&
        class_is_float(ARG(ARG(value, 0), 0)->cls))
        return expr_negated(arena, spell_condition(speller, ARG(value, 0)));
    Expr *left = spell_use(speller, ARG(value, 0), 8), *right = spell_use(speller, ARG(value, 1), 8);
    if (expr_is_pointer(left) && !op_is(value->op, SIGNED) &&
        (expr_is_pointer(right) || (expr_is_int(right, 0) && op_is(value->op, COMMUTES))) &&
        left->type->kind == TYPE_POINTER && left->kind != EXPR_ADDRESS) {
        right = expr_convert(arena, left->type, right);
    } else {
        left = as_integer(speller, left);
        right = as_integer(speller, right);
        if (op_is(value->op, SIGNED)) {
            left = with_sign(speller, left, true);
            right = with_sign(speller, right, true);
        } else if (op_is(value->op, UNSIGNED)) {
            make_unsigned(speller, value, &left, &right);
        }
        if (right->kind == EXPR_INT && right->value < 0 && !expr_promoted(left)->is_signed &&
            op_is(value->op, UNSIGNED))
            right = with_sign(speller, right, false);
    }
    return swaps_operands(speller, value) ? expr_binary(arena, op_swapped(value->op), right, left)
                                          : expr_binary(arena, value->op, left, right);
}

/* Such as `x + y < x` or `x - 4 < 10`. */
static bool folds_against(const Value *value, const Value *other) {
    if (other->op != OP_CONST)
        return value->op != OP_MUL && (other == ARG(value, 0) || other == ARG(value, 1));
    bool has_constant = ARG(value, 0)->op == OP_CONST || ARG(value, 1)->op == OP_CONST;
    return value->use_count == 1 && (has_constant || (value->op == OP_SUB && !other->imm));
}

/* Had it been signed, the compiler would have folded it into a comparison that it feeds. */
static bool survived_folding(const Value *value) {
    EACH_USE (use, value) {
        const Value *test = use->user;
        if (!use->param && op_is(test->op, COMPARES) && (op_is(test->op, SIGNED) || value->op == OP_MUL) &&
            folds_against(value, ARG(test, ARG(test, 0) == value)))
            return true;
    }
    return false;
}

static bool invites_overflow(const Value *value, const Expr *left, const Expr *right) {
    int64_t constant = right->kind == EXPR_INT ? llabs(right->value) : 0;
    if (value->op == OP_MUL && constant > (left->type->size == 1 ? 1 << 23 : 1 << 15))
        return true;
    if (is_short(left) && is_short(right))
        return false;
    return survived_folding(value) ||
           (value->op == OP_MUL ? ARG(value, 0) == ARG(value, 1) : constant >= 1 << 29);
}

GATES(signed_arithmetic_table, "signed-arithmetic", Spelled, site) {
    SITE_AT(site->value->at);
    SOUND_GATE("no-overflow",
               "it may overflow on ordinary input, and the compiler would draw wrong conclusions",
               invites_overflow(site->value, site->left, site->right));
}

/* 4.0f as 4, and anything that is no such power of two as itself. */
static Expr *as_whole_power(Arena *arena, Expr *number) {
    enum { LARGEST = 30 };
    bool is_single = number->type->size == 4;
    int fraction = is_single ? 23 : 52;
    int64_t exponent = (number->value >> fraction) - (is_single ? 127 : 1023);
    bool is_power = number->kind == EXPR_FLOAT && !(number->value & ((1LL << fraction) - 1)) &&
                    exponent > 0 && exponent <= LARGEST;
    return is_power ? expr_word(arena, 1LL << exponent) : number;
}

GATES(unsigned_constant_table, "unsigned-constant", Value, value) {
    SITE_AT(value->at);
    DOUBT("sign-extended", "the compiler would not have made the constant negative",
          value->uses->user->op != OP_SEXT);
}

GATES(scale_form_table, "scale-form", Value, shift) {
    SITE_AT(shift->at);
    DOUBT("was-a-product", "nothing shows that the shift multiplies", !(shift->form & FORM_PRODUCT));
}

static Expr *spell_binary(Speller *speller, const Value *value, int demand) {
    Arena *arena = speller->arena;
    Opcode op = value->op;
    Expr *left = spell_operand(speller, value, 0, demand);
    Expr *right = spell_operand(speller, value, 1, demand);
    if (behaves(speller->lift, BEHAVIOUR_TRUSTS_NO_OVERFLOW) && value->cls == CLASS_I32 &&
        (op == OP_ADD || op == OP_SUB || op == OP_MUL) &&
        refuses(speller->lift, &signed_arithmetic_table, &(Spelled){value, left, right}))
        left = with_sign(speller, left, false);
    if (op == OP_SHR && right->kind == EXPR_INT && left->type->size == 2 && !left->type->is_signed &&
        right->value > 0 && right->value < 16 && varies(speller->lift, &idle_mask, value->at))
        left = expr_binary(arena, OP_AND, left, expr_word(arena, 0xffff >> right->value << right->value));
    if (demand == 2 && right->kind == EXPR_INT && right->value >= 0x8000 && right->value <= 0xffff &&
        !op_is(op, SIGNED | UNSIGNED) && op != OP_SHL &&
        behaves(speller->lift, BEHAVIOUR_SHORTENS_OPERATIONS) &&
        admits(speller->lift, &unsigned_constant_table, value, site_for(&unsigned_constant, value, 2)))
        right = with_sign(speller, right, false);
    if (op_is(op, UNSIGNED))
        make_unsigned(speller, value, &left, &right);
    if (op_is(op, SIGNED)) {
        left = with_sign(speller, left, true);
        right = op == OP_SAR ? right : with_sign(speller, right, true);
    }
    if (right->kind == EXPR_INT && op == OP_ADD && right->value < 0 && right->value > -0x1000000)
        return expr_binary(arena, OP_SUB, left, expr_int(arena, -right->value, right->type));
    if (right->kind == EXPR_INT && op == OP_SHL && right->value > 0 && right->value < 16 &&
        admits(speller->lift, &scale_form_table, value, site_at(&scale_form, value->at)))
        return expr_binary(arena, OP_MUL, left, expr_int(arena, 1 << right->value, right->type));
    if ((op == OP_DIV || (op == OP_MUL && expr_is_int(as_whole_power(arena, right), 2))) &&
        behaves(speller->lift, BEHAVIOUR_INVERTS_FLOAT_DIVISORS))
        right = as_whole_power(arena, right);
    else if (op == OP_MUL && expr_is_int(as_whole_power(arena, left), 2) &&
             behaves(speller->lift, BEHAVIOUR_INVERTS_FLOAT_DIVISORS))
        left = as_whole_power(arena, left);
    return swaps_operands(speller, value) ? expr_binary(arena, op, right, left)
                                          : expr_binary(arena, op, left, right);
}

/* Unoptimised code extends a bitfield or a masked narrow value by itself. */
static bool is_implied_extension(const Speller *speller, const Value *value, const Expr *operand) {
    const Type *type = type_int(value->width, value->op == OP_SEXT);
    const Expr *place = operand->kind == EXPR_BINARY && operand->op == OP_AND && operand->b->kind == EXPR_INT
                            ? operand->a
                            : operand;
    bool is_partial = place != operand || (place->kind == EXPR_MEMBER && place->member->bit_size);
    return behaves(speller->lift, BEHAVIOUR_COPIES_TO_CONVERT) && value->cls == CLASS_I32 && is_partial &&
           type_equal(place->type, type) && (place == operand || expr_fits(operand->b, type));
}

enum { AS_CAST, AS_MASK_AND_CAST, AS_MASK, EXTENSION_FORMS };

typedef struct {
    const Value *value;
    bool is_loaded_whole, is_field;
} Cut;

GATES(mask_form_table, "mask-form", Cut, cut) {
    SITE_AT(cut->value->at);
    GATE("may-be-masked", "nothing suggests a mask under a signed cast",
         cut->value->op == OP_SEXT && !cut->is_loaded_whole && !cut->is_field);
}

GATES(bare_cast_table, "bare-cast", Cut, cut) {
    SITE_AT(cut->value->at);
    GATE("not-loaded-whole", "a cast would have narrowed the load", cut->is_loaded_whole);
    GATE("not-a-field", "the bits are shifted out of a word or packed into one",
         cut->is_field && cut->value->op == OP_ZEXT);
}

static int extension_form(Speller *speller, const Value *value) {
    const Value *operand = ARG(value, 0);
    if (!behaves(speller->lift, BEHAVIOUR_NARROWS_CAST_READS) || value->cls != CLASS_I32)
        return AS_CAST;
    int forms = value->op == OP_SEXT ? AS_MASK : EXTENSION_FORMS;
    bool is_loaded_whole = operand->op == OP_LOAD && operand->width > value->width &&
                           operand->use_count == 1 && !is_named(speller->facts, operand);
    bool is_packed = value->op == OP_ZEXT && value->uses && value->uses->user->op == OP_OR;
    Cut cut = {value, is_loaded_whole, operand->op == OP_SHR || operand->op == OP_SAR || is_packed};
    if (refuses(speller->lift, &mask_form_table, &cut))
        return AS_CAST;
    int likeliest = refuses(speller->lift, &bare_cast_table, &cut) ? forms - 1 : AS_CAST;
    return (likeliest + choose_for(speller->lift, &mask_form, value, forms)) % forms;
}

static Expr *spell_extension(Speller *speller, const Value *value) {
    bool is_signed = value->op == OP_SEXT;
    Expr *operand = spell_operand(speller, value, 0, 4);
    if (is_implied_extension(speller, value, operand))
        return operand;
    int form = extension_form(speller, value);
    if (form != AS_CAST)
        operand = expr_binary(speller->arena, OP_AND, operand,
                              expr_word(speller->arena, low_mask(8 * value->width)));
    if (form == AS_MASK && operand->type->is_signed)
        return operand;
    operand = expr_cast(speller->arena, type_int(value->width, is_signed), operand);
    return value->cls == CLASS_I64 ? expr_cast(speller->arena, type_int(8, is_signed), operand) : operand;
}

static Expr *spell_load(Speller *speller, const Value *load, int demand) {
    Expr *place = spell_access(speller, load);
    if (load->bit_size && place->type->is_signed != load->is_signed) {
        Expr *count = expr_word(speller->arena, 32 - load->bit_size);
        Expr *raised = expr_binary(speller->arena, OP_SHL, with_sign(speller, place, false), count);
        return expr_binary(speller->arena, OP_SAR, with_sign(speller, raised, load->is_signed), count);
    }
    bool is_field = place->kind == EXPR_MEMBER && place->member->bit_size;
    if (place->type->size > load->width && !is_field)
        return expr_cast(speller->arena, type_int(load->width, load->is_signed), place);
    return load->width < 4 && !load->bit_size
               ? as_extended(speller, place, load->width, load->is_signed, demand)
               : place;
}

static Expr *spell_constant(Speller *speller, const Value *constant) {
    if (!class_is_float(constant->cls))
        return expr_int(speller->arena, constant->imm, class_type(constant->cls));
    Expr *number = expr_new(speller->arena, EXPR_FLOAT, class_type(constant->cls), NULL, NULL);
    number->value = constant->imm;
    return number;
}

/* The bits go through a local of their own, which is assigned and read in one expression. */
static Expr *spell_bitcast(Speller *speller, const Value *value) {
    Arena *arena = speller->arena;
    Type *pun = new_record(&speller->layout, TYPE_UNION, "Bits", class_size(value->cls));
    PUSH(arena, pun->record->members, (Member){.name = "from", .type = class_type(ARG(value, 0)->cls)});
    PUSH(arena, pun->record->members, (Member){.name = "to", .type = class_type(value->cls)});
    Name *local = unit_name(speller->unit, NAME_LOCAL, pun);
    local->at = value->at;
    const Member *members = pun->record->members.items;
    Expr *write = expr_assign(arena, expr_member(arena, expr_name(arena, local), &members[0]),
                              spell_use(speller, ARG(value, 0), 8));
    return expr_new(arena, EXPR_COMMA, members[1].type, write,
                    expr_member(arena, expr_name(arena, local), &members[1]));
}

static Expr *widened(Speller *speller, const Value *word, bool is_signed) {
    Arena *arena = speller->arena;
    return expr_cast(arena, type_int(8, is_signed),
                     expr_cast(arena, type_int(4, is_signed), spell_integer(speller, word, 4)));
}

static Expr *high_word(Speller *speller, Expr *pair) {
    Arena *arena = speller->arena;
    return expr_cast(arena, type_int(4, pair->type->is_signed),
                     expr_binary(arena, OP_SAR, pair, expr_word(arena, 32)));
}

static Expr *spell_conversion(Speller *speller, const Value *value) {
    Arena *arena = speller->arena;
    bool is_signed = value->op == OP_MULH;
    switch (value->op) {
    case OP_MULH:
    case OP_MULHU:
        return high_word(speller, expr_binary(arena, OP_MUL, widened(speller, ARG(value, 0), is_signed),
                                              widened(speller, ARG(value, 1), is_signed)));
    case OP_PAIR: {
        Expr *high = expr_binary(arena, OP_SHL, widened(speller, ARG(value, 1), false), expr_word(arena, 32));
        return expr_binary(arena, OP_OR, high, widened(speller, ARG(value, 0), false));
    }
    case OP_LOW: return expr_cast(arena, type_int(4, true), spell_use(speller, ARG(value, 0), 8));
    case OP_HIGH: return high_word(speller, spell_use(speller, ARG(value, 0), 8));
    case OP_BITCAST: return spell_bitcast(speller, value);
    case OP_CONVERT: {
        const Type *type = class_is_float(value->cls) ? class_type(value->cls)
                                                      : type_int(class_size(value->cls), value->is_signed);
        Expr *operand = spell_integer(speller, ARG(value, 0), 8);
        /* A narrow unsigned operand is not promoted by a cast, and would convert as unsigned. */
        if (value->is_signed && operand->type->kind == TYPE_INT && operand->type->size < 4 &&
            !operand->type->is_signed)
            operand = expr_cast(arena, type_int(4, true), operand);
        return expr_cast(arena, type, with_sign(speller, operand, value->is_signed));
    }
    default: broken(speller->lift, "no spelling for %s", op_info[value->op].text);
    }
}

static Expr *spell_operation(Speller *speller, const Value *value, int demand) {
    Arena *arena = speller->arena;
    if (op_is(value->op, COMPARES))
        return spell_comparison(speller, value);
    if (ir_is_object(value) || (value->op == OP_ADD && FACTS(speller->facts, value)->address))
        return spell_pointer(speller, value);
    switch (value->op) {
    case OP_CONST: return spell_constant(speller, value);
    case OP_COPY: return spell_use(speller, ARG(value, 0), demand);
    case OP_LOAD: return spell_load(speller, value, demand);
    case OP_CALL: return spell_call(speller, value);
    case OP_RECORD: return spell_struct(speller, value);
    case OP_SQRT:
    case OP_ABS: return spell_intrinsic(speller, value);
    case OP_ZEXT:
    case OP_SEXT: return spell_extension(speller, value);
    case OP_SELECT:
        return expr_choice(arena, spell_condition(speller, ARG(value, 0)),
                           spell_use(speller, ARG(value, 1), 8), spell_use(speller, ARG(value, 2), 8));
    case OP_NEG:
    case OP_NOT: return expr_unary(arena, value->op, spell_operand(speller, value, 0, demand));
    default: break;
    }
    if (!op_info[value->op].c_operator)
        return spell_conversion(speller, value);
    Expr *fused = spell_fused(speller, value);
    return fused ? fused : keep_rounded(speller, value, spell_binary(speller, value, demand));
}

Expr *spell_definition(Speller *speller, const Value *value, int demand) {
    Expr *expr = spell_operation(speller, value, demand);
    if (value->op != OP_COPY && expr->kind != EXPR_CALL)
        expr->at = MAX(expr->at, value->at);
    if (value->op == OP_CALL)
        expr->at = value->at;
    return expr;
}

Expr *spell_condition(Speller *speller, const Value *value) {
    Expr *expr = spell_use(speller, value, 4);
    if (expr_compares(expr) || expr->kind == EXPR_LOGICAL_NOT)
        return expr;
    return expr_binary(speller->arena, OP_NE, expr, expr_word(speller->arena, 0));
}

/* The operand's type decides how the dispatch compares. */
Expr *spell_switch_operand(Speller *speller, const Value *exit) {
    Expr *operand = spell_integer(speller, ARG(exit, 0), 4);
    return exit->width && behaves(speller->lift, BEHAVIOUR_KEEPS_IF_CHAINS)
               ? with_sign(speller, operand, exit->is_signed)
               : operand;
}
