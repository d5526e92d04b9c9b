/* Prints statements and puts the file together. It only reads the tree. */
#include "spell/printer.h"

static void print_list(Printer *printer, const Stmt *list, int depth);

static void indent(Printer *printer, int depth) {
    for (int i = 0; i < depth; i++)
        text_append(&printer->body, "    ", 4);
}

static void print_head(Printer *printer, const char *keyword, const Expr *condition) {
    text_format(&printer->body, "%s (", keyword);
    print_condition(printer, condition);
    text_add(&printer->body, ")");
}

static void print_block(Printer *printer, const Stmt *list, int depth) {
    text_add(&printer->body, " {\n");
    print_list(printer, list, depth + 1);
    indent(printer, depth);
    text_add(&printer->body, "}");
}

static void print_loop_body(Printer *printer, const Stmt *loop, int depth) {
    if (!loop->is_one_line) {
        print_block(printer, loop->body, depth);
        return;
    }
    text_add(&printer->body, " { ");
    EACH_STMT (stmt, loop->body) {
        size_t begin = printer->body.length;
        print_expression(printer, stmt->expr);
        text_add(&printer->body, ";");
        note_origin(printer, begin, stmt->at, true);
        text_add(&printer->body, " ");
    }
    text_add(&printer->body, "}");
}

static void print_if(Printer *printer, const Stmt *stmt, int depth) {
    print_head(printer, "if", stmt->expr);
    print_block(printer, stmt->body, depth);
    if (!stmt->otherwise)
        return;
    text_add(&printer->body, " else");
    if (stmt->otherwise->kind == STMT_IF && !stmt->otherwise->next) {
        text_add(&printer->body, " ");
        print_if(printer, stmt->otherwise, depth);
    } else {
        print_block(printer, stmt->otherwise, depth);
    }
}

static void print_loop_head(Printer *printer, const Stmt *stmt) {
    if (stmt->expr && !stmt->init && !stmt->step) {
        print_head(printer, "while", stmt->expr);
        return;
    }
    const Expr *clauses[] = {stmt->init, stmt->expr, stmt->step};
    text_add(&printer->body, "for (");
    for (int i = 0; i < COUNT(clauses); i++) {
        text_add(&printer->body, i == 0 ? "" : clauses[i] ? "; " : ";");
        if (clauses[i])
            print_expression(printer, clauses[i]);
    }
    text_add(&printer->body, ")");
}

static void print_simple(Printer *printer, const char *keyword, const Expr *expr, const char *end) {
    text_add(&printer->body, keyword);
    if (expr) {
        text_add(&printer->body, *keyword ? " " : "");
        print_expression(printer, expr);
    }
    text_add(&printer->body, end);
}

/* An array's length is left to its initialiser, as programmers do. agbcc shows the difference. */
static const Type *written_type(Arena *arena, const Name *local) {
    const Expr *value = local->is_declared_late ? local->initialiser : NULL;
    bool gives_length =
        value && local->type->kind == TYPE_ARRAY && value->type->length == local->type->length;
    return gives_length ? type_array(arena, local->type->target, 0) : local->type;
}

static const char *local_declarator(Printer *printer, const Name *local) {
    const char *name = printer->spellings[local->id];
    bool is_register =
        !local->has_slot && !local->is_addressed && behaves(printer->lift, BEHAVIOUR_LOCALS_IN_FRAME);
    require_complete(printer, local->type, name);
    return arena_format(printer->lift->arena, "%s%s", is_register ? "register " : "",
                        declare(printer, written_type(printer->lift->arena, local), name, name));
}

static void print_declarations(Printer *printer, const Stmt *stmt, int depth) {
    Text first = {.arena = printer->lift->arena};
    text_format(&first, "%s = ", local_declarator(printer, stmt->declares.items[0]));
    add_initialiser(printer, &first, stmt->expr->b, 4 * depth);
    text_format(&printer->body, "%s;", text_string(&first));
    for (int i = 1; i < stmt->declares.count; i++)
        text_format(&printer->body, "\n%*s%s;", 4 * depth, "",
                    local_declarator(printer, stmt->declares.items[i]));
    text_add(&printer->body, stmt->next && !stmt->next->declares.count ? "\n" : "");
}

static void print_stmt(Printer *printer, const Stmt *stmt, int depth) {
    Text *out = &printer->body;
    const char *label_end = stmt->next ? ":" : ":;";
    switch (stmt->kind) {
    case STMT_EXPR:
        if (stmt->declares.count)
            print_declarations(printer, stmt, depth);
        else
            print_simple(printer, "", stmt->expr, ";");
        break;
    case STMT_IF: print_if(printer, stmt, depth); break;
    case STMT_WHILE:
        print_loop_head(printer, stmt);
        print_loop_body(printer, stmt, depth);
        break;
    case STMT_DO:
        text_add(out, "do");
        print_loop_body(printer, stmt, depth);
        print_head(printer, " while", stmt->expr);
        text_add(out, ";");
        break;
    case STMT_SWITCH:
        print_head(printer, "switch", stmt->expr);
        print_block(printer, stmt->body, depth);
        break;
    case STMT_CASE: print_simple(printer, "case", stmt->expr, label_end); break;
    case STMT_DEFAULT: print_simple(printer, "default", NULL, label_end); break;
    case STMT_LABEL: text_format(out, "label%d%s", stmt->label->number, label_end); break;
    case STMT_GOTO:
        printer->gotos++;
        text_format(out, "goto label%d;", stmt->label->number);
        break;
    case STMT_BREAK: text_add(out, "break;"); break;
    case STMT_CONTINUE: text_add(out, "continue;"); break;
    case STMT_RETURN: print_simple(printer, "return", stmt->expr, ";"); break;
    }
}

static const Stmt *print_run(Printer *printer, const Stmt *list, int depth, bool ends_at_case);

/* A declaration after a statement starts a block. Returns the statement that follows the block. */
static const Stmt *print_scope(Printer *printer, const Stmt *list, int depth) {
    indent(printer, depth);
    text_add(&printer->body, "{\n");
    list = print_run(printer, list, depth + 1, true);
    indent(printer, depth);
    text_add(&printer->body, "}\n");
    return list;
}

static const Stmt *print_run(Printer *printer, const Stmt *list, int depth, bool ends_at_case) {
    for (const Stmt *previous = NULL; list; previous = list, list = list->next) {
        if (previous && list->declares.count && !previous->declares.count)
            list = print_scope(printer, list, depth);
        if (!list || (ends_at_case && (list->kind == STMT_CASE || list->kind == STMT_DEFAULT)))
            break;
        indent(printer, previous && previous->shares_line ? 0 : depth - stmt_is_entry(list));
        size_t begin = printer->body.length;
        print_stmt(printer, list, depth);
        if (!stmt_is_entry(list))
            note_origin(printer, begin, list->at, true);
        if (list->kind == STMT_WHILE || list->kind == STMT_DO)
            LAST(printer->origins).is_loop = true;
        text_add(&printer->body, list->shares_line ? " " : "\n");
    }
    return list;
}

static void print_list(Printer *printer, const Stmt *list, int depth) {
    print_run(printer, list, depth, false);
}

static void number_labels(Printer *printer, const Stmt *list) {
    for (; list; list = list->next) {
        if (list->kind == STMT_LABEL)
            list->label->number = printer->labels++;
        number_labels(printer, list->body);
        number_labels(printer, list->otherwise);
    }
}

static const char *print_locals(Printer *printer) {
    Text locals = {.arena = printer->lift->arena};
    const Name *list = printer->unit->va_list;
    const char *start = list ? start_va_list(printer) : "";
    if (list && !list->has_slot)
        text_format(&locals, "    va_list %s;\n", printer->va_list);
    EACH (i, printer->unit->locals) {
        const Name *local = printer->unit->locals.items[i];
        if (local == list && list->has_slot)
            text_format(&locals, "    va_list %s;\n", printer->va_list);
        if (printer->spellings[local->id] && local != list && !local->is_declared_late)
            text_format(&locals, "    %s;\n", local_declarator(printer, local));
    }
    bool is_continued = printer->unit->body && printer->unit->body->declares.count;
    text_format(&locals, "%s%s", locals.length && !is_continued ? "\n" : "", start);
    return text_string(&locals);
}

static const char *print_signature(Printer *printer) {
    const Unit *unit = printer->unit;
    Text head = {.arena = printer->lift->arena};
    text_format(&head, "%s(%s", unit->name, unit->params.count ? "" : "void");
    EACH (i, unit->params) {
        const Name *param = unit->params.items[i];
        const Type *type = param->type;
        const char *name = printer->spellings[param->id];
        require_complete(printer, type, unit->name);
        while (type->kind == TYPE_POINTER)
            type = type->target;
        /* Naming a struct ahead of the parameter list gives it file scope. */
        if (type->record)
            declare(printer, &(Type){.kind = TYPE_FUNCTION, .target = type_void(), .params = {&type, 1, 1}},
                    "", unit->name);
        type = printer->scope ? scope_written_parameter(printer->scope, unit->name, i, param->type)
                              : param->type;
        text_format(&head, "%s%s", i ? ", " : "", declare(printer, type, name, unit->name));
    }
    require_complete(printer, unit->result, unit->name);
    text_add(&head, unit->is_variadic ? ", ...)" : ")");
    return arena_format(printer->lift->arena, "%s%s", is_static(printer, unit->name) ? "static " : "",
                        declare(printer, unit->result, text_string(&head), unit->name));
}

static int count_lines(const char *text) {
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static bool is_assignment(const Expr *expr, const void *context) {
    (void)context;
    return expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE;
}

/* An assignment inside an expression is harder to read than the line that it saves. */
static int count_nested(const Stmt *list) {
    int count = 0;
    for (; list; list = list->next)
        count += expr_count(list->expr, is_assignment, NULL) -
                 (list->kind == STMT_EXPR && is_assignment(list->expr, NULL)) + count_nested(list->body) +
                 count_nested(list->otherwise);
    return count;
}

static void place_origins(Origins *origins, const Text *file, size_t body_start) {
    if (!origins->count)
        return;
    uint32_t *lines = NEW_ARRAY(file->arena, uint32_t, file->length + 1);
    for (size_t i = 0; i < file->length; i++)
        lines[i + 1] = lines[i] + (file->chars[i] == '\n');
    EACH (i, *origins) {
        LbOrigin *origin = &origins->items[i];
        origin->begin += (uint32_t)body_start;
        origin->end += (uint32_t)body_start;
        origin->line = lines[origin->begin] + 1;
    }
}

static Printed print_in(Lift *lift, const Unit *unit, const char **spellings, Scope *scope) {
    Arena *arena = lift->arena;
    Text empty = {.arena = arena}, file = empty;
    Printer printer = {.lift = lift,
                       .unit = unit,
                       .scope = scope,
                       .spellings =
                           arena_copy(arena, spellings, sizeof *spellings * (size_t)unit->name_count),
                       .typedefs = empty,
                       .forwards = empty,
                       .records = empty,
                       .globals = empty,
                       .statics = empty,
                       .body = empty,
                       .why = empty,
                       .obstacles = empty};
    const char *locals = print_locals(&printer);
    number_labels(&printer, unit->body);
    print_list(&printer, unit->body, 1);
    const char *signature = print_signature(&printer);
    if (unit->is_defiant)
        note_obstacle(&printer, unit->name, signature);
    const Text *sections[] = {&printer.typedefs, &printer.forwards, &printer.records, &printer.globals};
    for (int i = 0; i < COUNT(sections); i++) {
        text_add(&file, text_string(sections[i]));
        text_add(&file, sections[i]->length && sections[i] != &printer.records ? "\n" : "");
    }
    const char *parts[] = {signature,
                           "\n{\n",
                           text_string(&printer.statics),
                           printer.statics.length && !*locals ? "\n" : locals,
                           text_string(&printer.body),
                           "}\n"};
    for (int i = 0; i < COUNT(parts); i++)
        text_add(&file, parts[i]);
    place_origins(&printer.origins, &file, file.length - printer.body.length - strlen("}\n"));
    return (Printed){text_string(&file),
                     text_string(&file),
                     text_string(&printer.why),
                     printer.gotos,
                     printer.casts,
                     count_lines(text_string(&printer.body)) + 2 * count_nested(unit->body),
                     printer.origins,
                     spellings,
                     printer.obstacles.chars};
}

Printed print_unit(Lift *lift, const Unit *unit) {
    const char **spellings = name_locals(lift, unit);
    Printed alone = print_in(lift, unit, spellings, NULL);
    Scope *scope = scope_of(lift->request->map);
    if (!scope)
        return alone;
    Printed pasted = print_in(lift, unit, spellings, scope);
    pasted.whole = alone.whole;
    return pasted;
}
