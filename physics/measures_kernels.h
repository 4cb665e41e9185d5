#include "engine/kernel.h"
#include "physics/solids.h"

typedef struct {
    Grid grid;
    Velocity u;
    View scalar;
    Solids solids;
} MeasureArgs;

/* Only the fluid counts. */
INLINE Real measure_share(const MeasureArgs *a, int c) {
    return !a->solids.present || solids_fluid(&a->solids, c) ? 1 : 0;
}

KERNEL_SUM_BY(measure_sum, MeasureArgs, TAG(solids.present, 2)) {
    const int c = grid_index(&a->grid, at);
    return (Wide)(measure_share(a, c) * AT(a->scalar, c));
}

KERNEL_MAX(measure_peak, MeasureArgs) {
    return (Wide)real_abs(AT(a->scalar, grid_index(&a->grid, at)));
}

/* |u|², with each component the faster of the cell's two faces. */
KERNEL_MAX_BY(measure_speed_bound, MeasureArgs, TAG(grid.flat, 2)) {
    const int c = grid_index(&a->grid, at);
    Real square = 0;
    FOR_AXES (axis, &a->grid) {
        const Real below = AT(a->u.along[axis], c);
        const Real above = AT(a->u.along[axis], c + grid_step(&a->grid, axis));
        square += real_max(below * below, above * above);
    }
    return (Wide)square;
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
              TAGS(grid.flat, 2, solids.present, 2)) {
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
    return motion_of((Wide)(share * energy), (Wide)(share * vec3_dot(omega, omega)),
                     (Wide)(share * vec3_dot(u, u)));
}
