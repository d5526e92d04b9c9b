/* Each option becomes a declaration, after a line marker that makes an error name the option. */
#include "cli/assumptions.h"

#include "base/context_index.h"
#include "util/message.h"
#include "util/pattern.h"

/* Without a context, these are the names that the user has seen in liftbench's output. */
static const char usual_scalars[] =
    "typedef unsigned char u8; typedef signed char s8; typedef unsigned short u16; typedef short s16;"
    "typedef unsigned u32; typedef int s32; typedef unsigned long long u64; typedef long long s64;"
    "typedef float f32; typedef double f64;\n";

static const char *name_in(Arena *arena, const char *written) {
    Names words = names_split(arena, arena_format(arena, "%.*s", (int)strcspn(written, "="), written), " \t");
    const char *sign = strchr(written, '=');
    if (!sign || !sign[1 + strspn(sign + 1, " \t")] || words.count != 1 ||
        !text_matches(words.items[0], "^[A-Za-z_$][\\w$]*$"))
        fail("--type takes NAME=TYPE, such as 'data=Sprite *', not '%s'", written);
    return words.items[0];
}

static const char *on_one_line(Arena *arena, const char *text) {
    return names_join(arena, names_split(arena, text, "\r\n"), " ");
}

const char *assumptions_read(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    Names prototypes = option_values(arguments, "proto"), types = option_values(arguments, "type");
    if (!prototypes.count && !types.count)
        return NULL;
    Text text = {.arena = arena};
    text_format(&text, "%stypedef int " HINT_PREFIX ";\n",
                option_given(arguments, "context") ? "" : usual_scalars);
    EACH (index, prototypes)
        text_format(&text, "# %d \"--proto\"\n%s;\n", index + 1, on_one_line(arena, prototypes.items[index]));
    EACH (index, types) {
        const char *name = name_in(arena, types.items[index]);
        const char *type = on_one_line(arena, strchr(types.items[index], '=') + 1);
        /* A name cannot simply follow `u8[4]`. libclang forgets typedefs inside __typeof__, so it is kept for
         * that. */
        type = strpbrk(type, "([") ? arena_format(arena, "__typeof__(%s)", type) : type;
        text_format(&text, "# %d \"--type\"\ntypedef %s " HINT_PREFIX "%s;\n", index + 1, type, name);
    }
    return text_string(&text);
}

void assumptions_check_used(const Arguments *arguments, const char *source) {
    Names types = option_values(arguments, "type");
    for (int index = 0; source && index < types.count; index++) {
        const char *name = name_in(arguments->arena, types.items[index]);
        if (!text_matches(source, arena_format(arguments->arena, "\\b\\Q%s\\E\\b", name)))
            warn_user("--type: the function has no '%s'; `--mode lift` without --type shows the names", name);
    }
}
