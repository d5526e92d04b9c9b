/* Gives the function its declared parameters. The lifter's own may be cut up another way: a struct that is
 * passed by value arrives as words, and a result's address comes first. So both lists are laid out in words,
 * and a parameter with no counterpart becomes a local that is filled from the words where it lay. */
#include "conform/conform.h"

enum { FIRST_FLOAT_REGISTER = 1 << 20 };

typedef struct {
    const Type *type;
    Name *name; /* of a declared one, NULL until it is made */
    uint32_t word, words;
} Arrival;

typedef struct {
    VEC(Arrival) list;
    uint32_t words, floats;
} Arrivals;

static bool comes_by_address(const Conformer *conformer, const Type *type) {
    return type->record && behaves(conformer->lift, BEHAVIOUR_STRUCTS_BY_ADDRESS);
}

static void add_arrival(const Conformer *conformer, Arrivals *arrivals, const Type *type, Name *name) {
    const Lift *lift = conformer->lift;
    Arrival arrival = {type, name, 0, comes_by_address(conformer, type) ? 1 : MAX((type->size + 3) / 4, 1)};
    if (type->kind == TYPE_FLOAT && !behaves(lift, BEHAVIOUR_SOFT_FLOAT) &&
        !behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS)) {
        arrival.word = FIRST_FLOAT_REGISTER + 2 * arrivals->floats++;
    } else {
        bool is_aligned = !type->record && type->size == 8 && !behaves(lift, BEHAVIOUR_PACKS_PAIRS);
        arrival.word = arrivals->words + (is_aligned ? arrivals->words % 2 : 0);
        arrivals->words = arrival.word + arrival.words;
    }
    PUSH(conformer->arena, arrivals->list, arrival);
}

static void make_local(const Conformer *conformer, Name *param) {
    Names *locals = &conformer->unit->locals;
    param->kind = NAME_LOCAL;
    param->text = NULL;
    PUSH(conformer->arena, *locals, param);
    memmove(locals->items + 1, locals->items, sizeof(Name *) * (size_t)(locals->count - 1));
    locals->items[0] = param;
}

static void start_with(const Conformer *conformer, Expr *place, Expr *value) {
    Stmt *copy = stmt_new(conformer->arena, STMT_EXPR, expr_assign(conformer->arena, place, value), 0);
    copy->next = conformer->unit->body;
    conformer->unit->body = copy;
}

/* conform_names casts each mention of a parameter whose type has changed. Where that would read badly, it
 * becomes a local instead: `sprite = data;`. */
static Name *retyped(const Conformer *conformer, Name *param, const Type *type) {
    Arena *arena = conformer->arena;
    const Stmt *body = conformer->unit->body;
    const Record *pointee = param->type->kind == TYPE_POINTER ? param->type->target->record : NULL;
    bool needs_local = !type_equal(param->type, type) && !param->is_addressed &&
                       (stmts_count(body, is_write, param) ||
                        (pointee && stmts_count(body, is_mention, param) > !pointee->is_from_map));
    if (!needs_local) {
        param->type = type;
        return param;
    }
    Name *declared = unit_name(conformer->unit, NAME_PARAM, type);
    declared->text = param->text;
    make_local(conformer, param);
    start_with(conformer, expr_name(arena, param), expr_name(arena, declared));
    return declared;
}

static bool can_become(const Conformer *conformer, const Arrival *loose, const Arrival *declared) {
    bool is_same_kind = declared->type->record || loose->type->record
                            ? loose->name->is_addressed && !comes_by_address(conformer, declared->type)
                            : (loose->type->kind == TYPE_FLOAT) == (declared->type->kind == TYPE_FLOAT);
    return loose->word == declared->word && loose->words == declared->words && is_same_kind;
}

/* False if nothing arrives there, as when agbcc builds a small struct in a register that it never cleared. */
static bool fill_from(const Conformer *conformer, const Arrival *loose, const Arrivals *declared) {
    Arena *arena = conformer->arena;
    bool is_filled = false;
    make_local(conformer, loose->name);
    EACH (i, declared->list) {
        const Arrival *source = &declared->list.items[i];
        for (uint32_t word = MAX(loose->word, source->word);
             word < MIN(loose->word + loose->words, source->word + source->words); word++) {
            Expr *value = comes_by_address(conformer, source->type) || source->name->kind == NAME_LOCAL
                              ? expr_address(arena, expr_name(arena, source->name))
                              : word_place(arena, source->name, word - source->word);
            start_with(conformer, word_place(arena, loose->name, word - loose->word), value);
            is_filled = true;
        }
    }
    return is_filled;
}

void conform_parameters(const Conformer *conformer, const Type *prototype, Name *result) {
    Unit *unit = conformer->unit;
    Arrivals loose = {0}, declared = {0};
    EACH (i, unit->params)
        add_arrival(conformer, &loose, unit->params.items[i]->type, unit->params.items[i]);
    if (result)
        add_arrival(conformer, &declared, type_int(4, false), result);
    unit->params = (Names){0};
    EACH (p, prototype->params) {
        add_arrival(conformer, &declared, prototype->params.items[p], NULL);
        Arrival *param = &LAST(declared.list);
        for (int i = 0; i < loose.list.count && !param->name; i++)
            if (can_become(conformer, &loose.list.items[i], param)) {
                param->name = retyped(conformer, loose.list.items[i].name, param->type);
                REMOVE_AT(loose.list, i);
            }
        param->name = param->name ? param->name : unit_name(unit, NAME_PARAM, param->type);
        PUSH(conformer->arena, unit->params, param->name);
    }
    for (int i = loose.list.count - 1; i >= 0; i--)
        if (stmts_count(unit->body, is_mention, loose.list.items[i].name) &&
            !fill_from(conformer, &loose.list.items[i], &declared) && !prototype->target->record)
            decline(conformer->lift,
                    "declarations: the function's own prototype has fewer parameters than the code reads");
}
