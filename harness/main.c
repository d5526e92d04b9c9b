/* The program: picks a command and hands it its parsed arguments. */
#include "cli/command.h"
#include "cli/help.h"
#include "util/build_info.h"
#include "util/message.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>

enum { KEPT_MEMORY = 32 << 20 };

static int dispatch(Arena *arena, int count, char **words) {
    if (count == 0) {
        help_overview(arena, stderr);
        return EXIT_TROUBLE;
    }
    if (!strcmp(words[0], "--version")) {
        printf("liftbench %s (commit %s%s)\n", PROGRAM_VERSION, build_commit(),
               build_is_dirty() ? ", modified" : "");
        return EXIT_FINE;
    }
    bool asks_help = !strcmp(words[0], "--help") || !strcmp(words[0], "-h");
    const Command *command = command_named(arena, asks_help ? "help" : words[0]);
    Arguments arguments = arguments_parse(arena, command, count - 1, words + 1);
    if (!arguments.asks_help)
        return command->run(&arguments);
    help_describe(arena, command);
    return EXIT_FINE;
}

int main(int argc, char **argv) {
    /* Each candidate frees an arena. Memory that went back to the kernel would fault in again for the next.
     */
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY);
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    Arena *arena = lb_arena_new();
    int status = dispatch(arena, argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write to standard output: %s", strerror(errno));
    lb_arena_free(arena);
    return status;
}
