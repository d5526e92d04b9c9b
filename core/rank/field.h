/* The candidates of one search: how one enters, and which of them wins. */
#ifndef RANK_FIELD_H
#define RANK_FIELD_H

#include "rank/row.h"

/* What the search knows of a candidate beside its LbCandidate. */
typedef struct {
    Sites chosen;
    uint64_t text_hash;
    int gotos, guesses, casts, lines;
    bool has_map, is_refused;
    const char *obstacles; /* as in Printed */
} Entry;

typedef struct {
    Row row;
    Arena *scratch; /* holds the last lift */
    const Attempt *primary;
    VEC(LbCandidate) candidates;
    VEC(Entry) entries;
    int scored;                 /* candidates before this one have their scores */
    int winner;                 /* -1 once all are refused */
    int first_refused, caution; /* the latter is the last Caution with which that was tried again */
    bool is_in_doubt;           /* a form that passes or returns more stands in for the winner `doubted` */
    int doubted, answers[LB_DOUBT_RESULT + 1]; /* the latter are the last options tried */
    bool admits_guesses;                       /* all the others have been refused */
    uint32_t lifts, bugs;
    const char *first_bug;
    const char *last_reason; /* for which the last lift gave no C */
} Field;

/* NULL if the choices give no C. The attempt lasts until the next lift. */
const Attempt *field_lift(Field *field, Sites chosen);
const Attempt *field_relift(Field *field, int index);
Entry entry_of(Arena *arena, const Attempt *attempt);
/* The candidate with the attempt's text, or -1. */
int field_find(const Field *field, const Attempt *attempt);
/* Adds a candidate whose text is new. */
int field_enter(Field *field, const Attempt *attempt);
/* Gives a candidate the choices of an attempt that has its text. */
void field_rename(Field *field, int index, const Attempt *attempt);
void field_score(Field *field, const LbScore *scores);
void field_refuse_winner(Field *field);
bool field_doubt_winner(Field *field, LbDoubt doubt);
/* At the end, rules out all that goes against the context. Returns the obstacles if such a one had won. */
const char *field_bar_defiant(Field *field);

bool is_more_readable(const Entry *a, const Entry *b);
/* By distance, which guides the search, and not by score. */
bool field_is_nearer(const Field *field, int a, int b);
bool field_matches(const Field *field, int index);

#endif
