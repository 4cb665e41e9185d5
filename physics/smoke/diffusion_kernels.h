#include "engine/kernel.h"
#include "engine/squares.h"
#include "physics/obstacles/cut_cells.h"

enum { DIFFUSE_VELOCITY, DIFFUSE_VELOCITY_CUT, DIFFUSE_SCALAR, DIFFUSE_SCALAR_CUT, DIFFUSE_KINDS };

typedef struct {
    Grid grid;
    int kind;
    CutCells cut_cells;
    WallStencil stencil; /* of a velocity among obstacles */
    View excess;         /* of a scalar's volume */
    Real alpha;          /* ν dt / h² */
    View x, to, rhs;
    Real gain;
    Real scale; /* of a sum of squares */
} DiffuseArgs;

#define DIFFUSE_TAGS TAGS(grid.is_2d, 2, kind, DIFFUSE_KINDS)

/* For a scalar, the volume of the cell's fluid. The operator is symmetric in the inner product with
 * this weight. CG in that product conserves the total at every iterate. */
INLINE Real diffuse_capacity(const DiffuseArgs *a, int c) {
    if (a->kind < DIFFUSE_SCALAR)
        return 1;
    const Real open = a->kind == DIFFUSE_SCALAR_CUT ? AT(a->cut_cells.volume, c) : 1;
    return open > 0 ? real_max(open + AT(a->excess, c), open / 2) : 1;
}

/* Obstacles are insulated, so a scalar's link is the aperture. That of a small cell is limited, or
 * the cell would make the matrix far stiffer. */
INLINE Real diffuse_link(const DiffuseArgs *a, int c, int direction) {
    if (a->kind == DIFFUSE_VELOCITY_CUT)
        return (Real)(AT_AS(int, a->stencil.neighbors, c) >> direction & 1);
    if (a->kind != DIFFUSE_SCALAR_CUT)
        return 1;
    const Real least = real_min(AT(a->cut_cells.volume, c),
                                AT(a->cut_cells.volume, c + direction_step(&a->grid, direction)));
    return real_min(cell_aperture(&a->grid, &a->cut_cells, c, direction), 4 * least);
}

/* h² ∇² x, with the walls at rest. */
INLINE Real diffuse_laplacian(const DiffuseArgs *a, int c) {
    const Real x = AT(a->x, c);
    Real sum = a->kind == DIFFUSE_VELOCITY_CUT ? -AT(a->stencil.diagonal, c) * x : 0;
    FOR_DIRECTIONS (direction, &a->grid)
        sum +=
            diffuse_link(a, c, direction) * (AT(a->x, c + direction_step(&a->grid, direction)) - x);
    return sum / diffuse_capacity(a, c);
}

/* to += α h² ∇² x, with `gain` times the walls' own velocity. */
KERNEL_BY(diffuse_explicitly, DiffuseArgs, DIFFUSE_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real walls = a->kind == DIFFUSE_VELOCITY_CUT ? a->gain * AT(a->stencil.source, c) : 0;
    AT(a->to, c) += a->alpha * (diffuse_laplacian(a, c) + walls);
}

/* to = (1 − α h² ∇²) x; sums x·to. */
KERNEL_SUM_BY(diffuse_apply, DiffuseArgs, DIFFUSE_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), y = x - a->alpha * diffuse_laplacian(a, c);
    AT(a->to, c) = y;
    return wide_product(x, y * diffuse_capacity(a, c));
}

/* Jacobi's preconditioner, where walls make a velocity's diagonal vary; else none. */
KERNEL_SUM_BY(diffuse_precondition, DiffuseArgs, TAG(kind, DIFFUSE_KINDS)) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), interior = 1 + (Real)(2 * grid_dimensions(&a->grid)) * a->alpha;
    const Real y = a->kind == DIFFUSE_VELOCITY_CUT
                       ? x * interior / (interior + a->alpha * AT(a->stencil.diagonal, c))
                       : x;
    AT(a->to, c) = y;
    return wide_product(x, y * diffuse_capacity(a, c));
}

/* Moves the right-hand side from x to the residual and to `rhs`; sums its squares. */
KERNEL_REDUCE(diffuse_start, DiffuseArgs, SquareSum, square_sum(0, 0), square_sum_add,
              TAG(kind, DIFFUSE_KINDS)) {
    const int c = grid_index(&a->grid, at);
    const Real given = AT(a->x, c),
               b = a->kind == DIFFUSE_VELOCITY_CUT && point_is_in_wall(&a->stencil, c) ? 0 : given;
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

/* How far to + x is from `gain`, in any open cell. */
KERNEL_MAX_BY(diffuse_deviation, DiffuseArgs, TAG(cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real deviation = real_abs(AT(a->to, c) + AT(a->x, c) - a->gain);
    return (Wide)(cell_volume(&a->cut_cells, c) > 0 ? deviation : 0);
}
