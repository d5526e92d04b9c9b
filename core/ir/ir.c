/* Making and changing the IR. */
#include "ir/ir.h"

const OpInfo op_info[OP_COUNT] = {
#define OP(name, text, operands, flags, c_operator) {text, operands, flags, c_operator},
#include "ir/ops.h"
#undef OP
};

Function *ir_function(Arena *arena, const char *name) {
    Function *function = NEW(arena, Function);
    function->arena = arena;
    function->name = name;
    return function;
}

Block *ir_block(Function *function, uint32_t at) {
    Block *block = NEW(function->arena, Block);
    block->id = function->block_count++;
    block->at = at;
    block->index = function->blocks.count;
    PUSH(function->arena, function->blocks, block);
    return block;
}

void ir_move_block_after(Function *function, Block *block, const Block *after) {
    Blocks order = {0};
    EACH_BLOCK (other, function) {
        if (other != block)
            PUSH(function->arena, order, other);
        if (other == after)
            PUSH(function->arena, order, block);
    }
    function->blocks = order;
}

Value *ir_param(Function *function, Block *block, Class cls) {
    Value *param = ir_value(function, OP_PARAM, cls, NULL, NULL);
    param->block = block;
    param->at = block->at;
    PUSH(function->arena, block->params, param);
    return param;
}

Symbol *ir_add_symbol(Function *function, Symbol symbol) {
    symbol.id = function->symbols.count;
    PUSH(function->arena, function->symbols, arena_copy(function->arena, &symbol, sizeof symbol));
    if (symbol.name)
        *hash_slot(function->arena, &function->symbols_by_name, symbol.name, strlen(symbol.name)) =
            LAST(function->symbols);
    return LAST(function->symbols);
}

Symbol *ir_symbol(Function *function, const char *name) {
    Symbol *known = hash_find(&function->symbols_by_name, name, strlen(name));
    return known ? known : ir_add_symbol(function, (Symbol){.name = name});
}

FrameObject *ir_object(Function *function, int32_t offset, uint32_t size) {
    FrameObject *object = NEW(function->arena, FrameObject);
    *object = (FrameObject){.id = function->objects.count, .offset = offset, .size = size};
    PUSH(function->arena, function->objects, object);
    return object;
}

Edge *ir_edge(Function *function, Block *from, Block *to) {
    PUSH(function->arena, from->edges, (Edge){.to = to});
    return &LAST(from->edges);
}

static void set_operands(Function *function, Value *value, Value *a, Value *b) {
    value->args = (Values){0};
    if (!a)
        return;
    value->args = (Values){NEW_ARRAY(function->arena, Value *, 2), b ? 2 : 1, 2};
    value->args.items[0] = a;
    value->args.items[1] = b;
}

Value *ir_value(Function *function, Opcode op, Class cls, Value *a, Value *b) {
    Value *value = NEW(function->arena, Value);
    value->op = op;
    value->cls = cls;
    value->id = function->value_count++;
    value->home = HOME_NONE;
    set_operands(function, value, a, b);
    return value;
}

Value *ir_clone(Function *function, const Value *value) {
    Value *clone = arena_copy(function->arena, value, sizeof *value);
    clone->id = function->value_count++;
    clone->args.items =
        arena_copy(function->arena, value->args.items, sizeof(Value *) * (size_t)value->args.count);
    clone->args.capacity = value->args.count;
    clone->block = NULL;
    clone->previous = clone->next = clone->replacement = NULL;
    clone->uses = NULL;
    clone->use_count = 0;
    return clone;
}

static Value *link_between(Block *block, Value *previous, Value *value, Value *next) {
    value->block = block;
    value->previous = previous;
    value->next = next;
    *(previous ? &previous->next : &block->first) = value;
    *(next ? &next->previous : &block->last) = value;
    return value;
}

Value *ir_append(Block *block, Value *value) {
    return link_between(block, block->last, value, NULL);
}

Value *ir_insert_before(Value *place, Value *value) {
    value->at = place->at;
    value->position = place->position;
    return link_between(place->block, place->previous, value, place);
}

void ir_remove(Value *value) {
    Block *block = value->block;
    *(value->previous ? &value->previous->next : &block->first) = value->next;
    *(value->next ? &value->next->previous : &block->last) = value->previous;
    value->block = NULL;
}

void ir_move_before(Value *place, Value *value) {
    uint32_t at = value->at;
    ir_remove(value);
    ir_insert_before(place, value)->at = at;
}

Value *ir_emit(Function *function, Value *place, Opcode op, Value *a, Value *b) {
    return ir_insert_before(place, ir_value(function, op, op_is(op, COMPARES) ? CLASS_I32 : a->cls, a, b));
}

Value *ir_emit_const(Function *function, Value *place, int64_t imm) {
    Value *constant = ir_value(function, OP_CONST, CLASS_I32, NULL, NULL);
    constant->imm = (int32_t)imm;
    return ir_insert_before(place, constant);
}

void ir_become(Function *function, Value *value, Opcode op, Value *a, Value *b) {
    value->op = op;
    value->imm = 0;
    value->width = 0;
    value->is_signed = false;
    value->symbol = NULL;
    value->object = NULL;
    set_operands(function, value, a, b);
}

void ir_become_const(Value *value, int64_t imm) {
    ir_become(NULL, value, OP_CONST, NULL, NULL);
    value->imm = value->cls == CLASS_I32 ? (int32_t)imm : imm;
}

void ir_replace(Value *old, Value *replacement) {
    replacement = ir_resolve(replacement);
    if (old != replacement)
        old->replacement = replacement;
}

/* The table lists each comparison beside its negation. */
Opcode op_negated(Opcode comparison) {
    return (Opcode)(OP_EQ + ((comparison - OP_EQ) ^ 1));
}

Opcode op_swapped(Opcode comparison) {
    static const Opcode swapped[] = {OP_EQ, OP_NE,  OP_GT,  OP_LE,  OP_LT,
                                     OP_GE, OP_GTU, OP_LEU, OP_LTU, OP_GEU};
    return swapped[comparison - OP_EQ];
}

bool class_is_float(Class cls) {
    return cls == CLASS_F32 || cls == CLASS_F64;
}

uint32_t class_size(Class cls) {
    static const uint32_t sizes[] = {[CLASS_I32] = 4, [CLASS_I64] = 8, [CLASS_F32] = 4, [CLASS_F64] = 8};
    return sizes[cls];
}

uint32_t ir_passed_size(const Value *value) {
    return value->op == OP_PARAM && value->object ? (value->object->size + 3) & ~3U : class_size(value->cls);
}

bool ir_is_memcpy(const Value *value) {
    return value->op == OP_CALL && value->args.count == 3 && value->symbol && value->symbol->name &&
           strcmp(value->symbol->name, "memcpy") == 0;
}

bool ir_is_const(const Value *value, int64_t imm) {
    return value->op == OP_CONST && value->imm == imm;
}
