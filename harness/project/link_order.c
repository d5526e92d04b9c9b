/* Every source of the order is a list of objects, which are traced back to their sources by path. */
#include "project/link_order.h"

#include "util/files.h"

/* `src/a.o(.text)` in a linker script, ` .text 0x8000 0x40 src/a.o` in a link map, and an N64 spec's
 * `include "src/a.o"`. A member of an archive has no source here, but it does part its neighbours. */
static const char listed_object[] = "(?m)[^\\s(){};\"]+\\.o(?=\\s*\\(\\s*\\.text)"
                                    "|^ \\.text\\s+0x\\w+\\s+0x0*[1-9a-f]\\w*\\s+\\K\\S+"
                                    "|^\\s*include\\s+\"\\K[^\"]+\\.o(?=\")";

static void add_order(LinkOrder *order, Names objects) {
    if (objects.count > 1)
        PUSH(order->tree->arena, order->orders, objects);
}

static void read_files(LinkOrder *order, const char *pattern) {
    const Tree *tree = order->tree;
    EACH (index, tree->files) {
        if (!text_matches(tree->files.items[index], pattern))
            continue;
        const char *text =
            text_replace(tree->arena, tree_text(tree, tree->files.items[index]), "(?s)/\\*.*?\\*/", "");
        add_order(order, text_find_all(tree->arena, text, listed_object));
    }
}

LinkOrder link_order_read(const Tree *tree, Recipes recipes) {
    LinkOrder order = {.tree = tree, .recipes = recipes};
    read_files(&order, "(?i)^([^/]+/){0,2}([^/]+\\.(lds?|lcf|x)|(ld|link)[^/]*\\.txt|spec)$");
    read_files(&order, "^([^/]+/){0,2}[^/]+\\.map$");
    return order;
}

void link_order_add_log(LinkOrder *order, const char *log) {
    const Tree *tree = order->tree;
    Commands commands = shell_split(tree->arena, log);
    EACH (position, commands) {
        Names words = commands.items[position], objects = {0};
        EACH (index, words)
            if (ends_with(words.items[index], ".o") && strcmp(words.items[MAX(index - 1, 0)], "-o") != 0)
                PUSH(tree->arena, objects, words.items[index]);
        if (names_find(words, "-o") >= 0)
            add_order(order, objects);
    }
}

static const char *source_at(const LinkOrder *order, Names objects, int index) {
    if (index < 0 || index >= objects.count || strpbrk(objects.items[index], ":("))
        return NULL;
    const char *object = objects.items[index], *tail = arena_format(order->tree->arena, "/%s", object);
    EACH (position, order->recipes) {
        const Recipe *recipe = &order->recipes.items[position];
        if (!strcmp(recipe->object, object) || (strchr(object, '/') && ends_with(recipe->object, tail)))
            return recipe->source;
    }
    return tree_source_of(order->tree, object, NULL);
}

Neighbours link_order_neighbours(const LinkOrder *order, const char *source) {
    Arena *arena = order->tree->arena;
    const char *stem = path_without_extension(arena, path_name(arena, source));
    EACH (position, order->orders) {
        Names objects = order->orders.items[position];
        EACH (index, objects) {
            const char *found = strstr(objects.items[index], stem) ? source_at(order, objects, index) : NULL;
            if (found && !strcmp(found, source))
                return (Neighbours){true, source_at(order, objects, index - 1),
                                    source_at(order, objects, index + 1)};
        }
    }
    return (Neighbours){0};
}
