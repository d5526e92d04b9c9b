/* C types, whether a symbol map gave them or the lifter inferred them. */
#ifndef OBJECT_TYPE_H
#define OBJECT_TYPE_H

#include "base/arena.h"

typedef enum {
    TYPE_VOID,
    TYPE_INT, /* enums too */
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_FUNCTION
} TypeKind;

typedef struct Type Type;

typedef struct {
    const char *name; /* NULL for padding and for an anonymous struct or union */
    const Type *type;
    uint32_t offset;    /* bytes; for a bitfield, of its storage unit, which is as wide as its type */
    uint8_t bit_offset; /* from the unit's least significant bit */
    uint8_t bit_size;   /* 0 unless a bitfield */
} Member;

/* The body of a struct or union. Its qualified forms share it, so it is the type's identity. */
typedef struct {
    const char *tag;     /* never NULL: an untagged type takes its typedef's name or a made-up one */
    VEC(Member) members; /* as declared: by offset, but that a bitfield's unit may start earlier */
    bool is_complete;
    bool is_from_map;
    bool may_alias; /* an access through it is exempt from the rules of aliasing by type */

    /* For one from a context. */
    const char *written; /* "Sprite" or "struct Sprite"; NULL if it has no name */
    bool is_visible, is_in_main_file;
} Record;

typedef struct {
    const char *name;
    const Type *meaning;
} Typedef;

typedef struct {
    const char *name;
    int64_t value;
} Enumerator;

typedef struct {
    const char *tag; /* may be NULL */
    VEC(Enumerator) values;
} Enumeration;

struct Type {
    TypeKind kind;
    uint32_t size; /* 0 if incomplete */
    bool is_signed, is_const, is_volatile;
    const Type *target; /* the pointee, the element or the result */
    uint32_t length;    /* of an array; 0 if unknown */
    Record *record;
    VEC(const Type *) params;
    bool is_plain_char; /* of a standard prototype: its sign differs between compilers */
    bool is_variadic;
    bool is_prototyped;

    /* How a context wrote it. These change no code, and type_equal ignores them. */
    const Typedef *alias;           /* the typedef; a copy that was changed may no longer be what it means */
    const Enumeration *enumeration; /* of an enum */
    const char *keywords;           /* of an integer, such as "long" */
};

const Type *type_void(void);
const Type *type_int(uint32_t size, bool is_signed);
const Type *type_float(uint32_t size);
const Type *type_pointer(Arena *arena, const Type *target);
const Type *type_array(Arena *arena, const Type *element, uint32_t length);
/* With no parameters yet. */
Type *type_function(Arena *arena, const Type *result); /* prototyped */
const Type *type_element(const Type *type);            /* of an array of any rank; else the type itself */
const Type *type_volatile(Arena *arena, const Type *type);
const Type *type_const(Arena *arena, const Type *type); /* of an array, its elements are */
const Type *type_unqualified(Arena *arena, const Type *type);
bool type_equal(const Type *a, const Type *b);
/* The same, with a test of two struct or union types in place of their identity. */
typedef bool RecordTest(void *context, const Type *a, const Type *b);
bool types_agree(const Type *a, const Type *b, RecordTest *same_record, void *context);
bool type_holds_pair(const Type *type); /* a scalar of two words, at any depth */
/* Makes the member a bitfield, given its first bit in memory order. False if it cannot be one. */
bool member_place_bits(Member *member, uint64_t first, uint64_t bits, bool big_endian);

/* Whether the map, which may be NULL, has a struct or union with this tag. */
bool map_has_tag(const LbMap *map, const char *tag);
/* The declared type of a global or a function, or NULL. The map may be NULL. */
const Type *map_find(const LbMap *map, const char *name);

#endif
