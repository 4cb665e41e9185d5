#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    View rate, debt;
    Real courant;      /* seconds over h */
    Real share, speed; /* of the debt that is paid, and h over the step */
    View q, excess;
    int moves_volume; /* whether this is the last scalar */
} VolumeSourceArgs;

/* A cell that has closed pays nothing until it opens. */
KERNEL_BY(volume_source_carry, VolumeSourceArgs, TAG(cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real debt = AT(a->debt, c) + a->courant * AT(a->rate, c);
    const Real paid = cell_volume(&a->cut_cells, c) > 0 ? a->share * debt : 0;
    AT(a->debt, c) = debt - paid;
    AT(a->rate, c) = a->speed * paid;
}

KERNEL_BY(volume_source_add, VolumeSourceArgs, TAGS(moves_volume, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real open = cell_volume(&a->cut_cells, c), volume = real_max(open + AT(a->excess, c), 0);
    const Real added = open > 0 ? real_max(a->courant * AT(a->rate, c), -volume / 2) : 0;
    const Real q = AT(a->q, c);
    AT(a->q, c) = q - q * (added / real_max(volume + added, REAL_MIN));
    if (a->moves_volume)
        AT(a->excess, c) += added;
}
