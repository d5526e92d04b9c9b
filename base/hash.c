#include "base/hash.h"

#include <xxhash.h>

/* Keys are told apart by 128 bits of hash, so none is stored. */
struct HashEntry {
    XXH128_hash_t hash;
    void *value;
};

static struct HashEntry *entry_for(const HashTable *table, XXH128_hash_t hash) {
    size_t place = (size_t)hash.low64 & (table->capacity - 1);
    while (table->entries[place].value && !XXH128_isEqual(table->entries[place].hash, hash))
        place = (place + 1) & (table->capacity - 1);
    return &table->entries[place];
}

void *hash_find(const HashTable *table, const void *key, size_t size) {
    return table->count ? entry_for(table, XXH3_128bits(key, size))->value : NULL;
}

void **hash_slot(Arena *arena, HashTable *table, const void *key, size_t size) {
    if (2 * table->count >= table->capacity) {
        HashTable old = *table;
        table->capacity = MAX(8, 2 * old.capacity);
        table->entries = NEW_ARRAY(arena, struct HashEntry, table->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].value)
                *entry_for(table, old.entries[i].hash) = old.entries[i];
    }
    XXH128_hash_t hash = XXH3_128bits(key, size);
    struct HashEntry *entry = entry_for(table, hash);
    table->count += !entry->value;
    entry->hash = hash;
    return &entry->value;
}
