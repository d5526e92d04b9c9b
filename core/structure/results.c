/* What the code shows of a callee's result type, for a compiler whose callers extend a narrow result.
 * It makes a call before it fetches the destination only if the result needs no conversion, and unoptimised
 * it converts through a move. */
#include "structure/speller.h"

const Variation result_width = {
    "result-width", "a result of which only the low bytes are used is narrow, or is a word", 45, SPELLING};

static bool is_stored_by(const Value *call, const Value *user) {
    return user->op == OP_STORE && ARG(user, 1) == call && ARG(user, 0) != call;
}

/* A destination that is read from memory has to be fetched, even if its offset comes later. */
static bool fetches_destination_first(const Value *call, const Value *store) {
    const Value *address = ARG(store, 0);
    while (address->op == OP_ADD && ARG(address, 1)->op == OP_CONST)
        address = ARG(address, 0);
    return address->position < call->position;
}

/* The store or the conversion that cuts down what is computed from the result, or else its user. */
static const Value *cutting_user(const Use *use) {
    const Value *user = use->user;
    while (!use->param && user->use_count == 1 && !user->uses->param &&
           (user->op == OP_ADD || user->op == OP_SUB || op_is_bitwise(user->op)))
        user = user->uses->user;
    return ir_is_narrow_extension(user) || user->op == OP_STORE ? user : use->user;
}

typedef struct {
    const Value *first, *witness;
} Cuts;

GATES(result_width_table, "result-width", Cuts, cuts) {
    SITE_AT(cuts->first->at);
    DOUBT("shows", "a word that is converted would give the same code", !cuts->witness);
}

static const Type *narrow_type(Speller *speller, const Values *calls) {
    const Value *first = NULL, *witness = NULL;
    EACH (i, *calls)
        EACH_USE (use, calls->items[i]) {
            const Value *call = calls->items[i], *user = cutting_user(use);
            bool is_direct = user == use->user;
            first = first ? first : user;
            if (use->param ||
                !(ir_is_narrow_extension(user) || is_stored_by(call, user) ||
                  (!is_direct && user->op == OP_STORE)) ||
                user->width > 2 || user->width != first->width)
                return NULL;
            bool shows = !is_direct || ir_is_narrow_extension(user)
                             ? !(call->form & FORM_CONVERTED)
                             : !fetches_destination_first(call, user) &&
                                   (user->form & FORM_MEMBER || !(user->form & FORM_CONVERTED));
            witness = shows && (!witness || !ir_is_narrow_extension(witness)) ? user : witness;
        }
    if (!first || !admits(speller->lift, &result_width_table, &(Cuts){first, witness},
                          site_for(&result_width, first, 2)))
        return NULL;
    witness = witness ? witness : first;
    bool is_signed = ir_is_narrow_extension(witness) ? witness->op == OP_SEXT
                                                     : spell_access(speller, witness)->type->is_signed;
    return type_int(witness->width, is_signed);
}

/* In optimised code only a global's address shows it, since any other may have been at hand already. */
static bool shows_conversion(const Speller *speller, const Value *call, const Value *store) {
    const Value *place = ARG(store, 0);
    return fetches_destination_first(call, store) &&
           (behaves(speller->lift, BEHAVIOUR_LOCALS_IN_FRAME) ||
            (place->op == OP_SYMBOL && place->block == call->block && place->uses->user == store));
}

static const Type *other_than(Arena *arena, const Type *word) {
    if (word->kind != TYPE_POINTER)
        return type_int(4, !word->is_signed);
    return type_pointer(arena, word->target->kind == TYPE_VOID ? type_int(1, false) : type_void());
}

const Type *converted_result_type(Speller *speller, const Values *calls, const Type *word) {
    for (int i = 0; i < calls->count && word->size == 4 && word->kind != TYPE_FLOAT; i++)
        EACH_USE (use, calls->items[i])
            if (is_stored_by(calls->items[i], use->user) && use->user->width == 4 &&
                shows_conversion(speller, calls->items[i], use->user))
                return other_than(speller->arena, word);
    return word;
}

const Type *written_result_type(Speller *speller, const Values *calls, const Type *word) {
    const Type *narrow = word->size == 4 && word->kind != TYPE_FLOAT ? narrow_type(speller, calls) : word;
    return narrow ? narrow : converted_result_type(speller, calls, word);
}
