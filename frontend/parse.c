/* The calls to libclang that both parses share. */
#include "frontend.h"

#include <stdio.h>
#include <stdlib.h>

#define FILE_NAME "context.c"

CXTranslationUnit parse(Frontend *frontend, const char *text) {
    struct CXUnsavedFile file = {FILE_NAME, text, strlen(text)};
    CXTranslationUnit unit = clang_parseTranslationUnit(
        frontend->clang, FILE_NAME, frontend->options.items, frontend->options.count, &file, 1,
        CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_KeepGoing);
    if (!unit) {
        (void)fputs("error: libclang cannot parse it; check the target's layout-flags\n", stderr);
        exit(EXIT_FAILURE);
    }
    return unit;
}

static unsigned offset_of(CXSourceLocation location) {
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

unsigned start_of(CXCursor cursor) {
    return offset_of(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

unsigned end_of(CXCursor cursor) {
    return offset_of(clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

unsigned name_offset(CXCursor cursor) {
    return offset_of(clang_getCursorLocation(cursor));
}

const char *take_string(Arena *arena, CXString string) {
    const char *chars = clang_getCString(string);
    const char *copy = arena_string(arena, chars ? chars : "");
    clang_disposeString(string);
    return copy;
}

const char *name_of(Arena *arena, CXCursor cursor) {
    /* From version 16, libclang spells an untagged type as its typedef, or as a description. */
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    bool has_tags = kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl || kind == CXCursor_EnumDecl;
    if (has_tags && name_offset(cursor) == start_of(cursor))
        return "";
    return take_string(arena, clang_getCursorSpelling(cursor));
}

const char *place_of(Arena *arena, CXSourceLocation location) {
    CXString file;
    unsigned line = 0;
    clang_getPresumedLocation(location, &file, &line, NULL);
    char *place = arena_format(arena, "%s:%u", take_string(arena, file), line);
    for (char *separator = strpbrk(place, "\t\n\f"); separator; separator = strpbrk(place, "\t\n\f"))
        *separator = ' ';
    return place;
}

void add_line(Frontend *frontend, const char *format, ...) {
    Text line = {.arena = frontend->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    PUSH(frontend->arena, frontend->lines, text_string(&line));
}
