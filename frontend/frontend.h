/* liftbench-frontend reads preprocessed C with libclang. It is a program of its own because loading LLVM
 * takes longer than most of liftbench's commands do.
 *
 * It parses twice. The first parse finds the bodies and the data, which are cut out. The second reads
 * the declarations that are left into the index that base/context_index.h describes. */
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "object/names.h"

#include <clang-c/Index.h>

typedef struct {
    const char *name;
    const char *definition; /* what follows the name; NULL for an #undef */
    int line;               /* of the file that was read, from 0 */
} Macro;

typedef struct {
    Arena *arena;
    CXIndex clang;
    VEC(const char *) options;
    bool pads_structs, ignores_pragma_pack, ignores_anonymous_members; /* as the target's compiler does */
    const char *main_file;                                             /* as the line markers name it */
    bool wants_constants;
    VEC(Macro) macros;
    VEC(const char *) lines; /* of the index */
} Frontend;

/* The text without bodies and data. Both forms have the same offsets and lines. */
typedef struct {
    const char *for_compiler, *for_clang;
} Reduced;

/* What for_clang says in place of struct and union, where the target rounds them up to a word. */
#define PADDED_STRUCT "__pads"
#define PADDED_UNION "__pad"
/* These give an anonymous member a tag, so that it declares no member. */
#define IGNORED_STRUCT "__tags"
#define IGNORED_UNION "__tag"

/* directives.c: takes the macros out, and leaves their lines empty. */
const char *take_directives(Frontend *frontend, const char *text);
void list_macros(Frontend *frontend, const char *reduced);
void restore_macros(const Frontend *frontend, Text *text); /* adds their directives to it */
/* The end of a literal, a directive, a word or one other character. */
const char *token_end(const char *start);
bool is_word(const char *start, const char *word);

/* reduce.c */
Reduced reduce(Frontend *frontend, const char *text);
const char *past_brackets(const char *opening);

/* declarations.c: returns the first error in the assumptions, or NULL. */
const char *list_declarations(Frontend *frontend, const char *text, const char *assumptions);

/* constants.c */
void list_constants(Frontend *frontend, const char *text);

/* types.c: each number is that of a line in the index, which is added at the first call. */
typedef struct {
    Frontend *frontend;
    NameTable numbers;
    int count;
} TypeList;

int type_number(TypeList *list, CXType type);
int record_number(TypeList *list, CXCursor record);

/* parse.c */
CXTranslationUnit parse(Frontend *frontend, const char *text);
unsigned start_of(CXCursor cursor);
unsigned end_of(CXCursor cursor);
unsigned name_offset(CXCursor cursor);
/* Empty for an untagged struct, union or enum. */
const char *name_of(Arena *arena, CXCursor cursor);
/* The file and the line that the markers give, as "file:12". */
const char *place_of(Arena *arena, CXSourceLocation location);
const char *take_string(Arena *arena, CXString string);
void add_line(Frontend *frontend, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
