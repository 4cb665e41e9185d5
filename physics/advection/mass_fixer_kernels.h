#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    Solids solids;
    View field, room;
    Real sign;  /* of what is owed */
    Real reach; /* from the walls, in cells */
    Real share;
} RefundArgs;

/* How far a cell may go toward the furthest of its neighbours; sums that. */
KERNEL_SUM(refund_room, RefundArgs) {
    const int c = grid_index(&a->grid, at);
    Real room = 0;
    if (solids_fluid(&a->solids, c) && AT(a->solids.distance, c) <= a->reach)
        FOR_DIRECTIONS (direction, &a->grid)
            if (solids_passable(&a->grid, &a->solids, c, direction))
                room = real_max(room,
                                a->sign * (AT(a->field, c + direction_step(&a->grid, direction)) -
                                           AT(a->field, c)));
    AT(a->room, c) = room;
    return (Wide)room;
}

KERNEL(refund_pay, RefundArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->field, c) += a->sign * a->share * AT(a->room, c);
}
