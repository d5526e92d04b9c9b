/* The macros, register names and directives of splat, spimdisasm, decomp-toolkit and the GBA disassemblers.
 */
#include "assemble/dialects.h"

#include "util/pattern.h"

typedef struct {
    const char *name, *body; /* its arguments are `name`, `scope`, and any others */
} Macro;

/* Applies if the text has `sign` and lacks `veto`; either may be NULL. */
typedef struct {
    const char *pattern, *replacement, *sign, *veto;
} Respelling;

struct Dialect {
    const char *isa;
    const Macro *macros;
    const Respelling *respellings;
    Names (*modes)(Arena *arena, const char *text);
};

/* A pattern that starts with this passes over strings and block comments. */
#define IN_CODE "(?:\"(?:\\\\.|[^\"\\\\\\n])*+\"|/\\*(?s:.*?)\\*/)(*SKIP)(*FAIL)|"
#define BINDS ".ifnc \\scope,local\n.global \"\\name\"\n.endif\n"
#define FUNCTION ".type \"\\name\", %function\n"
#define LABEL "\"\\name\":\n"
#define SIZE ".size \"\\name\", . - \"\\name\"\n"

static const Respelling common_respellings[] = {
    {"(?m)" IN_CODE "//.*$", "", "//", NULL},
    {"(?m)" IN_CODE "\\.bytes\\b", ".byte", "\\.bytes", NULL},
    {0},
};

/* ---- Thumb ---- */

static const Macro thumb_macros[] = {
    {"thumb_func_start", ".align 2, 0\n.thumb\n.thumb_func\n" BINDS FUNCTION},
    {"thumb_local_start", ".align 2, 0\n.thumb\n.thumb_func\n" FUNCTION},
    {"non_word_aligned_thumb_func_start", ".thumb\n.thumb_func\n" BINDS FUNCTION},
    {"thumb_func_start_unaligned", ".thumb\n.thumb_func\n" BINDS FUNCTION},
    {"arm_func_start", ".align 2, 0\n.arm\n" BINDS FUNCTION},
    {"arm_local_start", ".align 2, 0\n.arm\n" FUNCTION},
    {"thumb_func_end", SIZE},
    {"arm_func_end", SIZE},
    {"glabel", BINDS FUNCTION LABEL},
    {"dlabel", BINDS LABEL},
    {"endlabel", SIZE},
    {0},
};

static const Respelling thumb_respellings[] = {
    /* Nintendo's own assembler has comments that start with a semicolon. */
    {"(?m)" IN_CODE "@.*(*SKIP)(*FAIL)|;", "@", "(?m)^\\w+:\\s*; ?0x", NULL},
    {0},
};

/* A function that starts between two words finds its pool only from there. */
static Names thumb_modes(Arena *arena, const char *text) {
    const char *syntaxes[] = {".syntax divided\n.thumb\n", ".syntax unified\n.thumb\n"};
    int syntax = text_matches(text, "(?i)\\b(mov|add|sub|lsl|lsr|asr|and|orr|eor|mul|rsb|mvn|bic)s\\s+r\\d");
    Names first = text_find_all(
        arena, text, "(?m)\\A(?s:.*?)^\\w+:\\h*(?:@\\h*0x\\K[[:xdigit:]]{7,8}\\b|(*COMMIT)(*FAIL))");
    int is_odd = first.count && strchr("26AEae", first.items[0][strlen(first.items[0]) - 1]);
    Names modes = {0};
    for (int turn = 0; turn < 4; turn++)
        PUSH(arena, modes,
             arena_format(arena, "%s%s", syntaxes[syntax ^ turn / 2], is_odd ^ turn % 2 ? ".2byte 0\n" : ""));
    return modes;
}

/* ---- MIPS ---- */

static const Macro mips_macros[] = {
    {"glabel", BINDS FUNCTION LABEL},
    {"alabel", BINDS FUNCTION LABEL},
    {"dlabel", BINDS LABEL},
    {"jlabel", LABEL},
    {"ehlabel", LABEL},
    {"endlabel", SIZE},
    {"enddlabel", ""},
    {"nonmatching", ""},
    {".rodata", ".section .rodata\n"},
    {".late_rodata", ".section .late_rodata\n"},
    {".late_rodata_alignment", ""},
    {0},
};

#define REGISTER "(?:zero|at|v[01]|a[0-3]|t[0-9]|s[0-8]|k[01]|gp|sp|fp|ra|f[12]?[0-9]|f3[01]|f[vats][0-5]f?)"
#define FLOAT_NAME(name, even, odd)                                                                          \
    {"\\$" name "\\b", "$$f" #even, NULL, NULL}, {                                                           \
        "\\$" name "f\\b", "$$f" #odd, NULL, NULL                                                            \
    }

static const Respelling mips_respellings[] = {
    /* A register is an operand, so it follows a mnemonic, a comma or an offset. */
    {"(?im)" IN_CODE
     "(?:#.*|^\\h*\\.[a-z0-9_]++(?!:).*|%\\w+\\(\\w+|\\b(?:\\w*label|jal|j|b)\\h+\\S+)(*SKIP)(*FAIL)|"
     "(?<=[\\h,(])(" REGISTER ")(?=\\h*(?:[,)#]|/\\*|$))",
     "$$\\L$1", NULL, "\\.set\\s+reorder"},
    {"(?i)" IN_CODE "(\\$" REGISTER ")\\b", "\\L$1", "\\$[A-Z]", NULL},
    {"(?<=[\\h,(])\\$?r0\\b", "$$zero", NULL, NULL},
    {"\\$FpcCsr\\b", "$$31", NULL, NULL},
    /* With two operands the assembler would add checks and an mflo. */
    {"(?m)\\b(d?divu?\\h+)(?=\\$\\w+\\h*,\\h*\\$\\w+\\h*(?:#|/\\*|$))", "$1$$zero, ", NULL,
     "\\.set\\s+reorder"},
    /* The instruction set is ours to choose: see mips_modes. */
    {"(?m)^\\h*\\.(?:set|module)\\h+(?:mips\\d\\w*|arch=\\S+|gp=\\d+)", "", NULL, NULL},
    {"(?m)^\\h*\\.set\\h+\\$\\w+\\h*,.*", "", NULL, NULL},
    FLOAT_NAME("fv0", 0, 1),
    FLOAT_NAME("fv1", 2, 3),
    FLOAT_NAME("ft0", 4, 5),
    FLOAT_NAME("ft1", 6, 7),
    FLOAT_NAME("ft2", 8, 9),
    FLOAT_NAME("ft3", 10, 11),
    FLOAT_NAME("fa0", 12, 13),
    FLOAT_NAME("fa1", 14, 15),
    FLOAT_NAME("ft4", 16, 17),
    FLOAT_NAME("ft5", 18, 19),
    FLOAT_NAME("fs0", 20, 21),
    FLOAT_NAME("fs1", 22, 23),
    FLOAT_NAME("fs2", 24, 25),
    FLOAT_NAME("fs3", 26, 27),
    FLOAT_NAME("fs4", 28, 29),
    FLOAT_NAME("fs5", 30, 31),
    {0},
};

/* What a processor lacks, the assembler makes of other instructions: `sd` becomes two `sw`. So it is told
 * of one that lacks nothing. A compiler's output leaves hazards to it, which later processors don't have. */
static Names mips_modes(Arena *arena, const char *text) {
    Names modes = {0};
    if (text_matches(text, "\\.set\\s+reorder"))
        PUSH(arena, modes, ".set noat\n.set noreorder\n.set mips3\n.set fp=32\n");
    PUSH(arena, modes, ".set noat\n.set noreorder\n.set mips64r2\n.set fp=32\n");
    PUSH(arena, modes, ".set noreorder\n.set mips64r2\n.set fp=32\n");
    return modes;
}

/* ---- PowerPC ---- */

static const Macro ppc_macros[] = {
    {".fn", BINDS FUNCTION LABEL},
    {".obj", BINDS ".type \"\\name\", %object\n" LABEL},
    {".sym", BINDS LABEL},
    {".endfn", SIZE},
    {".endobj", SIZE},
    {".rel", ".4byte \"\\name\" + (\"\\scope\" - \"\\name\")\n"},
    {"glabel", BINDS FUNCTION LABEL},
    {"dlabel", BINDS LABEL},
    {"endlabel", SIZE},
    {0},
};

static const Respelling ppc_respellings[] = {
    {"(?<=[\\h,])qr([0-7])\\b", "$1", NULL, "\\.set\\s+qr0"},
    {"(?<=[\\h,])cr([0-7])_?(lt|gt|eq|so|un)\\b", "4*cr$1+$2", NULL, "\\.set\\s+cr0"},
    /* A symbol that has the name of a register can only be reached through another: see ppc_modes. */
    {"(?<=[\\h,])([a-z]{1,3}\\d{1,2}|sp)(?=(?:[-+]\\w+)?@[hls])", ".Lsymbol_$1", NULL, NULL},
    {"-_SDA2?_BASE_\\b", "@sda21", NULL, NULL},
    /* To this assembler a word is two bytes. */
    {"(?m)" IN_CODE "\\.word\\b", ".4byte", "\\.word\\h+(?:0x[[:xdigit:]]{5}|[^\\d\\s-])", NULL},
    {0},
};

static Names ppc_modes(Arena *arena, const char *text) {
    Names aliased = {0}, modes = {0};
    names_intern_all(arena, &aliased, text_find_all(arena, text, "\\.Lsymbol_\\K\\w+"));
    Text aliases = {.arena = arena};
    EACH (index, aliased)
        text_format(&aliases, ".weakref .Lsymbol_%s, %s\n", aliased.items[index], aliased.items[index]);
    PUSH(arena, modes, text_string(&aliases));
    PUSH(arena, modes, arena_format(arena, "%s.machine \"any\"\n", text_string(&aliases)));
    return modes;
}

const Dialect *dialect_of(const LbIsa *isa) {
    static const Dialect dialects[] = {{"mips", mips_macros, mips_respellings, mips_modes},
                                       {"ppc", ppc_macros, ppc_respellings, ppc_modes},
                                       {"thumb", thumb_macros, thumb_respellings, thumb_modes}};
    const Dialect *dialect = dialects;
    while (dialect < dialects + COUNT(dialects) - 1 && strcmp(dialect->isa, lb_isa_name(isa)) != 0)
        dialect++;
    return dialect;
}

static const char *apply(Arena *arena, const Respelling *rule, const char *text) {
    for (; rule->pattern; rule++)
        if ((!rule->sign || text_matches(text, rule->sign)) &&
            (!rule->veto || !text_matches(text, rule->veto)))
            text = text_substitute(arena, text, rule->pattern, rule->replacement);
    return text;
}

const char *dialect_respell(Arena *arena, const Dialect *dialect, const char *text) {
    return apply(arena, dialect->respellings, apply(arena, common_respellings, text));
}

const char *dialect_macros(Arena *arena, const Dialect *dialect, const char *text) {
    Text macros = {.arena = arena};
    for (const Macro *macro = dialect->macros; macro->name; macro++)
        if (!text_matches(text, arena_format(arena, "(?im)^\\h*\\.macro\\h+\\Q%s\\E(?![\\w.])", macro->name)))
            text_format(&macros, ".macro %s name, scope, rest:vararg\n%s.endm\n", macro->name, macro->body);
    return text_string(&macros);
}

Names dialect_modes(Arena *arena, const Dialect *dialect, const char *text) {
    return dialect->modes(arena, text);
}
