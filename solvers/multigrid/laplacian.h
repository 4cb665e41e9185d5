/* The weighted Laplacian (A x)(c) = Σ w (x(c) − x(neighbour)), over the faces of cell c. For
 * kernels and host.
 *
 * A face's weight is its open area over the distance between the two values. The ghost cells of x
 * hold zero, so a boundary weight of 0 is a zero Neumann condition, and a weight of 2 is the
 * Dirichlet condition x = 0 on the boundary face. On a periodic axis the ghost cells copy the far
 * end, and both boundaries have the same weight. */
#ifndef WISP_SOLVERS_MULTIGRID_LAPLACIAN_H
#define WISP_SOLVERS_MULTIGRID_LAPLACIAN_H

#include "engine/grid.h"

typedef struct {
    Grid grid;
    int stored;        /* 1 if the weights are in memory; 0 if they are 1 */
    View weight[3];    /* if stored: of each cell's lower face, boundary faces included */
    Real side[3][2];   /* an extra factor on the lower and upper boundary faces */
    View side_along_i; /* that factor for each face of a row, or else 1; multigrid makes it */
    int periodic[3];
    /* A hint. If not empty, it contains every cell with a stored weight other than 1, and their
     * neighbours. */
    Box cut;
} Laplacian;

#define LAPLACIAN_TAGS(member) TAGS_WITHIN(member.grid.is_2d, 2, member.stored, member.cut)

/* For a cell's lower (end = 0) or upper (end = 1) face, these three return the boundary factor, the
 * stored weight, and their product. */
INLINE Real laplacian_side(const Laplacian *A, Point at, int axis, int end) {
    const Real side = A->side[axis][end];
    if (axis == 0) /* in vectors, a load is cheaper than a comparison */
        return AT(A->side_along_i, at.i + end);
    return point_along(at, axis) == end * (A->grid.n[axis] - 1) ? side : 1;
}

INLINE Real laplacian_stored_weight(const Laplacian *A, Point at, int axis, int end) {
    const int face = grid_index(&A->grid, at) + end * grid_step(&A->grid, axis);
    return A->stored ? AT(A->weight[axis], face) : 1;
}

INLINE Real laplacian_weight(const Laplacian *A, Point at, int axis, int end) {
    return laplacian_side(A, at, axis, end) * laplacian_stored_weight(A, at, axis, end);
}

/* The boundary factor of a face, whose index on its axis may be anything from 0 to n. */
INLINE Real laplacian_face_side(const Laplacian *A, Point face, int axis) {
    const Real lower = A->side[axis][0], upper = A->side[axis][1];
    const int index = point_along(face, axis);
    if (axis == 0)
        return AT(A->side_along_i, index);
    return index == 0 ? lower : index == A->grid.n[axis] ? upper : 1;
}

/* The diagonal D for the Jacobi smoother: half of the row's Gershgorin bound, with boundary faces
 * counted as interior ones. The smoother then acts at a boundary as it would on a mirror image of
 * the interior. */
INLINE Real laplacian_diagonal(const Laplacian *A, Point at) {
    Real sum = 0;
    FOR_AXES (axis, &A->grid)
        for (int end = 0; end < 2; end++)
            sum += laplacian_stored_weight(A, at, axis, end) *
                   (A->grid.n[axis] > 1 ? 1 : A->side[axis][end] / 2);
    return sum;
}

/* The two terms of (A x)(at) from the faces across one axis. */
INLINE Real laplacian_across(const Laplacian *A, Point at, int axis, Real below, Real x,
                             Real above) {
    return laplacian_weight(A, at, axis, 0) * (x - below) +
           laplacian_weight(A, at, axis, 1) * (x - above);
}

INLINE Real laplacian_at(const Laplacian *A, View x, Point at) {
    const int c = grid_index(&A->grid, at);
    Real sum = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, &A->grid) {
        const int step = grid_step(&A->grid, axis);
        sum += laplacian_across(A, at, axis, AT(x, c - step), AT(x, c), AT(x, c + step));
    }
    return sum;
}

#endif
