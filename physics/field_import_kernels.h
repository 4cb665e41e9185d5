/* The kernels of field_import.c. */
#include "engine/kernel.h"

typedef struct {
    Grid grid;
    View field;
    View values; /* [cell][parts], counted through this rank's block */
    int parts, part;
    Real ambient; /* that the values have, and the field has not */
} ImportArgs;

INLINE Real import_value(const ImportArgs *a, Point at, int part) {
    const Box block = grid_block(&a->grid);
    const Int64 row = at.j - block.low[1] + (Int64)box_length(block, 1) * (at.k - block.low[2]);
    return AT(a->values, (at.i - block.low[0] + row * box_length(block, 0)) * a->parts + part);
}

KERNEL_BRANCHING(import_unpack, ImportArgs, NO_TAG) {
    AT(a->field, grid_index(&a->grid, at)) = import_value(a, at, a->part) - a->ambient;
}

KERNEL_MAX(import_change, ImportArgs) {
    return import_value(a, at, 0) != AT(a->field, grid_index(&a->grid, at)) + a->ambient;
}

KERNEL_MAX(import_greatest, ImportArgs) {
    return (Wide)real_abs(import_value(a, at, a->part));
}

typedef struct {
    Grid grid;
    View dye, density;
    int divides;
} DyeArgs;

KERNEL(import_scale_dye, DyeArgs) {
    const int c = grid_index(&a->grid, at);
    const Real dye = AT(a->dye, c), density = real_max(AT(a->density, c), 0);
    AT(a->dye, c) =
        a->divides ? real_clamp(dye / real_max(density, REAL_MIN), 0, 1) : dye * density;
}
