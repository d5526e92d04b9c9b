/* The making of one candidate, and the three ways in which a pass decides: a behaviour is a fact
 * about the compiler, a gate table admits or refuses a site, and a variation asks the search.
 *
 * Every candidate is lifted afresh from the decoded instructions, so any stage may ask. A site is
 * named by a machine offset, which stays the same from one candidate to the next. */
#ifndef IR_LIFT_H
#define IR_LIFT_H

#include "ir/gates.h"
#include "ir/ir.h"

#include <setjmp.h>

typedef enum {
#define BEHAVIOUR(id, name, why) BEHAVIOUR_##id,
#include "ir/behaviours.h"
#undef BEHAVIOUR
    BEHAVIOUR_COUNT
} Behaviour;

_Static_assert(BEHAVIOUR_COUNT <= sizeof(LbBehaviours), "LbBehaviours needs a longer array");

/* A guess is about what the code cannot show, such as a callee's arity. Only a match proves one, so no other
 * candidate that takes it can win, but as a last resort that the check finds right. */
typedef enum {
    SPELLING,
    CONTROL_FLOW, /* it may remove a goto, so it is tried on a match */
    CLUTTER,      /* likewise for a cast or a temporary */
    GUESS,
    BLIND_GUESS, /* the check cannot see what it changes, so it has to match */
    TIDY_GUESS   /* a blind one that removes temporaries */
} VariationKind;

typedef struct {
    const char *name;
    const char *why;
    int promise; /* 0 if the search never tries it; else 1 to 100: how early the search tries it */
    VariationKind kind;
} Variation;

/* One open choice. `part` tells apart the sites of one instruction. */
typedef struct {
    const Variation *variation;
    uint32_t at;
    uint32_t part;
    int options;       /* option 0 is the default */
    int option;        /* the one taken */
    uint32_t from, to; /* the code that it can change, as offsets */
} Site;

typedef VEC(Site) Sites;

/* A part is a small number, or one of these plus an opcode or a parameter's home. */
enum { SITE_OF_OPERATION = 1 << 29, SITE_OF_PARAMETER = 1 << 30 };

/* By offset, then variation, then part. */
int site_compare(const void *left, const void *right);
/* In a list that is in that order. NULL if it is not there. */
Site *site_find(const Sites *sorted, const Site *site);
/* The part that tells a value from the others of its instruction. */
uint32_t site_part(const Value *value);

struct Lift {
    Arena *arena;
    const LbRequest *request;
    const LbMap *map; /* NULL if there is none, or if this candidate ignores it */
    LbBehaviours behaviours;
    Sites chosen;  /* the options that this candidate takes, sorted */
    Sites asked;   /* every site met so far */
    Sites glanced; /* met only on a trial, and left at their defaults */
    bool counts_gates;
    VEC(TableCount) census;
    VEC(LbRuling) rulings; /* those counted, in order */
    jmp_buf escape;
    LbStatus status;
    const char *reason;
};

typedef struct {
    const char *name;
    const char *why;
    void (*run)(Lift *lift, Function *function);
} Pass;

/* Ends the candidate. The reason names the missing capability, never an address. */
#define decline(lift, ...) lift_escape(lift, LB_DECLINED, arena_format((lift)->arena, __VA_ARGS__))
/* Ends the candidate because of a bug in the lifter. */
#define broken(lift, ...) lift_escape(lift, LB_BROKEN, arena_format((lift)->arena, __VA_ARGS__))
_Noreturn void lift_escape(Lift *lift, LbStatus status, const char *reason);

bool behaves(const Lift *lift, Behaviour behaviour);
bool is_disabled(const Lift *lift, const char *name);

/* Whether an enabled gate refuses the site. Ask once a site: this is what counts. */
bool refuses(Lift *lift, const GateTable *table, const void *site);

/* The option that this candidate takes, from 0 to site.options - 1. Asking twice is harmless. */
int choose(Lift *lift, Site site);
/* For a table with doubts. A gate refuses the site outright; else option 1 of the choice turns the answer
 * round. */
bool admits(Lift *lift, const GateTable *table, const void *site, Site choice);
/* A choice at one offset that can change the code in a range. */
Site site_over(const Variation *variation, uint32_t at, int options, uint32_t from, uint32_t to);
/* A two-way choice about the code at one offset. */
Site site_at(const Variation *variation, uint32_t at);
bool varies(Lift *lift, const Variation *variation, uint32_t at);
bool varies_throughout(Lift *lift, const Variation *variation, const Function *function);
/* A choice about one value, which reaches from its definition to its last use. */
Site site_for(const Variation *variation, const Value *value, int options);
int choose_for(Lift *lift, const Variation *variation, const Value *value, int options);

#endif
