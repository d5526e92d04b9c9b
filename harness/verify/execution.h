/* One run of one side on one input. execution.c steps it, memory.c, frame.c and volatiles.c serve its loads
 * and stores, calls.c stubs its callees, and runtime.c computes the compiler's helpers. */
#ifndef VERIFY_EXECUTION_H
#define VERIFY_EXECUTION_H

#include "verify/emulator.h"
#include "verify/helpers.h"
#include "verify/input.h"
#include "verify/interface.h"
#include "verify/trace.h"

typedef enum {
    STILL_RUNNING,
    ENDED_NORMALLY, /* it returned, or ran on past a call that does not return */
    ENDED_AT_LIMIT,
    ENDED_IN_FAULT
} RunEnding;

/* What a run saw at one instruction. */
enum { SAW_RUN = 1, SAW_TAKEN = 2, SAW_UNTAKEN = 4, SAW_EQUAL = 8, SAW_JUST_BELOW = 16, SAW_JUST_ABOVE = 32 };

/* A comparison or a branch, with the operands that were last compared. */
typedef struct {
    uint32_t offset;
    uint32_t first, second;
    int cells_read;
    bool guards_table;
} Decision;

typedef struct {
    uint32_t value, written;
    uint8_t sizes[4]; /* of the last store that started at each byte */
} FrameWord;

/* What all runs so far have shown of one word of the reference's frame. */
typedef struct {
    uint32_t reloaded; /* bits that the function reads back itself, as it does a spill */
    uint32_t escapes;  /* the first bits of each object whose address was handed out */
} FrameFact;

typedef struct {
    uint32_t address;
    uint32_t renewed; /* the bytes that the callee is taken to overwrite */
} Escape;

/* How one address has been accessed since the last call. */
typedef struct {
    uint32_t address, reads, writes;
    uint32_t stored, history; /* the last value, and a hash of those before it */
    Access last;
    uint32_t offset, stretch; /* of the last access */
} Touch;

/* A comparison on each side, whose operand is replaced by a value of the input the first time that it is
 * made. */
typedef struct {
    uint32_t offsets[SIDES]; /* past the end if the candidate has none */
    int operand;             /* the reference's register */
    bool lasts;              /* the register keeps the value, as the index of a jump table must */
} Force;

enum { MOST_FORCES = 3 };

/* What a run did with a force. */
typedef struct {
    bool is_met;
    int operand;           /* the register that was replaced, or 0 */
    uint32_t truth, other; /* what it held, and what it was compared with */
} Forcing;

typedef struct Callee Callee;

/* The pair of functions, and what is learnt about them from run to run. */
typedef struct {
    Program program;
    Abi abi;
    Emulator *emulator;
    Input input;
    Layout self;
    Subject subject;
    uint8_t *repetitions;    /* by half the offset: whether the access there repeated an earlier one */
    Words watched;           /* the addresses that this input's reference showed to be volatile */
    Callee **callees[SIDES]; /* by half the call's offset, once met */
    FrameFact *frame_facts;
    bool knows_reloads;
    uint32_t *lowest_reads; /* by half the offset: the deepest place in the frame that a load has read */
    FrameWord *frame;
    uint32_t frame_used; /* words to clear before the next run */
    uint64_t steps;      /* of all runs */
    Force forces[MOST_FORCES];
    int force_count;
} Bench;

struct Execution {
    Bench *bench;
    Side side;
    const Image *image;
    const Execution *leader; /* the reference's run, which says how each call is read; NULL in that run */
    uint32_t junk; /* picks what uninitialised storage holds, where the stack lies and where it returns to */
    uint32_t stack_top, exit;
    uint32_t steps, step_limit;
    RunEnding ending;
    bool is_undefined; /* it did what C leaves undefined, so a difference proves nothing */

    struct {
        uint32_t address;
        int cells_read; /* 0 if there was none */
    } stray;            /* the first access that went through something other than a pointer */

    uint32_t offset;  /* of the latest instruction */
    uint32_t call_at; /* of the latest call or indirect jump */
    uint32_t call_step;
    uint32_t indirect_target;
    int borrowed; /* a register that holds the gate's address for one instruction */
    uint32_t stores_to_skip;
    uint32_t frame_read_step; /* of the latest load from the frame */
    bool has_truncated, mixes_widths;
    uint32_t open_branch; /* its offset plus one, until its direction is known */
    uint32_t compared[2];
    Forcing forcings[MOST_FORCES];
    struct {
        int reg; /* or 0 */
        uint32_t value;
    } owed; /* a forced register, which gets its value back after one instruction */

    Words written; /* since the last call; a word's marks say how each byte was accessed */
    Words touched; /* likewise, by address: a position in `touches`, plus one */
    VEC(Touch) touches;
    uint32_t stretch; /* changes with each store and each join, but not from lap to lap of a plain loop */
    uint32_t last_join, lap, last_touched;
    VEC(Escape) escapes;
    VEC(const Layout *) call_layouts;
    Trace trace;
    uint8_t *seen; /* by half the offset */
    VEC(uint32_t) visited;
    VEC(Decision) decisions;
};

/* execution.c */
void bench_open(Bench *bench);
void execution_open(Execution *run, Bench *bench, Side side, const Execution *leader);
void execution_run(Execution *run, uint32_t junk, uint32_t step_limit);
uint32_t register_get(const Execution *run, int reg);
void register_set(const Execution *run, int reg, uint32_t value);
void execution_end(Execution *run, RunEnding ending);
uint32_t execution_junk(const Execution *run, uint32_t where, uint32_t when);
/* The comparison just made was the bound check of a switch. */
void execution_note_table_jump(Execution *run);
void execution_record(Execution *run, Event event);

/* memory.c */
uint32_t memory_load(Execution *run, uint32_t address, int size);
void memory_store(Execution *run, uint32_t address, int size, uint32_t value);
/* The access is to an address that no proper pointer gives. */
void memory_note_stray(Execution *run, uint32_t address);
/* Records what was written since the last call, and forgets it. */
void memory_settle(Execution *run, bool is_call);

/* frame.c. Accesses are aligned. */
bool frame_holds(const Execution *run, uint32_t address);
uint32_t frame_load(Execution *run, uint32_t address, int size);
void frame_store(Execution *run, uint32_t address, int size, uint32_t value);
/* Records the event. If its value points into the frame, what it points at is recorded in its place. */
void frame_record(Execution *run, Event event, bool is_read);
/* The caller wrote it, so it is not meant for a callee that is handed its neighbour. */
void frame_store_argument(Execution *run, uint32_t address, uint32_t value);
/* An object starts at this address, if that is in the frame. */
void frame_note_object(Execution *run, uint32_t start);
/* The callee writes to the objects of this escape and all later ones. */
void frame_renew(Execution *run, int first_escape);
void frame_clear(Bench *bench);

/* volatiles.c. A load gets a number other than 0 if the place may have changed since its last access. */
uint32_t volatile_note_load(Execution *run, uint32_t address);
void volatile_note_store(Execution *run, uint32_t address, uint32_t value);
void volatile_note_join(Execution *run);
/* Records the accesses since the last call, and forgets them. */
void volatile_settle(Execution *run);
void volatile_forget(Execution *run);

/* forced_operand.c. These come before and after each instruction. */
void forces_apply(Execution *run);
void forces_undo(Execution *run);
/* Whether the instruction at the offset reads the register. */
bool instruction_reads(const Execution *run, uint32_t offset, int reg);

/* calls.c */
void calls_enter(Execution *run);
void calls_stub(Execution *run);
void calls_leave(Execution *run);

/* operands.c */
uint64_t operand_get(Execution *run, const Operand *operand);
void operand_set(Execution *run, const Operand *operand, uint64_t value);
/* The cell says where the value comes from; the operand says what it is. */
void operand_seed(Execution *run, const Operand *operand, Cell cell);
void operand_record(Execution *run, const Operand *operand, EventKind kind);

/* runtime.c */
void helper_run(Execution *run, const Helper *helper, const uint64_t arguments[3]);

#endif
