#include "engine/grid.h"
#include "engine/kernel.h"

typedef struct {
    Grid to_grid, from_grid;
    View to, from;
    int is_wide; /* whether an element has 8 bytes, or else 4 */
} RelayoutArgs;

KERNEL_BY(deep_halo_copy, RelayoutArgs, TAG(is_wide, 2)) {
    const int to = grid_index(&a->to_grid, at), from = grid_index(&a->from_grid, at);
    if (a->is_wide)
        AT_AS(Uint64, a->to, to) = AT_AS(Uint64, a->from, from);
    else
        AT_AS(int, a->to, to) = AT_AS(int, a->from, from);
}

typedef struct {
    Grid grid;
    View components[3];
    Real gain;
    Real low[3], high[3]; /* a displacement counts if it can end outside these */
} ReachArgs;

KERNEL_REDUCE(deep_halo_displacement, ReachArgs, Real, (Real)0, real_max, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    Real most = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const Real cells = a->gain * real_abs(AT(a->components[axis], c)),
                   index = (Real)point_along(at, axis);
        const Real room = real_min(index - a->low[axis], a->high[axis] - index);
        most = real_max(most, cells > room ? cells : 0);
    }
    return most;
}
