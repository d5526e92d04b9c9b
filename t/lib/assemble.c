#include "assemble.h"

#include "object/function.h"

FILE *run_on_bytes(Arena *arena, const char *command, const void *bytes, size_t size) {
    FILE *file = tmpfile();
    fwrite(bytes, 1, size, file);
    fflush(file);
    /* NOLINTNEXTLINE(cert-env33-c): the tests write these commands themselves */
    FILE *output = popen(arena_format(arena, "%s /dev/fd/%d", command, fileno(file)), "r");
    fclose(file);
    return output;
}

static Text compile(Arena *arena, const char *flags, const char *source) {
    const char *command =
        arena_format(arena,
                     "run() { object=$(mktemp); arm-linux-gnueabi-gcc -mthumb -mcpu=arm7tdmi %s -c - "
                     "-o \"$object\" < \"$1\" && cat \"$object\"; rm -f \"$object\"; }; run",
                     flags);
    FILE *output = run_on_bytes(arena, command, source, strlen(source));
    Text object = {.arena = arena};
    char bytes[4096];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, output));)
        text_append(&object, bytes, size);
    pclose(output);
    return object;
}

const LbFunction *assemble_thumb(Arena *arena, const char *body) {
    const char *error,
        *source = arena_format(
            arena, ".syntax unified\n.thumb\n.align 2\n.global f\n.thumb_func\nf:\n%s\n.size f, . - f\n",
            body);
    Text bytes = compile(arena, "-x assembler", source);
    const LbObject *object = lb_object_open(arena, bytes.chars, bytes.length, &error);
    return object ? lb_function_load(arena, object, 0, NULL, &error) : NULL;
}

const LbMap *map_of_source(Arena *arena, const char *source) {
    const char *error;
    LbMap *map = lb_map_new(arena);
    Text bytes = compile(arena, "-g -x c", source);
    return lb_map_read_dwarf(map, bytes.chars, bytes.length, &error) ? map : NULL;
}

const LbMap *map_of_context(Arena *arena, const char *source) {
    static const char command[] = "run() { \"${LIFTBENCH:-build/liftbench}-frontend\" \"$1\" /dev/stdout "
                                  "--target=arm-none-eabi; }; run";
    FILE *output = run_on_bytes(arena, command, source, strlen(source));
    Text index = {.arena = arena};
    for (char line[BUFSIZ]; fgets(line, sizeof line, output) && *line != '\n';)
        text_add(&index, line);
    pclose(output);
    return index.length ? lb_map_of_context(arena, index.chars, index.length, &(LbFunction){.c_name = "f"})
                        : NULL;
}
