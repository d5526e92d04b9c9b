/* What the rest of a project shows of one function: its callees' signatures, and how its callers call it. */
#ifndef CORPUS_CALLERS_H
#define CORPUS_CALLERS_H

#include "corpus/project.h"

struct CallGraph *call_graph_new(Arena *arena);
LbSignatures signatures_seen_from(const Routine *routine);

#endif
