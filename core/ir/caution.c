#include "ir/caution.h"

const Variation cautious = {"cautious", "all that might be an argument, a result or volatile is one", 0};

Caution choose_caution(Lift *lift) {
    return (Caution)choose(lift, (Site){.variation = &cautious, .options = CAUTION_COUNT});
}
