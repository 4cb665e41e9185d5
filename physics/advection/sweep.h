/* Sweep: moves fluid across the faces of one axis, with the scalars in it. With F the volume that
 * crosses a face, and f the mean concentration of that volume,
 *
 *     V′ = V + F_low − F_high        q′ = (V q + F_low f_low − F_high f_high) / V′
 *
 * So each scalar is conserved, a uniform one stays uniform, and none crosses a closed face. It
 * makes no new extreme as long as no cell loses more than it holds. */
#ifndef WISP_PHYSICS_ADVECTION_SWEEP_H
#define WISP_PHYSICS_ADVECTION_SWEEP_H

#include "physics/advection/region.h"
#include "physics/scalars.h"

typedef struct {
    int axis;
    Region cells; /* if they reach a periodic side, they span that axis */
    View flux;    /* on the faces of those cells; in the halo too, unless most_outflow is set */
    Real gain;    /* F, in cells, is this times the flux */

    bool is_upwind; /* whether f is just the upwind cell's value, and not of third order */
    double seconds;
    bool decays;            /* whether the scalars also decay for that long */
    const Boundary *normal; /* that of the velocity along the axis, if fluid may cross its sides */

    /* If above 0, outflows are cut back so that no cell loses more than this share of its fluid. */
    Real most_outflow;
    bool is_velocity; /* otherwise: whether the flux has yet to be multiplied by the aperture */
} Sweep;

/* Every active scalar must have been surveyed at some time, for the size of what is negligible. */
void sweep_scalars(const Domain *d, const Obstacles *o, ScalarList *scalars, Sweep sweep);

#endif
