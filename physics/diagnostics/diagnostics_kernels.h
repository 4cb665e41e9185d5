#include "engine/kernel.h"
#include "engine/squares.h"
#include "physics/smoke/divergence.h"

typedef struct {
    Grid grid;
    Velocity u;
    CutCells cut_cells;
    Box cut;     /* as in Obstacles */
    Real scale;  /* of a sum of squares */
    View source; /* the h div u that is wanted */
} MeasureArgs;

/* 1 in a fluid cell, and 0 in a solid one. */
INLINE Real measure_share(const MeasureArgs *a, int c) {
    return !a->cut_cells.present || cell_is_fluid(&a->cut_cells, c) ? 1 : 0;
}

/* The speed of the faster of a cell's two faces across an axis. */
INLINE Real measure_component(const MeasureArgs *a, int axis, int c) {
    return real_max(real_abs(AT(a->u.along[axis], c)),
                    real_abs(AT(a->u.along[axis], c + grid_step(&a->grid, axis))));
}

INLINE Real measure_speed_square(const MeasureArgs *a, int c) {
    Real square = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, &a->grid)
        square += measure_component(a, axis, c) * measure_component(a, axis, c);
    return square;
}

KERNEL_MAX_BY(measure_speed_bound, MeasureArgs, TAG(grid.is_2d, 2)) {
    return (Wide)measure_speed_square(a, grid_index(&a->grid, at));
}

typedef struct {
    Real speed;           /* the bound on |u|² */
    Real sum;             /* that on |u| + |v| + |w| */
    SquareSum divergence; /* of h div u */
} VelocitySquares;

INLINE VelocitySquares velocity_squares(Real speed, Real sum, SquareSum divergence) {
    const VelocitySquares squares = {speed, sum, divergence};
    return squares;
}

INLINE VelocitySquares velocity_squares_join(VelocitySquares x, VelocitySquares y) {
    return velocity_squares(real_max(x.speed, y.speed), real_max(x.sum, y.sum),
                            square_sum_add(x.divergence, y.divergence));
}

INLINE VelocitySquares measure_velocity_at(const MeasureArgs *a, Point at, int has_source) {
    const Grid *g = &a->grid;
    const int c = grid_index(g, at);
    const Real divergence = a->cut_cells.present
                                ? cut_cell_divergence(g, &a->u, a->cut_cells.aperture.along,
                                                      &a->cut_cells.wall_velocity, c)
                                : velocity_divergence(g, &a->u, c);
    Real sum = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, g)
        sum += measure_component(a, axis, c);
    return velocity_squares(
        measure_speed_square(a, c), sum,
        square_sum_of(has_source ? divergence - AT(a->source, c) : divergence, a->scale));
}

KERNEL_REDUCE(measure_velocity, MeasureArgs, VelocitySquares,
              velocity_squares(0, 0, square_sum(0, 0)), velocity_squares_join,
              TAGS_WITHIN(grid.is_2d, 2, cut_cells.present, cut)) {
    return measure_velocity_at(a, at, 0);
}

KERNEL_REDUCE(measure_velocity_with_source, MeasureArgs, VelocitySquares,
              velocity_squares(0, 0, square_sum(0, 0)), velocity_squares_join,
              TAGS_WITHIN(grid.is_2d, 2, cut_cells.present, cut)) {
    return measure_velocity_at(a, at, 1);
}

typedef struct {
    Wide energy;    /* Σ |u|² */
    Wide enstrophy; /* Σ |h ω|² */
    Wide fastest;   /* max |u|², at the centres */
} Motion;

INLINE Motion motion_of(Wide energy, Wide enstrophy, Wide fastest) {
    const Motion motion = {energy, enstrophy, fastest};
    return motion;
}

INLINE Motion motion_join(Motion x, Motion y) {
    return motion_of(x.energy + y.energy, x.enstrophy + y.enstrophy,
                     wide_max(x.fastest, y.fastest));
}

/* The energy is taken on the faces, where the projection is orthogonal. */
KERNEL_REDUCE(measure_motion, MeasureArgs, Motion, motion_of(0, 0, 0), motion_join,
              TAGS(grid.is_2d, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    Real energy = 0;
    FOR_AXES (axis, &a->grid) {
        const Real below = AT(a->u.along[axis], c);
        const Real above = AT(a->u.along[axis], c + grid_step(&a->grid, axis));
        energy += (below * below + above * above) / 2;
    }
    const Vec3 u = velocity_at(&a->grid, &a->u, AT_CENTERS, c);
    const Vec3 omega = velocity_curl(&a->grid, &a->u, c);
    const Real share = measure_share(a, c);
    const Wide speed = wide_product(u.x, u.x) + wide_product(u.y, u.y) + wide_product(u.z, u.z);
    return motion_of((Wide)(share * energy), (Wide)(share * vec3_dot(omega, omega)),
                     (Wide)share * speed);
}
