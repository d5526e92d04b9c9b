/* The names that libgcc, the ARM run-time ABI, IDO and CodeWarrior give to their helpers. */
#include "ir/helpers.h"

#define I32 CLASS_I32
#define I64 CLASS_I64
#define F32 CLASS_F32
#define F64 CLASS_F64
#define UNARY(name, op, cls)                                                                                 \
    { name, OP_##op, cls, cls, CLASS_NONE, HELPER_PLAIN }
#define BINARY(name, op, cls)                                                                                \
    { name, OP_##op, cls, cls, cls, HELPER_PLAIN }
#define SHIFT(name, op, count)                                                                               \
    { name, OP_##op, I64, I64, count, HELPER_PLAIN }
#define TEST(name, op, cls)                                                                                  \
    { name, OP_##op, I32, cls, cls, HELPER_PLAIN }
#define ORDER(name, op, cls)                                                                                 \
    { name, OP_##op, I32, cls, cls, HELPER_ORDERS }
#define CONVERT(name, from, to)                                                                              \
    { name, OP_CONVERT, to, from, CLASS_NONE, HELPER_PLAIN }
#define CONVERT_UNSIGNED(name, from, to)                                                                     \
    { name, OP_CONVERT, to, from, CLASS_NONE, HELPER_UNSIGNED }

/* Each name follows two underscores. */
/* clang-format off */
static const Helper helpers[] = {
    BINARY("muldi3", MUL, I64), BINARY("aeabi_lmul", MUL, I64), BINARY("ll_mul", MUL, I64),
    BINARY("divdi3", DIV, I64), BINARY("ll_div", DIV, I64), BINARY("div2i", DIV, I64),
    BINARY("udivdi3", DIVU, I64), BINARY("ull_div", DIVU, I64), BINARY("div2u", DIVU, I64),
    BINARY("moddi3", REM, I64), BINARY("ll_rem", REM, I64), BINARY("mod2i", REM, I64),
    BINARY("umoddi3", REMU, I64), BINARY("ull_rem", REMU, I64), BINARY("mod2u", REMU, I64),
    BINARY("aeabi_ldivmod", DIV, I64), BINARY("aeabi_uldivmod", DIVU, I64),
    UNARY("negdi2", NEG, I64),
    SHIFT("ashldi3", SHL, I32), SHIFT("aeabi_llsl", SHL, I32), SHIFT("shl2i", SHL, I32),
    SHIFT("ashrdi3", SAR, I32), SHIFT("aeabi_lasr", SAR, I32), SHIFT("shr2i", SAR, I32),
    SHIFT("lshrdi3", SHR, I32), SHIFT("aeabi_llsr", SHR, I32), SHIFT("shr2u", SHR, I32),
    SHIFT("ll_lshift", SHL, I64), SHIFT("ll_rshift", SAR, I64), SHIFT("ull_rshift", SHR, I64),

    BINARY("addsf3", ADD, F32), BINARY("aeabi_fadd", ADD, F32),
    BINARY("subsf3", SUB, F32), BINARY("aeabi_fsub", SUB, F32),
    BINARY("mulsf3", MUL, F32), BINARY("aeabi_fmul", MUL, F32),
    BINARY("divsf3", DIV, F32), BINARY("aeabi_fdiv", DIV, F32),
    BINARY("adddf3", ADD, F64), BINARY("aeabi_dadd", ADD, F64),
    BINARY("subdf3", SUB, F64), BINARY("aeabi_dsub", SUB, F64),
    BINARY("muldf3", MUL, F64), BINARY("aeabi_dmul", MUL, F64),
    BINARY("divdf3", DIV, F64), BINARY("aeabi_ddiv", DIV, F64),
    UNARY("negsf2", NEG, F32), UNARY("negdf2", NEG, F64),

    ORDER("eqsf2", EQ, F32), ORDER("nesf2", NE, F32), ORDER("ltsf2", LT, F32),
    ORDER("lesf2", LE, F32), ORDER("gtsf2", GT, F32), ORDER("gesf2", GE, F32),
    ORDER("eqdf2", EQ, F64), ORDER("nedf2", NE, F64), ORDER("ltdf2", LT, F64),
    ORDER("ledf2", LE, F64), ORDER("gtdf2", GT, F64), ORDER("gedf2", GE, F64),
    TEST("aeabi_fcmpeq", EQ, F32), TEST("aeabi_fcmplt", LT, F32), TEST("aeabi_fcmple", LE, F32),
    TEST("aeabi_fcmpgt", GT, F32), TEST("aeabi_fcmpge", GE, F32),
    TEST("aeabi_dcmpeq", EQ, F64), TEST("aeabi_dcmplt", LT, F64), TEST("aeabi_dcmple", LE, F64),
    TEST("aeabi_dcmpgt", GT, F64), TEST("aeabi_dcmpge", GE, F64),

    CONVERT("extendsfdf2", F32, F64), CONVERT("aeabi_f2d", F32, F64),
    CONVERT("truncdfsf2", F64, F32), CONVERT("aeabi_d2f", F64, F32),
    CONVERT("floatsisf", I32, F32), CONVERT("aeabi_i2f", I32, F32),
    CONVERT("floatsidf", I32, F64), CONVERT("aeabi_i2d", I32, F64),
    CONVERT("floatdisf", I64, F32), CONVERT("aeabi_l2f", I64, F32), CONVERT("ll_to_f", I64, F32),
    CONVERT("floatdidf", I64, F64), CONVERT("aeabi_l2d", I64, F64), CONVERT("ll_to_d", I64, F64),
    CONVERT("fixsfsi", F32, I32), CONVERT("aeabi_f2iz", F32, I32),
    CONVERT("fixdfsi", F64, I32), CONVERT("aeabi_d2iz", F64, I32),
    CONVERT("fixsfdi", F32, I64), CONVERT("aeabi_f2lz", F32, I64), CONVERT("f_to_ll", F32, I64),
    CONVERT("fixdfdi", F64, I64), CONVERT("aeabi_d2lz", F64, I64), CONVERT("d_to_ll", F64, I64),
    CONVERT_UNSIGNED("floatunsisf", I32, F32), CONVERT_UNSIGNED("aeabi_ui2f", I32, F32),
    CONVERT_UNSIGNED("floatunsidf", I32, F64), CONVERT_UNSIGNED("aeabi_ui2d", I32, F64),
    CONVERT_UNSIGNED("floatundisf", I64, F32), CONVERT_UNSIGNED("aeabi_ul2f", I64, F32),
    CONVERT_UNSIGNED("floatundidf", I64, F64), CONVERT_UNSIGNED("aeabi_ul2d", I64, F64),
    CONVERT_UNSIGNED("ull_to_f", I64, F32), CONVERT_UNSIGNED("ull_to_d", I64, F64),
    CONVERT_UNSIGNED("fixunssfsi", F32, I32), CONVERT_UNSIGNED("aeabi_f2uiz", F32, I32),
    CONVERT_UNSIGNED("fixunsdfsi", F64, I32), CONVERT_UNSIGNED("aeabi_d2uiz", F64, I32),
    CONVERT_UNSIGNED("fixunssfdi", F32, I64), CONVERT_UNSIGNED("aeabi_f2ulz", F32, I64),
    CONVERT_UNSIGNED("fixunsdfdi", F64, I64), CONVERT_UNSIGNED("aeabi_d2ulz", F64, I64),
    CONVERT_UNSIGNED("f_to_ull", F32, I64), CONVERT_UNSIGNED("d_to_ull", F64, I64),
    CONVERT_UNSIGNED("cvt_fp2unsigned", F64, I32),
};
/* clang-format on */

const Helper *helper_find(const char *name) {
    if (!name || name[0] != '_' || name[1] != '_')
        return NULL;
    for (int i = 0; i < COUNT(helpers); i++)
        if (strcmp(helpers[i].name, name + 2) == 0)
            return &helpers[i];
    return NULL;
}
