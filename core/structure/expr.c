/* Makes expressions, with the types that C gives them. */
#include "ir/bits.h"
#include "ir/query.h"
#include "structure/tree.h"

Name *unit_name(Unit *unit, NameKind kind, const Type *type) {
    Name *name = NEW(unit->arena, Name);
    *name = (Name){.kind = kind, .id = unit->name_count++, .type = type, .home = HOME_NONE};
    if (kind == NAME_LOCAL)
        PUSH(unit->arena, unit->locals, name);
    return name;
}

const Type *unit_type(const Unit *unit) {
    Type *type = type_function(unit->arena, unit->result);
    type->is_variadic = unit->is_variadic;
    EACH (i, unit->params)
        PUSH(unit->arena, type->params, unit->params.items[i]->type);
    return type;
}

Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, Expr *a, Expr *b) {
    Expr *expr = NEW(arena, Expr);
    expr->kind = kind;
    expr->type = type;
    expr->a = a;
    expr->b = b;
    expr->at = MAX(a ? a->at : 0, b ? b->at : 0);
    return expr;
}

Expr *expr_copy(Arena *arena, const Expr *expr) {
    return arena_copy(arena, expr, sizeof *expr);
}

Expr *expr_int(Arena *arena, int64_t value, const Type *type) {
    Expr *expr = expr_new(arena, EXPR_INT, type, NULL, NULL);
    expr->value = type->size == 8   ? value
                  : type->is_signed ? (int64_t)(int32_t)value
                                    : (int64_t)(uint32_t)value;
    return expr;
}

Expr *expr_word(Arena *arena, int64_t value) {
    return expr_int(arena, value, type_int(4, true));
}

Expr *expr_name(Arena *arena, Name *name) {
    Expr *expr = expr_new(arena, EXPR_NAME, name->type, NULL, NULL);
    expr->name = name;
    return expr;
}

bool expr_is_pointer(const Expr *expr) {
    TypeKind kind = expr->type->kind;
    return kind == TYPE_POINTER || kind == TYPE_ARRAY || kind == TYPE_FUNCTION;
}

bool expr_is_place(const Expr *expr) {
    return expr->kind == EXPR_NAME || expr->kind == EXPR_DEREF || expr->kind == EXPR_MEMBER ||
           expr->kind == EXPR_INDEX;
}

bool expr_is_int(const Expr *expr, int64_t value) {
    return expr->kind == EXPR_INT && expr->value == value;
}

bool expr_compares(const Expr *expr) {
    return expr->kind == EXPR_BINARY && op_is(expr->op, COMPARES);
}

bool expr_tests_zero(const Expr *expr) {
    return expr->kind == EXPR_BINARY && op_is_equality(expr->op) && expr_is_int(expr->b, 0);
}

bool expr_is_truth(const Expr *expr) {
    return expr->kind == EXPR_AND || expr->kind == EXPR_OR || expr->kind == EXPR_LOGICAL_NOT ||
           expr_compares(expr);
}

bool expr_branches(const Expr *expr) {
    return expr->kind == EXPR_AND || expr->kind == EXPR_OR || expr->kind == EXPR_CHOICE;
}

const Type *expr_pointee(const Expr *pointer) {
    return pointer->type->kind == TYPE_FUNCTION ? pointer->type : pointer->type->target;
}

static bool has_type(const Expr *expr, const Type *type) {
    if (type->kind == TYPE_POINTER)
        return expr_is_pointer(expr) && type_equal(expr_pointee(expr), type->target);
    return type->kind == expr->type->kind && type->size == expr->type->size &&
           type->is_signed == expr->type->is_signed && type->record == expr->type->record &&
           !(expr->kind == EXPR_MEMBER && expr->member->bit_size);
}

Expr *expr_cast(Arena *arena, const Type *type, Expr *operand) {
    if (has_type(operand, type))
        return operand;
    if (operand->kind == EXPR_INT && type->kind == TYPE_INT && type->size >= 4)
        return expr_int(arena, operand->value, type);
    /* Between words and pointers only the last cast matters. */
    bool is_word = type->size == 4 && type->kind != TYPE_FLOAT;
    if (is_word && operand->kind == EXPR_CAST && operand->type->size == 4 &&
        operand->type->kind != TYPE_FLOAT &&
        (expr_is_pointer(operand->a) || (operand->a->type->kind == TYPE_INT && operand->a->type->size == 4)))
        return expr_cast(arena, type, operand->a);
    if (type->kind == TYPE_INT && type->size < 4 && expr_is_pointer(operand))
        operand = expr_cast(arena, type_int(4, false), operand);
    if (type->kind == TYPE_POINTER && operand->type->kind == TYPE_INT && operand->type->size < 4)
        operand = expr_new(arena, EXPR_CAST, expr_promoted(operand), operand, NULL);
    return expr_new(arena, EXPR_CAST, type, operand, NULL);
}

const Type *expr_promoted(const Expr *expr) {
    const Type *type = expr->type;
    if (type->kind != TYPE_INT)
        return type;
    bool is_short_field = expr->kind == EXPR_MEMBER && expr->member->bit_size && expr->member->bit_size < 32;
    return type->size < 4 || is_short_field ? type_int(4, true) : type_int(type->size, type->is_signed);
}

static const Type *common_type(const Expr *left, const Expr *right) {
    const Type *a = expr_promoted(left), *b = expr_promoted(right);
    if (a->kind != b->kind)
        return a->kind == TYPE_INT ? b : a;
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    return a->is_signed ? b : a;
}

Expr *expr_unary(Arena *arena, Opcode op, Expr *operand) {
    Expr *expr = expr_new(arena, EXPR_UNARY, expr_promoted(operand), operand, NULL);
    expr->op = op;
    return expr;
}

Expr *expr_binary(Arena *arena, Opcode op, Expr *left, Expr *right) {
    const Type *type = NULL;
    if (op_is(op, COMPARES) || (expr_is_pointer(left) && expr_is_pointer(right)))
        type = type_int(4, true);
    else if (expr_is_pointer(left) || expr_is_pointer(right))
        type = type_pointer(arena, expr_pointee(expr_is_pointer(left) ? left : right));
    else
        type = op_is_shift(op) ? expr_promoted(left) : common_type(left, right);
    Expr *expr = expr_new(arena, EXPR_BINARY, type, left, right);
    expr->op = op;
    return expr;
}

Expr *expr_choice(Arena *arena, Expr *condition, Expr *yes, Expr *no) {
    const Type *type = common_type(yes, no);
    if (expr_is_pointer(yes) || expr_is_pointer(no)) {
        type = type_pointer(arena, expr_pointee(expr_is_pointer(yes) ? yes : no));
        yes = expr_is_int(yes, 0) ? yes : expr_cast(arena, type, yes);
        no = expr_is_int(no, 0) ? no : expr_cast(arena, type, no);
    }
    Expr *choice = expr_new(arena, EXPR_CHOICE, type, condition, yes);
    choice->c = no;
    return choice;
}

Expr *expr_negated(Arena *arena, Expr *condition) {
    Expr *negated = expr_copy(arena, condition);
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        negated->kind = condition->kind == EXPR_AND ? EXPR_OR : EXPR_AND;
        negated->a = expr_negated(arena, condition->a);
        negated->b = expr_negated(arena, condition->b);
        return negated;
    }
    if (condition->kind == EXPR_CHOICE && expr_is_truth(condition->b) && expr_is_truth(condition->c)) {
        negated->b = expr_negated(arena, condition->b);
        negated->c = expr_negated(arena, condition->c);
        return negated;
    }
    if (condition->kind == EXPR_COMMA) {
        negated->b = expr_negated(arena, condition->b);
        return negated;
    }
    if (condition->kind == EXPR_LOGICAL_NOT)
        return condition->a;
    if (expr_compares(condition) &&
        (condition->a->type->kind != TYPE_FLOAT || op_is(condition->op, COMMUTES))) {
        negated->op = op_negated(condition->op);
        return negated;
    }
    return expr_new(arena, EXPR_LOGICAL_NOT, type_int(4, true), condition, NULL);
}

Expr *expr_address(Arena *arena, Expr *place) {
    if (place->kind == EXPR_DEREF)
        return place->a;
    return expr_new(arena, EXPR_ADDRESS, type_pointer(arena, place->type), place, NULL);
}

Expr *expr_decayed(Arena *arena, Expr *place) {
    return place->type->kind == TYPE_ARRAY || place->type->kind == TYPE_FUNCTION ? place
                                                                                 : expr_address(arena, place);
}

Expr *expr_deref(Arena *arena, Expr *pointer) {
    if (pointer->kind == EXPR_ADDRESS)
        return pointer->a;
    return expr_new(arena, EXPR_DEREF, expr_pointee(pointer), pointer, NULL);
}

Expr *expr_member(Arena *arena, Expr *record, const Member *member) {
    const Type *type = record->type->is_volatile ? type_volatile(arena, member->type) : member->type;
    type = record->type->is_const ? type_const(arena, type) : type;
    Expr *expr = expr_new(arena, EXPR_MEMBER, type, record, NULL);
    expr->member = member;
    return expr;
}

Expr *expr_index(Arena *arena, Expr *array, Expr *index) {
    return expr_new(arena, EXPR_INDEX, array->type->target, array, index);
}

bool type_gains_qualifiers(const Type *from, const Type *to) {
    Type qualified = *from;
    qualified.is_const |= to->is_const;
    qualified.is_volatile |= to->is_volatile;
    return type_equal(&qualified, to);
}

Expr *expr_convert(Arena *arena, const Type *type, Expr *value) {
    if (type->kind == TYPE_POINTER) {
        if (expr_is_int(value, 0))
            return value;
        const Type *from = expr_is_pointer(value) ? expr_pointee(value) : NULL, *to = type->target;
        if (!from || (from->is_const && !to->is_const) || (from->is_volatile && !to->is_volatile))
            return expr_cast(arena, type, value);
        bool via_void = (from->kind == TYPE_VOID || to->kind == TYPE_VOID) && from->kind != TYPE_FUNCTION &&
                        to->kind != TYPE_FUNCTION;
        bool is_text = to->is_plain_char && value->kind == EXPR_NAME && value->name->kind == NAME_STRING;
        if (via_void || is_text || type_gains_qualifiers(from, to))
            return value;
        Expr *part = expr_pointer_to_part(arena, value, to);
        return part ? part : expr_cast(arena, type, value);
    }
    if (type->kind != TYPE_INT)
        return value;
    if (expr_is_pointer(value))
        return expr_cast(arena, type_int(4, type->is_signed), value);
    /* So far below zero it is a pattern of bits: 0x80000040, not -0x7FFFFFC0. */
    if (value->kind == EXPR_INT && type->size == 4 && (int32_t)value->value < -0x10000000)
        return expr_int(arena, value->value, type_int(4, false));
    if (value->kind == EXPR_INT && type->size <= 4)
        return expr_int(arena, extend_bits(value->value, (int)type->size, type->is_signed),
                        type->size < 4 || (int32_t)value->value >= 0 ? type_int(4, true) : type);
    /* The assignment truncates by itself. */
    if (value->kind == EXPR_CAST && value->type->kind == TYPE_INT && value->type->size == type->size &&
        value->a->type->kind == TYPE_INT)
        return value->a;
    return value;
}

Expr *expr_assign(Arena *arena, Expr *place, Expr *value) {
    return expr_new(arena, EXPR_ASSIGN, place->type, place, expr_convert(arena, place->type, value));
}

Expr *expr_step(Arena *arena, ExprKind kind, Opcode op, Expr *place, uint32_t at) {
    Expr *step = expr_new(arena, kind, place->type, place, NULL);
    step->op = op;
    step->at = at;
    return step;
}

/* How many bits hold every value that the expression can have, and whether the top one is a sign. */
static int value_bits(const Expr *expr, bool *is_signed) {
    *is_signed = expr->type->is_signed;
    if (expr->kind == EXPR_INT) {
        *is_signed = expr->value < 0;
        return 64 - __builtin_clrsbll(expr->value) - !*is_signed;
    }
    if (expr->kind == EXPR_MEMBER && expr->member->bit_size)
        return expr->member->bit_size;
    if (expr->kind != EXPR_BINARY)
        return (int)expr->type->size * 8;
    if (op_is(expr->op, COMPARES)) {
        *is_signed = false;
        return 1;
    }
    bool left_signed = false, right_signed = false;
    int left = value_bits(expr->a, &left_signed), right = value_bits(expr->b, &right_signed), bits = 64;
    if (expr->op == OP_AND)
        bits = MIN(left_signed ? 64 : left, right_signed ? 64 : right);
    else if (!left_signed && (expr->op == OP_SHR || expr->op == OP_SAR))
        bits = expr->b->kind == EXPR_INT ? MAX(left - (int)expr->b->value, 0) : left;
    else if (!left_signed && !right_signed && (expr->op == OP_OR || expr->op == OP_XOR))
        bits = MAX(left, right);
    if (bits >= (int)expr->type->size * 8)
        return (int)expr->type->size * 8;
    *is_signed = false;
    return bits;
}

bool expr_fits(const Expr *expr, const Type *type) {
    if (expr->type->kind != TYPE_INT)
        return false;
    bool is_signed = false;
    int bits = value_bits(expr, &is_signed);
    return (!is_signed || type->is_signed) && bits + (type->is_signed && !is_signed) <= (int)type->size * 8;
}

bool expr_is_natural(const Expr *expr) {
    return expr_fits(expr, type_int(4, true)) && expr_fits(expr, type_int(4, false));
}

bool expr_equal(const Expr *a, const Expr *b) {
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->op != b->op || a->value != b->value || a->name != b->name ||
        a->member != b->member || a->args.count != b->args.count ||
        (a->kind == EXPR_CAST && !type_equal(a->type, b->type)) ||
        (a->kind == EXPR_INT && a->type->size != b->type->size))
        return false;
    EACH (i, a->args)
        if (!expr_equal(a->args.items[i], b->args.items[i]))
            return false;
    return expr_equal(a->a, b->a) && expr_equal(a->b, b->b) && expr_equal(a->c, b->c);
}
