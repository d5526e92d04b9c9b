#include "conform/conform.h"

void conform(Lift *lift, Unit *unit) {
    Conformer conformer = {lift, lift->arena, unit, scope_of(lift->request->map)};
    if (!conformer.scope)
        return;
    conform_signature(&conformer);
    conform_names(&conformer);
    split_member_tests(&conformer);
    use_address_macros(&conformer);
    /* The steps above leave casts where a conversion would do. */
    convert_strictly(&conformer);
    choose_union_members(&conformer);
    name_constants(&conformer);
    name_sizes(&conformer);
    use_subscripts(&conformer);
}
