/* The gate census of a run: for each gate, the sites that it was first to refuse. */
#ifndef ANALYSIS_CENSUS_H
#define ANALYSIS_CENSUS_H

#include "analysis/filter.h"

#define ADMIT "ADMIT"

typedef struct {
    const char *table, *gate, *why;
    const char *soundness; /* "yes" or "no"; empty for ADMIT, and for a gate that this build lacks */
    long sites, shadowed;
    Rows rows;        /* where it was first to refuse a site */
    Rows shadow_rows; /* where it was true behind an earlier gate */
} GateTotal;

/* This build's gates table by table, in clause order and with ADMIT last; then any others. */
typedef VEC(GateTotal) Census;

Census census_take(const Run *run, Rows rows);
typedef struct {
    const GateTotal *before, *after; /* either may be a blank one */
} GateChange;

typedef VEC(GateChange) GateChanges;

/* The gates whose sites or rows are not as many in the two. */
GateChanges census_changes(Arena *arena, Census before, Census after);
/* Why a gate refused nothing: "shadowed", "never true" or "never asked". Otherwise empty. */
const char *census_idleness(Census census, const GateTotal *total);

#endif
