/* The memory that a scene needs, and what to reduce if it does not fit. */
#ifndef WISP_PHYSICS_MEMORY_ESTIMATE_H
#define WISP_PHYSICS_MEMORY_ESTIMATE_H

#include "physics/model.h"
#include "physics/simulation_report.h"

/* Fails if the scene does not fit in `free_bytes`, with the largest setting that would. */
bool memory_estimate(const Model *model, const Scene *scene, int ranks, int64_t free_bytes,
                     MemoryEstimate *estimate, WispError *error);

#endif
