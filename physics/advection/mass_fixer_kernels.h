#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    View field, capacity;
    Real sign;  /* of the deficit */
    Real reach; /* from the walls, in cells */
    Real share;
} MassFixerArgs;

/* A cell's capacity is how far it can change before it passes all of its neighbours. Sums that. */
KERNEL_SUM(mass_fixer_capacity, MassFixerArgs) {
    const int c = grid_index(&a->grid, at);
    Real capacity = 0;
    if (cell_is_fluid(&a->cut_cells, c) && AT(a->cut_cells.distance, c) <= a->reach)
        FOR_DIRECTIONS (direction, &a->grid)
            if (cell_reaches(&a->grid, &a->cut_cells, c, direction))
                capacity = real_max(
                    capacity, a->sign * (AT(a->field, c + direction_step(&a->grid, direction)) -
                                         AT(a->field, c)));
    AT(a->capacity, c) = capacity;
    return (Wide)capacity;
}

KERNEL(mass_fixer_apply, MassFixerArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->field, c) += a->sign * a->share * AT(a->capacity, c);
}
