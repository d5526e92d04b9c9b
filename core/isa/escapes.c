/* Finding the stack addresses that escape, from a first draft in which the whole stack is memory. */
#include "isa/draft.h"

enum { DEEPEST_CHAIN = 16 };

static void add_escape(Escapes *escapes, EscapeKind kind, int64_t offset, int32_t stride) {
    EACH (i, escapes->found) {
        Escape *known = &escapes->found.items[i];
        if (known->kind == kind && known->offset == (int32_t)offset) {
            known->stride = MAX(known->stride, stride);
            return;
        }
    }
    PUSH(escapes->arena, escapes->found, (Escape){kind, (int32_t)offset, stride});
}

static void add_whole(Escapes *escapes, int64_t a, int64_t b) {
    PUSH(escapes->arena, escapes->wholes, (Extent){(int32_t)MIN(a, b), (int32_t)MAX(a, b) + 1});
}

/* The value as a multiple of another, which it returns. */
static const Value *scaled_root(const Value *value, uint32_t *scale, int depth) {
    uint32_t left, right;
    *scale = 1;
    if (depth == DEEPEST_CHAIN / 2 || !value->args.count || op_is(value->op, READS))
        return value;
    const Value *root = scaled_root(value->args.items[0], &left, depth + 1), *other = LAST(value->args);
    if (value->op == OP_COPY)
        *scale = left;
    else if (other->op == OP_CONST && (value->op == OP_SHL || value->op == OP_MUL))
        *scale = value->op == OP_SHL ? left << (other->imm & 31) : left * (uint32_t)other->imm;
    else if (other->op == OP_CONST && (value->op == OP_SAR || value->op == OP_SHR))
        *scale = MAX(left >> (other->imm & 31), 1);
    else if ((value->op == OP_ADD || value->op == OP_SUB) && scaled_root(other, &right, depth + 1) == root)
        *scale = value->op == OP_ADD ? left + right : left - right;
    else
        return value;
    return root;
}

static bool is_address_of(const Use *use) {
    return !use->param && (use->user->op == OP_LOAD || use->user->op == OP_STORE) &&
           use->slot == use->user->args.items;
}

static void follow_index(Escapes *escapes, const Value *sum, const Value *index, int64_t offset) {
    uint32_t stride;
    scaled_root(index, &stride, 0);
    EACH_USE (use, sum) {
        const Value *user = use->user;
        int64_t displacement = is_address_of(use) ? user->imm : 0;
        if (!use->param && user->op == OP_ADD && user->args.items[1]->op == OP_CONST)
            displacement = user->args.items[1]->imm;
        add_escape(escapes, ESCAPE_INDEXED, offset + displacement, (int32_t)(stride & 0xffff));
    }
}

static bool is_passed(const Escapes *escapes, const Use *use) {
    const Draft *draft = escapes->draft;
    if (use->user->op == OP_RETURN)
        return !draft->open_returns.count;
    EACH (i, draft->calls) {
        const OpenCall *open = &draft->calls.items[i];
        if (open->call == use->user)
            return use->slot - use->user->args.items - open->certain <
                       open->words.likeliest - open->first_word ||
                   (open->follows_stack_store && escapes->has_stack_arguments);
    }
    return true;
}

/* Whether anything but a direct access or an unlikely argument can see a block parameter. */
static bool is_seen(const Escapes *escapes, const Value *param, bool *is_visited) {
    if (is_visited[param->id])
        return false;
    is_visited[param->id] = true;
    EACH_USE (use, param)
        if (use->param ? is_seen(escapes, use->param, is_visited) : is_passed(escapes, use))
            return true;
    return false;
}

static bool constant_of(const Value *value, int64_t *constant) {
    int64_t shift;
    *constant = value->imm;
    if (value->op == OP_COPY)
        return constant_of(value->args.items[0], constant);
    if (value->op != OP_SHL || value->args.items[0]->op != OP_CONST ||
        !constant_of(value->args.items[1], &shift))
        return value->op == OP_CONST;
    *constant = (int32_t)((uint32_t)value->args.items[0]->imm << (shift & 31));
    return true;
}

static void follow_address(Escapes *escapes, const Value *address, int64_t offset, int depth);

static void follow_sum(Escapes *escapes, const Use *use, int64_t offset, int depth) {
    const Value *sum = use->user, *other = sum->args.items[use->slot == sum->args.items];
    int64_t constant;
    if (!constant_of(other, &constant) || (sum->op == OP_SUB && use->slot != sum->args.items)) {
        if (sum->op == OP_ADD)
            follow_index(escapes, sum, other, offset);
        else
            add_escape(escapes, ESCAPE_WALKED, offset, 1);
        return;
    }
    int64_t derived = sum->op == OP_ADD ? offset + constant : offset - constant;
    if (offset != escapes->flow->bottom && (*use->slot)->use_count > 1)
        add_whole(escapes, offset, derived);
    follow_address(escapes, sum, derived, depth + 1);
}

static void follow_address(Escapes *escapes, const Value *address, int64_t offset, int depth) {
    EACH_USE (use, address) {
        Opcode op = use->user->op;
        if (use->param) {
            if (is_seen(escapes, use->param,
                        NEW_ARRAY(escapes->arena, bool, escapes->draft->function->value_count)))
                add_escape(escapes, ESCAPE_WALKED, offset, 1);
        } else if (op == OP_CALL || op == OP_RETURN || op == OP_STORE) {
            if (is_passed(escapes, use))
                add_escape(escapes,
                           is_memcpy(use->user) && use->slot == use->user->args.items ? ESCAPE_FILLED
                                                                                      : ESCAPE_PASSED,
                           offset, 1);
        } else if (op == OP_COPY && depth < DEEPEST_CHAIN) {
            follow_address(escapes, use->user, offset, depth + 1);
        } else if ((op == OP_ADD || op == OP_SUB) && depth < DEEPEST_CHAIN) {
            follow_sum(escapes, use, offset, depth);
        } else {
            add_escape(escapes, ESCAPE_WALKED, offset, 1);
            if (op_is(op, COMPARES))
                add_whole(escapes, offset - 1, offset);
        }
    }
}

static void follow_addresses(Escapes *escapes) {
    escapes->found.count = escapes->wholes.count = 0;
    EACH_BLOCK (block, escapes->draft->function)
        EACH_OP (value, block)
            if (value->op == OP_FRAME)
                follow_address(escapes, value, value->imm + escapes->flow->bottom, 0);
}

/* A displacement from any address but the stack pointer's stays within one object. */
static void follow_displacements(Escapes *escapes) {
    const Flow *flow = escapes->flow;
    EACH (i, flow->machine->steps) {
        const StepFacts *facts = &flow->facts[i];
        int64_t base = facts->offset - flow->machine->steps.items[i].imm;
        if (facts->role == ROLE_ACCESS && base != facts->depth && base != facts->offset)
            add_whole(escapes, base, facts->offset);
    }
}

static bool may_pass_on_stack(const Escapes *escapes) {
    bool stores = false;
    EACH (i, escapes->found)
        if (escapes->found.items[i].offset ==
            escapes->flow->bottom + escapes->flow->convention->stack_arguments)
            return false;
    EACH (i, escapes->draft->calls)
        stores |= escapes->draft->calls.items[i].follows_stack_store;
    return stores;
}

const Escapes *frame_find_escapes(Arena *arena, const Flow *flow, const Draft *first) {
    Escapes *escapes = NEW(arena, Escapes);
    *escapes = (Escapes){.arena = arena, .flow = flow, .draft = first};
    if (!first)
        return escapes;
    follow_addresses(escapes);
    escapes->has_stack_arguments = may_pass_on_stack(escapes);
    if (escapes->has_stack_arguments)
        follow_addresses(escapes);
    follow_displacements(escapes);
    escapes->draft = NULL;
    return escapes;
}
