#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CHUNK = 16 * 1024, LARGEST_CHUNK = 1024 * 1024, ALIGNMENT = 8 };

typedef struct Chunk {
    struct Chunk *older;
    size_t size;
    char bytes[];
} Chunk;

struct LbArena {
    Chunk *newest;
    size_t used;
};

static void *must_allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory)
        abort();
    return memory;
}

static void free_chunks(Chunk *chunk) {
    while (chunk) {
        Chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

static void add_chunk(Arena *arena, size_t size) {
    Chunk *chunk = must_allocate(sizeof(Chunk) + size);
    *chunk = (Chunk){arena->newest, size};
    *arena = (Arena){chunk, 0};
}

LbArena *lb_arena_new(void) {
    Arena *arena = must_allocate(sizeof *arena);
    arena->newest = NULL;
    add_chunk(arena, FIRST_CHUNK);
    return arena;
}

void lb_arena_free(LbArena *arena) {
    if (arena)
        free_chunks(arena->newest);
    free(arena);
}

void arena_reset(Arena *arena) {
    free_chunks(arena->newest->older);
    arena->newest->older = NULL;
    arena->used = 0;
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->newest->size - arena->used)
        add_chunk(arena, MAX(size, MIN(arena->newest->size * 2, (size_t)LARGEST_CHUNK)));
    void *memory = arena->newest->bytes + arena->used;
    arena->used += size;
    return memset(memory, 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_slice(Arena *arena, const char *start, const char *end) {
    return memcpy(arena_alloc(arena, (size_t)(end - start) + 1), start, (size_t)(end - start));
}

char *arena_string(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}

void *arena_grow(Arena *arena, void *items, int *capacity, size_t item_size) {
    size_t old_size = (size_t)*capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 4;
    void *larger = arena_alloc(arena, (size_t)*capacity * item_size);
    return old_size ? memcpy(larger, items, old_size) : larger;
}

static char *text_extend(Text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = MAX(text->capacity * 2, text->length + length + 1);
        char *larger = arena_alloc(text->arena, text->capacity);
        text->chars = text->length ? memcpy(larger, text->chars, text->length) : larger;
    }
    text->length += length;
    text->chars[text->length] = '\0';
    return text->chars + text->length - length;
}

void text_append(Text *text, const char *chars, size_t length) {
    memcpy(text_extend(text, length), chars, length);
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    char short_text[128];
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(short_text, sizeof short_text, format, arguments);
    if (length < sizeof short_text)
        text_append(text, short_text, length);
    else
        (void)vsnprintf(text_extend(text, length), length + 1, format, again);
    va_end(again);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->chars ? text->chars : "";
}
