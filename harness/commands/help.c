/* liftbench help */
#include "cli/help.h"
#include "cli/command.h"
#include "util/message.h"

static int run_help(const Arguments *arguments) {
    if (option_given(arguments, "manual"))
        help_manual(arguments->arena);
    else if (option_given(arguments, "completion"))
        help_completion(arguments->arena);
    else if (arguments->operands.count)
        help_describe(arguments->arena, command_named(arguments->arena, arguments->operands.items[0]));
    else
        help_overview(arguments->arena, stdout);
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "manual", .help = "print the manual page, in roff"},
    {.name = "completion", .help = "print the completion script for bash"},
    {0},
};

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "describe the program or one command",
    .example = "liftbench help diff",
    .options = options,
    .run = run_help,
};
