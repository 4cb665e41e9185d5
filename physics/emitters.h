#ifndef WISP_PHYSICS_EMITTERS_H
#define WISP_PHYSICS_EMITTERS_H

#include "physics/flow.h"

/* Sets the whole box to the scene's initial values. */
void flow_start(const Flow *f);

/* Applies, in order, the emitters that are on at some time between t and t + dt. */
void flow_emit(const Flow *f, double t, double dt);

/* Whether the scene ever makes this scalar anything but zero. */
bool scene_carries(const Scene *scene, int scalar);

/* The most that those emitters would put into the flow. */
typedef struct {
    double speed;                 /* m/s */
    double scalar[SCALAR_FIELDS]; /* in magnitude */
} Emission;

Emission scene_emission(const Scene *scene, double t, double dt);

#endif
