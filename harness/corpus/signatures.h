/* How each function of a project is called, inferred from its own code when a row first asks. */
#ifndef CORPUS_SIGNATURES_H
#define CORPUS_SIGNATURES_H

#include "corpus/project.h"

struct Inferred *signatures_table_new(int count);
/* Names resolve as they do inside this function's unit. */
bool signatures_find(const Routine *asker, const char *c_name, LbSignature *signature);
/* For a function whose inference ended a worker: its callers go on without it. */
void signatures_give_up(const Routine *routine);
bool signatures_are_given_up(const Routine *routine);

#endif
