#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

enum { EXPORT_SCALAR, EXPORT_VELOCITY, EXPORT_VORTICITY, EXPORT_SOLID, EXPORT_KINDS };

typedef struct {
    Grid grid;
    int kind;
    CutCells cut_cells;
    Velocity u;
    View scalar, to;
    Real inverse_h;
    Real in_solids; /* a scalar's value in a closed cell */
    Real ambient;   /* added to a scalar */
    int first_row;  /* counted through this rank's block */
    View variance;  /* over time, if `to` is the mean */
    Real share;     /* of the time so far that this sample stands for */
} ExportArgs;

/* A point is cell i of row first_row + j. */
INLINE int export_cell(const ExportArgs *a, Point at) {
    const int row = a->first_row + at.j, ny = box_length(grid_block(&a->grid), 1);
    return at.i + row % ny * a->grid.row + row / ny * a->grid.plane;
}

/* Its place among the values that one launch writes. */
INLINE Int64 export_place(const ExportArgs *a, Point at) {
    return at.i + (Int64)at.j * box_length(grid_block(&a->grid), 0);
}

INLINE Real export_distance(const ExportArgs *a, int c) {
    return a->cut_cells.present ? AT(a->cut_cells.distance, c) : MAX_WALL_DISTANCE;
}

INLINE Real export_scalar(const ExportArgs *a, int c) {
    const Real open = cell_volume(&a->cut_cells, c);
    if (a->kind == EXPORT_SOLID)
        return real_max(1 - open, 0);
    const Real value = AT(a->scalar, c);
    return (open > 0 ? value : a->in_solids) + a->ambient;
}

INLINE Vec3 export_vector(const ExportArgs *a, int c) {
    const Real distance = export_distance(a, c);
    if (a->kind == EXPORT_VELOCITY && distance > 0)
        return velocity_at(&a->grid, &a->u, AT_CENTERS, c);
    if (a->kind == EXPORT_VELOCITY)
        return velocity_at(&a->grid, &a->cut_cells.wall_velocity, AT_CENTERS, c);
    if (distance > 0)
        return vec3_scaled(velocity_curl(&a->grid, &a->u, c), a->inverse_h);
    return vec3_of(0, 0, 0);
}

KERNEL_BY(export_pack, ExportArgs, TAGS(grid.is_2d, 2, kind, EXPORT_KINDS)) {
    const int c = export_cell(a, at);
    const Int64 n = export_place(a, at);
    if (a->kind == EXPORT_SCALAR || a->kind == EXPORT_SOLID) {
        AT(a->to, n) = export_scalar(a, c);
        return;
    }
    const Vec3 v = export_vector(a, c);
    AT(a->to, 3 * n) = v.x;
    AT(a->to, 3 * n + 1) = v.y;
    AT(a->to, 3 * n + 2) = v.z;
}

/* The weighted form of Welford's update, which subtracts no large sums. */
INLINE void export_accumulate(const ExportArgs *a, Int64 n, Real value) {
    const Real mean = AT(a->to, n), variance = AT(a->variance, n), off = value - mean;
    AT(a->to, n) = mean + a->share * off;
    AT(a->variance, n) = variance + a->share * ((1 - a->share) * off * off - variance);
}

KERNEL_BY(export_sample, ExportArgs, TAGS(grid.is_2d, 2, kind, EXPORT_KINDS)) {
    const int c = export_cell(a, at);
    const Int64 n = export_place(a, at);
    if (a->kind == EXPORT_SCALAR || a->kind == EXPORT_SOLID) {
        export_accumulate(a, n, export_scalar(a, c));
        return;
    }
    const Vec3 v = export_vector(a, c);
    export_accumulate(a, 3 * n, v.x);
    export_accumulate(a, 3 * n + 1, v.y);
    export_accumulate(a, 3 * n + 2, v.z);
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

INLINE Real export_magnitude(const ExportArgs *a, int c) {
    if (a->kind == EXPORT_SCALAR)
        return export_scalar(a, c);
    const Vec3 v = export_vector(a, c);
    return a->kind == EXPORT_VORTICITY && a->grid.is_2d ? v.z : vec3_length(v);
}

/* A float for each cell, of any kind before EXPORT_SOLID. */
KERNEL_REDUCE(export_for_display, ExportArgs, Extremes, extremes_none(), extremes_join,
              TAG(kind, EXPORT_SOLID)) {
    const float value = (float)export_magnitude(a, export_cell(a, at));
    AT_AS(float, a->to, export_place(a, at)) = value;
    return extremes_of((Wide)value, (Wide)value);
}
