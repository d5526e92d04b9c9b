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

/* The text must go on past its end, to something that is no letter. */
static void follow_words(Reach *reach, const char *at, const char *end) {
    for (size_t length = 0; at < end; at += MAX(length, 1)) {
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

Bytes context_reached(Arena *arena, const Context *context, const char *text) {
    Bytes whole = context->declarations;
    Reach reach = {.arena = arena, .context = context};
    Index lines = index_find(context->index, "starts", NULL);
    Fields fields;
    if (!index_next(&lines, &fields))
        return whole;
    while (fields_left(&fields)) {
        size_t start = (size_t)field_number(&fields);
        PUSH(arena, reach.starts, MIN(start, whole.size));
    }
    PUSH(arena, reach.starts, whole.size);
    reach.is_kept = NEW_ARRAY(arena, bool, reach.starts.count);
    char *kept = arena_alloc(arena, whole.size + 1);
    const char *end = whole.data + whole.size;
    for (const char *at = whole.data; (at = memmem(at, (size_t)(end - at), "#pragma", strlen("#pragma")));
         at++)
        keep_at(&reach, (size_t)(at - whole.data));
    follow_words(&reach, text, text + strlen(text));
    while (reach.unread.count) {
        const size_t *start = &reach.starts.items[reach.unread.items[--reach.unread.count]];
        memcpy(kept + start[0], whole.data + start[0], start[1] - start[0]);
        follow_words(&reach, kept + start[0], kept + start[1]);
    }
    return (Bytes){kept, whole.size};
}
