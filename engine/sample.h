/* Linear interpolation of a field, at a displacement from one of its points. For kernels.
 * A field lies on the faces across the axis `location`, or at the centres if that is no axis. */
#ifndef WISP_ENGINE_SAMPLE_H
#define WISP_ENGINE_SAMPLE_H

#include "engine/grid.h"
#include "engine/vec3.h"

/* The index of the lowest corner of the cell that holds a position, and the position within it. */
typedef struct {
    int corner;
    Vec3 fraction;
} Stencil;

typedef struct {
    int index;
    Real fraction;
} Between;

/* Clamps index + shift to first … last, and splits it into an integer and a fraction. The shift is
 * split on its own, so the fraction keeps its precision however large the index is. */
INLINE Between between(int index, Real shift, int first, int last) {
    const Real room = (Real)(last - index);
    const Real held = real_clamp(shift, (Real)(first - index), room);
    const Real whole = real_min(real_floor(held), room - 1);
    const Between result = {index + (int)whole, held - whole};
    return result;
}

/* Wraps a shift on a periodic axis, so that it ends within half a cell of the period that starts at
 * index 0. `period` is 0 on any other axis. */
INLINE Real wrapped(int index, Real shift, Real period) {
    return shift - period * real_floor(((Real)index + (Real)0.5 + shift) / real_max(period, 1));
}

/* The indices that an interpolation may read along an axis: one layer of ghost cells, or as much of
 * the halo as holds values. A bound that does not apply is moved far away, since a branch would
 * keep a loop from running in vectors. */
enum { SAMPLE_FAR_AWAY = 1 << 29 };
INLINE int sample_first(const Grid *g, int axis) {
    const int is_split = grid_is_split(g, axis), wraps = is_split & g->periodic >> axis;
    return int_max(grid_least_stored(g, axis) - (1 - is_split) * SAMPLE_FAR_AWAY,
                   -1 - wraps * SAMPLE_FAR_AWAY);
}
INLINE int sample_last(const Grid *g, int location, int axis) {
    const int is_split = grid_is_split(g, axis), wraps = is_split & g->periodic >> axis;
    return int_min(grid_most_stored(g, axis) + 1 + (1 - is_split) * SAMPLE_FAR_AWAY,
                   grid_length(g, axis) + (location == axis) + wraps * SAMPLE_FAR_AWAY);
}

/* A position beyond the ghost layer takes the ghost's value. */
INLINE Stencil stencil_at(const Grid *g, int location, Point at, Vec3 shift) {
    const Between x = between(at.i, shift.x, sample_first(g, 0), sample_last(g, location, 0));
    const Between y = between(at.j, shift.y, sample_first(g, 1), sample_last(g, location, 1));
    const Between z = between(at.k, shift.z, sample_first(g, 2), sample_last(g, location, 2));
    const Stencil s = {grid_index(g, point_of(x.index, y.index, g->is_2d ? 0 : z.index)),
                       {x.fraction, y.fraction, z.fraction}};
    return s;
}

INLINE Real sample_edge(View field, int c, Real fraction) {
    const RealPair p = view_pair(field, c);
    return real_mix(p.first, p.second, fraction);
}

INLINE Real sample_face(const Grid *g, View field, int c, Vec3 fraction) {
    return real_mix(sample_edge(field, c, fraction.x), sample_edge(field, c + g->row, fraction.x),
                    fraction.y);
}

INLINE Real sample_field(const Grid *g, View field, int location, Point at, Vec3 shift) {
    const Stencil s = stencil_at(g, location, at, shift);
    const Real near = sample_face(g, field, s.corner, s.fraction);
    if (g->is_2d)
        return near;
    return real_mix(near, sample_face(g, field, s.corner + g->plane, s.fraction), s.fraction.z);
}

/* The inputs of a KERNEL_SAMPLING. The field must come from field_zeros, which pads it. On a
 * periodic axis its ghost cells must be filled periodically. */
typedef struct {
    Grid grid;
    int location;
    Vec3 period; /* in cells; 0 on an axis that is not periodic */
    View field;
    Real gain; /* converts a displacement into cells */
} Sampling;

/* A shift is a displacement times the gain. Its length is |x| + |y| + |z|. */
INLINE Real shift_length(const Grid *g, Vec3 shift) {
    const Real in_plane = real_abs(shift.x) + real_abs(shift.y);
    return g->is_2d ? in_plane : in_plane + real_abs(shift.z);
}

/* A short shift ends in the simplex of the point and its nearest neighbours, and is interpolated
 * linearly in that. A long one is interpolated trilinearly in its cell. Between these lengths the
 * two are blended, so that the result is continuous. */
#define SHIFT_SHORT ((Real)0.75)
#define SHIFT_LONG ((Real)1)

INLINE Real sampling_in_simplex(const Sampling *s, Point at, Vec3 shift) {
    const int c = grid_index(&s->grid, at);
    const Real own = AT(s->field, c);
    Real change = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, &s->grid) {
        const int step = grid_step(&s->grid, axis);
        const Real way = vec3_along(shift, axis);
        const Real below = AT(s->field, c - step), above = AT(s->field, c + step);
        change += real_abs(way) * ((way < 0 ? below : above) - own);
    }
    return own + change;
}

INLINE Real sampling_in_cell(const Sampling *s, Point at, Vec3 shift) {
    if (s->period.x + s->period.y + s->period.z > 0)
        shift = vec3_of(wrapped(at.i - grid_period_start(&s->grid, 0), shift.x, s->period.x),
                        wrapped(at.j - grid_period_start(&s->grid, 1), shift.y, s->period.y),
                        wrapped(at.k - grid_period_start(&s->grid, 2), shift.z, s->period.z));
    return sample_field(&s->grid, s->field, s->location, at, shift);
}

INLINE Real sampling_interpolate(const Sampling *s, Point at, Vec3 shift) {
    const Real share =
        (SHIFT_LONG - shift_length(&s->grid, shift)) * (1 / (SHIFT_LONG - SHIFT_SHORT));
    if (!(share < 1))
        return sampling_in_simplex(s, at, shift);
    const Real value = sampling_in_cell(s, at, shift);
    return share > 0 ? real_mix(value, sampling_in_simplex(s, at, shift), share) : value;
}

#endif
