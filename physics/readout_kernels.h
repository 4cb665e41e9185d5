#include "engine/kernel.h"
#include "physics/solids.h"

enum { READ_SCALAR, READ_VELOCITY, READ_VORTICITY, READ_SOLID, READ_KINDS };

typedef struct {
    Grid grid;
    int kind;
    Solids solids;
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
    const Real distance = a->solids.present ? AT(a->solids.distance, c) : SOLIDS_FAR;
    if (a->kind == READ_SCALAR || a->kind == READ_SOLID) {
        AT(a->to, n) = a->kind == READ_SOLID ? real_clamp((Real)0.5 - distance, 0, 1)
                       : distance > 0        ? AT(a->scalar, c)
                                             : 0;
        return;
    }
    Vec3 v = vec3_of(0, 0, 0);
    if (a->kind == READ_VELOCITY && distance > 0)
        v = velocity_at(&a->grid, &a->u, AT_CENTERS, c);
    else if (a->kind == READ_VELOCITY)
        v = velocity_at(&a->grid, &a->solids.velocity, AT_CENTERS, c);
    else if (distance > 0)
        v = vec3_scaled(velocity_curl(&a->grid, &a->u, c), a->inverse_h);
    AT(a->to, 3 * n) = v.x;
    AT(a->to, 3 * n + 1) = v.y;
    AT(a->to, 3 * n + 2) = v.z;
}
