/* Only the lifter's own text is read here. It names each member after its offset, as in `s16 field_1C;`. */
#include "patch/structs.h"

#include "util/pattern.h"

#include <stdlib.h>

#define INVENTED "(?m)^struct \\w+_Struct\\d+\\s*\\{[^{}]*\\};(\\r?\\n)*"

/* Many structs start alike, so one shared member is evidence only if it lies further in. */
enum { TELLING_OFFSET = 16, ENOUGH_EVIDENCE = 2, WORD = 4 };

typedef struct {
    const char *declaration;
    unsigned long offset, size; /* the latter is 0 if it is not known */
} Field;

typedef struct {
    const char *tag, *text;
    VEC(Field) fields; /* by offset, without the padding */
    unsigned long size;
    bool is_understood;
} Invented;

static unsigned long size_of(Arena *arena, const char *declaration) {
    unsigned long size =
        strchr(declaration, '*')
            ? WORD
            : strtoul(text_find(arena, declaration, "^(v?[usif]|u?int)\\K\\d+"), NULL, 10) / 8;
    Names lengths = text_find_all(arena, declaration, "\\[\\K\\d+");
    EACH (index, lengths)
        size *= strtoul(lengths.items[index], NULL, 10);
    return size;
}

static Invented read_struct(Arena *arena, const char *text) {
    Invented invented = {
        .tag = text_find(arena, text, "^struct \\K\\w+"), .text = text, .is_understood = true};
    Names members = text_find_all(arena, strchr(text, '{') + 1, "[^\\s;}][^;}]*");
    Field *last = NULL;
    EACH (index, members) {
        const char *offset = text_find(arena, members.items[index], "\\b(field|pad)_\\K[0-9A-F]+\\b");
        Field field = {members.items[index], strtoul(offset, NULL, 16), size_of(arena, members.items[index])};
        invented.is_understood &= *offset != '\0';
        invented.size = field.offset + field.size;
        if (last)
            last->size = field.offset - last->offset;
        bool is_padding = strstr(field.declaration, " pad_");
        if (!is_padding)
            PUSH(arena, invented.fields, field);
        last = is_padding ? NULL : &LAST(invented.fields);
    }
    return invented;
}

/* False if it overlaps another member. Counts the evidence of one that was there already. */
static bool add_field(Arena *arena, Invented *invented, Field field, int *evidence) {
    int place = 0;
    for (; place < invented->fields.count; place++) {
        Field *other = &invented->fields.items[place];
        if (other->offset == field.offset) {
            other->size = other->size ? other->size : field.size;
            *evidence += field.offset < TELLING_OFFSET ? 1 : ENOUGH_EVIDENCE;
            return !strcmp(other->declaration, field.declaration);
        }
        const Field *lower = other->offset < field.offset ? other : &field;
        if (!lower->size || lower->offset + lower->size > MAX(other->offset, field.offset))
            return false;
        if (lower == &field)
            break;
    }
    PUSH(arena, invented->fields, field);
    Field *fields = invented->fields.items;
    memmove(fields + place + 1, fields + place, sizeof field * (size_t)(invented->fields.count - 1 - place));
    fields[place] = field;
    return true;
}

static const char *definition_of(Arena *arena, const Invented *invented, const char *byte) {
    Text text = {.arena = arena};
    unsigned long end = 0;
    text_format(&text, "struct %s {\n", invented->tag);
    EACH (index, invented->fields) {
        const Field *field = &invented->fields.items[index];
        if (field->offset > end)
            text_format(&text, "    %s pad_%lX[%lu];\n", byte, end, field->offset - end);
        text_format(&text, "    %s;\n", field->declaration);
        end = field->offset + field->size;
    }
    if (invented->size > end)
        text_format(&text, "    %s pad_%lX[%lu];\n", byte, end, invented->size - end);
    text_add(&text, "};\n\n");
    return text_string(&text);
}

/* `p->pad_E[2]` and `*(u16 *)&p->pad_E[2]` become p->field_10, where p points at this struct. */
static const char *with_padding_named(Arena *arena, Invented *invented, const char *code, const char *byte) {
    Names pointers = text_find_all(arena, code, arena_format(arena, "struct %s \\*\\K\\w+", invented->tag));
    const char *pattern =
        arena_format(arena, "(\\*\\([\\w ]+\\*+\\) ?&|(?<![&\\w]))(%s)->pad_[0-9A-F]+\\[\\d+\\]",
                     names_join(arena, pointers, "|"));
    Names uses = pointers.count ? text_find_all(arena, code, pattern) : (Names){0};
    EACH (index, uses) {
        const char *use = uses.items[index], *cast = text_find(arena, use, "^\\*\\(\\K.*(?=\\*\\))");
        unsigned long offset = strtoul(strstr(use, "->pad_") + strlen("->pad_"), NULL, 16) +
                               strtoul(strchr(use, '[') + 1, NULL, 10);
        const char *declaration = *cast ? arena_format(arena, "%sfield_%lX", cast, offset)
                                        : arena_format(arena, "%s field_%lX", byte, offset);
        if (add_field(arena, invented, (Field){declaration, offset, size_of(arena, declaration)}, &(int){0}))
            code = text_replace(
                arena, code, arena_format(arena, "(?<![&\\w])\\Q%s\\E", use),
                arena_format(arena, "%s->field_%lX", text_find(arena, use, "\\w+(?=->)"), offset));
    }
    return code;
}

/* The code without its own struct, if that is a view of the older one. */
static const char *absorbed(Arena *arena, Invented *older, const Invented *own, const char *code) {
    Invented grown = {.tag = older->tag, .text = older->text, .size = MAX(older->size, own->size)};
    int evidence = 0;
    PUSH_ALL(arena, grown.fields, older->fields);
    EACH (index, own->fields)
        if (!add_field(arena, &grown, own->fields.items[index], &evidence))
            return code;
    Names pointers = text_find_all(arena, code, arena_format(arena, "struct %s \\*\\K\\w+", own->tag));
    const char *cast = arena_format(arena, "\\(struct %s \\*\\) ?(?=(%s)[,);])", older->tag,
                                    names_join(arena, pointers, "|"));
    if (!own->is_understood || (evidence < ENOUGH_EVIDENCE && !(pointers.count && text_matches(code, cast))))
        return code;
    *older = grown;
    code = text_replace(arena, code,
                        arena_format(arena, "\\Q%s\\E|^struct %s;\\n+|%s", own->text, own->tag, cast), "");
    return text_replace(arena, code, arena_format(arena, "\\b%s\\b", own->tag), older->tag);
}

Growth structs_grow(Arena *arena, const char *original, const char *file, size_t site, const char *code) {
    Growth growth = {.code = code};
    Names definitions = text_find_all(arena, file, INVENTED);
    const char *byte =
        text_find(arena, arena_format(arena, "%s%s u8 pad_0[", code, file), "\\w+(?= pad_\\w+\\[)");
    EACH (position, definitions) {
        Invented older = read_struct(arena, definitions.items[position]);
        if (!older.is_understood || strstr(original, older.tag))
            continue;
        const char *grown = with_padding_named(arena, &older, growth.code, byte);
        Names own = text_find_all(arena, grown, INVENTED);
        EACH (index, own) {
            Invented view = read_struct(arena, own.items[index]);
            grown = strstr(file, view.tag) ? grown : absorbed(arena, &older, &view, grown);
        }
        if (!strcmp(grown, growth.code))
            continue;
        /* One that lies below the site moves up with the code. */
        bool is_above = (size_t)(strstr(file, older.text) - file) < site;
        const char *definition = definition_of(arena, &older, byte);
        growth.code = is_above ? grown : arena_format(arena, "%s%s", definition, grown);
        PUSH(arena, growth.before, older.text);
        PUSH(arena, growth.after, is_above ? definition : "");
    }
    return growth;
}
