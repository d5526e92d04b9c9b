/* A sparse memory: partly known words by key, kept in the order of their arrival. */
#ifndef VERIFY_WORDS_H
#define VERIFY_WORDS_H

#include "base/arena.h"

typedef struct {
    uint64_t key;
    uint32_t value;
    uint32_t known; /* the bits of value that hold */
    uint32_t marks; /* the user's own */
    uint32_t bucket;
} Word;

/* Set the arena, zero the rest. */
typedef struct {
    Arena *arena;
    VEC(Word) all;
    uint32_t *buckets; /* a position in `all` plus one, or 0 */
    uint32_t bucket_count;
} Words;

Word *words_find(const Words *words, uint64_t key);
/* Adds it if need be, which may move the others. */
Word *words_at(Words *words, uint64_t key);
void words_clear(Words *words);

static inline uint32_t blend(uint32_t below, uint32_t above, uint32_t mask) {
    return (below & ~mask) | (above & mask);
}

#endif
