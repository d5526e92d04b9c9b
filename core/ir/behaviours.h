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
