/* Interpolates a field of the flow's grid onto a finer one. For kernels and host.
 *
 * It takes two passes, so that the second reads whole rows: along x into `rows`, a grid that is
 * fine only along x, and then along y and z. A field is linear between its centres, and quadratic
 * between its faces. So the divergence of an interpolated velocity is the interpolated divergence.
 */
#ifndef WISP_PHYSICS_DETAIL_REFINEMENT_H
#define WISP_PHYSICS_DETAIL_REFINEMENT_H

#include "physics/staggered.h"

typedef struct {
    Grid coarse, rows, fine;
    int shift;    /* log₂ of the factor */
    Real inverse; /* of the factor */
} Refinement;

/* From what to what, along one axis. */
enum { CENTERS_TO_CENTERS, CENTERS_TO_NODES, FACES_TO_FACES };

/* The weights of the coarse points from `first` on. Only faces have a third. */
typedef struct {
    int first;
    Real weights[3];
} Taps;

/* Beyond a side that is not periodic, the faces go on along a straight line. */
INLINE Taps taps_of_faces(const Refinement *r, int axis, int index) {
    const int nearest = (index + (1 << r->shift >> 1)) >> r->shift;
    const Real s = (Real)(index - (nearest << r->shift)) * r->inverse;
    const Real below = ((Real)0.5 - s) * ((Real)0.5 - s) / 2,
               above = ((Real)0.5 + s) * ((Real)0.5 + s) / 2;
    const int has_sides = !(r->coarse.periodic >> axis & 1);
    const Real folded = (Real)(has_sides & (nearest == 0)) * below +
                        (Real)(has_sides & (nearest == grid_length(&r->coarse, axis))) * above;
    const Taps taps = {nearest - 1,
                       {below - folded, 1 - below - above + 2 * folded, above - folded}};
    return taps;
}

INLINE Taps taps_of(const Refinement *r, int kind, int axis, int index) {
    if (kind == FACES_TO_FACES)
        return taps_of_faces(r, axis, index);
    const int middle = 1 << r->shift >> 1, first = ((index + middle) >> r->shift) - 1;
    const Real place = (Real)(index + middle - ((first + 1) << r->shift)) +
                       (kind == CENTERS_TO_NODES ? 0 : (Real)0.5);
    const Taps taps = {first, {1 - place * r->inverse, place * r->inverse, 0}};
    return taps;
}

INLINE Real taps_sum(Taps taps, int kind, View field, int c, int step) {
    const Real two = taps.weights[0] * AT(field, c) + taps.weights[1] * AT(field, c + step);
    return kind == FACES_TO_FACES ? two + taps.weights[2] * AT(field, c + 2 * step) : two;
}

/* The second pass, at a point of the fine grid. */
INLINE Real refined_at(const Refinement *r, View rows, int kind_y, int kind_z, Point at) {
    const Taps y = taps_of(r, kind_y, 1, at.j), z = taps_of(r, kind_z, 2, at.k);
    const int c = grid_index(&r->rows, point_of(at.i, y.first, z.first));
    const int row = r->rows.row, plane = r->rows.plane; /* which is 0 in 2D */
    const Real two = z.weights[0] * taps_sum(y, kind_y, rows, c, row) +
                     z.weights[1] * taps_sum(y, kind_y, rows, c + plane, row);
    return kind_z == FACES_TO_FACES
               ? two + z.weights[2] * taps_sum(y, kind_y, rows, c + 2 * plane, row)
               : two;
}

#endif
