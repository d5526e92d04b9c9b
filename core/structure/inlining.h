/* The question whether one value can be, and was, spelled at its uses. */
#ifndef STRUCTURE_INLINING_H
#define STRUCTURE_INLINING_H

#include "structure/facts.h"

/* How far below a value its operands are looked at. */
enum { LOOK_DEPTH = 6 };

typedef struct {
    Facts *facts;
    const Value *value;
    const Values *points; /* where it would be spelled */
} Inlining;

/* ---- inline_gates.c ---- */

extern const GateTable inline_table;

const Value *statement_of(const Facts *facts, const Value *point);
bool runs_once(const Value *value);
bool is_called_first(const Inlining *inlining);
bool converts_pinned_call(const Inlining *inlining);
bool stays_in_variable(const Facts *facts, const Value *leaf);

/* ---- naming_evidence.c ---- */

extern const GateTable leaf_table;

bool had_name(const Inlining *inlining);
bool is_mid_statement(const Inlining *inlining);
/* Whether another statement stands between the value and the first that uses it. */
bool precedes_statement(const Inlining *inlining, bool counts_assignments);
/* Whether it is used only to reach memory, and if so whether any access adds a displacement. */
typedef enum { NOT_ONLY_ADDRESSES, ADDRESSES_DIRECTLY, ADDRESSES_DISPLACED } Addressing;
Addressing only_addresses(const Value *value);
const Loop *served_loop(const Value *value);
bool escaped_evaluation(const Value *leaf);

#endif
