/* Takes the cast off a callee, where its arguments and its result can be converted instead. */
#include "conform/conform.h"

const Variation surplus_arguments = {
    "surplus-arguments",
    "a call through a pointer passes more than the pointer's type takes, and so has a cast", 30, SPELLING};

static bool is_scalar(const Type *type) {
    return type->kind == TYPE_INT || type->kind == TYPE_POINTER || type->kind == TYPE_FLOAT;
}

bool travel_alike(const Type *a, const Type *b) {
    return is_scalar(a) && is_scalar(b) && (a->kind == TYPE_FLOAT) == (b->kind == TYPE_FLOAT) &&
           MAX(a->size, 4) == MAX(b->size, 4);
}

typedef struct {
    const Conformer *conformer;
    const Expr *call;
    int next; /* of its arguments */
} Passing;

/* NULL if there is none left, or it is another kind of value. */
static Expr *next_argument(Passing *passing, const Type *wanted) {
    const Type *assumed = passing->call->a->type->target;
    int index = passing->next++;
    if (index >= passing->call->args.count)
        return NULL;
    Expr *argument = passing->call->args.items[index];
    const Type *passed = index < assumed->params.count ? assumed->params.items[index]
                         : expr_is_pointer(argument)   ? type_int(4, false)
                                                       : argument->type;
    return travel_alike(wanted, passed) ? argument : NULL;
}

static Name *temporary(const Conformer *conformer, const Type *type) {
    Name *name = unit_name(conformer->unit, NAME_LOCAL, type);
    name->is_addressed = true;
    return name;
}

static Expr *pointed_at(Arena *arena, const Type *type, Expr *pointer) {
    return expr_deref(arena, expr_cast(arena, type_pointer(arena, type), pointer));
}

/* The struct whose first word the expression reads, or NULL. */
static Expr *holder_of_word(Arena *arena, Expr *word, const Type *type) {
    if (word->type->size != 4)
        return NULL;
    while (word->kind == EXPR_MEMBER && !word->member->offset && word->type->record != type->record)
        word = word->a;
    if (word->kind == EXPR_DEREF && word->a->kind == EXPR_CAST && word->a->a->type->kind == TYPE_POINTER)
        word = expr_deref(arena, word->a->a);
    return word->type->record == type->record ? word : NULL;
}

/* The lifter saw a struct as an argument for each word, or as its address. */
static Expr *next_record(Passing *passing, const Type *type) {
    Arena *arena = passing->conformer->arena;
    Expr *first = next_argument(passing, type_int(4, false));
    if (!first || !type->size || behaves(passing->conformer->lift, BEHAVIOUR_STRUCTS_BY_ADDRESS))
        return first && type->size ? pointed_at(arena, type, first) : NULL;
    if (type->size == 4 && holder_of_word(arena, first, type))
        return holder_of_word(arena, first, type);
    uint32_t words = (type->size + 3) / 4;
    Name *copy =
        temporary(passing->conformer, type->size % 4 ? type_array(arena, type_int(4, false), words) : type);
    Expr *filling = NULL;
    for (uint32_t word = 0; word < words; word++) {
        Expr *value = word ? next_argument(passing, type_int(4, false)) : first;
        if (!value)
            return NULL;
        Expr *store = expr_assign(arena, word_place(arena, copy, word), value);
        filling = filling ? expr_new(arena, EXPR_COMMA, store->type, filling, store) : store;
    }
    return expr_new(arena, EXPR_COMMA, type, filling, viewed_as(arena, type, expr_name(arena, copy)));
}

static bool surplus_does_work(const Passing *passing) {
    for (int i = passing->next; i < passing->call->args.count; i++)
        if (expr_count(passing->call->args.items[i], is_work, NULL))
            return true;
    return false;
}

/* What happens to be in the next registers looks like arguments to a callee that is not known. */
GATES(surplus_table, "surplus-arguments", Passing, passing) {
    SITE_AT(passing->call->at);
    GATE("left-over", "an argument that is read or called for was meant", surplus_does_work(passing));
}

static bool drops_surplus(const Passing *passing, const Expr *callee) {
    return callee->type->kind == TYPE_POINTER && admits(passing->conformer->lift, &surplus_table, passing,
                                                        site_at(&surplus_arguments, passing->call->at));
}

static Expr *direct_call(Passing *passing, Expr *callee, const Type *declared) {
    Arena *arena = passing->conformer->arena;
    Expr *direct = expr_new(arena, EXPR_CALL, declared->target, callee, NULL);
    direct->at = passing->call->at;
    EACH (i, declared->params) {
        const Type *type = declared->params.items[i];
        Expr *argument = type->record ? next_record(passing, type) : next_argument(passing, type);
        if (!argument)
            return NULL;
        PUSH(arena, direct->args, expr_convert(arena, type, argument));
    }
    while ((declared->is_variadic || !declared->is_prototyped) && passing->next < passing->call->args.count)
        PUSH(arena, direct->args, passing->call->args.items[passing->next++]);
    return passing->next == passing->call->args.count || drops_surplus(passing, callee) ? direct : NULL;
}

/* A struct comes back through a pointer that goes ahead of the arguments, or else in registers. On ARM a
 * small one is the low end of its register. */
static Expr *call_for_record(const Conformer *conformer, const Expr *call, Expr *callee,
                             const Type *declared) {
    Arena *arena = conformer->arena;
    const Type *type = declared->target;
    Passing passing = {conformer, call, 1};
    Expr *direct = call->args.count && type->size ? direct_call(&passing, callee, declared) : NULL;
    if (direct && call->type->kind == TYPE_VOID)
        return expr_assign(arena, pointed_at(arena, type, call->args.items[0]), direct);
    passing.next = 0;
    direct = !direct && type->size && type->size <= 8 ? direct_call(&passing, callee, declared) : NULL;
    if (!direct || call->type->kind == TYPE_VOID)
        return direct;
    bool is_wider = call->type->size > type->size;
    Expr *copy = expr_name(arena, temporary(conformer, is_wider ? call->type : type));
    return is_wider && !behaves(conformer->lift, BEHAVIOUR_SOFT_FLOAT)
               ? NULL
               : expr_new(arena, EXPR_COMMA, call->type,
                          expr_assign(arena, viewed_as(arena, type, copy), direct),
                          viewed_as(arena, call->type, copy));
}

Expr *as_declared_call(const Conformer *conformer, Expr *call) {
    Expr *callee = call->a->kind == EXPR_CAST ? call->a->a : NULL, *direct = NULL;
    const Type *declared = !callee                              ? NULL
                           : callee->type->kind == TYPE_POINTER ? callee->type->target
                                                                : callee->type;
    if (!declared || declared->kind != TYPE_FUNCTION ||
        (callee->type->kind == TYPE_POINTER && !declared->is_prototyped))
        return call;
    if (declared->target->record)
        direct = call_for_record(conformer, call, callee, declared);
    else if (call->type->kind == TYPE_VOID || travel_alike(declared->target, call->type))
        direct = direct_call(&(Passing){conformer, call, 0}, callee, declared);
    return !direct                         ? call
           : call->type->kind == TYPE_VOID ? direct
                                           : expr_cast(conformer->arena, call->type, direct);
}
