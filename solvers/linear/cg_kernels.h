/* The fused vector updates of conjugate gradients. */
#include "engine/grid.h"
#include "engine/kernel.h"

typedef struct {
    Grid grid;
    View x, r, p, z;
    Scalar rz, rz_before, pq;
    Real factor; /* by which r is rescaled for this iteration */
    Real unit;   /* undoes the whole scaling of r and p */
    Scalar rr_before;
    Wide goal;        /* for r·r */
    int is_unchecked; /* whether the host has not seen rr_before */
} CgArgs;

/* Whether an iteration that gave this sum has converged, broken down or blown up. */
INLINE int cg_is_final(Wide rr, Wide goal) {
    return !((rr > goal) & (rr < (Wide)INFINITY));
}

INLINE int cg_has_ended(const CgArgs *a) {
    return a->is_unchecked & cg_is_final(SCALAR(a->rr_before), a->goal);
}

KERNEL(cg_rescale, CgArgs) {
    AT(a->r, grid_index(&a->grid, at)) *= a->factor;
}

/* p = z + β p, with β = r·z / (the previous r·z). After r is rescaled that ratio contains factor²,
 * and the old p needs only one factor, so β is divided by it. */
KERNEL(cg_update_direction, CgArgs) {
    const int c = grid_index(&a->grid, at);
    const Real beta = wide_ratio(SCALAR(a->rz), SCALAR(a->rz_before) * (Wide)a->factor);
    AT(a->p, c) = AT(a->z, c) + (cg_has_ended(a) ? 0 : beta) * AT(a->p, c);
}

/* x += α p and r −= α A p, with α = r·z / p·Ap; sums r·r. If p·Ap ≤ 0, or the solve has ended, then
 * α = 0 and the sum is negated. So one scalar tells both the residual and the breakdown. */
KERNEL_DOT(cg_update_solution, CgArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Wide pq = SCALAR(a->pq);
    const int stands = (pq <= 0) | cg_has_ended(a);
    const Real ratio = wide_ratio(SCALAR(a->rz), pq), alpha = stands ? 0 : ratio;
    const Real r = AT(a->r, c) - alpha * AT(a->z, c);
    AT(a->x, c) += alpha * AT(a->p, c) * a->unit;
    AT(a->r, c) = r;
    return (Real)(1 - 2 * stands) * r * r;
}
