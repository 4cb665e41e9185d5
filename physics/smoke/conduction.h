/* How a scalar diffuses through cut cells. For kernels. */
#ifndef WISP_PHYSICS_SMOKE_CONDUCTION_H
#define WISP_PHYSICS_SMOKE_CONDUCTION_H

#include "physics/obstacles/cut_cells.h"

/* The volume of a cell's fluid, or 1 for a closed cell. */
INLINE Real cell_capacity(Real open, Real excess) {
    return open > 0 ? real_max(open + excess, open / 2) : 1;
}

/* Beside an insulated obstacle, a link is the aperture. That of a small cell is limited, or the
 * cell would make the matrix far stiffer. */
INLINE Real insulated_link(const Grid *g, const CutCells *s, int c, int direction) {
    const Real least = real_min(AT(s->volume, c), AT(s->volume, c + direction_step(g, direction)));
    return real_min(cell_aperture(g, s, c, direction), 4 * least);
}

#endif
