/* The manual's C that is no excerpt of other code, so that it meets the compiler. */
#include "engine/axis.h"
#include "engine/fixed.h"
#include "solvers/multigrid/laplacian.h"

#include "engine/kernel.h"
#include "engine/operand.h"

typedef struct {
    MatrixView z;
    Real a;
    Broadcast x, y;
} WaveArgs;

KERNEL(wave, WaveArgs) {
    MATRIX_AT(a->z, at) = a->a * broadcast_real(a->x, at) + real_sin(broadcast_real(a->y, at));
}

#include "engine/map.h"

typedef struct {
    Slices x;
} RunningArgs;

KERNEL(running_sum, RunningArgs) {
    for (int n = 1; n < a->x.length; n++)
        SLICE_AT(a->x, at, n) += SLICE_AT(a->x, at, n - 1);
}

typedef struct {
    View sums, regions, x;
    Wide scale;
} RegionArgs;

KERNEL(by_region, RegionArgs) {
    fixed_add(a->sums, AT_AS(int, a->regions, at.i), (Wide)AT(a->x, at.i), a->scale);
}

typedef struct {
    Laplacian A;
    View x, to;
} ApplyArgs;

/* to = A x, and this point's share of x·Ax. */
KERNEL_SUM(apply_dot, ApplyArgs) {
    const int c = grid_index(&a->A.grid, at);
    const Real ax = laplacian_at(&a->A, a->x, at);
    AT(a->to, c) = ax;
    return wide_product(AT(a->x, c), ax);
}

void launch_them(Engine *e, Matrix X, Matrix Y, Matrix Z, Scalar result, ApplyArgs args) {
    const Grid grid = args.A.grid;
    LAUNCH(
        e, wave, matrix_box(e, Z),
        &(WaveArgs){matrix_view(e, Z, Z), 2, matrix_broadcast(e, X, Z), matrix_broadcast(e, Y, Z)});
    REDUCE(e, result, apply_dot, grid_cells(&grid), &args);
    LAUNCH_SLICES(e, running_sum, Z, 0, &(RunningArgs){matrix_slices(e, Z, 0)});
    LAUNCH(e, by_region, box_of(0, 0, 0), &(RegionArgs){.scale = 1});
}
