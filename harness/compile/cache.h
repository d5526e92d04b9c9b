/* Scores and objects that were worked out before, in LMDB. Any number of processes may share one cache.
 *
 * LMDB trusts its file, so damage can crash or hang the reader. Only workers open it, and the
 * driver discards a cache that one of them dies in. */
#ifndef COMPILE_CACHE_H
#define COMPILE_CACHE_H

#include "util/digest.h"

typedef struct {
    uint8_t row[8]; /* keeps a row's candidates on a few pages */
    Digest candidate;
} CacheKey;

typedef struct Cache Cache;

/* NULL, with the cause, if the folder cannot be used. */
Cache *cache_open(Arena *arena, const char *folder, long megabytes, const char **error);
void cache_close(Cache *cache);

typedef enum {
    CACHED_BATCH_SCORE,
    CACHED_LONE_SCORE,
    CACHED_OBJECT, /* of a winner, which is aligned and verified as well as scored */
    CACHED_VERDICT
} CacheKind;

typedef struct {
    CacheKey key;
    Bytes value;
} CacheEntry;

/* The row's digest covers the compiler, the scorer and the reference. */
CacheKey cache_key(Digest row, const char *text, CacheKind kind);
/* The data is NULL if there is no such entry. */
Bytes cache_get(Arena *arena, Cache *cache, CacheKey key);
/* Returns why some entries could not be kept, such as a full disk, or NULL. */
const char *cache_put(Cache *cache, const CacheEntry *entries, int count);
bool cache_is_damaged(const Cache *cache);
/* An LMDB file never shrinks, so one that is past the limit can only be discarded. */
bool cache_exceeds(Arena *arena, const char *folder, long megabytes);
void cache_discard(Arena *arena, const char *folder);

#endif
