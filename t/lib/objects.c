/* Objects for tests. */
#include "objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int with_new_arena(void **state) {
    *state = lb_arena_new();
    return 0;
}

int with_arena_freed(void **state) {
    lb_arena_free(*state);
    return 0;
}

Image build_image(Arena *arena, const char *command, const char *text) {
    char path[] = P_tmpdir "/liftbench-object-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    FILE *input = popen(arena_format(arena, "%s -o %s", command, path), "w"); // NOLINT(cert-env33-c)
    assert_non_null(input);
    fputs(text, input);
    int status = pclose(input);
    FILE *output = fopen(path, "rb");
    unlink(path);
    assert_int_equal(status, 0);
    assert_non_null(output);
    fseek(output, 0, SEEK_END);
    Image image = {.size = (size_t)ftell(output)};
    image.bytes = arena_alloc(arena, image.size);
    rewind(output);
    assert_int_equal(fread(image.bytes, 1, image.size, output), image.size);
    fclose(output);
    return image;
}

const LbObject *open_image(Arena *arena, Image image) {
    const char *error = "";
    const LbObject *object = lb_object_open(arena, image.bytes, image.size, &error);
    assert_string_equal(error, "");
    return object;
}

Image assemble_image(Arena *arena, const char *isa, const char *text) {
    static const char macros[] = ".macro local_func name\n.type \\name, %function\n\\name:\n.endm\n"
                                 ".macro func name\n.globl \\name\nlocal_func \\name\n.endm\n"
                                 ".macro object name\n.type \\name, %object\n\\name:\n.endm\n"
                                 ".macro end name\n.size \\name, .-\\name\n.endm\n";
    bool is_thumb = strcmp(isa, "thumb") == 0, is_mips = strcmp(isa, "mips") == 0;
    const char *command = is_thumb  ? "arm-none-eabi-as -W -mcpu=arm7tdmi -mthumb -mno-warn-deprecated"
                          : is_mips ? "mips-linux-gnu-as -W -march=mips2 -mabi=32 -EB -G0"
                                    : "powerpc-linux-gnu-as -W -mregnames";
    return build_image(arena, command,
                       arena_format(arena, "%s%s%s\n", macros, is_mips ? ".set noreorder\n" : "", text));
}

const LbObject *assemble_object(Arena *arena, const char *isa, const char *text) {
    return open_image(arena, assemble_image(arena, isa, text));
}

const LbFunction *load_named(Arena *arena, const LbObject *object, const char *name, const char *prefix) {
    const LbFunctionSymbol *symbols;
    size_t index = 0, count = lb_object_functions(object, &symbols);
    while (index < count && strcmp(symbols[index].name, name) != 0)
        index++;
    const char *error = "";
    const LbFunction *function = lb_function_load(arena, object, index, prefix, &error);
    assert_string_equal(error, "");
    return function;
}

uint32_t next_seeded(uint64_t *seed) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(*seed >> 33);
}

Image damaged_copy(Image image, uint64_t *seed) {
    Image copy = {.size = next_seeded(seed) % 16 ? image.size : 1 + next_seeded(seed) % image.size};
    copy.bytes = memcpy(malloc(copy.size), image.bytes, copy.size);
    for (uint32_t changes = 1 + next_seeded(seed) % 6; changes; changes--) {
        size_t at = next_seeded(seed) % copy.size;
        copy.bytes[at] =
            (uint8_t)(next_seeded(seed) % 2 ? next_seeded(seed) : copy.bytes[at] + next_seeded(seed) % 9 - 4);
    }
    return copy;
}
