/* The kernels of waves.c. */
#include "engine/kernel.h"

typedef struct {
    Grid grid;
    View now, other; /* the height at this step; and at the last, which becomes that at the next */
    View picture;    /* with no ghost cells */
    Real courant;    /* c dt / h */
} WaveArgs;

KERNEL(drop, WaveArgs) {
    const int i = at.i - a->grid.n[0] / 3, j = at.j - a->grid.n[1] / 3;
    const Real x = (Real)i, y = (Real)j;
    const int c = grid_index(&a->grid, at);
    AT(a->now, c) = AT(a->other, c) = real_exp(-(x * x + y * y) / 18);
}

/* The leapfrog step of ∂²u/∂t² = c² ∇²u. At the sides it reads ghost cells. */
KERNEL(leapfrog, WaveArgs) {
    const int c = grid_index(&a->grid, at), row = grid_step(&a->grid, 1);
    const Real laplacian = AT(a->now, c - 1) + AT(a->now, c + 1) + AT(a->now, c - row) +
                           AT(a->now, c + row) - 4 * AT(a->now, c);
    AT(a->other, c) = 2 * AT(a->now, c) - AT(a->other, c) + a->courant * a->courant * laplacian;
}

KERNEL(pack, WaveArgs) {
    AT(a->picture, at.i + at.j * a->grid.n[0]) = AT(a->now, grid_index(&a->grid, at));
}
