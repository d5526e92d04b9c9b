/* Names the locals and the parameters. A name comes from the project where it can: from the member, the
 * global or the parameter that the value comes from or goes to, or from its struct. Else it tells the role.
 */
#include "object/names.h"
#include "spell/printer.h"

#include <ctype.h>

enum { SHORT_STEM = 10, LONGEST_STEM = 20 };

/* In rising order of preference. */
typedef enum { FROM_NOTHING, FROM_DESTINATION, FROM_SOURCE, FROM_STRUCT, FROM_COUNTING } Basis;

typedef struct {
    const char *stem;
    Basis basis;
    int steps, other_updates, loads, stores; /* the last two through it */
    bool is_index, is_result, is_called, starts_constant, holds_more_than_truth, counts_down;
} Role;

typedef struct {
    Arena *arena;
    Scope *scope;
    Role *uses; /* by Name.id */
} Naming;

/* ---- Names from the project ---- */

/* Such as unk14, sub_8001234 or field_2C, which say less than a role does. */
static bool is_placeholder(const char *name) {
    static const char *const starts[] = {"unk", "field", "pad", "filler", "bits_",
                                         "arg", "param", "var", "sub_",   "func_"};
    for (int i = 0; i < COUNT(starts); i++)
        if (strncasecmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    int digits = 0;
    for (const char *letter = name; *letter; letter++)
        digits += isdigit((unsigned char)*letter) != 0;
    return digits > 2 || !isalpha((unsigned char)*name) ||
           (digits && strlen(name) == 2 && !strchr("xyz", *name));
}

/* OamData gives oamData, and NPCState npcState. */
static const char *lower_case_start(Arena *arena, const char *name) {
    char *stem = arena_string(arena, name);
    for (char *letter = stem;
         isupper((unsigned char)*letter) && (letter == stem || !islower((unsigned char)letter[1])); letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return stem;
}

static const char *without_start(const char *name, const char *start) {
    size_t length = strlen(start);
    if (strncasecmp(name, start, length) != 0 || (length == 1 && *name != *start))
        return NULL;
    return isupper((unsigned char)name[length]) ? name + length
           : name[length] == '_'                ? name + length + 1
                                                : NULL;
}

static const char *stem_of_global(Arena *arena, const Name *global) {
    static const char *const starts[] = {"g", "s", "get", "find"};
    bool is_function = global->type->kind == TYPE_FUNCTION;
    for (int i = 2 * is_function; i < 2 + 2 * is_function; i++)
        if (without_start(global->text, starts[i]))
            return lower_case_start(arena, without_start(global->text, starts[i]));
    return NULL;
}

static const char *singular(Arena *arena, const char *name) {
    size_t length = name ? strlen(name) : 0;
    if (length < 4 || name[length - 1] != 's' || strchr("siu", name[length - 2]))
        return NULL;
    if (strcmp(name + length - 3, "ies") == 0)
        return arena_format(arena, "%.*sy", (int)length - 3, name);
    bool adds_es = name[length - 2] == 'e' && strchr("xhs", name[length - 3]);
    return arena_format(arena, "%.*s", (int)length - 1 - adds_es, name);
}

/* What the project calls the value, or NULL. */
static const char *stem_of(Arena *arena, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CAST:
    case EXPR_ADDRESS:
    case EXPR_CALL: return stem_of(arena, expr->a);
    case EXPR_INDEX: return singular(arena, stem_of(arena, expr->a));
    case EXPR_MEMBER: return expr->a->type->record->is_from_map ? expr->member->name : NULL;
    case EXPR_NAME: return expr->name->kind == NAME_GLOBAL ? stem_of_global(arena, expr->name) : NULL;
    default: return NULL;
    }
}

static const char *stem_of_struct(Arena *arena, const Type *type) {
    type = type->kind == TYPE_POINTER ? type->target : type;
    if (!type->record || !type->record->is_from_map)
        return NULL;
    const char *name = type->record->written && is_c_identifier(type->record->written) ? type->record->written
                                                                                       : type->record->tag;
    size_t length = strlen(name);
    if (strncmp(name, "Untagged", strlen("Untagged")) == 0 ||
        strncmp(name, "Anonymous", strlen("Anonymous")) == 0)
        return NULL;
    bool ends_in_t = length > 2 && strcmp(name + length - 2, "_t") == 0;
    return lower_case_start(arena, arena_format(arena, "%.*s", (int)length - 2 * ends_in_t, name));
}

/* ---- Gathering the uses ---- */

static Role *use_of(const Naming *naming, const Expr *expr) {
    while (expr->kind == EXPR_CAST)
        expr = expr->a;
    return expr->kind == EXPR_NAME && expr->name->kind <= NAME_PARAM ? &naming->uses[expr->name->id] : NULL;
}

static void suggest(Role *use, Basis basis, const char *stem) {
    if (use && stem && basis > use->basis && !is_placeholder(stem) && strlen(stem) <= LONGEST_STEM &&
        is_c_identifier(stem)) {
        use->stem = stem;
        use->basis = basis;
    }
}

/* The local that holds the address of a place. */
static Role *base_of(const Naming *naming, const Expr *place) {
    while (place->kind == EXPR_MEMBER)
        place = place->a;
    if (place->kind != EXPR_DEREF && place->kind != EXPR_INDEX)
        return NULL;
    return use_of(naming, place->a->kind >= EXPR_POSTFIX ? place->a->a : place->a);
}

static void note_write(const Naming *naming, const Expr *write) {
    Role *use = use_of(naming, write->a), *base = base_of(naming, write->a);
    if (base)
        base->stores++;
    if (write->kind == EXPR_ASSIGN && (!use || write->a->kind != EXPR_NAME))
        suggest(use_of(naming, write->b), FROM_DESTINATION, stem_of(naming->arena, write->a));
    if (!use)
        return;
    const Expr *value = write->kind == EXPR_ASSIGN ? write->b : write;
    while (value->kind == EXPR_CAST)
        value = value->a;
    bool is_update =
        write->kind != EXPR_ASSIGN || (value->kind == EXPR_BINARY && use_of(naming, value->a) == use);
    bool is_step = is_update && (value->op == OP_ADD || value->op == OP_SUB) &&
                   (!value->b || value->b->kind == EXPR_INT);
    use->steps += is_step;
    use->counts_down |= is_step && value->op == OP_SUB;
    use->other_updates += is_update && !is_step && value->op == OP_ADD;
    use->starts_constant |= value->kind == EXPR_INT;
    use->holds_more_than_truth |= !expr_is_int(value, 0) && !expr_is_int(value, 1) && !expr_compares(value);
    if (!is_update)
        suggest(use, FROM_SOURCE, stem_of(naming->arena, value));
}

static void note_call(const Naming *naming, const Expr *call) {
    Role *callee = use_of(naming, call->a);
    if (callee)
        callee->is_called = true;
    bool is_direct = naming->scope && call->a->kind == EXPR_NAME && !callee;
    const Declaration *declared = is_direct ? scope_find(naming->scope, call->a->name->text) : NULL;
    for (int i = 0; declared && i < MIN(call->args.count, declared->params.count); i++) {
        const Expr *argument = call->args.items[i];
        suggest(use_of(naming, argument->kind == EXPR_ADDRESS ? argument->a : argument), FROM_DESTINATION,
                declared->params.items[i]);
    }
}

static bool note_expr(const Expr *expr, const void *context) {
    const Naming *naming = context;
    Role *base = expr->kind == EXPR_DEREF || expr->kind == EXPR_INDEX ? base_of(naming, expr) : NULL;
    Role *index = expr->kind == EXPR_INDEX ? use_of(naming, expr->b) : NULL;
    if (base)
        base->loads++;
    if (index)
        index->is_index = true;
    if (is_write(expr, NULL))
        note_write(naming, expr);
    else if (expr->kind == EXPR_CALL)
        note_call(naming, expr);
    return false;
}

static bool note_counter(const Expr *expr, const void *context) {
    Role *use = expr->kind == EXPR_NAME && expr->type->kind == TYPE_INT ? use_of(context, expr) : NULL;
    if (use && use->steps && !use->other_updates && expr->name->kind == NAME_LOCAL &&
        (use->starts_constant || use->is_index))
        use->basis = FROM_COUNTING;
    return false;
}

static void note_statements(const Naming *naming, const Stmt *list) {
    for (; list; list = list->next) {
        Role *result = list->kind == STMT_RETURN && list->expr ? use_of(naming, list->expr) : NULL;
        if (result)
            result->is_result = true;
        if (list->kind == STMT_WHILE || list->kind == STMT_DO)
            expr_count(list->expr, note_counter, naming);
        note_statements(naming, list->body);
        note_statements(naming, list->otherwise);
    }
}

/* ---- Choosing ---- */

static const char *role_of(const Name *local, const Role *use, int mentions) {
    const Type *type = local->type;
    if (!mentions)
        return "unused";
    if (type->kind >= TYPE_ARRAY)
        return "buffer";
    if (use->is_called)
        return "callback";
    if (type->kind == TYPE_POINTER && use->steps && use->loads)
        return !use->stores ? "src" : use->loads == use->stores ? "dst" : "cursor";
    if (use->is_result)
        return "result";
    if (type->kind == TYPE_POINTER)
        return type->target->record ? "data" : "ptr";
    if (use->is_index)
        return "index";
    if (use->other_updates && use->starts_constant)
        return "sum";
    if (use->steps && (use->starts_constant || use->counts_down))
        return "count";
    return use->starts_constant && !use->holds_more_than_truth && !local->is_addressed ? "flag" : "value";
}

typedef struct {
    Arena *arena;
    Scope *scope;
    NameTable taken;
    HashTable numbers;
    int counters;
} Chooser;

static bool take(Chooser *chooser, const char *name) {
    if (name_table_find(&chooser->taken, name) || (chooser->scope && scope_has_name(chooser->scope, name)))
        return false;
    names_enter(chooser->arena, &chooser->taken, name);
    return true;
}

static const char *numbered(Chooser *chooser, const char *stem) {
    if (take(chooser, stem))
        return stem;
    /* The last number tried is kept, so that many locals with one stem stay linear. */
    void **kept = hash_slot(chooser->arena, &chooser->numbers, stem, strlen(stem));
    int *number = *kept = *kept ? *kept : NEW(chooser->arena, int);
    const char *name, *joint = isdigit((unsigned char)stem[strlen(stem) - 1]) ? "_" : "";
    do
        name = arena_format(chooser->arena, "%s%s%d", stem, joint, ++*number + 1);
    while (!take(chooser, name));
    return name;
}

static const char *counter_name(Chooser *chooser) {
    static const char *const letters[] = {"i", "j", "k", "m", "n"};
    while (chooser->counters < COUNT(letters))
        if (take(chooser, letters[chooser->counters++]))
            return letters[chooser->counters - 1];
    return numbered(chooser, "i");
}

static const char *choose_name(Chooser *chooser, const Name *name, Role *use, const char *fallback) {
    const char *own = use->stem;
    if (use->basis == FROM_COUNTING)
        return counter_name(chooser);
    const char *of_struct = stem_of_struct(chooser->arena, name->type);
    if (!own || !of_struct || strlen(of_struct) <= MAX(strlen(own), SHORT_STEM))
        suggest(use, FROM_STRUCT, of_struct);
    /* A second Sprite is better told by where it came from than by a number. */
    if (use->stem && take(chooser, use->stem))
        return use->stem;
    return numbered(chooser, own ? own : use->stem ? use->stem : fallback);
}

static bool reserve_global(const Expr *expr, const void *chooser) {
    Chooser *names = *(Chooser *const *)chooser;
    if (expr->kind == EXPR_NAME && expr->name->kind > NAME_PARAM)
        names_enter(names->arena, &names->taken, expr->name->text);
    return false;
}

/* A prototype's own name for a parameter may hide a global that the body does not use. */
static void keep_given_names(Chooser *chooser, const Names *names, const char **spellings) {
    EACH (i, *names) {
        const Name *name = names->items[i];
        const char *macro = name->text && chooser->scope ? scope_macro(chooser->scope, name->text) : NULL;
        if (!name->text || name_table_find(&chooser->taken, name->text) || (macro && *macro != '('))
            continue;
        names_enter(chooser->arena, &chooser->taken, name->text);
        spellings[name->id] = name->text;
    }
}

const char **name_locals(const Lift *lift, const Unit *unit) {
    Arena *arena = lift->arena;
    const int *mentions = count_mentions(unit);
    Naming naming = {arena, scope_of(lift->request->map), NEW_ARRAY(arena, Role, unit->name_count)};
    Chooser chooser = {.arena = arena, .scope = naming.scope}, *reserver = &chooser;
    const char **spellings = NEW_ARRAY(arena, const char *, unit->name_count);
    stmts_count(unit->body, note_expr, &naming);
    note_statements(&naming, unit->body);
    names_enter(arena, &chooser.taken, unit->name);
    stmts_count(unit->body, reserve_global, &reserver);
    keep_given_names(&chooser, &unit->params, spellings);
    keep_given_names(&chooser, &unit->locals, spellings);
    if (unit->va_list)
        spellings[unit->va_list->id] = numbered(&chooser, "args");
    EACH (i, unit->params) {
        const Name *param = unit->params.items[i];
        if (!spellings[param->id])
            spellings[param->id] =
                choose_name(&chooser, param, &naming.uses[param->id], arena_format(arena, "arg%d", i));
    }
    EACH (i, unit->locals) {
        const Name *local = unit->locals.items[i];
        Role *use = &naming.uses[local->id];
        if (!spellings[local->id] && (mentions[local->id] || local->has_slot))
            spellings[local->id] =
                choose_name(&chooser, local, use, role_of(local, use, mentions[local->id]));
    }
    return spellings;
}
