#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity u, previous;
    Real lead; /* dt / (2 last dt) */
} ExtrapolateArgs;

KERNEL_BY(momentum_extrapolate, ExtrapolateArgs, TAGS(grid.is_2d, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    FOR_AXES (axis, &a->grid) {
        const Real u = AT(a->u.along[axis], c),
                   middle = u + a->lead * (u - AT(a->previous.along[axis], c));
        AT(a->previous.along[axis], c) =
            a->cut_cells.present ? real_mix(AT(a->cut_cells.wall_velocity.along[axis], c), middle,
                                            face_aperture(&a->cut_cells, axis, c))
                                 : middle;
    }
}
