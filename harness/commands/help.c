/* liftbench help */
#include "cli/help.h"
#include "cli/command.h"
#include "util/message.h"

static int run_help(const Arguments *arguments) {
    if (arguments->operands.count)
        help_describe(arguments->arena, command_named(arguments->arena, arguments->operands.items[0]));
    else
        help_overview(arguments->arena, stdout);
    return EXIT_FINE;
}

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "describe the program or one command",
    .example = "liftbench help diff",
    .run = run_help,
};
