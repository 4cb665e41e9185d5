/* The objects that wisp.h leaves opaque. */
#ifndef WISP_APP_API_OBJECTS_H
#define WISP_APP_API_OBJECTS_H

#include "app/api/module.h"
#include "app/api/wisp.h"
#include "io/scene/warnings.h"
#include "physics/scene.h"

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

struct WispSimulation {
    WispEngine *engine;
    const WispScene *scene;
    Simulation *s;
};

#endif
