/* Help text, made from the command table. */
#include "cli/help.h"

#include <ctype.h>

enum { PAGE_WIDTH = 80, OPTION_COLUMN = 26, COMMAND_COLUMN = 13 };

const char help_purpose[] = "a matching decompiler, and the harness that measures it";
const char help_exit_status[] = "0 fine; 1 the answer is no (rows moved, a regression, not a match); "
                                "2 bad usage, bad input, or nothing was compared.";

/* Prints the label, then the text wrapped in a column that starts at the margin. */
static void print_entry(Arena *arena, FILE *out, const char *label, int margin, const char *text) {
    int column = *label ? fprintf(out, "  %s ", label) : 0;
    Names words = names_split(arena, text, " \n");
    EACH (index, words) {
        int width = (int)strlen(words.items[index]);
        if (index == 0 ? column >= margin && column > 0 : column + 1 + width > PAGE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%s", column <= margin ? margin - column : 1, "", words.items[index]);
    }
    fputc('\n', out);
}

const char *help_description(Arena *arena, const Command *command) {
    return arena_format(arena, "%c%s.%s%s", toupper((unsigned char)command->summary[0]), command->summary + 1,
                        command->details ? " " : "", command->details ? command->details : "");
}

const char *help_option_form(Arena *arena, const Option *option) {
    Text form = {.arena = arena};
    if (option->letter)
        text_format(&form, "-%c, ", option->letter);
    text_format(&form, "--%s", option->name);
    if (option->value)
        text_format(&form, " %s%s", option->value, option->repeats ? "..." : "");
    return form.chars;
}

void help_overview(Arena *arena, FILE *out) {
    fprintf(out, "liftbench: %s\n\nusage: liftbench COMMAND [ARGUMENT]...\n\n", help_purpose);
    for (int index = 0; command_at(index); index++)
        print_entry(arena, out, command_at(index)->name, COMMAND_COLUMN, command_at(index)->summary);
    fputs("\n'liftbench COMMAND --help' gives a command's options and an example.\n"
          "'liftbench --version' names the commit.\n\n",
          out);
    print_entry(arena, out, "", 0, arena_format(arena, "Exit status: %s", help_exit_status));
}

void help_describe(Arena *arena, const Command *command) {
    printf("usage: %s\n\n", command_usage(arena, command));
    print_entry(arena, stdout, "", 0, help_description(arena, command));
    if (command->options)
        puts("\nOptions:");
    EACH_OPTION (option, command)
        print_entry(arena, stdout, help_option_form(arena, option), OPTION_COLUMN, option->help);
    printf("\nExample:\n  %s\n", command->example);
}
