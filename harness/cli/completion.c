/* The completion script for bash, made from the command table. Where it has no word to offer, bash
 * offers files. */
#include "cli/help.h"

static const char head[] =
    "# Completion for liftbench, printed by `liftbench help --completion`.\n"
    "_liftbench_names() {\n"
    "    local what\n"
    "    for what; do \"${COMP_WORDS[0]}\" list \"$what\" 2>/dev/null; done | cut -d' ' -f1\n"
    "}\n\n"
    "_liftbench() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
    "    case \"$COMP_CWORD ${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]} $word\" in\n";

static const char tail[] = "    esac\n"
                           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                           "}\n\n"
                           "complete -o default -F _liftbench liftbench\n";

static const char *values_offered(Arena *arena, const Option *option) {
    if (!strcmp(option->name, "target"))
        return "$(_liftbench_names targets)";
    if (!strcmp(option->name, "disable"))
        return "$(_liftbench_names passes gates variations behaviours)";
    return names_join(arena, value_choices(arena, option->value), " ");
}

static void print_command(Arena *arena, const Command *command) {
    Text options = {.arena = arena};
    EACH_OPTION (option, command) {
        text_format(&options, "--%s ", option->name);
        if (*values_offered(arena, option))
            printf("    *' %s --%s '*) words=\"%s\" ;;\n", command->name, option->name,
                   values_offered(arena, option));
    }
    printf("    *' %s '*' -'*) words='%s--help' ;;\n", command->name, text_string(&options));
    Names operands = value_choices(arena, command->operands);
    if (operands.count)
        printf("    '2 %s '*) words='%s' ;;\n", command->name, names_join(arena, operands, " "));
}

void help_completion(Arena *arena) {
    Names commands = {0};
    for (int index = 0; command_at(index); index++)
        PUSH(arena, commands, command_at(index)->name);
    printf("%s    '1 '*) words='%s --help --version' ;;\n", head, names_join(arena, commands, " "));
    EACH (index, commands)
        print_command(arena, command_at(index));
    fputs(tail, stdout);
}
