#include "engine/kernel.h"
#include "physics/advection/region.h"
#include "physics/detail/refinement.h"
#include "physics/noise.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity u, earlier;
    int axis;
    View from, to;
    Real gain;
    Vec3 period;
} EddySourceArgs;

/* It is free of divergence in solid cells too. */
KERNEL_BY(eddy_flux, EddySourceArgs, TAGS(axis, 3, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real mean = (AT(a->u.along[a->axis], c) + AT(a->earlier.along[a->axis], c)) / 2;
    AT(a->to, c) = a->cut_cells.present ? real_mix(AT(a->cut_cells.wall_velocity.along[a->axis], c),
                                                   mean, face_aperture(&a->cut_cells, a->axis, c))
                                        : mean;
}

/* h |ω|, which ends before any obstacle. */
KERNEL_BY(eddy_amplitude, EddySourceArgs, TAGS(grid.is_2d, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real room =
        a->cut_cells.present ? real_clamp((AT(a->cut_cells.distance, c) - (Real)1.5) / 2, 0, 1) : 1;
    AT(a->to, c) = a->gain * room * vec3_length(velocity_curl(&a->grid, &a->u, c));
}

/* The pattern need not keep up with a flow of over four cells a step, so no deep halo is needed. */
KERNEL_BY(eddy_carry_shift, EddySourceArgs, TAG(grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at);
    const Vec3 u = vec3_scaled(velocity_at(&a->grid, &a->u, AT_CENTERS, c), a->gain);
    const Vec3 back =
        vec3_of(real_clamp(u.x, -4, 4), real_clamp(u.y, -4, 4), real_clamp(u.z, -4, 4));
    const Vec3 shift = vec3_of(wrapped(at.i - grid_period_start(&a->grid, 0), back.x, a->period.x),
                               wrapped(at.j - grid_period_start(&a->grid, 1), back.y, a->period.y),
                               wrapped(at.k - grid_period_start(&a->grid, 2), back.z, a->period.z));
    AT(a->to, c) =
        vec3_along(back, a->axis) + sample_field(&a->grid, a->from, AT_CENTERS, at, shift);
}

typedef struct {
    Refinement r;
    Region cells;
    View amplitude, shifts[3]; /* refined along x */
    Noise octaves[3];
    int has_third, adds;
    Velocity potential;
    View rows, to;
    int axis, has_eddies;
    View aperture, flux; /* coarse */
} EddyArgs;

INLINE RowSpan eddy_nodes(const EddyArgs *a, int j, int k) {
    const RowSpan span =
        row_span_join(region_faces(&a->cells, 1, j, k), region_faces(&a->cells, 1, j, k - 1));
    return row_span(span.first, span.end + 1);
}

INLINE RowSpan eddy_faces(const EddyArgs *a, int j, int k) {
    return region_faces(&a->cells, a->axis, j, k);
}

INLINE Real eddy_at_node(const EddyArgs *a, View rows, Point at) {
    return refined_at(&a->r, rows, CENTERS_TO_NODES, CENTERS_TO_NODES, at);
}

/* It is 0 on a side that is not periodic, and 1 from two coarse cells on. */
INLINE Real eddy_room(const EddyArgs *a, int axis, int index) {
    const int has_sides = (axis < grid_dimensions(&a->r.fine)) & !(a->r.fine.periodic >> axis & 1);
    const int cells = int_min(index, grid_length(&a->r.fine, axis) - index) + (1 - has_sides) * 16;
    return (Real)int_min(cells, 2 << a->r.shift) * a->r.inverse / 2;
}

/* Of one pattern. */
KERNEL_SPARSE(eddy_potential, EddyArgs, eddy_nodes, TAGS(adds, 2, has_third, 2)) {
    const int c = grid_index(&a->r.fine, at);
    const Vec3 shift = vec3_of(eddy_at_node(a, a->shifts[0], at), eddy_at_node(a, a->shifts[1], at),
                               eddy_at_node(a, a->shifts[2], at));
    const Vec3 x = vec3_moved(vec3_of((Real)at.i, (Real)at.j, (Real)at.k), shift, 1 / a->r.inverse);
    Vec3 sum = vec3_plus(noise_at(&a->octaves[0], x), noise_at(&a->octaves[1], x));
    if (a->has_third)
        sum = vec3_plus(sum, noise_at(&a->octaves[2], x));
    sum = vec3_scaled(sum, eddy_at_node(a, a->amplitude, at) * eddy_room(a, 0, at.i) *
                               (eddy_room(a, 1, at.j) * eddy_room(a, 2, at.k)));
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        AT(a->potential.along[axis], c) =
            (a->adds ? AT(a->potential.along[axis], c) : 0) + vec3_along(sum, axis);
}

KERNEL_SPARSE(eddy_velocity, EddyArgs, eddy_faces, TAGS(axis, 3, has_eddies, 2)) {
    const int c = grid_index(&a->r.fine, at);
    const Real smooth =
        refined_at(&a->r, a->rows, a->axis == 1 ? FACES_TO_FACES : CENTERS_TO_CENTERS,
                   a->axis == 2 ? FACES_TO_FACES : CENTERS_TO_CENTERS, at);
    AT(a->to, c) =
        a->has_eddies ? smooth + potential_curl(&a->r.fine, &a->potential, a->axis, c) : smooth;
}

/* A fine face that lies in a closed coarse one lets through only what the wall pushes. */
KERNEL_BRANCHING(eddy_close_face, EddyArgs, NO_TAG) {
    const int shift = a->r.shift,
              parent =
                  grid_index(&a->r.coarse, point_of(at.i >> shift, at.j >> shift, at.k >> shift));
    if (point_along(at, a->axis) % (1 << shift) == 0 && AT(a->aperture, parent) == 0)
        AT(a->to, grid_index(&a->r.fine, at)) = AT(a->flux, parent);
}
