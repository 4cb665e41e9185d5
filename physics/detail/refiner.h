/* The host's side of refinement.h. */
#ifndef WISP_PHYSICS_DETAIL_REFINER_H
#define WISP_PHYSICS_DETAIL_REFINER_H

#include "physics/detail/refinement.h"
#include "physics/field.h"

/* The two must be split alike among the ranks. */
Refinement refinement_of(const Domain *coarse, const Domain *fine);

/* The fine points of a box of coarse ones. */
static inline Box refinement_box(const Refinement *r, Box box) {
    FOR_AXES (axis, &r->fine) {
        box.low[axis] *= 1 << r->shift;
        box.high[axis] *= 1 << r->shift;
    }
    return box;
}

/* The first pass, for all that this rank's part of a box of fine cells reads, their faces and nodes
 * included. `kind` is that along x. */
void refine_rows(const Domain *coarse, const Refinement *r, Field *from, int kind, Box cells,
                 View rows);

/* Both passes, for a field at the centres. */
void refine_centers(const Domain *coarse, const Refinement *r, View from, View rows, Box cells,
                    View to);

#endif
