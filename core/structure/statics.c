/* Data that no other file can give a candidate, so that it defines them itself: static locals, strings,
 * initialisers, the tables that switches became, and IDO's statics. Each gets a type that holds all of
 * it, and an initialiser. */
#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/symbols.h"
#include "structure/speller.h"

enum { WORD = 4, SHORTEST_TEXT = 4, SHORTEST_LOCAL_TEXT = 2, MAX_DEPTH = 200, MAX_BYTES = 1 << 20 };

typedef struct {
    Speller *speller;
    const Datum *datum;
    Refs pointers;
    int next; /* the first pointer that no element has taken */
} Filler;

/* What the function does with a datum's address. */
typedef struct {
    bool escapes, is_copied;
} Usage;

static bool stays_inside(const Value *access, const Symbol *symbol) {
    Place place = ir_place(access);
    return !place.base || place.base->op != OP_SYMBOL || place.base->symbol != symbol ||
           (place.offset >= 0 && (uint32_t)place.offset + access->width <= symbol->size);
}

static Usage usage_of(const Speller *speller, const Symbol *symbol) {
    Usage usage = {0};
    EACH_OPERATION (value, speller->facts->function) {
        if (ir_is_access(value) && !stays_inside(value, symbol))
            decline(speller->lift, "static data that is reached through its neighbour");
        if (value->op != OP_SYMBOL || value->symbol != symbol)
            continue;
        EACH_USE (use, value) {
            usage.escapes |= !ir_is_access_through(use);
            usage.is_copied |= use->user->op == OP_MOVE || ir_is_struct(use->user) || ir_is_memcpy(use->user);
        }
    }
    return usage;
}

/* ---- Initialisers. Each answers NULL if the type cannot spell the bytes. ---- */

static uint64_t read_bits(const Filler *filler, uint32_t offset, uint32_t size) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; i++)
        bits = bits << 8 |
               datum_byte(filler->datum, offset + (filler->speller->unit->big_endian ? i : size - 1 - i));
    return bits;
}

static Expr *float_at(const Filler *filler, const Type *type, uint32_t offset) {
    uint64_t bits = read_bits(filler, offset, type->size);
    if (type->size == 8 && behaves(filler->speller->lift, BEHAVIOUR_DOUBLE_HIGH_WORD_FIRST))
        bits = read_bits(filler, offset, WORD) << 32 | read_bits(filler, offset + WORD, WORD);
    uint64_t exponent = type->size == WORD ? 0x7f800000 : UINT64_C(0x7ff) << 52;
    if ((bits & exponent) == exponent)
        return NULL;
    Expr *number = expr_new(filler->speller->arena, EXPR_FLOAT, type_float(type->size), NULL, NULL);
    number->value = (int64_t)bits;
    return number;
}

static Symbol *symbol_for(Speller *speller, const Ref *pointer);

static Expr *address_in(Speller *speller, const Ref *pointer) {
    Arena *arena = speller->arena;
    if (pointer->is_relative || pointer->kind == REF_LABEL || pointer->kind == REF_TABLE ||
        (pointer->is_code && pointer->addend))
        decline(speller->lift, "static data that holds the address of a label");
    Expr *address = expr_decayed(arena, expr_name(arena, symbol_name(speller, symbol_for(speller, pointer))));
    if (!pointer->addend)
        return address;
    Expr *bytes = expr_cast(arena, type_pointer(arena, type_int(1, false)), address);
    return expr_binary(arena, OP_ADD, bytes, expr_int(arena, pointer->addend, type_int(WORD, true)));
}

static Expr *scalar_at(Filler *filler, const Type *type, uint32_t offset) {
    Arena *arena = filler->speller->arena;
    const Ref *pointer = filler->next < filler->pointers.count ? &filler->pointers.items[filler->next] : NULL;
    if (pointer && pointer->offset < offset + type->size) {
        filler->next++;
        bool fits = pointer->offset == offset && type->size == WORD && type->kind != TYPE_FLOAT;
        return fits ? expr_convert(arena, type, address_in(filler->speller, pointer)) : NULL;
    }
    if (type->kind == TYPE_FLOAT)
        return float_at(filler, type, offset);
    int64_t value = (int64_t)read_bits(filler, offset, type->size);
    if (type->is_signed && type->size < 8)
        value = extend_bits(value, (int)type->size, true);
    bool is_signed = type->is_signed || (type->size < 8 && value <= INT32_MAX);
    Expr *number = expr_int(arena, value, type_int(MAX(type->size, WORD), is_signed));
    return type->kind == TYPE_POINTER ? expr_convert(arena, type, number) : number;
}

static Expr *value_at(Filler *filler, const Type *type, uint32_t offset) {
    if (type->kind != TYPE_ARRAY && !type->record)
        return scalar_at(filler, type, offset);
    if (type->kind == TYPE_UNION || (type->record && type->record->is_from_map))
        return NULL;
    Expr *list = expr_new(filler->speller->arena, EXPR_LIST, type, NULL, NULL);
    uint32_t count = type->record ? (uint32_t)type->record->members.count : type->length, filled = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Member *member = type->record ? &type->record->members.items[i] : NULL;
        const Type *part = member ? member->type : type->target;
        Expr *value = member && (member->bit_size || member->offset != filled)
                          ? NULL
                          : value_at(filler, part, offset + filled);
        if (!value)
            return NULL;
        PUSH(filler->speller->arena, list->args, value);
        filled += part->size;
    }
    return filled == type->size ? list : NULL;
}

/* ---- Types ---- */

/* Of the widest elements that keep its alignment. */
static const Type *plain_array(Arena *arena, const Datum *datum) {
    uint32_t width = datum->is_string ? 1 : WORD;
    while (!datum->has_pointers && (datum->start | datum->size) % width)
        width /= 2;
    const Type *element = type_int(width, false);
    if (datum->has_pointers)
        element = type_pointer(arena, type_const(arena, type_void()));
    return type_array(arena, element, (datum->size + element->size - 1) / element->size);
}

/* The type that its uses suggest, made as long as the datum; or NULL. */
static const Type *used_type(Speller *speller, Shape *shape, const Datum *datum, Usage usage) {
    const Type *open = shape_object(&speller->layout, shape, 0);
    const Type *element = open->kind == TYPE_ARRAY ? open->target : open;
    if (!element->size || element->size > datum->size)
        return NULL;
    /* A compiler would fold a constant scalar away. */
    if (open == element && (datum->is_writable || element->record) &&
        element->size + (usage.escapes ? WORD - 1 : datum->size) >= datum->size &&
        element->size >= datum->least_size)
        return element;
    if (open == element && behaves(speller->lift, BEHAVIOUR_LOADS_ARRAY_ADDRESS) && datum->size % WORD == 0)
        return NULL;
    uint32_t rest = datum->size % element->size;
    bool covers = datum->size - rest >= datum->least_size && (rest < WORD || !datum->is_indexed);
    return covers ? type_array(speller->arena, element, datum->size / element->size) : NULL;
}

static bool is_literal(const Datum *datum) {
    const uint8_t *end = datum->bytes && !datum->has_pointers ? memchr(datum->bytes, 0, datum->size) : NULL;
    return datum->scope == SCOPE_LITERAL && !datum->is_writable && end &&
           datum->least_size <= (uint32_t)(end - datum->bytes) + 1;
}

static void make_literal(Arena *arena, Name *name, const Datum *datum) {
    name->kind = NAME_STRING;
    name->text = (const char *)datum->bytes;
    Type *letter = arena_copy(arena, type_int(1, false), sizeof *letter);
    letter->is_plain_char = true;
    letter->keywords = "char";
    name->type = type_array(arena, letter, (uint32_t)strlen(name->text) + 1);
}

static Expr *initialiser_of(Speller *speller, const Datum *datum, const Type *type, size_t shortest_text) {
    Arena *arena = speller->arena;
    if (datum->is_string && type->kind == TYPE_ARRAY && type->target->size == 1 &&
        type->target->kind == TYPE_INT && strlen((const char *)datum->bytes) >= shortest_text &&
        strlen((const char *)datum->bytes) < type->size) {
        Name *text = unit_name(speller->unit, NAME_STRING, NULL);
        make_literal(arena, text, datum);
        return expr_name(arena, text);
    }
    Filler filler = {speller, datum, datum_pointers(arena, datum), 0};
    return value_at(&filler, type, 0);
}

static bool try_type(Speller *speller, Name *name, const Datum *datum, const Type *type) {
    if (!type || type->size < datum->least_size || type->size >= datum->size + WORD)
        return false;
    name->type = datum->is_writable ? type : type_const(speller->arena, type);
    name->initialiser = datum->bytes ? initialiser_of(speller, datum, type, SHORTEST_TEXT) : NULL;
    return !datum->bytes || name->initialiser;
}

/* ---- Names ---- */

/* What only data points at has no symbol in the function, and gets one numbered after those. */
static Symbol *symbol_for(Speller *speller, const Ref *pointer) {
    EACH (i, speller->symbols)
        if (is_symbol_of(speller->symbols.items[i].symbol, pointer))
            return speller->symbols.items[i].symbol;
    Symbol *symbol = NEW(speller->arena, Symbol);
    *symbol = symbol_from_reference(speller->lift, pointer);
    symbol->id = speller->symbols.count;
    PUSH(speller->arena, speller->symbols, (SymbolName){symbol, NULL});
    return symbol;
}

/* One that was parsed from text has only its bytes. */
static const Datum *datum_of(Arena *arena, const Symbol *symbol) {
    Datum parsed = {.name = arena_format(arena, "data%d", symbol->id),
                    .scope = SCOPE_LITERAL,
                    .bytes = symbol->data,
                    .size = symbol->size,
                    .least_size = symbol->size};
    return symbol->datum ? symbol->datum : arena_copy(arena, &parsed, sizeof parsed);
}

void define_static(Speller *speller, Name *name, const Symbol *symbol, Shape *shape) {
    const Datum *datum = datum_of(speller->arena, symbol);
    if (!datum->size || (!datum->bytes && !datum->is_writable))
        decline(speller->lift, "unnamed data of unknown size");
    if (++speller->static_depth > MAX_DEPTH || (datum->bytes && datum->size > MAX_BYTES))
        decline(speller->lift, "static data over 1 MiB, or nested over 200 deep");
    Usage usage = usage_of(speller, symbol);
    bool is_accessed = shape_root(shape)->slots.count;
    name->text = datum->name;
    name->kind = datum->scope == SCOPE_FILE ? NAME_STATIC : NAME_LOCAL_STATIC;
    if (!is_accessed && !usage.is_copied && is_literal(datum)) {
        make_literal(speller->arena, name, datum);
    } else {
        bool is_typed = is_accessed &&
                        (try_type(speller, name, datum, used_type(speller, shape, datum, usage)) ||
                         try_type(speller, name, datum, shape_object(&speller->layout, shape, datum->size)));
        if (!is_typed && !try_type(speller, name, datum, plain_array(speller->arena, datum)))
            decline(speller->lift, "static data that holds an unaligned address");
    }
    speller->static_depth--;
}

void initialise_local(Speller *speller, Name *local, const FrameObject *object) {
    Arena *arena = speller->arena;
    const Datum *datum = datum_of(arena, object->initial);
    const Shape *shape = shape_root(speller->facts->object_shapes[object->id]);
    bool is_accessed = false;
    EACH (i, shape->slots)
        is_accessed |= shape->slots.items[i]->width > 0;
    if (!is_accessed && !(local->type->record && local->type->record->is_from_map))
        local->type = plain_array(arena, &(Datum){.size = object->size,
                                                  .is_string = datum->is_string,
                                                  .has_pointers = datum->has_pointers});
    /* A scalar would be set by an instruction. */
    if (local->type->kind != TYPE_ARRAY && !local->type->record)
        local->type = type_array(arena, local->type, 1);
    if (local->type->size == object->size)
        local->initialiser = initialiser_of(speller, datum, local->type, SHORTEST_LOCAL_TEXT);
}
