/* Finds modules in the folders of WISP_ENGINE_PATH, and then in wisp/ beside this library. */
#ifndef WISP_APP_API_LOADER_H
#define WISP_APP_API_LOADER_H

#include "app/api/module.h"
#include "app/chart/module.h"
#include "app/picture/module.h"

/* The module NAME_narrow is engine NAME in f32, for devices without f64. It is not listed as an
 * engine. */
#define NARROW_SUFFIX "_narrow"

typedef struct {
    char names[32][32];
    int count;
    int known; /* the first `known` are wisp's own, and `auto` and `gpu` choose only among those */
} EngineNames;

/* Lists wisp's own engines in order of preference, built or not, and then any other modules
 * found. */
void loader_names(EngineNames *names);

/* Loads a module, which is never unloaded. Returns NULL, with the reason, if that fails. */
const Module *loader_open(const char *name, WispPrecision precision, WispError *error);

/* The same for mpi.so, which brings MPI into the process. */
const MpiModule *loader_open_mpi(WispError *error);

/* The same for picture.so, which needs the graphics libraries. */
const PictureModule *loader_open_picture(WispError *error);

/* The same for chart.so, which needs cairo. */
const ChartModule *loader_open_chart(WispError *error);

#endif
