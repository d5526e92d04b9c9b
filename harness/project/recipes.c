/* Reading recipes, and telling their flags apart. */
#include "project/recipes.h"

#include "process/template.h"
#include "target/flags.h"
#include "util/files.h"
#include "util/json.h"
#include "util/message.h"

enum { MAX_LOG_BYTES = 256 << 20 };

/* The folder is absolute. NULL for a path outside the tree. */
static const char *file_named(const Tree *tree, const char *folder, const char *word) {
    return tree_below(tree, path_from(tree->arena, folder, word));
}

static void add_recipe(const Tree *tree, Recipe recipe, Recipes *recipes) {
    if (!tree_has(tree, recipe.source) || !recipe.object || !recipe.folder)
        return;
    recipe.script = text_replace(tree->arena, recipe.script,
                                 arena_format(tree->arena, "\\Q%s\\E(?![\\w.-])", tree->root), "{{root}}");
    PUSH(tree->arena, *recipes, recipe);
}

/* ---- compile_commands.json ---- */

static const char *entry_script(Arena *arena, const cJSON *entry) {
    Names words = {0};
    const cJSON *word;
    cJSON_ArrayForEach(word, cJSON_GetObjectItem(entry, "arguments")) {
        if (cJSON_IsString(word))
            PUSH(arena, words, arena_string(arena, word->valuestring));
    }
    return words.count ? shell_join(arena, words) : json_text(arena, entry, "command");
}

static const char *entry_output(Arena *arena, const cJSON *entry, const char *script, const char *file) {
    const char *output = json_text(arena, entry, "output");
    Commands commands = shell_split(arena, script);
    EACH (index, commands) {
        int flag = names_find(commands.items[index], "-o");
        if (flag >= 0 && flag + 1 < commands.items[index].count)
            output = commands.items[index].items[flag + 1];
    }
    return output ? output
                  : arena_format(arena, "%s.o", path_without_extension(arena, path_name(arena, file)));
}

/* The root at the time when the file was written: what comes before the longest tail of a source's path
 * that is in the tree. It differs in a project that has been copied or moved since. */
static const char *former_root(const Tree *tree, const char *source) {
    for (const char *slash = strchr(source, '/'); slash; slash = strchr(slash + 1, '/'))
        if (slash > source && tree_has(tree, slash + 1))
            return arena_slice(tree->arena, source, slash);
    return tree->root;
}

static void read_entry(const Tree *tree, const char *path, const cJSON *entry, int number, Recipes *recipes) {
    Arena *arena = tree->arena;
    const char *folder = json_text(arena, entry, "directory"), *file = json_text(arena, entry, "file");
    const char *script = entry_script(arena, entry), *beside = path_parent(arena, path_absolute(arena, path));
    if (!file || !script)
        fail("%s: entry %d needs \"file\", and \"arguments\" or \"command\"", path, number);
    folder = path_from(arena, beside, folder ? folder : ".");
    const char *output = entry_output(arena, entry, script, file);
    if (!file_named(tree, folder, file)) {
        const char *former = former_root(tree, path_from(arena, folder, file));
        const char **texts[] = {&folder, &file, &output, &script};
        for (int index = 0; index < COUNT(texts); index++)
            *texts[index] = text_replace(arena, *texts[index],
                                         arena_format(arena, "\\Q%s\\E(?![\\w.-])", former), tree->root);
    }
    add_recipe(tree,
               (Recipe){file_named(tree, folder, file), file_named(tree, folder, output),
                        tree_below(tree, folder), script},
               recipes);
}

void recipes_read_database(const Tree *tree, const char *path, Recipes *recipes) {
    cJSON *top = json_read(tree->arena, path);
    if (!cJSON_IsArray(top))
        fail("%s is no list of compile commands", path);
    const cJSON *entry;
    int number = 0;
    cJSON_ArrayForEach(entry, top) {
        read_entry(tree, path, entry, ++number, recipes);
    }
    cJSON_Delete(top);
}

/* ---- A log of commands ---- */

typedef struct {
    const Tree *tree;
    Names folders; /* that make has entered, absolute */
    Recipe open;   /* begun, and as yet with no object */
    Names named;   /* the files that it has named */
} Log;

static const char *stem_of(Arena *arena, const char *path) {
    return text_replace(arena, path_name(arena, path), "(\\.[csS])?\\.[^.]*$", "");
}

/* The words that name C, assembly or an object, with those after -o last. */
static Names files_in_line(const Log *log, const char *line) {
    Arena *arena = log->tree->arena;
    Commands commands = shell_split(arena, line);
    Names files = {0}, outputs = {0};
    EACH (position, commands) {
        Names words = commands.items[position];
        if (text_matches(words.items[0], "^(echo|printf|mkdir|rm|:)$"))
            continue;
        EACH (index, words) {
            const char *extension = path_extension(words.items[index]);
            /* What follows -MT is only a name in a rule for make. */
            bool is_wanted = strlen(extension) == 2 && strchr("csSio", extension[1]) &&
                             !(index && text_matches(words.items[index - 1], "^-M[TQ]$"));
            const char *file =
                is_wanted ? file_named(log->tree, LAST(log->folders), words.items[index]) : NULL;
            if (file)
                names_intern(arena, index && !strcmp(words.items[index - 1], "-o") ? &outputs : &files, file);
        }
    }
    names_intern_all(arena, &files, outputs);
    return files;
}

static const char *first_with(Names files, const char *pattern) {
    EACH (index, files)
        if (text_matches(files.items[index], pattern))
            return files.items[index];
    return NULL;
}

/* The first source among the files that no earlier line of the open recipe has made. */
static const char *new_source(const Log *log, Names files) {
    const char *source = first_with(files, "\\.c$");
    source = source ? source : first_with(files, "\\.[sS]$");
    bool is_made = source && log->open.source && strcmp(source, log->open.source) != 0 &&
                   names_find(log->named, source) >= 0;
    return is_made ? NULL : source;
}

/* A recipe runs from the last line that names a source to the first that names its object. */
static void read_log_line(Log *log, const char *line, Recipes *recipes) {
    Arena *arena = log->tree->arena;
    Names files = files_in_line(log, line);
    const char *source = new_source(log, files), *object = first_with(files, "\\.o$");
    bool continues = log->open.source && strstr(line, stem_of(arena, log->open.source));
    /* Assembly that is named beside what the recipe has made is the next thing that it makes. */
    if (continues && source && !is_c_file(source) && (!object || names_find(log->named, files.items[0]) >= 0))
        source = NULL;
    if (source) {
        log->open = (Recipe){source, NULL, tree_below(log->tree, LAST(log->folders)), line};
        log->named.count = 0;
    } else if (continues) {
        log->open.script = arena_format(arena, "%s\n%s", log->open.script, line);
    }
    if (source || continues)
        names_intern_all(arena, &log->named, files);
    if (object && log->open.source && !strcmp(stem_of(arena, object), stem_of(arena, log->open.source))) {
        log->open.object = object;
        add_recipe(log->tree, log->open, recipes);
        log->open = (Recipe){0};
    }
}

const char *log_read(Arena *arena, const char *path) {
    Bytes bytes = file_read(arena, path, MAX_LOG_BYTES);
    if (strlen(bytes.data) != bytes.size)
        fail("%s is not text in UTF-8; PowerShell's > writes UTF-16", path);
    return text_replace(arena, bytes.data, "^\\xef\\xbb\\xbf|\\\\\\r?\\n", "");
}

void recipes_read_log(const Tree *tree, const char *text, Recipes *recipes) {
    Arena *arena = tree->arena;
    Names lines = names_split(arena, text, "\r\n");
    Log log = {.tree = tree};
    PUSH(arena, log.folders, tree->root);
    EACH (index, lines) {
        const char *line = lines.items[index];
        Names entered = text_find_all(arena, line, "^\\w*make\\S*: Entering directory [`']\\K.*(?=')");
        if (entered.count)
            PUSH(arena, log.folders, entered.items[0]);
        else if (text_matches(line, "^\\w*make\\S*: Leaving directory"))
            log.folders.count -= log.folders.count > 1;
        else
            read_log_line(&log, line, recipes);
    }
}

/* ---- Using them ---- */

const Recipe *recipe_for_source(Recipes recipes, const char *source) {
    for (int index = 0; source && index < recipes.count; index++)
        if (!strcmp(recipes.items[index].source, source))
            return &recipes.items[index];
    return NULL;
}

const Recipe *recipe_for_object(Recipes recipes, const char *object) {
    for (int index = 0; object && index < recipes.count; index++)
        if (!strcmp(recipes.items[index].object, object))
            return &recipes.items[index];
    return NULL;
}

Commands recipe_commands(const Tree *tree, const Recipe *recipe) {
    Commands commands = shell_split(tree->arena, recipe->script);
    EACH (position, commands)
        EACH (index, commands.items[position]) {
            const char **word = &commands.items[position].items[index];
            *word = template_splice(tree->arena, *word, "root", tree->root);
        }
    return commands;
}

static void add_preprocessor_flags(const Tree *tree, const char *folder, Names words, Names *flags) {
    Arena *arena = tree->arena;
    EACH (index, words) {
        const char *word = words.items[index];
        size_t length = preprocessor_flag_length(word);
        if (!strcmp(word, "-nostdinc"))
            names_intern(arena, flags, word);
        if (!length || !strcmp(word, "-I-") || (!word[length] && ++index == words.count))
            continue;
        const char *value = word[length] ? word + length : words.items[index];
        const char *below = strchr("DU", word[1]) ? NULL : file_named(tree, folder, value);
        PUSH(arena, *flags, strcmp(word, "-i") == 0 ? "-I" : arena_format(arena, "%.*s", (int)length, word));
        PUSH(arena, *flags, below ? below : value);
    }
}

Names recipe_preprocessor_flags(const Tree *tree, const Recipe *recipe) {
    Commands commands = recipe_commands(tree, recipe);
    Names flags = {0};
    EACH (index, commands)
        if (!text_matches(commands.items[index].items[0], "(^|[/-])(as|sed|iconv)$"))
            add_preprocessor_flags(tree, path_join(tree->arena, tree->root, recipe->folder),
                                   commands.items[index], &flags);
    return flags;
}
