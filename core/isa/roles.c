/* What a listed instruction is there for. It goes by the text alone, so that a stored run can be
 * read without its objects. No mnemonic has one role on one ISA and another on the next. */
#include "base/arena.h"

#include <fnmatch.h>

/* Both are fnmatch patterns. The first line that fits decides. */
typedef struct {
    const char *mnemonic, *operands;
    LbRole role;
} Form;

static const Form forms[] = {
    {".inst*", "*", LB_ROLE_ARITHMETIC},
    {".*", "*", LB_ROLE_DATA},
    {"nop", "*", LB_ROLE_PADDING},

    /* Thumb */
    {"bl", ".L*", LB_ROLE_JUMP},
    {"lsls", "r0, r0, #0", LB_ROLE_PADDING},
    {"@(push|pop)", "*", LB_ROLE_FRAME},
    {"@(add|sub)", "sp, *", LB_ROLE_FRAME},
    {"@(ldr|str|add|mov)", "*, ?([[])sp*", LB_ROLE_STACK},
    {"bx", "*", LB_ROLE_RETURN},
    {"mov", "pc, *", LB_ROLE_JUMP},
    {"@(lsl|lsr|asr)?(s)", "*#@(16|24|0x10|0x18)", LB_ROLE_EXTENSION},
    {"@(adds|lsls)", "r?, r?, #0", LB_ROLE_COPY},
    {"mov?(s)", "*#*", LB_ROLE_CONSTANT},
    {"mov?(s)", "*", LB_ROLE_COPY},
    {"@(ldr|adr)", "r?, @(.L|[[]pc)*", LB_ROLE_ADDRESS},
    {"ld[rm]*", "*", LB_ROLE_LOAD},
    {"@(cmp|cmn|tst)", "*", LB_ROLE_COMPARISON},
    {"bic?(s)", "*", LB_ROLE_ARITHMETIC},

    /* MIPS */
    {"addiu", "$sp, $sp, *", LB_ROLE_FRAME},
    {"@(sw|lw|sdc1|ldc1)", "$@(ra|fp|s[0-8]|f[23][0-9]), *\\($sp\\)", LB_ROLE_FRAME},
    {"*", "*$sp*", LB_ROLE_STACK},
    {"@(jal|jalr|bal)", "*", LB_ROLE_CALL},
    {"jr", "$ra", LB_ROLE_RETURN},
    {"j?(r)", "*", LB_ROLE_JUMP},
    {"@(sll|sra)", "*, @(16|24|0x10|0x18)", LB_ROLE_EXTENSION},
    {"andi", "*, 0xff?(ff)", LB_ROLE_EXTENSION},
    {"@(or|?(d)addu)", "*, $zero, $zero", LB_ROLE_CONSTANT},
    {"@(addiu|ori)", "*, $zero, *", LB_ROLE_CONSTANT},
    {"mov.[sd]", "*", LB_ROLE_COPY},
    {"@(or|?(d)addu)", "*, $zero", LB_ROLE_COPY},
    {"@(slt*|c.*)", "*", LB_ROLE_COMPARISON},
    {"s@(b|h|w|w[lr]|[wd]c1)", "*", LB_ROLE_STORE},
    {"break", "*", LB_ROLE_ARITHMETIC},

    /* PowerPC */
    {"@(mflr|mtlr|stmw|lmw)", "*", LB_ROLE_FRAME},
    {"@(stwu|addi)", "r1, *", LB_ROLE_FRAME},
    {"@(stw|lwz|stfd|lfd)", "[rf]@(1[4-9]|[23][0-9]), *\\(r1\\)", LB_ROLE_FRAME},
    {"*", "*@(\\(r1\\)|, r1, *)", LB_ROLE_STACK},
    {"@(bctrl|blrl)", "*", LB_ROLE_CALL},
    {"blr", "*", LB_ROLE_RETURN},
    {"bctr", "*", LB_ROLE_JUMP},
    {"exts[bh]?(.)", "*", LB_ROLE_EXTENSION},
    {"clrlwi?(.)", "*, @(16|24|0x10|0x18)", LB_ROLE_EXTENSION},
    {"?(f)mr?(.)", "*", LB_ROLE_COPY},
    {"?(f)cmp*", "*", LB_ROLE_COMPARISON},

    /* What more than one of them spells alike */
    {"bl", "*", LB_ROLE_CALL},
    {"b", "*", LB_ROLE_JUMP},
    {"b*", "*", LB_ROLE_BRANCH},
    {"li", "*", LB_ROLE_CONSTANT},
    {"@(lui|lis)", "*", LB_ROLE_ADDRESS},
    {"l[bhwfd]*", "*", LB_ROLE_LOAD},
    {"st*", "*", LB_ROLE_STORE},
};

typedef struct {
    char mnemonic[16];
    const char *operands;
} Parts;

static Parts split_instruction(const char *instruction) {
    size_t length = strcspn(instruction, " \t");
    Parts parts = {.operands = instruction + length + strspn(instruction + length, " \t")};
    memcpy(parts.mnemonic, instruction, MIN(length, sizeof parts.mnemonic - 1));
    return parts;
}

static bool fits(const char *pattern, const char *text) {
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

LbRole lb_instruction_role(const char *instruction) {
    Parts parts = split_instruction(instruction);
    for (const Form *form = forms; form < forms + COUNT(forms); form++)
        if (fits(form->mnemonic, parts.mnemonic) && fits(form->operands, parts.operands))
            return form->role;
    return LB_ROLE_ARITHMETIC;
}

bool lb_instruction_is_unsigned_test(const char *instruction) {
    return fits("@(b@(hi|ls|hs|lo|cs|cc)|slt?(i)u|cmplw?(i))", split_instruction(instruction).mnemonic);
}
