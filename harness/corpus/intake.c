/* Objects go first, so that assembly which they were built from is not taken twice. */
#include "corpus/intake.h"

#include "assemble/assembly.h"
#include "project/listing.h"

enum { ASSEMBLER_SECONDS = 600, MAX_ASSEMBLY_BYTES = 64 << 20 };

static const Rule *rule_for(const Intake *intake, const Found *found) {
    EACH (index, intake->rules)
        if (pattern_matches(intake->rules.items[index].pattern, found->path) ||
            pattern_matches(intake->rules.items[index].pattern, found->name))
            return &intake->rules.items[index];
    return NULL;
}

static const char *free_unit_name(const Intake *intake, const char *wanted) {
    const char *name = wanted;
    for (int index = 0, copies = 1; index < intake->units.count; index++)
        if (!strcmp(intake->units.items[index].name, name)) {
            name = arena_format(intake->survey->arena, "%s~%d", wanted, ++copies);
            index = -1;
        }
    return name;
}

/* A file that is only a function's body has the name that its stub gives it, or else its own. */
static const char *name_of_body(const Survey *survey, const Found *found) {
    const char *stem = path_name(survey->arena, found->name);
    const char *file = survey->tree ? tree_below(survey->tree, found->path) : NULL;
    const Stub *stub = file ? tree_stub_including(survey->tree, file) : NULL;
    return !stub || !stub->names.count || names_find(stub->names, stem) >= 0 ? stem : LAST(stub->names);
}

/* Returns why it is left, or NULL. With no target, each known one has a try. */
static const char *assemble(const Survey *survey, Found *found, const Target *target) {
    Arena *arena = survey->arena;
    const char *text = file_read(arena, found->path, MAX_ASSEMBLY_BYTES).data,
               *error = "no target has an assembler";
    bool is_body = listing_is_bare_body(arena, text);
    if (!is_body && !listing_functions(arena, text).count &&
        !text_matches(text, "(?m)^\\s*\\.globa?l\\s+\\w"))
        return "no functions";
    const char *name = is_body ? name_of_body(survey, found) : NULL;
    for (int index = 0; index < (target ? 1 : survey->known.count) && !found->bytes.data; index++) {
        const Target *tried = target ? target : survey->known.items[index];
        if (target || (tried->is_default && tried->assembler))
            found->bytes = assemble_file(arena, tried, found->path, name, ASSEMBLER_SECONDS, &error);
    }
    return found->bytes.data ? NULL : error;
}

static Target *first_usable(const Survey *survey, const LbIsa *isa) {
    EACH (index, survey->known) {
        Target *target = survey->known.items[index];
        if (target->isa == isa && target->is_default && !target_missing(survey->arena, target))
            return target;
    }
    return NULL;
}

static const char *why_needless(const Intake *intake, const Origin *origin, Names functions) {
    Arena *arena = intake->survey->arena;
    if (!functions.count)
        return "no functions";
    EACH (position, intake->units) {
        const Unit *unit = &intake->units.items[position];
        if (!strcmp(intake->origins.items[position].digest, origin->digest))
            return arena_format(arena, "the same bytes as %s", unit->name);
        bool holds_all = origin->found.is_assembly && !intake->origins.items[position].found.is_assembly;
        for (int index = 0; holds_all && index < functions.count; index++)
            holds_all = names_find(unit->todo, functions.items[index]) >= 0;
        if (holds_all)
            return arena_format(arena, "its functions are in %s", unit->name);
    }
    return NULL;
}

/* Returns why it is left, or NULL. */
static const char *take(Intake *intake, Found found, Target *fallback) {
    Survey *survey = intake->survey;
    Arena *arena = survey->arena;
    Origin origin = {.found = found, .rule = rule_for(intake, &found)};
    Unit unit = {.target = origin.rule ? origin.rule->target : survey_target(survey, &found)};
    origin.is_described = unit.target && !origin.rule;
    unit.target = unit.target ? unit.target : fallback;
    const char *error = found.is_assembly ? assemble(survey, &origin.found, unit.target) : NULL;
    unit.bytes = origin.found.bytes;
    unit.object = error ? NULL : lb_object_open(arena, unit.bytes.data, unit.bytes.size, &error);
    if (!unit.object)
        return error;
    const LbIsa *isa = lb_object_isa(unit.object);
    unit.target = unit.target ? unit.target : first_usable(survey, isa);
    if (!unit.target)
        return arena_format(arena, "no compiler for %s is available", lb_isa_name(isa));
    if (isa != unit.target->isa)
        return arena_format(arena, "it is %s, and %s is %s", lb_isa_name(isa), unit.target->name,
                            lb_isa_name(unit.target->isa));
    Names functions = object_functions(arena, unit.object);
    origin.digest = bytes_digest_hex(arena, unit.bytes);
    error = why_needless(intake, &origin, functions);
    if (error)
        return error;
    unit.name = free_unit_name(intake, found.name);
    unit.source = survey_source(survey, &origin.found, functions);
    unit.todo = survey_todo(survey, &origin.found, unit.source, functions);
    PUSH(arena, intake->units, unit);
    PUSH(arena, intake->origins, origin);
    return NULL;
}

void intake_all(Intake *intake, Target *fallback) {
    Finds finds = survey_finds(intake->survey);
    for (int takes_assembly = 0; takes_assembly < 2; takes_assembly++)
        EACH (index, finds) {
            Found found = finds.items[index];
            if (found.is_assembly != takes_assembly)
                continue;
            found.left_because = found.left_because ? found.left_because : take(intake, found, fallback);
            if (found.left_because)
                PUSH(intake->survey->arena, intake->left, found);
            stop_if_asked();
        }
}
