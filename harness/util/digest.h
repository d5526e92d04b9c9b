/* 128-bit digests, which tell files and settings apart. They are no defence against forgery. */
#ifndef UTIL_DIGEST_H
#define UTIL_DIGEST_H

#include "util/files.h"

typedef struct {
    uint8_t bytes[16];
} Digest;

/* Folds more into a digest, which starts zeroed. Where one piece ends and the next begins counts. */
void digest_add(Digest *digest, const void *bytes, size_t size);
void digest_add_text(Digest *digest, const char *text); /* may be NULL */
void digest_add_file(Digest *digest, const char *path);
const char *hex_digits(Arena *arena, const uint8_t *bytes, size_t count);
const char *digest_hex(Arena *arena, Digest digest);
const char *bytes_digest_hex(Arena *arena, Bytes bytes);

const char *file_digest_hex(Arena *arena, const char *path);

/* A file's bytes, for as long as the program runs; workers share the pages. */
Bytes file_map(const char *path);

#endif
