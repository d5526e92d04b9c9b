/* Each key has one place in a fixed table, and a newer object takes it over. */
#include "compile/recent.h"

#include <stdlib.h>

enum { PLACES = 1024, MAX_OBJECT_BYTES = 16 << 10 };

typedef struct {
    Digest key;
    char *data;
    size_t size;
} Place;

static Place *place_of(Digest key) {
    static Place places[PLACES];
    return &places[(key.bytes[0] | key.bytes[1] << 8) % PLACES];
}

Bytes recent_find(Arena *arena, Digest key) {
    const Place *place = place_of(key);
    if (!place->data || memcmp(&place->key, &key, sizeof key) != 0)
        return (Bytes){0};
    return (Bytes){arena_slice(arena, place->data, place->data + place->size), place->size};
}

void recent_add(Digest key, Bytes object) {
    char *copy = object.size <= MAX_OBJECT_BYTES ? malloc(object.size) : NULL;
    if (!copy)
        return;
    Place *place = place_of(key);
    free(place->data);
    *place = (Place){key, memcpy(copy, object.data, object.size), object.size};
}
