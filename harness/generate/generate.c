/* Random statements and functions. A loop counts at most eight times, and a
 * call stands alone in its statement, so no order of evaluation matters. */
#include "generate/generate.h"

#include "generate/scope.h"

#include <xxhash.h>

const char generated_preamble[] = "typedef unsigned char u8;\n"
                                  "typedef signed char s8;\n"
                                  "typedef unsigned short u16;\n"
                                  "typedef short s16;\n"
                                  "typedef unsigned int u32;\n"
                                  "typedef int s32;\n"
                                  "\n"
                                  "struct Record {\n"
                                  "    s32 total;\n"
                                  "    u32 mask;\n"
                                  "    s16 speed;\n"
                                  "    u16 timer;\n"
                                  "    u8 state;\n"
                                  "    s8 tilt;\n"
                                  "    unsigned mode : 3;\n"
                                  "    signed drift : 5;\n"
                                  "    u8 slots[8];\n"
                                  "    struct Record *next;\n"
                                  "};\n"
                                  "\n"
                                  "extern s32 gTotal, gTotals[8];\n"
                                  "extern u32 gMask, gMasks[8];\n"
                                  "extern u8 gState, gStates[8];\n"
                                  "extern s16 gSpeed, gSpeeds[8];\n"
                                  "extern u16 gTimer, gTimers[8];\n"
                                  "extern s8 gTilt, gTilts[8];\n"
                                  "extern struct Record gRecord, gRecords[8];\n"
                                  "\n"
                                  "void Tick(void);\n"
                                  "s32 Next(void);\n"
                                  "void Report(s32 a);\n"
                                  "u8 Classify(u8 a);\n"
                                  "s16 Scale(s16 a, u16 b);\n"
                                  "u32 Blend(u32 a, s32 b, s8 c);\n"
                                  "s32 Place(s32 a, s32 b, u8 c, s32 d, s16 e, u32 f);\n"
                                  "void Visit(struct Record *record);\n"
                                  "void Adjust(s32 *value);\n"
                                  "void Submit(u16 *values);\n"
                                  "extern s32 (*gHandler)(s32 a);\n";

static const struct {
    const char *name;
    int arity;
    bool returns;
} callees[] = {{"Tick", 0, false},   {"Next", 0, true},     {"Report", 1, false},
               {"Report", 1, false}, {"Classify", 1, true}, {"Scale", 2, true},
               {"Blend", 3, true},   {"Place", 6, true},    {"gHandler", 1, true}};

enum { DEEPEST = 4 };

typedef struct {
    Scope scope;
    Text declarations, body;
    const Scalar *result; /* NULL for void */
    int budget;           /* statements still to write */
    int depth, loops, counters;
    bool makes_calls, has_exit_label, has_buffer;
} Writer;

#define FORMAT(...) arena_format(writer->scope.arena, __VA_ARGS__)

static void write_block(Writer *writer);

static int roll(Writer *writer, int bound) {
    return scope_roll(&writer->scope, bound);
}

static bool chance(Writer *writer, int percent) {
    return scope_chance(&writer->scope, percent);
}

__attribute__((format(printf, 2, 3))) static void line(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format(&writer->body, "%*s", 4 * (writer->depth + 1), "");
    text_vformat(&writer->body, format, arguments);
    text_add(&writer->body, "\n");
    va_end(arguments);
}

static const char *value(Writer *writer, int depth) {
    return term_bare(&writer->scope, term_value(&writer->scope, depth).text);
}

static const char *condition(Writer *writer) {
    return term_bare(&writer->scope, term_condition(&writer->scope, 2));
}

static void write_assignment(Writer *writer) {
    Term target = term_lvalue(&writer->scope);
    int kind = roll(writer, 10);
    if (kind < 5)
        line(writer, "%s = %s;", target.text, value(writer, 2));
    else if (kind == 5)
        line(writer, "%s = %d;", target.text, roll(writer, 4));
    else if (kind == 6 && (target.is_unsigned || target.bits < 32))
        line(writer, "%s%s;", target.text, chance(writer, 60) ? "++" : "--");
    else
        line(writer, "%s;", term_update(&writer->scope, target));
}

static const Named *assignable_variable(Writer *writer) {
    const Named *named;
    do
        named = &SCOPE_PICK(&writer->scope, writer->scope.variables);
    while (named->is_counter);
    return named;
}

static void write_pointer_call(Writer *writer) {
    const Named *named = assignable_variable(writer);
    if (named->type == &scalars[SCALAR_S32])
        line(writer, "Adjust(&%s);", named->name);
    else if (writer->has_buffer)
        line(writer, "Submit(buffer);");
    else if (writer->scope.records.count)
        line(writer, "Visit(%s);", SCOPE_PICK(&writer->scope, writer->scope.records).name);
    else
        line(writer, "Visit(&gRecords[%s & 7]);", named->name);
}

static void write_call(Writer *writer) {
    if (chance(writer, 22)) {
        write_pointer_call(writer);
        return;
    }
    int which = roll(writer, COUNT(callees));
    Text arguments = {.arena = writer->scope.arena};
    for (int i = 0; i < callees[which].arity; i++)
        text_format(&arguments, "%s%s", i ? ", " : "", value(writer, roll(writer, 2)));
    const char *call = FORMAT("%s(%s)", callees[which].name, text_string(&arguments));
    if (callees[which].returns && chance(writer, 80))
        line(writer, "%s = %s;", assignable_variable(writer)->name, call);
    else
        line(writer, "%s;", call);
}

static void write_pointer_step(Writer *writer) {
    const char *first = SCOPE_PICK(&writer->scope, writer->scope.records).name;
    const char *second = SCOPE_PICK(&writer->scope, writer->scope.records).name;
    if (first != second && chance(writer, 30)) {
        line(writer, "*%s = *%s;", first, second);
        return;
    }
    line(writer, "if (%s->next)", second);
    line(writer, "    %s = %s->next;", first, second);
}

static void write_return(Writer *writer, const char *indent) {
    line(writer, "%sreturn%s;", indent, writer->result ? FORMAT(" %s", value(writer, roll(writer, 3))) : "");
}

static void write_leap(Writer *writer) {
    line(writer, "if (%s)", condition(writer));
    int kind = roll(writer, writer->loops ? 10 : 4);
    writer->has_exit_label |= kind == 3;
    if (kind < 3)
        write_return(writer, "    ");
    else
        line(writer, "    %s;", kind == 3 ? "goto done" : kind < 7 ? "break" : "continue");
}

static void write_if(Writer *writer) {
    line(writer, "if (%s) {", condition(writer));
    write_block(writer);
    while (writer->budget > 0 && chance(writer, 18)) {
        line(writer, "} else if (%s) {", condition(writer));
        write_block(writer);
    }
    if (chance(writer, 40)) {
        line(writer, "} else {");
        write_block(writer);
    }
    line(writer, "}");
}

static void write_switch(Writer *writer) {
    bool is_dense = chance(writer, 60);
    int label = roll(writer, 3), cases = 2 + roll(writer, is_dense ? 6 : 3);
    line(writer, "switch (%s) {", value(writer, 0));
    while (cases--) {
        line(writer, "case %d:", label);
        label += is_dense ? 1 + chance(writer, 15) : 1 + roll(writer, 20);
        if (cases && chance(writer, 15))
            continue;
        write_block(writer);
        if (chance(writer, 85))
            line(writer, "    break;");
    }
    if (chance(writer, 50)) {
        line(writer, "default:");
        write_block(writer);
    }
    line(writer, "}");
}

/* Inside the body the counter is a valid index. Returns the line that closes the loop. */
static const char *open_loop(Writer *writer, const char *counter) {
    const char *bound = chance(writer, 50) ? FORMAT("%d", 2 + roll(writer, 7))
                                           : FORMAT("(%s & 7)", term_value(&writer->scope, 0).text);
    switch (roll(writer, 8)) {
    case 0:
        line(writer, "%s = %s;", counter, bound);
        line(writer, "while (%s-- != 0) {", counter);
        return "}";
    case 1:
        line(writer, "%s = 0;", counter);
        line(writer, "do {");
        return FORMAT("} while (++%s < %s);", counter, bound);
    case 2: line(writer, "for (%s = 7; %s > 0; %s--) {", counter, counter, counter); return "}";
    case 3: line(writer, "for (%s = 1; %s < %s; %s += 2) {", counter, counter, bound, counter); return "}";
    case 4:
        line(writer, "for (%s = 0; %s < %s && (%s); %s++) {", counter, counter, bound, condition(writer),
             counter);
        return "}";
    default: line(writer, "for (%s = 0; %s < %s; %s++) {", counter, counter, bound, counter); return "}";
    }
}

static void write_loop(Writer *writer) {
    Scope *scope = &writer->scope;
    Named counter = {FORMAT("i%d", writer->counters++), scope_any_scalar(scope), true};
    text_format(&writer->declarations, "    %s %s;\n", counter.type->name, counter.name);
    const char *closing = open_loop(writer, counter.name);
    PUSH(scope->arena, scope->variables, counter);
    PUSH(scope->arena, scope->variables, counter);
    writer->loops++;
    write_block(writer);
    writer->loops--;
    scope->variables.count -= 2;
    line(writer, "%s", closing);
}

static void write_statement(Writer *writer) {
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
    else if (kind >= 68 && kind < 71 && writer->scope.records.count)
        write_pointer_step(writer);
    else
        write_assignment(writer);
}

static void write_block(Writer *writer) {
    writer->depth++;
    do
        write_statement(writer);
    while (writer->budget > 0 && chance(writer, 45));
    writer->depth--;
}

static const char *declare_parameter(Writer *writer, int number) {
    Scope *scope = &writer->scope;
    int kind = number ? roll(writer, 10) : 9;
    const Scalar *type = scope_any_scalar(scope);
    if (kind < 2) {
        PUSH(scope->arena, scope->records, (Named){FORMAT("r%d", number), NULL, false});
        return FORMAT("struct Record *r%d", number);
    }
    if (kind < 5) {
        type = scope->arrays.count && chance(writer, 60) ? LAST(scope->arrays).type : type;
        PUSH(scope->arena, scope->arrays, (Named){FORMAT("p%d", number), type, false});
        return FORMAT("%s *p%d", type->name, number);
    }
    PUSH(scope->arena, scope->variables, (Named){FORMAT("a%d", number), type, false});
    return FORMAT("%s a%d", type->name, number);
}

static const char *declare_parameters(Writer *writer) {
    Text list = {.arena = writer->scope.arena};
    int count = 1 + roll(writer, chance(writer, 12) ? 10 : 4);
    for (int i = 0; i < count; i++)
        text_format(&list, "%s%s", i ? ", " : "", declare_parameter(writer, i));
    return text_string(&list);
}

static void declare_locals(Writer *writer) {
    Scope *scope = &writer->scope;
    for (int i = 0, count = roll(writer, 2 + writer->budget / 4); i < count; i++) {
        Named local = {FORMAT("v%d", i), scope_any_scalar(scope), false};
        const char *first = chance(writer, 15) ? FORMAT("%d", roll(writer, 3)) : value(writer, 1);
        text_format(&writer->declarations, "    %s %s = %s;\n", local.type->name, local.name, first);
        PUSH(scope->arena, scope->variables, local);
    }
    writer->has_buffer = chance(writer, 6);
    if (!writer->has_buffer)
        return;
    text_add(&writer->declarations, "    u16 buffer[8];\n    s32 fill;\n");
    line(writer, "for (fill = 0; fill < 8; fill++)");
    line(writer, "    buffer[fill] = (u32)fill + %s;", term_value(scope, 0).text);
    PUSH(scope->arena, scope->arrays, (Named){"buffer", &scalars[SCALAR_U16], false});
}

/* Uses what the body computed, or the compiler would drop most of it. */
static void write_ending(Writer *writer) {
    Text sum = {.arena = writer->scope.arena};
    if (writer->has_exit_label)
        text_add(&writer->body, "done:\n");
    text_format(&sum, "(u32)%s", term_value(&writer->scope, 1).text);
    EACH (i, writer->scope.variables)
        if (chance(writer, 60))
            text_format(&sum, " %c %s", "+-"[roll(writer, 2)], writer -> scope.variables.items[i].name);
    if (writer->result)
        line(writer, "return %s;", text_string(&sum));
    else
        line(writer, writer->makes_calls && chance(writer, 50) ? "Report(%s);" : "gMask = %s;",
             text_string(&sum));
}

const char *generate_function(Arena *arena, uint32_t seed, uint32_t number) {
    Writer state = {.scope = {.arena = arena}, .declarations = {.arena = arena}, .body = {.arena = arena}};
    Writer *writer = &state;
    uint32_t key[] = {seed, number};
    uint64_t bits = XXH3_64bits(key, sizeof key);
    for (int i = 0; i < 3; i++)
        writer->scope.random[i] = (unsigned short)(bits >> 16 * i);
    int size = roll(writer, 100);
    writer->budget = 1 + roll(writer, size < 50 ? 4 : size < 92 ? 10 : 28);
    writer->result = chance(writer, 60) ? scope_any_scalar(&writer->scope) : NULL;
    writer->makes_calls = chance(writer, 60);
    writer->scope.uses_globals = chance(writer, 60);
    const char *parameters = declare_parameters(writer);
    declare_locals(writer);
    while (writer->budget > 0)
        write_statement(writer);
    write_ending(writer);
    return FORMAT("%s gen_%u_%u(%s)\n{\n%s%s%s}\n", writer->result ? writer->result->name : "void", seed,
                  number, parameters, text_string(&writer->declarations),
                  writer->declarations.length ? "\n" : "", text_string(&writer->body));
}
