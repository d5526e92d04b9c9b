/* A header is known by how C files spell it, so no search path is needed. */
#include "project/headers.h"

#include "base/hash.h"

#include <stdlib.h>

/* A macro or an enumerator. */
#define CONSTANT_NAME                                                                                        \
    "(?m)(^[ \\t]*#[ \\t]*define[ \\t]+|(^|[{,])[ \\t]*(?=\\w+\\s*[,=}]))\\K[A-Z][A-Z0-9_]*\\b"

enum { USUAL_HEADERS = 32 };

typedef struct {
    const char *spelling, *file; /* the latter is NULL if it is not the project's */
    int uses, first_uses;
} Header;

struct Headers {
    Arena *arena;
    VEC(Header) headers; /* the most used first */
    HashTable declarers; /* from a name to the first of them that declares it */
};

static Names includes_in(Arena *arena, const char *text) {
    return text_find_all(arena, text, "(?m)^[ \\t]*#[ \\t]*include[ \\t]*\\K[\"<][^.\">][^\">]*\\.h[\">]");
}

static void count_includes(Headers *headers, Names *spellings, const char *text) {
    Names found = includes_in(headers->arena, text);
    EACH (index, found) {
        int position = names_intern(headers->arena, spellings, found.items[index]);
        if (position == headers->headers.count)
            PUSH(headers->arena, headers->headers, (Header){.spelling = found.items[index]});
        headers->headers.items[position].uses++;
        headers->headers.items[position].first_uses += index == 0;
    }
}

/* The shortest path that ends so: include/a.h rather than tools/libc/include/a.h. */
static const char *file_spelled(const Tree *tree, const char *spelling) {
    const char *tail = arena_format(tree->arena, "/%.*s", (int)strlen(spelling) - 2, spelling + 1),
               *best = NULL;
    EACH (index, tree->files) {
        const char *file = tree->files.items[index];
        if ((ends_with(file, tail) || !strcmp(file, tail + 1)) && (!best || strlen(file) < strlen(best)))
            best = file;
    }
    return best;
}

static void read_declarations(Headers *headers, const Tree *tree, Header *header) {
    header->file = file_spelled(tree, header->spelling);
    const char *text = header->file ? tree_text(tree, header->file) : "";
    Names names = outline_names(headers->arena, text);
    Names constants = text_find_all(headers->arena, text, CONSTANT_NAME);
    PUSH_ALL(headers->arena, names, constants);
    EACH (index, names) {
        const char *name = names.items[index];
        void **declarer = hash_slot(headers->arena, &headers->declarers, name, strlen(name));
        *declarer = *declarer ? *declarer : header;
    }
}

static int compare_headers(const void *left_item, const void *right_item) {
    const Header *left = left_item, *right = right_item;
    return left->uses != right->uses ? right->uses - left->uses : strcmp(left->spelling, right->spelling);
}

const Headers *headers_read(const Tree *tree) {
    Headers *headers = NEW(tree->arena, Headers);
    headers->arena = tree->arena;
    Names spellings = {0};
    EACH (index, tree->files)
        if (is_c_file(tree->files.items[index]) && !is_tools_file(tree->files.items[index]))
            count_includes(headers, &spellings, tree_text(tree, tree->files.items[index]));
    SORT_BY(headers->headers, compare_headers);
    EACH (index, headers->headers)
        read_declarations(headers, tree, &headers->headers.items[index]);
    return headers;
}

Names headers_declaring(const Headers *headers, Names names) {
    bool *is_wanted = NEW_ARRAY(headers->arena, bool, headers->headers.count);
    EACH (index, names) {
        const Header *declarer =
            hash_find(&headers->declarers, names.items[index], strlen(names.items[index]));
        if (declarer)
            is_wanted[declarer - headers->headers.items] = true;
    }
    Names spellings = {0};
    EACH (index, headers->headers)
        if (is_wanted[index])
            PUSH(headers->arena, spellings, headers->headers.items[index].spelling);
    return spellings;
}

const char *headers_file(const Headers *headers, const char *spelling) {
    EACH (index, headers->headers)
        if (!strcmp(headers->headers.items[index].spelling, spelling))
            return headers->headers.items[index].file;
    return NULL;
}

/* Those of a header that it includes count half, so that it beats the headers which only include it. */
static int count_registers(const Tree *tree, const char *spelling, int depth) {
    const char *file = file_spelled(tree, spelling), *text = file ? tree_text(tree, file) : "";
    int count = 2 * text_find_all(tree->arena, text, "(?m)^#\\s*define\\s+(REG_\\w+|\\w+_REG)\\s").count;
    Names included = depth ? includes_in(tree->arena, text) : (Names){0};
    EACH (index, included)
        count += count_registers(tree, included.items[index], depth - 1) / 2;
    return count;
}

const char *headers_of_registers(const Headers *headers, const Tree *tree) {
    const char *best = NULL;
    for (int index = 0, most = 0; index < MIN(headers->headers.count, USUAL_HEADERS); index++) {
        int count = count_registers(tree, headers->headers.items[index].spelling, 1);
        best = count > most ? headers->headers.items[index].spelling : best;
        most = MAX(most, count);
    }
    return best;
}

const char *headers_usual_first(const Headers *headers) {
    const Header *best = NULL;
    EACH (index, headers->headers)
        if (!best || headers->headers.items[index].first_uses > best->first_uses)
            best = &headers->headers.items[index];
    return best ? best->spelling : NULL;
}
