/* Random functions: the features that each has, its head, its locals and its ending. */
#include "generate/generate.h"

#include "generate/writer.h"

#include <xxhash.h>

const char generated_preamble[] = "typedef unsigned char u8;\n"
                                  "typedef signed char s8;\n"
                                  "typedef unsigned short u16;\n"
                                  "typedef short s16;\n"
                                  "typedef unsigned int u32;\n"
                                  "typedef int s32;\n"
                                  "typedef unsigned long long u64;\n"
                                  "typedef long long s64;\n"
                                  "typedef float f32;\n"
                                  "typedef double f64;\n"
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
                                  "struct Point { s16 x, y; };\n"
                                  "struct Range { s32 low, high; };\n"
                                  "struct Box { s32 left, top; u16 width, height; u32 colour; };\n"
                                  "\n"
                                  "extern s32 gTotal, gTotals[8];\n"
                                  "extern u32 gMask, gMasks[8];\n"
                                  "extern u8 gState, gStates[8];\n"
                                  "extern s16 gSpeed, gSpeeds[8];\n"
                                  "extern u16 gTimer, gTimers[8];\n"
                                  "extern s8 gTilt, gTilts[8];\n"
                                  "extern struct Record gRecord, gRecords[8];\n"
                                  "extern s64 gScore, gScores[8];\n"
                                  "extern u64 gBoard;\n"
                                  "extern f32 gGain, gGains[8];\n"
                                  "extern f64 gClock;\n"
                                  "extern struct Point gPoint;\n"
                                  "extern struct Range gRange;\n"
                                  "extern struct Box gBox;\n"
                                  "extern volatile u32 gTicks;\n"
                                  "extern volatile u16 gStatus;\n"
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
                                  "s64 Elapsed(void);\n"
                                  "void Record(s32 a, u64 b);\n"
                                  "u64 Mix(u64 a, s32 b, s64 c);\n"
                                  "f32 Sine(f32 a);\n"
                                  "f64 Power(f64 a, s32 b);\n"
                                  "void Move(s32 a, f32 b, f64 c, f32 d);\n"
                                  "f32 Lerp(f32 a, f32 b, f32 c);\n"
                                  "struct Point Locate(s32 a);\n"
                                  "void Plot(struct Point a, s32 b);\n"
                                  "struct Range Divide(s32 a, s32 b);\n"
                                  "s32 Span(s32 a, struct Range b);\n"
                                  "struct Box Grow(struct Box a, s32 b);\n"
                                  "void Draw(s32 a, struct Box b);\n"
                                  "void Say(const char *text);\n"
                                  "s32 Print(const char *format, ...);\n"
                                  "extern s32 (*gHandler)(s32 a);\n";

enum { MOST_MEMBERS = 5, FEATURE_PERCENT = 18 };

static const struct {
    Scalar type;
    const char *global;
    struct {
        const char *name;
        ScalarKind kind;
    } members[MOST_MEMBERS];
} structs[] = {
    {{"struct Point", .family = FAMILY_STRUCT}, "gPoint", {{"x", SCALAR_S16}, {"y", SCALAR_S16}}},
    {{"struct Range", .family = FAMILY_STRUCT}, "gRange", {{"low", SCALAR_S32}, {"high", SCALAR_S32}}},
    {{"struct Box", .family = FAMILY_STRUCT},
     "gBox",
     {{"left", SCALAR_S32},
      {"top", SCALAR_S32},
      {"width", SCALAR_U16},
      {"height", SCALAR_U16},
      {"colour", SCALAR_U32}}},
};

/* Its members become variables like any other. */
static void add_struct(Writer *writer, const char *name, int which) {
    PUSH(writer->arena, writer->structs, (Named){name, &structs[which].type, false});
    for (int i = 0; i < MOST_MEMBERS && structs[which].members[i].name; i++)
        PUSH(writer->arena, writer->variables,
             (Named){FORMAT("%s.%s", name, structs[which].members[i].name),
                     &scalars[structs[which].members[i].kind], false});
}

static const char *add_to(Writer *writer, NamedList *list, const char *name, const Scalar *type) {
    PUSH(writer->arena, *list, (Named){name, type, false});
    return FORMAT("%s %s", type->name, name);
}

/* NULL if the function lacks the feature that is drawn. */
static const char *declare_featured_parameter(Writer *writer, int number) {
    unsigned feature = writer->features & (1U << roll(writer, FEATURE_COUNT) | 1U << number % FEATURE_COUNT);
    if (feature & FEATURE_WIDE)
        return add_to(writer, &writer->wides, FORMAT("w%d", number), &wide_types[roll(writer, 2)]);
    if (feature & FEATURE_REAL)
        return add_to(writer, &writer->reals, FORMAT("x%d", number), &real_types[chance(writer, 35)]);
    if (feature & FEATURE_VOLATILE) {
        PUSH(writer->arena, writer->volatiles,
             (Named){FORMAT("port%d[%d]", number, roll(writer, 2)), NULL, false});
        return FORMAT("volatile u16 *port%d", number);
    }
    if (!(feature & FEATURE_STRUCT))
        return NULL;
    int which = roll(writer, COUNT(structs));
    add_struct(writer, FORMAT("t%d", number), which);
    return FORMAT("%s t%d", structs[which].type.name, number);
}

static const char *declare_parameter(Writer *writer, int number) {
    int kind = number ? roll(writer, 10) : 9;
    const Scalar *type = scope_any_scalar(writer);
    if (kind < 2) {
        PUSH(writer->arena, writer->records, (Named){FORMAT("r%d", number), NULL, false});
        return FORMAT("struct Record *r%d", number);
    }
    if (kind < 5) {
        type = writer->arrays.count && chance(writer, 60) ? LAST(writer->arrays).type : type;
        PUSH(writer->arena, writer->arrays, (Named){FORMAT("p%d", number), type, false});
        return FORMAT("%s *p%d", type->name, number);
    }
    PUSH(writer->arena, writer->variables, (Named){FORMAT("a%d", number), type, false});
    return FORMAT("%s a%d", type->name, number);
}

/* One parameter is always a plain integer. The others may stand on either side of it. */
static const char *declare_parameters(Writer *writer) {
    Text list = {.arena = writer->arena};
    for (int i = 0, count = 1 + roll(writer, chance(writer, 12) ? 10 : 4); i < count; i++) {
        const char *before = declare_featured_parameter(writer, 2 * i);
        text_format(&list, "%s%s%s", i ? ", " : "", before ? before : "", before ? ", " : "");
        text_add(&list, declare_parameter(writer, i));
        const char *after = declare_featured_parameter(writer, 2 * i + 1);
        text_format(&list, "%s%s", after ? ", " : "", after ? after : "");
    }
    return text_string(&list);
}

/* Eight numbers that every type holds. Tables often end in zeros, which an object file need not show. */
static const char *initialiser(Writer *writer) {
    Text list = {.arena = writer->arena};
    for (int i = 0, given = chance(writer, 25) ? 5 : 8; i < 8; i++)
        text_format(&list, "%s%d", i ? ", " : "", i < given ? roll(writer, 128) : 0);
    return FORMAT("{%s}", text_string(&list));
}

static void declare_static_data(Writer *writer) {
    Text *text = &writer->declarations;
    const Scalar *type = scope_any_scalar(writer);
    switch (roll(writer, 6)) {
    case 0: text_format(text, "    static %s;\n", add_to(writer, &writer->variables, "calls", type)); break;
    case 1:
        text_format(text, "    static %s = %d;\n", add_to(writer, &writer->variables, "level", type),
                    1 + roll(writer, 99));
        break;
    case 2:
        text_format(text, "    static %s[8] = %s;\n", add_to(writer, &writer->arrays, "history", type),
                    initialiser(writer));
        break;
    case 3:
        text_format(text, "    %s[8] = %s;\n", add_to(writer, &writer->tables, "steps", type),
                    initialiser(writer));
        break;
    case 4:
        text_add(text,
                 "    static const char *const names[4] = {\"north\", \"east\", \"south\", \"west\"};\n");
        writer->has_names = writer->makes_calls = true;
        break;
    default:
        text_format(text, "    static const %s[8] = %s;\n", add_to(writer, &writer->tables, "table", type),
                    initialiser(writer));
    }
}

static void declare_number(Writer *writer, NamedList *list, const char *name, const Scalar *type) {
    const char *first = value_of(writer, type, 1);
    text_format(&writer->declarations, "    %s = %s;\n", add_to(writer, list, name, type), first);
}

static void declare_volatiles(Writer *writer) {
    PUSH(writer->arena, writer->volatiles, (Named){chance(writer, 50) ? "gTicks" : "gStatus", NULL, false});
    if (chance(writer, 30))
        text_format(&writer->declarations, "    volatile %s = %d;\n",
                    add_to(writer, &writer->volatiles, "delay", &scalars[SCALAR_U32]), roll(writer, 3));
}

static void declare_featured_locals(Writer *writer) {
    if (writer->features & FEATURE_WIDE && (!writer->wides.count || chance(writer, 40)))
        declare_number(writer, &writer->wides, "wide", &wide_types[roll(writer, 2)]);
    if (writer->features & FEATURE_REAL && (!writer->reals.count || chance(writer, 40)))
        declare_number(writer, &writer->reals, "real", &real_types[chance(writer, 35)]);
    if (writer->features & FEATURE_STRUCT && (!writer->structs.count || chance(writer, 40))) {
        int which = roll(writer, COUNT(structs));
        text_format(&writer->declarations, "    %s copy = %s;\n", structs[which].type.name,
                    structs[which].global);
        add_struct(writer, "copy", which);
    }
    if (writer->features & FEATURE_VOLATILE)
        declare_volatiles(writer);
    if (writer->features & FEATURE_STATIC)
        declare_static_data(writer);
}

static void declare_locals(Writer *writer) {
    for (int i = 0, count = roll(writer, 2 + writer->budget / 4); i < count; i++) {
        Named local = {FORMAT("v%d", i), scope_any_scalar(writer), false};
        const char *first =
            chance(writer, 15) ? FORMAT("%d", roll(writer, 3)) : value_of(writer, local.type, 1);
        text_format(&writer->declarations, "    %s %s = %s;\n", local.type->name, local.name, first);
        PUSH(writer->arena, writer->variables, local);
    }
    writer->has_buffer = chance(writer, 6);
    if (!writer->has_buffer)
        return;
    text_add(&writer->declarations, "    u16 buffer[8];\n    s32 fill;\n");
    write_line(writer, "for (fill = 0; fill < 8; fill++)");
    write_line(writer, "    buffer[fill] = (u32)fill + %s;", term_value(writer, 0).text);
    PUSH(writer->arena, writer->arrays, (Named){"buffer", &scalars[SCALAR_U16], false});
}

/* NULL for void. */
static const Scalar *choose_result(Writer *writer) {
    const NamedList *lists[] = {&writer->wides, &writer->reals, &writer->structs};
    for (int i = 0; i < COUNT(lists); i++)
        if (lists[i]->count && chance(writer, 40))
            return SCOPE_PICK(writer, *lists[i]).type;
    return chance(writer, 60) ? scope_any_scalar(writer) : NULL;
}

static const char *sum_of_variables(Writer *writer) {
    Text sum = {.arena = writer->arena};
    text_format(&sum, "(u32)%s", term_value(writer, 1).text);
    EACH (i, writer->variables) {
        const char *sign = chance(writer, 50) ? "+" : "-";
        if (chance(writer, 60))
            text_format(&sum, " %s %s", sign, writer->variables.items[i].name);
    }
    return text_string(&sum);
}

/* Uses what the body computed, or the compiler would drop most of it. */
static void write_ending(Writer *writer) {
    Family family = writer->result ? writer->result->family : FAMILY_WORD;
    if (writer->has_exit_label)
        text_add(&writer->body, "done:\n");
    if (writer->wides.count && family != FAMILY_WIDE && chance(writer, 70))
        write_line(writer, "gScore = %s;", SCOPE_PICK(writer, writer->wides).name);
    if (writer->reals.count && family != FAMILY_REAL && chance(writer, 70))
        write_line(writer, "gGain = %s;", SCOPE_PICK(writer, writer->reals).name);
    if (writer->has_names)
        write_line(writer, "Say(%s);", scope_string(writer));
    const char *sum = sum_of_variables(writer);
    if (writer->result && family == FAMILY_WORD)
        write_line(writer, "return %s;", sum);
    else
        write_line(writer, writer->makes_calls && chance(writer, 50) ? "Report(%s);" : "gMask = %s;", sum);
    if (family != FAMILY_WORD)
        write_line(writer, "return %s;", value_of(writer, writer->result, 1));
}

const char *generate_function(Arena *arena, uint32_t seed, uint32_t number) {
    Writer state = {.arena = arena, .declarations = {.arena = arena}, .body = {.arena = arena}};
    Writer *writer = &state;
    uint32_t key[] = {seed, number};
    uint64_t bits = XXH3_64bits(key, sizeof key);
    for (int i = 0; i < 3; i++)
        writer->random[i] = (unsigned short)(bits >> 16 * i);
    int size = roll(writer, 100);
    writer->budget = 1 + roll(writer, size < 50 ? 4 : size < 92 ? 10 : 28);
    for (int feature = 0; feature < FEATURE_COUNT; feature++)
        writer->features |= (unsigned)chance(writer, FEATURE_PERCENT) << feature;
    writer->makes_calls = chance(writer, 60) || writer->features & FEATURE_VARIADIC;
    writer->uses_globals = chance(writer, 60);
    const char *parameters = declare_parameters(writer);
    declare_featured_locals(writer);
    declare_locals(writer);
    writer->result = choose_result(writer);
    while (writer->budget > 0)
        write_statement(writer);
    write_ending(writer);
    return FORMAT("%s gen_%u_%u(%s)\n{\n%s%s%s}\n", writer->result ? writer->result->name : "void", seed,
                  number, parameters, text_string(&writer->declarations),
                  writer->declarations.length ? "\n" : "", text_string(&writer->body));
}
