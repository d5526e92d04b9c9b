#include "run/job.h"

enum { COST_OF_ANY_ROW = 64 };

Job job_new(Arena *arena, const Routine *routine) {
    return (Job){.id = arena_format(arena, "%s:%s:%s", routine->project->name, routine->label,
                                    routine->unit->target->name),
                 .routine = routine};
}

bool routine_is_todo(const Routine *routine) {
    return names_find(routine->unit->todo, routine->symbol.name) >= 0;
}

Row job_row(const Job *job) {
    return (Row){.id = job->id,
                 .project = job->routine->project->name,
                 .symbol = job->routine->label,
                 .target = job->routine->unit->target->name,
                 .bytes = job->routine->symbol.size,
                 .unit = job->routine->unit->name,
                 .is_todo = routine_is_todo(job->routine)};
}

long job_cost(const Job *job) {
    return COST_OF_ANY_ROW + (long)job->routine->symbol.size;
}
