/* Gives a number the name that the project writes in such a place: `actor->state = STATE_ASLEEP`. */
#ifndef PATCH_NUMBERS_H
#define PATCH_NUMBERS_H

#include "patch/trial.h"

/* Adds the names' headers to the includes. The caller checks that it builds. */
const char *numbers_named(const Trial *trial, const char *code, Names *includes);

#endif
