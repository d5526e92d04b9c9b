/* Facts about a compiler that a target's file can state: BEHAVIOUR(ID, name, why). */

BEHAVIOUR(EPILOGUE_SHOWS_VOID, "epilogue-shows-void",
          "the return address is popped into the lowest register that holds no result")
BEHAVIOUR(EXTENDS_PARAMETERS, "extends-parameters", "a function extends its own narrow parameters on entry")
BEHAVIOUR(EXTENDS_RESULTS, "extends-results", "a caller extends a narrow result itself")
BEHAVIOUR(EVALUATION_ORDER, "evaluation-order",
          "instructions stand in the order in which the source evaluates them")
BEHAVIOUR(BRANCH_SENSE, "branch-sense",
          "blocks stand in source order, so the arm that is fallen into was written first")
BEHAVIOUR(ORDERLY_FRAME, "orderly-frame",
          "stack objects lie in order under the spill slots, and no address points outside its object")
BEHAVIOUR(PACKS_PAIRS, "packs-pairs", "a 64-bit argument may start at an odd argument word")
BEHAVIOUR(SOFT_FLOAT, "soft-float", "floats are passed and returned as integers of their size are")
BEHAVIOUR(LATE_FLOATS_IN_WORDS, "late-floats-in-words",
          "a float argument travels in words, unless it is the first or follows only one other float")
BEHAVIOUR(DOUBLE_HIGH_WORD_FIRST, "double-high-word-first",
          "a double's words lie in the opposite order to a 64-bit integer's")
BEHAVIOUR(NO_REMAINDER, "no-remainder", "x % y is computed as x - x / y * y")
BEHAVIOUR(PADS_STRUCTS, "pads-structs", "every struct's size is a multiple of a word")
BEHAVIOUR(COPIES_IN_ORDER, "copies-in-order", "a struct assignment stores each word before it loads the next")
BEHAVIOUR(COPIES_BY_LOOP, "copies-by-loop", "a large struct assignment is an unrolled loop")
BEHAVIOUR(COPIES_BY_CALL, "copies-by-call", "a large struct assignment calls memcpy")
