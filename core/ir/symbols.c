/* The symbol that a reference stands for. */
#include "ir/symbols.h"

Symbol symbol_from_reference(Lift *lift, const Ref *ref) {
    if (ref->kind != REF_SYMBOL && ref->kind != REF_DATA)
        decline(lift, "address of code used as a value");
    if (ref->is_anonymous && !ref->datum)
        decline(lift, "a symbol that C cannot name");
    bool is_private = ref->datum && ref->datum->is_anonymous;
    return (Symbol){.name = is_private ? NULL : ref->name,
                    .is_code = ref->is_code,
                    .data = ref->data,
                    .size = ref->datum ? ref->datum->size : ref->size,
                    .datum = ref->datum};
}

bool is_symbol_of(const Symbol *symbol, const Ref *ref) {
    if (symbol->datum && ref->datum)
        return is_same_datum(symbol->datum, ref->datum);
    return symbol->name && ref->name && !ref->is_anonymous && strcmp(symbol->name, ref->name) == 0;
}

Symbol *ir_referent(Lift *lift, Function *function, const Ref *ref) {
    Symbol found = symbol_from_reference(lift, ref);
    EACH (i, function->symbols) {
        Symbol *symbol = function->symbols.items[i];
        if (is_symbol_of(symbol, ref)) {
            symbol->is_code |= found.is_code;
            return symbol;
        }
    }
    return ir_add_symbol(function, found);
}
