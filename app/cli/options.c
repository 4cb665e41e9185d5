#include "app/cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/flags.h"
#include "app/cli/launcher.h"
#include "base/text.h"

/* One block holds the setting's key, value and source, in that order. */
static bool add_setting(Options *o, const Flag *flag, const char *text, WispError *error) {
    const bool list = flag->type == FLAG_KEY_LIST;
    const char *key = flag->key ? flag->key : text;
    const size_t key_length = strcspn(key, "="), room = strlen(text) + 64;
    if (!flag->key && !key[key_length])
        return BAD_USAGE(error, "--set takes KEY=YAML, such as emitters.0.rate=2, not '%s'", text);
    char *block = error_calloc(error, 3, (int64_t)room);
    if (!block)
        return false;
    text_format(block, room, "%.*s", (int)key_length, key);
    text_format(block + room, room, list ? "[%s]" : "%s", flag->key ? text : key + key_length + 1);
    text_format(block + 2 * room, room, "%s %.200s", flag->name, text);
    o->settings[o->setting_count++] = (WispSetting){block, block + room, block + 2 * room};
    return true;
}

static bool is_among(const char *word, const char *words) {
    const size_t length = strcspn(words, "|");
    return (strlen(word) == length && strncmp(word, words, length) == 0) ||
           (words[length] && is_among(word, words + length + 1));
}

static bool read_count(const Flag *flag, const char *text, int *count, WispError *error) {
    double number;
    if (!text_to_number(text, &number) || number != floor(number) || number < flag->min ||
        number > flag->max)
        return BAD_USAGE(error, "%s takes a whole number from %d to %d, not '%s'", flag->name,
                         flag->min, flag->max, text);
    *count = (int)number;
    return true;
}

static bool read_fraction(const Flag *flag, const char *text, double *number, WispError *error) {
    return (text_to_number(text, number) && *number > 0 && *number < 1) ||
           BAD_USAGE(error, "%s takes a number above 0 and below 1, not '%s'", flag->name, text);
}

static bool read_amount(const Flag *flag, const char *text, double *number, WispError *error) {
    return (text_to_number(text, number) && *number >= 0) ||
           BAD_USAGE(error, "%s takes %s, not '%s'", flag->name,
                     flag->type == FLAG_SECONDS ? "a number of seconds" : "a number, 0 or more",
                     text);
}

static bool apply_flag(Options *o, const Flag *flag, const char *text, WispError *error) {
    void *member = (char *)o + flag->offset;
    if (flag->type == FLAG_SWITCH) {
        *(bool *)member = true;
        return !text || BAD_USAGE(error, "%s takes no value", flag->name);
    }
    if (!text || !*text)
        return BAD_USAGE(error, "%s needs a value: %s", flag->name, flag->value);
    if (flag->type == FLAG_COUNT)
        return read_count(flag, text, member, error);
    if (flag->type == FLAG_FRACTION)
        return read_fraction(flag, text, member, error);
    if (flag->type == FLAG_SECONDS || flag->type == FLAG_AMOUNT)
        return read_amount(flag, text, member, error);
    if (flag->type != FLAG_TEXT)
        return add_setting(o, flag, text, error);
    *(const char **)member = text;
    return !strchr(flag->value, '|') || is_among(text, flag->value) ||
           BAD_USAGE(error, "%s takes %s, not '%s'", flag->name, flag->value, text);
}

/* Where two flags have the same name, finds the one that the subcommand takes. */
static const Flag *find_flag(const Command *command, const char *word, Suggestion *guess) {
    const Flag *found = NULL;
    for (const Flag *flag = flags; flag->name; flag++) {
        const bool named =
            !strcmp(word, flag->name) || (flag->letter && !strcmp(word, flag->letter));
        if (named && (!found || command_takes(command, flag)))
            found = flag;
        if (command_takes(command, flag))
            suggestion_consider(guess, flag->name);
    }
    return found;
}

/* Reads the flag at argv[0], and returns how many words it took. */
static int read_flag(Options *o, char **argv, WispError *error) {
    char word[64];
    const size_t length = strcspn(argv[0], "=");
    text_format(word, sizeof word, "%.*s", (int)length, argv[0]);
    Suggestion guess = {.word = word};
    const Flag *flag = find_flag(o->command, word, &guess);
    if (!flag)
        BAD_USAGE(error, "unknown flag '%s'%s", word,
                  guess.nearest ? suggestion_hint(&guess).text : "; --help lists the flags");
    else if (!o->command && !command_takes(NULL, flag))
        BAD_USAGE(error, "%s goes after a command; 'wisp --help' lists them", word);
    else if (!command_takes(o->command, flag))
        BAD_USAGE(error, "'wisp %s' does not take %s", o->command->name, word);
    if (!flag)
        return 1;
    const bool apart =
        flag->type != FLAG_SWITCH && !argv[0][length] && argv[1] && strncmp(argv[1], "--", 2) != 0;
    const char *joined = argv[0][length] ? argv[0] + length + 1 : NULL;
    apply_flag(o, flag, apart ? argv[1] : joined, error);
    return 1 + apart;
}

static bool read_word(Options *o, const char *word, WispError *error) {
    if (o->command && o->argument_count == o->command->max)
        return BAD_USAGE(error, "'%s' is one word too many for 'wisp %s'", word, o->command->name);
    if (o->command) {
        o->arguments[o->argument_count++] = word;
        return true;
    }
    Suggestion guess = {.word = word};
    for (const Command *command = commands; command->name; command++) {
        if (strcmp(word, command->name) == 0)
            o->command = command;
        suggestion_consider(&guess, command->name);
    }
    return o->command ||
           BAD_USAGE(error, "unknown command '%s'%s", word,
                     guess.nearest ? suggestion_hint(&guess).text : "; 'wisp --help' lists them");
}

bool options_parse(Options *o, int argc, char **argv, WispError *error) {
    *o = (Options){.engine = "auto",
                   .device = -1,
                   .frame = NO_FRAME,
                   .from = -1,
                   .to = -1,
                   .compression = WISP_USUAL_COMPRESSION,
                   .checkpoint_seconds = -1,
                   .vdb_clip = -1,
                   .arguments = error_calloc(error, argc + 2, sizeof *o->arguments),
                   .settings = error_calloc(error, argc, sizeof *o->settings)};
    bool only_words = false;
    for (int n = 1; n < argc && o->arguments && o->settings; n++) {
        if (only_words || argv[n][0] != '-' || !argv[n][1])
            read_word(o, argv[n], error);
        else if (strcmp(argv[n], "--") == 0)
            only_words = true;
        else
            n += read_flag(o, argv + n, error) - 1;
    }
    if (o->help || o->version)
        return error->status == WISP_OK;
    if (!o->command)
        return BAD_USAGE(error, "no command was given; try 'wisp demo', or 'wisp --help'");
    if (o->argument_count < o->command->min)
        return BAD_USAGE(error, "usage: wisp %s %s [FLAGS]", o->command->name,
                         o->command->arguments);
    return error->status == WISP_OK;
}

void options_free(Options *o) {
    for (int n = 0; n < o->setting_count; n++)
        free((char *)o->settings[n].key);
    free(o->settings);
    free((void *)o->arguments);
}

WispEngineOptions options_engine(const Options *o, WispPrecision default_precision) {
    if (o->precision)
        default_precision = strcmp(o->precision, "f64") == 0 ? WISP_F64 : WISP_F32;
    return (WispEngineOptions){o->engine, o->device < 0 ? 0 : o->device, default_precision,
                               o->threads};
}

WispEngine *options_open(const Options *o, WispEngineOptions wanted, WispError *error) {
    WispEngine *engine = launcher_open_engine(&wanted, o->device >= 0, error);
    WispError reason = {0};
    if (!engine || !o->memory || strcmp(o->memory, "unified") != 0 ||
        wisp_engine_use_unified_memory(engine, &reason))
        return engine;
    error_set(error, reason.status, "--memory=unified, on engine %s: %s",
              wisp_engine_info(engine)->name, reason.message);
    wisp_engine_close(engine);
    return NULL;
}

WispEngine *options_open_engine(const Options *o, WispPrecision default_precision,
                                WispError *error) {
    return options_open(o, options_engine(o, default_precision), error);
}

enum { MAX_PIXELS = 16384 }; /* along a side */

bool options_pair(const char *text, int *width, int *height) {
    const size_t digits = strspn(text, "0123456789");
    const char *rest = text + digits + (text[digits] == 'x' || text[digits] == 'X');
    *width = *height = 0;
    if (rest > text + digits && digits <= 5 && strspn(rest, "0123456789") == strlen(rest) &&
        strlen(rest) <= 5) {
        *width = (int)strtol(text, NULL, 10);
        *height = (int)strtol(rest, NULL, 10);
    }
    return fmin(*width, *height) > 0 && fmax(*width, *height) <= MAX_PIXELS;
}

bool options_size(const char *text, int *width, int *height, WispError *error) {
    return options_pair(text, width, height) ||
           BAD_USAGE(error, "--size takes WxH, such as 1280x720, each from 1 to %d; not '%s'",
                     MAX_PIXELS, text);
}

bool options_sets_key(const Options *o, const char *key) {
    for (int n = 0; n < o->setting_count; n++)
        if (strcmp(o->settings[n].key, key) == 0)
            return true;
    return false;
}

WispVdbOptions options_vdb(const Options *o) {
    return (WispVdbOptions){o->vdb_fields, o->vdb_half, o->vdb_clip >= 0, o->vdb_clip,
                            o->up && *o->up == 'z'};
}
