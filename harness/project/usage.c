/* A name is picked if no other with its value could be meant, and it is no one file's habit. It may be one
 * that the slot has not had yet, if it is of a *family* there: after SONG_TITLE, SONG_BOSS and SONG_CAVE, any
 * SONG_ name could be meant. */
#include "project/usage.h"

enum { NAMED_ONE_IN = 4, USUAL_ONE_IN = 3, LEAST_FAMILY = 3, MOST_BITS = 4, WORD_BITS = 32 };

typedef struct {
    const char *name;
    int files, last_file; /* that write it */
} Use;

typedef struct {
    int named, unnamed;
} Votes;

typedef struct {
    VEC(Use) uses;
    Votes votes;
    HashTable files; /* from a path to its own Votes */
} Slot;

struct Usage {
    DeclaredTypes types;
    HashTable slots;
};

static Use *use_of(const Slot *slot, const char *name) {
    EACH (index, slot->uses)
        if (!strcmp(slot->uses.items[index].name, name))
            return &slot->uses.items[index];
    return NULL;
}

/* Many a project writes 0 for "none of them", so that says nothing against the names. */
static void vote(Votes *votes, const Operand *operand) {
    votes->named += operand->names.count > 0;
    votes->unnamed += !operand->names.count && !(operand->is_number && !operand->value);
}

static void count_operand(const Tree *tree, Usage *usage, const Operand *operand, int file) {
    Arena *arena = tree->arena;
    void **known = hash_slot(arena, &usage->slots, operand->slot, strlen(operand->slot));
    Slot *slot = *known = *known ? *known : NEW(arena, Slot);
    void **own = hash_slot(arena, &slot->files, tree->files.items[file], strlen(tree->files.items[file]));
    vote(*own = *own ? *own : NEW(arena, Votes), operand);
    vote(&slot->votes, operand);
    EACH (index, operand->names) {
        Use *use = use_of(slot, operand->names.items[index]);
        if (!use)
            PUSH(arena, slot->uses, (Use){arena_string(arena, operand->names.items[index]), 1, file});
        else if (use->last_file != file)
            *use = (Use){use->name, use->files + 1, file};
    }
}

const Usage *usage_read(const Tree *tree) {
    Usage *usage = NEW(tree->arena, Usage);
    usage->types.arena = tree->arena;
    EACH (index, tree->files)
        if (ends_with(tree->files.items[index], ".h") && !is_tools_file(tree->files.items[index]))
            slots_read_types(&usage->types, tree_text(tree, tree->files.items[index]));
    Arena *work = lb_arena_new();
    EACH (file, tree->files) {
        const char *path = tree->files.items[file];
        const char *text = is_c_file(path) && !is_tools_file(path) ? tree_text(tree, path) : "";
        bool has_code = text_matches(text, "\\)\\s*\\{");
        Operands operands = has_code ? slots_find(work, &usage->types, text) : (Operands){0};
        EACH (index, operands)
            count_operand(tree, usage, &operands.items[index], file);
        arena_reset(work);
    }
    lb_arena_free(work);
    return usage;
}

static const Slot *slot_of(const Usage *usage, const Operand *operand) {
    return hash_find(&usage->slots, operand->slot, strlen(operand->slot));
}

/* A file that only ever writes numbers there may mean something else by them. */
static bool takes_names(const Slot *slot, const char *file) {
    const Votes *own = hash_find(&slot->files, file, strlen(file));
    return slot->uses.count > 1 &&
           slot->votes.named * NAMED_ONE_IN > slot->votes.named + slot->votes.unnamed &&
           !(own && own->unnamed && !own->named);
}

Operands usage_numbers(Arena *arena, const Usage *usage, const char *file, const char *text, size_t start) {
    Operands all = slots_find(arena, &usage->types, text), numbers = {0};
    EACH (index, all) {
        const Operand *operand = &all.items[index];
        const Slot *slot =
            operand->is_number && operand->span.start >= start ? slot_of(usage, operand) : NULL;
        if (slot && takes_names(slot, file))
            PUSH(arena, numbers, *operand);
    }
    return numbers;
}

Names usage_names(Arena *arena, const Usage *usage, const Operand *number) {
    const Slot *slot = slot_of(usage, number);
    Names names = {0};
    EACH (index, slot->uses)
        PUSH(arena, names, slot->uses.items[index].name);
    return names;
}

/* ---- Choosing ---- */

typedef enum { IN_NO_FILE, IN_ONE_FILE, IN_MANY_FILES } Spread;

typedef struct {
    Spread spread;
    int file;
} Writers;

static void add_writers(Writers *writers, const Use *use) {
    bool is_only = use->files == 1 && (writers->spread == IN_NO_FILE || writers->file == use->last_file);
    *writers = (Writers){MAX(writers->spread, is_only ? IN_ONE_FILE : IN_MANY_FILES), use->last_file};
}

/* A family is a start after which the slot's names part. So ACTOR_ is none if all go on with STATE_. */
static Spread spread_of_family(Arena *arena, const Slot *slot, const char *name) {
    Spread spread = IN_NO_FILE;
    for (const char *end = strchr(name, '_'); end; end = strchr(end + 1, '_')) {
        size_t length = (size_t)(end + 1 - name);
        Names next_words = {0};
        Writers writers = {0};
        EACH (index, slot->uses) {
            const Use *use = &slot->uses.items[index];
            if (strncmp(use->name, name, length) != 0)
                continue;
            const char *rest = use->name + length;
            names_intern(arena, &next_words, arena_slice(arena, rest, rest + strcspn(rest, "_")));
            add_writers(&writers, use);
        }
        spread = next_words.count >= LEAST_FAMILY ? writers.spread : spread;
    }
    return spread;
}

/* Whether files have names of their own for it, as each enemy may for its states. */
static bool has_private_meanings(const Slot *slot, Constants constants) {
    Writers writers = {0};
    EACH (index, slot->uses) {
        bool is_shared = false;
        for (int at = 0; !is_shared && at < constants.count; at++)
            is_shared = !strcmp(constants.items[at].name, slot->uses.items[index].name);
        if (!is_shared)
            add_writers(&writers, &slot->uses.items[index]);
    }
    return writers.spread == IN_MANY_FILES;
}

static bool is_established(const Slot *slot, const Use *use, Spread family, Constants constants) {
    int files = use ? use->files : 0;
    if (has_private_meanings(slot, constants) || slot->votes.unnamed > slot->votes.named)
        return files > 1 && (size_t)files * USUAL_ONE_IN >= slot->files.count;
    return files > 1 || family == IN_MANY_FILES;
}

/* A name that the slot has had goes before its family. Zero takes no other. */
static const char *only_name(Arena *arena, const Slot *slot, unsigned long long value, Constants constants) {
    for (int takes_kin = 0; takes_kin <= (value != 0); takes_kin++) {
        const char *found = NULL;
        int count = 0;
        EACH (index, constants) {
            const char *name = constants.items[index].name;
            if ((uint32_t)constants.items[index].value != value)
                continue;
            const Use *use = use_of(slot, name);
            Spread family = use || takes_kin ? spread_of_family(arena, slot, name) : IN_NO_FILE;
            if (use || family != IN_NO_FILE)
                found = !count++ && is_established(slot, use, family, constants) ? name : NULL;
        }
        if (count)
            return found;
    }
    return NULL;
}

Names usage_choose(Arena *arena, const Usage *usage, const Operand *number, Constants constants) {
    const Slot *slot = slot_of(usage, number);
    Names names = {0};
    const char *whole = only_name(arena, slot, number->value, constants);
    if (whole)
        PUSH(arena, names, whole);
    if (whole || !number->is_mask || number->value >> WORD_BITS ||
        __builtin_popcountll(number->value) > MOST_BITS)
        return names;
    for (unsigned long long rest = number->value; rest; rest &= rest - 1) {
        const char *bit = only_name(arena, slot, rest & -rest, constants);
        if (!bit)
            return (Names){0};
        PUSH(arena, names, bit);
    }
    return names;
}
