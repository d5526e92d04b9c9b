/* The command table, and the reading of a command line against it. */
#include "cli/command.h"

#include "util/message.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/command_table.h"
#undef COMMAND
};

const Command *command_at(int index) {
    return index < COUNT(commands) ? commands[index] : NULL;
}

const char *command_usage(Arena *arena, const Command *command) {
    Text usage = {.arena = arena};
    text_format(&usage, "liftbench %s", command->name);
    if (*command->operands)
        text_format(&usage, " %s", command->operands);
    bool has_optional = false;
    EACH_OPTION (option, command) {
        if (option->required)
            text_format(&usage, " --%s %s", option->name, option->value);
        has_optional |= !option->required;
    }
    text_add(&usage, has_optional ? " [OPTION]..." : "");
    return usage.chars;
}

const Command *command_named(Arena *arena, const char *name) {
    Names known = {0};
    for (int index = 0; index < COUNT(commands); index++)
        PUSH(arena, known, commands[index]->name);
    return commands[names_require(arena, known, name, "unknown command")];
}

Names value_choices(Arena *arena, const char *value) {
    return value && islower((unsigned char)*value) ? names_split(arena, value, "|") : (Names){0};
}

static Names *values_of(const Arguments *arguments, const Option *option) {
    return &arguments->values[option - arguments->command->options];
}

static const Option *option_spelt(const Arguments *arguments, const char *spelling) {
    Arena *arena = arguments->arena;
    Names known = {0};
    EACH_OPTION (option, arguments->command) {
        PUSH(arena, known, arena_format(arena, "--%s", option->name));
        if (!strcmp(LAST(known), spelling) || spelling[1] == option->letter)
            return option;
    }
    PUSH(arena, known, "--help");
    fail("%s: unknown option '%s'%s", arguments->command->name, spelling, suggestion(arena, spelling, known));
}

static void check_choice(const Arguments *arguments, const char *what, const char *allowed,
                         const char *value) {
    Names choices = value_choices(arguments->arena, allowed);
    if (choices.count && names_find(choices, value) < 0)
        fail("%s: %s must be one of %s, not '%s'", arguments->command->name, what,
             names_join(arguments->arena, choices, ", "), value);
}

static void add_value(Arguments *arguments, const Option *option, const char *value) {
    Names *values = values_of(arguments, option);
    if (option->value && !option->repeats && values->count && strcmp(values->items[0], value) != 0)
        fail("%s: --%s is given twice, as '%s' and as '%s'", arguments->command->name, option->name,
             values->items[0], value);
    check_choice(arguments, arena_format(arguments->arena, "--%s", option->name), option->value, value);
    PUSH(arguments->arena, *values, value);
}

/* Returns whether the next word was taken as the value. */
static bool parse_option(Arguments *arguments, const char *word, const char *next) {
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const char *spelling = arena_format(arguments->arena, "%.*s", (int)length, word);
    const char *attached = word[length] ? word + length + is_long : NULL;
    const Option *option = option_spelt(arguments, spelling);
    if (!option->value && attached)
        fail("%s: %s takes no value", arguments->command->name, spelling);
    if (option->value && !attached && !next)
        fail("%s: %s needs a value: %s", arguments->command->name, spelling, option->value);
    bool takes_next = option->value && !attached;
    add_value(arguments, option, takes_next ? next : attached ? attached : "");
    return takes_next;
}

static void check_operands(const Arguments *arguments) {
    const Command *command = arguments->command;
    Names slots = names_split(arguments->arena, command->operands, " ");
    Names given = arguments->operands;
    const char *usage = command_usage(arguments->arena, command);
    EACH (index, slots) {
        if (index < given.count)
            check_choice(arguments, "the operand", slots.items[index], given.items[index]);
        else if (slots.items[index][0] != '[')
            fail("%s: %s is missing\nusage: %s", command->name, slots.items[index], usage);
    }
    if (given.items && given.count > slots.count && !strstr(command->operands, "..."))
        fail("%s: unexpected argument '%s'\nusage: %s", command->name, given.items[slots.count], usage);
}

static void check_required(const Arguments *arguments) {
    EACH_OPTION (option, arguments->command)
        if (option->required && !values_of(arguments, option)->count)
            fail("%s: --%s %s is missing\nusage: %s", arguments->command->name, option->name, option->value,
                 command_usage(arguments->arena, arguments->command));
}

Arguments arguments_parse(Arena *arena, const Command *command, int count, char **words) {
    int option_count = 0;
    EACH_OPTION (option, command)
        option_count++;
    Arguments arguments = {.arena = arena, .command = command};
    arguments.values = NEW_ARRAY(arena, Names, option_count);
    bool options_ended = false;
    for (int index = 0; index < count && !arguments.asks_help; index++) {
        const char *word = words[index];
        if (options_ended || word[0] != '-' || !word[1])
            PUSH(arena, arguments.operands, word);
        else if (!strcmp(word, "--"))
            options_ended = true;
        else if (!strcmp(word, "--help") || !strcmp(word, "-h"))
            arguments.asks_help = true;
        else if (parse_option(&arguments, word, index + 1 < count ? words[index + 1] : NULL))
            index++;
    }
    if (!arguments.asks_help) {
        check_operands(&arguments);
        check_required(&arguments);
    }
    return arguments;
}

static const Option *option_declared(const Arguments *arguments, const char *name) {
    EACH_OPTION (option, arguments->command)
        if (!strcmp(option->name, name))
            return option;
    note("bug: %s does not declare --%s", arguments->command->name, name);
    abort();
}

Names option_values(const Arguments *arguments, const char *name) {
    return *values_of(arguments, option_declared(arguments, name));
}

bool option_given(const Arguments *arguments, const char *name) {
    return option_values(arguments, name).count > 0;
}

const char *option_text(const Arguments *arguments, const char *name, const char *fallback) {
    Names values = option_values(arguments, name);
    return values.count ? values.items[0] : fallback;
}

long option_number(const Arguments *arguments, const char *name, long fallback, long least, long most) {
    const char *text = option_text(arguments, name, NULL);
    if (!text)
        return fallback;
    char *end = NULL;
    errno = 0;
    long number = strtol(text, &end, 10);
    if (end == text || *end || errno || number < least || number > most)
        fail("%s: --%s must be a whole number from %ld to %ld, not '%s'", arguments->command->name, name,
             least, most, text);
    return number;
}

int option_choice(const Arguments *arguments, const char *name, int fallback) {
    const char *text = option_text(arguments, name, NULL);
    Names choices = value_choices(arguments->arena, option_declared(arguments, name)->value);
    return text ? names_find(choices, text) : fallback;
}

void options_refuse_together(const Arguments *arguments, const char *one, const char *other) {
    if (option_given(arguments, one) && option_given(arguments, other))
        fail("--%s and --%s cannot be given together", one, other);
}
