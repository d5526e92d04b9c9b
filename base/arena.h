/* Arenas, and the growable arrays and text that live in them. Nothing is freed singly. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "liftbench.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef LbArena Arena;

/* Zeroed. Aborts when memory runs out. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull, malloc));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text);
char *arena_slice(Arena *arena, const char *start, const char *end);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Forgets everything, but keeps the newest chunk for reuse. */
void arena_reset(Arena *arena);
void *arena_grow(Arena *arena, void *items, int *capacity, size_t item_size) __attribute__((returns_nonnull));

#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* A zeroed vector is empty. */
#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count, capacity;                                                                                 \
    }
#define PUSH(arena, vec, ...)                                                                                \
    do {                                                                                                     \
        if ((vec).count == (vec).capacity)                                                                   \
            (vec).items = arena_grow(arena, (vec).items, &(vec).capacity, sizeof *(vec).items);              \
        (vec).items[(vec).count] = (__VA_ARGS__);                                                            \
        (vec).count++;                                                                                       \
    } while (0)
#define PUSH_ALL(arena, vec, others)                                                                         \
    EACH (pushed_, others)                                                                                   \
    PUSH(arena, vec, (others).items[pushed_])
#define REMOVE_AT(vec, index)                                                                                \
    ((vec).count--, memmove((vec).items + (index), (vec).items + (index) + 1,                                \
                            sizeof *(vec).items * (size_t)((vec).count - (index))))
/* The items from an index on. An empty vector has no address to add to. */
#define ITEMS_FROM(vec, index) ((vec).items ? (vec).items + (index) : NULL)
/* An empty vector has no address to give to qsort. */
#define SORT_BY(vec, compare)                                                                                \
    ((vec).count > 1 ? qsort((vec).items, (size_t)(vec).count, sizeof *(vec).items, compare) : (void)0)
#define LAST(vec) ((vec).items[(vec).count - 1])
#define EACH(index, vec) for (int index = 0; index < (vec).count; index++)

/* Set the arena, zero the rest. */
typedef struct {
    Arena *arena;
    char *chars;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *chars, size_t length);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(Text *text, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
const char *text_string(const Text *text);

#endif
