/* Makes a project of its units. */
#include "corpus/callers.h"
#include "corpus/signatures.h"

#include <stdlib.h>

static int by_symbol(const void *left_pointer, const void *right_pointer) {
    const Routine *left = left_pointer, *right = right_pointer;
    int order = strcmp(left->symbol.name, right->symbol.name);
    if (!order)
        order = strcmp(left->unit->name, right->unit->name);
    return order ? order : (left->index > right->index) - (left->index < right->index);
}

static int by_c_name(const void *left, const void *right) {
    int order = strcmp(((const Routine *)left)->c_name, ((const Routine *)right)->c_name);
    return order ? order : by_symbol(left, right);
}

static bool is_namesake(const Project *project, int index, const Routine *routine) {
    return index >= 0 && index < project->routines.count &&
           !strcmp(project->routines.items[index].symbol.name, routine->symbol.name);
}

static void label_routines(Arena *arena, Project *project) {
    int in_unit = 0; /* a partial link can leave one name twice in one object */
    EACH (index, project->routines) {
        Routine *routine = &project->routines.items[index];
        bool follows = is_namesake(project, index - 1, routine);
        in_unit = follows && routine[-1].unit == routine->unit ? in_unit + 1 : 1;
        routine->label = routine->symbol.name;
        if (follows || is_namesake(project, index + 1, routine))
            routine->label = arena_format(arena, "%s@%s", routine->label, routine->unit->name);
        if (in_unit > 1)
            routine->label = arena_format(arena, "%s#%d", routine->label, in_unit);
    }
}

const Project *project_new(Arena *arena, const char *name, Units units, const LbMap *map) {
    Project *project = NEW(arena, Project);
    *project = (Project){.name = name, .map = map};
    EACH (position, units) {
        Unit *unit = &units.items[position];
        const LbFunctionSymbol *symbols;
        for (size_t index = 0, count = lb_object_functions(unit->object, &symbols); index < count; index++)
            PUSH(arena, project->routines,
                 (Routine){project, unit, index, symbols[index], symbols[index].c_name, NULL});
    }
    SORT_BY(project->routines, by_symbol);
    label_routines(arena, project);
    SORT_BY(project->routines, by_c_name);
    project->graph = call_graph_new(arena);
    project->inferred = signatures_table_new(project->routines.count);
    return project;
}
