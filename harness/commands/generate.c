/* liftbench generate */
#include "generate/generate.h"
#include "cli/command.h"
#include "util/files.h"
#include "util/message.h"

enum { FUNCTIONS_A_FILE = 50, MOST_FUNCTIONS = 1000000 };

static void write_functions(const char *folder, uint32_t seed, uint32_t first, uint32_t end) {
    Arena *arena = lb_arena_new();
    Text text = {.arena = arena};
    text_add(&text, generated_preamble);
    for (uint32_t number = first; number < end; number++)
        text_format(&text, "\n%s", generate_function(arena, seed, number));
    const char *path =
        path_join(arena, folder, arena_format(arena, "seed%u_%05u.c", seed, first / FUNCTIONS_A_FILE));
    /* A smaller --count wrote the start of the same text. */
    if (path_exists(path) && !starts_with(text_string(&text), file_read(arena, path, SIZE_MAX).data))
        fail("%s exists with other text; remove it, or give another --out", path);
    file_write(path, text_string(&text), text.length);
    lb_arena_free(arena);
}

static int run_generate(const Arguments *arguments) {
    uint32_t seed = (uint32_t)option_number(arguments, "seed", 0, 0, INT32_MAX);
    uint32_t count = (uint32_t)option_number(arguments, "count", 0, 1, MOST_FUNCTIONS);
    const char *folder = option_text(arguments, "out", NULL);
    folder_make(folder);
    for (uint32_t first = 0; first < count; first += FUNCTIONS_A_FILE)
        write_functions(folder, seed, first, MIN(count, first + FUNCTIONS_A_FILE));
    note("wrote %u function%s to %s", count, plural(count), folder);
    return EXIT_FINE;
}

static const Option options[] = {
    {"seed", "N", "the same seed gives the same functions", .required = true},
    {"count", "N", "how many functions to write", .required = true},
    {"out", "DIR", "the corpus folder; its name is the project", .required = true},
    {0},
};

const Command generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "write a corpus of random C functions",
    .details = "They are free of undefined behaviour, so `run --verify` on them finds wrong C. Files are "
               "named by seed, and several seeds can share a folder.",
    .example = "liftbench generate --seed 1 --count 1000 --out generated",
    .options = options,
    .run = run_generate,
};
