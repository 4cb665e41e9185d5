#include "engine/kernel.h"
#include "engine/squares.h"
#include "physics/smoke/conduction.h"

typedef struct {
    Grid grid;
    int is_scalar; /* if not, a component of the velocity */
    CutCells cut_cells;
    Box cut;               /* as in Obstacles */
    WallStencil stencil;   /* of a velocity among obstacles */
    View excess;           /* of a scalar's volume */
    Real alpha;            /* ν dt / h² */
    Velocity links;        /* of a weighted operator: the conductance of each face, */
    View diagonal, source; /* and what walls take from a cell and give to it */
    View x, to, rhs;
    Real gain;
    Real scale; /* of a sum of squares */
} DiffuseArgs;

#define DIFFUSE_TAGS TAGS_AND_PATCH(TAGS(grid.is_2d, 2, is_scalar, 2), cut_cells.present, cut)
#define POINTWISE_TAGS TAGS_WITHIN(is_scalar, 2, cut_cells.present, cut)

INLINE int diffuse_has_stencil(const DiffuseArgs *a) {
    return a->cut_cells.present && !a->is_scalar;
}

/* For a scalar, the volume of the cell's fluid. The operator is symmetric in the inner product with
 * this weight. CG in that product conserves the total at every iterate. */
INLINE Real diffuse_capacity(const DiffuseArgs *a, int c) {
    return a->is_scalar ? cell_capacity(cell_volume(&a->cut_cells, c), AT(a->excess, c)) : 1;
}

INLINE Real diffuse_link(const DiffuseArgs *a, int c, int direction) {
    if (diffuse_has_stencil(a))
        return (Real)(AT_AS(int, a->stencil.neighbors, c) >> direction & 1);
    return a->cut_cells.present ? insulated_link(&a->grid, &a->cut_cells, c, direction) : 1;
}

/* h² ∇² x, with the walls at rest. */
INLINE Real diffuse_laplacian(const DiffuseArgs *a, int c) {
    const Real x = AT(a->x, c);
    Real sum = diffuse_has_stencil(a) ? -AT(a->stencil.diagonal, c) * x : 0;
    FOR_DIRECTIONS (direction, &a->grid)
        sum +=
            diffuse_link(a, c, direction) * (AT(a->x, c + direction_step(&a->grid, direction)) - x);
    return sum / diffuse_capacity(a, c);
}

/* to += α h² ∇² x, with `gain` times the walls' own velocity. */
KERNEL_BY(diffuse_explicitly, DiffuseArgs, DIFFUSE_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real walls = diffuse_has_stencil(a) ? a->gain * AT(a->stencil.source, c) : 0;
    AT(a->to, c) += a->alpha * (diffuse_laplacian(a, c) + walls);
}

/* to = (1 − α h² ∇²) x; sums x·to. */
KERNEL_DOT(diffuse_apply, DiffuseArgs, DIFFUSE_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), y = x - a->alpha * diffuse_laplacian(a, c);
    AT(a->to, c) = y;
    return x * y * diffuse_capacity(a, c);
}

/* Jacobi's preconditioner, where walls make a velocity's diagonal vary; else none. */
KERNEL_DOT(diffuse_precondition, DiffuseArgs, POINTWISE_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), interior = 1 + (Real)(2 * grid_dimensions(&a->grid)) * a->alpha;
    const Real y = diffuse_has_stencil(a)
                       ? x * (interior / (interior + a->alpha * AT(a->stencil.diagonal, c)))
                       : x;
    AT(a->to, c) = y;
    return x * y * diffuse_capacity(a, c);
}

/* The next three are the same for a scalar with the weights of diffusion_weights.h. */

#define WEIGHTED_TAGS TAGS(grid.is_2d, 2, cut_cells.present, 2)

INLINE Real scalar_capacity(const DiffuseArgs *a, int c) {
    return cell_capacity(cell_volume(&a->cut_cells, c), AT(a->excess, c));
}

INLINE Real weighted_link(const DiffuseArgs *a, int c, int direction) {
    return AT(a->links.along[direction / 2],
              c + direction % 2 * grid_step(&a->grid, direction / 2));
}

INLINE Real weighted_laplacian(const DiffuseArgs *a, int c, Real given) {
    const Real x = AT(a->x, c);
    Real sum = given - AT(a->diagonal, c) * x;
    FOR_DIRECTIONS (direction, &a->grid)
        sum += weighted_link(a, c, direction) *
               (AT(a->x, c + direction_step(&a->grid, direction)) - x);
    return sum / scalar_capacity(a, c);
}

KERNEL_BY(weighted_explicitly, DiffuseArgs, WEIGHTED_TAGS) {
    const int c = grid_index(&a->grid, at);
    AT(a->to, c) += a->alpha * weighted_laplacian(a, c, a->gain * AT(a->source, c));
}

KERNEL_SUM_BY(weighted_apply, DiffuseArgs, WEIGHTED_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), y = x - a->alpha * weighted_laplacian(a, c, 0);
    AT(a->to, c) = y;
    return wide_product(x, y * scalar_capacity(a, c));
}

/* Only the walls' part of the diagonal counts, so that without them CG still conserves the total.
 */
KERNEL_SUM_BY(weighted_precondition, DiffuseArgs, TAG(cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real x = AT(a->x, c), capacity = scalar_capacity(a, c);
    const Real y = x * a->gain / (a->gain + a->alpha * AT(a->diagonal, c) / capacity);
    AT(a->to, c) = y;
    return wide_product(x, y * capacity);
}

/* Moves the right-hand side from x to the residual and to `rhs`; sums its squares. */
KERNEL_REDUCE(diffuse_start, DiffuseArgs, SquareSum, square_sum(0, 0), square_sum_add,
              POINTWISE_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real given = AT(a->x, c),
               b = diffuse_has_stencil(a) && point_is_in_wall(&a->stencil, c) ? 0 : given;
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
