/* Prints expressions, with the parentheses that C needs and those that a reader expects. */
#include "ir/bits.h"
#include "spell/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum {
    LEVEL_COMMA,
    LEVEL_ASSIGN,
    LEVEL_CHOICE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_EQUALITY,
    LEVEL_RELATION,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_PREFIX,
    LEVEL_POSTFIX
} Level;

static Level operator_level(Opcode op) {
    switch (op) {
    case OP_OR: return LEVEL_BIT_OR;
    case OP_XOR: return LEVEL_BIT_XOR;
    case OP_AND: return LEVEL_BIT_AND;
    case OP_EQ:
    case OP_NE: return LEVEL_EQUALITY;
    case OP_SHL:
    case OP_SHR:
    case OP_SAR: return LEVEL_SHIFT;
    case OP_ADD:
    case OP_SUB: return LEVEL_SUM;
    default: return op_is(op, COMPARES) ? LEVEL_RELATION : LEVEL_PRODUCT;
    }
}

static Level level_of(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_COMMA: return LEVEL_COMMA;
    case EXPR_ASSIGN:
    case EXPR_UPDATE: return LEVEL_ASSIGN;
    case EXPR_CHOICE: return LEVEL_CHOICE;
    case EXPR_OR: return expr->is_range ? LEVEL_CHOICE : LEVEL_OR;
    case EXPR_AND: return expr->is_range ? LEVEL_CHOICE : LEVEL_AND;
    case EXPR_BINARY: return operator_level(expr->op);
    case EXPR_NAME:
    case EXPR_MEMBER:
    case EXPR_INDEX:
    case EXPR_CALL:
    case EXPR_POSTFIX: return LEVEL_POSTFIX;
    default: return LEVEL_PREFIX;
    }
}

static void print_at(Printer *printer, const Expr *expr, Level least, bool as_mask);

static void print_integer(Printer *printer, const Expr *expr, bool as_mask) {
    Text *out = &printer->body;
    bool is_long = expr->type->size == 8, is_negative = expr->type->is_signed && expr->value < 0;
    uint64_t magnitude = is_negative ? -(uint64_t)expr->value : (uint64_t)expr->value;
    const char *suffix = is_long                                    ? (expr->type->is_signed ? "LL" : "ULL")
                         : expr->type->is_signed || magnitude >> 31 ? ""
                                                                    : "U";
    /* The most negative value has no literal: its magnitude would be unsigned. */
    if (is_negative && (as_mask || magnitude == UINT64_C(1) << (is_long ? 63 : 31))) {
        text_add(out, "~");
        magnitude--;
        as_mask = true;
    } else if (is_negative) {
        text_add(out, "-");
    }
    bool is_decimal =
        magnitude < 10 ||
        (!as_mask && (magnitude < 256 || (magnitude < 100000 && magnitude % 10 == 0 && magnitude % 64)));
    text_format(out, is_decimal ? "%" PRIu64 "%s" : "0x%" PRIX64 "%s", magnitude, suffix);
}

/* The fewest digits that read back as the same number. */
static void print_float(Printer *printer, const Expr *expr) {
    bool is_single = expr->type->size == 4;
    double number = float_of_bits((uint64_t)expr->value, expr->type->size);
    if (!isfinite(number))
        decline(printer->lift, "an infinite or NaN constant");
    char digits[40];
    for (int precision = 6; precision <= 17; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (is_single ? strtof(digits, NULL) == (float)number : strtod(digits, NULL) == number)
            break;
    }
    text_format(&printer->body, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_single ? "f" : "");
}

/* Operands of bit operations and shifts are bracketed, since few readers know their order. */
static void print_binary(Printer *printer, const Expr *expr) {
    Level level = level_of(expr), left = level, right = (Level)(level + 1);
    bool is_mask = op_is_bitwise(expr->op);
    if (is_mask || level == LEVEL_SHIFT) {
        right = LEVEL_PREFIX;
        left = is_mask && level_of(expr->a) == level ? level : LEVEL_PREFIX;
    } else if (op_is(expr->op, COMPARES)) {
        left = right = LEVEL_SUM;
    }
    if (expr_is_pointer(expr))
        require_complete(printer, expr->type->target, printer->unit->name);
    print_at(printer, expr->a, left, is_mask);
    text_format(&printer->body, " %s ", op_info[expr->op].c_operator);
    print_at(printer, expr->b, right,
             is_mask || (level == LEVEL_EQUALITY && expr->a->kind == EXPR_BINARY && expr->a->op == OP_AND &&
                         expr->b->value > 0));
}

static void print_infix(Printer *printer, const Expr *expr, Level left, const char *text, Level right) {
    print_at(printer, expr->a, left, false);
    text_add(&printer->body, text);
    print_at(printer, expr->b, right, expr->kind == EXPR_UPDATE && op_is_bitwise(expr->op));
}

static void print_prefix(Printer *printer, const char *text, const Expr *operand) {
    bool doubles_sign = *text == '-' && level_of(operand) == LEVEL_PREFIX && operand->kind != EXPR_CAST &&
                        operand->kind != EXPR_DEREF;
    text_add(&printer->body, text);
    print_at(printer, operand, doubles_sign ? LEVEL_POSTFIX : LEVEL_PREFIX, false);
}

/* An address has no sign, and so needs no suffix. */
static void print_cast(Printer *printer, const Expr *expr) {
    const Expr *operand = expr->a;
    printer->casts++;
    text_format(&printer->body, "(%s)", declare(printer, expr->type, "", printer->unit->name));
    if (expr->type->kind == TYPE_POINTER && operand->kind == EXPR_INT && operand->type->size == 4 &&
        llabs((int32_t)operand->value) > UINT16_MAX)
        text_format(&printer->body, "0x%" PRIX32, (uint32_t)operand->value);
    else
        print_at(printer, operand, LEVEL_PREFIX, false);
}

static bool is_anonymous(const Printer *printer, const Expr *expr) {
    return expr->kind == EXPR_MEMBER && !*member_spelling(printer, expr->a->type->record, expr->member);
}

static void print_member(Printer *printer, const Expr *expr) {
    const Expr *holder = expr->a;
    while (is_anonymous(printer, holder))
        holder = holder->a;
    bool through_pointer = holder->kind == EXPR_DEREF && !holder->written;
    require_complete(printer, holder->type, printer->unit->name);
    print_at(printer, through_pointer ? holder->a : holder, LEVEL_POSTFIX, false);
    text_add(&printer->body, through_pointer ? "->" : ".");
    text_add(&printer->body, member_spelling(printer, expr->a->type->record, expr->member));
}

static void print_arguments(Printer *printer, const Expr *expr) {
    text_add(&printer->body, "(");
    EACH (i, expr->args) {
        text_add(&printer->body, i ? ", " : "");
        print_at(printer, expr->args.items[i], LEVEL_ASSIGN, false);
    }
    text_add(&printer->body, ")");
}

static void print_call(Printer *printer, const Expr *expr) {
    if (expr->a->kind == EXPR_NAME && expr->a->name->kind == NAME_VA_ARG) {
        print_va_arg(printer, expr->type);
        return;
    }
    printer->casts += expr->a->kind == EXPR_NAME && expr->a->name->is_clutter;
    require_complete(printer, expr->type, printer->unit->name);
    EACH (i, expr->args)
        if (expr->args.items[i]->type->record)
            require_complete(printer, expr->args.items[i]->type, printer->unit->name);
    print_at(printer, expr->a, LEVEL_POSTFIX, false);
    print_arguments(printer, expr);
}

static void print_node(Printer *printer, const Expr *expr, bool as_mask) {
    Text *out = &printer->body;
    const char *step = expr->op == OP_ADD ? "++" : "--";
    if (expr->kind == EXPR_INDEX || (expr->kind == EXPR_ASSIGN && expr->type->record))
        require_complete(printer, expr->type, printer->unit->name);
    else if (expr->kind > EXPR_ASSIGN && expr_is_pointer(expr))
        require_complete(printer, expr->type->target, printer->unit->name);
    switch (expr->kind) {
    case EXPR_INT: print_integer(printer, expr, as_mask); break;
    case EXPR_FLOAT: print_float(printer, expr); break;
    case EXPR_LIST: broken(printer->lift, "a list outside an initialiser");
    case EXPR_NAME: text_add(out, require_name(printer, expr->name)); break;
    case EXPR_UNARY: print_prefix(printer, op_info[expr->op].c_operator, expr->a); break;
    case EXPR_BINARY: print_binary(printer, expr); break;
    case EXPR_LOGICAL_NOT: print_prefix(printer, "!", expr->a); break;
    case EXPR_AND: print_infix(printer, expr, LEVEL_AND, " && ", LEVEL_AND); break;
    case EXPR_OR:
        print_infix(printer, expr, expr->a->kind == EXPR_OR ? LEVEL_OR : LEVEL_BIT_OR, " || ",
                    expr->b->kind == EXPR_OR ? LEVEL_OR : LEVEL_BIT_OR);
        break;
    case EXPR_COMMA: print_infix(printer, expr, LEVEL_COMMA, ", ", LEVEL_COMMA); break;
    case EXPR_CHOICE:
        print_infix(printer, expr, LEVEL_OR, " ? ", LEVEL_OR);
        text_add(out, " : ");
        print_at(printer, expr->c, LEVEL_CHOICE, false);
        break;
    case EXPR_CAST: print_cast(printer, expr); break;
    case EXPR_ADDRESS: print_prefix(printer, "&", expr->a); break;
    case EXPR_DEREF: print_prefix(printer, "*", expr->a); break;
    case EXPR_MEMBER: print_member(printer, expr); break;
    case EXPR_INDEX:
        print_infix(printer, expr, LEVEL_POSTFIX, "[", LEVEL_ASSIGN);
        text_add(out, "]");
        break;
    case EXPR_CALL: print_call(printer, expr); break;
    case EXPR_ASSIGN: print_infix(printer, expr, LEVEL_PREFIX, " = ", LEVEL_ASSIGN); break;
    case EXPR_UPDATE:
        print_infix(printer, expr, LEVEL_PREFIX,
                    arena_format(out->arena, " %s= ", op_info[expr->op].c_operator), LEVEL_ASSIGN);
        break;
    case EXPR_POSTFIX:
        print_at(printer, expr->a, LEVEL_POSTFIX, false);
        text_add(out, step);
        break;
    case EXPR_PREFIX: print_prefix(printer, step, expr->a); break;
    }
}

void note_origin(Printer *printer, size_t begin, uint32_t at, bool is_statement) {
    if (is_statement || printer->lift->counts_gates)
        PUSH(printer->body.arena, printer->origins,
             (LbOrigin){(uint32_t)begin, (uint32_t)printer->body.length, at, 0, is_statement, false});
}

static void print_at(Printer *printer, const Expr *expr, Level least, bool as_mask) {
    bool is_named = printer->scope && expr->written;
    bool is_enclosed = is_named && *expr->written != '&' && !expr->args.count;
    bool brackets = !is_enclosed && level_of(expr) < least;
    if (brackets)
        text_add(&printer->body, "(");
    size_t begin = printer->body.length;
    if (is_named)
        text_add(&printer->body, expr->written);
    else
        print_node(printer, expr, as_mask);
    if (is_named && expr->args.count)
        print_arguments(printer, expr);
    if (expr->at)
        note_origin(printer, begin, expr->at, false);
    if (brackets)
        text_add(&printer->body, ")");
}

void print_expression(Printer *printer, const Expr *expr) {
    print_at(printer, expr, LEVEL_COMMA, false);
}

void print_condition(Printer *printer, const Expr *expr) {
    print_at(printer, expr, expr->kind == EXPR_COMMA ? LEVEL_COMMA : LEVEL_CHOICE, false);
}
