#include "engine/kernel.h"
#include "physics/detail/refinement.h"

typedef struct {
    Refinement r;
    int kind;
    View from, to;
} RefineArgs;

KERNEL_BY(refine_along_x, RefineArgs, TAG(kind, 3)) {
    const Taps taps = taps_of(&a->r, a->kind, 0, at.i);
    const int c = grid_index(&a->r.coarse, point_of(taps.first, at.j, at.k));
    AT(a->to, grid_index(&a->r.rows, at)) = taps_sum(taps, a->kind, a->from, c, 1);
}

KERNEL(refine_across, RefineArgs) {
    AT(a->to, grid_index(&a->r.fine, at)) =
        refined_at(&a->r, a->from, CENTERS_TO_CENTERS, CENTERS_TO_CENTERS, at);
}
