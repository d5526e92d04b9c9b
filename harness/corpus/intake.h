/* Turning what an import finds into units: assembling it, and leaving what has nothing new. */
#ifndef CORPUS_INTAKE_H
#define CORPUS_INTAKE_H

#include "corpus/project.h"
#include "corpus/survey.h"

/* --unit-target */
typedef struct {
    const char *written;
    Pattern *pattern;
    Target *target;
} Rule;

typedef struct {
    Found found;
    const char *digest;
    const Rule *rule;  /* that gave it its target, or NULL */
    bool is_described; /* the project's own files gave it its target */
} Origin;

typedef struct {
    /* Set these two, zero the rest. */
    Survey *survey;
    VEC(Rule) rules;

    Units units;
    VEC(Origin) origins; /* of the units */
    Finds left;
} Intake;

/* The fallback is for what nothing else gives a target. Without one, it is the first usable known target
 * for the object's ISA. */
void intake_all(Intake *intake, Target *fallback);

#endif
