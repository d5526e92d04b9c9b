/* Numbers by which two runs tell the stage at which they part. */
#include "ir/query.h"

uint64_t fingerprint_add(uint64_t print, uint64_t number) {
    print = (print ^ number) * 0x9e3779b97f4a7c15;
    return print ^ print >> 29;
}

uint64_t fingerprint_text(uint64_t print, const char *text) {
    for (; *text; text++)
        print = print * 33 + (uint8_t)*text;
    return print;
}

static uint64_t add_values(uint64_t print, const Values *values) {
    EACH (i, *values)
        print = print * 1000003 + (uint64_t)values->items[i]->position + 1;
    return print * 31;
}

/* By the operation's name and not its number, which the next build may shift. */
static uint64_t add_value(uint64_t print, const Value *value) {
    uint64_t own = fingerprint_text((uint64_t)value->imm, op_info[value->op].text);
    own = own * 131 + (uint64_t)(value->symbol   ? value->symbol->id + 1
                                 : value->object ? ~value->object->id
                                                 : 0);
    own = add_values((own * 257 + value->form) * 1000003 + (uint64_t)value->position, &value->args);
    uint64_t form = (uint64_t)value->at << 40 ^ (uint64_t)(uint16_t)value->home << 26 ^
                    (uint64_t)value->bit_offset << 19 ^ (uint64_t)value->bit_size << 12 ^
                    (uint64_t)value->width << 7 ^ (uint64_t)value->cls << 4 ^
                    (uint64_t)value->is_signed << 3 ^ (uint64_t)value->is_volatile << 2 ^
                    (value->replacement != NULL);
    return fingerprint_add(print + fingerprint_add(0, form), own);
}

uint64_t ir_fingerprint(const Function *function) {
    uint64_t print = function->returns;
    EACH_BLOCK (block, function) {
        print = fingerprint_add(print, (uint64_t)block->index);
        EACH_VALUE (value, block)
            print = add_value(print, value);
        EACH (i, block->edges) {
            const Edge *edge = &block->edges.items[i];
            print = fingerprint_add(add_values(print, &edge->args),
                                    (uint64_t)edge->to->index * 2 + edge->is_default);
            EACH (j, edge->cases)
                print = fingerprint_add(print, (uint64_t)edge->cases.items[j]);
        }
    }
    return print;
}
