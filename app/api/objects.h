/* The objects that wisp.h leaves opaque. */
#ifndef WISP_APP_API_OBJECTS_H
#define WISP_APP_API_OBJECTS_H

#include "app/api/module.h"
#include "app/api/wisp.h"
#include "io/frames/measure_names.h"
#include "io/scene/warnings.h"

struct WispEngine {
    const Module *module;
    Engine *e;
    Runtime *runtime; /* NULL until it is needed */
    WispEngineInfo info;
    bool is_narrow, has_unified_memory;
    Communicator *communicator; /* NULL on one rank */
    int host_threads;           /* for the output; 0 for one on each core */
};

struct WispSolver {
    WispEngine *engine;
    LinearSystem *system;
};

struct WispScene {
    Scene data;
    WispSceneInfo info;
    Warnings warnings;
    Place resolution; /* the place that an error names if the grid is too large */
};

struct WispScenery {
    WispEngine *engine;
    const WispScene *scene;
    RenderSdf *s;
    size_t bytes;
};

struct WispSimulation {
    WispEngine *engine;
    const WispScene *scene; /* with which it began */
    Simulation *s;
    WispScene *steered; /* that with all that has been set since, or NULL */
    WispScene *refused; /* with which it has failed, and to which it may still point */
    int measure_count;
    WispMeasure *measures;
    MeasureName *measure_names;
    double *measure_values;
};

/* Makes a simulation go on with another scene, which it then owns. Collective. */
bool simulation_take_scene(WispSimulation *simulation, WispScene *scene, bool has_new_emitters,
                           WispError *error);

#endif
