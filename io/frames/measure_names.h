/* The names and units of a scene's measures. */
#ifndef WISP_IO_FRAMES_MEASURE_NAMES_H
#define WISP_IO_FRAMES_MEASURE_NAMES_H

#include "io/scene/keys.h"
#include "physics/diagnostics/measures.h"

typedef struct {
    char path[SCENE_MAX_NAME + 64]; /* under /diagnostics */
    char unit[96];
} MeasureName;

MeasureName measure_name(const Scene *scene, const Measure *m);

#endif
