/* A gate table is one decision: named clauses, each with the condition under which it refuses a site.
 *
 *     GATES(tail_table, "unmerge", Tail, tail) {
 *         SITE_AT(tail->join->at);
 *         GATE("few-arms", "so many copies would not have been written out", tail->join->preds.count > 8);
 *     }
 *
 * `lift` is in scope. Where the census counts, every clause is asked, so none may rely on an earlier one.
 * To list the clauses, the body runs on a zeroed site and no condition is evaluated. */
#ifndef IR_GATES_H
#define IR_GATES_H

#include "base/arena.h"

typedef struct Lift Lift;
typedef struct Ruling Ruling;

typedef struct {
    const char *id, *why;
    bool sound;
    uint32_t sites, shadowed; /* that it was first to refuse, and that an earlier gate had refused */
} Gate;

typedef VEC(Gate) Gates;

typedef struct {
    const char *name;
    void (*ask)(Ruling *ruling, const void *site);
} GateTable;

typedef struct {
    const GateTable *table;
    Gates gates;
    uint32_t admitted;
} TableCount;

/* One run through a table's clauses. */
struct Ruling {
    Lift *lift;
    const GateTable *table;
    Gate *counted; /* NULL outside the census */
    int asked;
    bool is_refused;
    bool only_doubts;       /* the clauses that refuse outright are past */
    bool is_barred;         /* by one of those */
    const char *refused_by; /* the first */
    uint32_t at;
    Arena *list_in; /* set when the clauses are only listed */
    Gates listed;
};

#define GATES(table, name, Type, site)                                                                       \
    static void table##_clauses(Ruling *ruling, Lift *lift, const Type *site);                               \
    static void table##_ask(Ruling *ruling, const void *any) {                                               \
        static const Type blank;                                                                             \
        table##_clauses(ruling, ruling->lift, any ? any : &blank);                                           \
    }                                                                                                        \
    const GateTable table = {name, table##_ask};                                                             \
    static void table##_clauses(Ruling *ruling, __attribute__((unused)) Lift *lift, const Type *site)

/* The site's offset in the reference, by which two runs are compared. */
#define SITE_AT(offset) (ruling->at = ruling->counted ? (offset) : 0)
#define CLAUSE(id, why, sound, ...)                                                                          \
    if (gate_is_asked(ruling, id, why, sound) && (__VA_ARGS__) && gate_refuses(ruling, id))                  \
    return
#define GATE(id, why, ...) CLAUSE(id, why, false, __VA_ARGS__)
/* Dropping it can give wrong C. */
#define SOUND_GATE(id, why, ...) CLAUSE(id, why, true, __VA_ARGS__)
/* It only sets the default, which the site's variation can overrule: see `admits`. These come last. */
#define DOUBT(id, why, ...)                                                                                  \
    ruling->only_doubts = true;                                                                              \
    GATE(id, why, __VA_ARGS__)

static inline bool gate_is_asked(Ruling *ruling, const char *id, const char *why, bool sound) {
    if (ruling->list_in)
        PUSH(ruling->list_in, ruling->listed, (Gate){id, why, sound, 0, 0});
    ruling->asked++;
    return !ruling->list_in;
}

/* Records that the clause just asked holds. True if the later ones need not be asked. */
bool gate_refuses(Ruling *ruling, const char *id);
Gates gates_of(Arena *arena, const GateTable *table);

#endif
