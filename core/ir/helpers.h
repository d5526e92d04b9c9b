/* The routines that compilers call for operations that the machine lacks. A lifter takes their
 * arity and result size from here, and passes their arguments as plain words. */
#ifndef IR_HELPERS_H
#define IR_HELPERS_H

#include "ir/ir.h"

typedef enum {
    HELPER_PLAIN,    /* op, on signed integers where that matters */
    HELPER_UNSIGNED, /* a conversion whose integer side is unsigned */
    HELPER_ORDERS    /* the result compared with 0 by op, or by its negation, gives the answer */
} HelperKind;

typedef struct {
    const char *name;
    Opcode op;
    Class result, first, second; /* second is CLASS_NONE for one operand */
    HelperKind kind;
} Helper;

/* NULL for any other name, and for NULL. */
const Helper *helper_find(const char *name);

#endif
