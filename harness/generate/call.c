/* Random calls. */
#include "generate/writer.h"

/* A type is a letter: v for void, i for any integer of up to 32 bits, w for 64 bits, r for a real
 * number, and the first letter of a struct's name. */
static const struct {
    const char *name;
    char result;
    const char *parameters;
} callees[] = {
    {"Tick", 'v', ""},      {"Next", 'i', ""},    {"Report", 'v', "i"},  {"Report", 'v', "i"},
    {"Classify", 'i', "i"}, {"Scale", 'i', "ii"}, {"Blend", 'i', "iii"}, {"Place", 'i', "iiiiii"},
    {"gHandler", 'i', "i"}, {"Elapsed", 'w', ""}, {"Record", 'v', "iw"}, {"Mix", 'w', "wiw"},
    {"Sine", 'r', "r"},     {"Power", 'r', "ri"}, {"Move", 'v', "irrr"}, {"Lerp", 'r', "rrr"},
    {"Locate", 'P', "i"},   {"Plot", 'v', "Pi"},  {"Divide", 'R', "ii"}, {"Span", 'i', "iR"},
    {"Grow", 'B', "Bi"},    {"Draw", 'v', "iB"},
};

/* NULL if the function has no variable that would do. */
static const Scalar *type_for(const Writer *writer, char letter) {
    switch (letter) {
    case 'v':
    case 'i': return &scalars[SCALAR_S32];
    case 'w': return writer->wides.count ? &wide_types[0] : NULL;
    case 'r': return writer->reals.count ? &real_types[0] : NULL;
    default:
        EACH (i, writer->structs)
            if (writer->structs.items[i].type->name[strlen("struct ")] == letter)
                return writer->structs.items[i].type;
        return NULL;
    }
}

static bool can_call(const Writer *writer, int which) {
    for (const char *letter = callees[which].parameters; *letter; letter++)
        if (!type_for(writer, *letter))
            return false;
    return type_for(writer, callees[which].result) != NULL;
}

static bool is_plain(int which) {
    return !callees[which].parameters[strspn(callees[which].parameters, "i")] &&
           strchr("vi", callees[which].result);
}

/* Favours the callees that few functions can call. */
static int pick_callee(Writer *writer) {
    for (;;) {
        int which = roll(writer, COUNT(callees));
        if (can_call(writer, which) && (!is_plain(which) || chance(writer, 30)))
            return which;
    }
}

static void write_prototyped_call(Writer *writer) {
    int which = pick_callee(writer);
    Text arguments = {.arena = writer->arena};
    for (const char *letter = callees[which].parameters; *letter; letter++)
        text_format(&arguments, "%s%s", arguments.length ? ", " : "",
                    value_of(writer, type_for(writer, *letter), roll(writer, 2)));
    const char *call = FORMAT("%s(%s)", callees[which].name, text_string(&arguments));
    if (callees[which].result != 'v' && chance(writer, 80))
        write_line(writer, "%s = %s;", place_of(writer, type_for(writer, callees[which].result)), call);
    else
        write_line(writer, "%s;", call);
}

static void add_conversion(Writer *writer, Text *format, Text *arguments) {
    int kind = roll(writer, 8);
    if (kind == 0 || (kind == 1 && writer->reals.count)) {
        text_add(format, " %f");
        text_format(arguments, ", %s", value_of(writer, &real_types[0], roll(writer, 2)));
    } else if (kind == 2 || (kind == 3 && writer->wides.count)) {
        text_add(format, " %llx");
        text_format(arguments, ", %s", value_of(writer, &wide_types[0], roll(writer, 2)));
    } else if (kind == 4) {
        text_add(format, " %s");
        text_format(arguments, ", %s", scope_string(writer));
    } else {
        text_add(format, " %d");
        text_format(arguments, ", %s", value_of(writer, &scalars[SCALAR_S32], roll(writer, 2)));
    }
}

static void write_variadic_call(Writer *writer) {
    Text format = {.arena = writer->arena}, arguments = {.arena = writer->arena};
    for (int count = roll(writer, chance(writer, 80) ? 4 : 8); count; count--)
        add_conversion(writer, &format, &arguments);
    write_line(writer, "Print(\"at%s\\n\"%s);", text_string(&format), text_string(&arguments));
}

static void write_pointer_call(Writer *writer) {
    const Named *named = scope_assignable(writer);
    if (named->type == &scalars[SCALAR_S32])
        write_line(writer, "Adjust(&%s);", named->name);
    else if (writer->has_buffer)
        write_line(writer, "Submit(buffer);");
    else if (writer->records.count)
        write_line(writer, "Visit(%s);", SCOPE_PICK(writer, writer->records).name);
    else
        write_line(writer, "Visit(&gRecords[%s & 7]);", named->name);
}

void write_call(Writer *writer) {
    int kind = roll(writer, 100);
    if (kind < 20)
        write_pointer_call(writer);
    else if (kind < 70 && writer->features & FEATURE_VARIADIC)
        write_variadic_call(writer);
    else if (kind >= 80 && writer->features & FEATURE_STATIC)
        write_line(writer, "Say(%s);", scope_string(writer));
    else
        write_prototyped_call(writer);
}
