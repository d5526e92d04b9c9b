/* Facts about a compiler that a target's file can state: BEHAVIOUR(ID, name, why). Each is one fact,
 * and the comment above it is C that shows it. */

/* `void f(void) { g(); }` ends `pop {r0}; bx r0`, and `int f(void) { return g(); }` uses r1. */
BEHAVIOUR(EPILOGUE_SHOWS_VOID, "epilogue-shows-void",
          "the return address is popped into the lowest register that holds no result")
/* `void f(u8 a) { g(a); }` starts `lsl r0, #24; lsr r0, #24`. */
BEHAVIOUR(EXTENDS_PARAMETERS, "extends-parameters", "a function extends its own narrow parameters on entry")
/* `u8 g(void); ... h(g());` is `bl g; lsl r0, #24; lsr r0, #24; bl h`. */
BEHAVIOUR(EXTENDS_RESULTS, "extends-results", "a caller extends a narrow result itself")
/* `p->x = p->y + 1; f(q->x);` loads q->x only after the store. */
BEHAVIOUR(NEVER_SCHEDULES, "never-schedules",
          "instructions stand in the order in which the source evaluates them")
/* `a + (b + c)` adds b and c first, and `(a + b) + c` adds a and b first. */
BEHAVIOUR(KEEPS_EXPRESSIONS, "keeps-expressions",
          "an expression is compiled as it was written, not rebuilt from its value")
/* `p->a[i]` adds a's offset to p and then the index; `q[i + 2]` leaves the 8 to the load. */
BEHAVIOUR(KEEPS_ADDRESS_SUMS, "keeps-address-sums",
          "the parts of an address are added in the order that its members and subscripts give")
/* `for (i = 0; i < n; i++) f(i);` ends in `blt`, not in `bne`. */
BEHAVIOUR(KEEPS_LOOP_TESTS, "keeps-loop-tests",
          "a loop keeps the counter and the relation that its test was written with")
/* `for (i = 0; i < 8; i++) p[i] = 0;` starts at p + 28. */
BEHAVIOUR(REVERSES_FILLS, "reverses-fills", "a loop that only fills an array runs from the last element down")
/* `f(b, a, 0x1234)` loads 0x1234 before a is in r1. */
BEHAVIOUR(DEAR_ARGUMENTS_FIRST, "dear-arguments-first",
          "a large constant argument is loaded before the other arguments are moved into place")
/* `k = 3; while (f()); return k | 8;` computes 3 | 8 at run time. */
BEHAVIOUR(FOLDS_WITHIN_BLOCKS, "folds-within-blocks", "a constant in a variable is not followed past a join")
/* `r = 0; if (c) { f(); r = 2; } return r;` keeps r in r1, and ends `add r0, r1, #0`. */
BEHAVIOUR(COPIES_RESULT_VARIABLE, "copies-result-variable",
          "each return sets the result register itself, but a result variable is copied there")
/* With `u8 low : 2`, `p->low = 0;` masks by -4, where `p->byte &= ~3;` masks by 252. */
BEHAVIOUR(WIDE_BITFIELD_MASKS, "wide-bitfield-masks",
          "the mask that clears a bitfield is a whole word, however narrow the store")
/* `g = a * a + 1;` loads g's address before it multiplies. */
BEHAVIOUR(DESTINATION_FIRST, "destination-first",
          "the address that an assignment stores to is computed before its value")
/* `*a = *b;` loads both words, into neighbouring registers, before it stores either. */
BEHAVIOUR(COPIES_PAIRS_WHOLE, "copies-pairs-whole", "a struct of two words is copied as one 64-bit value")
/* With `u32 low : 2, flag : 1`, `if (p->flag == 1)` is `lsl r0, #29; cmp r0, #0; bge`. */
BEHAVIOUR(TESTS_FLAG_BY_SIGN, "tests-flag-by-sign",
          "a one-bit field that is compared with 1 is tested in the sign bit")
/* With `short *p`, `*p += a * 3;` multiplies before it loads. */
BEHAVIOUR(NARROW_UPDATES_RIGHT_FIRST, "narrow-updates-right-first",
          "a compound assignment to a narrow place in memory evaluates its right side first")
/* `if ((a & 1) && (a & 4))` compares a & 5 with 5; `if (a & 1) if (a & 4)` tests twice. */
BEHAVIOUR(FOLDS_PAIRED_TESTS, "folds-paired-tests",
          "two tests of one place become one if && or || joins them, but not in nested ifs")
/* `p->byte = -2;` is `mov r1, #254`, and `bytes[26] = -2;` negates 2. */
BEHAVIOUR(MEMBERS_DIFFER, "members-differ-from-elements",
          "a member and an element at the same address do not get the same code")
/* `p->x += f();` loads p->x after the call. */
BEHAVIOUR(CALLS_FIRST, "calls-first", "a call is made before the rest of its expression reads memory")
/* `if (c) f(); else g();` is `beq; bl f; b; bl g`. */
BEHAVIOUR(BLOCKS_IN_ORDER, "blocks-in-source-order",
          "blocks stand in source order, so the arm that is fallen into was written first")
/* `if (a == 1) f(); else if (a == 2) g();` puts each call straight after its test. */
BEHAVIOUR(KEEPS_IF_CHAINS, "keeps-if-chains",
          "only a switch gives a tree of comparisons, which are made in its operand's type")
/* `for (;;) { f(); if (g()) break; h(); }` lays out h first, and starts by jumping over it. */
BEHAVIOUR(ROTATES_TO_LAST_BREAK, "rotates-to-last-break",
          "a loop's opening statements move to its bottom, up to the last early break")
/* `int a[3], b[3]; f(b, a);` has a at sp and b at sp + 12. */
BEHAVIOUR(OBJECTS_ASCEND, "objects-ascend",
          "of two stack objects, the one declared first has the lower address")
/* With `int a[3], v;` and v spilled, a is at sp and v at sp + 12, whichever is declared first. */
BEHAVIOUR(SPILLS_ABOVE_OBJECTS, "spills-above-objects",
          "stack objects start at the bottom of the frame, under every spill slot")
/* `int a[3], b[3]; ... b[i - 1]` subtracts from i, and forms no address inside a. */
BEHAVIOUR(ADDRESSES_STAY_INSIDE, "addresses-stay-inside",
          "an index is added to an address in the stack object that it is for")
/* `void f(int a, long long b)` gets b in r1 and r2. */
BEHAVIOUR(PACKS_PAIRS, "packs-pairs", "a 64-bit argument may start at an odd argument word")
/* `float f(float a) { return a; }` gets and returns a in the first integer register. */
BEHAVIOUR(SOFT_FLOAT, "soft-float", "floats are passed and returned as integers of their size are")
/* `void f(int a, float b)` gets b in a1. */
BEHAVIOUR(LATE_FLOATS_IN_WORDS, "late-floats-in-words",
          "a float argument travels in words, unless it is the first or follows only one other float")
/* `double f(void) { return 1; }` has 0x3ff00000 in r0, and a long long has its low word there. */
BEHAVIOUR(DOUBLE_HIGH_WORD_FIRST, "double-high-word-first",
          "a double's words lie in the opposite order to a 64-bit integer's")
/* `return a % b;` is `divw; mullw; subf`. */
BEHAVIOUR(NO_REMAINDER, "no-remainder", "x % y is computed as x - x / y * y")
/* `sizeof(struct { char c; })` is 4. */
BEHAVIOUR(WORD_SIZED_STRUCTS, "word-sized-structs",
          "a struct is aligned to a word and is a whole number of words")
/* `sizeof(struct { char c; double d; })` is 12. */
BEHAVIOUR(ALIGNS_TO_WORDS, "aligns-to-words", "nothing is aligned to more than a word")
/* In `struct { u8 a : 6, b : 6; }`, b starts at bit 6. */
BEHAVIOUR(BITFIELDS_CROSS_UNITS, "bitfields-cross-units",
          "a bitfield follows the last, even across a unit of its type")
/* `return s.b;` with `struct { u8 a, b : 4; } s` loads a word; in a larger struct, a byte. */
BEHAVIOUR(SMALL_STRUCTS_IN_REGISTERS, "small-structs-in-registers",
          "a struct of one or two words is accessed as a whole")
/* `p->k = *q;` loads a byte of *q if k is `u16 k : 4`, and all of it if k is `u8 k : 4`. */
BEHAVIOUR(CONVERTS_TO_FIELD_TYPE, "converts-to-field-type",
          "a value is converted to a bitfield's declared type before it is stored there")
/* `struct { union { int a; short b; }; } s; ... s.a` compiles. */
BEHAVIOUR(ANONYMOUS_MEMBERS, "anonymous-members", "a struct or union inside another needs no name")
/* `struct __attribute__((packed)) S { char a[0]; };` does not compile. */
BEHAVIOUR(LACKS_GNU_EXTENSIONS, "lacks-gnu-extensions",
          "there are no attributes or empty arrays, and a pragma packs a struct")
/* With `volatile u16 a`, `p->a = 1;` is `ldrh; strh`. */
BEHAVIOUR(READS_VOLATILE_MEMBERS, "reads-volatile-members",
          "a store to a narrow volatile member reads it first")
/* `*a = *b;` is `lw; sw; lw; sw`. */
BEHAVIOUR(COPIES_IN_ORDER, "copies-in-order", "a struct assignment stores each word before it loads the next")
/* `*a = *b;` of 200 bytes branches back over a few loads and stores. */
BEHAVIOUR(COPIES_BY_LOOP, "copies-by-loop", "a large struct assignment is an unrolled loop")
/* `*a = *b;` of 200 bytes is `bl memcpy`. */
BEHAVIOUR(COPIES_BY_CALL, "copies-by-call", "a large struct assignment calls memcpy")
/* `s16 v = f(); g(); h(v);` keeps v with `lsl; lsr`, and passes it with `lsl; asr`. */
BEHAVIOUR(NARROW_LOCALS_UNSIGNED, "narrow-locals-unsigned",
          "a narrow local is held zero-extended, and a signed one is extended again at each use")
/* With `int a[1]`, `return p->a[i];` may ignore i. */
BEHAVIOUR(TRUSTS_ARRAY_BOUNDS, "trusts-array-bounds",
          "the optimiser assumes that an index stays inside its array's declared length")
/* `v = 5; if (f()) v = g();` sets v's register before it calls f. */
BEHAVIOUR(COPIES_IN_WRITE_ORDER, "copies-in-write-order",
          "the assignments that feed a join were written where the machine sets their registers")
/* `void f(int *p) { while (*p) g(p++); }` steps the register that p was first moved to. */
BEHAVIOUR(LOOP_INIT_COALESCING, "loop-init-coalescing",
          "a parameter that only starts a loop is the loop's variable")
/* `v = p->x; if (c) f(v);` loads ahead of the test. */
BEHAVIOUR(READS_STAY, "reads-stay-where-written",
          "a read or an address stays in the block where the source wrote it")
/* `p = &g; f(); *p = 1;` fetches g's address before the call; `f(); g = 1;` after it. */
BEHAVIOUR(CONSTANTS_ACROSS_CALL, "constants-live-across-call",
          "an address that is fetched ahead of a call and used after it was held in a local")
/* `v = a + b; while (f()); g(v);` adds before the loop. */
BEHAVIOUR(LIVE_ACROSS_LOOP, "values-live-across-loop",
          "a value that is carried over a loop or into another block was held in a local")
/* With `short *p`, `p[1] * p[0]` loads p[1] first. */
BEHAVIOUR(LOAD_PAIRS_IN_ORDER, "load-pairs-in-evaluation-order",
          "the operands of a commutative operation were written in the order in which they are computed")
/* With three shorts, `p->c = p->a + p->b;` loads b first. */
BEHAVIOUR(NARROW_SUMS_BACKWARDS, "narrow-sums-backwards",
          "a narrow sum of two narrow reads makes the second read first")
/* With `short *p`, `p[2] = 0x100;` builds the constant and copies it to another register; `q->x = 0x100;`
 * does not. */
BEHAVIOUR(COPIES_STORED_HALFWORDS, "copies-stored-halfwords",
          "a large constant is copied before it is stored through a bare pointer to a halfword")
/* `case 2: g(); break; case 1: f(); break;` puts the call of g first. */
BEHAVIOUR(SWITCH_ARMS_IN_LAYOUT_ORDER, "switch-arms-in-layout-order",
          "the arms of a switch stand in source order")
/* With an unsigned x and cases 0, 1 and 2, case 0 is reached by `cmp x, #1; blo`. */
BEHAVIOUR(SWITCH_BOUND_CASES, "switch-bound-cases",
          "a comparison tree jumps to a case on a relational test that leaves one value")
/* `v = 0; switch (x) ...` may set v between two of the comparisons. */
BEHAVIOUR(SWITCH_DISPATCH_HOIST, "switch-dispatch-hoist",
          "assignments among the tests of a comparison tree were written ahead of the switch")
/* With `int a, b;` both spilled, a is at sp and b at sp + 4. */
BEHAVIOUR(SPILL_SLOTS_ASCEND, "spill-slots-ascend",
          "of two spilled locals, the one declared first has the lower slot")
/* `if (c) v = 1; else v = 2;` is compiled as `v = 2; if (c) v = 1;`. */
BEHAVIOUR(HOISTS_SINGLE_SET_ARM, "hoists-single-set-arm",
          "if both arms only set one variable, one of them is moved above the test")
/* With `u8 a, b`, `a < b` is an unsigned comparison. */
BEHAVIOUR(SHORTENS_OPERATIONS, "shortens-operations",
          "a comparison, division or right shift of narrow operands is done in their own type")
/* `if (c) return 1; return 2;` has `mov r0, #2` first. */
BEHAVIOUR(SWAPS_FINAL_RETURNS, "swaps-final-returns",
          "of two returns that end a function, the second is laid out first")
/* `return x & 0xfff;` is `lsl #20; lsr #20`. */
BEHAVIOUR(MASKS_BECOME_SHIFTS, "masks-become-shifts", "a mask of low or high bits becomes a pair of shifts")
/* With `u8 a, b`, `p->a = 1; p->b = 2;` is one `strh`. */
BEHAVIOUR(MERGES_STORES, "merges-stores", "constants that are stored side by side become one wider store")
/* `x > 9 ? 9 : x` does not get the code of `if (x > 9) x = 9;`. */
BEHAVIOUR(HAS_MIN_MAX, "has-min-max", "a choice between a value and a constant bound is one operation")
/* `v = a + b * 3;` has b * 3 in t6 and v in v0. */
BEHAVIOUR(EXPRESSION_REGISTERS, "expression-registers",
          "some registers hold only parts of expressions, and others only variables")
/* `int a[2], b[2]; f(a, b);` has a above b. */
BEHAVIOUR(OBJECTS_DESCEND, "objects-descend",
          "of two stack objects, the one declared first has the higher address")
/* `if (c) { f(); return; } g();` lays out the call of g first. */
BEHAVIOUR(EARLY_RETURNS_UNLIKELY, "early-returns-unlikely",
          "an arm that returns is taken to be rare, and is laid out last")
/* `a->x = 1; b->y = 2; return a->x;` returns 1 with no load. */
BEHAVIOUR(ALIASES_BY_TYPE, "aliases-by-type",
          "the optimiser assumes that members of different structs, or of different types, never overlap")
/* `*word = 1; *half = 2; return *word;` returns 1 with no load. */
BEHAVIOUR(ALIASES_BY_WIDTH, "aliases-by-width",
          "the optimiser assumes that a store never changes what a load of another type reads, bytes apart")
/* With `int a`, `return a + 1 > a;` returns 1. */
BEHAVIOUR(TRUSTS_NO_OVERFLOW, "trusts-no-overflow",
          "the optimiser assumes that signed arithmetic never overflows")
/* `for (i = 0; i < n; i++) p[i] = 0;` has several stores in its loop. */
BEHAVIOUR(UNROLLS_LOOPS, "unrolls-loops", "the body of a small loop is repeated, and the odd trips go first")
/* `for (i = 0; i < n; i++) p[i] = 0;` has a loop for n & 3 trips, and then one that tests p + i against p +
 * n. */
BEHAVIOUR(UNROLLS_TO_BOUND, "unrolls-to-bound",
          "an unrolled loop keeps its own bound, and the odd trips of an unknown count are a loop too")
/* `void f(); ... f(1);` has `crclr` before the call. */
BEHAVIOUR(MARKS_OPEN_CALLS, "marks-open-calls", "a call with no prototype takes an instruction more")
/* `int a; f(&a);` takes 16 bytes for a. */
BEHAVIOUR(ROUNDS_LOCALS, "rounds-locals",
          "the locals take a multiple of 16 bytes, and what is left under the saved registers is padding")
/* `if (c) { f(); h(); } else { g(); h(); }` has two calls of h. */
BEHAVIOUR(KEEPS_TAILS, "keeps-tails", "arms that end in the same statements are never merged")
/* `x >= 5 && x <= 7` is `sub x, #5; cmp x, #2; bhi`. */
BEHAVIOUR(MERGES_RANGES, "merges-ranges", "x >= a && x <= b becomes one unsigned comparison of x - a")
/* `if (c) f(); else g(); *p = 1;` may store in each arm. */
BEHAVIOUR(DUPLICATES_TAILS, "duplicates-tails", "a short join is copied into each arm that leads to it")
/* `int f(int a) { return a; }` is `str r0, [r7]; ldr r0, [r7]`. */
BEHAVIOUR(LOCALS_IN_FRAME, "locals-in-frame",
          "each local and parameter has a stack slot, unless it is declared register")
/* `a = 5; b = 5;` builds the 5 twice. */
BEHAVIOUR(STATEMENTS_SHARE_NOTHING, "statements-share-nothing",
          "no value stays in a register from one statement to the next, unless a variable holds it")
/* With `u8 *p`, `*p = x & 0xff;` masks x and then stores it. */
BEHAVIOUR(NEVER_COMBINES, "never-combines",
          "each operator and conversion has instructions of its own, needed or not")
/* `g = 2.0f * a;` multiplies 2.0f by a, and `g = a * 2.0f;` a by 2.0f. */
BEHAVIOUR(KEEPS_OPERAND_ORDER, "keeps-operand-order",
          "the operands of an instruction stand as the source has them")
/* `void f(void) { int a; g(&a); }` has ra at 20(sp) and a at 28(sp). */
BEHAVIOUR(SAVES_UNDER_LOCALS, "saves-under-locals", "the saved registers lie below the locals")
/* `a = g; b = g;` loads g twice. */
BEHAVIOUR(REPEATS_READS, "repeats-reads", "each statement reads from memory all that it names")
/* `if (c) return 1; else g();` has two jumps in a row. */
BEHAVIOUR(KEEPS_JUMPS, "keeps-jumps",
          "each jump that a statement implies is there, even if it is dead or goes to another jump")
/* `void f(void) { g(); }` has `b` to the instruction after it. */
BEHAVIOUR(JUMPS_TO_EPILOGUE, "jumps-to-epilogue", "a function's closing brace is compiled as a return")
/* `while (g) f();` has one test. */
BEHAVIOUR(NEVER_GUARDS_LOOPS, "never-guards-loops", "a loop's test is never repeated ahead of the loop")
/* `p->byte = x` is `ldrb; movs r3, #0; ands; orrs; strb`. */
BEHAVIOUR(MASKS_MEMBER_STORES, "masks-member-stores",
          "a store to a narrow member or array element reads it first, and masks all of it away")
/* `if (c) f(g); else h(g); return g;` loads g's address in each arm, and not again after them. */
BEHAVIOUR(SHARES_ACROSS_JOINS, "shares-across-joins",
          "a value that the arms of a branch compute is kept for use after they join")

/* `void *memcpy(void *, const void *, unsigned);` conflicts with the built-in function. */
BEHAVIOUR(LONG_SIZES, "long-sizes", "size_t is unsigned long")
/* `void f(int unused) {}` is `sw a0, 0(sp)`. */
BEHAVIOUR(HOMES_PARAMETERS, "homes-parameters",
          "an unused parameter, and every one of a variadic function, is stored in the caller's frame")
/* `x * 4` is `adds r2, r1, #0; lsls r1, r2, #2`. */
BEHAVIOUR(COPIES_BEFORE_SCALING, "copies-before-scaling",
          "x * 4 copies x before it shifts, and x << 2 does not")
/* `p[1]` is `adds r0, r1, #2; ldrh r1, [r0]`, and `p->second` is `ldrh r1, [r0, #2]`. */
BEHAVIOUR(ADDS_POINTER_STEPS, "adds-pointer-steps",
          "p[1] adds to the pointer, where a member at that offset is a displacement")
/* `g[1]` is `lui; addiu; lw 4(t6)`, and `g.second` is `lui; lw %lo(g+4)`. */
BEHAVIOUR(LOADS_ARRAY_ADDRESS, "loads-array-address",
          "a constant subscript is reached from the object's address in a register, and a member is not")
/* `int f(int a) { a++; return a; }` is `addiu a0, a0, 1; move v0, a0`. */
BEHAVIOUR(LEAVES_KEEP_PARAMETERS, "leaves-keep-parameters",
          "a function that makes no call leaves its parameters in their registers")
/* `g += f();` saves s0, and its frame has 8 bytes that nothing touches. */
BEHAVIOUR(TEMPORARIES_TAKE_SLOTS, "temporaries-take-slots",
          "a value that waits in a saved register has an unused slot under the locals")
/* `f(p, 0)` has `or a1, zero, zero`, and `f(p, 0.0f)` has `addiu a1, zero, 0`. */
BEHAVIOUR(MOVES_INTEGER_ZERO, "moves-integer-zero",
          "an integer 0 is a move from the zero register, and 0.0f in a word is an addition to it")
/* `(u8)f()` is `adds r1, r0, #0; lsls r0, r1, #24`; a u8 result has no move. */
BEHAVIOUR(COPIES_TO_CONVERT, "copies-to-convert", "a conversion to a narrow type starts with a move")
/* `if (p->a && p->b)` loads p once, and nested ifs load it twice. */
BEHAVIOUR(REUSES_WITHIN_STATEMENT, "reuses-within-statement",
          "what a statement has read or stored is not read again before the next statement")
/* `if (c) g = 1; else ...` has `b end; sw t6, g`. */
BEHAVIOUR(FILLS_FROM_STATEMENT, "fills-from-statement",
          "the jump over an else takes the last instruction of the statement before it into its delay slot")
/* `a + 3 + b` adds 3 to b first. */
BEHAVIOUR(MOVES_CONSTANT_TERMS, "moves-constant-terms",
          "(a + 3) + b is compiled as a + (b + 3), and the reverse")
/* `g++` loads the address of g three times, and `g += 1` twice. */
BEHAVIOUR(STEPS_TAKE_ADDRESS, "steps-take-address",
          "x++ works out the address of x once more than x += 1 does")
/* `g = a; return g;` has no load. */
BEHAVIOUR(REUSES_MEMORY, "reuses-memory",
          "a place that was just read or written is not read again, unless it is volatile")

/* With no `__builtin_va_start`, `void f(int n, ...) { g(&n + 1); }` saves no register. */
BEHAVIOUR(BUILTIN_VA_LIST, "builtin-va-list", "va_list and va_start are built in")
/* `va_list list = 0;` does not compile. */
BEHAVIOUR(WRAPS_VA_LIST, "wraps-va-list", "a va_list is a struct that holds the pointer")

/* In `int f(struct S s) { return s.a; }` the first register holds &s. */
BEHAVIOUR(STRUCTS_BY_ADDRESS, "structs-by-address", "a struct argument travels as the address of a copy")
/* `void f(int x) { n = 1; g(x); }` stores through r1 and r2, and with `g()` through r0 and r1. */
BEHAVIOUR(SCRATCH_ASCENDS, "scratch-ascends", "a value goes to the lowest register that is free")
/* `g(*p)` is `lw a1, 4(a0); sw a1, 4(sp)`. */
BEHAVIOUR(HOMES_STRUCT_ARGUMENTS, "homes-struct-arguments",
          "a struct argument is copied to the stack, even the words of it that travel in registers")
/* `struct S s; s.a = 1; s.b = 2; return s;` stores through the first register, and has no frame. */
BEHAVIOUR(BUILDS_RESULT_IN_PLACE, "builds-result-in-place",
          "a local struct that is returned is built where the caller wants it")
/* `struct { int a, b; } f(void)` leaves a in r3 and b in r4. */
BEHAVIOUR(RETURNS_PAIRS_IN_REGISTERS, "returns-pairs-in-registers",
          "a struct of two words is returned as a 64-bit integer is")
/* `float t = a * b; return t + c;` is one `fmadds`. */
BEHAVIOUR(FUSES_PRODUCTS, "fuses-products",
          "a float product that is only added to something is not rounded first, even across statements")
/* `(float)u` is `cvt.s.w`, and then 4294967296.0f is added if u has its top bit set. */
BEHAVIOUR(ROUNDS_UNSIGNED_TWICE, "rounds-unsigned-twice",
          "a large unsigned word is rounded twice on its way to a float")
/* `sqrtf(x)` is `sqrt.s f0, f12; c.eq.s f0, f0`, and a call of sqrtf if that fails. */
BEHAVIOUR(CHECKS_ROOTS, "checks-roots", "a square root is an instruction, with a call for what is no number")
/* `void f(void) { int unused[4]; }` is `addiu sp, sp, -16; addiu sp, sp, 16`. */
BEHAVIOUR(KEEPS_UNUSED_ARRAYS, "keeps-unused-arrays",
          "an array that nothing uses still has room under the saved registers")
/* With `u8 f(void)`, `if (f())` is `andi v0, 0xff; beqz`. With `s8 f(void)` it is `sll v0, 24; beqz`. */
BEHAVIOUR(MASKS_UNSIGNED, "masks-unsigned", "only a signed narrow value is shifted up to be tested")
/* `void f(int n, ...) {}` stores a0 as well as a1 to a3. */
BEHAVIOUR(HOMES_LAST_NAMED, "homes-last-named",
          "a variadic function stores its last named parameter with the others")
/* `p->x = 0.0f;` is `sw zero`, and `p->x = p->y = 0.0f;` is `mtc1 zero, f0; swc1; swc1`. */
BEHAVIOUR(STORES_FLOAT_ZERO_AS_WORD, "stores-float-zero-as-word",
          "only a chain of assignments puts 0.0f in a register to store it")
/* With a volatile `*p`, `*p; x = 1;` loads into r0 and has the 1 in r1. */
BEHAVIOUR(HOLDS_IDLE_READS, "holds-idle-reads",
          "the register of a read that nothing uses is not free for the next instruction")
/* `f(p->x)` is `ldr r1, [r0]; adds r0, r1, #0`. */
BEHAVIOUR(COPIES_FIRST_ARGUMENT, "copies-first-argument",
          "a first argument that is read through a pointer is loaded elsewhere and then moved")
/* With `short *p`, `*p &= 3;` is `lh`, and with `unsigned short *p` it is `lhu`. */
BEHAVIOUR(LOADS_DECLARED_SIGN, "loads-declared-sign",
          "a narrow place is loaded with its own sign, even where that does not matter")
/* `if (x % 2 != 0)` is `andi; beqz`, and `if (x % 2)` works out the signed remainder. */
BEHAVIOUR(MASKS_COMPARED_REMAINDERS, "masks-compared-remainders",
          "a remainder by a power of two becomes a mask only where it is compared with 0")
/* A switch with the cases 1 to 9, 500 and 900 tests for the last two, and has a table for the rest. */
BEHAVIOUR(MIXES_TABLES, "mixes-tables", "a switch may have jump tables among its comparisons")
/* In `switch (n) { case 0: ... case 1: ... case 2: ... }`, an unsigned `n < 1` is `beqz`. */
BEHAVIOUR(TESTS_ZERO_FOR_BELOW_ONE, "tests-zero-for-below-one",
          "an unsigned comparison with 1 becomes a test for 0")
/* `switch (n)` is `ldr r3, [r7]; cmp r3, #5; beq ...; ldr r3, [r7]; cmp r3, #2`. */
BEHAVIOUR(DISPATCH_REREADS, "dispatch-rereads", "each test of a switch reads its variable again")
/* `int f(int a, int b) { return a + b * 4; }` is `add r0, r0, r1, lsl #2`. */
BEHAVIOUR(ARM_MODE, "arm-mode", "the code is in ARM mode, not Thumb")

/* `x / 4.0f` multiplies by 0.25f, and `x / 4` divides. */
BEHAVIOUR(INVERTS_FLOAT_DIVISORS, "inverts-float-divisors",
          "only a power of two that was written as an integer is divided by")
/* `if (x & 0x40000000)` is `sll t6, x, 1; bgez t6`. */
BEHAVIOUR(TESTS_BITS_BY_SIGN, "tests-bits-by-sign", "a bit of the upper half is shifted up to be tested")
/* With `int g`, `(u8)g` is `lbu`, and `g & 0xff` is `lw; andi`. */
BEHAVIOUR(NARROWS_CAST_READS, "narrows-cast-reads",
          "a cast of a place loads only its low bytes, and a mask loads them all")
/* `if (c) g = 1; else g = 2;` has two `jr ra`, if that is all that the function does. */
BEHAVIOUR(COPIES_BARE_RETURN, "copies-bare-return",
          "a jump to an epilogue of one instruction is replaced by that epilogue")
/* `if (c) v = f(); else v = 0;` sets v ahead of the test, and still has a jump after the call. */
BEHAVIOUR(KEEPS_ELSE_JUMPS, "keeps-else-jumps",
          "the jump over an else stays, even if all of the else was moved away")
/* `g = 1; f(p->x);` may load p->x first, and `o->x = 1; o->y = 2;` loads the global o once. */
BEHAVIOUR(MEMBERS_MISS_SCALARS, "members-miss-scalars",
          "the optimiser assumes that no member wider than a byte is a scalar global")
/* With `extern const int k;`, `f(k); f(k);` loads k once. */
BEHAVIOUR(KEEPS_CONST_READS, "keeps-const-reads",
          "no store or call makes the optimiser read a const global again")

/* `int a, b, c; g(&c);` passes an address 12 bytes under the top of the frame. */
BEHAVIOUR(RESERVES_SLOTS, "reserves-slots",
          "every local has a place in the frame, in order, even if it stays in a register")
/* `p[0] = 1; p[1] = 2;` stores to p[1] first if the two share a line. */
BEHAVIOUR(SCHEDULES_BY_LINE, "schedules-by-line",
          "instructions keep their order only if they come from different lines")
/* `g->a + g->b` loads g once, into a register that a local could have had. */
BEHAVIOUR(SHARES_READS, "shares-reads",
          "a read or an integer expression that is written several times is kept as a variable would be")
