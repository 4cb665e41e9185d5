#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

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
INLINE int readout_cell(const ReadoutArgs *a, Point at) {
    const int row = a->first_row + at.j, ny = a->grid.n[1];
    return grid_index(&a->grid, point_of(at.i, row % ny, row / ny));
}

INLINE Real readout_distance(const ReadoutArgs *a, int c) {
    return a->solids.present ? AT(a->solids.distance, c) : SOLIDS_FAR;
}

INLINE Real readout_scalar(const ReadoutArgs *a, int c) {
    const Real distance = readout_distance(a, c);
    return a->kind == READ_SOLID ? real_clamp((Real)0.5 - distance, 0, 1)
           : distance > 0        ? AT(a->scalar, c)
                                 : 0;
}

INLINE Vec3 readout_vector(const ReadoutArgs *a, int c) {
    const Real distance = readout_distance(a, c);
    if (a->kind == READ_VELOCITY && distance > 0)
        return velocity_at(&a->grid, &a->u, AT_CENTERS, c);
    if (a->kind == READ_VELOCITY)
        return velocity_at(&a->grid, &a->solids.velocity, AT_CENTERS, c);
    if (distance > 0)
        return vec3_scaled(velocity_curl(&a->grid, &a->u, c), a->inverse_h);
    return vec3_of(0, 0, 0);
}

KERNEL_BY(readout_pack, ReadoutArgs, TAGS(grid.flat, 2, kind, READ_KINDS)) {
    const int c = readout_cell(a, at);
    const Int64 n = at.i + (Int64)at.j * a->grid.n[0];
    if (a->kind == READ_SCALAR || a->kind == READ_SOLID) {
        AT(a->to, n) = readout_scalar(a, c);
        return;
    }
    const Vec3 v = readout_vector(a, c);
    AT(a->to, 3 * n) = v.x;
    AT(a->to, 3 * n + 1) = v.y;
    AT(a->to, 3 * n + 2) = v.z;
}

typedef struct {
    Wide low, high;
} Extremes;

INLINE Extremes extremes_of(Wide low, Wide high) {
    const Extremes extremes = {low, high};
    return extremes;
}

INLINE Extremes extremes_none(void) {
    return extremes_of((Wide)INFINITY, (Wide)-INFINITY);
}

INLINE Extremes extremes_join(Extremes x, Extremes y) {
    return extremes_of(-wide_max(-x.low, -y.low), wide_max(x.high, y.high));
}

INLINE Real readout_shown(const ReadoutArgs *a, int c) {
    if (a->kind == READ_SCALAR)
        return readout_scalar(a, c);
    const Vec3 v = readout_vector(a, c);
    return a->kind == READ_VORTICITY && a->grid.flat ? v.z : vec3_length(v);
}

/* A float for each cell, of any kind before READ_SOLID. */
KERNEL_REDUCE(readout_show, ReadoutArgs, Extremes, extremes_none(), extremes_join,
              TAG(kind, READ_SOLID)) {
    const float value = (float)readout_shown(a, readout_cell(a, at));
    AT_AS(float, a->to, at.i + (Int64)at.j * a->grid.n[0]) = value;
    return extremes_of((Wide)value, (Wide)value);
}
