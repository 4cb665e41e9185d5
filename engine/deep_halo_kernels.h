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
} FastestArgs;

KERNEL_REDUCE(deep_halo_fastest, FastestArgs, Real, (Real)0, real_max, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    return real_max(real_max(real_abs(AT(a->components[0], c)), real_abs(AT(a->components[1], c))),
                    real_abs(AT(a->components[2], c)));
}
