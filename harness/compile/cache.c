/* Each value carries a checksum of itself and its key. Past its size the cache drops entries at random. */
#include "compile/cache.h"

#include <errno.h>
#include <lmdb.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_READERS = 1024, MAX_VALUE_BYTES = 128 << 10, LEAST_ROOM_BYTES = 64 << 10 };

#define DATA_FILE "data.mdb"

typedef uint64_t Checksum;

struct Cache {
    MDB_env *environment;
    MDB_dbi table;
    size_t capacity; /* bytes in use; the rest of the file is for the copies that writing makes */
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
    cache->capacity = bytes / 2;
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
    if (rename(scores_folder(arena, folder), aside) != 0)
        return;
    (void)unlink(path_join(arena, aside, DATA_FILE));
    (void)unlink(path_join(arena, aside, "lock.mdb"));
    if (rmdir(aside) != 0) /* it holds files of the user's */
        (void)rename(aside, scores_folder(arena, folder));
}

bool cache_exceeds(Arena *arena, const char *folder, long megabytes) {
    struct stat status;
    return stat(path_join(arena, scores_folder(arena, folder), DATA_FILE), &status) == 0 &&
           status.st_size > (off_t)megabytes << 20;
}

CacheKey cache_key(Digest row, const char *text, CacheKind kind) {
    CacheKey key = {.candidate = row};
    memcpy(key.row, row.bytes, sizeof key.row);
    digest_add(&key.candidate, &kind, sizeof kind);
    digest_add_text(&key.candidate, text);
    return key;
}

static Checksum checksum(CacheKey key, Bytes value) {
    return XXH3_64bits_withSeed(value.data, value.size, XXH3_64bits(&key, sizeof key));
}

static MDB_txn *begin(Cache *cache, unsigned flags) {
    MDB_txn *transaction = NULL;
    if (cache->is_damaged)
        return NULL;
    int code = mdb_txn_begin(cache->environment, NULL, flags, &transaction);
    if (code == MDB_MAP_RESIZED &&
        !mdb_env_set_mapsize(cache->environment, 0)) /* by a run with a larger limit */
        code = mdb_txn_begin(cache->environment, NULL, flags, &transaction);
    return succeeded(cache, code) ? transaction : NULL;
}

static Bytes checked_copy(Arena *arena, CacheKey key, MDB_val stored) {
    Checksum expected;
    if (stored.mv_size < sizeof expected || stored.mv_size > sizeof expected + MAX_VALUE_BYTES)
        return (Bytes){0};
    memcpy(&expected, stored.mv_data, sizeof expected);
    Bytes value = {.size = stored.mv_size - sizeof expected};
    value.data = arena_copy(arena, (const char *)stored.mv_data + sizeof expected, value.size);
    return checksum(key, value) == expected ? value : (Bytes){0};
}

Bytes cache_get(Arena *arena, Cache *cache, CacheKey key) {
    MDB_txn *transaction = begin(cache, MDB_RDONLY);
    MDB_val stored;
    Bytes value = {0};
    if (!transaction)
        return value;
    if (succeeded(cache, mdb_get(transaction, cache->table, &(MDB_val){sizeof key, &key}, &stored))) {
        value = checked_copy(arena, key, stored);
        cache->is_damaged |= !value.data;
    }
    mdb_txn_abort(transaction);
    return value;
}

static size_t bytes_in_use(const Cache *cache, MDB_txn *transaction) {
    MDB_stat table = {0};
    mdb_stat(transaction, cache->table, &table);
    return (table.ms_branch_pages + table.ms_leaf_pages + table.ms_overflow_pages) * table.ms_psize;
}

/* Drops neighbours, which share pages and rows, from a place that the digest picks. */
static int make_room(Cache *cache, MDB_txn *transaction, Digest place, size_t wanted) {
    /* Dropping writes pages too, so a cache that another run filled far past our size shrinks by steps. */
    size_t in_use = bytes_in_use(cache, transaction);
    size_t goal = MAX(cache->capacity, in_use - MIN(in_use, 2 * wanted + LEAST_ROOM_BYTES));
    MDB_cursor *cursor;
    int code = mdb_cursor_open(transaction, cache->table, &cursor);
    if (code)
        return code;
    while (!code && bytes_in_use(cache, transaction) > goal) {
        MDB_val key = {sizeof place, &place}, value;
        code = mdb_cursor_get(cursor, &key, &value, MDB_SET_RANGE);
        if (code == MDB_NOTFOUND)
            code = mdb_cursor_get(cursor, &key, &value, MDB_FIRST);
        if (!code)
            code = mdb_cursor_del(cursor, 0);
    }
    mdb_cursor_close(cursor);
    return code;
}

static int put_entry(Cache *cache, MDB_txn *transaction, CacheEntry entry) {
    if (entry.value.size > MAX_VALUE_BYTES)
        return MDB_SUCCESS;
    Checksum sum = checksum(entry.key, entry.value);
    MDB_val stored = {sizeof sum + entry.value.size, NULL};
    int code =
        mdb_put(transaction, cache->table, &(MDB_val){sizeof entry.key, &entry.key}, &stored, MDB_RESERVE);
    if (!code)
        memcpy(mempcpy(stored.mv_data, &sum, sizeof sum), entry.value.data, entry.value.size);
    return code;
}

const char *cache_put(Cache *cache, const CacheEntry *entries, int count) {
    MDB_txn *transaction = count ? begin(cache, 0) : NULL;
    if (!transaction)
        return NULL;
    size_t bytes = 0;
    for (int index = 0; index < count; index++)
        bytes += sizeof(CacheKey) + entries[index].value.size;
    int code = make_room(cache, transaction, entries[0].key.candidate, bytes);
    for (int index = 0; index < count && !code; index++)
        code = put_entry(cache, transaction, entries[index]);
    if (code)
        mdb_txn_abort(transaction);
    else
        code = mdb_txn_commit(transaction);
    if (code == MDB_MAP_FULL && count > 1) {
        const char *error = cache_put(cache, entries, count / 2);
        return error ? error : cache_put(cache, entries + count / 2, count - count / 2);
    }
    return succeeded(cache, code) || cache->is_damaged ? NULL : mdb_strerror(code);
}
