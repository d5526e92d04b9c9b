/* SSA in which calls and returns still hold every value that they might
 * pass. It is made once a row; each candidate copies the part that its choices keep alive. */
#ifndef SSA_DRAFT_H
#define SSA_DRAFT_H

#include "ssa/flow.h"

/* ---- Where arguments travel (places.c) ---- */

enum { MAX_ARGUMENT_WORDS = 64 };

/* One argument: in a float register, or else in one or two argument words. */
typedef struct {
    Class cls;
    int float_index; /* -1 if it has none */
    int word;
} Place;

/* What a prototype or a helper's signature says. A struct counts as its words. */
typedef struct {
    VEC(Place) places;
    int words, floats; /* used up */
    Class result;
    bool is_open;         /* more arguments may follow */
    bool has_format;      /* and the last parameter lists them, as printf's does */
    bool has_idle_result; /* it is called for its effect, as memcpy is */
} Prototype;

/* NULL unless the map, the standard library or the list of helpers knows the name. */
const Prototype *prototype_find(const Lift *lift, Arena *arena, const Convention *convention,
                                const char *name);
Prototype *prototype_of_type(Arena *arena, const Convention *convention, const Type *type); /* or NULL */
/* So many words, of which the last is the format, and then what that asks for. NULL if it is no string of
 * known bytes, or no format. */
const Prototype *prototype_of_format(Arena *arena, const Convention *convention, int words,
                                     const Value *format);
/* The argument word that arrives in a register or a stack slot; -1 for another register. */
int argument_word_at(const Flow *flow, int home);
/* From the stack pointer at the call, for a word that is in no register. */
int32_t argument_offset(const Convention *convention, int word);

/* ---- The stack frame (frame.c) ---- */

typedef enum {
    HOLDS_LOCAL,
    HOLDS_VOLATILE,
    HOLDS_PARAMETER,
    HOLDS_UNNAMED,         /* the arguments after `...`, where they lie in order */
    HOLDS_SAVED_ARGUMENTS, /* PowerPC keeps those that came in registers apart from the rest */
    HOLDS_VA_LIST,
    HOLDS_OUTGOING /* it starts in the homes of a callee's argument registers, as no local can */
} Holds;

typedef struct {
    int32_t from, to;
    Holds holds;
    int tail_words; /* that its end may be cut at */
    bool escapes, is_cut;
} Extent;

/* PowerPC's va_list: two counts of registers used, the next stack argument, and the saved registers. */
enum { VA_STACK = 4, VA_SAVED = 8, VA_SIZE = 12, SAVED_WORDS_SIZE = 32 };

/* The parameters that stay in memory where they arrive (arrivals.c). */
typedef struct {
    int32_t start; /* what lies from here up is the caller's, or continues it */
    VEC(Extent) objects;
    bool is_variadic, has_choice;
    int named_words, named_floats;
    int32_t va_list; /* where the compiler put its own, or 0 */
    int32_t saved;   /* PowerPC: where it would have saved the first register, or 0 */
} Arrivals;

/* The parts of the stack that stay in memory, in order. */
typedef struct {
    VEC(Extent) objects;
    int frame_pointer; /* of a whole frame, or NO_REGISTER */
    Arrivals arrivals;
    bool can_merge, has_volatile;
    bool is_whole;          /* every local has a slot, and all stay in memory */
    bool first_is_outgoing; /* it lies where stack arguments do, memcpy fills it, and nothing reads it */
    int spills;             /* the words above the last object that were taken for spills */
} Layout;

enum { MOST_CUT_OBJECTS = 8 };

typedef struct {
    bool merges;
    int spills_absorbed;
    bool other_parameters; /* the less likely reading of those that are in memory */
    bool no_volatile;
    int cuts[MOST_CUT_OBJECTS]; /* by object: how many of the words in its tail are variables */
} LayoutChoice;

/* ---- The draft ---- */

typedef struct {
    int least, likeliest, most;
} Range;

/* A call's operands are the certain ones, the argument words from first_word on, then the float registers
 * from first_float on. */
typedef struct {
    Value *call;
    int certain;
    int first_word, word_count, first_float, float_count;
    const LbSignature *callee; /* what its own code shows, or NULL */
    const Prototype *declared; /* or NULL */
    const Prototype *format;   /* the arguments that a format string among them asks for, or NULL */
    int named;                 /* the arguments ahead of `...`, or -1 if nothing shows a variadic callee */
    CallMark mark;
    bool follows_stack_store; /* to the place of the first stack argument */
    Range words, floats;      /* how many are passed, counted from the first of all */
    int leader;               /* the open call whose choice this one shares */
    uint32_t last_at;         /* of the calls that share this one's choice */
} OpenCall;

/* What a call has in an argument word or a float register, counted from the first of all. */
static inline Value *open_word(const OpenCall *open, int word) {
    return open->call->args.items[open->certain + word - open->first_word];
}

static inline Value *open_float(const OpenCall *open, int index) {
    return open->call->args.items[open->certain + open->word_count + index - open->first_float];
}

/* An operand that must have a class. */
typedef struct {
    Value *user;
    int index;
    Class cls;
    bool is_hint; /* it gives a class to a value that has none, and converts nothing */
} Demand;

/* An open return's operands. */
enum { RESULT_FIRST, RESULT_SECOND, RESULT_FLOAT };
typedef enum { GIVES_NOTHING, GIVES_WORD, GIVES_PAIR, GIVES_FLOAT } Gives;

/* In a draft alone, imm marks a value that reads a call's second or float result register, and what a call
 * leaves in any other. */
enum { OTHER_RESULT = 1, CLOBBERED = 1 };
/* And on a call it holds what is known of the callee. */
enum { CLASS_SETTLED = 1, RETURNS_VALUE = 2, RETURNS_NO_VALUE = 4, RETURNS_PAIR = 8 };

typedef struct {
    const Flow *flow;
    const LbMap *map;
    const Layout *layout;       /* NULL in the first draft, whose stack is all memory with no objects */
    const Prototype *prototype; /* the function's own */
    Function *function;         /* every load is marked volatile, to keep those that nothing uses */
    const LbSignatures *signatures;
    bool may_hand_on; /* see LbSignature */
    Values homed;     /* the parameters that it stores in its caller's frame */
    VEC(OpenCall) calls;
    Values open_returns;
    VEC(Demand) demands;
    Values may_go_unread; /* by-products, and what was read by steps that left no operation */
    Gives gives[4];       /* the likeliest first */
    int gives_count;
    bool may_give_pair; /* both result registers hold something */
} Draft;

/* What its callers show; all 0 if none is known. They have to be lifted for that, so ask last. */
LbSignature draft_callers(const Draft *draft);

Draft *draft_build(Lift *lift, Arena *arena, const Flow *flow, const Layout *layout);
void draft_settle_classes(Lift *lift, Draft *draft);
bool is_other_result(const Value *value);
/* The value in another class, made before a place. */
Value *coerce(Lift *lift, Function *function, Value *place, Value *value, Class cls);
/* The i64 that two words hold when they lie in this order in memory, made before a place. */
Value *join_words(Function *function, Value *place, Value *first, Value *second);
/* One of the two words of an i64, in memory order. It is in no block yet. */
Value *word_of(Function *function, Value *pair, int index);

typedef enum {
    ESCAPE_PASSED,  /* to a call or to memory: the start of an object */
    ESCAPE_FILLED,  /* as the place that memcpy or memset writes to, which may be a member */
    ESCAPE_INDEXED, /* an element of an array */
    ESCAPE_WALKED   /* anywhere in an object, or just outside it */
} EscapeKind;

typedef struct {
    EscapeKind kind;
    int32_t offset;
    int32_t stride; /* of an index; 1 if unknown */
    int32_t holder; /* the stack word that it is stored in, or 0 */
} Escape;

typedef struct {
    Arena *arena;
    const Flow *flow;
    const Draft *draft;
    VEC(Escape) found;
    VEC(Extent) wholes; /* each lies within one object */
    bool has_stack_arguments;
} Escapes;

/* The first draft is NULL if the function takes no stack address. */
const Escapes *frame_find_escapes(Arena *arena, const Flow *flow, const Draft *first);
Arrivals frame_find_arrivals(const Lift *lift, Arena *arena, const Escapes *escapes, bool takes_other);
/* Whether an address among the saved registers is a cursor that the code keeps behind the unnamed arguments.
 */
bool lags_unnamed(const Arrivals *arrivals, const Flow *flow, int32_t offset);
/* Whether the address is one of those, and so of no local. */
bool escapes_into(const Arrivals *arrivals, const Flow *flow, const Escape *escape);
const Layout *frame_lay_out(Lift *lift, Arena *arena, const Escapes *escapes, LayoutChoice choice);
/* Under o32 a struct that is not made of words is copied in pieces to where the arguments go, and then read
 * from there. Returns that part of the frame, which is empty if there is no such struct. */
Extent frame_find_pieces(const Flow *flow);
const Layout *frame_keep_whole(Lift *lift, Arena *arena, const Flow *flow);
/* Whether control reaches the jump that a closing brace is compiled to. */
bool reaches_last_jump(const Flow *flow);
void list_written_jumps(const Flow *flow, Function *function);

struct Decoded {
    const Escapes *escapes;
    const Draft *draft;
};

/* A candidate's own copy. */
Function *draft_instantiate(Lift *lift, const Draft *draft);
void order_parameters(Lift *lift, const Draft *draft, Function *function);
extern const Variation parameter_object_variation;
/* Makes parameters of the objects that are, and reaches unnamed arguments through a va_list. */
void bind_parameter_objects(Lift *lift, const Draft *draft, Function *function);

#endif
