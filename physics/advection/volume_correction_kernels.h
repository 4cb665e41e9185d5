#include "engine/kernel.h"
#include "engine/vec3.h"
#include "solvers/multigrid/laplacian.h"

typedef struct {
    Laplacian A;
    View residual, direction, potential;
    Real length;  /* of the step along the direction z */
    int is_first; /* if so, the potential is yet to be set */
} CorrectionArgs;

/* r·Az and Az·Az. */
KERNEL_REDUCE(correction_dots, CorrectionArgs, WideVec3, wide_vec3(0, 0, 0), wide_vec3_add,
              LAPLACIAN_TAGS(A)) {
    const Real image = laplacian_at(&a->A, a->direction, at);
    return wide_vec3(wide_product(AT(a->residual, grid_index(&a->A.grid, at)), image),
                     wide_product(image, image), 0);
}

typedef struct {
    Wide squares, largest;
} Leftover;

INLINE Leftover leftover_of(Wide squares, Wide largest) {
    const Leftover left = {squares, largest};
    return left;
}

INLINE Leftover leftover_join(Leftover x, Leftover y) {
    return leftover_of(x.squares + y.squares, x.largest > y.largest ? x.largest : y.largest);
}

KERNEL_REDUCE(correction_advance, CorrectionArgs, Leftover, leftover_of(0, 0), leftover_join,
              LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    const Real r = AT(a->residual, c) - a->length * laplacian_at(&a->A, a->direction, at);
    AT(a->residual, c) = r;
    const Real before = AT(a->potential, c);
    AT(a->potential, c) = (a->is_first ? 0 : before) + a->length * AT(a->direction, c);
    return leftover_of(wide_product(r, r), (Wide)real_abs(r));
}
