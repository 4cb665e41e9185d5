/* The fused vector updates of conjugate gradients. */
#include "engine/grid.h"
#include "engine/kernel.h"

typedef struct {
    Grid grid;
    View x, r, p, z;
    Scalar rz, rz_before, pq;
    Real factor; /* by which r is rescaled for this iteration */
    Real unit;   /* undoes the whole scaling of r and p */
} CgArgs;

KERNEL(cg_rescale, CgArgs) {
    AT(a->r, grid_index(&a->grid, at)) *= a->factor;
}

/* p = z + β p, with β = r·z / (the previous r·z). After r is rescaled that ratio contains factor²,
 * and the old p needs only one factor, so β is divided by it. */
KERNEL(cg_update_direction, CgArgs) {
    const int c = grid_index(&a->grid, at);
    const Real beta = (Real)(SCALAR(a->rz) / (SCALAR(a->rz_before) * (Wide)a->factor));
    AT(a->p, c) = AT(a->z, c) + beta * AT(a->p, c);
}

/* x += α p and r −= α A p, with α = r·z / p·Ap; sums r·r. If p·Ap ≤ 0, then α = 0 and the sum is
 * negated, so the host learns both the residual and the breakdown from one scalar. */
KERNEL_DOT(cg_update_solution, CgArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Wide pq = SCALAR(a->pq);
    const Wide curved = pq <= 0 ? (Wide)0 : (Wide)1;
    const Real alpha = (Real)(curved * SCALAR(a->rz) / (pq + (curved - 1)));
    const Real r = AT(a->r, c) - alpha * AT(a->z, c);
    AT(a->x, c) += alpha * AT(a->p, c) * a->unit;
    AT(a->r, c) = r;
    return (Real)(2 * curved - 1) * r * r;
}
