/* What a simulation reports beside the public structs. Plain data, for any engine. */
#ifndef WISP_PHYSICS_SIMULATION_REPORT_H
#define WISP_PHYSICS_SIMULATION_REPORT_H

#include <stdbool.h>
#include <stdint.h>

#include "physics/scene_enums.h"

typedef struct {
    double bytes;          /* on the engine */
    bool blames_particles; /* and not the grid, if the scene does not fit */
    bool blames_model;     /* which cannot be split among ranks */
} MemoryEstimate;

/* The steps in which a diffusion solve stopped short of its tolerance, for each field. */
typedef struct {
    int64_t velocity, scalars[MAX_SCALARS];
} DiffusionMisses;

#endif
