/* Each value carries a checksum of itself and its key. Past its size the cache drops entries at random. */
#include "compile/cache.h"

#include <errno.h>
#include <lmdb.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* An entry's share of the file allows for half-empty pages, and for the copies that writing makes. */
enum { BYTES_PER_ENTRY = 512, MAX_READERS = 1024 };

typedef struct {
    LbScore score;
    uint64_t checksum;
} Entry;

struct Cache {
    MDB_env *environment;
    MDB_dbi table;
    size_t capacity;
    bool is_damaged;
};

static const char *scores_folder(Arena *arena, const char *folder) {
    return path_join(arena, folder, "scores");
}

static bool succeeded(Cache *cache, int code) {
    cache->is_damaged |= code == MDB_CORRUPTED || code == MDB_PAGE_NOTFOUND || code == MDB_INVALID ||
                         code == MDB_VERSION_MISMATCH || code == MDB_PANIC || code == MDB_INCOMPATIBLE ||
                         code == MDB_CURSOR_FULL || code == MDB_PAGE_FULL || code == MDB_BAD_TXN;
    return code == MDB_SUCCESS;
}

static int open_table(Cache *cache, const char *path, size_t bytes) {
    mdb_env_set_mapsize(cache->environment, bytes);
    mdb_env_set_maxreaders(cache->environment, MAX_READERS);
    int code = mdb_env_open(cache->environment, path, MDB_NOSYNC | MDB_NORDAHEAD, 0666);
    MDB_txn *transaction = NULL;
    if (!code)
        code = mdb_reader_check(cache->environment, NULL);
    if (!code)
        code = mdb_txn_begin(cache->environment, NULL, MDB_RDONLY, &transaction);
    if (code)
        return code;
    code = mdb_dbi_open(transaction, NULL, 0, &cache->table);
    mdb_txn_abort(transaction);
    return code;
}

Cache *cache_open(Arena *arena, const char *folder, long megabytes, const char **error) {
    Cache *cache = NEW(arena, Cache);
    size_t bytes = (size_t)megabytes << 20;
    cache->capacity = bytes / BYTES_PER_ENTRY;
    const char *path = scores_folder(arena, folder);
    int code = mkdir(path, 0777) == 0 || errno == EEXIST ? mdb_env_create(&cache->environment) : errno;
    if (!code)
        code = open_table(cache, path, bytes);
    if (succeeded(cache, code) || cache->is_damaged)
        return cache;
    *error = mdb_strerror(code);
    cache_close(cache);
    return NULL;
}

void cache_close(Cache *cache) {
    if (cache && cache->environment)
        mdb_env_close(cache->environment);
}

bool cache_is_damaged(const Cache *cache) {
    return cache->is_damaged;
}

/* The data and its lock file go in one step, so nobody opens one of the old and one of the new. */
void cache_discard(Arena *arena, const char *folder) {
    const char *aside = arena_format(arena, "%s/discarded-%ld", folder, (long)getpid());
    (void)rename(scores_folder(arena, folder), aside);
    folder_remove(aside);
}

CacheKey cache_key(Digest row, const char *text, bool is_alone) {
    CacheKey key = {.candidate = row};
    memcpy(key.row, row.bytes, sizeof key.row);
    digest_add(&key.candidate, &is_alone, sizeof is_alone);
    digest_add_text(&key.candidate, text);
    return key;
}

static uint64_t checksum(const CacheKey *key, const Entry *entry) {
    return XXH3_64bits_withSeed(&entry->score, sizeof entry->score, XXH3_64bits(key, sizeof *key));
}

static MDB_txn *begin(Cache *cache, unsigned flags) {
    MDB_txn *transaction = NULL;
    if (cache->is_damaged)
        return NULL;
    int code = mdb_txn_begin(cache->environment, NULL, flags, &transaction);
    if (code == MDB_MAP_RESIZED && !mdb_env_set_mapsize(cache->environment, 0)) /* by a run with a larger limit */
        code = mdb_txn_begin(cache->environment, NULL, flags, &transaction);
    return succeeded(cache, code) ? transaction : NULL;
}

bool cache_get(Cache *cache, const CacheKey *key, LbScore *score) {
    MDB_txn *transaction = begin(cache, MDB_RDONLY);
    if (!transaction)
        return false;
    CacheKey wanted = *key;
    MDB_val value;
    Entry entry = {0};
    bool found = succeeded(cache, mdb_get(transaction, cache->table, &(MDB_val){sizeof wanted, &wanted}, &value));
    if (found && value.mv_size == sizeof entry)
        memcpy(&entry, value.mv_data, sizeof entry);
    mdb_txn_abort(transaction);
    cache->is_damaged |= found && entry.checksum != checksum(key, &entry);
    *score = entry.score;
    return found && !cache->is_damaged;
}

/* Drops neighbours, which share pages and rows, from a place that the digest picks. */
static int evict(Cache *cache, MDB_txn *transaction, Digest place, size_t count) {
    MDB_cursor *cursor;
    int code = mdb_cursor_open(transaction, cache->table, &cursor);
    if (code)
        return code;
    for (; count > 0 && !code; count--) {
        MDB_val key = {sizeof place, &place}, value;
        code = mdb_cursor_get(cursor, &key, &value, MDB_SET_RANGE);
        if (code == MDB_NOTFOUND)
            code = mdb_cursor_get(cursor, &key, &value, MDB_FIRST);
        if (!code)
            code = mdb_cursor_del(cursor, 0);
    }
    mdb_cursor_close(cursor);
    return code == MDB_NOTFOUND ? 0 : code;
}

static int put_all(Cache *cache, MDB_txn *transaction, const CacheKey *keys, const LbScore *scores, int count) {
    MDB_stat table;
    int code = mdb_stat(transaction, cache->table, &table);
    if (!code && table.ms_entries + (size_t)count > cache->capacity)
        code = evict(cache, transaction, keys[0].candidate,
                     MIN(table.ms_entries + (size_t)count - cache->capacity, 2 * (size_t)count));
    for (int index = 0; index < count && !code; index++) {
        CacheKey key = keys[index];
        Entry entry;
        memset(&entry, 0, sizeof entry);
        memcpy(&entry.score, &scores[index], sizeof entry.score);
        entry.checksum = checksum(&key, &entry);
        code = mdb_put(transaction, cache->table, &(MDB_val){sizeof key, &key}, &(MDB_val){sizeof entry, &entry}, 0);
    }
    return code;
}

void cache_put(Cache *cache, const CacheKey *keys, const LbScore *scores, int count) {
    MDB_txn *transaction = count ? begin(cache, 0) : NULL;
    if (!transaction)
        return;
    if (succeeded(cache, put_all(cache, transaction, keys, scores, count)))
        succeeded(cache, mdb_txn_commit(transaction));
    else
        mdb_txn_abort(transaction);
}
