#include "engine/kernel.h"
#include "engine/squares.h"
#include "solvers/multigrid/laplacian.h"

typedef struct {
    Laplacian A;
    View residual, direction, potential;
    Real length; /* of the step along the direction z */
} CorrectionArgs;

/* r·Az and Az·Az. Volumes are in cells, so these are in range. */
KERNEL_REDUCE(correction_dots, CorrectionArgs, RealPair, pair_of(0, 0), pair_add,
              LAPLACIAN_TAGS(A)) {
    const Real image = laplacian_at(&a->A, a->direction, at);
    return pair_of(AT(a->residual, grid_index(&a->A.grid, at)) * image, image * image);
}

KERNEL_REDUCE(correction_advance, CorrectionArgs, SquareSum, square_sum(0, 0), square_sum_add,
              LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    const Real r = AT(a->residual, c) - a->length * laplacian_at(&a->A, a->direction, at);
    AT(a->residual, c) = r;
    AT(a->potential, c) += a->length * AT(a->direction, c);
    return square_sum_of(r, 1);
}

KERNEL_REDUCE(correction_measure, CorrectionArgs, SquareSum, square_sum(0, 0), square_sum_add,
              NO_TAG) {
    return square_sum_of(AT(a->residual, grid_index(&a->A.grid, at)), 1);
}
