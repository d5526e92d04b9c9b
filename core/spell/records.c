/* Prints the body of a struct or union so that the target's compiler puts every member at its offset.
 *
 * A map holds offsets, not the unnamed bitfields and attributes that led to them, and may come from
 * another compiler. So the layout is worked out again here: a member that would come too early gets
 * padding before it, and one that would come too late is packed. */
#include "ir/leaves.h"
#include "spell/printer.h"

typedef struct {
    Printer *printer;
    Text *out;
    const Record *scope; /* the outermost, in which the names of anonymous members lie too */
    int *fillers;        /* made so far in that scope */
    const Type *type;
    const char *user;
    Packing packing;
    int depth;
    uint64_t bits; /* laid out so far; in a union, the most */
} Body;

static bool lacks_extensions(const Printer *printer) {
    return behaves(printer->lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS);
}

static Packing packing_of(Printer *printer, const Type *type);

static uint32_t alignment_of(Printer *printer, const Type *type) {
    type = type_element(type);
    if (type->record)
        return packing_of(printer, type).alignment;
    return behaves(printer->lift, BEHAVIOUR_ALIGNS_TO_WORDS) ? MIN(type->size, 4) : type->size;
}

static uint64_t position_of(const Printer *printer, const Member *member) {
    return 8 * (uint64_t)member->offset + bit_position(printer->unit->big_endian, 0, member->type->size,
                                                       member->bit_offset, member->bit_size);
}

/* Whether the compiler, left alone, would move it on from where it belongs. */
static bool is_misplaced(Printer *printer, const Member *member) {
    if (!member->bit_size)
        return member->offset % alignment_of(printer, member->type);
    uint32_t unit = 8 * member->type->size;
    return !behaves(printer->lift, BEHAVIOUR_BITFIELDS_CROSS_UNITS) &&
           position_of(printer, member) % unit + member->bit_size > unit;
}

static bool is_left_out(const Printer *printer, const Type *holder, const Member *member) {
    return lacks_extensions(printer) && member_needs_extension(holder, member);
}

/* The source packed the whole struct, which may then lie at any address. */
static bool is_unaligned_scalar(const Member *member) {
    const Type *type = type_element(member->type);
    return !type->record && !member->bit_size && member->offset % MIN(type->size, 4);
}

static Packing work_out_packing(Printer *printer, const Type *type) {
    uint32_t alignment = 1;
    bool packs_whole = false;
    EACH (i, type->record->members) {
        const Member *member = &type->record->members.items[i];
        if (is_left_out(printer, type, member))
            continue;
        /* After an anonymous member's brace, the attribute would pack what is inside it. */
        if (is_misplaced(printer, member))
            packs_whole |= lacks_extensions(printer) || !member->name || is_unaligned_scalar(member);
        else if (!(member->bit_size && behaves(printer->lift, BEHAVIOUR_BITFIELDS_CROSS_UNITS)))
            alignment = MAX(alignment, alignment_of(printer, member->type));
    }
    uint32_t natural = behaves(printer->lift, BEHAVIOUR_WORD_SIZED_STRUCTS) ? 4 : alignment;
    if (type->size % natural == 0 && !packs_whole)
        return (Packing){natural, false};
    bool keeps_alignment = !packs_whole && !lacks_extensions(printer) && type->size % alignment == 0;
    return (Packing){keeps_alignment ? alignment : 1, true};
}

static Packing packing_of(Printer *printer, const Type *type) {
    RecordUse *use = record_use(printer, type);
    if (!use->packing.alignment)
        use->packing = work_out_packing(printer, type);
    return use->packing;
}

/* Anonymous members share the scope of their holder, so they are searched too. */
static bool has_member(const Record *record, const char *name) {
    EACH (i, record->members) {
        const Member *member = &record->members.items[i];
        if (member->name ? strcmp(member->name, name) == 0
                         : member->type->record && has_member(member->type->record, name))
            return true;
    }
    return false;
}

static const char *free_name(const Printer *printer, const Record *record, const char *name) {
    while (has_member(record, name))
        name = arena_format(printer->lift->arena, "%s_", name);
    return name;
}

const char *member_spelling(const Printer *printer, const Record *record, const Member *member) {
    if (member->name)
        return member->name;
    if (behaves(printer->lift, BEHAVIOUR_ANONYMOUS_MEMBERS))
        return "";
    int index = (int)(member - record->members.items);
    return free_name(printer, record, arena_format(printer->lift->arena, "unnamed_%d", index));
}

static void start_line(const Body *body) {
    text_format(body->out, "%*s", 4 * body->depth, "");
}

static void pad_bits(Body *body, uint64_t to) {
    uint64_t count = MIN(to - body->bits, 8 - body->bits % 8);
    start_line(body);
    text_format(body->out, "%s : %d;\n", declare(body->printer, type_int(1, false), "", body->user),
                (int)count);
    body->bits += count;
}

static void pad_bytes(Body *body, uint32_t count) {
    Arena *arena = body->printer->lift->arena;
    const char *name =
        free_name(body->printer, body->scope, arena_format(arena, "gap_%d", (*body->fillers)++));
    start_line(body);
    text_format(body->out, "%s;\n",
                declare(body->printer, type_array(arena, type_int(1, false), count), name, body->user));
}

/* Leaves to the compiler what it adds by itself to reach that alignment, in bits. */
static void pad_to(Body *body, uint64_t to, uint32_t alignment) {
    if (body->bits > to)
        decline(body->printer->lift, "declarations: the members of a struct overlap");
    if (to - body->bits < alignment)
        return;
    if (body->type->kind == TYPE_UNION) {
        pad_bytes(body, (uint32_t)(to / 8));
        return;
    }
    if (body->bits % 8)
        pad_bits(body, to);
    if (body->bits / 8 < to / 8) {
        pad_bytes(body, (uint32_t)(to / 8 - body->bits / 8));
        body->bits = to - to % 8;
    }
    if (body->bits < to)
        pad_bits(body, to);
}

static void print_body(Body body);

static void print_declarator(const Body *body, const Member *member) {
    const char *name = member_spelling(body->printer, body->type->record, member);
    if (!*name && member->type->record) {
        Body inner = *body;
        inner.type = member->type;
        text_format(body->out, "%s%s ", member->type->is_volatile ? "volatile " : "",
                    member->type->kind == TYPE_UNION ? "union" : "struct");
        print_body(inner);
    } else {
        bool is_open = type_is_open(member->type);
        require_complete(body->printer, member->type, body->user);
        name = is_open ? arena_format(body->printer->lift->arena, "%s[0]", name) : name;
        text_add(body->out,
                 declare(body->printer, is_open ? member->type->target : member->type, name, body->user));
    }
    if (member->bit_size)
        text_format(body->out, " : %d", member->bit_size);
}

static void print_field(Body *body, const Member *member) {
    bool is_packed = body->packing.is_packed || is_misplaced(body->printer, member);
    uint64_t position = position_of(body->printer, member);
    if (body->type->kind == TYPE_STRUCT)
        pad_to(body, position,
               member->bit_size ? 1
               : is_packed      ? 8
                                : 8 * alignment_of(body->printer, member->type));
    start_line(body);
    print_declarator(body, member);
    text_add(body->out, is_packed && !body->packing.is_packed ? " __attribute__((packed));\n" : ";\n");
    body->bits =
        MAX(body->bits, position + (member->bit_size ? member->bit_size : 8 * (uint64_t)member->type->size));
}

static void print_body(Body body) {
    body.packing = packing_of(body.printer, body.type);
    body.bits = 0;
    body.depth++;
    text_add(body.out, "{\n");
    EACH (i, body.type->record->members) {
        const Member *member = &body.type->record->members.items[i];
        bool is_padding = !member->name && !member->type->record;
        if (!is_padding && !is_left_out(body.printer, body.type, member))
            print_field(&body, member);
    }
    pad_to(&body, 8 * (uint64_t)body.type->size, 8 * body.packing.alignment);
    body.depth--;
    start_line(&body);
    text_add(body.out, body.type->record->may_alias ? "} __attribute__((may_alias))" : "}");
    if (!body.packing.is_packed || lacks_extensions(body.printer))
        return;
    if (body.packing.alignment > 1)
        text_format(body.out, " __attribute__((packed, aligned(%u)))", body.packing.alignment);
    else
        text_add(body.out, " __attribute__((packed))");
}

const char *record_definition(Printer *printer, const Type *type, const char *name) {
    Text out = {.arena = printer->lift->arena};
    bool by_pragma = lacks_extensions(printer) && packing_of(printer, type).is_packed;
    text_format(&out, "%s%s ", by_pragma ? "#pragma pack(1)\n" : "", name);
    print_body((Body){.printer = printer,
                      .out = &out,
                      .scope = type->record,
                      .fillers = &(int){0},
                      .type = type,
                      .user = name});
    text_add(&out, by_pragma ? ";\n#pragma pack(0)\n" : ";\n");
    return text_string(&out);
}
