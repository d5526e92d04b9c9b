/* The symbol map: merges the declarations of many units into one type for each name.
 *
 * Units repeat their headers, so records that have the same shape all the way down become one. Those
 * that only share a tag stay apart, under tags of their own. Where units disagree, the map says
 * nothing rather than guess. */
#include "object/map.h"

/* More definitions of one tag than this are not compared with, only kept apart. */
enum { MAX_VARIANTS = 256 };

struct LbMap {
    Arena *arena;
    NameTable globals;  /* to a Type, or to NULL where there is no one answer */
    NameTable families; /* to a Family */
    NameTable tags;
    MapSource outer;
};

typedef struct RecordType RecordType;

typedef struct {
    Record record;
    uint32_t size;
} Variant;

/* All the definitions of one tag. */
typedef struct {
    const char *name;
    VEC(Variant *) variants;
    Record opaque;
    VEC(RecordType *) guesses;
} Family;

/* Every struct or union Type in the map is one of these. */
struct RecordType {
    Type type;
    const Family *family;
    bool is_guess; /* its unit only declared the tag */
};

typedef struct {
    Draft *draft;
    Record *record;
} Link;

typedef struct {
    LbMap *map;
    Arena *scratch;
    VEC(Link) assumed;  /* by the comparison under way */
    VEC(Link) unfilled; /* new records, whose members are still to be copied */
} Merger;

LbMap *lb_map_new(LbArena *arena) {
    LbMap *map = NEW(arena, LbMap);
    map->arena = arena;
    return map;
}

const LbMap *map_with_source(Arena *arena, MapSource source) {
    LbMap *map = lb_map_new(arena);
    map->outer = source;
    return map;
}

struct Scope *map_scope(const LbMap *map) {
    return map ? map->outer.scope : NULL;
}

bool map_has_tag(const LbMap *map, const char *tag) {
    if (map && map->outer.source)
        return map->outer.has_tag(map->outer.source, tag);
    return map && name_table_find(&map->tags, tag);
}

const Type *map_find(const LbMap *map, const char *name) {
    if (map && map->outer.source)
        return map->outer.find(map->outer.source, name);
    const Named *entry = map ? name_table_find(&map->globals, name) : NULL;
    return entry ? entry->value : NULL;
}

/* ---- Comparing a draft with what the map holds ---- */

static void assume_equal(Merger *merger, Draft *draft, Record *record) {
    EACH (i, draft->equals)
        if (draft->equals.items[i] == record)
            return;
    PUSH(merger->scratch, draft->equals, record);
    PUSH(merger->scratch, merger->assumed, (Link){draft, record});
}

/* Bodies are compared later, from the list of assumptions, since types refer to each other in cycles. */
static bool same_record(void *merger, const Type *drafted, const Type *other) {
    const RecordType *kept = (const RecordType *)other;
    Draft *draft = (Draft *)drafted->record;
    if (strcmp(draft->record.tag, kept->family->name) != 0)
        return false;
    if (!draft->record.is_complete || kept->is_guess)
        return true;
    assume_equal(merger, draft, kept->type.record);
    return drafted->size == kept->type.size;
}

static bool same_members(Merger *merger, Link link) {
    if (link.draft->record.members.count != link.record->members.count)
        return false;
    EACH (i, link.record->members) {
        const Member *drafted = &link.draft->record.members.items[i], *kept = &link.record->members.items[i];
        if (strcmp(drafted->name ? drafted->name : "", kept->name ? kept->name : "") != 0 ||
            drafted->offset != kept->offset || drafted->bit_offset != kept->bit_offset ||
            drafted->bit_size != kept->bit_size ||
            !types_agree(drafted->type, kept->type, same_record, merger))
            return false;
    }
    return true;
}

/* Ends a comparison. Its assumptions become facts if all of them hold, and are dropped if not. */
static bool confirm(Merger *merger, bool holds) {
    for (int i = 0; holds && i < merger->assumed.count; i++)
        holds = same_members(merger, merger->assumed.items[i]);
    if (!holds)
        EACH (i, merger->assumed)
            merger->assumed.items[i].draft->equals.count--;
    merger->assumed.count = 0;
    return holds;
}

/* ---- Copying a draft into the map ---- */

static const char *claim_tag(LbMap *map, const Family *family) {
    return names_claim(map->arena, &map->tags, c_identifier(map->arena, family->name));
}

static Family *family_of(Merger *merger, const Draft *draft) {
    LbMap *map = merger->map;
    const char *key =
        arena_format(merger->scratch, "%d %d %s", draft->kind, draft->is_tagged, draft->record.tag);
    const Named *known = name_table_find(&map->families, key);
    if (known)
        return known->value;
    Family *family = NEW(map->arena, Family);
    family->name = arena_string(map->arena, draft->record.tag);
    family->opaque = (Record){.tag = claim_tag(map, family), .is_from_map = true};
    names_enter(map->arena, &map->families, arena_string(map->arena, key))->value = family;
    return family;
}

/* A tag that was only declared means its definition, as long as there is just one. */
static void settle_guess(Family *family, RecordType *guess) {
    Variant *only = family->variants.count == 1 ? family->variants.items[0] : NULL;
    guess->type.record = only ? &only->record : &family->opaque;
    guess->type.size = only ? only->size : 0;
}

static Record *add_variant(Merger *merger, Family *family, Draft *draft) {
    LbMap *map = merger->map;
    Variant *variant = NEW(map->arena, Variant);
    const char *tag = family->variants.count ? claim_tag(map, family) : family->opaque.tag;
    *variant = (Variant){{.tag = tag, .is_complete = true, .is_from_map = true}, draft->size};
    PUSH(map->arena, family->variants, variant);
    if (family->variants.count == 2)
        family->opaque.tag = claim_tag(map, family);
    if (family->variants.count <= 2)
        EACH (i, family->guesses)
            settle_guess(family, family->guesses.items[i]);
    PUSH(merger->scratch, draft->equals, &variant->record);
    PUSH(merger->scratch, merger->unfilled, (Link){draft, &variant->record});
    return &variant->record;
}

static Record *keep_record(Merger *merger, Family *family, Draft *draft) {
    for (int i = 0; !draft->equals.count && i < MIN(family->variants.count, MAX_VARIANTS); i++) {
        assume_equal(merger, draft, &family->variants.items[i]->record);
        confirm(merger, family->variants.items[i]->size == draft->size);
    }
    return draft->equals.count ? draft->equals.items[0] : add_variant(merger, family, draft);
}

static Type *keep_record_type(Merger *merger, const Type *drafted) {
    Draft *draft = (Draft *)drafted->record;
    Family *family = family_of(merger, draft);
    RecordType *kept = NEW(merger->map->arena, RecordType);
    *kept = (RecordType){*drafted, family, !draft->record.is_complete};
    if (kept->is_guess) {
        PUSH(merger->map->arena, family->guesses, kept);
        settle_guess(family, kept);
    } else {
        kept->type.record = keep_record(merger, family, draft);
    }
    return &kept->type;
}

static Type *copy_type(Merger *merger, const Type *drafted);

static const Type *keep_type(Merger *merger, const Type *drafted) {
    bool is_plain = !drafted->is_const && !drafted->is_volatile;
    if (is_plain && drafted->kind == TYPE_INT)
        return type_int(drafted->size, drafted->is_signed);
    return is_plain && drafted->kind == TYPE_VOID ? type_void() : copy_type(merger, drafted);
}

static Type *copy_type(Merger *merger, const Type *drafted) {
    if (drafted->record)
        return keep_record_type(merger, drafted);
    Type *kept = arena_copy(merger->map->arena, drafted, sizeof *drafted);
    if (drafted->target)
        kept->target = keep_type(merger, drafted->target);
    kept->params.items = NEW_ARRAY(merger->map->arena, const Type *, drafted->params.count);
    kept->params.capacity = drafted->params.count;
    EACH (i, drafted->params)
        kept->params.items[i] = keep_type(merger, drafted->params.items[i]);
    return kept;
}

static void fill_records(Merger *merger) {
    Arena *arena = merger->map->arena;
    EACH (next, merger->unfilled) {
        Link link = merger->unfilled.items[next];
        int count = link.draft->record.members.count;
        Member *members = arena_copy(arena, link.draft->record.members.items, sizeof(Member) * (size_t)count);
        for (int i = 0; i < count; i++) {
            members[i].name = members[i].name ? arena_string(arena, members[i].name) : NULL;
            members[i].type = keep_type(merger, members[i].type);
        }
        link.record->members.items = members;
        link.record->members.count = link.record->members.capacity = count;
    }
}

void map_define(LbMap *map, Arena *scratch, Draft *draft) {
    Merger merger = {.map = map, .scratch = scratch};
    if (!draft->equals.count)
        keep_record(&merger, family_of(&merger, draft), draft);
    fill_records(&merger);
}

/* ---- Globals ---- */

/* `int a[]` and `int f()` agree with any length and any parameters. */
static bool is_vague(const Type *type) {
    return (type->kind == TYPE_ARRAY && !type->length) ||
           (type->kind == TYPE_FUNCTION && !type->is_prototyped);
}

static bool agrees(Merger *merger, const Type *drafted, const Type *kept) {
    if (drafted->kind == kept->kind && (is_vague(drafted) || is_vague(kept)))
        return confirm(merger, types_agree(drafted->target, kept->target, same_record, merger));
    return confirm(merger, types_agree(drafted, kept, same_record, merger));
}

void map_declare(LbMap *map, Arena *scratch, const char *name, const Type *type) {
    Merger merger = {.map = map, .scratch = scratch};
    Named *entry = name_table_find(&map->globals, name);
    if (!entry) {
        entry = names_enter(map->arena, &map->globals, arena_string(map->arena, name));
        entry->value = type ? copy_type(&merger, type) : NULL;
    } else if (!entry->value || !type || !agrees(&merger, type, entry->value)) {
        entry->value = NULL;
    } else if (is_vague(entry->value) && !is_vague(type)) {
        entry->value = copy_type(&merger, type);
    }
    fill_records(&merger);
}
