/* The tables of subcommands and flags, for the parser and the help. Each ends in a NULL name. */
#ifndef WISP_APP_CLI_FLAGS_H
#define WISP_APP_CLI_FLAGS_H

#include "app/cli/options.h"

typedef enum {
    FLAG_SWITCH,   /* bool */
    FLAG_TEXT,     /* const char *; one of `value`'s words if that has a | */
    FLAG_COUNT,    /* int, from `min` to `max` */
    FLAG_FRACTION, /* double, between 0 and 1 */
    FLAG_SECONDS,  /* double, 0 or more */
    FLAG_AMOUNT,   /* the same, of anything else */
    FLAG_KEY,      /* the value of the scene's `key` */
    FLAG_KEY_LIST, /* the same, as a list with commas */
    FLAG_SET,      /* KEY=YAML */
} FlagType;

typedef struct {
    const char *name, *letter, *value, *help;
    FlagType type;
    int group; /* 0 if every subcommand takes it */
    size_t offset;
    const char *key;
    int min, max;
} Flag;

extern const Command commands[];
extern const Flag flags[];

static inline bool command_takes(const Command *command, const Flag *flag) {
    return flag->group == 0 || (command && (command->flags & flag->group));
}

#endif
