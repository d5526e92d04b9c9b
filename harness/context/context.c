#include "context/context.h"

enum { DIGEST_LETTERS = 2 * sizeof(Digest) };

Context *context_open(Arena *arena, Bytes stored, const char **error) {
    size_t header = strlen(CONTEXT_MAGIC) + DIGEST_LETTERS + 1;
    if (stored.size < header || memcmp(stored.data, CONTEXT_MAGIC, strlen(CONTEXT_MAGIC)) != 0) {
        *error = "it is no context that this liftbench reads";
        return NULL;
    }
    Bytes body = {stored.data + header, stored.size - header};
    const char *digest = bytes_digest_hex(arena, body), *gap = memmem(body.data, body.size, "\n\n", 2);
    if (!gap || memcmp(digest, stored.data + strlen(CONTEXT_MAGIC), DIGEST_LETTERS) != 0) {
        *error = "it is damaged";
        return NULL;
    }
    Context *context = NEW(arena, Context);
    *context = (Context){.stored = stored,
                         .digest = digest,
                         .index = {body.data, gap + 1},
                         .declarations = {gap + 2, (size_t)(body.data + body.size - (gap + 2))}};
    return context;
}

const LbMap *context_map(Arena *arena, const Context *context, const LbFunction *function) {
    return lb_map_of_context(arena, context->index.start, (size_t)(context->index.end - context->index.start),
                             function);
}
