/* A caller may only hand on what its own callers pass, so they are asked too, but theirs are not. With a
 * fixed depth and a fixed choice of callers, an answer does not depend on which row asked first. */
#include "corpus/callers.h"

#include "base/hash.h"
#include "corpus/signatures.h"
#include "process/watch.h"

enum { MOST_CALLERS = 8 };

typedef struct {
    bool is_known;
    HashTable callees; /* from a name to an LbCallee that stands for all the calls of it */
} Calls;

typedef struct {
    const Routine *routine;
    bool asks_callers, *has_asked;
} Reading;

typedef struct {
    Callers callers;
    Calls calls[2]; /* that it makes: judged without its callers, and with them */
} Vertex;

/* Each process fills its own when a row first asks. */
struct CallGraph {
    Arena *arena;
    Vertex *vertices;
    HashTable undefined; /* the Vertex of each name that is called and is no routine */
};

struct CallGraph *call_graph_new(Arena *arena) {
    struct CallGraph *graph = NEW(arena, struct CallGraph);
    graph->arena = arena;
    return graph;
}

static const LbFunction *load(Arena *arena, const Routine *routine) {
    const char *error;
    watch_begin(WATCH_SIGNATURE, routine);
    return signatures_are_given_up(routine) ? NULL : routine_load(arena, routine, &error);
}

static Vertex *undefined_vertex(struct CallGraph *graph, const char *name) {
    void **vertex = hash_slot(graph->arena, &graph->undefined, name, strlen(name));
    return *vertex = *vertex ? *vertex : NEW(graph->arena, Vertex);
}

static void link_callees(Arena *scratch, const Routine *caller, const LbFunction *function) {
    const Project *project = caller->project;
    const char *const *names;
    for (size_t index = 0, count = lb_function_callees(scratch, function, &names); index < count; index++) {
        const Routine *callee = project_resolve(project, caller->unit, names[index]);
        Vertex *vertex = callee ? &project->graph->vertices[callee - project->routines.items]
                                : undefined_vertex(project->graph, names[index]);
        if (callee != caller && vertex->callers.count < MOST_CALLERS &&
            (!vertex->callers.count || LAST(vertex->callers) != caller))
            PUSH(project->graph->arena, vertex->callers, caller);
    }
}

static Vertex *vertex_of(const Routine *routine) {
    const Project *project = routine->project;
    if (!project->graph->vertices) {
        Arena *scratch = lb_arena_new();
        project->graph->vertices = NEW_ARRAY(project->graph->arena, Vertex, project->routines.count);
        EACH (index, project->routines) {
            const LbFunction *function = load(scratch, &project->routines.items[index]);
            if (function)
                link_callees(scratch, &project->routines.items[index], function);
            arena_reset(scratch);
        }
        lb_arena_free(scratch);
    }
    return &project->graph->vertices[routine - project->routines.items];
}

Callers routine_callers(const Routine *routine) {
    Task interrupted = watch_begin(WATCH_SIGNATURE, routine);
    Callers callers = vertex_of(routine)->callers;
    watch_resume(interrupted);
    return callers;
}

static bool find_signature(const void *routine, const char *c_name, LbSignature *signature) {
    return signatures_find(routine, c_name, signature);
}

static bool merge_callers(const Routine *routine, bool asks_theirs, LbSignature *signature);

static bool find_read_callee(const void *context, const char *c_name, LbSignature *signature) {
    return signatures_find(((const Reading *)context)->routine, c_name, signature);
}

static bool find_near_callers(const void *context, LbSignature *signature) {
    const Reading *reading = context;
    *reading->has_asked = true;
    return reading->asks_callers && merge_callers(reading->routine, false, signature);
}

static LbBounds narrowed(LbBounds a, LbBounds b) {
    return (LbBounds){MAX(a.least_words, b.least_words), MIN(a.most_words, b.most_words),
                      MAX(a.least_floats, b.least_floats), MIN(a.most_floats, b.most_floats)};
}

static void add_call(Arena *arena, Calls *calls, const LbCallee *call) {
    void **slot = hash_slot(arena, &calls->callees, call->c_name, strlen(call->c_name));
    LbCallee *all = *slot = *slot ? *slot : arena_copy(arena, call, sizeof *call);
    lb_signature_merge(&all->shown, &call->shown);
    all->bounds = narrowed(all->bounds, call->bounds);
}

static const Calls *calls_made_by(const Routine *caller, bool asks_callers) {
    Calls *calls = &vertex_of(caller)->calls[asks_callers];
    if (calls->is_known)
        return calls;
    Arena *scratch = lb_arena_new();
    bool has_asked = false;
    Reading reading = {caller, asks_callers, &has_asked};
    LbRequest request = {.function = load(scratch, caller),
                         .behaviours = caller->unit->target->behaviours,
                         .signatures = {find_read_callee, &reading, find_near_callers, NULL}};
    Arena *arena = caller->project->graph->arena;
    const LbCallee *each = NULL;
    size_t count = request.function ? lb_infer_callees(arena, &request, &each) : 0;
    for (size_t index = 0; index < count; index++)
        add_call(arena, calls, &each[index]);
    calls->is_known = true;
    if (!has_asked)
        vertex_of(caller)->calls[!asks_callers] = *calls;
    lb_arena_free(scratch);
    return calls;
}

static bool merge_callers(const Routine *routine, bool asks_theirs, LbSignature *signature) {
    Task interrupted = watch_begin(WATCH_SIGNATURE, routine);
    const Vertex *vertex = vertex_of(routine);
    *signature = (LbSignature){0};
    EACH (index, vertex->callers) {
        const Calls *calls = calls_made_by(vertex->callers.items[index], asks_theirs);
        const LbCallee *call = hash_find(&calls->callees, routine->c_name, strlen(routine->c_name));
        if (call)
            lb_signature_merge(signature, &call->shown);
    }
    watch_resume(interrupted);
    return vertex->callers.count > 0;
}

static bool find_callers(const void *routine, LbSignature *signature) {
    return merge_callers(routine, true, signature);
}

static bool find_calls(const void *context, const char *c_name, LbBounds *bounds) {
    const Routine *routine = context;
    Task interrupted = watch_begin(WATCH_SIGNATURE, routine);
    vertex_of(routine);
    const Vertex *vertex = undefined_vertex(routine->project->graph, c_name);
    *bounds = (LbBounds){0, UINT8_MAX, 0, UINT8_MAX};
    EACH (index, vertex->callers) {
        const Calls *calls = calls_made_by(vertex->callers.items[index], false);
        const LbCallee *call = hash_find(&calls->callees, c_name, strlen(c_name));
        *bounds = call ? narrowed(*bounds, call->bounds) : *bounds;
    }
    watch_resume(interrupted);
    return vertex->callers.count > 0;
}

LbSignatures signatures_seen_from(const Routine *routine) {
    return (LbSignatures){find_signature, routine, find_callers, find_calls};
}
