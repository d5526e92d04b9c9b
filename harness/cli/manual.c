/* The manual page, made from the command table. */
#include "cli/help.h"
#include "util/build_info.h"

static const char *roff(Arena *arena, const char *plain) {
    const char *text = replace_plain(arena, plain, "\\", "\\e");
    return replace_plain(arena, replace_plain(arena, text, "-", "\\-"), "'", "\\(aq");
}

/* A line of text starts with \& so that it is never taken for a request. */
static void print_command(Arena *arena, const Command *command) {
    printf(".SS %s\n\\fB%s\\fR\n.PP\n\\&%s\n", command->name, roff(arena, command_usage(arena, command)),
           roff(arena, help_description(arena, command)));
    EACH_OPTION (option, command)
        printf(".TP\n\\fB%s\\fR\n\\&%s\n", roff(arena, help_option_form(arena, option)),
               roff(arena, option->help));
    printf(".PP\nExample:\n.IP\n\\&%s\n", roff(arena, command->example));
}

void help_manual(Arena *arena) {
    printf(".TH LIFTBENCH 1 \"\" \"liftbench %s\" \"User Commands\"\n.nh\n.ad l\n", PROGRAM_VERSION);
    printf(".SH NAME\nliftbench \\- %s\n", help_purpose);
    puts(".SH SYNOPSIS\n\\fBliftbench\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR]...\n.SH COMMANDS");
    for (int index = 0; command_at(index); index++)
        print_command(arena, command_at(index));
    printf(".SH EXIT STATUS\n%s\n", roff(arena, help_exit_status));
    puts(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set, nothing is coloured.");
}
