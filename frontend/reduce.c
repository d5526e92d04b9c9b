/* Cuts a unit down to its declarations, so that it compiles in milliseconds and without the project's
 * own tools:
 *
 *     static const u8 sText[] = _("Hi");     extern const u8 sText[];
 *     static void Move(int x) { ... }        extern void Move(int x);
 *
 * libclang says where each declaration starts. It skips bodies, and gives up on an initialiser that is no
 * C, so their ends are found by counting brackets. */
#include "frontend.h"

#include <stdlib.h>

typedef struct {
    const char *start, *end;
    const char *for_compiler, *for_clang; /* of one length */
    const char *defines;                  /* the function whose definition or stub this ends, or NULL */
    const char *definition_start;
    bool is_stub;
    int order;
} Edit;

typedef struct {
    Frontend *frontend;
    const char *text;
    VEC(Edit) edits;
    const char *last_start; /* of the declaration whose storage class was last seen to */
} Reducer;

static Edit *replace(Reducer *reducer, const char *start, const char *end, const char *text) {
    PUSH(reducer->frontend->arena, reducer->edits,
         (Edit){start, end, text, text, .order = reducer->edits.count});
    return &LAST(reducer->edits);
}

/* The next of these characters that lies in no bracket opened since the start. */
static const char *find_outside_brackets(const char *at, const char *stops) {
    for (int depth = 0; *at && (depth || !strchr(stops, *at)); at = token_end(at))
        depth = MAX(depth + (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL), 0);
    return at;
}

const char *past_brackets(const char *opening) {
    const char *closing = *opening ? find_outside_brackets(opening + 1, ")]}") : opening;
    return closing + (*closing != '\0');
}

static const char *skip_blanks(const char *at) {
    while (*at && strchr(" \t\n\r\f#", *at))
        at = token_end(at);
    return at;
}

static const char *find_word(const char *at, const char *end, const char *word) {
    while (at < end && !is_word(at, word))
        at = token_end(at);
    return at < end ? at : NULL;
}

static bool is_assembly(const char *at) {
    return is_word(at, "asm") || is_word(at, "__asm") || is_word(at, "__asm__");
}

/* A compiler refuses a static that is never defined. */
static void make_extern(Reducer *reducer, CXCursor cursor) {
    const char *start = reducer->text + start_of(cursor);
    enum CX_StorageClass storage = clang_Cursor_getStorageClass(cursor);
    if (storage == CX_SC_Static)
        add_line(reducer->frontend, "static %s\t", name_of(reducer->frontend->arena, cursor));
    if (start == reducer->last_start)
        return;
    reducer->last_start = start;
    const char *keyword = find_word(start, reducer->text + name_offset(cursor), "static");
    if (keyword)
        replace(reducer, keyword, token_end(keyword), "extern");
    else if (storage == CX_SC_None && clang_getCursorKind(cursor) == CXCursor_VarDecl)
        replace(reducer, start, start, "extern ");
}

static void reduce_variable(Reducer *reducer, CXCursor cursor) {
    make_extern(reducer, cursor);
    const char *name = reducer->text + name_offset(cursor), *sign = find_outside_brackets(name, "=,;");
    if (*sign != '=')
        return;
    const char *bracket = skip_blanks(token_end(name));
    long long length = clang_getArraySize(clang_getCursorType(cursor));
    if (*bracket == '[' && *skip_blanks(bracket + 1) == ']' && length > 0 &&
        !clang_isInvalidDeclaration(cursor))
        replace(reducer, bracket + 1, bracket + 1, arena_format(reducer->frontend->arena, "%lld", length));
    replace(reducer, sign, find_outside_brackets(sign, ",;"), "");
}

/* In `int f(a) int a; {`, the parameters' declarations come after the list of their names. */
static bool is_old_style(const Reducer *reducer, CXCursor cursor, const char *list) {
    return *list == '(' && clang_Cursor_getNumArguments(cursor) > 0 &&
           reducer->text + name_offset(clang_Cursor_getArgument(cursor, 0)) >= past_brackets(list);
}

static void reduce_function(Reducer *reducer, CXCursor cursor) {
    const char *name = reducer->text + name_offset(cursor), *list = skip_blanks(token_end(name));
    bool has_old_style = is_old_style(reducer, cursor, list);
    const char *body = find_outside_brackets(name, has_old_style ? "{" : "{,;");
    bool stays = *body == '{' && clang_Cursor_isFunctionInlined(cursor);
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (!clang_Cursor_isFunctionInlined(clang_Cursor_isNull(definition) ? cursor : definition))
        make_extern(reducer, cursor);
    if (*body != '{')
        return;
    const char *end = past_brackets(body);
    Edit *edit = stays           ? replace(reducer, end, end, "")
                 : has_old_style ? replace(reducer, list, end, "();")
                                 : replace(reducer, body, end, ";");
    edit->defines = name_of(reducer->frontend->arena, cursor);
    edit->definition_start = reducer->text + start_of(cursor);
    edit->is_stub = is_assembly(skip_blanks(body + 1));
}

/* A stub is named after its file, as in asm(".include \"asm/Move.s\""), or by a `glabel Move` in it. */
static void drop_assembly(Reducer *reducer, const char *start, const char *end) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    Edit *edit = replace(reducer, start, end, "");
    edit->definition_start = start;
    edit->is_stub = true;
    const char *word = start;
    for (const char *at = start; at < end && !edit->defines; at += MAX(strspn(at, letters), 1)) {
        bool is_labelled = is_word(word, "glabel") && at > word && strchr(letters, *at);
        word = is_labelled ? at : word;
        if (is_labelled || (*at == '.' && (is_word(at + 1, "s") || is_word(at + 1, "inc"))))
            edit->defines = arena_format(reducer->frontend->arena, "%.*s", (int)strspn(word, letters), word);
        word = strchr(letters, *at) ? at : word;
    }
}

/* asm-processor's GLOBAL_ASM(...) is no C. Returns the text with blanks in its place, for Clang to read. */
static const char *drop_bare_stubs(Reducer *reducer) {
    static const char start[] = "\nGLOBAL_ASM(";
    char *blanked = arena_string(reducer->frontend->arena, reducer->text);
    for (const char *at = strstr(reducer->text, start); at; at = strstr(at + 1, start)) {
        const char *end = past_brackets(strchr(at, '('));
        end += *end == ';';
        drop_assembly(reducer, at + 1, end);
        for (const char *letter = at; letter < end; letter++)
            blanked[letter - reducer->text] = *letter == '\n' ? '\n' : ' ';
    }
    return blanked;
}

static void reduce_pragmas(Reducer *reducer) {
    for (const char *at = strstr(reducer->text, "\n#pragma"); at; at = strstr(at + 1, "\n#pragma")) {
        const char *end = token_end(at + 1);
        if (memmem(at, (size_t)(end - at), ".s\"", strlen(".s\"")))
            drop_assembly(reducer, at + 1, end);
        const char *pack = skip_blanks(at + strlen("\n#pragma"));
        if (reducer->frontend->ignores_pragma_pack && is_word(pack, "pack"))
            replace(reducer, pack, token_end(pack), "pack")->for_clang = "none";
    }
}

static enum CXChildVisitResult find_packing(CXCursor cursor, CXCursor parent, CXClientData is_packed) {
    (void)parent;
    *(bool *)is_packed |= clang_getCursorKind(cursor) == CXCursor_PackedAttr;
    return CXChildVisit_Continue;
}

static const char *keyword_for_clang(const Frontend *frontend, CXCursor record, bool is_struct) {
    bool is_packed = false;
    clang_visitChildren(record, find_packing, &is_packed);
    if (frontend->ignores_anonymous_members && clang_Cursor_isAnonymousRecordDecl(record))
        return is_struct ? IGNORED_STRUCT : IGNORED_UNION;
    return !frontend->pads_structs || is_packed ? NULL : is_struct ? PADDED_STRUCT : PADDED_UNION;
}

/* Clang has no option for these habits of old compilers, so the keyword becomes a macro. */
static enum CXChildVisitResult adapt_record(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Reducer *reducer = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if ((kind != CXCursor_StructDecl && kind != CXCursor_UnionDecl) || !clang_isCursorDefinition(cursor))
        return CXChildVisit_Continue;
    bool is_struct = kind == CXCursor_StructDecl;
    const char *start = reducer->text + start_of(cursor), *keyword = is_struct ? "struct" : "union";
    const char *macro = keyword_for_clang(reducer->frontend, cursor, is_struct);
    if (macro && is_word(start, keyword))
        replace(reducer, start, token_end(start), keyword)->for_clang = macro;
    clang_visitChildren(cursor, adapt_record, reducer);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult reduce_declaration(CXCursor cursor, CXCursor parent, CXClientData data) {
    Reducer *reducer = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    const char *start = reducer->text + start_of(cursor);
    if (kind == CXCursor_VarDecl) {
        reduce_variable(reducer, cursor);
    } else if (kind == CXCursor_FunctionDecl) {
        reduce_function(reducer, cursor);
    } else if (is_assembly(start)) {
        const char *end = find_outside_brackets(start, ";");
        drop_assembly(reducer, start, end + (*end == ';'));
    } else {
        adapt_record(cursor, parent, reducer);
    }
    return CXChildVisit_Continue;
}

/* An insertion comes before a replacement at the same place. */
static int compare_edits(const void *left_pointer, const void *right_pointer) {
    const Edit *left = left_pointer, *right = right_pointer;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return left->end != right->end ? (left->end < right->end ? -1 : 1) : left->order - right->order;
}

/* What is cut leaves its line breaks and its line markers, so that messages name the right line. */
static void keep_lines(Text *out, const char *at, const char *end) {
    while ((at = memchr(at, '\n', (size_t)(end - at)))) {
        at++;
        text_add(out, "\n");
        if (at < end && is_word(at, "#line"))
            text_append(out, at, strcspn(at, "\n"));
    }
}

/* Where a place in the text came to be, given where each edit before it ended. */
static size_t new_offset(const Reducer *reducer, const size_t *ends, int applied, const char *place) {
    while (applied && (!ends[applied - 1] || reducer->edits.items[applied - 1].start >= place))
        applied--;
    return applied ? ends[applied - 1] + (size_t)(place - reducer->edits.items[applied - 1].end)
                   : (size_t)(place - reducer->text);
}

static Reduced apply_edits(Reducer *reducer) {
    Arena *arena = reducer->frontend->arena;
    Text out = {.arena = arena};
    size_t *starts = NEW_ARRAY(arena, size_t, reducer->edits.count);
    size_t *ends = NEW_ARRAY(arena, size_t, reducer->edits.count); /* 0 for one that was not applied */
    const char *copied = reducer->text;
    EACH (index, reducer->edits) {
        const Edit *edit = &reducer->edits.items[index];
        if (edit->start < copied)
            continue;
        text_append(&out, copied, (size_t)(edit->start - copied));
        starts[index] = out.length;
        text_add(&out, edit->for_compiler);
        size_t definition_end = out.length;
        keep_lines(&out, edit->start, edit->end);
        ends[index] = out.length;
        copied = edit->end;
        if (edit->defines)
            add_line(reducer->frontend, "site %s\t%zu\t%zu\t%d", edit->defines,
                     new_offset(reducer, ends, index, edit->definition_start), definition_end, edit->is_stub);
    }
    text_add(&out, copied);
    char *for_clang = arena_string(arena, text_string(&out));
    EACH (index, reducer->edits)
        if (ends[index])
            memcpy(for_clang + starts[index], reducer->edits.items[index].for_clang,
                   strlen(reducer->edits.items[index].for_clang));
    return (Reduced){text_string(&out), for_clang};
}

static void list_starts(Frontend *frontend, const char *text) {
    Text starts = {.arena = frontend->arena};
    for (const char *at = text; *(at = find_outside_brackets(at, ";"));)
        text_format(&starts, "\t%td", ++at - text);
    add_line(frontend, "starts\t0%s", text_string(&starts));
}

Reduced reduce(Frontend *frontend, const char *text) {
    Reducer reducer = {.frontend = frontend, .text = text};
    CXTranslationUnit unit = parse(frontend, drop_bare_stubs(&reducer));
    clang_visitChildren(clang_getTranslationUnitCursor(unit), reduce_declaration, &reducer);
    clang_disposeTranslationUnit(unit);
    reduce_pragmas(&reducer);
    if (reducer.edits.count)
        qsort(reducer.edits.items, (size_t)reducer.edits.count, sizeof(Edit), compare_edits);
    Reduced reduced = apply_edits(&reducer);
    list_starts(frontend, reduced.for_compiler);
    return reduced;
}
