/* The names that libgcc, the ARM run-time ABI, IDO and CodeWarrior give to their routines. */
#include "verify/helpers.h"

/* A type is a letter: i and u for a word, l and w for 64 bits with and without a sign, f and d for floats.
 * The result comes first. A name that does not start with "mem" follows two underscores. */
/* clang-format off */
static const struct {
    Work work;
    const char *types, *names;
} helpers[] = {
    {DO_DIVIDE, "iii", "divsi3 aeabi_idiv aeabi_idivmod"}, {DO_DIVIDE, "uuu", "udivsi3 aeabi_uidiv aeabi_uidivmod"},
    {DO_REMAINDER, "iii", "modsi3"}, {DO_REMAINDER, "uuu", "umodsi3"}, {DO_COUNT_ZEROS, "iu", "clzsi2"},
    {DO_MULTIPLY, "www", "muldi3 aeabi_lmul ll_mul"}, {DO_NEGATE, "ww", "negdi2"},
    {DO_DIVIDE, "lll", "divdi3 ll_div div2i aeabi_ldivmod"}, {DO_DIVIDE, "www", "udivdi3 ull_div div2u aeabi_uldivmod"},
    {DO_REMAINDER, "lll", "moddi3 ll_rem mod2i"}, {DO_REMAINDER, "www", "umoddi3 ull_rem mod2u"},
    {DO_SHIFT_LEFT, "wwu", "ashldi3 aeabi_llsl shl2i"}, {DO_SHIFT_LEFT, "www", "ll_lshift"},
    {DO_SHIFT_RIGHT, "llu", "ashrdi3 aeabi_lasr shr2i"}, {DO_SHIFT_RIGHT, "llw", "ll_rshift"},
    {DO_SHIFT_RIGHT, "wwu", "lshrdi3 aeabi_llsr shr2u"}, {DO_SHIFT_RIGHT, "www", "ull_rshift"},
    {DO_ORDER, "ill", "cmpdi2"}, {DO_ORDER, "iww", "ucmpdi2"},

    {DO_ADD, "fff", "addsf3 aeabi_fadd"}, {DO_ADD, "ddd", "adddf3 aeabi_dadd"},
    {DO_SUBTRACT, "fff", "subsf3 aeabi_fsub"}, {DO_SUBTRACT, "ddd", "subdf3 aeabi_dsub"},
    {DO_MULTIPLY, "fff", "mulsf3 aeabi_fmul"}, {DO_MULTIPLY, "ddd", "muldf3 aeabi_dmul"},
    {DO_DIVIDE, "fff", "divsf3 aeabi_fdiv"}, {DO_DIVIDE, "ddd", "divdf3 aeabi_ddiv"},
    {DO_NEGATE, "ff", "negsf2"}, {DO_NEGATE, "dd", "negdf2"},
    {DO_ORDER, "iff", "eqsf2 nesf2 ltsf2 lesf2"}, {DO_ORDER, "idd", "eqdf2 nedf2 ltdf2 ledf2"},
    {DO_ORDER_NAN_LOW, "iff", "gtsf2 gesf2"}, {DO_ORDER_NAN_LOW, "idd", "gtdf2 gedf2"},
    {DO_EQUAL, "iff", "aeabi_fcmpeq"}, {DO_EQUAL, "idd", "aeabi_dcmpeq"},
    {DO_LESS, "iff", "aeabi_fcmplt"}, {DO_LESS, "idd", "aeabi_dcmplt"},
    {DO_LESS_OR_EQUAL, "iff", "aeabi_fcmple"}, {DO_LESS_OR_EQUAL, "idd", "aeabi_dcmple"},
    {DO_GREATER, "iff", "aeabi_fcmpgt"}, {DO_GREATER, "idd", "aeabi_dcmpgt"},
    {DO_GREATER_OR_EQUAL, "iff", "aeabi_fcmpge"}, {DO_GREATER_OR_EQUAL, "idd", "aeabi_dcmpge"},
    {DO_UNORDERED, "iff", "aeabi_fcmpun unordsf2"}, {DO_UNORDERED, "idd", "aeabi_dcmpun unorddf2"},

    {DO_CONVERT, "df", "extendsfdf2 aeabi_f2d"}, {DO_CONVERT, "fd", "truncdfsf2 aeabi_d2f"},
    {DO_CONVERT, "fi", "floatsisf aeabi_i2f"}, {DO_CONVERT, "di", "floatsidf aeabi_i2d"},
    {DO_CONVERT, "fu", "floatunsisf aeabi_ui2f"}, {DO_CONVERT, "du", "floatunsidf aeabi_ui2d"},
    {DO_CONVERT, "fl", "floatdisf aeabi_l2f ll_to_f"}, {DO_CONVERT, "dl", "floatdidf aeabi_l2d ll_to_d"},
    {DO_CONVERT, "fw", "floatundisf aeabi_ul2f ull_to_f"}, {DO_CONVERT, "dw", "floatundidf aeabi_ul2d ull_to_d"},
    {DO_CONVERT, "if", "fixsfsi aeabi_f2iz"}, {DO_CONVERT, "id", "fixdfsi aeabi_d2iz"},
    {DO_CONVERT, "uf", "fixunssfsi aeabi_f2uiz"}, {DO_CONVERT, "ud", "fixunsdfsi aeabi_d2uiz cvt_fp2unsigned"},
    {DO_CONVERT, "lf", "fixsfdi aeabi_f2lz f_to_ll"}, {DO_CONVERT, "ld", "fixdfdi aeabi_d2lz d_to_ll"},
    {DO_CONVERT, "wf", "fixunssfdi aeabi_f2ulz f_to_ull"}, {DO_CONVERT, "wd", "fixunsdfdi aeabi_d2ulz d_to_ull"},

    {DO_COPY, "uuuu", "memcpy aeabi_memcpy aeabi_memcpy4 aeabi_memcpy8"}, {DO_MOVE, "uuuu", "memmove aeabi_memmove"},
    {DO_FILL, "uuuu", "memset"}, {DO_FILL_SWAPPED, "uuuu", "aeabi_memset"}, {DO_CLEAR, "uuu", "aeabi_memclr aeabi_memclr4"},
};
/* clang-format on */

static Slot slot_for(char letter) {
    return (Slot){.size = strchr("lwd", letter) ? 8 : 4,
                  .is_signed = letter == 'i' || letter == 'l',
                  .is_float = letter == 'f' || letter == 'd'};
}

static bool lists(const char *names, const char *name) {
    size_t length = strlen(name);
    for (const char *at = strstr(names, name); at && length; at = strstr(at + 1, name))
        if ((at == names || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

static const Helper *make_helper(Abi abi, const char *name, Work work, const char *types) {
    Helper *helper = NEW(abi.arena, Helper);
    *helper = (Helper){.work = work, .has_remainder = strstr(name, "divmod") != NULL};
    /* On ARM, a name of the run-time ABI shows that ABI, and a libgcc name the old one. */
    if (!abi.emulation->float_argument_count)
        abi.aligns_pairs = strncmp(name, "__aeabi_", 8) == 0;
    layout_add_result(&abi, &helper->layout, slot_for(*types));
    while (*++types)
        layout_add_parameter(&abi, &helper->layout, slot_for(*types));
    return helper;
}

const Helper *helper_named(const Abi *abi, const char *name) {
    const char *bare = strncmp(name, "__", 2) == 0 ? name + 2 : name;
    if ((bare == name) != (strncmp(bare, "mem", 3) == 0))
        return NULL;
    for (int i = 0; i < COUNT(helpers); i++)
        if (lists(helpers[i].names, bare))
            return make_helper(*abi, name, helpers[i].work, helpers[i].types);
    return NULL;
}
