/* Emitters: shapes in which scalars are held or added. Each acts on a cell by the share that it
 * covers, along its whole path. fans.h has those that hold a velocity. */
#ifndef WISP_PHYSICS_SMOKE_EMITTERS_H
#define WISP_PHYSICS_SMOKE_EMITTERS_H

#include "physics/smoke/coverage.h"
#include "physics/smoke/volume_source.h"

/* What the pressure's matrix knows of a fan. */
typedef struct {
    double end_area[3][2]; /* by which its two ends along each axis meet the fluid, in faces */
    double centroid[3];    /* of its open faces across each axis, as an index along that */
    int blocked_axis;      /* along which those differ, or FAN_IS_FREE */
} FanEnds;

enum { FAN_IS_FREE = -1 };

/* The scene's emitters, and after them the stir while there is one. It may not move. */
typedef struct {
    const Scene *scene;
    Body *bodies;                     /* for each of them */
    Coverage (*coverages)[LOCATIONS]; /* for each of the scene's that stands still */
    FanEnds *fan_ends;                /* for each; the stir is never blocked */
    Emitter stir;
    bool is_stirring;
    const Grid *coarse_grid; /* on the grid of the detail, these two are the flow's; else NULL */
    const Obstacles *coarse_obstacles;
} Emitters;

Emitters emitters_create(const Domain *d, Pool *pool);
double emitters_storage(const Scene *scene, const WispGrid *grid); /* in Reals, at most */

static inline int emitters_count(const Emitters *all) {
    return all->scene->emitters.count + all->is_stirring;
}

static inline const Emitter *emitters_at(const Emitters *all, int index) {
    return index < all->scene->emitters.count ? scene_emitter(all->scene, index) : &all->stir;
}

/* The end of a step may fall just short of a start or a stop, by rounding. */
static inline bool emitter_is_on(const Emitter *emitter, double t) {
    const double now = t * (1 + 1e-12);
    return now >= emitter->start && !(now >= emitter->stop);
}

/* Of one emitter at time t. It may be put into the field `scratch`. */
Coverage emitter_coverage(const Domain *d, const Emitters *all, int index, double t, int location,
                          View scratch);

/* Applies, in order, those that are on at some time between t and t + dt. */
void emit_scalars(const Domain *d, const Obstacles *o, const Emitters *all, ScalarList *scalars,
                  double t, double dt);

/* Adds what their surfaces blow out in that time to the source. The sum goes into `volumes`, the
 * terms of a budget, unless that is NULL. */
void emitters_blow(const Domain *d, const Obstacles *o, const Emitters *all, VolumeSource *source,
                   double *volumes, double t, double dt);

/* Holds the cells that emit_scalars would change. */
Box emitters_cells(const Domain *d, const Emitters *all, double t, double dt);

/* Estimates of the greatest speed, and of the greatest magnitude of a scalar, that they put into
 * the flow between t and t + dt. */
double emitters_greatest_speed(const Domain *d, const Emitters *all, double t, double dt);
double emitters_greatest_value(const Domain *d, const Emitters *all, const CarriedScalar *q,
                               double t, double dt);

#endif
