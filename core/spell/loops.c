/* Gives each endless loop the form that its exits suggest, and undoes the compiler's rotation: a test
 * ahead of a do-while that repeats the loop's own test is a while or a for. */
#include "spell/entry.h"
#include "spell/final_returns.h"

const Variation loop_form = {"loop-form", "a loop is a for or while, or is a do-while behind its guard", 26,
                             CONTROL_FLOW};
const Variation unproved_guard = {
    "unproved-guard", "the test ahead of a do-while is a copy of its own, though nothing shows that", 30,
    BLIND_GUESS};
const Variation initfirst = {
    "initfirst", "the assignments that open a guarded arm were written ahead of its test", 10, SPELLING};

typedef struct {
    Lift *lift;
    Unit *unit;
    bool has_fused;
    int *mentions; /* by Name.id */

    Stmts idle; /* assignments of a local to itself */
} Context;

static bool is_exit_test(const Stmt *stmt) {
    return is_plain_if(stmt) && is_lone(stmt->body, STMT_BREAK);
}

/* `if (c) leave;` and `if (c) continue; leave;` at the end of a body, as an exit test. */
static void expose_bottom_exit(Arena *arena, Stmt *loop) {
    for (Stmt **link = &loop->body; *link; link = &(*link)->next) {
        Stmt *test = *link, *exit = test->next;
        if (!is_plain_if(test) || !is_lone(test->body, STMT_CONTINUE) || !exit || exit->next ||
            exit->kind < STMT_GOTO)
            continue;
        test->expr = expr_negated(arena, test->expr);
        test->body = exit;
        test->next = NULL;
    }
    Stmt *last = *stmts_last(&loop->body);
    if (!is_plain_if(last) || !last->body || last->body->next)
        return;
    Stmt *exit = last->body;
    last->body = NULL;
    if ((exit->kind == STMT_GOTO || exit->kind == STMT_RETURN) && !stmts_hold(loop->body, STMT_BREAK)) {
        exit->next = loop->next;
        loop->next = exit;
        exit = stmt_new(arena, STMT_BREAK, NULL, exit->at);
    }
    last->body = exit;
}

GATES(do_while_table, "do-while", Stmt, loop) {
    SITE_AT(loop->at);
    SOUND_GATE("no-continue", "a continue that skipped the test would now take it",
               stmts_hold(loop->body, STMT_CONTINUE));
}

static void shape_loop(Stmt **link, void *context) {
    Arena *arena = ((Context *)context)->unit->arena;
    Stmt *loop = *link;
    if (loop->kind != STMT_WHILE || loop->expr)
        return;
    if (!behaves(((Context *)context)->lift, BEHAVIOUR_KEEPS_JUMPS))
        expose_bottom_exit(arena, loop);
    Stmt **last = stmts_last(&loop->body);
    if (is_exit_test(*last) && !refuses(((Context *)context)->lift, &do_while_table, loop)) {
        loop->kind = STMT_DO;
        loop->expr = expr_negated(arena, (*last)->expr);
        *last = NULL;
    } else if (is_exit_test(loop->body)) {
        loop->expr = expr_negated(arena, loop->body->expr);
        loop->body = loop->body->next;
    }
}

typedef struct {
    const Context *context;
    const Stmt *guard; /* NULL for a loop that has none */
    const Stmt *loop;
    Stmts leading;   /* the expression statements that run straight before the guard or the loop */
    Stmts constants; /* the assignments of constants that still hold there */
    Stmts opening;   /* those between the guard and the loop */
} Fusion;

/* Whether the loop's test answers as the guard does, or holds if there is none. */
static bool answers_alike(const Fusion *fusion, const Expr *test, const Expr *guard) {
    return fusion->guard ? guard && same_condition(test, guard) : expr_is_int(test, 1);
}

static bool first_test_unproved(const Fusion *fusion) {
    Arena *arena = fusion->context->unit->arena;
    Expr *first = condition_before(arena, fusion->loop->expr, &fusion->opening);
    Expr *guard = fusion->guard ? fusion->guard->expr : NULL;
    if (!first || (expr_count(fusion->loop->expr, is_effect, NULL) && (!guard || fusion->opening.count)))
        return true;
    if ((guard && same_condition(first, guard)) ||
        answers_alike(fusion, condition_with(arena, first, &fusion->constants),
                      condition_with(arena, guard, &fusion->constants)))
        return false;
    /* The nearest statements are tried first, since a farther one may hide what they show. */
    for (int count = 1; count <= fusion->leading.count; count++) {
        Stmts nearest = {fusion->leading.items + fusion->leading.count - count, count, count};
        const Expr *test = condition_before(arena, first, &nearest);
        if (!test)
            break;
        if (answers_alike(fusion, test, condition_before(arena, guard, &nearest)))
            return false;
    }
    return true;
}

/* Whether an assignment could be seen if it ran although the guard fails. */
static bool shows_outside(const Context *context, const Stmt *guard, const Stmt *stmt) {
    const Name *local = stmt_assigned_local(stmt);
    if (!local || expr_count(stmt->expr->b, is_effect, NULL) || !exprs_commute(stmt->expr, guard->expr))
        return true;
    return local->kind == NAME_PARAM ||
           context->mentions[local->id] != stmts_count(guard->body, is_mention, local);
}

static bool reads_memory(const Expr *expr, const void *context) {
    (void)context;
    return (expr->kind == EXPR_BINARY && op_is(expr->op, TRAPS)) || expr->kind == EXPR_DEREF ||
           expr->kind == EXPR_INDEX;
}

static bool can_run_unguarded(const Stmt *guard, const Stmt *stmt) {
    const Expr *value = stmt->expr->b;
    return !value || value->kind == EXPR_ADDRESS || !expr_count(value, reads_memory, NULL) ||
           expr_equal(value, guard->expr->a) || expr_equal(value, guard->expr->b);
}

static bool opening_cannot_move(const Fusion *fusion) {
    EACH (i, fusion->opening)
        if (shows_outside(fusion->context, fusion->guard, fusion->opening.items[i]) ||
            !can_run_unguarded(fusion->guard, fusion->opening.items[i]))
            return true;
    return false;
}

GATES(fusion_table, "guard-fusion", Fusion, fusion) {
    SITE_AT(fusion->loop->at);
    SOUND_GATE("first-test-proved",
               "nothing shows that the loop's test, asked on entry, answers as the guard does",
               first_test_unproved(fusion));
    SOUND_GATE("opening-can-move",
               "what the guard protects besides the loop would run when the loop does not",
               opening_cannot_move(fusion));
}

static bool fuses(Context *context, const Fusion *fusion) {
    Site site = site_over(&loop_form, fusion->loop->at, 2,
                          fusion->guard ? fusion->guard->at : fusion->loop->at, fusion->loop->end);
    bool is_proved = !refuses(context->lift, &fusion_table, fusion);
    site.variation = is_proved ? &loop_form : &unproved_guard;
    bool is_fused = (is_proved || fusion->guard) && is_proved != choose(context->lift, site);
    context->has_fused |= is_fused && fusion->guard;
    return is_fused;
}

/* `if (c) leave; opening; loop; leave;` is a guard too. */
static void nest_early_exit(const Context *context, Stmt *guard) {
    Stmt *loop = guard->next, *exit = guard->body;
    while (loop && loop->kind == STMT_EXPR)
        loop = loop->next;
    if (!loop || loop->kind != STMT_DO || !loop->next || !is_lone(exit, loop->next->kind) ||
        exit->kind != STMT_RETURN || !expr_equal(exit->expr, loop->next->expr))
        return;
    forget_mentions(context->mentions, exit->expr);
    guard->expr = expr_negated(context->unit->arena, guard->expr);
    guard->body = guard->next;
    guard->next = loop->next;
    loop->next = NULL;
}

GATES(initfirst_table, "initfirst", Fusion, fusion) {
    SITE_AT(fusion->loop->at);
    SOUND_GATE("can-move", "the assignment would show, or could trap, when the guard fails",
               shows_outside(fusion->context, fusion->guard, fusion->guard->body) ||
                   !can_run_unguarded(fusion->guard, fusion->guard->body));
}

static void hoist_opening(Context *context, Stmt **link, const Fusion *fusion) {
    Stmt *guard = *link, *first = guard->body;
    if (!stmt_assigned_local(first) || refuses(context->lift, &initfirst_table, fusion) ||
        !varies(context->lift, &initfirst, guard->at))
        return;
    guard->body = first->next;
    first->next = guard;
    *link = first;
}

/* ---- `v = n - 1; if (n > 0) do { ...; v = v - 1; } while (v != -1);` is `v = n; while (v-- > 0) ...` ----
 */

static bool is_one_less(const Expr *expr, const Expr *than) {
    return expr->kind == EXPR_BINARY && expr->op == OP_SUB && expr_is_int(expr->b, 1) &&
           expr_equal(expr->a, than);
}

/* The statement that starts the counter, if all between it and the loop leave both it and the count alone. */
static Stmt *countdown_start(const Fusion *fusion, const Name *counter) {
    const Expr *count = fusion->guard->expr->a;
    for (int i = fusion->leading.count + fusion->opening.count - 1; i >= 0; i--) {
        Stmt *stmt = i < fusion->leading.count ? fusion->leading.items[i]
                                               : fusion->opening.items[i - fusion->leading.count];
        if (stmt_assigned_local(stmt) == counter && is_one_less(stmt->expr->b, count))
            return stmt;
        if (expr_count(stmt->expr, is_mention, counter) || !exprs_commute(stmt->expr, count))
            break;
    }
    return NULL;
}

static Name *countdown_counter(const Fusion *fusion) {
    const Expr *guard = fusion->guard->expr, *test = fusion->loop->expr;
    Stmt *body = fusion->loop->body, *last = *stmts_last(&body);
    Name *counter = stmt_assigned_local(last);
    if (!counter || counter->type->kind != TYPE_INT || counter->type->size != 4 ||
        !is_one_less(last->expr->b, last->expr->a))
        return NULL;
    bool ends_past_zero = test->kind == EXPR_BINARY && test->op == OP_NE &&
                          expr_equal(test->a, last->expr->a) && test->b->kind == EXPR_INT &&
                          (int32_t)test->b->value == -1;
    bool guards_count = guard->kind == EXPR_BINARY && expr_is_int(guard->b, 0) &&
                        !expr_count(guard, is_effect, NULL) && !expr_count(guard, is_mention, counter) &&
                        (guard->op == OP_NE || (guard->op == OP_GT && counter->type->is_signed &&
                                                expr_promoted(guard->a)->is_signed));
    return ends_past_zero && guards_count ? counter : NULL;
}

static Expr *rename_counter(Expr *expr, void *context) {
    Expr *const *names = context;
    return is_mention(expr, names[0]->name) ? names[1] : expr;
}

GATES(countdown_table, "countdown", Fusion, fusion) {
    SITE_AT(fusion->loop->at);
    SOUND_GATE("opening-can-move",
               "what the guard protects besides the loop would run when the loop does not",
               opening_cannot_move(fusion));
    SOUND_GATE("one-step-a-trip", "the body sets the counter elsewhere, or may skip its step",
               stmts_count(fusion->loop->body, is_write, countdown_counter(fusion)) != 1 ||
                   stmts_hold(fusion->loop->body, STMT_CONTINUE) ||
                   stmts_hold(fusion->loop->body, STMT_LABEL));
}

typedef struct {
    const Unit *unit;
    const Stmt *start;
    const Name *parameter;
} CountStart;

GATES(counted_parameter_table, "counted-parameter", CountStart, site) {
    SITE_AT(site->start->at);
    SOUND_GATE("not-needed-again", "the parameter would be read after the loop has counted it down",
               site->parameter->is_addressed ||
                   stmts_count(site->unit->body, is_mention, site->parameter) != 1 ||
                   !stmts_lead_to(site->unit->body, site->start));
}

static bool fuse_countdown(Context *context, Stmt **link, const Fusion *fusion) {
    Unit *unit = context->unit;
    Stmt *guard = *link, *loop = *stmts_last(&guard->body);
    Stmt *start = countdown_counter(fusion) ? countdown_start(fusion, countdown_counter(fusion)) : NULL;
    if (!start || refuses(context->lift, &countdown_table, fusion) ||
        varies_over(context->lift, &loop_form, guard))
        return false;
    Expr *counter = start->expr->a, *count = guard->expr->a;
    Expr *step = expr_step(unit->arena, EXPR_POSTFIX, OP_SUB, counter, counter->at);
    start->expr = expr_assign(unit->arena, counter, count);
    *stmts_last(&loop->body) = NULL;
    loop->kind = STMT_WHILE;
    loop->expr = guard->expr->op == OP_NE ? step : expr_binary(unit->arena, OP_GT, step, guard->expr->b);
    loop->next = guard->next;
    *link = guard->body;
    if (count->kind == EXPR_NAME && count->name->kind == NAME_PARAM &&
        type_equal(count->type, counter->type) &&
        !refuses(context->lift, &counted_parameter_table, &(CountStart){unit, start, count->name})) {
        stmts_rewrite(unit->arena, unit->body, rename_counter, (Expr *[]){counter, count});
        PUSH(unit->arena, context->idle, start);
    }
    context->mentions = count_mentions(unit);
    return true;
}

/* `if (a) { opening; if (b) { opening; loop } }` has the one guard `a && b`. */
static void fuse_both_guards(Context *context, Stmt **link, Fusion fusion, Stmt *inner) {
    Arena *arena = context->unit->arena;
    Stmt *outer = *link, both = *outer, *loop = inner->body;
    Expr *second = condition_before(arena, inner->expr, &fusion.opening);
    for (; loop && loop->kind == STMT_EXPR; loop = loop->next)
        PUSH(arena, fusion.opening, loop);
    if (!second || !is_lone(loop, STMT_DO))
        return;
    both.expr = expr_new(arena, EXPR_AND, second->type, outer->expr, second);
    fusion.guard = &both;
    fusion.loop = loop;
    if (!fuses(context, &fusion))
        return;
    forget_mentions(context->mentions, outer->expr);
    forget_mentions(context->mentions, inner->expr);
    *stmts_last(&outer->body) = inner->body;
    loop->kind = STMT_WHILE;
    loop->next = outer->next;
    *link = outer->body;
}

static void fuse_guard(Context *context, Stmt **link, Fusion fusion) {
    Stmt *guard = *link;
    nest_early_exit(context, guard);
    Stmt *loop = guard->body;
    for (; loop && loop->kind == STMT_EXPR; loop = loop->next)
        PUSH(context->unit->arena, fusion.opening, loop);
    if (is_plain_if(loop) && !loop->next)
        fuse_both_guards(context, link, fusion, loop);
    if (!is_lone(loop, STMT_DO))
        return;
    fusion.guard = guard;
    fusion.loop = loop;
    if (fuse_countdown(context, link, &fusion))
        return;
    if (!fuses(context, &fusion)) {
        hoist_opening(context, link, &fusion);
        return;
    }
    forget_mentions(context->mentions, guard->expr);
    loop->kind = STMT_WHILE;
    loop->guard = guard->expr;
    loop->next = guard->next;
    *link = guard->body;
}

static void fuse_list(Context *context, Stmt **list, Stmts constants) {
    Arena *arena = context->unit->arena;
    Fusion fusion = {.context = context, .constants = constants};
    for (Stmt **link = list; *link; link = &(*link)->next) {
        Stmt *stmt = *link;
        if (is_plain_if(stmt))
            fuse_guard(context, link, fusion);
        stmt = *link;
        fusion.loop = stmt;
        if (stmt->kind == STMT_DO && fuses(context, &fusion))
            stmt->kind = STMT_WHILE;
        Stmts past_test = stmt->kind == STMT_IF
                              ? constants_through(arena, &fusion.constants, &(Stmt){.expr = stmt->expr})
                              : constants;
        fusion.constants = constants_through(arena, &fusion.constants, stmt);
        fuse_list(context, &stmt->body, stmt->kind == STMT_IF ? past_test : fusion.constants);
        fuse_list(context, &stmt->otherwise, past_test);
        const Name *local = stmt_assigned_local(stmt);
        if (local && local->type->kind == TYPE_INT && stmt->expr->b->kind == EXPR_INT &&
            expr_fits(stmt->expr->b, local->type))
            PUSH(arena, fusion.constants, stmt);
        if (stmt->kind == STMT_EXPR)
            PUSH(context->unit->arena, fusion.leading, stmt);
        else
            fusion.leading = (Stmts){0};
    }
}

/* A local that only a guard read has no use once the guard is gone. */
static void drop_idle_locals(Stmt **link, void *mentions) {
    for (const Name *local; (local = stmt_assigned_local(*link)) && local->kind == NAME_LOCAL &&
                            !local->has_slot && ((int *)mentions)[local->id] == 1 &&
                            !expr_count((*link)->expr->b, is_effect, NULL) && (*link)->next;)
        *link = (*link)->next;
}

static void shape_loops(Lift *lift, Unit *unit) {
    Context context = {.lift = lift, .unit = unit, .mentions = count_mentions(unit)};
    stmts_visit(&unit->body, shape_loop, &context);
    drop_final_returns(lift, &unit->body);
    if (!behaves(lift, BEHAVIOUR_NEVER_GUARDS_LOOPS))
        fuse_list(&context, &unit->body, (Stmts){0});
    EACH (i, context.idle) {
        Stmt **link = &unit->body;
        while (*link != context.idle.items[i])
            link = &(*link)->next;
        *link = (*link)->next;
    }
    if (context.has_fused)
        stmts_visit(&unit->body, drop_idle_locals, count_mentions(unit));
}

const Respelling loops_respelling = {"loops", "turns endless loops and their guards into while and do",
                                     shape_loops};
