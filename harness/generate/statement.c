/* Random statements. A loop counts at most eight times, and a call or a volatile access stands alone
 * in its statement, so no order of evaluation matters. */
#include "generate/writer.h"

enum { DEEPEST = 4 };

static void write_block(Writer *writer);

void write_line(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format(&writer->body, "%*s", 4 * (writer->depth + 1), "");
    text_vformat(&writer->body, format, arguments);
    text_add(&writer->body, "\n");
    va_end(arguments);
}

static const char *value(Writer *writer, int depth) {
    return term_bare(writer, term_value(writer, depth).text);
}

static const char *condition(Writer *writer) {
    return term_bare(writer, term_condition(writer, 2));
}

static void write_assignment(Writer *writer) {
    Term target = term_lvalue(writer);
    int kind = roll(writer, 10);
    if (kind < 5)
        write_line(writer, "%s = %s;", target.text, value(writer, 2));
    else if (kind == 5)
        write_line(writer, "%s = %d;", target.text, roll(writer, 4));
    else if (kind == 6 && (target.is_unsigned || target.bits < 32))
        write_line(writer, "%s%s;", target.text, chance(writer, 60) ? "++" : "--");
    else
        write_line(writer, "%s;", term_update(writer, target));
}

static const Named *any_of_type(Writer *writer, NamedList list, const Scalar *type) {
    const Named *found = NULL;
    int count = 0;
    EACH (i, list)
        if (list.items[i].type == type && !roll(writer, ++count))
            found = &list.items[i];
    return found;
}

const char *value_of(Writer *writer, const Scalar *type, int depth) {
    switch (type->family) {
    case FAMILY_WIDE: return term_bare(writer, wide_value(writer, depth));
    case FAMILY_REAL: return term_bare(writer, real_value(writer, depth));
    case FAMILY_STRUCT: return any_of_type(writer, writer->structs, type)->name;
    default: return value(writer, depth);
    }
}

const char *place_of(Writer *writer, const Scalar *type) {
    const Named *named = NULL;
    switch (type->family) {
    case FAMILY_WIDE: return wide_place(writer);
    case FAMILY_REAL: return real_place(writer);
    case FAMILY_STRUCT: named = any_of_type(writer, writer->structs, type); break;
    default: named = scope_assignable(writer);
    }
    return named ? named->name : NULL;
}

static void write_typed_assignment(Writer *writer, const Scalar *type) {
    const char *place = place_of(writer, type);
    write_line(writer, "%s = %s;", place, value_of(writer, type, 2));
}

static void write_volatile_access(Writer *writer) {
    const char *name = SCOPE_PICK(writer, writer->volatiles).name;
    const char *other = scope_assignable(writer)->name;
    switch (roll(writer, 7)) {
    case 0: write_line(writer, "%s;", name); break;
    case 1: write_line(writer, "%s |= %d;", name, 1 << roll(writer, 7)); break;
    case 2: write_line(writer, "%s++;", name); break;
    case 3: write_line(writer, "%s = %s;", other, name); break;
    case 4: write_line(writer, "%s ^= %s;", other, name); break;
    default: write_line(writer, "%s = %s;", name, value(writer, 1));
    }
}

/* A statement on a type other than a plain integer, if the function has the one that is drawn. */
static bool write_featured(Writer *writer) {
    int kind = roll(writer, 8);
    if (kind < 2 && writer->wides.count)
        write_typed_assignment(writer, &wide_types[0]);
    else if (kind >= 2 && kind < 4 && writer->reals.count)
        write_typed_assignment(writer, &real_types[0]);
    else if (kind >= 4 && kind < 7 && writer->volatiles.count)
        write_volatile_access(writer);
    else if (kind == 7 && writer->structs.count)
        write_typed_assignment(writer, SCOPE_PICK(writer, writer->structs).type);
    else
        return false;
    return true;
}

static void write_pointer_step(Writer *writer) {
    const char *first = SCOPE_PICK(writer, writer->records).name;
    const char *second = SCOPE_PICK(writer, writer->records).name;
    if (first != second && chance(writer, 30)) {
        write_line(writer, "*%s = *%s;", first, second);
        return;
    }
    write_line(writer, "if (%s->next)", second);
    write_line(writer, "    %s = %s->next;", first, second);
}

static void write_return(Writer *writer, const char *indent) {
    const char *result = writer->result ? value_of(writer, writer->result, roll(writer, 3)) : NULL;
    write_line(writer, "%sreturn%s;", indent, result ? FORMAT(" %s", result) : "");
}

static void write_leap(Writer *writer) {
    write_line(writer, "if (%s)", condition(writer));
    int kind = roll(writer, writer->loops ? 10 : 4);
    writer->has_exit_label |= kind == 3;
    if (kind < 3)
        write_return(writer, "    ");
    else
        write_line(writer, "    %s;", kind == 3 ? "goto done" : kind < 7 ? "break" : "continue");
}

static void write_if(Writer *writer) {
    write_line(writer, "if (%s) {", condition(writer));
    write_block(writer);
    while (writer->budget > 0 && chance(writer, 18)) {
        write_line(writer, "} else if (%s) {", condition(writer));
        write_block(writer);
    }
    if (chance(writer, 40)) {
        write_line(writer, "} else {");
        write_block(writer);
    }
    write_line(writer, "}");
}

static void write_switch(Writer *writer) {
    bool is_dense = chance(writer, 60);
    int label = roll(writer, 3), cases = 2 + roll(writer, is_dense ? 6 : 3);
    write_line(writer, "switch (%s) {", value(writer, 0));
    while (cases--) {
        write_line(writer, "case %d:", label);
        label += is_dense ? 1 + chance(writer, 15) : 1 + roll(writer, 20);
        if (cases && chance(writer, 15))
            continue;
        write_block(writer);
        if (chance(writer, 85))
            write_line(writer, "    break;");
    }
    if (chance(writer, 50)) {
        write_line(writer, "default:");
        write_block(writer);
    }
    write_line(writer, "}");
}

/* Inside the body the counter is a valid index. Returns the line that closes the loop. */
static const char *open_loop(Writer *writer, const char *counter) {
    const char *bound = chance(writer, 50) ? FORMAT("%d", 2 + roll(writer, 7))
                                           : FORMAT("(%s & 7)", term_value(writer, 0).text);
    switch (roll(writer, 8)) {
    case 0:
        write_line(writer, "%s = %s;", counter, bound);
        write_line(writer, "while (%s-- != 0) {", counter);
        return "}";
    case 1:
        write_line(writer, "%s = 0;", counter);
        write_line(writer, "do {");
        return FORMAT("} while (++%s < %s);", counter, bound);
    case 2: write_line(writer, "for (%s = 7; %s > 0; %s--) {", counter, counter, counter); return "}";
    case 3:
        write_line(writer, "for (%s = 1; %s < %s; %s += 2) {", counter, counter, bound, counter);
        return "}";
    case 4:
        write_line(writer, "for (%s = 0; %s < %s && (%s); %s++) {", counter, counter, bound,
                   condition(writer), counter);
        return "}";
    default:
        write_line(writer, "for (%s = 0; %s < %s; %s++) {", counter, counter, bound, counter);
        return "}";
    }
}

static void write_loop(Writer *writer) {
    Named counter = {FORMAT("i%d", writer->counters++), scope_any_scalar(writer), true};
    text_format(&writer->declarations, "    %s %s;\n", counter.type->name, counter.name);
    const char *closing = open_loop(writer, counter.name);
    PUSH(writer->arena, writer->variables, counter);
    PUSH(writer->arena, writer->variables, counter);
    writer->loops++;
    write_block(writer);
    writer->loops--;
    writer->variables.count -= 2;
    write_line(writer, "%s", closing);
}

void write_statement(Writer *writer) {
    bool may_nest = --writer->budget > 0 && writer->depth < DEEPEST;
    int kind = roll(writer, 100);
    if (kind < 20 && may_nest)
        write_if(writer);
    else if (kind >= 20 && kind < 34 && may_nest && writer->loops < 2)
        write_loop(writer);
    else if (kind >= 34 && kind < 39 && may_nest)
        write_switch(writer);
    else if (kind >= 39 && kind < 48)
        write_leap(writer);
    else if (kind >= 48 && kind < 68 && writer->makes_calls)
        write_call(writer);
    else if (kind >= 68 && kind < 71 && writer->records.count)
        write_pointer_step(writer);
    else if (!write_featured(writer))
        write_assignment(writer);
}

static void write_block(Writer *writer) {
    writer->depth++;
    do
        write_statement(writer);
    while (writer->budget > 0 && chance(writer, 45));
    writer->depth--;
}
