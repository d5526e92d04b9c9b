/* The steps as blocks, and what is known of them before SSA. */
#ifndef SSA_FLOW_H
#define SSA_FLOW_H

#include "steps/machine.h"

/* The hidden registers end with two for each flag, which hold its operands. */
enum { FIRST_FLAG_OPERAND = FIRST_TEMPORARY + 32, REGISTER_COUNT = FIRST_FLAG_OPERAND + 2 * FLAG_COUNT };

typedef VEC(int) Indices;

typedef struct {
    int first, end; /* steps */
    uint32_t at;
    Indices next; /* taken first; of a switch, one a case */
    Indices previous;
} StepBlock;

typedef enum {
    ROLE_PLAIN,
    ROLE_ADJUST,  /* moves the stack pointer */
    ROLE_SAVE,    /* saves, restores or moves what belongs to the caller */
    ROLE_ADDRESS, /* gives the address of `offset` */
    ROLE_ACCESS   /* loads or stores at `offset` */
} Role;

/* Stack offsets count from the stack pointer on entry, so the frame's are negative. */
typedef struct {
    Role role;
    int32_t offset;
    int32_t depth; /* the stack pointer before the step */
    bool returns;  /* STEP_LEAVE: to the return address */
    /* STEP_FLAGS: the flags that something reads. STEP_CONDITION: the step that set its flag, or one of them
     */
    unsigned flags_read;
    const Step *setter;
} StepFacts;

/* How the function uses one word of the stack. A mask has a bit for each byte. */
typedef struct {
    uint8_t stored, loaded;
    bool is_save;
    bool is_ragged;    /* its accesses do not fit one variable */
    bool is_unaligned; /* by some store */
    bool is_parted;    /* some load reads bytes that are not its lowest */
    bool is_signed;    /* some load extends its sign */
    bool is_mixed;     /* accessed both as an integer and as a float */
    bool is_reloaded;  /* loaded with no call since it was last stored or loaded */
    bool is_double;    /* the first word of an 8-byte access */
    bool is_shared;    /* accessed other than as one half of such a double */
    bool is_assigned;  /* by a store that is no by-product */
    bool is_member;    /* reached as a word through a pointer, where the stack pointer would have done */
    Class cls;         /* of the last access */
    int last_step;     /* and its index, plus one */
    int holder;        /* the one register that it is stored from and loaded into, or NO_REGISTER */
} StackWord;

typedef struct {
    const Machine *machine;
    const Convention *convention;
    VEC(StepBlock) blocks; /* in address order; nothing jumps to the first */
    Indices order;         /* reverse postorder */
    StepFacts *facts;      /* by step */
    bool is_preserved[REGISTER_COUNT];
    int32_t bottom, top; /* the stack offsets that `words` covers */
    StackWord *words;
    int32_t lowest_save; /* or 0 */
    int32_t saves_end;   /* from `bottom` */
    int saved_registers; /* the return address aside */
    bool takes_addresses, makes_calls;
    bool may_keep, may_spill; /* see Convention.keeps_only_after */
} Flow;

/* The reason for which a piece of another function is declined. */
#define CLOSES_ANOTHERS_FRAME "it closes a frame that another function opened"

Flow *flow_find_blocks(const Machine *machine);
void flow_link_flags(Flow *flow);
void flow_follow_stack(Flow *flow);
void flow_record_words(Flow *flow);

static inline bool is_stack_pointer(const Flow *flow, Operand operand) {
    return operand.kind == OPERAND_REGISTER && operand.value == flow->convention->stack_pointer;
}

/* Whether every load of a word follows a store, and a load follows every store. */
bool flow_word_is_self_contained(const Flow *flow, Arena *arena, int32_t offset);
/* The word that holds a stack offset. Beyond what `words` covers, it is one that nothing uses. */
const StackWord *flow_word(const Flow *flow, int32_t offset);
/* Its place in the list, or -1. */
int registers_find(const Registers *registers, int number);

#endif
