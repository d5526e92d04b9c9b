/* Commands and their options as data. Parsing, help, the manual page and completion all read it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "util/names.h"

/* The value's name says what is accepted: N is a whole number, lower-case words joined by bars are
 * the only choices, and other capitals are free text. An option with no value is a flag. */
typedef struct {
    const char *name; /* without the dashes */
    const char *value;
    const char *help;
    char letter;  /* the short form, if any */
    bool repeats; /* every value is kept; otherwise a second value is an error */
    bool required;
} Option;

typedef struct Arguments Arguments;

typedef struct {
    const char *name;
    const char *operands;  /* such as "NAME PATH..." or "RUN [ROW]"; also fixes how many there are */
    const char *summary;   /* a phrase, for the list of commands */
    const char *details;   /* optional sentences */
    const char *example;   /* one command line */
    const Option *options; /* ends with {0}; may be NULL */
    int (*run)(const Arguments *arguments);
} Command;

struct Arguments {
    Arena *arena; /* lasts as long as the program */
    const Command *command;
    Names operands;
    Names *values; /* one list for each of the command's options */
    bool asks_help;
};

#define EACH_OPTION(option, command)                                                                         \
    for (const Option *option = (command)->options; (option) && (option)->name; (option)++)

#define COMMAND(name) extern const Command name##_command;
#include "cli/command_table.h"
#undef COMMAND

const Command *command_at(int index); /* NULL past the last */
const char *command_usage(Arena *arena, const Command *command);
const Command *command_named(Arena *arena, const char *name);

/* Fails on bad usage. */
Arguments arguments_parse(Arena *arena, const Command *command, int count, char **words);
/* The words that a value's name allows; none for free text. */
Names value_choices(Arena *arena, const char *value);

bool option_given(const Arguments *arguments, const char *name);
const char *option_text(const Arguments *arguments, const char *name, const char *fallback);
Names option_values(const Arguments *arguments, const char *name);
/* Fails on a value outside least..most. */
long option_number(const Arguments *arguments, const char *name, long fallback, long least, long most);
void options_refuse_together(const Arguments *arguments, const char *one, const char *other);
/* The position of the value among the option's choices. */
int option_choice(const Arguments *arguments, const char *name, int fallback);

#endif
