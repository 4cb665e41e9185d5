#include "engine/kernel.h"
#include "physics/diagnostics/mean.h"
#include "physics/smoke/region_index.h"

typedef struct {
    RegionIndex index;
    View labels;
    int label; /* of the region at hand */
    View volume, p;
    Scalar mean;
} NullSpaceArgs;

INLINE Real null_space_holds(const NullSpaceArgs *a, Point at) {
    return (Real)(AT_AS(int, a->labels, region_slot(&a->index, at)) == a->label);
}

/* A cell's weight is 1 − `solid` of a frame file. */
KERNEL_REDUCE(null_space_mean, NullSpaceArgs, Mean, mean_of(0, 0), mean_add, NO_TAG) {
    const int c = grid_index(&a->index.grid, at);
    const Real fluid = real_min(AT(a->volume, c), 1);
    return mean_term(AT(a->p, c), fluid * null_space_holds(a, at));
}

KERNEL(null_space_subtract, NullSpaceArgs) {
    AT(a->p, grid_index(&a->index.grid, at)) -=
        null_space_holds(a, at) * mean_value(SCALAR_AS(Mean, a->mean));
}
