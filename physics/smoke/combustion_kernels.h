#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    View fuel, temperature, density, excess, source;
    Real ignition; /* above ambient */
    Real share;    /* of the fuel that burns where it is hot; or for the flame, the rate */
    Real heat, smoke, expansion; /* the last is the rate of the source for a cell of fuel */
    int expands;
} BurnArgs;

INLINE Real burn_amount(const BurnArgs *a, int c) {
    const Real amount = a->share * real_max(AT(a->fuel, c), 0);
    return AT(a->temperature, c) >= a->ignition ? amount : 0;
}

INLINE Real burn_volume(const BurnArgs *a, int c) {
    return cell_volume(&a->cut_cells, c) + AT(a->excess, c);
}

/* Sums the fuel that it burns. None burns in a pocket that a wall has squeezed shut. */
KERNEL_DOT(burn_fuel, BurnArgs, TAGS(expands, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real amount = burn_amount(a, c), burnt = cell_volume(&a->cut_cells, c) > 0 ? amount : 0;
    const Real content = burnt * burn_volume(a, c);
    AT(a->fuel, c) -= burnt;
    AT(a->temperature, c) += a->heat * burnt;
    AT(a->density, c) += a->smoke * burnt;
    if (a->expands)
        AT(a->source, c) += a->expansion * content;
    return content;
}

KERNEL(burn_show_flame, BurnArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->fuel, c) = burn_amount(a, c);
}

KERNEL_SUM(burn_sum_flame, BurnArgs) {
    const int c = grid_index(&a->grid, at);
    return wide_product(burn_amount(a, c), burn_volume(a, c));
}
