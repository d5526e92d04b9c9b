/* liftbench-frontend INPUT OUTPUT OPTION...
 *
 * INPUT comes from `cpp -dD`; a line `#pragma liftbench assumptions` starts the user's own declarations.
 * An OPTION is one of Clang's, or one that read_options knows.
 * OUTPUT is the index, an empty line, and the declarations as C. Clang's first error goes to stdout. */
#include "base/context_index.h"
#include "frontend.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void stop(const char *subject, const char *cause) {
    (void)fprintf(stderr, "%s%s%s\n", subject, *subject ? ": " : "", cause);
    exit(EXIT_FAILURE);
}

static const char *read_text(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        stop(path, strerror(errno));
    Text text = {.arena = arena};
    char chunk[BUFSIZ];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file));)
        text_append(&text, chunk, count);
    (void)fclose(file);
    return text_string(&text);
}

static int compare_lines(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void write_context(Frontend *frontend, const char *declarations, const char *path) {
    if (frontend->lines.count)
        qsort(frontend->lines.items, (size_t)frontend->lines.count, sizeof(char *), compare_lines);
    FILE *file = fopen(path, "wb");
    if (!file)
        stop(path, strerror(errno));
    EACH (index, frontend->lines)
        if (!index || strcmp(frontend->lines.items[index], frontend->lines.items[index - 1]) != 0)
            (void)fprintf(file, "%s\n", frontend->lines.items[index]);
    if (fprintf(file, "\n%s", declarations) < 0 || fclose(file) != 0)
        stop(path, strerror(errno));
}

static void read_options(Frontend *frontend, int count, char **words) {
    static const char *const fixed[] = {
        "-std=gnu89",
        "-undef",
        "-nostdinc",
        "-fno-builtin",
        "-w",
        "-ferror-limit=0",
        "-fno-spell-checking",
        ("-D" PADDED_STRUCT "=struct __attribute__((aligned(4)))"),
        ("-D" PADDED_UNION "=union __attribute__((aligned(4)))"),
        "-D__tag_joined(number)=__ignored##number",
        "-D__tag_numbered(number)=__tag_joined(number)",
        ("-D" IGNORED_STRUCT "=struct __tag_numbered(__COUNTER__)"),
        ("-D" IGNORED_UNION "=union __tag_numbered(__COUNTER__)"),
    };
    for (int index = 0; index < COUNT(fixed); index++)
        PUSH(frontend->arena, frontend->options, fixed[index]);
    for (int index = 0; index < count; index++)
        if (!strcmp(words[index], "--pads-structs"))
            frontend->pads_structs = true;
        else if (!strcmp(words[index], "--ignores-pragma-pack"))
            frontend->ignores_pragma_pack = true;
        else if (!strcmp(words[index], "--ignores-anonymous-members"))
            frontend->ignores_anonymous_members = true;
        else if (!strcmp(words[index], "--constants"))
            frontend->wants_constants = true;
        else
            PUSH(frontend->arena, frontend->options, words[index]);
}

static void list_context(Frontend *frontend, Reduced reduced, const char *assumptions) {
    list_macros(frontend, reduced.for_compiler);
    const char *error = list_declarations(frontend, reduced.for_clang, assumptions);
    if (error)
        stop("", error);
}

int main(int count, char **words) {
    if (count < 3)
        stop("liftbench-frontend", "liftbench runs this program to read a --context");
    Frontend frontend = {.arena = lb_arena_new(), .clang = clang_createIndex(0, 0)};
    read_options(&frontend, count - 3, words + 3);
    char *text =
        arena_string(frontend.arena, take_directives(&frontend, read_text(frontend.arena, words[1])));
    char *assumptions = strstr(text, ASSUMPTIONS_PRAGMA);
    if (assumptions)
        *assumptions = '\0';
    Reduced reduced = reduce(&frontend, text);
    if (frontend.wants_constants)
        list_constants(&frontend, reduced.for_clang);
    else
        list_context(&frontend, reduced, assumptions ? assumptions + strlen(ASSUMPTIONS_PRAGMA) : "");
    write_context(&frontend, reduced.for_compiler, words[2]);
    clang_disposeIndex(frontend.clang);
    lb_arena_free(frontend.arena);
    return EXIT_SUCCESS;
}
