/* The outline of a C file as it is written: where its directives, declarations, functions and stubs
 * begin and end. Stubs are macros and drafts are switched off, so a C front end sees neither. */
#ifndef PROJECT_OUTLINE_H
#define PROJECT_OUTLINE_H

#include "util/pattern.h"

typedef enum {
    PART_DIRECTIVE,
    PART_DECLARATION,
    PART_FUNCTION,
    PART_STUB /* brings in assembly: INCLUDE_ASM, GLOBAL_ASM, NONMATCH, a naked function and the like */
} PartKind;

typedef struct {
    PartKind kind;
    TextSpan span;
    int nesting;     /* the conditionals around it. An #if, its #else and its #endif are outside their own */
    bool is_tangled; /* a conditional begins or ends inside it, but not both */
    Names names;     /* that it may declare or define */
} Part;

typedef struct {
    const char *text;
    VEC(Part) parts;
} Outline;

Outline outline_read(Arena *arena, const char *text);
Names outline_names(Arena *arena, const char *text); /* of all its parts */
const char *part_text(Arena *arena, const Outline *outline, const Part *part);
/* Whether it is a directive whose name starts so: "if" also stands for #ifdef and #ifndef. */
bool part_is_directive(const Outline *outline, const Part *part, const char *name);
/* A quick test, false only for a text with no stub. */
bool may_hold_stubs(const char *text);

#endif
