#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    int axis;
    View u, previous;
    Real lead; /* dt / (2 last dt) */
} ExtrapolateArgs;

KERNEL_BY(momentum_extrapolate, ExtrapolateArgs, TAG(cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real u = AT(a->u, c), middle = u + a->lead * (u - AT(a->previous, c));
    AT(a->previous, c) = a->cut_cells.present
                             ? real_mix(AT(velocity_along(&a->cut_cells.wall_velocity, a->axis), c),
                                        middle, face_aperture(&a->cut_cells, a->axis, c))
                             : middle;
}
