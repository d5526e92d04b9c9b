/* Facts about a compiler that a target's file can state: BEHAVIOUR(ID, name, why). */

BEHAVIOUR(EPILOGUE_SHOWS_VOID, "epilogue-shows-void",
          "the return address is popped into the lowest register that holds no result")
BEHAVIOUR(EXTENDS_PARAMETERS, "extends-parameters", "a function extends its own narrow parameters on entry")
BEHAVIOUR(EXTENDS_RESULTS, "extends-results", "a caller extends a narrow result itself")
BEHAVIOUR(NEVER_SCHEDULES, "never-schedules",
          "instructions stand in the order in which the source evaluates them")
BEHAVIOUR(KEEPS_EXPRESSIONS, "keeps-expressions",
          "an expression is compiled as it was written, not rebuilt from its value")
BEHAVIOUR(KEEPS_ADDRESS_SUMS, "keeps-address-sums",
          "the parts of an address are added in the order that its members and subscripts give")
BEHAVIOUR(KEEPS_LOOP_TESTS, "keeps-loop-tests",
          "a loop keeps the counter and the relation that its test was written with")
BEHAVIOUR(REVERSES_FILLS, "reverses-fills", "a loop that only fills an array runs from the last element down")
BEHAVIOUR(DEAR_ARGUMENTS_FIRST, "dear-arguments-first",
          "a large constant argument is loaded before the other arguments are moved into place")
BEHAVIOUR(FOLDS_WITHIN_BLOCKS, "folds-within-blocks", "a constant in a variable is not followed past a join")
BEHAVIOUR(COPIES_RESULT_VARIABLE, "copies-result-variable",
          "each return sets the result register itself, but a result variable is copied there")
BEHAVIOUR(WIDE_BITFIELD_MASKS, "wide-bitfield-masks",
          "the mask that clears a bitfield is a whole word, however narrow the store")
BEHAVIOUR(DESTINATION_FIRST, "destination-first",
          "the address that an assignment stores to is computed before its value")
BEHAVIOUR(COPIES_PAIRS_WHOLE, "copies-pairs-whole", "a struct of two words is copied as one 64-bit value")
BEHAVIOUR(TESTS_FLAG_BY_SIGN, "tests-flag-by-sign",
          "a one-bit field is shifted into the sign only to be compared with 1")
BEHAVIOUR(NARROW_UPDATES_RIGHT_FIRST, "narrow-updates-right-first",
          "a compound assignment to a narrow place in memory evaluates its right side first")
BEHAVIOUR(FOLDS_PAIRED_TESTS, "folds-paired-tests",
          "two tests of one place become one if && or || joins them, but not in nested ifs")
BEHAVIOUR(MEMBERS_DIFFER, "members-differ-from-elements",
          "a member and an element at the same address do not get the same code")
BEHAVIOUR(CALLS_FIRST, "calls-first", "a call is made before the rest of its expression reads memory")
BEHAVIOUR(BLOCKS_IN_ORDER, "blocks-in-source-order",
          "blocks stand in source order, so the arm that is fallen into was written first")
BEHAVIOUR(KEEPS_IF_CHAINS, "keeps-if-chains",
          "only a switch gives a tree of comparisons, which are made in its operand's type")
BEHAVIOUR(ROTATES_TO_LAST_BREAK, "rotates-to-last-break",
          "a loop's opening statements move to its bottom, up to the last early break")
BEHAVIOUR(ORDERLY_FRAME, "orderly-frame",
          "stack objects lie in order under the spill slots, and no address points outside its object")
BEHAVIOUR(PACKS_PAIRS, "packs-pairs", "a 64-bit argument may start at an odd argument word")
BEHAVIOUR(SOFT_FLOAT, "soft-float", "floats are passed and returned as integers of their size are")
BEHAVIOUR(LATE_FLOATS_IN_WORDS, "late-floats-in-words",
          "a float argument travels in words, unless it is the first or follows only one other float")
BEHAVIOUR(DOUBLE_HIGH_WORD_FIRST, "double-high-word-first",
          "a double's words lie in the opposite order to a 64-bit integer's")
BEHAVIOUR(NO_REMAINDER, "no-remainder", "x % y is computed as x - x / y * y")
BEHAVIOUR(WORD_SIZED_STRUCTS, "word-sized-structs",
          "a struct is aligned to a word and is a whole number of words")
BEHAVIOUR(ALIGNS_TO_WORDS, "aligns-to-words", "nothing is aligned to more than a word")
BEHAVIOUR(BITFIELDS_CROSS_UNITS, "bitfields-cross-units",
          "a bitfield follows the last, even across a unit of its type")
BEHAVIOUR(SMALL_STRUCTS_IN_REGISTERS, "small-structs-in-registers",
          "a struct of one or two words is accessed as a whole")
BEHAVIOUR(CONVERTS_TO_FIELD_TYPE, "converts-to-field-type",
          "a value is converted to a bitfield's declared type before it is stored there")
BEHAVIOUR(ANONYMOUS_MEMBERS, "anonymous-members", "a struct or union inside another needs no name")
BEHAVIOUR(LACKS_GNU_EXTENSIONS, "lacks-gnu-extensions",
          "there are no attributes or empty arrays, and a pragma packs a struct")
BEHAVIOUR(READS_VOLATILE_MEMBERS, "reads-volatile-members",
          "a store to a narrow volatile member reads it first")
BEHAVIOUR(COPIES_IN_ORDER, "copies-in-order", "a struct assignment stores each word before it loads the next")
BEHAVIOUR(COPIES_BY_LOOP, "copies-by-loop", "a large struct assignment is an unrolled loop")
BEHAVIOUR(COPIES_BY_CALL, "copies-by-call", "a large struct assignment calls memcpy")
BEHAVIOUR(NARROW_LOCALS_UNSIGNED, "narrow-locals-unsigned",
          "a narrow local is held zero-extended, and a signed one is extended again at each use")
BEHAVIOUR(TRUSTS_ARRAY_BOUNDS, "trusts-array-bounds",
          "the optimiser assumes that an index stays inside its array's declared length")
BEHAVIOUR(COPIES_IN_WRITE_ORDER, "copies-in-write-order",
          "the assignments that feed a join were written where the machine sets their registers")
BEHAVIOUR(LOOP_INIT_COALESCING, "loop-init-coalescing",
          "a parameter that only starts a loop is the loop's variable")
BEHAVIOUR(READS_STAY, "reads-stay-where-written",
          "a read or an address stays in the block where the source wrote it")
BEHAVIOUR(CONSTANTS_ACROSS_CALL, "constants-live-across-call",
          "an address that is fetched ahead of a call and used after it was held in a local")
BEHAVIOUR(LIVE_ACROSS_LOOP, "values-live-across-loop",
          "a value that is carried over a loop or into another block was held in a local")
BEHAVIOUR(LOAD_PAIRS_IN_ORDER, "load-pairs-in-evaluation-order",
          "the operands of a commutative operation were written in the order in which they are computed")
BEHAVIOUR(SWITCH_ARMS_IN_LAYOUT_ORDER, "switch-arms-in-layout-order",
          "the arms of a switch stand in source order")
BEHAVIOUR(SWITCH_BOUND_CASES, "switch-bound-cases",
          "a comparison tree jumps to a case on a relational test that leaves one value")
BEHAVIOUR(SWITCH_DISPATCH_HOIST, "switch-dispatch-hoist",
          "assignments among the tests of a comparison tree were written ahead of the switch")
BEHAVIOUR(SPILL_SLOTS_ASCEND, "spill-slots-ascend",
          "of two spilled locals, the one declared first has the lower slot")
BEHAVIOUR(HOISTS_SINGLE_SET_ARM, "hoists-single-set-arm",
          "if both arms only set one variable, one of them is moved above the test")
BEHAVIOUR(SHORTENS_OPERATIONS, "shortens-operations",
          "a comparison, division or right shift of narrow operands is done in their own type")
BEHAVIOUR(SWAPS_FINAL_RETURNS, "swaps-final-returns",
          "of two returns that end a function, the second is laid out first")
BEHAVIOUR(MASKS_BECOME_SHIFTS, "masks-become-shifts", "a mask of low or high bits becomes a pair of shifts")
BEHAVIOUR(MERGES_STORES, "merges-stores", "constants that are stored side by side become one wider store")
BEHAVIOUR(HAS_MIN_MAX, "has-min-max", "a choice between a value and a constant bound is one operation")
BEHAVIOUR(EXPRESSION_REGISTERS, "expression-registers",
          "some registers hold only parts of expressions, and others only variables")
BEHAVIOUR(OBJECTS_DESCEND, "objects-descend",
          "of two stack objects, the one declared first has the higher address")
BEHAVIOUR(EARLY_RETURNS_UNLIKELY, "early-returns-unlikely",
          "an arm that returns is taken to be rare, and is laid out last")
BEHAVIOUR(ALIASES_BY_TYPE, "aliases-by-type",
          "the optimiser assumes that members of different structs, or of different types, never overlap")
BEHAVIOUR(ALIASES_BY_WIDTH, "aliases-by-width",
          "the optimiser assumes that a store never changes what a load of another type reads, bytes apart")
BEHAVIOUR(TRUSTS_NO_OVERFLOW, "trusts-no-overflow",
          "the optimiser assumes that signed arithmetic never overflows")
BEHAVIOUR(UNROLLS_LOOPS, "unrolls-loops", "the body of a small loop is repeated, and the odd trips go first")
BEHAVIOUR(MARKS_OPEN_CALLS, "marks-open-calls", "a call with no prototype takes an instruction more")
BEHAVIOUR(ROUNDS_LOCALS, "rounds-locals",
          "the locals take a multiple of 16 bytes, and what is left under the saved registers is padding")
BEHAVIOUR(KEEPS_TAILS, "keeps-tails", "arms that end in the same statements are never merged")
BEHAVIOUR(MERGES_RANGES, "merges-ranges", "x >= a && x <= b becomes one unsigned comparison of x - a")
BEHAVIOUR(DUPLICATES_TAILS, "duplicates-tails", "a short join is copied into each arm that leads to it")
BEHAVIOUR(LOCALS_IN_FRAME, "locals-in-frame",
          "each local and parameter has a stack slot, unless it is declared register")
BEHAVIOUR(SAVES_UNDER_LOCALS, "saves-under-locals", "the saved registers lie below the locals")
BEHAVIOUR(REPEATS_READS, "repeats-reads", "each statement reads from memory all that it names")
BEHAVIOUR(KEEPS_JUMPS, "keeps-jumps",
          "each jump that a statement implies is there, even if it is dead or goes to another jump")
BEHAVIOUR(JUMPS_TO_EPILOGUE, "jumps-to-epilogue", "a function's closing brace is compiled as a return")
BEHAVIOUR(NEVER_GUARDS_LOOPS, "never-guards-loops", "a loop's test is never repeated ahead of the loop")
BEHAVIOUR(MASKS_MEMBER_STORES, "masks-member-stores",
          "a store to a narrow member or array element reads it first, and masks all of it away")

/* `void *memcpy(void *, const void *, unsigned);` conflicts with the built-in function. */
BEHAVIOUR(LONG_SIZES, "long-sizes", "size_t is unsigned long")
/* `void f(int unused) {}` is `sw a0, 0(sp)`. */
BEHAVIOUR(HOMES_PARAMETERS, "homes-parameters",
          "an unused parameter, and every one of a variadic function, is stored in the caller's frame")
BEHAVIOUR(COPIES_BEFORE_SCALING, "copies-before-scaling",
          "x * 4 copies x before it shifts, and x << 2 does not")
BEHAVIOUR(ADDS_POINTER_STEPS, "adds-pointer-steps",
          "p[1] adds to the pointer, where a member at that offset is a displacement")
BEHAVIOUR(LOADS_ARRAY_ADDRESS, "loads-array-address",
          "a constant subscript is reached from the object's address in a register, and a member is not")
BEHAVIOUR(LEAVES_KEEP_PARAMETERS, "leaves-keep-parameters",
          "a function that makes no call leaves its parameters in their registers")
BEHAVIOUR(TEMPORARIES_TAKE_SLOTS, "temporaries-take-slots",
          "a value that waits in a saved register has an unused slot under the locals")
BEHAVIOUR(MOVES_INTEGER_ZERO, "moves-integer-zero",
          "an integer 0 is a move from the zero register, and 0.0f in a word is an addition to it")
BEHAVIOUR(COPIES_TO_CONVERT, "copies-to-convert", "a conversion to a narrow type starts with a move")
BEHAVIOUR(REUSES_WITHIN_STATEMENT, "reuses-within-statement",
          "what a statement has read or stored is not read again before the next statement")
BEHAVIOUR(FILLS_FROM_STATEMENT, "fills-from-statement",
          "the jump over an else takes the last instruction of the statement before it into its delay slot")
BEHAVIOUR(MOVES_CONSTANT_TERMS, "moves-constant-terms",
          "(a + 3) + b is compiled as a + (b + 3), and the reverse")
BEHAVIOUR(STEPS_TAKE_ADDRESS, "steps-take-address",
          "x++ works out the address of x once more than x += 1 does")
/* `g = a; return g;` has no load. */
BEHAVIOUR(REUSES_MEMORY, "reuses-memory",
          "a place that was just read or written is not read again, unless it is volatile")
