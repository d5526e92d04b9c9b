/* Spells calls, and gives each callee the one prototype that fits all the calls to it. */
#include "ir/bits.h"
#include "ir/library.h"
#include "structure/declared.h"
#include "structure/speller.h"

const Variation masked_result = {
    "masked-result", "a result of which only low bits are read is a word, or is narrow", 30, SPELLING};

const Variation argument_type = {
    "argument-type", "a parameter whose arguments all fit a narrow type has that, or another", 10, SPELLING};

const Type *class_type(Class cls) {
    if (cls == CLASS_NONE)
        return type_void();
    return class_is_float(cls) ? type_float(class_size(cls)) : type_int(class_size(cls), true);
}

static bool has_class(const Type *type, Class cls) {
    if (type->kind != TYPE_INT && type->kind != TYPE_POINTER && type->kind != TYPE_FLOAT)
        return false;
    return (type->kind == TYPE_FLOAT) == class_is_float(cls) && MAX(type->size, 4) == class_size(cls);
}

static bool can_hold(const Type *type, const Value *value) {
    return ir_is_struct(value) ? type->record && type->size == value->imm : has_class(type, value->cls);
}

/* Where a call puts the struct that it returns, or NULL. */
static const Value *receiver(const Value *call) {
    int first = !call->symbol;
    return first < call->args.count && ARG(call, first)->op == OP_RESULT ? ARG(call, first) : NULL;
}

static bool gives(const Type *type, Class result) {
    return type->kind == TYPE_FUNCTION && !type->target->record &&
           (result == CLASS_NONE || has_class(type->target, result));
}

static bool takes(const Type *type, const Values *values, int skipped) {
    int count = values->count - skipped;
    bool is_open = type->is_variadic || !type->is_prototyped;
    if (count < type->params.count || (count > type->params.count && !is_open))
        return false;
    for (int i = 0; i < count; i++)
        if (i < type->params.count ? !can_hold(type->params.items[i], values->items[skipped + i])
                                   : values->items[skipped + i]->cls == CLASS_F32)
            return false;
    return true;
}

const Type *fitting_prototype(const Speller *speller, const char *name, const Values *values, Class result) {
    const Type *type = declared_function(speller->lift, name);
    return type && type->is_prototyped && gives(type, result) && takes(type, values, 0) ? type : NULL;
}

static Class result_class(const Value *call) {
    return call->use_count ? call->cls : CLASS_NONE;
}

static bool accepts(const Type *type, const Value *call) {
    bool gives_it = receiver(call) ? type->kind == TYPE_FUNCTION && can_hold(type->target, receiver(call))
                                   : gives(type, result_class(call));
    return gives_it && takes(type, &call->args, ir_first_argument(call));
}

/* The conversion that every use of every result makes, or NULL. */
static const Type *narrow_result(const Values *calls) {
    const Value *first = NULL;
    EACH (i, *calls)
        EACH_USE (use, calls->items[i]) {
            const Value *user = use->user;
            if (use->param || !ir_is_extension(user) || user->width > 2)
                return NULL;
            first = first ? first : user;
            if (user->op != first->op || user->width != first->width)
                return NULL;
        }
    return first ? type_int(first->width, first->op == OP_SEXT) : NULL;
}

/* A result that goes to a narrow global which is fetched after the call needed no conversion. */
static const Type *stored_result(Speller *speller, const Values *calls) {
    const Value *store = NULL;
    EACH (i, *calls) {
        const Value *call = calls->items[i];
        if (!call->use_count)
            continue;
        const Value *user = call->uses->user;
        if (call->use_count > 1 || user->op != OP_STORE || user->width >= 4 ||
            ARG(user, 0)->op != OP_SYMBOL || ARG(user, 0)->position < call->position ||
            (store && store->width != user->width))
            return NULL;
        store = user;
    }
    return store && behaves(speller->lift, BEHAVIOUR_EXTENDS_RESULTS) ? type_int(store->width, false) : NULL;
}

/* In `p->x += f()`, the sum is made in the result's register only if that is narrow. */
static bool leads_update(const Facts *facts, const Value *call) {
    const Value *sum = call->use_count == 1 && !is_named(facts, call) ? call->uses->user : NULL;
    return sum && sum->op == OP_ADD && ARG(sum, 0) == call && ARG(sum, 1)->op == OP_LOAD &&
           sum->home == call->home;
}

typedef struct {
    const Value *user;
    bool leads_update;
} MaskedResult;

GATES(masked_result_table, "masked-result", MaskedResult, result) {
    SITE_AT(result->user->at);
    DOUBT("leads-update", "a word would have had the same registers", !result->leads_update);
}

/* Reading only low bits hides the conversion of a narrow result, which still steers the registers. */
static const Type *masked_result_type(Speller *speller, const Values *calls) {
    const Value *first = NULL;
    uint32_t bits = 0;
    bool leads = false;
    EACH (i, *calls) {
        bits |= ir_demanded_bits(calls->items[i]);
        leads |= leads_update(speller->facts, calls->items[i]);
        EACH_USE (use, calls->items[i])
            first = !first && op_info[use->user->op].c_operator ? use->user : first;
    }
    if (!first || bits > UINT16_MAX || !behaves(speller->lift, BEHAVIOUR_EXTENDS_RESULTS))
        return NULL;
    bool is_evident = !refuses(speller->lift, &masked_result_table, &(MaskedResult){first, leads});
    int options = bits > UINT8_MAX ? 2 : 3;
    int option = choose_for(speller->lift, &masked_result, first, options + 1);
    if (option == options)
        return type_int(2, !is_evident);
    option = (option + is_evident) % options;
    return option ? type_int(option == 1 ? 2 : 1, is_evident) : NULL;
}

static bool lands_in_parameter(const Facts *facts, const Values *calls) {
    EACH (i, *calls)
        EACH_USE (use, calls->items[i]) {
            const Variable *variable = FACTS(facts, use->user)->variable;
            if (variable && variable->parameter)
                return true;
        }
    return false;
}

typedef struct {
    const Facts *facts;
    const Values *calls;
} Results;

GATES(narrow_result_table, "narrow-result", Results, site) {
    SITE_AT(site->calls->items[0]->at);
    GATE("not-into-a-parameter",
         "agbcc would not extend a narrow result that is assigned to a narrow parameter",
         lands_in_parameter(site->facts, site->calls));
}

static const Type *result_type(Speller *speller, const Values *calls, const LbSignature *known) {
    if (receiver(calls->items[0]))
        return struct_type(speller, receiver(calls->items[0]));
    EACH (i, *calls)
        if (calls->items[i]->width && behaves(speller->lift, BEHAVIOUR_NEVER_COMBINES))
            return type_int(calls->items[i]->width, calls->items[i]->is_signed);
    EACH (i, *calls) {
        const Value *call = calls->items[i];
        if (!call->use_count)
            continue;

        Shape *shape = call->symbol ? speller->facts->result_shapes[call->symbol->id]
                                    : FACTS(speller->facts, call)->shape;
        const Type *word = shape ? shape_type(&speller->layout, shape, call->cls) : class_type(call->cls);
        if (behaves(speller->lift, BEHAVIOUR_COPIES_TO_CONVERT))
            return written_result_type(speller, calls, word);
        const Type *narrow = behaves(speller->lift, BEHAVIOUR_EXTENDS_RESULTS) ? narrow_result(calls) : NULL;
        if (!narrow || refuses(speller->lift, &narrow_result_table, &(Results){speller->facts, calls}))
            narrow = stored_result(speller, calls);
        narrow = narrow ? narrow : masked_result_type(speller, calls);
        if (narrow || !behaves(speller->lift, BEHAVIOUR_DESTINATION_FIRST))
            return narrow ? narrow : word;
        return converted_result_type(speller, calls, word);
    }
    return known->returns == LB_RETURNS_WORD ? type_int(4, true) : type_void();
}

static bool is_pointer(const Speller *speller, const Value *value, bool *is_code) {
    const Facts *facts = speller->facts;
    Shape *shape =
        FACTS(facts, is_named(facts, value) ? FACTS(facts, value)->variable->values.items[0] : value)->shape;
    if (value->op == OP_SYMBOL)
        shape = facts->symbol_shapes[value->symbol->id];
    *is_code |= shape && shape_root(shape)->is_code;
    return ir_is_object(value) || (shape && (shape_root(shape)->is_pointer || shape_root(shape)->is_code));
}

static bool all_fit(const Values *calls, int index, const Type *type) {
    EACH (i, *calls)
        if (type->size < 4 && !ir_is_extended(ARG(calls->items[i], index), (int)type->size, type->is_signed))
            return false;
    return true;
}

/* An argument that has to be converted is worked out ahead of the others, even if the conversion then costs
 * nothing. */
static const Type *varied_parameter(Speller *speller, const Values *calls, int index, const Type *evident) {
    const Type *all[] = {type_int(4, true), type_int(1, false), type_int(2, true), type_int(2, false)};
    const Type *types[COUNT(all) + 1] = {evident};
    Site site = {&argument_type, .part = (uint32_t)index, .options = 1};
    EACH (i, *calls)
        if (ARG(calls->items[i], index)->op != OP_CONST) {
            site.at = site.at ? site.at : calls->items[i]->at;
            site.to = MAX(site.to, calls->items[i]->at);
        }
    for (int i = 0; i < COUNT(all) && site.at && behaves(speller->lift, BEHAVIOUR_EXTENDS_PARAMETERS); i++)
        if (!type_equal(all[i], evident) && all_fit(calls, index, all[i]))
            types[site.options++] = all[i];
    site.from = site.at - MIN(site.at, 12);
    return types[choose(speller->lift, site)];
}

static const Type *parameter_type(Speller *speller, const Values *calls, int index, int width) {
    bool any_pointer = false, is_code = false;
    Class cls = ARG(calls->items[0], index)->cls;
    if (ARG(calls->items[0], index)->op == OP_RECORD)
        return struct_type(speller, ARG(calls->items[0], index));
    if (cls != CLASS_I32)
        return class_type(cls);
    const Type *declared = argument_pointer(speller->facts, calls, index);
    if (declared)
        return declared;
    EACH (i, *calls)
        any_pointer |= is_pointer(speller, ARG(calls->items[i], index), &is_code);
    if (any_pointer)
        return shape_type(&speller->layout, &(Shape){.is_pointer = true, .is_code = is_code}, cls);
    const Type *type = class_type(cls);
    for (int is_signed = 1; width && width < 4 && is_signed >= 0; is_signed--)
        if (all_fit(calls, index, type_int((uint32_t)width, is_signed)))
            type = type_int((uint32_t)width, is_signed);
    return varied_parameter(speller, calls, index, type);
}

static bool travel_alike(const Value *a, const Value *b) {
    return ir_is_struct(a) || ir_is_struct(b) ? a->op == b->op && a->imm == b->imm && a->width == b->width
                                              : a->cls == b->cls;
}

/* How many operands, from the first on, have the same class in both. */
static int count_alike(const Value *a, const Value *b) {
    int count = 0;
    while (count < MIN(a->args.count, b->args.count) && travel_alike(ARG(a, count), ARG(b, count)))
        count++;
    return count;
}

/* Calls that disagree about their arguments are of a variadic function. Sets how many operands it names. */
static bool is_variadic(const Values *calls, int *named) {
    const Value *first = calls->items[0];
    bool is_marked = false, differs = false;
    *named = first->args.count;
    EACH (i, *calls) {
        const Value *call = calls->items[i];
        *named = MIN(*named, count_alike(first, call));
        differs |= *named < MAX(first->args.count, call->args.count);
        if (call->imm)
            *named = MIN(*named, (int)call->imm - 1 + !call->symbol);
        is_marked |= call->imm != 0;
    }
    /* Under o32 a float that leads would change its register. */
    if (!is_marked && differs && *named && class_is_float(ARG(first, 0)->cls))
        *named = 0;
    return is_marked || differs;
}

static const Type *inferred_type(Speller *speller, const Values *calls) {
    const Value *first = calls->items[0];
    LbSignature known = signature_of(speller->lift, first->symbol ? first->symbol->name : NULL);
    Type *type = type_function(speller->arena, result_type(speller, calls, &known));
    int named;
    type->is_variadic = is_variadic(calls, &named);
    if (type->is_variadic && named <= ir_first_argument(first))
        type->is_variadic = type->is_prototyped = false;
    for (int i = ir_first_argument(first); i < named; i++)
        PUSH(speller->arena, type->params,
             parameter_type(speller, calls, i, i < known.arity && i < LB_MAX_PARAMS ? known.width[i] : 0));
    return type;
}

const Type *callee_type(Speller *speller, const Symbol *symbol) {
    if (strcmp(symbol->name, speller->unit->name) == 0)
        return unit_type(speller->unit);
    const Type *described = declared_function(speller->lift, symbol->name);
    Values calls = {symbol->calls.items, symbol->calls.count, symbol->calls.count};
    EACH (i, calls)
        described = described && accepts(described, calls.items[i]) ? described : NULL;
    return described ? described : inferred_type(speller, &calls);
}

/* With no parameter to convert it, an argument travels as its own type does. */
static Expr *unnamed(Arena *arena, Expr *argument, Class cls) {
    bool is_resized = !expr_is_pointer(argument) && !argument->type->record &&
                      expr_promoted(argument)->size != class_size(cls);
    return is_resized ? expr_cast(arena, class_type(cls), argument) : argument;
}

static const char *const intrinsic_names[] = {"fabs", "fabsf", "sqrt", "sqrtf"};

static int intrinsic_index(const Value *value) {
    return 2 * (value->op == OP_SQRT) + (value->cls == CLASS_F32);
}

/* The pragma that makes a function an instruction would do so to this call too. */
static bool is_also_intrinsic(const Speller *speller, const Value *call) {
    if (!call->symbol || !behaves(speller->lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS))
        return false;
    for (int i = 0; i < COUNT(intrinsic_names); i++) {
        if (strcmp(call->symbol->name, intrinsic_names[i]) != 0)
            continue;
        EACH_OPERATION (value, speller->facts->function)
            if ((value->op == OP_SQRT || value->op == OP_ABS) && intrinsic_index(value) == i)
                return true;
    }
    return false;
}

static Expr *spell_va_arg(Speller *speller, const Value *call) {
    Arena *arena = speller->arena;
    const Type *taken =
        shape_type(&speller->layout, speller->facts->result_shapes[call->symbol->id], call->cls);
    const Type *innermost = taken;
    while (innermost->kind == TYPE_POINTER)
        innermost = innermost->target;
    /* The macro writes a star after its type, so that has to end in a name or in another star. */
    bool is_wrapped = innermost->kind == TYPE_ARRAY || innermost->kind == TYPE_FUNCTION;
    const Type *type = type_function(arena, is_wrapped ? type_pointer(arena, type_void()) : taken);
    Name *macro = unit_name(speller->unit, NAME_VA_ARG, type);
    macro->text = call->symbol->name;
    Expr *expr = expr_new(arena, EXPR_CALL, type->target, expr_name(arena, macro), NULL);
    PUSH(arena, expr->args, expr_name(arena, object_name(speller, ARG(call, 0)->object)));
    expr->at = call->at;
    return expr_cast(arena, taken, expr);
}

Expr *spell_call(Speller *speller, const Value *call) {
    Arena *arena = speller->arena;
    if (call->symbol && call->symbol->is_va_arg)
        return spell_va_arg(speller, call);
    Expr *callee = call->symbol ? expr_name(arena, symbol_name(speller, call->symbol))
                                : spell_use(speller, ARG(call, 0), 4);
    const Type *type = callee->type->kind == TYPE_POINTER ? callee->type->target : callee->type;
    bool needs_prototype = !call->symbol && behaves(speller->lift, BEHAVIOUR_MARKS_OPEN_CALLS);
    if (!accepts(type, call) || (needs_prototype && !call->imm && !type->is_prototyped)) {
        Value *alone = arena_copy(arena, call, sizeof *call);
        type = inferred_type(speller, &(Values){&alone, 1, 1});
        callee = expr_cast(arena, type_pointer(arena, type), callee);
    }
    if (is_also_intrinsic(speller, call))
        callee = expr_new(arena, EXPR_CAST, type_pointer(arena, type),
                          expr_cast(arena, type_pointer(arena, type_void()), callee), NULL);
    Expr *expr = expr_new(arena, EXPR_CALL, type->target, callee, NULL);
    for (int i = ir_first_argument(call); i < call->args.count; i++) {
        const Type *wanted =
            expr->args.count < type->params.count ? type->params.items[expr->args.count] : NULL;
        Expr *argument = spell_use(speller, ARG(call, i), wanted ? (int)wanted->size : 8);
        PUSH(arena, expr->args,
             wanted ? expr_convert(arena, wanted, argument) : unnamed(arena, argument, ARG(call, i)->cls));
    }
    expr->at = receiver(call) ? call->at : expr->at;
    return receiver(call) ? expr_assign(arena, spell_struct(speller, receiver(call)), expr) : expr;
}

/* GCC has these built in under names of their own, and other compilers expand them after a pragma. */
Expr *spell_intrinsic(Speller *speller, const Value *value) {
    Arena *arena = speller->arena;
    int index = intrinsic_index(value);
    Name **name = &speller->intrinsics[index];
    if (!*name) {
        Type *type = type_function(arena, class_type(value->cls));
        PUSH(arena, type->params, type->target);
        *name = unit_name(speller->unit, NAME_GLOBAL, type);
        (*name)->is_intrinsic = true;
        (*name)->text = behaves(speller->lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS)
                            ? intrinsic_names[index]
                            : arena_format(arena, "__builtin_%s", intrinsic_names[index]);
    }
    Expr *call = expr_new(arena, EXPR_CALL, class_type(value->cls), expr_name(arena, *name), NULL);
    PUSH(arena, call->args, spell_use(speller, ARG(value, 0), 8));
    return call;
}
