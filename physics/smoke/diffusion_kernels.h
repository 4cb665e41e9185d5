#include "engine/kernel.h"
#include "engine/squares.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    int is_cut; /* whether there are obstacles, and so a wall stencil */
    WallStencil stencil;
    int is_weighted; /* whether the diagonal varies, which calls for Jacobi's preconditioner */
    Real alpha;      /* ν dt / h² */
    View x, to, rhs;
    Real gain;
    Real scale; /* of a sum of squares */
} DiffuseArgs;

#define DIFFUSE_TAGS TAGS(grid.is_2d, 2, is_cut, 2)

INLINE Real diffuse_link(const DiffuseArgs *a, int c, int direction) {
    return a->is_cut ? (Real)(AT_AS(int, a->stencil.neighbors, c) >> direction & 1) : 1;
}

/* h² ∇² x, with the walls at rest. */
INLINE Real diffuse_laplacian(const DiffuseArgs *a, int c) {
    const Real x = AT(a->x, c);
    Real sum = a->is_cut ? -AT(a->stencil.diagonal, c) * x : 0;
    FOR_DIRECTIONS (direction, &a->grid)
        sum +=
            diffuse_link(a, c, direction) * (AT(a->x, c + direction_step(&a->grid, direction)) - x);
    return sum;
}

/* to += α h² ∇² x, with `gain` times the walls' own velocity. */
KERNEL_BY(diffuse_explicitly, DiffuseArgs, DIFFUSE_TAGS) {
    const int c = grid_index(&a->grid, at);
    AT(a->to, c) +=
        a->alpha * (diffuse_laplacian(a, c) + (a->is_cut ? a->gain * AT(a->stencil.source, c) : 0));
}

/* to = (1 − α h² ∇²) x; sums x·to. */
KERNEL_SUM_BY(diffuse_apply, DiffuseArgs, DIFFUSE_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), y = x - a->alpha * diffuse_laplacian(a, c);
    AT(a->to, c) = y;
    return wide_product(x, y);
}

/* Scalars get no preconditioner: every iterate then sums to zero, and so conserves their total. */
KERNEL_SUM_BY(diffuse_precondition, DiffuseArgs, TAG(is_weighted, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), interior = 1 + (Real)(2 * grid_dimensions(&a->grid)) * a->alpha;
    const Real y =
        a->is_weighted ? x * interior / (interior + a->alpha * AT(a->stencil.diagonal, c)) : x;
    AT(a->to, c) = y;
    return wide_product(x, y);
}

/* Moves the right-hand side from x to the residual and to `rhs`; sums its squares. */
KERNEL_REDUCE(diffuse_start, DiffuseArgs, SquareSum, square_sum(0, 0), square_sum_add,
              TAG(is_cut, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real given = AT(a->x, c), b = a->is_cut && point_is_in_wall(&a->stencil, c) ? 0 : given;
    AT(a->to, c) = AT(a->rhs, c) = b;
    AT(a->x, c) = 0;
    return square_sum_of(b, 1);
}

/* The residual with which the second Rosenbrock stage starts; sums its squares. */
KERNEL_REDUCE(diffuse_restart, DiffuseArgs, SquareSum, square_sum(0, 0), square_sum_add, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Real r = a->gain * (AT(a->x, c) - AT(a->rhs, c));
    AT(a->to, c) = r;
    return square_sum_of(r, 1);
}

KERNEL_REDUCE(diffuse_measure, DiffuseArgs, SquareSum, square_sum(0, 0), square_sum_add, NO_TAG) {
    return square_sum_of(AT(a->x, grid_index(&a->grid, at)), a->scale);
}

KERNEL(diffuse_finish, DiffuseArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->to, c) += AT(a->x, c);
}
