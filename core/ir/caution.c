#include "ir/caution.h"

const Variation cautious = {"cautious", "all that might be an argument, a result or volatile is one", 0,
                            SPELLING};

Caution choose_caution(Lift *lift) {
    return (Caution)choose(lift, (Site){.variation = &cautious, .options = CAUTION_COUNT});
}

Site site_of_doubt(LbDoubt doubt, int option) {
    return (Site){.variation = &cautious, .part = doubt, .options = DOUBT_OPTIONS, .option = option};
}
