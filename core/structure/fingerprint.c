/* A number that changes when the tree does. */
#include "structure/tree.h"

static uint64_t add_type(uint64_t print, const Type *type) {
    for (; type; type = type->kind == TYPE_POINTER ? type->target : NULL)
        print = print * 1000003 + ((uint64_t)type->size << 8 | (uint64_t)type->kind << 1 | type->is_signed);
    return print;
}

static uint64_t add_expr(uint64_t print, const Expr *expr) {
    if (!expr)
        return print * 31;
    uint64_t own =
        add_type(expr->op ? fingerprint_text(expr->kind, op_info[expr->op].text) : expr->kind, expr->type);
    print = fingerprint_add(print + own, expr->name ? (uint64_t)expr->name->id : (uint64_t)expr->value);
    EACH (i, expr->args)
        print = add_expr(print, expr->args.items[i]);
    return expr->a ? add_expr(add_expr(add_expr(print, expr->a), expr->b), expr->c) : print;
}

static uint64_t add_stmts(uint64_t print, const Stmt *list) {
    for (const Stmt *stmt = list; stmt; stmt = stmt->next) {
        print = add_expr(add_expr(add_expr(fingerprint_add(print, stmt->kind), stmt->expr), stmt->init),
                         stmt->step);
        print = add_stmts(add_stmts(print, stmt->body), stmt->otherwise);
    }
    return print * 31;
}

uint64_t unit_fingerprint(const Unit *unit) {
    uint64_t print = add_type(0, unit->result);
    EACH (i, unit->locals)
        print = fingerprint_add(print, (uint64_t)unit->locals.items[i]->id);
    return add_stmts(print, unit->body);
}
