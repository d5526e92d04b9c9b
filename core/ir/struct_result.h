/* A struct is returned through a pointer that goes ahead of the arguments. The function only writes through
 * it, and most compilers return it too. */
#ifndef IR_STRUCT_RESULT_H
#define IR_STRUCT_RESULT_H

#include "ir/lift.h"

typedef struct {
    Value *operation;
    int64_t offset, size;
} Filling;

typedef struct {
    uint32_t size; /* 0 if the first parameter can be no such pointer */
    VEC(Filling) fillings;
    bool is_returned;
    bool
        is_shown; /* the code is what this compiler makes of a returned struct, and seldom of anything else */
} StructResult;

StructResult find_struct_result(const Lift *lift, const Function *function);
/* How many bytes a move copies, or a call of memcpy with a constant size; else 0. */
int64_t ir_copied_size(const Value *value);

#endif
