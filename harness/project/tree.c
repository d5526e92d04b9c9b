/* Looking through a project's folder. */
#include "project/tree.h"

#include "project/listing.h"
#include "util/files.h"
#include "util/message.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TREE_FILES = 500000, MAX_SOURCE_BYTES = 256 << 20 };

bool is_c_file(const char *path) {
    return !strcmp(path_extension(path), ".c");
}

bool is_tools_file(const char *path) {
    return starts_with(path, "tools/");
}

bool is_assembly_file(const char *path) {
    return text_matches(path_extension(path), "(?i)^\\.(s|asm|inc)$");
}

const char *tree_root_above(Arena *arena, const char *path) {
    static const char *const marks[] = {"decomp.yaml", "decomp.yml",  "objdiff.json", "compile_commands.json",
                                        "Makefile",    "GNUmakefile", "makefile",     "build.ninja"};
    for (const char *folder = path_absolute(arena, path); strcmp(folder, "/") != 0;
         folder = path_parent(arena, folder)) {
        /* Build systems also write such files into the folder of their objects. */
        bool is_for_objects = !strcmp(path_name(arena, folder), "build");
        for (int index = 0; index < COUNT(marks) && !is_for_objects; index++)
            if (path_exists(path_join(arena, folder, marks[index])))
                return folder;
        if (path_exists(path_join(arena, folder, ".git")))
            return folder;
    }
    return NULL;
}

/* A link to a folder counts as a file, since following it can lead in circles. */
static void list_folder(Tree *tree, const char *prefix) {
    Arena *arena = tree->arena;
    Names entries = folder_list(arena, path_join(arena, tree->root, prefix));
    EACH (index, entries) {
        const char *file = arena_format(arena, "%s%s", prefix, entries.items[index]);
        const char *path = path_join(arena, tree->root, file);
        struct stat status;
        if (lstat(path, &status) != 0 || access(path, R_OK) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            list_folder(tree, arena_format(arena, "%s/", file));
        else if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
            PUSH(arena, tree->files, file);
        if (tree->files.count > MAX_TREE_FILES)
            fail("%s holds more than the limit of %d files; name the project's own folder with --root",
                 tree->root, MAX_TREE_FILES);
    }
}

static void find_all_stubs(Tree *tree) {
    EACH (index, tree->files) {
        const char *source = tree->files.items[index];
        const char *text = is_c_file(source) ? tree_text(tree, source) : "";
        if (!text[0] || !may_hold_stubs(text))
            continue;
        Outline outline = outline_read(tree->arena, text);
        Stubs stubs = stubs_find(tree, source, &outline);
        PUSH_ALL(tree->arena, tree->stubs, stubs);
    }
}

const Tree *tree_open(Arena *arena, const char *root) {
    Tree *tree = NEW(arena, Tree);
    *tree = (Tree){.arena = arena, .root = path_absolute(arena, root)};
    list_folder(tree, "");
    names_sort(tree->files);
    find_all_stubs(tree);
    return tree;
}

/* Links are resolved as far as the path exists. */
static const char *resolved(Arena *arena, const char *path) {
    if (path_exists(path))
        return path_absolute(arena, path);
    return path_join(arena, resolved(arena, path_parent(arena, path)), path_name(arena, path));
}

const char *tree_below(const Tree *tree, const char *path) {
    const char *whole = resolved(tree->arena, path), *inside = path_join(tree->arena, tree->root, "");
    if (!strcmp(whole, tree->root))
        return ".";
    return starts_with(whole, inside) ? whole + strlen(inside) : NULL;
}

Names tree_rooted_options(const Tree *tree, Names options, const char *folder) {
    Names rooted = {0};
    EACH (index, options) {
        const char *word = options.items[index];
        if (index % 2 && !strcmp(options.items[index - 1], "-I")) {
            word = resolved(tree->arena, path_from(tree->arena, folder, word));
            word = tree_below(tree, word) ? tree_below(tree, word) : word;
        }
        PUSH(tree->arena, rooted, word);
    }
    return rooted;
}

bool tree_has(const Tree *tree, const char *file) {
    return file && names_hold_sorted(tree->files, file);
}

const char *tree_text(const Tree *tree, const char *file) {
    const char *path = path_join(tree->arena, tree->root, file);
    return is_folder(path) ? "" : file_read(tree->arena, path, MAX_SOURCE_BYTES).data;
}

/* ---- Objects and their sources ---- */

/* How many last components two paths share, extensions aside. */
static int shared_components(const char *stem, const char *file) {
    const char *left = stem + strlen(stem), *right = path_extension(file);
    for (int shared = 0;; left--, right--) {
        bool left_starts = left == stem || left[-1] == '/', right_starts = right == file || right[-1] == '/';
        shared += left_starts && right_starts;
        if (left == stem || right == file || left[-1] != right[-1])
            return shared;
    }
}

static bool is_source_of(const Tree *tree, const char *file, const char *function) {
    if (starts_with(file, "build/") || !is_assembly_file(file))
        return !starts_with(file, "build/") && is_c_file(file);
    const char *text = tree_text(tree, file);
    return !tree_stub_including(tree, file) && listing_is_kept_by_hand(text) &&
           (!function || listing_find(tree->arena, text, function, NULL, &(TextSpan){0}));
}

const char *tree_source_of(const Tree *tree, const char *object, const char *function) {
    const char *stem = text_replace(tree->arena, object, "(\\.[csS])?\\.[^./]*$", ""), *best = NULL;
    int most = 0;
    EACH (index, tree->files) {
        const char *file = tree->files.items[index];
        /* Assembly wins a tie: C of the same name is where its functions are going. */
        int fit = 2 * shared_components(stem, file);
        fit += fit && !is_c_file(file);
        if (fit > most && is_source_of(tree, file, function)) {
            best = file;
            most = fit;
        }
    }
    return best;
}

/* ---- Stubs ---- */

const Stub *tree_stub_including(const Tree *tree, const char *file) {
    EACH (index, tree->stubs)
        if (names_find(tree->stubs.items[index].files, file) >= 0)
            return &tree->stubs.items[index];
    return NULL;
}

/* As written from the root or from the C file, or else the one file whose path ends so. */
static const char *find_included(const Tree *tree, const char *source, const char *written) {
    Arena *arena = tree->arena;
    const char *beside = path_join(arena, path_parent(arena, source), written), *found = NULL;
    if (tree_has(tree, written) || tree_has(tree, beside))
        return tree_has(tree, written) ? written : beside;
    const char *tail = arena_format(arena, "/%s", written);
    int count = 0;
    EACH (index, tree->files)
        if (ends_with(tree->files.items[index], tail)) {
            found = tree->files.items[index];
            count++;
        }
    return count == 1 ? found : NULL;
}

/* A stub gives a file's path, or as INCLUDE_ASM does, a folder and a name. */
static Names written_paths(Arena *arena, const char *text, Names names) {
    Names paths = text_find_all(arena, text, "\"\\K[^\"\\\\\\n]+\\.(?i:s|asm|inc)(?=\\\\?\")");
    Names folders = paths.count ? (Names){0} : text_find_all(arena, text, "\"\\K[\\w./-]+(?=\"\\s*,)");
    for (int index = 0; folders.count && index < names.count; index++)
        PUSH(arena, paths,
             arena_format(arena, "%s.s", path_join(arena, folders.items[0], names.items[index])));
    return paths;
}

static Stub read_stub(const Tree *tree, const char *source, const Outline *outline, int part) {
    Arena *arena = tree->arena;
    const char *text = part_text(arena, outline, &outline->parts.items[part]);
    Stub stub = {.source = source, .part = part};
    names_intern_all(arena, &stub.names, outline->parts.items[part].names);
    Names paths = written_paths(arena, text, stub.names);
    names_intern_all(arena, &stub.names, listing_functions(arena, text));
    EACH (index, paths) {
        const char *file = find_included(tree, source, paths.items[index]);
        if (file) {
            PUSH(arena, stub.files, file);
            names_intern_all(arena, &stub.names, listing_functions(arena, tree_text(tree, file)));
        }
    }
    if (!stub.names.count && paths.count)
        PUSH(arena, stub.names, path_without_extension(arena, path_name(arena, paths.items[0])));
    return stub;
}

Stubs stubs_find(const Tree *tree, const char *source, const Outline *outline) {
    Stubs stubs = {0};
    EACH (index, outline->parts)
        if (outline->parts.items[index].kind == PART_STUB)
            PUSH(tree->arena, stubs, read_stub(tree, source, outline, index));
    return stubs;
}

/* A macro may put a prefix before the name that is written: LABEL(Jump) for old__Jump. */
Names stub_functions(Arena *arena, const Stub *stub, Names functions) {
    Names named = {0}, prefixed = {0};
    EACH (position, stub->names) {
        const char *name = stub->names.items[position], *tail = arena_format(arena, "_%s", name);
        EACH (index, functions) {
            if (!strcmp(functions.items[index], name))
                names_intern(arena, &named, name);
            else if (ends_with(functions.items[index], tail))
                names_intern(arena, &prefixed, functions.items[index]);
        }
    }
    return named.count || prefixed.count > 1 ? named : prefixed;
}
