/* Digests, by xxHash. */
#include "util/digest.h"

#include "util/message.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

void digest_add(Digest *digest, const void *bytes, size_t size) {
    XXH128_canonical_t pair[2], folded;
    memcpy(&pair[0], digest->bytes, sizeof pair[0]);
    XXH128_canonicalFromHash(&pair[1], XXH3_128bits(bytes, size));
    XXH128_canonicalFromHash(&folded, XXH3_128bits(pair, sizeof pair));
    memcpy(digest->bytes, &folded, sizeof digest->bytes);
}

void digest_add_text(Digest *digest, const char *text) {
    digest_add(digest, text, text ? strlen(text) : 0);
}

static void *map_or_fail(const char *path, size_t *size) {
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        fail("cannot read %s: it is not a plain file", path);
    *size = (size_t)status.st_size;
    /* Writable though private, since libelf may convert in place. */
    void *bytes = mmap(NULL, MAX(*size, 1), PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        fail("cannot read %s: %s", path, strerror(errno));
    close(descriptor);
    return bytes;
}

Bytes file_map(const char *path) {
    Bytes bytes;
    bytes.data = map_or_fail(path, &bytes.size);
    return bytes;
}

void digest_add_file(Digest *digest, const char *path) {
    size_t size;
    void *bytes = map_or_fail(path, &size);
    digest_add(digest, bytes, size);
    munmap(bytes, MAX(size, 1));
}

const char *hex_digits(Arena *arena, const uint8_t *bytes, size_t count) {
    Text text = {.arena = arena};
    for (size_t index = 0; index < count; index++)
        text_format(&text, "%02x", bytes[index]);
    return text_string(&text);
}

const char *digest_hex(Arena *arena, Digest digest) {
    return hex_digits(arena, digest.bytes, sizeof digest.bytes);
}

const char *bytes_digest_hex(Arena *arena, Bytes bytes) {
    Digest digest = {0};
    digest_add(&digest, bytes.data, bytes.size);
    return digest_hex(arena, digest);
}

const char *file_digest_hex(Arena *arena, const char *path) {
    Digest digest = {0};
    digest_add_file(&digest, path);
    return digest_hex(arena, digest);
}
