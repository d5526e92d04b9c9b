#include "structure/facts.h"

const Variation field_type = {
    "field-type", "a bitfield within one byte is declared as a byte, or as a halfword", 30, SPELLING};
const Variation member_sign = {"member-sign", "a narrow place in memory is declared with the other sign", 10,
                               SPELLING};
const Variation global_member = {
    "global-member", "a global that is reached only at its start is a struct's first member", 14, SPELLING};

/* More than all the evidence of a function's other accesses. */
enum { DECIDING_VOTES = 1000 };

/* A load's declaration shows up to its last use, and a store's from where its value is made. */
static bool varies_for(Lift *lift, const Variation *variation, const Value *access) {
    if (access->op == OP_LOAD)
        return choose_for(lift, variation, access, 2);
    const Value *stored = ARG(access, 1);
    uint32_t from = stored->block == access->block ? MIN(stored->at, access->at) : access->at;
    return choose(lift, (Site){variation, access->at, 0, 2, 0, from, access->at});
}

void vary_slot(const Facts *facts, const Value *access, Slot *slot) {
    Lift *lift = facts->lift;
    const Address *address = FACTS(facts, access)->address;
    bool stores_constant = access->op == OP_STORE && ARG(access, 1)->op == OP_CONST;
    /* A value is converted to the field's declared type, which decides when it is fetched. */
    if (access->op == OP_STORE && access->bit_size && access->width == 1 && !stores_constant &&
        behaves(lift, BEHAVIOUR_CONVERTS_TO_FIELD_TYPE))
        slot->field_size = varies_for(lift, &field_type, access) ? 2 : 0;
    if (access->width < 4 && !access->bit_size && !stores_constant &&
        behaves(lift, BEHAVIOUR_SHORTENS_OPERATIONS) && varies_for(lift, &member_sign, access))
        slot->signed_votes = slot->signed_votes > 0 ? -DECIDING_VOTES : DECIDING_VOTES;
    if (address && address->base->op == OP_SYMBOL && !address->offset && !address->term_count &&
        !access->bit_size && behaves(lift, BEHAVIOUR_MEMBERS_DIFFER))
        slot->forms |= varies_for(lift, &global_member, access) ? FORM_MEMBER : 0;
}
