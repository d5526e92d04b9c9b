/* What a loaded function holds. */
#include "object/format.h"

uint32_t function_read(const LbFunction *function, uint32_t offset, int size) {
    return read_unsigned(function->bytes + offset, size, function->big_endian);
}

const Ref *function_ref_at(const LbFunction *function, uint32_t offset) {
    return ITEM_AT(function->refs, offset);
}

int function_row_at(const LbFunction *function, uint32_t offset) {
    return offset < function->size ? FIRST_AFTER(function->insns, offset) - 1 : -1;
}

void describe_encoding(const Encoding *table, Insn *insn) {
    const Encoding *line = table;
    while ((insn->bits & line->mask) != line->value)
        line++;
    insn->opcode = (line->opcode | (insn->bits & line->opcode_bits)) + 1;
    insn->register_bits = line->register_bits;
    insn->immediate_bits = line->immediate_bits;
}

size_t lb_function_callees(LbArena *arena, const LbFunction *function, const char *const **names) {
    VEC(const char *) callees = {0};
    EACH (i, function->refs)
        if (function->refs.items[i].kind == REF_SYMBOL && function->refs.items[i].part == LB_PART_CALL)
            PUSH(arena, callees, function->refs.items[i].name);
    *names = callees.items;
    return (size_t)callees.count;
}

uint32_t lb_function_bytes(const LbFunction *function) {
    return function->size;
}

uint32_t lb_function_insns(const LbFunction *function) {
    uint32_t count = 0;
    EACH (i, function->insns)
        count += !function->insns.items[i].is_data;
    return count;
}

const char *lb_function_c_name(const LbFunction *function) {
    return function->c_name;
}
