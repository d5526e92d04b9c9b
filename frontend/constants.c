/* With --constants, the index holds only the values of the enumerators and of the macros that are integers.
 */
#include "frontend.h"

#include <ctype.h>

#define PROBE "__liftbench_value_"

static enum CXChildVisitResult list_constant(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Frontend *frontend = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    const char *name = name_of(frontend->arena, cursor);
    if (kind == CXCursor_EnumConstantDecl && !clang_isInvalidDeclaration(cursor))
        add_line(frontend, "constant %s\t%lld", name, clang_getEnumConstantDeclValue(cursor));
    bool is_probe = kind == CXCursor_VarDecl && strncmp(name, PROBE, strlen(PROBE)) == 0;
    CXEvalResult value = is_probe ? clang_Cursor_Evaluate(cursor) : NULL;
    if (value && clang_EvalResult_getKind(value) == CXEval_Int)
        add_line(frontend, "constant %s\t%lld", name + strlen(PROBE), clang_EvalResult_getAsLongLong(value));
    if (value)
        clang_EvalResult_dispose(value);
    return kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/* The probe of a macro that is no integer is an error, and has no value. */
void list_constants(Frontend *frontend, const char *text) {
    Text whole = {.arena = frontend->arena};
    text_format(&whole, "%s\n", text);
    restore_macros(frontend, &whole);
    EACH (index, frontend->macros) {
        const Macro *macro = &frontend->macros.items[index];
        if (isupper((unsigned char)*macro->name) && macro->definition && *macro->definition == ' ' &&
            !strpbrk(macro->definition, "{};"))
            text_format(&whole, "const long long " PROBE "%s = (%s) | 0;\n", macro->name, macro->name);
    }
    CXTranslationUnit unit = parse(frontend, text_string(&whole));
    clang_visitChildren(clang_getTranslationUnitCursor(unit), list_constant, frontend);
    clang_disposeTranslationUnit(unit);
}
