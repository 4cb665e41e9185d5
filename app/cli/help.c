/* Prints --help from the tables of commands and flags. */
#include <stdio.h>
#include <string.h>

#include "app/cli/flags.h"
#include "base/text.h"

static void print_entry(const char *letter, const char *name, const char *value, const char *help) {
    char usage[64];
    text_format(usage, sizeof usage, "%s%s%s %s", letter ? letter : "", letter ? ", " : "", name,
                value ? value : "");
    const bool apart = strlen(usage) > 22;
    printf("  %-22s%s%s\n", usage, apart ? "\n                         " : " ", help);
}

void options_print_help(const Options *options) {
    const Command *chosen = options->command;
    if (chosen) {
        printf("usage: wisp %s %s%s[FLAGS]\n\n%s\n", chosen->name, chosen->arguments,
               *chosen->arguments ? " " : "", chosen->help);
    } else {
        puts("usage: wisp COMMAND [FLAGS]\n\ncommands:");
        for (const Command *command = commands; command->name; command++)
            print_entry(NULL, command->name, command->arguments, command->help);
    }
    puts("\nflags:");
    for (const Flag *flag = flags; flag->name; flag++)
        if (command_takes(chosen, flag))
            print_entry(flag->letter, flag->name, flag->value, flag->help);
    if (!chosen)
        puts("\n'wisp COMMAND --help' has the command's own flags. To start, try 'wisp demo'.");
}
