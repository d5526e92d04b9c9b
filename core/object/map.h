/* The symbol map's inside. A compilation unit is first read into drafts, which live only as long as
 * it is being merged; the map keeps one copy of whatever the units agree on. */
#ifndef OBJECT_MAP_H
#define OBJECT_MAP_H

#include "object/names.h"
#include "object/type.h"

/* The Record of every struct or union type in a draft. */
typedef struct {
    Record record; /* the tag is the source's, or a stem for a made-up one */
    TypeKind kind;
    uint32_t size;
    bool is_tagged;
    VEC(Record *) equals; /* the map's records known, or for now assumed, to be the same type */
} Draft;

/* Answers for a map that holds nothing itself, as a context's does. */
typedef struct {
    void *source;
    const Type *(*find)(void *source, const char *name);
    bool (*has_tag)(void *source, const char *tag);
    struct Scope *scope; /* if it is the whole of a context */
} MapSource;

const LbMap *map_with_source(Arena *arena, MapSource source);
struct Scope *map_scope(const LbMap *map); /* the map may be NULL */

/* Each keeps nothing that it is given. A NULL type is one that Type cannot express. */
void map_declare(LbMap *map, Arena *scratch, const char *name, const Type *type);
/* Offers a definition to the units that only declare its tag. */
void map_define(LbMap *map, Arena *scratch, Draft *draft);

#endif
