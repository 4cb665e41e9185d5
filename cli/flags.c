#include "cli/flags.h"

#include "cli/commands.h"

const Command commands[] = {
    {"demo", "[NAME]", 0, 1, TAKES_SCENE_FLAGS,
     "show a built-in scene (plume, unless named) in a window", command_demo},
    {"run", "SCENE", 1, 1, TAKES_SCENE_FLAGS | TAKES_RUN_FLAGS,
     "simulate a scene file or a built-in scene", command_run},
    {"check", "SCENE", 1, 1, TAKES_SCENE_FLAGS,
     "validate a scene; print its grid, and the memory and disk it needs", command_check},
    {"scenes", "[NAME]", 0, 1, 0, "list the built-in scenes, or print one to start from",
     command_scenes},
    {"power", "--random N", 0, 0, TAKES_POWER_FLAGS, "find a matrix's dominant eigenvalue",
     command_power},
    {"engines", "", 0, 0, 0, "list each engine and its device, or why it cannot run here",
     command_engines},
    {"selftest", "", 0, 0, 0, "check an engine against known answers", command_selftest},
    {"bench", "", 0, 0, TAKES_SCENE_FLAGS, "time an engine against its memory's bandwidth",
     command_bench},
    {0}};

#define INTO(kind, member) .type = (kind), .offset = offsetof(Options, member)

const Flag flags[] = {
    {"--output", "-o", "FILE.h5", "export the frames", INTO(FLAG_TEXT, output),
     .group = TAKES_RUN_FLAGS},
    {"--view", NULL, NULL, "watch while it runs", INTO(FLAG_SWITCH, view),
     .group = TAKES_RUN_FLAGS},
    {"--resolution", NULL, "N", "cells along the longest side", FLAG_KEY, TAKES_SCENE_FLAGS,
     .key = "domain.resolution"},
    {"--frames", NULL, "N", "frames to simulate", FLAG_KEY, TAKES_SCENE_FLAGS,
     .key = "time.frames"},
    {"--fields", NULL, "A,B", "of density, temperature, velocity, pressure, vorticity",
     FLAG_KEY_LIST, TAKES_SCENE_FLAGS, .key = "output.fields"},
    {"--set", NULL, "KEY=YAML", "change the scene, as in --set emitters.0.rate=2", .type = FLAG_SET,
     .group = TAKES_SCENE_FLAGS},
    {"--random", NULL, "N", "take N x N random numbers in [0, 1) as the matrix",
     INTO(FLAG_COUNT, random), .group = TAKES_POWER_FLAGS, .least = 1, .most = INT32_MAX},
    {"--iterations", NULL, "K", "run exactly K rounds", INTO(FLAG_COUNT, iterations),
     .group = TAKES_POWER_FLAGS, .least = 1, .most = INT32_MAX},
    {"--seed", NULL, "S", "of the random numbers", INTO(FLAG_COUNT, seed),
     .group = TAKES_POWER_FLAGS, .most = INT32_MAX},
    {"--engine", NULL, "NAME", "auto (a GPU if one works), cpu, gpu, or any in 'wisp engines'",
     INTO(FLAG_TEXT, engine)},
    {"--device", NULL, "N", "which of that engine's devices, from 0", INTO(FLAG_COUNT, device),
     .most = 1023},
    {"--precision", NULL, "f32|f64", "the size of a real number", INTO(FLAG_TEXT, precision)},
    {"--threads", NULL, "N", "CPU threads; all by default", INTO(FLAG_COUNT, threads), .least = 1,
     .most = 256},
    {"--overwrite", NULL, NULL, "replace an output that exists", INTO(FLAG_SWITCH, overwrite)},
    {"--json", NULL, NULL, "print the result, or the error, as one JSON object",
     INTO(FLAG_SWITCH, json)},
    {"--quiet", "-q", NULL, "no progress and no notes", INTO(FLAG_SWITCH, quiet)},
    {"--help", "-h", NULL, "print this help", INTO(FLAG_SWITCH, help)},
    {"--version", NULL, NULL, "print the version", INTO(FLAG_SWITCH, version)},
    {0}};
