/* Follows every word, whatever it means where it stands, so it keeps too much and never too little. */
#include "context/reach.h"

#include "base/hash.h"

#include <ctype.h>

typedef struct {
    Arena *arena;
    const Context *context;
    VEC(size_t) starts; /* of each declaration, and last of the context's end */
    bool *is_kept;
    VEC(int) unread;
    HashTable seen;
} Reach;

static void keep_at(Reach *reach, size_t offset) {
    int low = 0, high = reach->starts.count - 1;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(reach->starts.items[middle] <= offset ? &low : &high) = middle;
    }
    if (!reach->is_kept[low])
        PUSH(reach->arena, reach->unread, low);
    reach->is_kept[low] = true;
}

static void keep_declarations(Reach *reach, const char *kind, const char *name) {
    Index lines = index_find(reach->context->index, kind, name);
    for (Fields fields; index_next(&lines, &fields);)
        keep_at(reach, (size_t)field_number(&fields));
}

static void follow_words(Reach *reach, const char *at) {
    for (size_t length = 0; *at; at += MAX(length, 1)) {
        length = word_length(at);
        if (!length || isdigit((unsigned char)*at))
            continue;
        void **seen = hash_slot(reach->arena, &reach->seen, at, length);
        if (*seen)
            continue;
        const char *word = *seen = memcpy(arena_alloc(reach->arena, length + 1), at, length);
        keep_declarations(reach, "name", word);
        keep_declarations(reach, "tag", word);
    }
}

TextSpans context_reached(Arena *arena, const Context *context, const char *text) {
    Bytes whole = context->declarations;
    Reach reach = {.arena = arena, .context = context};
    Index lines = index_find(context->index, "starts", NULL);
    Fields fields;
    TextSpans kept = {0};
    if (!text || !index_next(&lines, &fields)) {
        PUSH(arena, kept, (TextSpan){0, whole.size});
        return kept;
    }
    while (fields_left(&fields)) {
        size_t start = (size_t)field_number(&fields);
        PUSH(arena, reach.starts, MIN(start, whole.size));
    }
    PUSH(arena, reach.starts, whole.size);
    reach.is_kept = NEW_ARRAY(arena, bool, reach.starts.count);
    const char *end = whole.data + whole.size;
    for (const char *at = whole.data; (at = memmem(at, (size_t)(end - at), "#pragma", strlen("#pragma")));
         at++)
        keep_at(&reach, (size_t)(at - whole.data));
    follow_words(&reach, text);
    while (reach.unread.count) {
        const size_t *start = &reach.starts.items[reach.unread.items[--reach.unread.count]];
        follow_words(&reach, arena_slice(arena, whole.data + start[0], whole.data + start[1]));
    }
    for (int index = 0; index + 1 < reach.starts.count; index++)
        if (reach.is_kept[index])
            PUSH(arena, kept, (TextSpan){reach.starts.items[index], reach.starts.items[index + 1]});
    return kept;
}
