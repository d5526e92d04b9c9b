/* What the rest of a project shows of one function: its callees' signatures, and how its callers call it. */
#ifndef CORPUS_CALLERS_H
#define CORPUS_CALLERS_H

#include "corpus/project.h"

typedef VEC(const Routine *) Callers;

struct CallGraph *call_graph_new(Arena *arena);
/* The first few, other than itself. A process's first question reads all of the project's code. */
Callers routine_callers(const Routine *routine);
LbSignatures signatures_seen_from(const Routine *routine);

#endif
