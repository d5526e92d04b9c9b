/* A sparse memory, by open addressing. */
#include "verify/words.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t bucket_for(const Words *words, uint64_t key) {
    uint32_t bucket = (uint32_t)XXH3_64bits(&key, sizeof key) & (words->bucket_count - 1);
    while (words->buckets[bucket] && words->all.items[words->buckets[bucket] - 1].key != key)
        bucket = (bucket + 1) & (words->bucket_count - 1);
    return bucket;
}

static void enter(Words *words, int position) {
    Word *word = &words->all.items[position];
    word->bucket = bucket_for(words, word->key);
    words->buckets[word->bucket] = (uint32_t)position + 1;
}

static void grow(Words *words) {
    words->bucket_count = words->bucket_count ? 4 * words->bucket_count : 512;
    words->buckets = NEW_ARRAY(words->arena, uint32_t, words->bucket_count);
    EACH (i, words->all)
        enter(words, i);
}

Word *words_find(const Words *words, uint64_t key) {
    uint32_t position = words->all.count ? words->buckets[bucket_for(words, key)] : 0;
    return position ? &words->all.items[position - 1] : NULL;
}

Word *words_at(Words *words, uint64_t key) {
    Word *word = words_find(words, key);
    if (word)
        return word;
    if (2 * (uint32_t)words->all.count >= words->bucket_count)
        grow(words);
    PUSH(words->arena, words->all, (Word){.key = key});
    enter(words, words->all.count - 1);
    return &LAST(words->all);
}

void words_clear(Words *words) {
    EACH (i, words->all)
        words->buckets[words->all.items[i].bucket] = 0;
    words->all.count = 0;
}
