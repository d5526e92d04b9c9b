/* Prints the primary C of each function of the ELF object on standard input. */
#include <liftbench.h>
#include <stdio.h>

static void print_function(LbArena *arena, const LbObject *object, size_t index, const char *name) {
    const char *reason = NULL;
    LbRequest request = {.function = lb_function_load(arena, object, index, NULL, &reason), .budget = 1};
    LbSearch *search = request.function ? lb_search_start(&request) : NULL;
    if (search && lb_search_status(search, &reason) == LB_LIFTED)
        puts(lb_search_winner(search)->text);
    else
        printf("/* %s: %s */\n", name, reason);
    if (search)
        lb_search_free(search);
}

int main(void) {
    static char bytes[1 << 24];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    LbArena *arena = lb_arena_new();
    const char *error = "the input is 16 MB or more";
    const LbObject *object = size < sizeof bytes ? lb_object_open(arena, bytes, size, &error) : NULL;
    if (object) {
        const LbFunctionSymbol *functions;
        size_t count = lb_object_functions(object, &functions);
        for (size_t index = 0; index < count; index++)
            print_function(arena, object, index, functions[index].name);
    } else {
        fprintf(stderr, "print_c: %s\n", error);
    }
    lb_arena_free(arena);
    return object ? 0 : 2;
}
