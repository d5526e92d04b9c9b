/* The definitions of static data. One that an initialiser names comes before that initialiser. */
#include "spell/printer.h"

enum { LINE_WIDTH = 100, INDENT = 4 };

const char *string_literal(Arena *arena, const char *string) {
    Text out = {.arena = arena};
    text_add(&out, "\"");
    for (const char *at = string; *at; at++) {
        if (*at == '\n' || *at == '\t')
            text_add(&out, *at == '\n' ? "\\n" : "\\t");
        else if (*at == '"' || *at == '\\' || (*at == '?' && at > string && at[-1] == '?'))
            text_format(&out, "\\%c", *at);
        else
            text_format(&out, *at < ' ' || *at > '~' ? "\\%03o" : "%c", (unsigned char)*at);
    }
    text_add(&out, "\"");
    return text_string(&out);
}

/* Expressions print into the body, so that is set aside meanwhile. */
static const char *expression_text(Printer *printer, const Expr *expr) {
    Text body = printer->body;
    printer->body = (Text){.arena = body.arena};
    print_expression(printer, expr);
    const char *text = text_string(&printer->body);
    printer->body = body;
    return text;
}

static const char *on_one_line(Printer *printer, const Expr *expr) {
    if (expr->kind != EXPR_LIST)
        return expression_text(printer, expr);
    Text line = {.arena = printer->lift->arena};
    EACH (i, expr->args)
        text_format(&line, "%s%s", i ? ", " : "{", on_one_line(printer, expr->args.items[i]));
    text_add(&line, "}");
    return text_string(&line);
}

/* A list that does not fit after its declarator fills lines, or has one line for each inner list. */
void add_initialiser(Printer *printer, Text *out, const Expr *expr, int indent) {
    const char *whole = on_one_line(printer, expr);
    if (expr->kind != EXPR_LIST || out->length + strlen(whole) < LINE_WIDTH) {
        text_add(out, whole);
        return;
    }
    size_t line_start = 0;
    text_add(out, "{");
    EACH (i, expr->args) {
        const char *item = on_one_line(printer, expr->args.items[i]);
        if (!i || *item == '{' || out->length - line_start + strlen(item) >= LINE_WIDTH) {
            line_start = out->length;
            text_format(out, "\n%*s", indent + INDENT - 1, "");
        }
        text_format(out, " %s,", item);
    }
    text_format(out, "\n%*s}", indent, "");
}

void print_static(Printer *printer, const Name *name) {
    bool is_outside = name->kind == NAME_STATIC || printer->open_statics.count;
    int indent = is_outside ? 0 : INDENT, casts = printer->casts;
    Text definition = {.arena = printer->lift->arena};
    require_complete(printer, name->type, name->text);
    text_format(&definition, "%*sstatic %s", indent, "",
                declare(printer, name->type, name->text, name->text));
    if (name->initialiser) {
        if (is_outside)
            PUSH(printer->lift->arena, printer->open_statics, name);
        text_add(&definition, " = ");
        add_initialiser(printer, &definition, name->initialiser, indent);
        printer->open_statics.count -= is_outside;
    }
    printer->casts = casts;
    text_format(is_outside ? &printer->globals : &printer->statics, "%s;\n", text_string(&definition));
}

void declare_if_open(Printer *printer, const Name *name) {
    bool is_open =
        name->kind == NAME_GLOBAL && printer->open_statics.count && !strcmp(name->text, printer->unit->name);
    for (int i = 0; i < printer->open_statics.count - 1; i++)
        is_open |= printer->open_statics.items[i] == name;
    if (!is_open)
        return;
    const char *line =
        arena_format(printer->lift->arena, "%s%s;\n", name->kind == NAME_GLOBAL ? "" : "static ",
                     declare(printer, name->type, name->text, name->text));
    if (!strstr(text_string(&printer->globals), line))
        text_add(&printer->globals, line);
}
