/* The IR as text, which parse.c reads back: docs/ir.md has the form. Values and blocks are numbered
 * in order. Broken IR prints too, since that is when it is most wanted. */
#include "ir/query.h"

#include <inttypes.h>

typedef struct {
    Text text;
    int *values, *blocks; /* by id: the number plus one, or 0 for what the function does not hold */
    int *symbols;         /* by id: the number among the unnamed ones */
    bool with_places;
} Printer;

static void number_everything(Printer *printer, const Function *function) {
    int values = 0, blocks = 0, unnamed = 0;
    EACH (i, function->symbols)
        printer->symbols[i] = function->symbols.items[i]->name ? 0 : unnamed++;
    EACH_BLOCK (block, function) {
        printer->blocks[block->id] = ++blocks;
        EACH_VALUE (value, block)
            if (value->cls != CLASS_NONE || value->op == OP_PARAM)
                printer->values[value->id] = ++values;
    }
}

static void print_name(Printer *printer, const Value *value) {
    if (!value)
        text_add(&printer->text, "%null");
    else if (printer->values[value->id])
        text_format(&printer->text, "%%%d", printer->values[value->id] - 1);
    else
        text_format(&printer->text, "%%removed_%s_%d", op_info[value->op].text, value->id);
}

static void print_operands(Printer *printer, const Values *operands) {
    EACH (i, *operands) {
        text_add(&printer->text, i ? ", " : "");
        print_name(printer, operands->items[i] ? ir_resolve(operands->items[i]) : NULL);
    }
}

static void print_result(Printer *printer, const Value *value) {
    print_name(printer, value);
    if (value->cls != CLASS_I32)
        text_format(&printer->text, ":%s", class_name(value->cls));
}

static void print_symbol(Printer *printer, const Symbol *symbol) {
    if (symbol->name)
        text_format(&printer->text, " $%s", symbol->name);
    else
        text_format(&printer->text, " $%d", printer->symbols[symbol->id]);
}

static void print_width(Printer *printer, const Value *value) {
    if (value->width && value->width != ir_natural_width(value))
        text_format(&printer->text, ".%c%d", value->is_signed ? 's' : 'u', value->width * 8);
    else if (value->is_signed)
        text_add(&printer->text, ".s");
}

static void print_immediate(Printer *printer, const Value *value) {
    bool is_bits = class_is_float(value->cls) ? value->imm >= 0 : value->imm > 0xffff;
    if (value->op == OP_CONST && is_bits)
        text_format(&printer->text, " 0x%" PRIx64, (uint64_t)value->imm);
    else if (value->op == OP_CONST)
        text_format(&printer->text, " %" PRId64, value->imm);
    else if (value->imm)
        text_format(&printer->text, " %+" PRId64, value->imm);
}

static void print_attributes(Printer *printer, const Value *value) {
    print_immediate(printer, value);
    if (value->bit_size || value->bit_offset)
        text_format(&printer->text, " bits %d %d", value->bit_offset, value->bit_size);
    if (value->is_volatile)
        text_add(&printer->text, " volatile");
    if (!printer->with_places)
        return;
    if (value->op != OP_PARAM || value->at != value->block->at)
        text_format(&printer->text, " @%x", value->at);
    if (value->home >= HOME_STACK)
        text_format(&printer->text, " stack%d", value->home - HOME_STACK);
    else if (value->home != HOME_NONE)
        text_format(&printer->text, " r%d", value->home);
}

static void print_edge(Printer *printer, const Edge *edge) {
    text_format(&printer->text, "b%d", printer->blocks[edge->to->id] - 1);
    if (edge->args.count) {
        text_add(&printer->text, "(");
        print_operands(printer, &edge->args);
        text_add(&printer->text, ")");
    }
    EACH (i, edge->cases)
        text_format(&printer->text, i ? " %d" : " case %d", edge->cases.items[i]);
    if (edge->is_default)
        text_add(&printer->text, " default");
}

static void print_operation(Printer *printer, const Value *value) {
    text_add(&printer->text, "  ");
    if (value->cls != CLASS_NONE) {
        print_result(printer, value);
        text_add(&printer->text, " = ");
    }
    text_add(&printer->text, op_info[value->op].text);
    print_width(printer, value);
    if (value->symbol)
        print_symbol(printer, value->symbol);
    if (value->object)
        text_format(&printer->text, " #%d", value->object->id);
    text_add(&printer->text, value->args.count ? " " : "");
    print_operands(printer, &value->args);
    print_attributes(printer, value);
    for (int i = 0; !value->next && i < value->block->edges.count; i++) {
        text_add(&printer->text, i ? ", " : " -> ");
        print_edge(printer, &value->block->edges.items[i]);
    }
    text_add(&printer->text, "\n");
}

static void print_block(Printer *printer, const Block *block) {
    text_format(&printer->text, "b%d", printer->blocks[block->id] - 1);
    if (printer->with_places)
        text_format(&printer->text, " @%x", block->at);
    EACH (i, block->params) {
        text_add(&printer->text, i ? ", " : printer->with_places ? " (" : "(");
        print_result(printer, block->params.items[i]);
        print_width(printer, block->params.items[i]);
        if (block->params.items[i]->object)
            text_format(&printer->text, " #%d", block->params.items[i]->object->id);
        print_attributes(printer, block->params.items[i]);
    }
    text_add(&printer->text, block->params.count ? "):\n" : ":\n");
    EACH_OP (value, block)
        print_operation(printer, value);
}

/* A plain name needs no line: its first use declares it. */
static void declare_symbol(Printer *printer, const Symbol *symbol) {
    if (symbol->name && !symbol->is_code && !symbol->size && !symbol->data)
        return;
    text_add(&printer->text, "declare");
    print_symbol(printer, symbol);
    text_add(&printer->text, symbol->is_code ? " code" : "");
    if (symbol->data) {
        text_add(&printer->text, " bytes ");
        for (uint32_t i = 0; i < symbol->size; i++)
            text_format(&printer->text, "%02x", symbol->data[i]);
    } else if (symbol->size) {
        text_format(&printer->text, " size %u", symbol->size);
    }
    text_add(&printer->text, "\n");
}

static const char *print_function(const Function *function, bool with_places) {
    Arena *arena = function->arena;
    Printer printer = {.text = {.arena = arena},
                       .values = NEW_ARRAY(arena, int, function->value_count),
                       .blocks = NEW_ARRAY(arena, int, function->block_count),
                       .symbols = NEW_ARRAY(arena, int, function->symbols.count),
                       .with_places = with_places};
    number_everything(&printer, function);
    text_format(&printer.text, "function %s", function->name);
    if (function->returns != CLASS_NONE)
        text_format(&printer.text, " -> %s", class_name(function->returns));
    text_add(&printer.text, function->big_endian ? " big_endian\n" : "\n");
    EACH (i, function->symbols)
        declare_symbol(&printer, function->symbols.items[i]);
    EACH (i, function->objects) {
        const FrameObject *object = function->objects.items[i];
        text_format(&printer.text, "object #%d offset %d size %u%s", object->id, object->offset, object->size,
                    object->is_private   ? " private"
                    : object->is_va_list ? " va_list"
                                         : "");
        if (object->initial) {
            text_add(&printer.text, " initial");
            print_symbol(&printer, object->initial);
        }
        text_add(&printer.text, "\n");
    }
    EACH_BLOCK (block, function)
        print_block(&printer, block);
    return text_string(&printer.text);
}

const char *class_name(Class cls) {
    static const char *const names[] = {"none", "i32", "i64", "f32", "f64"};
    return names[cls];
}

uint32_t ir_natural_width(const Value *value) {
    if (value->op == OP_STORE && value->args.count == 2 && value->args.items[1])
        return class_size(value->args.items[1]->cls);
    return value->op == OP_LOAD ? class_size(value->cls) : 0;
}

const char *ir_print(const Function *function) {
    return print_function(function, true);
}

const char *ir_print_plain(const Function *function) {
    return print_function(function, false);
}
