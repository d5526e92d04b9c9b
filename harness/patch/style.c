/* clang-format does the layout. */
#include "patch/style.h"

#include "process/process.h"
#include "process/scratch.h"
#include "util/escape.h"

enum { FORMAT_SECONDS = 60, OWN_INDENT = 4 };

static bool has_style_file(const Tree *tree, const char *file) {
    for (const char *folder = file; strcmp(folder, ".") != 0;) {
        folder = path_parent(tree->arena, folder);
        if (path_exists(arena_format(tree->arena, "%s/%s/.clang-format", tree->root, folder)) ||
            path_exists(arena_format(tree->arena, "%s/%s/_clang-format", tree->root, folder)))
            return true;
    }
    return false;
}

/* Whether the first pattern is the commoner. */
static bool prefers(Arena *arena, const char *text, const char *pattern, const char *other) {
    return text_find_all(arena, text, pattern).count > text_find_all(arena, text, other).count;
}

/* NULL if the text has the habits that the lifter has. */
static const char *style_of_text(Arena *arena, const char *text) {
    bool breaks_blocks = prefers(arena, text, "\\)\\r?\\n[ \\t]+\\{\\r?\\n", "(?m)^[ \\t].*\\) ?\\{\\r?\\n");
    bool attaches_bodies = prefers(arena, text, "(?m)^\\w.*\\) ?\\{\\r?\\n", "\\)\\r?\\n\\{");
    bool uses_tabs = prefers(arena, text, "(?m)^\\t\\w.*;", "(?m)^ +\\w.*;");
    bool is_narrow = prefers(arena, text, "(?m)^  \\w.*;", "(?m)^    \\w.*;");
    bool indents_cases = !prefers(arena, text, "(?m)^([ \\t]+)switch.*\\s+\\{?\\s*^\\1case",
                                  "(?m)^([ \\t]+)switch.*\\s+\\{?\\s*^\\1[ \\t]+case");
    if (!breaks_blocks && !attaches_bodies && !uses_tabs && !is_narrow)
        return NULL;
    return arena_format(
        arena,
        "{BasedOnStyle: LLVM, ColumnLimit: 0, IndentWidth: %d, TabWidth: %d, UseTab: %s, "
        "BreakBeforeBraces: %s, IndentCaseLabels: %s, AllowShortFunctionsOnASingleLine: None}",
        is_narrow ? OWN_INDENT / 2 : OWN_INDENT, OWN_INDENT, uses_tabs ? "ForIndentation" : "Never",
        breaks_blocks     ? "Allman"
        : attaches_bodies ? "Attach"
                          : "Linux",
        indents_cases ? "true" : "false");
}

#define OPERAND "(?:[^()&|?]|(\\((?:[^()]|(?-1))*+\\)))+"
#define MASKED "\\((" OPERAND " & " OPERAND ")\\)"

const char *with_bare_bit_tests(const Tree *tree, const char *file, const char *code) {
    static const char *const rewrites[][2] = {
        {"\\b(?:if|while) \\K\\(" MASKED " != 0\\)", "($1)"},
        {"(?:&& |\\|\\| )\\K" MASKED " != 0(?=[);]| &&| \\|\\|)", "($1)"},
        {"\\(\\K" MASKED " != 0(?= &&| \\|\\|)", "($1)"},
        {"(?:\\(|&& |\\|\\| )\\K" MASKED " == 0(?=[);]| &&| \\|\\|)", "!($1)"},
    };
    if (prefers(tree->arena, tree_text(tree, file), "& [^&()\\n]+\\) [!=]= 0\\b",
                "(if |!)\\([^&()\\n]+ & [^&()\\n]+\\)"))
        return code;
    for (int index = 0; index < COUNT(rewrites); index++)
        code = text_substitute(tree->arena, code, rewrites[index][0], rewrites[index][1]);
    return code;
}

const char *styled(const Tree *tree, const char *file, const char *code, const char **problem) {
    Arena *arena = tree->arena;
    const char *style = has_style_file(tree, file) ? "file" : style_of_text(arena, tree_text(tree, file));
    if (!style)
        return code;
    const char *command =
        arena_format(arena, "exec \"${CLANG_FORMAT:-clang-format}\" --style=%s --assume-filename=%s <%s",
                     shell_word(arena, style), shell_word(arena, path_join(arena, tree->root, file)),
                     shell_word(arena, scratch_write(arena, "unstyled.c", code)));
    Ending ending = process_run(arena, (Script){.text = command, .timeout = FORMAT_SECONDS});
    if (ending_is_success(&ending) && ending.output[0])
        return ending.output;
    *problem = ending_complaint(arena, &ending);
    return code;
}
