#include "io/vdb/field.h"

#include <stddef.h>

VdbWindow vdb_window(const VdbField *f, Block box) {
    const Block whole = block_of_grid(f->grid->cells);
    if (!f->source)
        return (VdbWindow){whole, f->values};
    box = block_overlap(box, whole);
    const void *values = f->source->has_failed ? NULL : f->source->fetch(f->source, f->field, box);
    f->source->has_failed = !values;
    return (VdbWindow){box, values};
}

bool vdb_next_window(const VdbField *f, VdbWindow *window) {
    const int64_t *n = f->grid->cells, *at = window->box.first;
    int64_t cell = block_index(block_of_grid(n), at[0], at[1], at[2]) + block_items(window->box);
    if (cell == n[0] * n[1] * n[2])
        return false;
    Block next;
    for (int64_t axis = 0, room = VDB_BOX_CELLS; axis < 3; cell /= n[axis], room /= n[axis++]) {
        next.first[axis] = cell % n[axis];
        next.count[axis] = room > 1 ? room : 1;
    }
    *window = vdb_window(f, next);
    return window->values != NULL;
}

Block vdb_voxels_of(const VdbField *f, Block cells) {
    const int64_t *at = cells.first, *n = cells.count;
    return f->is_z_up
               ? (Block){{at[0], f->grid->cells[2] - at[2] - n[2], at[1]}, {n[0], n[2], n[1]}}
               : cells;
}

Block vdb_cells_of(const VdbField *f, Block voxels) {
    const int64_t *at = voxels.first, *n = voxels.count;
    return f->is_z_up
               ? (Block){{at[0], at[2], f->grid->cells[2] - at[1] - n[1]}, {n[0], n[2], n[1]}}
               : voxels;
}
