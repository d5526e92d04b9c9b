/* YAML files, through libyaml. */
#include "target/config.h"

#include "process/template.h"
#include "util/files.h"
#include "util/message.h"

#include <ctype.h>
#include <strings.h>
#include <yaml.h>

enum { MAX_CONFIG_BYTES = 256 << 10, MAX_CONFIG_DEPTH = 16 };

typedef struct {
    Arena *arena;
    const char *path;
    Bytes bytes;
    yaml_parser_t parser;
    VEC(Config) anchors; /* each under its anchor's name as the key */
} Reader;

/* What is needed of an event, in the arena. */
typedef struct {
    yaml_event_type_t type;
    int line;
    const char *text, *anchor;
} Event;

static const char *likely_mend(const char *text) {
    if (strstr(text, "```"))
        return "remove the Markdown fence";
    if (strstr(text, "\xc2\xa0"))
        return "replace the non-breaking spaces";
    return strchr(text, '\t') ? "indent with spaces, not tabs" : "start a title or a note with #";
}

static _Noreturn void fail_to_parse(const Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error != YAML_READER_ERROR)
        fail("%s:%zu: this is not YAML: %s (%s)", reader->path, parser->problem_mark.line + 1,
             parser->problem, likely_mend(reader->bytes.data));
    int line = 1;
    for (size_t index = 0; index < MIN(parser->problem_offset, reader->bytes.size); index++)
        line += reader->bytes.data[index] == '\n';
    fail("%s:%d: %s; save the file as UTF-8", reader->path, line, parser->problem);
}

static const yaml_char_t *anchor_of(const yaml_event_t *event) {
    switch (event->type) {
    case YAML_ALIAS_EVENT: return event->data.alias.anchor;
    case YAML_SCALAR_EVENT: return event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT: return event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT: return event->data.mapping_start.anchor;
    default: return NULL;
    }
}

static Event next_event(Reader *reader) {
    yaml_event_t raw;
    if (!yaml_parser_parse(&reader->parser, &raw))
        fail_to_parse(reader);
    Event event = {.type = raw.type, .line = (int)raw.start_mark.line + 1, .text = ""};
    if (raw.type == YAML_SCALAR_EVENT)
        event.text = arena_string(reader->arena, (const char *)raw.data.scalar.value);
    if (anchor_of(&raw))
        event.anchor = arena_string(reader->arena, (const char *)anchor_of(&raw));
    yaml_event_delete(&raw);
    return event;
}

static const char *plain_key(Arena *arena, const char *written) {
    char *key = arena_string(arena, written);
    for (char *letter = key; *letter; letter++)
        *letter = (char)(*letter == '_' ? '-' : tolower((unsigned char)*letter));
    return key;
}

static Config *read_node(Reader *reader, Event event, int depth);

/* YAML's `<<`: one mapping or a list of them, whose keys fill in what is not given yet. */
static void merge(Reader *reader, Config *node, const Config *merged, bool is_item) {
    if (merged->kind == CONFIG_TEXT || (merged->kind == CONFIG_LIST && is_item))
        config_fail(reader->arena, merged, "'<<' takes a mapping, or a list of mappings");
    EACH (index, merged->children) {
        const Config *child = merged->children.items[index];
        if (merged->kind == CONFIG_LIST)
            merge(reader, node, child, true);
        else if (!config_find(node, child->key))
            PUSH(reader->arena, node->children, child);
    }
}

static void read_children(Reader *reader, Config *node, int depth) {
    VEC(const Config *) merged = {0};
    for (Event event = next_event(reader);
         event.type != YAML_SEQUENCE_END_EVENT && event.type != YAML_MAPPING_END_EVENT;
         event = next_event(reader)) {
        Config *child = read_node(reader, event, depth + 1);
        if (node->kind == CONFIG_MAPPING) {
            const char *key = plain_key(reader->arena, config_text(reader->arena, child));
            if (config_find(node, key))
                config_fail(reader->arena, child, "'%s' is given twice", key);
            child = read_node(reader, next_event(reader), depth + 1);
            child->key = key;
            child->line = event.line;
        }
        if (node->kind == CONFIG_MAPPING && !strcmp(child->key, "<<"))
            PUSH(reader->arena, merged, child);
        else
            PUSH(reader->arena, node->children, child);
    }
    EACH (index, merged)
        merge(reader, node, merged.items[index], false);
}

static Config *read_alias(Reader *reader, Config *node, const char *anchor) {
    for (int index = reader->anchors.count - 1; index >= 0; index--)
        if (!strcmp(reader->anchors.items[index].key, anchor))
            return arena_copy(reader->arena, &reader->anchors.items[index], sizeof *node);
    config_fail(reader->arena, node, "no anchor is named '%s'", anchor);
}

static Config *read_node(Reader *reader, Event event, int depth) {
    Config *node = NEW(reader->arena, Config);
    *node = (Config){.path = reader->path, .line = event.line, .key = "an item", .text = event.text};
    if (depth > MAX_CONFIG_DEPTH)
        config_fail(reader->arena, node, "nested deeper than the limit of %d", MAX_CONFIG_DEPTH);
    if (event.type == YAML_ALIAS_EVENT && event.anchor)
        return read_alias(reader, node, event.anchor);
    if (event.type != YAML_SCALAR_EVENT) {
        node->kind = event.type == YAML_MAPPING_START_EVENT ? CONFIG_MAPPING : CONFIG_LIST;
        read_children(reader, node, depth);
    }
    if (event.anchor) {
        PUSH(reader->arena, reader->anchors, *node);
        LAST(reader->anchors).key = event.anchor;
    }
    return node;
}

const Config *config_read(Arena *arena, const char *path) {
    Reader reader = {.arena = arena, .path = path, .bytes = file_read(arena, path, MAX_CONFIG_BYTES)};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.bytes.data, reader.bytes.size);
    const Config *top = NULL;
    for (Event event = next_event(&reader); event.type != YAML_STREAM_END_EVENT;
         event = next_event(&reader)) {
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const Config *document = read_node(&reader, next_event(&reader), 0);
        if (document->kind == CONFIG_TEXT && !document->text[0])
            continue;
        if (top)
            config_fail(arena, document, "a second YAML document; the file may hold only one");
        top = document;
    }
    yaml_parser_delete(&reader.parser);
    if (!top)
        fail("%s is empty", path);
    if (top->kind != CONFIG_MAPPING)
        config_fail(arena, top, "expected lines of the form 'key: value', with a space after the colon");
    return top;
}

const Config *config_find(const Config *mapping, const char *key) {
    if (mapping && mapping->kind == CONFIG_MAPPING)
        EACH (index, mapping->children)
            if (!strcmp(mapping->children.items[index]->key, key))
                return mapping->children.items[index];
    return NULL;
}

void config_allow_keys(Arena *arena, const Config *mapping, const char *keys) {
    Names allowed = names_split(arena, keys, " ");
    EACH (index, mapping->children) {
        const Config *child = mapping->children.items[index];
        if (names_find(allowed, child->key) < 0)
            config_fail(arena, child, "unknown key '%s'%s", child->key,
                        suggestion(arena, child->key, allowed));
    }
}

const char *config_text(Arena *arena, const Config *node) {
    if (node->kind != CONFIG_TEXT)
        config_fail(arena, node, "%s must be text; quote it if it starts with a bracket or a brace",
                    node->key);
    return node->text;
}

bool config_flag(Arena *arena, const Config *node) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (int index = 0; index < COUNT(words); index++)
        if (!strcasecmp(config_text(arena, node), words[index]))
            return index % 2;
    config_fail(arena, node, "%s must be true or false, not '%s'", node->key, node->text);
}

Names config_names(Arena *arena, const Config *node) {
    Names names = {0};
    if (node->kind == CONFIG_MAPPING)
        config_fail(arena, node, "%s must be a list", node->key);
    if (node->kind == CONFIG_TEXT && node->text[0])
        PUSH(arena, names, node->text);
    EACH (index, node->children)
        PUSH(arena, names, config_text(arena, node->children.items[index]));
    return names;
}

const char *config_command(Arena *arena, const Config *node, const char *required, const char *optional) {
    Names used = template_names(arena, config_text(arena, node));
    Names allowed = names_split(arena, arena_format(arena, "%s %s", required, optional), " ");
    EACH (index, used)
        if (names_find(allowed, used.items[index]) < 0)
            config_fail(arena, node, "unknown placeholder {{%s}}%s", used.items[index],
                        suggestion(arena, used.items[index], allowed));
    Names needed = names_split(arena, required, " ");
    EACH (index, needed)
        if (names_find(used, needed.items[index]) < 0)
            config_fail(arena, node, "the %s command must use {{%s}}", node->key, needed.items[index]);
    return node->text;
}
