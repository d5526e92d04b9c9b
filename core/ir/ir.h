/* SSA with block parameters. An operation and its result are one Value.
 *
 * The IR keeps what the machine code says about the source: blocks and operations stay in address
 * order, and each remembers its offset and its register. Only ir_analyse fills the derived fields. */
#ifndef IR_IR_H
#define IR_IR_H

#include "base/hash.h"
#include "object/datum.h"
#include "object/type.h"

typedef enum {
#define OP(name, text, operands, flags, c_operator) OP_##name,
#include "ir/ops.h"
#undef OP
    OP_COUNT
} Opcode;

enum {
    LEAF = 1,
    COMMUTES = 2,
    SIGNED = 4,
    UNSIGNED = 8,
    COMPARES = 16,
    TRAPS = 32,
    READS = 64,
    WRITES = 128,
    ENDS = 256
};

typedef struct {
    const char *text;
    int operands;
    unsigned flags;
    const char *c_operator;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

typedef enum { CLASS_NONE, CLASS_I32, CLASS_I64, CLASS_F32, CLASS_F64 } Class;

/* A value's home is the register that was written, or HOME_STACK plus a frame offset. */
enum { HOME_NONE = -1, HOME_STACK = 256 };

/* What unoptimised code shows of how an operation was written. */
enum {
    FORM_MEMBER = 1,       /* a store to a member or to an array's element, and not through a bare pointer */
    FORM_ELEMENT = 2,      /* an access with a constant subscript */
    FORM_POINTER_STEP = 4, /* an access such as p[1], where p is a pointer */
    FORMS_OF_PLACE = 7,
    FORM_PRODUCT = 8,     /* a shift left that was a multiplication */
    FORM_CONVERTED = 16,  /* a value that is converted to a narrow type, or a store of such a value */
    FORM_NO_STEP = 32,    /* a store that was not made by ++ or -- */
    FORM_HOMED = 64,      /* in any code: an argument word that the caller also stores in its home */
    FORM_OVERLAPPED = 128 /* a store that is made after the next statement has begun */
};

/* One per name, or per piece of unnamed data. */
typedef struct {
    int id;
    const char *name; /* NULL for data that only this function can define */
    bool is_code;
    bool is_va_arg;            /* its one call takes the next argument from the va_list that it is given */
    bool is_scalar;            /* it is taken to be no member of a struct */
    bool is_constant;          /* it is taken to be const */
    const uint8_t *data;       /* the bytes, if read-only and known */
    uint32_t size;             /* 0 if unknown */
    const Datum *datum;        /* set if the object defines it */
    VEC(struct Value *) calls; /* derived */
} Symbol;

/* A piece of the stack frame whose address is taken. */
typedef struct {
    int id;
    int32_t offset; /* from the lowest address of the frame */
    uint32_t size;
    bool is_private; /* a local with a slot whose address is never taken after all */
    bool is_volatile;
    bool is_cut;           /* by a guess, it ends under a word that seems to be a variable's */
    bool is_va_list;       /* va_start has set it on entry */
    const Symbol *initial; /* the data of its initialiser, or NULL */
    bool is_incoming;      /* it lies where the parameters arrive */
    bool is_outgoing;      /* it lies where calls take their arguments from */
    uint8_t home_bytes;    /* how much of that stands for the argument registers, as under o32 */
} FrameObject;

/* A jump of a compiler that keeps them all, by its offset and that of its target. */
typedef struct {
    uint32_t at, target;
    bool is_dead;
    bool has_result; /* a dead one that returns a constant */
    int32_t result;
} WrittenJump;

typedef struct Block Block;
typedef struct Value Value;
typedef VEC(Value *) Values;
typedef VEC(Block *) Blocks;

typedef struct Use {
    Value *user;  /* for an edge argument, the terminator */
    Value **slot; /* where the user keeps it */
    Value *param; /* for an edge argument, the parameter that receives it; else NULL */
    struct Use *next;
} Use;

struct Value {
    Opcode op;
    Class cls;
    int id;
    uint32_t at; /* offset of the instruction that it came from */
    int home;
    int spill; /* HOME_STACK plus the frame offset at which it was ever kept, or 0 */
    uint8_t spill_width;
    Values args;
    int64_t imm;
    uint8_t width; /* also of a function's parameter or a call's result known to be narrow; else 0 */
    bool is_signed;
    bool is_volatile;
    uint8_t form;
    uint8_t bit_offset, bit_size; /* a load or store of a bitfield, counted from the least significant bit */
    Symbol *symbol;
    FrameObject *object; /* also of a function's parameter that is this object, and has no other use */
    Block *block;        /* NULL once removed */
    Value *previous, *next;
    Value *replacement; /* set by ir_replace, applied by ir_analyse */
    /* Derived */
    Use *uses; /* in order of position */
    int use_count;
    int position; /* rises through the blocks in order */
};

typedef struct {
    Block *to;
    Values args;
    VEC(int32_t) cases; /* of a switch */
    bool is_default;
} Edge;

typedef struct Loop {
    Block *header;
    struct Loop *parent;
    Blocks blocks; /* in order, those of inner loops included */
} Loop;

struct Block {
    int id;
    uint32_t at;
    Values params;
    Value *first, *last; /* the last is the terminator */
    VEC(Edge) edges;
    /* Derived */
    int index;    /* in Function.blocks */
    Blocks preds; /* one entry an edge */
    Block *idom;
    int rpo;                   /* reverse postorder number */
    int tree_index, tree_size; /* in the dominator tree, where each subtree is numbered in a run */
    Loop *loop;                /* the innermost natural loop, or NULL */
};

typedef struct {
    Arena *arena;
    const char *name;
    Class returns;
    bool big_endian, is_variadic;
    bool gives_struct;  /* its epilogue shows that the first parameter is where a struct goes */
    uint8_t count_mask; /* the bits of a register that the machine's shifts count by; 0 if unknown */
    Blocks blocks;      /* the first is the entry, which nothing jumps to */
    VEC(Symbol *) symbols;
    HashTable symbols_by_name;
    VEC(FrameObject *) objects;
    int32_t frame_size, saves_end; /* the latter from the lowest address of the frame */
    int held_registers;            /* that it saves, or that hold values across statements of a leaf */
    uint32_t idle_bytes;           /* of the frame, under the saved registers, that nothing uses */
    VEC(WrittenJump) jumps;        /* in order */
    int value_count, block_count;  /* bounds on the ids */
    /* Derived */
    uint64_t analysed; /* how it stood after the last ir_analyse */
    Blocks rpo;
    VEC(Loop *) loops; /* outer before inner */
} Function;

#define EACH_BLOCK(b, function)                                                                              \
    for (Block **b##_at = (function)->blocks.items, **b##_end = b##_at + (function)->blocks.count, *b;       \
         b##_at < b##_end && (b = *b##_at, true); b##_at++)
/* The body may remove the operation that it was given, or insert before it. */
#define EACH_OP(v, block)                                                                                    \
    for (Value *v = (block)->first, *v##_next; v && (v##_next = v->next, true); v = v##_next)
#define EACH_OP_BACKWARDS(v, block)                                                                          \
    for (Value *v = (block)->last, *v##_next; v && (v##_next = v->previous, true); v = v##_next)
#define EACH_USE(use, value) for (const Use *use = (value)->uses; use; use = use->next)

/* ---- Building (ir.c) ---- */

Function *ir_function(Arena *arena, const char *name);
Block *ir_block(Function *function, uint32_t at); /* appended */
void ir_move_block_after(Function *function, Block *block, const Block *after);
Value *ir_param(Function *function, Block *block, Class cls);
Symbol *ir_symbol(Function *function, const char *name);
Symbol *ir_add_symbol(Function *function, Symbol symbol); /* which gets its id here */
FrameObject *ir_object(Function *function, int32_t offset, uint32_t size);
Edge *ir_edge(Function *function, Block *from, Block *to); /* valid until the block's next edge */

/* In no block yet. Either operand may be NULL. */
Value *ir_value(Function *function, Opcode op, Class cls, Value *a, Value *b);
Value *ir_clone(Function *function, const Value *value);
Value *ir_append(Block *block, Value *value);
Value *ir_insert_before(Value *place, Value *value); /* which takes the place's offset */
void ir_remove(Value *value);
void ir_move_before(Value *place, Value *value); /* it keeps its offset, which names its sites */
/* A new operation before a place, in the class of its first operand unless it compares. */
Value *ir_emit(Function *function, Value *place, Opcode op, Value *a, Value *b);
Value *ir_emit_const(Function *function, Value *place, int64_t imm);
/* Turns an operation into another where it stands. */
void ir_become(Function *function, Value *value, Opcode op, Value *a, Value *b);
void ir_become_const(Value *value, int64_t imm);
/* Every use of the old value will be one of the new after the next ir_analyse. */
void ir_replace(Value *old, Value *replacement);

static inline Value *ir_resolve(Value *value) {
    while (value->replacement)
        value = value->replacement;
    return value;
}

static inline bool op_is(Opcode op, unsigned flags) {
    return (op_info[op].flags & flags) != 0;
}

static inline bool ir_is_struct(const Value *value) {
    return value->op == OP_RECORD || value->op == OP_RESULT;
}

static inline bool ir_has_effect(const Value *value) {
    return op_is(value->op, WRITES | ENDS) || value->is_volatile;
}

Opcode op_negated(Opcode comparison); /* on integers */
Opcode op_swapped(Opcode comparison);
bool class_is_float(Class cls);
uint32_t class_size(Class cls);
/* The bytes that an argument or a parameter takes up. */
uint32_t ir_passed_size(const Value *value);
bool ir_is_memcpy(const Value *value);
bool ir_is_const(const Value *value, int64_t imm);

/* ---- Analysis (analyse.c, cfg.c) ---- */

/* Applies replacements; drops unreachable blocks, dead operations, and parameters that are dead or
 * always get one value; then renews every derived field. It runs after every pass. */
void ir_analyse(Function *function);
void ir_analyse_if_changed(Function *function);
/* The part of that which concerns blocks alone. */
void ir_analyse_flow(Function *function);
bool ir_dominates(const Block *a, const Block *b);
bool ir_loop_contains(const Loop *loop, const Block *block);
int ir_param_index(const Value *param);
Edge *ir_edge_to(const Block *from, const Block *to); /* the first, or NULL */

/* ---- Fingerprints (fingerprint.c) ---- */

/* Equal for two analysed functions that print alike, and almost never otherwise. */
uint64_t ir_fingerprint(const Function *function);
uint64_t fingerprint_add(uint64_t print, uint64_t number);
uint64_t fingerprint_text(uint64_t print, const char *text);

/* ---- Text (print.c, parse.c, verify.c) ---- */

const char *class_name(Class cls);
/* The width of a load or store that moves its whole value, which the text leaves out; else 0. */
uint32_t ir_natural_width(const Value *value);
const char *ir_print(const Function *function);
const char *ir_print_plain(const Function *function); /* with no offsets or homes */
/* The caller runs ir_analyse. On failure returns NULL and sets *error. */
Function *ir_parse(Arena *arena, const char *text, const char **error);
/* The part of ir_verify that needs no derived field. */
const char *ir_verify_shape(const Function *function);
/* NULL, or the first broken invariant. Needs the derived fields. */
const char *ir_verify(const Function *function);

#endif
