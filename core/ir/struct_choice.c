/* A pointer takes a struct only if every use fits it, no other struct fits as well, and the uses are too
 * many to fit by chance. It takes fewer where there are few structs to choose from: those of the size that
 * was allocated, or those that the function's own file defines. */
#include "context/scope.h"
#include "ir/bits.h"
#include "ir/pointees.h"

enum { FARTHEST_MEMBER = 0x100000, DEEPEST = 5, EVIDENCE_AMONG_ALL = 4, MISFIT = -1 };

typedef struct {
    int32_t offset;
    uint32_t width;       /* 0 where the address is handed on */
    const Type *expected; /* what its receiver says lies there */
    uint32_t base;        /* the address to which what is read there is added, or 0 */
    bool is_indexed, is_pointer, is_float;
} Touch;

typedef VEC(Touch) Touches;

static bool is_member_offset(const Value *value, int32_t *step) {
    return ir_is_op_const(value, OP_ADD, step) && *step > -FARTHEST_MEMBER && *step < FARTHEST_MEMBER;
}

static bool moves_pointer(const Pointees *pointees, const Value *access) {
    if (access->op == OP_STORE)
        return ir_source(ARG(access, 1))->op == OP_SYMBOL;
    EACH_USE (use, access)
        if (ir_is_access_through(use) ||
            (!use->param && use->user->op == OP_CALL &&
             expected_pointee(pointees, use->user, (int)(use->slot - use->user->args.items))))
            return true;
    return false;
}

static uint32_t base_added(const Value *access) {
    int32_t base = 0;
    EACH_USE (use, access)
        if (!use->param && ir_is_op_const(use->user, OP_ADD, &base) && base >= FARTHEST_MEMBER)
            return (uint32_t)base;
    return 0;
}

static void note(Arena *arena, Touches *touches, Touch touch) {
    EACH (i, *touches) {
        Touch *known = &touches->items[i];
        if (known->offset == touch.offset && known->width == touch.width &&
            known->is_indexed == touch.is_indexed) {
            known->is_pointer |= touch.is_pointer;
            return;
        }
    }
    PUSH(arena, *touches, touch);
}

static void gather(const Pointees *pointees, Touches *touches, const Value *pointer, Touch at, int depth) {
    EACH_USE (use, pointer) {
        const Value *user = use->user;
        Touch touch = at;
        int32_t step = 0;
        if (use->param || depth > DEEPEST)
            continue;
        if (ir_is_access_through(use)) {
            touch.offset += (int32_t)(user->imm % FARTHEST_MEMBER);
            touch.width = user->width;
            touch.is_pointer = user->width == 4 && moves_pointer(pointees, user);
            touch.is_float = class_is_float(user->op == OP_LOAD ? user->cls : ARG(user, 1)->cls);
            touch.base = base_added(user);
            note(pointees->lift->arena, touches, touch);
        } else if (user->op == OP_COPY || is_member_offset(user, &step)) {
            touch.offset += step;
            gather(pointees, touches, user, touch, depth + 1);
        } else if (user->op == OP_ADD) {
            const Value *other = ARG(user, ARG(user, 0) == pointer);
            touch.is_indexed = true;
            if (other->op == OP_SHL || other->op == OP_MUL)
                gather(pointees, touches, user, touch, depth + 1);
        } else {
            touch.expected = expected_pointee(pointees, user, (int)(use->slot - user->args.items));
            if (touch.expected && touch.expected->record && touch.expected->size)
                note(pointees->lift->arena, touches, touch);
        }
    }
}

/* ---- Fitting ---- */

static bool holds_record(const Type *type, uint32_t offset, const Record *record) {
    if (type->kind == TYPE_ARRAY)
        return type->target->size && holds_record(type->target, offset % type->target->size, record);
    for (int i = 0; type->record && i < type->record->members.count; i++) {
        const Member *member = &type->record->members.items[i];
        if (offset - member->offset < member->type->size &&
            holds_record(member->type, offset - member->offset, record))
            return true;
    }
    return type->record == record && !offset;
}

/* The project's macro that makes a pointer of that very member, or NULL. */
static const AddressMacro *handle_macro(const Pointees *pointees, const Touch *touch, const Type *type) {
    for (int i = 0; touch->base && type && type->record && i < type->record->members.count; i++) {
        const Member *member = &type->record->members.items[i];
        if (member->name && member->offset == (uint32_t)touch->offset && member->type->size == touch->width)
            return scope_handle_macro(scope_of(pointees->lift->map), touch->base, member->name);
    }
    return NULL;
}

/* An element of a byte array is what padding looks like, so it proves nothing. */
static int evidence_of(const Pointees *pointees, const Touch *touch, const Type *type) {
    if (touch->offset < 0 || (uint32_t)touch->offset + touch->width > type->size)
        return MISFIT;
    if (!touch->width)
        return holds_record(type, (uint32_t)touch->offset, touch->expected->record) ? 2 : MISFIT;
    if (handle_macro(pointees, touch, type))
        return EVIDENCE_AMONG_ALL;
    Leaves leaves =
        leaves_at(pointees->lift->arena, type, touch->offset, touch->width, pointees->function->big_endian);
    int best = MISFIT;
    EACH (i, leaves) {
        const Leaf *leaf = &leaves.items[i];
        bool is_same = leaf->size == 8 * (int)touch->width &&
                       (leaf->type->kind == TYPE_FLOAT) == touch->is_float &&
                       (!touch->is_pointer || leaf->type->kind == TYPE_POINTER);
        if (!leaf->low && is_same && !leaf->is_bitfield)
            best = MAX(best, leaf->is_member || leaf->size > 8 || touch->is_indexed);
        else if (leaf->is_bitfield ||
                 (!leaf->low && leaf->size > 8 * (int)touch->width && leaf->type->kind == TYPE_INT))
            best = MAX(best, 0);
    }
    return best;
}

typedef struct {
    Types types; /* those that are tied for it */
    int evidence;
} Best;

static void compare(Arena *arena, Best *best, const Type *type, int evidence) {
    if (evidence > best->evidence)
        *best = (Best){.evidence = evidence};
    if (evidence > 0 && evidence == best->evidence)
        PUSH(arena, best->types, type);
}

/* Of several, it is the only one that the file's other functions take. */
static const Type *only_one(Scope *scope, Types types) {
    for (int i = types.count > 1 ? types.count - 1 : -1; i >= 0; i--)
        if (!scope_is_own_unit(scope) || !scope_has_user_of(scope, types.items[i]->record))
            REMOVE_AT(types, i);
    return types.count == 1 ? types.items[0] : NULL;
}

typedef struct {
    const Value *pointer;
    const Best *best;
    bool is_among_all;
} Fit;

GATES(struct_fit_table, "struct-fit", Fit, fit) {
    SITE_AT(fit->pointer->at);
    GATE("beyond-chance", "so few uses would fit some struct of the project's by chance",
         fit->is_among_all && fit->best->evidence < EVIDENCE_AMONG_ALL);
}

static const Type *best_fit(const Pointees *pointees, const Value *pointer, Touches touches,
                            const Value *allocation) {
    Scope *scope = scope_of(pointees->lift->map);
    Arena *arena = pointees->lift->arena;
    Types structs = scope_structs(scope);
    Best of_size = {0}, of_file = {0}, of_all = {0};
    EACH (s, structs) {
        const Type *type = structs.items[s];
        int total = 0;
        for (int i = 0; i < touches.count && total != MISFIT; i++) {
            int evidence = evidence_of(pointees, &touches.items[i], type);
            total = evidence == MISFIT ? MISFIT : total + evidence;
        }
        compare(arena, &of_all, type, total);
        if (type->record->is_in_main_file && scope_is_own_unit(scope))
            compare(arena, &of_file, type, total);
        for (int i = 0; allocation && i < allocation->args.count; i++)
            if (ir_is_const(ir_source(ARG(allocation, i)), (int32_t)type->size) && total > 0) {
                compare(arena, &of_size, type,
                        2 * total + (type->record->is_in_main_file && scope_is_own_unit(scope)));
                break;
            }
    }
    const Best *best = of_size.types.count                                          ? &of_size
                       : of_file.types.count && of_file.evidence == of_all.evidence ? &of_file
                                                                                    : &of_all;
    return !best->types.count ||
                   refuses(pointees->lift, &struct_fit_table, &(Fit){pointer, best, best == &of_all})
               ? NULL
               : only_one(scope, best->types);
}

/* The call whose result the pointer is, or was read from. */
static const Value *allocation_of(const Value *pointer) {
    for (int depth = 0; depth < DEEPEST && pointer->op != OP_CALL; depth++) {
        if (pointer->op != OP_LOAD && pointer->op != OP_COPY &&
            !(pointer->op == OP_ADD && ARG(pointer, 1)->op == OP_CONST))
            return NULL;
        pointer = ARG(pointer, 0);
    }
    return pointer->op == OP_CALL ? pointer : NULL;
}

/* Every candidate of a row asks the same few questions, of hundreds of structs. */
static const Type *remembered_fit(const Pointees *pointees, const Value *pointer, Touches touches) {
    const Value *allocation = allocation_of(pointer);
    Scope *scope = scope_of(pointees->lift->map);
    Text key = {.arena = pointees->lift->arena};
    text_format(&key, "%x", allocation ? allocation->at + 1 : 0);
    EACH (i, touches) {
        const Touch *touch = &touches.items[i];
        text_format(&key, " %x.%x.%x.%d%d%d%s", (unsigned)touch->offset, touch->width, touch->base,
                    touch->is_indexed, touch->is_pointer, touch->is_float,
                    touch->expected ? touch->expected->record->tag : "");
    }
    const Type **known = scope_answer(scope, text_string(&key));
    if (!*known) {
        const Type *fit = best_fit(pointees, pointer, touches, allocation);
        *known = fit ? fit : type_void();
    }
    return *known == type_void() ? NULL : *known;
}

/* ---- The pointers ---- */

static bool is_untyped_root(const Pointees *pointees, const Value *value) {
    const Type *known = pointee_of(pointees, value).type;
    int32_t step = 0;
    bool makes_pointer = value->op == OP_LOAD ? value->width == 4
                         : value->op == OP_ADD
                             ? ARG(value, 1)->op == OP_CONST && !is_member_offset(value, &step)
                             : value->op == OP_CALL || value->op == OP_PARAM;
    return value->cls == CLASS_I32 && makes_pointer && (!known || known->kind == TYPE_VOID);
}

/* As when the source reads one pointer from memory again for each use. */
static bool is_same_expression(const Value *a, const Value *b, int depth) {
    if (a == b || a->op != b->op || depth > DEEPEST || a->op == OP_CALL || a->op == OP_PARAM)
        return a == b;
    bool is_same = a->imm == b->imm && a->symbol == b->symbol && a->object == b->object &&
                   a->width == b->width && a->args.count == b->args.count;
    EACH (i, a->args)
        is_same = is_same && is_same_expression(ir_source(ARG(a, i)), ir_source(ARG(b, i)), depth + 1);
    return is_same;
}

static const Type *hinted(Scope *scope, const Value *root) {
    const LocalHint *hint =
        scope_local_hint(scope, ir_is_parameter(root) ? ir_param_index(root) : -1, root->at);
    return hint && hint->type->kind == TYPE_POINTER ? hint->type->target : NULL;
}

/* The struct that the macro for such a sum casts it to, or NULL. */
static const Type *handled(const Pointees *pointees, const Value *root) {
    if (root->op != OP_ADD || ARG(root, 0)->op != OP_LOAD)
        return NULL;
    const Value *load = ARG(root, 0);
    Pointee holder = pointee_of(pointees, ARG(load, 0));
    Touch touch = {.offset = (int32_t)((uint32_t)holder.offset + (uint32_t)load->imm),
                   .width = load->width,
                   .base = (uint32_t)ARG(root, 1)->imm};
    const AddressMacro *macro = handle_macro(pointees, &touch, holder.type);
    return macro && macro->type->record ? macro->type : NULL;
}

static Values untyped_roots(const Pointees *pointees) {
    Values roots = {0};
    EACH_BLOCK (block, pointees->function)
        EACH_VALUE (value, block)
            if (is_untyped_root(pointees, value))
                PUSH(pointees->lift->arena, roots, value);
    return roots;
}

/* Sets the guesses of the pointers that have no type yet. True if it set any. */
static bool choose_structs(const Pointees *pointees, const Type **guesses) {
    Scope *scope = scope_of(pointees->lift->map);
    Values roots = scope ? untyped_roots(pointees) : (Values){0};
    Touches *own = NEW_ARRAY(pointees->lift->arena, Touches, roots.count);
    EACH (i, roots)
        gather(pointees, &own[i], roots.items[i], (Touch){0}, 0);
    bool has_chosen = false;
    EACH (i, roots) {
        const Value *root = roots.items[i];
        const Type *type = hinted(scope, root);
        type = type ? type : handled(pointees, root);
        Touches all = {0};
        for (int j = 0; own[i].count && j < roots.count; j++)
            for (int t = 0; t < own[j].count && is_same_expression(root, roots.items[j], 0); t++)
                note(pointees->lift->arena, &all, own[j].items[t]);
        type = type || !all.count ? type : remembered_fit(pointees, root, all);
        has_chosen |= type && !guesses[root->id];
        guesses[root->id] = guesses[root->id] ? guesses[root->id] : type;
    }
    return has_chosen;
}

Pointees pointees_of(Lift *lift, const Function *function) {
    if (!lift->map)
        return (Pointees){lift, function, NULL, 0};
    Pointees pointees = {lift, function, NEW_ARRAY(lift->arena, Pointee, function->value_count),
                         function->value_count};
    const Type **guesses = NEW_ARRAY(lift->arena, const Type *, function->value_count);
    pointees_flow(&pointees, guesses);
    if (choose_structs(&pointees, guesses))
        pointees_flow(&pointees, guesses);
    if (pointees_guess(&pointees, guesses))
        pointees_flow(&pointees, guesses);
    return pointees;
}
