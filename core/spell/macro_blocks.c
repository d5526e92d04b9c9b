/* Wraps statements in `do { } while (0)`, as a macro does. That makes no code, but a compiler counts what is
 * inside as if it were in a loop, and so hands out its registers in another order. */
#include "structure/tree.h"

const Variation macro_block = {"macro-block",
                               "a statement, or each copy of a repeated run of them, was the body of a macro",
                               14, SPELLING};

enum { PLAIN, ONE_STATEMENT, EVERY_COPY };

typedef struct {
    Stmt *stmt;
    uint64_t shape; /* 0 if it cannot be wrapped */
    int length;     /* of the block that starts with it */
    bool is_wrapped;
} Line;

typedef struct {
    Lift *lift;
    VEC(Line) lines; /* the statements of one list stand in a row, and a NULL one ends it */
} Context;

/* The same for two uses of one macro, whose arguments may differ. */
static uint64_t shape_of(const Expr *expr) {
    if (!expr || expr->kind <= EXPR_NAME)
        return expr != NULL;
    uint64_t shape = fingerprint_add(expr->kind * OP_COUNT + expr->op, shape_of(expr->a));
    shape = fingerprint_add(shape, expr->member ? expr->member->offset : (uint64_t)expr->args.count);
    return fingerprint_add(shape, expr->kind == EXPR_ASSIGN ? 0 : shape_of(expr->b)) | 1;
}

GATES(macro_block_table, "macro-block", Stmt, stmt) {
    SITE_AT(stmt->at);
    SOUND_GATE("no-jump-out", "a break or a continue would only leave the block",
               stmt_holds(stmt, STMT_BREAK) || stmt_holds(stmt, STMT_CONTINUE));
    GATE("no-case", "no macro holds a case of the switch around it",
         stmt_holds(stmt, STMT_CASE) || stmt_holds(stmt, STMT_DEFAULT));
}

static bool can_wrap(Lift *lift, const Stmt *stmt) {
    return stmt->kind == STMT_EXPR || (stmt->kind == STMT_IF && !refuses(lift, &macro_block_table, stmt));
}

static void list_lines(Context *context, Stmt *list) {
    EACH_STMT (stmt, list)
        PUSH(context->lift->arena, context->lines,
             (Line){stmt, can_wrap(context->lift, stmt) ? shape_of(stmt->expr) : 0, 0, false});
    if (list)
        PUSH(context->lift->arena, context->lines, (Line){0});
    EACH_STMT (stmt, list) {
        list_lines(context, stmt->body);
        list_lines(context, stmt->otherwise);
    }
}

static int common_length(const Line *first, const Line *second) {
    int length = 0;
    while (first + length < second && first[length].shape && first[length].shape == second[length].shape &&
           !first[length].is_wrapped && !second[length].is_wrapped)
        length++;
    return length;
}

static void mark_block(Line *start, int length) {
    start->length = length;
    for (int i = 0; i < length; i++)
        start[i].is_wrapped = true;
}

/* The next run that starts as this one does, within sight. */
static Line *next_copy(const Context *context, const Line *start, Line *from, int least) {
    enum { SIGHT = 64 };
    const Line *end = &LAST(context->lines);
    for (Line *line = from; line < end && line - from < SIGHT; line++)
        if (line->shape == start->shape && common_length(start, line) >= least)
            return line;
    return NULL;
}

static void choose_block(const Context *context, Line *line) {
    Line *copy = next_copy(context, line, line + 2, 2);
    const Stmt *stmt = line->stmt;
    int option = choose(context->lift, (Site){&macro_block, stmt->at, stmt->kind, copy ? 3 : 2, 0, stmt->at,
                                              MAX(stmt->at, stmt->end)});
    int length = option == EVERY_COPY ? common_length(line, copy) : 1;
    for (; option == EVERY_COPY && copy; copy = next_copy(context, line, copy + length, length))
        mark_block(copy, length);
    if (option != PLAIN)
        mark_block(line, length);
}

/* The first statement's node becomes the block, so that whatever leads to it stays valid. */
static void wrap(Arena *arena, const Line *line) {
    Stmt *first = line->stmt, *body = arena_copy(arena, first, sizeof *first);
    Stmt *last = line->length > 1 ? line[line->length - 1].stmt : body;
    *first = *stmt_new(arena, STMT_DO, expr_word(arena, 0), body->at);
    first->end = MAX(last->at, last->end);
    first->body = body;
    first->next = last->next;
    last->next = NULL;
}

static void make_macro_blocks(Lift *lift, Unit *unit) {
    Context context = {.lift = lift};
    if (behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return;
    list_lines(&context, unit->body);
    EACH (i, context.lines)
        if (context.lines.items[i].shape && !context.lines.items[i].is_wrapped)
            choose_block(&context, &context.lines.items[i]);
    EACH (i, context.lines)
        if (context.lines.items[i].length)
            wrap(lift->arena, &context.lines.items[i]);
}

const Respelling macro_blocks_respelling = {"macro-blocks", "wraps statements as a macro would",
                                            make_macro_blocks};
