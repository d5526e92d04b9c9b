/* Callees are inferred before their callers, and functions that call each other (a strongly connected
 * component, found by Tarjan's walk) are repeated in name order until nothing changes. So an answer
 * does not depend on which row asked first, a few rows pay only for what they reach, and nothing is
 * stored that a better lifter would outdate. Workers share answers; two that race write the same. */
#include "corpus/signatures.h"

#include "process/watch.h"

#include <stdlib.h>

enum { MAX_SWEEPS = 8 };

typedef struct {
    bool is_known;
    LbSignature signature;
} Answer;

struct Inferred {
    Answer answer;
    _Atomic int leader;      /* its component's first function, counted from 1 */
    _Atomic bool is_settled; /* on the leader alone, so that a component appears all at once */
    _Atomic bool is_hopeless;
};

typedef struct Node {
    const Routine *routine;
    const LbFunction *function;
    VEC(const Routine *) callees;
    int depth, lowest; /* on the stack, and the lowest depth that it reaches */
    Answer answer;
    const struct Walk *walk;
} Node;

typedef struct Walk {
    Arena *arena;
    VEC(Node *) stack;
} Walk;

struct Inferred *signatures_table_new(int count) {
    return shared_alloc(sizeof(struct Inferred) * (size_t)count);
}

static struct Inferred *entry_of(const Routine *routine) {
    return &routine->project->inferred[routine - routine->project->routines.items];
}

void signatures_give_up(const Routine *routine) {
    entry_of(routine)->is_hopeless = true;
}

bool signatures_are_given_up(const Routine *routine) {
    return entry_of(routine)->is_hopeless;
}

static bool is_settled(const Routine *routine) {
    int leader = entry_of(routine)->leader;
    return leader && routine->project->inferred[leader - 1].is_settled;
}

static Node *on_stack(const Walk *walk, const Routine *routine) {
    EACH (index, walk->stack)
        if (walk->stack.items[index]->routine == routine)
            return walk->stack.items[index];
    return NULL;
}

static bool give(Answer answer, LbSignature *signature) {
    if (answer.is_known)
        *signature = answer.signature;
    return answer.is_known;
}

static bool find_callee(const void *context, const char *c_name, LbSignature *signature) {
    const Node *node = context;
    EACH (index, node->callees) {
        const Routine *callee = node->callees.items[index];
        if (strcmp(callee->c_name, c_name) != 0)
            continue;
        const Node *unsettled = on_stack(node->walk, callee);
        return give(unsettled ? unsettled->answer : entry_of(callee)->answer, signature);
    }
    return false;
}

static bool same_signature(const LbSignature *left, const LbSignature *right) {
    return left->arity == right->arity && left->returns == right->returns &&
           memcmp(left->width, right->width, sizeof left->width) == 0 && left->floats == right->floats &&
           left->doubles == right->doubles && left->float_words == right->float_words &&
           left->joined_words == right->joined_words && left->result_size == right->result_size &&
           left->is_piece == right->is_piece && left->is_variadic == right->is_variadic &&
           left->may_hand_on == right->may_hand_on;
}

static bool infer_changes(Node *node) {
    Answer answer = {0};
    watch_begin(WATCH_SIGNATURE, node->routine);
    LbRequest request = {.function = node->function,
                         .behaviours = node->routine->unit->target->behaviours,
                         .signatures = {.find = find_callee, .context = node}};
    if (node->function)
        answer.is_known = lb_infer_signature(&request, &answer.signature);
    bool changed = answer.is_known != node->answer.is_known ||
                   !same_signature(&answer.signature, &node->answer.signature);
    node->answer = answer;
    return changed;
}

static int compare_nodes(const void *left, const void *right) {
    const Routine *first = (*(Node *const *)left)->routine, *second = (*(Node *const *)right)->routine;
    return (first > second) - (first < second);
}

static void settle(Node **members, int count, bool is_cyclic) {
    qsort(members, (size_t)count, sizeof *members, compare_nodes);
    bool changed = true;
    for (int sweep = 0; changed && sweep < (is_cyclic ? MAX_SWEEPS + count : 1); sweep++) {
        changed = false;
        for (int index = 0; index < count; index++)
            changed |= infer_changes(members[index]);
    }
    const Routine *leader = members[0]->routine;
    for (int index = 0; index < count; index++) {
        entry_of(members[index]->routine)->answer = members[index]->answer;
        entry_of(members[index]->routine)->leader = (int)(leader - leader->project->routines.items) + 1;
    }
    entry_of(leader)->is_settled = true;
}

static Node *open_node(Walk *walk, const Routine *routine) {
    Node *node = NEW(walk->arena, Node);
    *node = (Node){.routine = routine, .depth = walk->stack.count, .lowest = INT32_MAX, .walk = walk};
    PUSH(walk->arena, walk->stack, node);
    const char *error;
    watch_begin(WATCH_SIGNATURE, routine);
    node->function = entry_of(routine)->is_hopeless ? NULL : routine_load(walk->arena, routine, &error);
    const char *const *names = NULL;
    size_t count = node->function ? lb_function_callees(walk->arena, node->function, &names) : 0;
    for (size_t index = 0; index < count; index++) {
        const Routine *callee = project_resolve(routine->project, routine->unit, names[index]);
        if (callee)
            PUSH(walk->arena, node->callees, callee);
    }
    return node;
}

/* Returns the lowest depth on the stack that the function reaches. */
static int visit(Walk *walk, const Routine *routine) {
    const Node *open = on_stack(walk, routine);
    if (open)
        return open->depth;
    if (is_settled(routine))
        return INT32_MAX;
    Node *node = open_node(walk, routine);
    EACH (index, node->callees) {
        int reached = visit(walk, node->callees.items[index]);
        node->lowest = MIN(node->lowest, reached);
    }
    if (node->lowest < node->depth)
        return node->lowest;
    Node **members = walk->stack.items + node->depth;
    int count = walk->stack.count - node->depth;
    /* Had another worker settled the component meanwhile, this walk would hold only a part of it. */
    if (!is_settled(routine))
        settle(members, count, node->lowest == node->depth);
    walk->stack.count -= count;
    return INT32_MAX;
}

bool signatures_find(const Routine *asker, const char *c_name, LbSignature *signature) {
    const Routine *routine = project_resolve(asker->project, asker->unit, c_name);
    if (!routine)
        return false;
    if (!is_settled(routine)) {
        Task interrupted = watch_begin(WATCH_SIGNATURE, routine);
        Walk walk = {.arena = lb_arena_new()};
        visit(&walk, routine);
        lb_arena_free(walk.arena);
        watch_resume(interrupted);
    }
    return give(entry_of(routine)->answer, signature);
}
