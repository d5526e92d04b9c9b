#include "structure/structure.h"

#include "structure/declared.h"
#include "structure/flow.h"

static void drop_unused_labels(Stmt **link, void *context) {
    (void)context;
    while (*link && (*link)->kind == STMT_LABEL && !(*link)->label->uses)
        *link = (*link)->next;
}

/* A lone return that every jump has repeated is no longer reached. */
static void drop_unreached_return(Stmt **link, void *context) {
    (void)context;
    Stmt *stmt = *link, *next = stmt->next;
    if (!next || next->kind != STMT_RETURN || stmt_is_entry(stmt))
        return;
    stmt->next = NULL;
    for (bool leaves = stmts_leave(stmt); leaves && next && next->kind == STMT_RETURN;)
        next = next->next;
    stmt->next = next;
}

static Facts *facts_of(Lift *lift, const Function *function) {
    Facts *facts = NEW(lift->arena, Facts);
    *facts = (Facts){
        .lift = lift, .arena = lift->arena, .function = function, .liveness = liveness_new(function, false)};
    facts->values = NEW_ARRAY(lift->arena, ValueFacts, function->value_count);
    find_demands(facts);
    /* Whether a value can wait until its use depends on which variables change meanwhile. */
    find_variables(facts);
    find_temporaries(facts);
    facts->liveness = liveness_new(function, true);
    if (merge_variables(facts))
        find_temporaries(facts);
    find_widths(facts);
    /* An address is taken apart down to its named values, and the types follow from the parts. */
    find_declared_pointers(facts);
    find_addresses(facts);
    find_shapes(facts);
    find_copied_signs(facts);
    find_overlaps(facts);
    declare_shapes(facts);
    return facts;
}

static void list_holders(const Facts *facts, Unit *unit) {
    unit->holders = NEW_ARRAY(facts->arena, const Name *, facts->function->value_count);
    for (int id = 0; id < facts->function->value_count; id++)
        unit->holders[id] = facts->values[id].variable ? facts->values[id].variable->name : NULL;
}

Unit *structure(Lift *lift, const Function *function) {
    Arena *arena = lift->arena;
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){.arena = arena, .name = function->name, .big_endian = function->big_endian};
    Speller speller = {.facts = facts_of(lift, function),
                       .lift = lift,
                       .arena = arena,
                       .unit = unit,
                       .layout = {.lift = lift, .big_endian = function->big_endian},
                       .object_names = NEW_ARRAY(arena, Name *, function->objects.count)};
    EACH (i, function->symbols)
        PUSH(arena, speller.symbols, (SymbolName){function->symbols.items[i], NULL});
    declare_structs_by_value(&speller);
    declare_signature(&speller);
    bool keeps_jumps = behaves(lift, BEHAVIOUR_KEEPS_JUMPS);
    Blocks order = keeps_jumps ? function->blocks : source_order(lift, function);
    Flow flow = flow_of(&speller, &order);
    order_locals(&speller);
    list_holders(speller.facts, unit);
    if (keeps_jumps && parse_jumps(&flow, function, &unit->body)) {
        stmts_visit(&unit->body, drop_unused_labels, NULL);
        return unit;
    }
    flow_skip_empty(&flow);
    join_conditions(&flow);
    unit->body = nest_regions(&flow);
    stmts_visit(&unit->body, drop_unused_labels, NULL);
    stmts_visit(&unit->body, drop_unreached_return, NULL);
    Stmt **last = stmts_last(&unit->body);
    if (stmt_is_bare_return(*last))
        *last = NULL;
    return unit;
}
