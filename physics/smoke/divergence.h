/* The divergence that the projection removes. For kernels and host. */
#ifndef WISP_PHYSICS_SMOKE_DIVERGENCE_H
#define WISP_PHYSICS_SMOKE_DIVERGENCE_H

#include "physics/obstacles/cut_cells.h"

/* h div u among obstacles. A cut face carries the fluid's velocity through its open part, and the
 * wall's through the rest. A cell with no open face has no equation, and so no divergence. */
INLINE Real cut_cell_divergence(const Grid *g, const Velocity *u, const View open[3],
                                const Velocity *wall, int c) {
    Real sum = 0, opening = 0;
    FOR_DIRECTIONS (direction, g) {
        const int axis = direction / 2, face = c + direction % 2 * grid_step(g, axis);
        const Real share = AT(open[axis], face);
        const Real flux = real_mix(AT(wall->along[axis], face), AT(u->along[axis], face), share);
        sum += direction % 2 ? flux : -flux;
        opening += share;
    }
    return opening > 0 ? sum : 0;
}

#endif
