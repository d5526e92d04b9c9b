/* How a project builds each object, from its compile_commands.json or from what `make -n` prints. */
#ifndef PROJECT_RECIPES_H
#define PROJECT_RECIPES_H

#include "project/tree.h"
#include "util/shell.h"

typedef struct {
    const char *source, *object, *folder; /* below the root. It runs in the folder */
    const char *script;                   /* for sh, with {{root}} where the root was named */
} Recipe;

typedef VEC(Recipe) Recipes;

/* The text of a log, with continued lines joined. */
const char *log_read(Arena *arena, const char *path);
/* Each adds the recipes whose source is in the tree. */
void recipes_read_database(const Tree *tree, const char *path, Recipes *recipes);
void recipes_read_log(const Tree *tree, const char *text, Recipes *recipes);

/* Each may be NULL. */
const Recipe *recipe_for_source(Recipes recipes, const char *source);
const Recipe *recipe_for_object(Recipes recipes, const char *object);

Commands recipe_commands(const Tree *tree, const Recipe *recipe);
/* Its -I, -D and their kin, with paths from the root. */
Names recipe_preprocessor_flags(const Tree *tree, const Recipe *recipe);

#endif
