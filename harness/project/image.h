/* Objects laid end to end as a linker would lay them, so that two builds can be compared. */
#ifndef PROJECT_IMAGE_H
#define PROJECT_IMAGE_H

#include "util/files.h"

typedef enum { AREA_CODE, AREA_CONSTANTS, AREA_VARIABLES, AREA_ZEROS, AREA_COUNT } Area;

typedef struct {
    const char *name;
    const LbFunction *function;
    size_t offset;
    bool is_local;
} LaidFunction;

/* Set the arena, zero the rest. */
typedef struct {
    Arena *arena;
    Text areas[AREA_COUNT];
    VEC(LaidFunction) functions; /* in order */
    Names defined, undefined;    /* global symbols */
    bool is_scattered; /* an object has several sections of code, whose order is the linker's choice */
} LaidImage;

/* The bytes must be an object that lb_object_open takes. */
void image_add(LaidImage *image, Bytes bytes);
/* The first object's functions that the second has with other code, and if asked those that it lacks. Its
 * data may be NULL. */
Names functions_differing(Arena *arena, Bytes wanted, Bytes built, bool counts_absent);
/* The first way in which linking the second would give other code or data than the first, or NULL. */
const char *image_difference(const LaidImage *before, const LaidImage *after);

#endif
