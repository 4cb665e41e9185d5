#include "engine/kernel.h"
#include "physics/staggered.h"

enum { READ_SCALAR, READ_VELOCITY, READ_VORTICITY, READ_KINDS };

typedef struct {
    Grid grid;
    int kind;
    Velocity u;
    View scalar, to;
    Real inverse_h;
    int first_row; /* counted through the whole box */
} ReadoutArgs;

/* A point is cell i of row first_row + j. */
KERNEL_BY(readout_pack, ReadoutArgs, TAGS(grid.flat, 2, kind, READ_KINDS)) {
    const int row = a->first_row + at.j, ny = a->grid.n[1];
    const int c = grid_index(&a->grid, point_of(at.i, row % ny, row / ny));
    const Int64 n = at.i + (Int64)at.j * a->grid.n[0];
    if (a->kind == READ_SCALAR) {
        AT(a->to, n) = AT(a->scalar, c);
        return;
    }
    const Vec3 v = a->kind == READ_VELOCITY
                       ? velocity_at(&a->grid, &a->u, AT_CENTERS, c)
                       : vec3_scaled(velocity_curl(&a->grid, &a->u, c), a->inverse_h);
    AT(a->to, 3 * n) = v.x;
    AT(a->to, 3 * n + 1) = v.y;
    AT(a->to, 3 * n + 2) = v.z;
}
