#include "engine/kernel.h"
#include "physics/advection/region.h"
#include "physics/boundary/ghost_side.h"

typedef struct {
    Grid grid;
    int axis;
    GhostSide whole, part; /* as from boundary_side and boundary_part */
    View field;
    Real courant;
    View flux, earlier, aperture, values;
    Real gain;
    int is_velocity;
    Region cells;
} OpeningArgs;

INLINE Real opening_share(const OpeningArgs *a, const GhostSide *side, Point face) {
    return side_weight(&a->grid, side, a->axis, line_through(face, a->axis));
}

/* What the parts that are not open add to a face's velocity. */
INLINE Real opening_given(const OpeningArgs *a, const GhostSide *side, Point face) {
    return (1 - opening_share(a, side, face)) *
           side_value(&a->grid, side, a->axis, line_through(face, a->axis));
}

KERNEL_BRANCHING(opening_scale_weight, OpeningArgs, NO_TAG) {
    AT(a->field, grid_index(&a->grid, at)) *= opening_share(a, &a->whole, at);
}

/* Fluid that passes the share s of a face at the mean speed v has the speed v/s, which takes a
 * pressure of (1/s² − 1) v²/2 more. That loss is taken implicitly. */
KERNEL_BRANCHING(opening_impose_velocity, OpeningArgs, NO_TAG) {
    const int face = grid_index(&a->grid, at);
    const Real share = opening_share(a, &a->whole, at), given = opening_given(a, &a->whole, at);
    const Real v = AT(a->field, face) - given;
    const Real loss = a->courant * (1 / real_max(share, (Real)1e-9) - share) * real_abs(v);
    AT(a->field, face) = share > 0 ? given + 2 * v / (1 + real_sqrt(1 + 4 * loss)) : given;
}

INLINE RowSpan opening_faces(const OpeningArgs *a, int j, int k) {
    return region_faces(&a->cells, a->axis, j, k);
}

/* An inflow has its own share of what crosses a face, and the open parts divide the rest. */
INLINE Real opening_part_of(const OpeningArgs *a, Point face, Real crossing, Real aperture) {
    if (!(a->whole.varies & WEIGHTS_VARY))
        return crossing;
    const Real open = opening_share(a, &a->whole, face), all = opening_given(a, &a->whole, face),
               own = opening_given(a, &a->part, face), scale = aperture * a->courant;
    if (open > 0)
        return scale * own + opening_share(a, &a->part, face) / open * (crossing - scale * all);
    return all != 0 ? crossing * (own / all) : scale * own;
}

KERNEL_SPARSE_REDUCE(opening_crossing, OpeningArgs, opening_faces, Wide, (Wide)0, wide_add,
                     NO_TAG) {
    const int face = grid_index(&a->grid, at);
    const Real aperture = a->aperture.address ? AT(a->aperture, face) : 1;
    const Real crossing = a->gain * (a->is_velocity ? aperture : 1) *
                          ((AT(a->flux, face) + AT(a->earlier, face)) / 2);
    return wide_product(opening_part_of(a, at, crossing, aperture),
                        a->values.address ? AT(a->values, face) : 1);
}
