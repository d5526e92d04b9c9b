/* Each arithmetic idiom is raised to the operation that it stands for, and no near miss of one is
 * raised to something that computes another value. */
#include "ir/lift.h"
#include "lib/interpret.h"
#include "raise/common/pattern.h"

#include <stdlib.h>

#include <cmocka.h>

extern const Pass wide_pass, division_pass, comparisons_pass, selects_pass, masks_pass;

enum { MUTANTS = 400, INPUTS = 200, WORDS = 4 };

/* In a body, ';' ends a line and a number stands for a constant. The result is %r. */
typedef struct {
    const char *body, *raised;
} Idiom;

#define WIDE ";%r:i64 = pair %l, %h"

static const Idiom idioms[] = {
    {"%s = shr %a, 31;%t = add %a, %s;%r = sar %t, 1", "div"},
    {"%s = sar %a, 31;%m = and %s, 7;%t = add %m, %a;%r = sar %t, 3", "div"},
    {"%s = sar %a, 31;%m = shr %s, 24;%t = add %a, %m;%u = shl %t, 8;%r = shr %u, 16", "div"},
    {"%s = sar %a, 31;%m = shr %s, 29;%t = add %a, %m;%u = and %t, 7;%r = sub %u, %m", "rem"},
    {"%t = ge %a, 0;branch %t -> m(%a), n;n:;%u = add %a, 15;jump -> m(%u);m(%p):;%r = sar %p, 4", "div"},
    {"%t = ge %a, 0;branch %t -> m(%a), n;n:;%u = add %a, 15;jump -> m(%u);m(%p):;%r = shr %p, 6", "div"},
    {"%t = ge %a, 0;branch %t -> m(%a), n;n:;%u = add %a, 3;jump -> m(%u);m(%p):;%q = sar %p, 2;%v = shl %q, "
     "2;"
     "%r = sub %a, %v",
     "rem"},
    {"%q = sar %a, 3;%t = ge %a, 0;branch %t -> m(%q), n;n:;%u = add %a, 7;%v = sar %u, 3;jump -> "
     "m(%v);m(%r):",
     "div"},
    {"%l = and %a, 7;%t = ge %a, 0;branch %t -> m(%l), n;n:;%z = eq %l, 0;branch %z -> m(%l), o;o:;%u = add "
     "%l, -8;"
     "jump -> m(%u);m(%r):",
     "rem"},
    {"%s = sar %a, 3;%n = lt %a, 0;%m = and %a, 7;%z = ne %m, 0;%k = and %n, %z;%r = add %s, %k", "div"},
    {"%h = mulh %a, 1431655766;%s = sar %a, 31;%r = sub %h, %s", "div"},
    {"%h = mulh %a, -1840700269;%t = add %h, %a;%u = sar %t, 2;%s = sar %a, 31;%r = sub %s, %u", "div"},
    {"%h = mulh %a, 1717986919;%u = sar %h, 2;%s = shr %u, 31;%r = add %u, %s", "div"},
    {"%h = mulhu %a, 613566757;%t = sub %a, %h;%u = shr %t, 1;%v = add %h, %u;%r = shr %v, 2", "divu"},
    {"%t = shr %a, 1;%h = mulhu %t, -1840700269;%r = shr %h, 2", "divu"},
    {"%h = mulhu %a, -858993459;%q = shr %h, 3;%t = shl %q, 2;%u = add %t, %q;%v = shl %u, 1;%r = sub %a, %v",
     "remu"},
    {"%x = xor %a, %b;%n = neg %x;%o = or %n, %x;%r = shr %o, 31", "ne"},
    {"%n = neg %a;%c1 = leu %a, 0;%t = add %a, %n;%r = add %t, %c1", "eq"},
    {"%n = add %a, -1;%c1 = ltu %a, 1;%t = sub %a, %n;%r = sub %t, %c1", "ne"},
    {"%n = add %a, -1;%c1 = ltu %n, %a;%v = not %n;%t = add %v, %a;%r = add %t, %c1", "ne"},
    {"%s = shr %a, 31;%t = sar %b, 31;%c1 = geu %b, %a;%u = add %s, %t;%r = add %u, %c1", "ge"},
    {"%s = shr %a, 31;%c1 = leu %a, 4;%r = add %s, %c1", "le"},
    {"%s = sar %a, 31;%t = sub %s, %a;%r = shr %t, 31", "gt"},
    {"%t = add %a, -6;%o = or %t, %a;%n = not %o;%r = shr %n, 31", "gt"},
    {"%t = add %a, 6;%o = and %t, %a;%r = sar %o, 31", "le"},
    {"%x = xor %a, 5;%r = ltu %x, 1", "eq"},
    {"%s = sar %a, 31;%t = add %a, %s;%r = xor %t, %s", "select"},
    {"%s = sar %a, 31;%t = xor %a, %s;%r = sub %t, %s", "select"},
    {"%t = ge %a, 0;branch %t -> m(%a), n;n:;%u = neg %a;jump -> m(%u);m(%r):", "select"},
    {"%t = ltu %a, %b;%m = neg %t;%u = and %m, 5;%r = add %u, 4", "select"},
    {"%n = not %a;%m = sar %n, 31;%r = and %a, %m", "select"},
    {"%t = ge %a, 100;branch %t -> m(99), m(%a);m(%r):", "select"},
    {"%s = shl %a, 28;%r = lt %s, 0", "and"},
    {"%s = shl %a, 20;%r = shr %s, 20", "and"},
    {"%s = shr %a, 3;%r = shl %s, 3", "and"},
    {"%x = xor %a, 8;%s = shr %x, 3;%r = and %s, 1", "eq"},
    {"%l = add %a, %c;%k = ltu %l, %a;%t = add %b, %d;%h = add %t, %k" WIDE, "i64 = add"},
    {"%l = add %a, -5;%k = ltu %l, %a;%t = add %b, -1;%h = add %k, %t" WIDE, "i64 = add"},
    {"%l = sub %a, %c;%k = ltu %a, %c;%t = sub %b, %d;%h = sub %t, %k" WIDE, "i64 = sub"},
    {"%l = sub %a, %c;%k = ltu %a, %l;%t = sub %b, %d;%h = sub %t, %k" WIDE, "i64 = sub"},
    {"%l = sub %a, %c;%k = geu %a, %c;%n = not %d;%t = add %b, %n;%h = add %t, %k" WIDE, "i64 = sub"},
    {"%l = neg %a;%k = ltu %a, 1;%n = not %b;%h = add %n, %k" WIDE, "i64 = neg"},
    {"%l = neg %a;%k = ne %a, 0;%n = neg %b;%h = sub %n, %k" WIDE, "i64 = neg"},
    {"%l = add %a, 1;%k = eq %l, 0;%h = add %b, %k" WIDE, "i64 = add"},
    {"%l = mul %a, %b;%h = mulh %a, %b" WIDE, "i64 = mul"},
    {"%l = mul %a, %c;%t = mul %b, %c;%u = mul %a, %d;%v = add %t, %u;%w = mulhu %a, %c;%h = add %v, %w" WIDE,
     "i64 = mul"},
    {"%l = mul %a, %b;%h = mulh %a, %b;%t = shr %l, 16;%u = shl %h, 16;%r = or %t, %u", "i64 = sar"},
    {"%t = shr %a, 27;%u = shl %b, 5;%h = or %t, %u;%l = shl %a, 5" WIDE, "i64 = shl"},
    {"%t = shr %a, 5;%u = shl %b, 27;%l = or %t, %u;%h = sar %b, 5" WIDE, "i64 = sar"},
    {"%l = shl %a, 16;%h = sar %a, 16" WIDE, "i64 = shl"},
    {"%t = ge %b, 0;branch %t -> m(%a, %b), n;n:;%l = add %a, 255;%c1 = ltu %l, %a;%h = add %b, %c1;jump -> "
     "m(%l, %h);m(%p, %q):;%u = shr %p, 8;%v = shl %q, 24;%o = or %u, %v;%s = sar %q, 8;%r:i64 = pair %o, %s",
     "i64 = div"},
    {"%l = xor %a, %c;%h = xor %d, %b" WIDE, "i64 = xor"},
    {"%t = add %c, -32;%u = lt %t, 0;branch %u -> n, f;f:;%v = shl %a, %t;jump -> m(0, %v);n:;%w = shr %a, 1;"
     "%x = sub 31, %c;%y = shr %w, %x;%z = shl %b, %c;%o = or %y, %z;%s = shl %a, %c;jump -> m(%s, %o);m(%l, "
     "%h):" WIDE,
     "i64 = shl"},
    {"%t = gt %d, %b;branch %t -> m(1), e;e:;%u = ne %d, %b;branch %u -> m(0), l;l:;%v = leu %c, %a;"
     "branch %v -> m(0), m(1);m(%r):",
     "b0(%0:i64, %1:i64)"},
};

static uint32_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

static Function *parse_idiom(Arena *arena, const char *body) {
    Text constants = {.arena = arena}, code = {.arena = arena};
    for (const char *at = body; *at;) {
        char *end;
        long number = strtol(at, &end, 10);
        if (end == at || *at == ' ' || (at[-1] != ' ' && at[-1] != '(')) {
            text_append(&code, *at == ';' ? "\n" : at, 1);
            at++;
            continue;
        }
        text_format(&constants, "%%n%d = const %ld\n", (int)(at - body), number);
        text_format(&code, "%%n%d", (int)(at - body));
        at = end;
    }
    const char *error = NULL;
    Function *function = ir_parse(
        arena,
        arena_format(arena, "function f -> %s\nb0(%%a, %%b, %%c, %%d):\n%s%s\nreturn %%r\n",
                     strstr(body, "%r:i64") ? "i64" : "i32", text_string(&constants), text_string(&code)),
        &error);
    if (!function)
        fail_msg("%s: %s", body, error);
    ir_analyse(function);
    return function;
}

static void raise_all(Arena *arena, Function *function) {
    static const Pass *const passes[] = {&wide_pass, &division_pass, &comparisons_pass, &selects_pass,
                                         &masks_pass};
    Lift lift = {.arena = arena,
                 .request = &(LbRequest){0},
                 .behaviours = {{[BEHAVIOUR_NO_REMAINDER] = true,
                                 [BEHAVIOUR_MASKS_BECOME_SHIFTS] = true,
                                 [BEHAVIOUR_HAS_MIN_MAX] = true}}};
    for (int i = 0; i < COUNT(passes); i++) {
        passes[i]->run(&lift, function);
        ir_analyse(function);
        if (ir_verify(function))
            fail_msg("after %s: %s\n%s", passes[i]->name, ir_verify(function), ir_print_plain(function));
    }
}

static bool is_word_operation(Opcode op, int operands) {
    return op >= OP_ADD && op <= OP_LEU && op_info[op].operands == operands && op != OP_ZEXT &&
           op != OP_SEXT && op != OP_SQRT && op != OP_ABS;
}

/* Changes one constant, opcode or operand. */
static void mutate(Function *function, uint64_t seed) {
    Values words = {0};
    EACH_BLOCK (block, function)
        EACH_OP (value, block)
            if (value->cls == CLASS_I32)
                PUSH(function->arena, words, value);
    assert_true(words.count > 0);
    Value *value = words.items[next_random(&seed) % (uint32_t)MAX(words.count, 1)];
    uint32_t how = next_random(&seed);
    if (value->op == OP_CONST) {
        ir_become_const(value, how % 5 ? value->imm + how % 7 - 3 : how & 8 ? -value->imm : value->imm * 2);
    } else if (how % 4 == 0) {
        value->args.items[how / 4 % (uint32_t)value->args.count] =
            function->blocks.items[0]->params.items[how / 16 % WORDS];
    } else if (how % 4 == 1 && value->args.count == 2) {
        ir_become(function, value, value->op, value->args.items[1], value->args.items[0]);
    } else {
        do
            value->op = (Opcode)(next_random(&seed) % OP_COUNT);
        while (!is_word_operation(value->op, value->args.count));
    }
    ir_analyse(function);
}

static uint32_t random_word(uint64_t *seed) {
    static const uint32_t edges[] = {0, 0, 32, 0x80000000, 0x40000000, 0x7ffffff8, 0xfffffff0};
    uint32_t how = next_random(seed);
    if (how % 4 == 0)
        return next_random(seed);
    return edges[how / 4 % COUNT(edges)] + (how % 4 == 1 ? how / 64 % 3 - 1 : how / 64 % 33 - 16);
}

static void assert_same_values(const Function *before, const Function *after, uint64_t seed) {
    for (int i = 0; i < INPUTS; i++) {
        uint32_t words[WORDS];
        int64_t wanted, got;
        for (int j = 0; j < WORDS; j++)
            words[j] = j > 1 && next_random(&seed) % 4 == 0 ? words[j - 2] : random_word(&seed);
        if (interpret(before, words, &wanted) && !(interpret(after, words, &got) && got == wanted))
            fail_msg("for %x %x %x %x\n%sdiffers from\n%s", words[0], words[1], words[2], words[3],
                     ir_print_plain(before), ir_print_plain(after));
    }
}

static void each_idiom_is_raised(void **state) {
    (void)state;
    Arena *arena = lb_arena_new();
    for (int i = 0; i < COUNT(idioms); i++) {
        Function *function = parse_idiom(arena, idioms[i].body);
        raise_all(arena, function);
        const char *text = ir_print_plain(function), *raised = idioms[i].raised;
        if (!strstr(text, strchr(raised, ' ') ? raised : arena_format(arena, "= %s ", raised)))
            fail_msg("no %s for %s in\n%s", raised, idioms[i].body, text);
        assert_same_values(parse_idiom(arena, idioms[i].body), function, (uint64_t)i);
    }
    lb_arena_free(arena);
}

static void near_misses_keep_their_values(void **state) {
    (void)state;
    Arena *arena = lb_arena_new();
    for (uint64_t seed = 0; seed < MUTANTS * COUNT(idioms); seed++) {
        Function *both[2];
        arena_reset(arena);
        for (int i = 0; i < 2; i++) {
            both[i] = parse_idiom(arena, idioms[seed / MUTANTS].body);
            for (uint64_t round = 0; round <= seed % 2; round++)
                mutate(both[i], seed * 2 + round);
        }
        raise_all(arena, both[1]);
        assert_same_values(both[0], both[1], seed);
    }
    lb_arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_idiom_is_raised),
        cmocka_unit_test(near_misses_keep_their_values),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
