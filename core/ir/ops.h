/* The opcode table: OP(NAME, text, operands or -1 for any number, flags, C operator).
 *
 * An operation works in the class of its operands. Integers wrap. A shift count is less than the
 * width; a lifter relies on that only where the compiler did. */

/* Leaves */
OP(PARAM, "param", 0, 0, NULL)      /* of a block; the entry block's are the function's, in C order */
OP(CONST, "const", 0, LEAF, NULL)   /* imm: sign-extended from an i32, the bit pattern of a float */
OP(UNDEF, "undef", 0, LEAF, NULL)   /* storage that nothing wrote */
OP(SYMBOL, "symbol", 0, LEAF, NULL) /* the address of symbol, plus imm */
OP(FRAME, "frame", 0, LEAF, NULL)   /* the address of the stack object `object`, plus imm */

OP(COPY, "copy", 1, 0, NULL) /* a register move, a spill or a reload: it marks an assignment */

/* Arithmetic; add, sub, mul, div and neg take floats too */
OP(ADD, "add", 2, COMMUTES, "+")
OP(SUB, "sub", 2, 0, "-")
OP(MUL, "mul", 2, COMMUTES, "*")
OP(DIV, "div", 2, SIGNED | TRAPS, "/")
OP(DIVU, "divu", 2, UNSIGNED | TRAPS, "/")
OP(REM, "rem", 2, SIGNED | TRAPS, "%")
OP(REMU, "remu", 2, UNSIGNED | TRAPS, "%")
OP(AND, "and", 2, COMMUTES, "&")
OP(OR, "or", 2, COMMUTES, "|")
OP(XOR, "xor", 2, COMMUTES, "^")
OP(SHL, "shl", 2, 0, "<<") /* the count is an i32 */
OP(SHR, "shr", 2, UNSIGNED, ">>")
OP(SAR, "sar", 2, SIGNED, ">>")
OP(NEG, "neg", 1, 0, "-")
OP(NOT, "not", 1, 0, "~")
OP(MULH, "mulh", 2, COMMUTES | SIGNED, NULL) /* the high word of the 64-bit product */
OP(MULHU, "mulhu", 2, COMMUTES | UNSIGNED, NULL)
OP(ZEXT, "zext", 1, 0, NULL) /* of the low `width` bytes of an i32; width 4 gives an i64 */
OP(SEXT, "sext", 1, 0, NULL)
OP(SQRT, "sqrt", 1, 0, NULL) /* these two of a float, where an instruction does it */
OP(ABS, "abs", 1, 0, NULL)
OP(SELECT, "select", 3, 0, NULL) /* first ? second : third */

/* Comparisons give an i32, 0 or 1. On floats they are C's: only ne holds for a NaN */
OP(EQ, "eq", 2, COMPARES | COMMUTES, "==")
OP(NE, "ne", 2, COMPARES | COMMUTES, "!=")
OP(LT, "lt", 2, COMPARES | SIGNED, "<")
OP(GE, "ge", 2, COMPARES | SIGNED, ">=")
OP(GT, "gt", 2, COMPARES | SIGNED, ">")
OP(LE, "le", 2, COMPARES | SIGNED, "<=")
OP(LTU, "ltu", 2, COMPARES | UNSIGNED, "<")
OP(GEU, "geu", 2, COMPARES | UNSIGNED, ">=")
OP(GTU, "gtu", 2, COMPARES | UNSIGNED, ">")
OP(LEU, "leu", 2, COMPARES | UNSIGNED, "<=")

/* Between classes */
OP(PAIR, "pair", 2, 0, NULL) /* low word, high word: an i64 */
OP(LOW, "low", 1, 0, NULL)
OP(HIGH, "high", 1, 0, NULL)
OP(BITCAST, "bitcast", 1, 0, NULL) /* i32 and f32, or i64 and f64 */
OP(CONVERT, "convert", 1, 0, NULL) /* by value; is_signed describes the integer side */

/* Memory. The address is the first operand plus imm; `width` bytes, extended by is_signed */
OP(LOAD, "load", 1, READS, NULL)
OP(STORE, "store", 2, WRITES, NULL) /* address, value */
/* Destination, source: imm bytes, aligned to `width`. A struct assignment. */
OP(MOVE, "move", 2, READS | WRITES, NULL)
/* The struct of imm bytes at an address, aligned to `width`. A record is an operand of the call or the return
 * that it stands before. A result is a call's first argument, and receives what the callee returns. */
OP(RECORD, "record", 1, READS, NULL)
OP(RESULT, "result", 1, 0, NULL)
/* Of symbol; with none, of the first operand. Where `...` or no prototype takes the arguments from some point
 * on, imm is one more than the count of those before it. */
OP(CALL, "call", -1, READS | WRITES, NULL)

/* Terminators */
OP(JUMP, "jump", 0, ENDS, NULL)
OP(BRANCH, "branch", 1, ENDS, NULL) /* edge 0, the machine's taken one, if the operand is not 0 */
/* Each edge lists its cases. As lifted, a table's index counts from 0 behind the machine's own
 * bound check, and there is no default edge. */
OP(SWITCH, "switch", 1, ENDS, NULL)
OP(RETURN, "return", -1, ENDS, NULL)
OP(UNREACHABLE, "unreachable", 0, ENDS, NULL) /* after a call that does not return */
