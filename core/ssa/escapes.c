/* Finding the stack addresses that escape, from a first draft in which the whole stack is memory. */
#include "ir/query.h"
#include "ssa/draft.h"

enum { DEEPEST_CHAIN = 16 };

static void add_held(Escapes *escapes, Escape escape) {
    EACH (i, escapes->found) {
        Escape *known = &escapes->found.items[i];
        if (known->kind == escape.kind && known->offset == escape.offset && known->holder == escape.holder) {
            known->stride = MAX(known->stride, escape.stride);
            return;
        }
    }
    PUSH(escapes->arena, escapes->found, escape);
}

static void add_escape(Escapes *escapes, EscapeKind kind, int64_t offset, int32_t stride) {
    add_held(escapes, (Escape){.kind = kind, .offset = (int32_t)offset, .stride = stride});
}

static void add_whole(Escapes *escapes, int64_t a, int64_t b) {
    PUSH(escapes->arena, escapes->wholes, (Extent){.from = (int32_t)MIN(a, b), .to = (int32_t)MAX(a, b) + 1});
}

/* The value as a multiple of another, which it returns. A sum of two indices takes the larger scale. */
static const Value *scaled_root(const Value *value, uint32_t *scale, int depth) {
    uint32_t left, right;
    *scale = 1;
    if (depth == DEEPEST_CHAIN / 2 || !value->args.count || op_is(value->op, READS))
        return value;
    const Value *root = scaled_root(value->args.items[0], &left, depth + 1), *other = LAST(value->args);
    if (value->op == OP_COPY) {
        *scale = left;
    } else if (other->op == OP_CONST && (value->op == OP_SHL || value->op == OP_MUL)) {
        *scale = value->op == OP_SHL ? left << (other->imm & 31) : left * (uint32_t)other->imm;
    } else if (other->op == OP_CONST && (value->op == OP_SAR || value->op == OP_SHR)) {
        *scale = MAX(left >> (other->imm & 31), 1);
    } else if (value->op == OP_ADD || value->op == OP_SUB) {
        bool is_multiple = scaled_root(other, &right, depth + 1) == root;
        *scale = !is_multiple ? MAX(left, right) : value->op == OP_ADD ? left + right : left - right;
        return is_multiple ? root : value;
    } else {
        return value;
    }
    return root;
}

static void follow_index(Escapes *escapes, const Value *sum, const Value *index, int64_t offset) {
    uint32_t stride;
    scaled_root(index, &stride, 0);
    EACH_USE (use, sum) {
        const Value *user = use->user;
        int64_t displacement = ir_is_access_through(use) ? user->imm : 0;
        if (!use->param && user->op == OP_ADD && user->args.items[1]->op == OP_CONST)
            displacement = user->args.items[1]->imm;
        add_escape(escapes, ESCAPE_INDEXED, offset + displacement, (int32_t)(stride & 0xffff));
        if (displacement)
            add_whole(escapes, offset, offset + displacement);
    }
}

static bool is_passed(const Escapes *escapes, const Use *use) {
    const Draft *draft = escapes->draft;
    if (use->user->op == OP_RETURN)
        return !draft->open_returns.count ||
               (draft->gives[0] == GIVES_WORD && use->slot == use->user->args.items);
    EACH (i, draft->calls) {
        const OpenCall *open = &draft->calls.items[i];
        if (open->call == use->user)
            return use->slot - use->user->args.items - open->certain <
                       open->words.likeliest - open->first_word ||
                   (open->follows_stack_store && escapes->has_stack_arguments);
    }
    return true;
}

/* Follows a pointer that varies, since one may serve several arrays at fixed distances. True if anything but
 * an unlikely argument sees it. */
static bool follow_walk(Escapes *escapes, const Value *pointer, Extent span, bool *is_visited) {
    bool is_seen = false;
    if (is_visited[pointer->id])
        return false;
    is_visited[pointer->id] = true;
    EACH_USE (use, pointer) {
        const Value *next = use->param ? use->param : use->user;
        bool steps = next->op == OP_ADD && next->args.items[1]->op == OP_CONST;
        Extent moved = {.from = span.from, .to = span.to + (steps ? (int16_t)next->args.items[1]->imm : 0)};
        if (ir_is_access_through(use))
            add_whole(escapes, span.from, span.to + next->imm);
        if (use->param || steps || next->op == OP_COPY)
            is_seen |= follow_walk(escapes, next, moved, is_visited);
        is_seen |= !use->param && is_passed(escapes, use);
    }
    return is_seen;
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

static void follow_handover(Escapes *escapes, const Use *use, int64_t offset) {
    const Value *user = use->user;
    bool is_to_stack = user->op == OP_STORE && user->args.items[0]->op == OP_UNDEF;
    int32_t holder = is_to_stack ? (int32_t)user->imm : 0;
    bool is_routine = ir_calls(user, "memcpy") || ir_calls(user, "memset");
    bool fills = is_routine && use->slot == user->args.items;
    int64_t size;
    /* What is done with an address after it is reloaded cannot be seen here. */
    EscapeKind kind = is_to_stack && flow_word(escapes->flow, holder)->loaded ? ESCAPE_WALKED
                      : fills                                                 ? ESCAPE_FILLED
                                                                              : ESCAPE_PASSED;
    add_held(escapes, (Escape){kind, (int32_t)offset, 1, holder});
    if (is_routine && user->args.count > 2 && constant_of(user->args.items[2], &size) && size > 0)
        add_whole(escapes, offset, offset + MIN(size, INT16_MAX) - 1);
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
            if (follow_walk(escapes, use->param, (Extent){.from = (int32_t)offset, .to = (int32_t)offset},
                            NEW_ARRAY(escapes->arena, bool, escapes->draft->function->value_count)))
                add_escape(escapes, ESCAPE_WALKED, offset, 1);
        } else if (op == OP_CALL || op == OP_RETURN || op == OP_STORE) {
            if (is_passed(escapes, use))
                follow_handover(escapes, use, offset);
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
    EACH_OPERATION (value, escapes->draft->function)
        if (value->op == OP_FRAME)
            follow_address(escapes, value, value->imm + escapes->flow->bottom, 0);
}

static bool is_base_again(const Flow *flow, int update) {
    const Step *steps = flow->machine->steps.items;
    int base = steps[update].to;
    for (int i = update + 1; i < flow->machine->steps.count && steps[i].kind < STEP_CALL; i++) {
        if (flow->facts[i].role == ROLE_ACCESS && steps[i].args[0].value == base)
            return true;
        if (steps[i].to == base)
            break;
    }
    return false;
}

/* A displacement or an update stays within one object, except that a narrow access may need the stack pointer
 * copied to another register whatever it reaches. */
static void follow_displacements(Escapes *escapes) {
    const Flow *flow = escapes->flow;
    EACH (i, flow->machine->steps) {
        const Step *step = &flow->machine->steps.items[i];
        const StepFacts *facts = &flow->facts[i];
        int64_t base = facts->offset - step->imm;
        if (is_stack_pointer(flow, step->args[0]))
            continue;
        if (facts->role == ROLE_ACCESS && step->imm && (base != facts->depth || step->width >= 4))
            add_whole(escapes, base, facts->offset);
        if (facts->role == ROLE_ADDRESS && step->is_by_product && step->args[1].kind == OPERAND_IMMEDIATE &&
            is_base_again(flow, i))
            add_whole(escapes, facts->offset - step->args[1].value, facts->offset);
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
