/* A project's functions, by name. */
#include "corpus/project.h"

Names object_functions(Arena *arena, const LbObject *object) {
    const LbFunctionSymbol *symbols;
    Names names = {0};
    for (size_t index = 0, count = lb_object_functions(object, &symbols); index < count; index++)
        PUSH(arena, names, symbols[index].name);
    return names;
}

const Routine *project_resolve(const Project *project, const Unit *unit, const char *c_name) {
    int low = 0, high = project->routines.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (strcmp(project->routines.items[middle].c_name, c_name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const Routine *global = NULL;
    int globals = 0;
    for (; low < project->routines.count && !strcmp(project->routines.items[low].c_name, c_name); low++) {
        const Routine *routine = &project->routines.items[low];
        if (routine->unit == unit)
            return routine;
        if (!routine->symbol.is_local) {
            global = routine;
            globals++;
        }
    }
    return globals == 1 ? global : NULL;
}

const LbFunction *routine_load(Arena *arena, const Routine *routine, const char **error) {
    return lb_function_load(arena, routine->unit->object, routine->index, NULL, error);
}

const LbMap *routine_map(Arena *arena, const Routine *routine, const LbFunction *function) {
    const Context *context = routine->unit->context;
    return context ? context_map(arena, context, function) : routine->project->map;
}
