#ifndef WISP_PHYSICS_SMOKE_EMITTERS_H
#define WISP_PHYSICS_SMOKE_EMITTERS_H

#include "physics/obstacles/body.h"

/* A body for each of the scene's emitters, and room for a stir's. */
Body *emitters_create(const Flow *f, Pool *pool);

/* The scene's, and then any stir. */
static inline int flow_emitters(const Flow *f) {
    return f->scene->emitters.count + (f->stir != NULL);
}

static inline const Emitter *flow_emitter(const Flow *f, int index) {
    return index < f->scene->emitters.count ? scene_emitter(f->scene, index) : f->stir;
}

/* A step's end may fall a rounding short of a start or a stop. */
static inline bool emitter_is_on(const Emitter *emitter, double t) {
    const double now = t * (1 + 1e-12);
    return now >= emitter->start && !(now >= emitter->stop);
}

/* Applies, in order, the emitters that are on at some time between t and t + dt. */
void flow_emit(const Flow *f, const Body *bodies, double t, double dt);

/* The most that those emitters would put into the flow. */
typedef struct {
    double speed;                 /* m/s */
    double scalar[SCALAR_FIELDS]; /* in magnitude */
} Emission;

Emission flow_emission(const Flow *f, double t, double dt);

#endif
