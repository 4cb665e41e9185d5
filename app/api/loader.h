/* Finds modules in the folders of WISP_ENGINE_PATH, and then in wisp/ beside this library. */
#ifndef WISP_APP_API_LOADER_H
#define WISP_APP_API_LOADER_H

#include "app/api/module.h"

/* NAME_narrow is NAME in f32 for devices that have no f64. It is no engine by itself. */
#define NARROW_SUFFIX "_narrow"

typedef struct {
    char names[32][32];
    int count;
    int known; /* how many of the first are wisp's own; `auto` and `gpu` choose only among those */
} EngineNames;

/* The engines that wisp knows, in order of preference and whether or not they were built, and then
 * any others that it finds. */
void loader_names(EngineNames *names);

/* NULL, with the reason, if it does not load. A module stays loaded. */
const Module *loader_open(const char *name, WispPrecision precision, WispError *error);

#endif
