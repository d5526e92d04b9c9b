/* An unoptimising compiler makes a move for a conversion, even between narrow types of one width. So a copy
 * from one narrow place to another shows whether their signs agree, where nothing else shows either. */
#include "structure/facts.h"

enum { ROUNDS = 3 };

static void relate(Facts *facts, const Value *store, bool breaks_ties) {
    const Value *load = ARG(store, 1);
    if (store->width >= 4 || store->bit_size || load->op != OP_LOAD || load->width != store->width ||
        load->bit_size)
        return;
    Slot *from = shared_slot(facts, load), *to = shared_slot(facts, store);
    int agreement = store->form & FORM_CONVERTED ? -1 : 1;
    if (!from->signed_votes && !to->signed_votes && breaks_ties && agreement < 0)
        from->signed_votes = -1;
    if (!to->signed_votes)
        to->signed_votes = agreement * from->signed_votes;
    else if (!from->signed_votes)
        from->signed_votes = agreement * to->signed_votes;
}

void find_copied_signs(Facts *facts) {
    for (int round = 0; round < ROUNDS && behaves(facts->lift, BEHAVIOUR_COPIES_TO_CONVERT); round++)
        EACH_OPERATION (value, facts->function)
            if (value->op == OP_STORE)
                relate(facts, value, round == ROUNDS - 1);
}
