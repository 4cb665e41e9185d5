/* The coefficients of a scalar's diffusion where they vary: with eddies, or with walls that hold a
 * value or give a flux. Over a step of dt, a cell's fluid of volume V gains
 *
 *     V Δq = (dt/h²) (Σ link (q_next − q) − diagonal q + source)
 *
 * A term that enters through a wall is added to `terms`, an array like the scalar's budget, in the
 * same units as the source. That happens when the scalars' tally is collected. */
#ifndef WISP_PHYSICS_SMOKE_DIFFUSION_WEIGHTS_H
#define WISP_PHYSICS_SMOKE_DIFFUSION_WEIGHTS_H

#include "physics/scalars.h"
#include "physics/turbulence/subgrid.h"

typedef struct {
    Velocity links; /* m²/s */
    View diagonal, source;
} DiffusionWeights;

/* The flow in which the scalars diffuse. */
typedef struct {
    const Domain *d;
    const Obstacles *o;
    ScalarList *scalars;
    VectorField *u;
    Subgrid *subgrid; /* NULL without turbulence */
} Medium;

static inline bool scalar_needs_weights(const Scene *scene, int index) {
    return scene_is_turbulent(scene) || scene_walls_give(scene, index);
}

DiffusionWeights diffusion_weights_create(const Domain *d, Pool *pool);

/* For one scalar at time t, with the given fluxes as terms. `terms` may be NULL. Returns a bound on
 * the diagonal of the whole operator over V, m²/s. */
double diffusion_weights_set(const Medium *m, const DiffusionWeights *w, const CarriedScalar *q,
                             double t, double *terms);

/* The terms of the walls with fixed values, beside the field `values`. `w` is NULL if the scalar
 * needs no weights, and otherwise must be its own. */
void diffusion_tally_walls(const Medium *m, const DiffusionWeights *w, const CarriedScalar *q,
                           View values, double *terms);

/* Whether it has any of those. */
bool scalar_has_fixed_walls(const Domain *d, const CarriedScalar *q);

#endif
