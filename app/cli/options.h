/* The command line: its subcommands and flags, each described once in a table. */
#ifndef WISP_APP_CLI_OPTIONS_H
#define WISP_APP_CLI_OPTIONS_H

#include "app/api/wisp.h"

/* The groups of flags that a subcommand takes, beside the common ones, and whether it can be
 * started on several ranks. */
enum {
    TAKES_SCENE_FLAGS = 1,
    TAKES_RUN_FLAGS = 2,
    TAKES_POWER_FLAGS = 4,
    TAKES_SOLVE_FLAGS = 8,
    TAKES_VIEW_FLAGS = 16,
    TAKES_RENDER_FLAGS = 32,
    TAKES_BENCH_FLAGS = 64,
    RUNS_ON_RANKS = 128,
    TAKES_PLOT_FLAGS = 256,
    TAKES_CONVERT_FLAGS = 512
};

enum { NO_FRAME = -2 }; /* since −1 is the last */

typedef struct Options Options;

typedef struct {
    const char *name;
    const char *arguments; /* as the help shows them */
    int min, max;          /* the number of arguments */
    int flags;
    const char *help;
    void (*run)(const Options *options, WispError *error);
} Command;

struct Options {
    const Command *command;
    const char **arguments; /* ends with NULL */
    int argument_count;
    const char *engine, *memory, *precision, *output, *size, *flipbook, *parts;
    const char *vdb, *vdb_fields, *up;
    const char *method, *preconditioner, *shift, *which, *mass;
    int device; /* −1 unless one is named */
    int threads;
    int frame, every, compression;
    int from, to; /* −1 unless given */
    int random, iterations, max_iterations, count, seed, megabytes;
    double tolerance, checkpoint_seconds, vdb_clip; /* the last two are −1 unless given */
    bool overwrite, json, quiet, help, version, view, resume, list, alpha, loop, vdb_half;
    WispSetting *settings; /* changes to the scene, in order */
    int setting_count;
};

/* Keeps parsing after an error, so that --json takes effect wherever it stands. Call options_free
 * even if this fails. */
bool options_parse(Options *options, int argc, char **argv, WispError *error);
void options_free(Options *options);

/* Prints the help of the chosen subcommand, or else of the program. */
void options_print_help(const Options *options);

/* The engine that the flags ask for, in `default_precision` unless they name another. */
WispEngineOptions options_engine(const Options *options, WispPrecision default_precision);

/* Opens that engine, or a variation of it, with the memory that the flags ask for. Under a
 * launcher they are collective, and the engine has all its ranks. */
WispEngine *options_open(const Options *options, WispEngineOptions engine, WispError *error);
WispEngine *options_open_engine(const Options *options, WispPrecision default_precision,
                                WispError *error);

/* The first reads "8x4". The second reads the value of --size. */
bool options_pair(const char *text, int *width, int *height);
bool options_size(const char *text, int *width, int *height, WispError *error);

WispVdbOptions options_vdb(const Options *options);

/* Whether a flag sets this key of the scene. */
bool options_sets_key(const Options *options, const char *key);

#define BAD_USAGE(error, ...) error_set(error, WISP_BAD_INPUT, __VA_ARGS__)

#endif
