#include "ir/struct_result.h"

#include "ir/alias.h"
#include "ir/bits.h"

enum { WORD = 4, SMALLEST = 8, DEEPEST = 64 };

typedef struct {
    Arena *arena;
    StructResult result;
    int returns;
} Survey;

int64_t ir_copied_size(const Value *value) {
    bool is_memcpy = ir_is_memcpy(value) && ir_source(ARG(value, 2))->op == OP_CONST;
    return is_memcpy ? MAX(ir_source(ARG(value, 2))->imm, 0) : value->op == OP_MOVE ? value->imm : 0;
}

static Filling filling_of(Value *user, int64_t offset) {
    if (user->op == OP_STORE)
        return (Filling){user, offset + user->imm, user->is_volatile || user->bit_size ? 0 : user->width};
    return (Filling){user, offset, user->op == OP_RESULT ? user->imm : ir_copied_size(user)};
}

static bool only_fills(Survey *survey, const Value *address, int64_t offset, int depth) {
    EACH_USE (use, address) {
        Value *user = use->user;
        int32_t step = 0;
        Filling filling = filling_of(user, offset);
        if (use->param || use->slot != user->args.items || !depth)
            return false;
        if (filling.size)
            PUSH(survey->arena, survey->result.fillings, filling);
        survey->returns += user->op == OP_RETURN;
        bool derives = user->op == OP_COPY || ir_is_op_const(user, OP_ADD, &step) ||
                       (user->op == OP_CALL && filling.size);
        if (derives        ? !only_fills(survey, user, offset + step, depth - 1)
            : filling.size ? filling.offset < 0
                           : user->op != OP_RETURN || offset)
            return false;
    }
    return true;
}

static bool copies_a_local(const Value *operation) {
    Value *source = operation->op == OP_RESULT ? NULL : ir_source(ARG(operation, 1));
    if (source && operation->op == OP_STORE)
        source = source->op == OP_LOAD ? ARG(source, 0) : NULL;
    const Value *object = source ? ir_object_of(ir_source(source)) : NULL;
    return object && object->op == OP_FRAME;
}

StructResult find_struct_result(const Lift *lift, const Function *function) {
    const Values *params = &function->blocks.items[0]->params;
    Survey survey = {.arena = lift->arena};
    StructResult *result = &survey.result;
    if (!params->count || params->items[0]->cls != CLASS_I32 || params->items[0]->object ||
        !only_fills(&survey, params->items[0], 0, DEEPEST) || !result->fillings.count)
        return (StructResult){0};
    int64_t start = INT64_MAX, end = 0;
    bool is_from_local = true;
    EACH (i, result->fillings) {
        start = MIN(start, result->fillings.items[i].offset);
        end = MAX(end, result->fillings.items[i].offset + result->fillings.items[i].size);
        is_from_local &= copies_a_local(result->fillings.items[i].operation);
    }
    EACH_BLOCK (block, function)
        survey.returns -= block->last->op == OP_RETURN && function->returns != CLASS_NONE;
    if (start || end % WORD || survey.returns || end > INT32_MAX ||
        end < SMALLEST + WORD * behaves(lift, BEHAVIOUR_RETURNS_PAIRS_IN_REGISTERS))
        return (StructResult){0};
    result->size = (uint32_t)end;
    result->is_returned = function->returns != CLASS_NONE;
    result->is_shown =
        function->gives_struct ||
        (result->is_returned && (is_from_local || behaves(lift, BEHAVIOUR_BUILDS_RESULT_IN_PLACE)));
    return *result;
}
