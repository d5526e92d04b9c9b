/* A hash table from bytes to a pointer, in an arena. A zeroed one is empty. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/arena.h"

typedef struct {
    struct HashEntry *entries;
    size_t count, capacity;
} HashTable;

void *hash_find(const HashTable *table, const void *key, size_t size); /* NULL if absent */
/* Where the key's pointer is kept, which is NULL for a new key. Valid until the next call. */
void **hash_slot(Arena *arena, HashTable *table, const void *key, size_t size);

#endif
