/* The liftbench core: object bytes in, C text out.
 *
 * The library starts no process, writes no file and has no mutable global. Whatever a call
 * returns lives in the arena that it was given, or in the search that it came from. */
#ifndef LIFTBENCH_H
#define LIFTBENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Memory ---- */

typedef struct LbArena LbArena;

LbArena *lb_arena_new(void);
void lb_arena_free(LbArena *arena);

/* ---- Objects and functions ---- */

typedef struct LbIsa LbIsa;
typedef struct LbObject LbObject;
typedef struct LbFunction LbFunction;

const LbIsa *lb_isa_find(const char *name); /* NULL if unknown */
const LbIsa *lb_isa_at(size_t index);       /* NULL past the last */
const char *lb_isa_name(const LbIsa *isa);

typedef struct {
    const char *name;
    uint32_t size;
    bool is_local;
    const char *c_name; /* as lb_function_c_name gives it */
} LbFunctionSymbol;

/* The bytes must outlive the object. On failure returns NULL and sets *error. */
const LbObject *lb_object_open(LbArena *arena, const void *bytes, size_t size, const char **error);
const LbIsa *lb_object_isa(const LbObject *object);
size_t lb_object_functions(const LbObject *object, const LbFunctionSymbol **functions);

/* A name prefix, if not NULL, is dropped from every symbol that the function refers to. That maps
 * a candidate compiled in a batch back to its real names. */
const LbFunction *lb_function_load(LbArena *arena, const LbObject *object, size_t index,
                                   const char *name_prefix, const char **error);
uint32_t lb_function_insns(const LbFunction *function);
uint32_t lb_function_bytes(const LbFunction *function); /* pools included */
/* The name that a candidate defines: the symbol's own, unless that is no C identifier. */
const char *lb_function_c_name(const LbFunction *function);
/* The C names of the functions that it calls directly, one for each call. */
size_t lb_function_callees(LbArena *arena, const LbFunction *function, const char *const **names);
/* Covers all that the scorer reads. */
void lb_function_digest(const LbFunction *function, uint8_t digest[16]);
/* The function as GNU assembly. */
const char *lb_function_assembly(LbArena *arena, const LbFunction *function);

/* ---- A function's code, as a linker or an emulator needs it ---- */

/* The part of an address that an instruction or a word holds. Only HIGH is rounded for a signed LOW. */
typedef enum {
    LB_PART_WORD,
    LB_PART_CALL,
    LB_PART_HIGH,
    LB_PART_LOW,
    LB_PART_SMALL_DATA,
    LB_PART_UPPER
} LbPart;

typedef struct LbDatum LbDatum;

typedef struct {
    uint32_t offset; /* of the instruction or the word that holds the address */
    LbPart part;
    const LbDatum *target; /* NULL for the function itself */
    int32_t addend;
} LbLink;

/* Something that a function refers to. */
struct LbDatum {
    const char *name; /* NULL if the object gives it none */
    bool is_private;  /* the linker does not know it by that name */
    bool is_code, is_writable, is_jump_table, has_links;
    bool is_relative;     /* each link holds its distance from the start of the datum */
    const uint8_t *bytes; /* NULL if they are all zero */
    uint32_t size;        /* 0 if the object does not hold them */
};

/* The addresses that it holds. */
size_t lb_datum_links(LbArena *arena, const LbDatum *datum, const LbLink **links);

typedef struct {
    uint32_t offset;
    uint8_t size;
    bool is_data;       /* a pool word, an inline table entry or padding */
    const LbLink *link; /* or NULL */
    int32_t target;     /* where in the function a branch or a call leads; else -1 */
} LbInstruction;

typedef struct {
    const char *encoding; /* the ISA's name, or that of its other mode */
    const char *c_name;
    const uint8_t *bytes;
    uint32_t size;
    uint32_t address; /* in its section */
    bool big_endian;
    const LbInstruction *instructions; /* by offset, covering every byte */
    size_t instruction_count;
} LbCode;

const LbCode *lb_function_code(LbArena *arena, const LbFunction *function);

/* ---- Symbol maps ---- */

typedef struct LbMap LbMap;

LbMap *lb_map_new(LbArena *arena);
/* Adds the declarations in an ELF file's DWARF. */
bool lb_map_read_dwarf(LbMap *map, const void *bytes, size_t size, const char **error);

/* Under -gsplit-dwarf a unit's declarations are in a .dwo file, which has to be read as well. */
typedef struct {
    uint64_t id;               /* the same in both files */
    const char *file, *folder; /* where the compiler put the .dwo; the file is NULL if this is it */
} LbSplitUnit;

size_t lb_dwarf_split_units(LbArena *arena, const void *bytes, size_t size, const LbSplitUnit **units);
/* What a context declares where one function's text goes, from the index that liftbench-frontend wrote.
 * The index must outlive the map. The map fills its arena as it is read, so it is for one thread. */
const LbMap *lb_map_of_context(LbArena *arena, const void *index, size_t size, const LbFunction *function);

typedef struct LbType LbType;
typedef enum { LB_VOID, LB_INTEGER, LB_FLOAT, LB_POINTER, LB_ARRAY, LB_RECORD, LB_FUNCTION } LbTypeKind;

typedef struct {
    LbTypeKind kind;
    uint32_t size;
    bool is_signed, is_const, is_volatile, is_prototyped, is_variadic;
    const LbType *target; /* the pointee, the element or the result */
    size_t part_count;    /* members or parameters */
} LbTypeFacts;

typedef struct {
    const LbType *type;
    uint32_t offset;
    uint8_t bit_offset, bit_size; /* of a bitfield, from the least significant bit of its unit */
} LbTypePart;

/* The declared type of a global or a function, or NULL. The map may be NULL. */
const LbType *lb_map_find(const LbMap *map, const char *name);
LbTypeFacts lb_type_facts(const LbType *type);
LbTypePart lb_type_part(const LbType *type, size_t index);

/* What code shows of how a function is called. */
enum { LB_MAX_PARAMS = 24 };
typedef enum {
    LB_RETURNS_UNKNOWN,
    LB_RETURNS_NOTHING,
    LB_RETURNS_WORD,
    LB_RETURNS_PAIR,
    LB_RETURNS_FLOAT, /* these two in a float register */
    LB_RETURNS_DOUBLE
} LbReturns;
typedef struct {
    uint8_t arity;                /* argument words; there may be more */
    uint8_t returns;              /* an LbReturns */
    uint8_t width[LB_MAX_PARAMS]; /* 1, 2 or 4 bytes */
    uint8_t floats, doubles;      /* float registers, and a bit for each that holds a double */
    uint32_t float_words;         /* a bit for each argument word that is read as a float */
    uint32_t joined_words;        /* and for each that continues a struct */
    uint16_t result_size;         /* of the struct that it returns through its first word, or 0 */
    bool is_variadic;
    bool is_piece;    /* of another function, whose frame it closes */
    bool may_hand_on; /* a further argument would reach a callee that may read it */
} LbSignature;

/* The fewest argument words and float registers that some calls pass, and the most that all of them can. */
typedef struct {
    uint8_t least_words, most_words, least_floats, most_floats;
} LbBounds;

/* Any may be NULL, and each answers false where it knows nothing. */
typedef struct {
    /* What a function's own code reads and gives. */
    bool (*find)(const void *context, const char *c_name, LbSignature *signature);
    const void *context;
    /* What the callers of the function in hand pass to it and take from it. */
    bool (*find_callers)(const void *context, LbSignature *signature);
    /* What the project's calls pass to a function that it does not define. */
    bool (*find_calls)(const void *context, const char *c_name, LbBounds *bounds);
} LbSignatures;

typedef struct {
    const char *c_name;
    LbSignature shown;
    LbBounds bounds;
} LbCallee;

struct LbRequest;

/* Arguments that are only handed on count once the callee's signature is known, so a caller
 * repeats this over a project until nothing changes. False if the code cannot be read. */
bool lb_infer_signature(const struct LbRequest *request, LbSignature *signature);
/* What the function passes and takes, one entry a direct call; none if the code cannot be read. */
size_t lb_infer_callees(LbArena *arena, const struct LbRequest *request, const LbCallee **callees);
/* Adds what another call of the same function shows. */
void lb_signature_merge(LbSignature *signature, const LbSignature *other);

/* ---- Scores ---- */

/* The first three may have their cause anywhere in the function. The rest have it close by. */
typedef enum {
    LB_DIFFERENT_REGISTER, /* a value is in another register from here on */
    LB_DIFFERENT_OPERANDS, /* the same registers, in another order */
    LB_DIFFERENT_IMMEDIATE,
    LB_DIFFERENT_REFERENT, /* another symbol, pool value or branch target */
    LB_DIFFERENT_FORM,     /* the same mnemonic with another condition or addressing mode */
    LB_DIFFERENT_MNEMONIC,
    LB_DIFFERENT_MISSING,
    LB_DIFFERENT_EXTRA
} LbDifferenceKind;

typedef struct {
    uint32_t offset; /* in the reference; of the next instruction, for an extra one */
    /* The candidate's encoding less its operands, or the reference's for a missing one. For another register,
     * the reference's in the high byte and the candidate's in the low. */
    uint16_t form;
    uint8_t kind; /* an LbDifferenceKind */
    uint8_t cost;
} LbDifference;

enum { LB_MAX_DIFFERENCES = 160 };

/* Plain data, fit to store. Unused differences are zero and come last. */
typedef struct {
    bool compiled;
    uint32_t score;     /* differing rows; 0 only for a match */
    uint32_t max;       /* rows of the alignment */
    uint32_t distance;  /* the differences weighed by kind, which guides the search */
    uint32_t code_hash; /* equal for candidates that compile to the same code */
    uint32_t difference_count;
    LbDifference differences[LB_MAX_DIFFERENCES]; /* the first ones, in order */
} LbScore;

typedef enum {
    LB_ROW_SAME,
    LB_ROW_REGISTER,
    LB_ROW_IMMEDIATE,
    LB_ROW_REFERENCE,
    LB_ROW_BRANCH,
    LB_ROW_REPLACED,
    LB_ROW_INSERTED,
    LB_ROW_DELETED
} LbRowKind;

typedef struct {
    LbRowKind kind;
    const char *reference; /* NULL for an inserted row */
    const char *candidate; /* NULL for a deleted row */
    uint32_t reference_offset, candidate_offset;
    uint32_t line; /* of the C, for a caller that knows it; else 0 */
} LbAlignedRow;

LbScore lb_score(const LbFunction *reference, const LbFunction *candidate);
size_t lb_align(LbArena *arena, const LbFunction *reference, const LbFunction *candidate,
                const LbAlignedRow **rows);
/* What an aligned instruction is there for, as far as its text tells. */
typedef enum {
    LB_ROLE_CALL,
    LB_ROLE_BRANCH, /* conditional */
    LB_ROLE_JUMP,
    LB_ROLE_RETURN,
    LB_ROLE_STACK, /* a load or a store in the frame, or an address in it */
    LB_ROLE_EXTENSION,
    LB_ROLE_STORE,
    LB_ROLE_LOAD,
    LB_ROLE_ADDRESS, /* a load from the pool, or the high half of an address */
    LB_ROLE_COMPARISON,
    LB_ROLE_ARITHMETIC,
    LB_ROLE_CONSTANT,
    LB_ROLE_COPY,
    LB_ROLE_FRAME, /* makes or drops the frame, or saves registers */
    LB_ROLE_DATA,
    LB_ROLE_PADDING
} LbRole;

LbRole lb_instruction_role(const char *instruction);
/* Whether it compares, or branches on, unsigned values. */
bool lb_instruction_is_unsigned_test(const char *instruction);
/* Changes whenever the scorer's code does. */
const char *lb_scorer_identity(void);

/* ---- Passes, gates, variations and behaviours ---- */

typedef enum { LB_PASSES, LB_GATES, LB_VARIATIONS, LB_BEHAVIOURS } LbCatalogue;

typedef struct {
    const char *name; /* a gate is table/id */
    const char *why;
    bool sound;    /* gates: dropping it can give wrong C */
    bool required; /* passes: it cannot be disabled */
} LbEntry;

/* Gates come table by table, in clause order. */
size_t lb_catalogue(LbArena *arena, LbCatalogue catalogue, const LbEntry **entries);

/* The facts about a compiler that hold, in the order of their catalogue. The rest is room to grow. */
typedef struct {
    bool holds[256];
} LbBehaviours;

bool lb_behaviour_set(LbBehaviours *behaviours, const char *name, bool holds); /* false if unknown */
bool lb_behaviour_holds(const LbBehaviours *behaviours, const char *name);

/* ---- Lifting and searching ---- */

/* As many candidates as the function's size and the search's progress make worthwhile. */
enum { LB_DEFAULT_BUDGET = 0 };

/* Everything that it points at must outlive the search. */
typedef struct LbRequest {
    const LbFunction *function;
    LbBehaviours behaviours;
    const LbMap *map; /* may be NULL */
    LbSignatures signatures;
    const char *const *disabled; /* names from the catalogues */
    size_t disabled_count;
    uint32_t budget; /* candidates, the primary included */
    /* A candidate's `variations`, or NULL. That candidate is proposed first, in the primary's place. If it
     * matches, the search is over. */
    const char *choices;
    uint32_t seed; /* another seed tries other moves */
    bool check_ir; /* verify the IR after every pass of every candidate, not of the primary alone */
    /* After a match, also propose it with some choices left out, so that the move log can say which moves
     * would have led to it. */
    bool takes_lessons;
} LbRequest;

typedef struct {
    const char *text;       /* what the user gets: `whole`, or with a context what is pasted after that */
    const char *whole;      /* a file that compiles alone: C89 with no directives and no comments */
    const char *variations; /* its name: every choice, such as "flip-join@1c"; empty for the primary */
    LbScore score;          /* once accepted */
    bool is_guess;          /* it may do something else than the primary, so only a match lets it win */
} LbCandidate;

typedef struct {
    const char *table;
    const char *gate;  /* or ADMIT */
    uint32_t sites;    /* that it was first to refuse */
    uint32_t shadowed; /* that it would have refused, had no earlier gate done so */
} LbGateCount;

/* What a gate table said of one site. */
typedef struct {
    const char *table;
    const char *gate; /* the first to refuse it; NULL if none did */
    uint32_t offset;  /* in the reference */
} LbRuling;

/* One step on the way to a candidate: "ssa", a pass, "structure", a respelling or "print". */
typedef struct {
    const char *name;
    uint64_t fingerprint; /* of the function after it, or of the reason if it ended the candidate */
    const LbRuling *rulings;
    size_t ruling_count;
} LbStage;

typedef enum {
    LB_LIFTED,
    LB_DECLINED, /* the input needs something that the lifter lacks */
    LB_BROKEN    /* the lifter broke one of its own invariants: a bug, never a refusal */
} LbStatus;

typedef struct LbSearch LbSearch;

/* Lifts the primary. Never NULL. */
LbSearch *lb_search_start(const LbRequest *request);
void lb_search_free(LbSearch *search);
LbStatus lb_search_status(const LbSearch *search, const char **reason);

/* The next batch, starting with the primary alone; 0 when the search is over. Each batch is
 * answered by one lb_search_accept with a score for each candidate, in order. */
size_t lb_search_propose(LbSearch *search, const LbCandidate **candidates);
void lb_search_accept(LbSearch *search, const LbScore *scores);

/* Why the request's choices cannot all be taken, such as a site that is gone; else NULL. The first
 * candidate takes the rest. */
const char *lb_search_lost_choices(const LbSearch *search);
/* Once the search is over: if only C that goes against the context matches, the declarations that are in the
 * way, such as "Draw (draw.h:12) would have to be `void Draw(s32, u8)`". Else NULL. */
const char *lb_search_obstacles(const LbSearch *search);
/* How many candidates broke an invariant of the lifter and were left out, and the first one's reason. */
size_t lb_search_bugs(const LbSearch *search, const char **first);

/* The first candidate, until something has beaten it. */
const LbCandidate *lb_search_winner(const LbSearch *search);
/* Rules the winner out. Next come up to three cautious forms of the first winner, which have no score, and
 * then the next best, with guesses last. When none is left, the status is LB_DECLINED. */
void lb_search_refuse_winner(LbSearch *search);
/* What the reference may pass or return, and a candidate does not. */
typedef enum { LB_NO_DOUBT, LB_DOUBT_WORD, LB_DOUBT_FLOAT, LB_DOUBT_RESULT } LbDoubt;
/* Puts in the winner's place a form of it with one more such value, which has no score. False if there is
 * none, or for LB_NO_DOUBT; the winner that was first doubted is then back. */
bool lb_search_doubt_winner(LbSearch *search, LbDoubt doubt);
size_t lb_search_tried(const LbSearch *search, const LbCandidate **candidates);
/* A line for each move that was tried, with its outcome and its features. The move weights are fitted to
 * these. */
const char *lb_search_move_log(LbSearch *search);
/* The primary's stages, as far as it got. */
size_t lb_search_stages(const LbSearch *search, const LbStage **stages);
/* A count that grows with the time spent lifting: the values in each candidate, at each pass. */
uint64_t lb_search_work(const LbSearch *search);
/* The primary's census; only gates that were true somewhere appear. */
size_t lb_search_gates(const LbSearch *search, const LbGateCount **counts);

/* The characters of one expression or statement, and the instruction that it came from. */
typedef struct {
    uint32_t begin, end;
    uint32_t offset; /* in the reference */
    uint32_t line;   /* of `begin`, from 1 */
    bool is_statement;
    bool is_loop; /* then `offset` is only where it starts */
} LbOrigin;

/* All that is known about one candidate. */
typedef struct {
    LbCandidate candidate;
    const LbOrigin *origins; /* inner before outer */
    size_t origin_count;
    const LbGateCount *gates;
    size_t gate_count;
} LbResult;

/* The candidate is the winner or one of those tried. The result lasts as long as the search. */
const LbResult *lb_search_result(LbSearch *search, const LbCandidate *candidate);
/* The line of C behind the reference's instruction at an offset; 0 if the body is empty. */
uint32_t lb_result_line(const LbResult *result, uint32_t offset);

/* The winner after a stage: "ssa", a pass's name, or "why" for the reason behind each
 * declaration. NULL if there is no such stage or it was not reached. */
const char *lb_search_dump(LbSearch *search, const char *stage);

#ifdef __cplusplus
}
#endif

#endif
