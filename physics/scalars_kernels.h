#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/support.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Box cut; /* as in Obstacles */
    View q, excess, to;
    Real buoyancy;
    Point up; /* the unit vector of the axis along which layers lie, its step, and its apertures */
    int up_step;
    View up_aperture;
    Real largest_excess; /* as a share of the open volume */
    Real keep, gain;
} ScalarArgs;

#define SCALAR_TAGS TAGS_WITHIN(grid.is_2d, 2, cut_cells.present, cut)

INLINE Vec3 maxima_join(Vec3 u, Vec3 v) {
    return vec3_of(real_max(u.x, v.x), real_max(u.y, v.y), real_max(u.z, v.z));
}

INLINE Vec3 maxima_none(void) {
    return vec3_of((Real)-INFINITY, (Real)-INFINITY, (Real)-INFINITY);
}

/* The maxima of −q, of q, and of the rise in buoyancy from the cell below. */
INLINE Vec3 scalar_maxima(const ScalarArgs *a, Point at) {
    const int c = grid_index(&a->grid, at);
    const Real q = AT(a->q, c), open = cell_volume(&a->cut_cells, c);
    const Real rise = a->buoyancy * (q - AT(a->q, c - a->up_step));
    const Real aperture = a->cut_cells.present ? AT(a->up_aperture, c) : 1;
    const Real is_above_fluid =
        (Real)int_min(at.i * a->up.i + at.j * a->up.j + at.k * a->up.k, 1) * (Real)(aperture > 0);
    const Real ignored = open > 0 ? 0 : (Real)INFINITY;
    return vec3_of(-q - ignored, real_abs(q) <= REAL_MAX ? q - ignored : (Real)INFINITY,
                   is_above_fluid * rise);
}

typedef struct {
    Vec3 most;
    Support support;
} Survey;

INLINE Survey survey_of(Vec3 most, Support support) {
    const Survey survey = {most, support};
    return survey;
}

INLINE Survey survey_join(Survey s, Survey t) {
    return survey_of(maxima_join(s.most, t.most), support_join(s.support, t.support));
}

KERNEL_REDUCE(scalar_take_survey, ScalarArgs, Survey, survey_of(maxima_none(), support_none()),
              survey_join, SCALAR_TAGS) {
    return survey_of(scalar_maxima(a, at),
                     support_at(at, AT(a->q, grid_index(&a->grid, at)) == 0 ? NO_INDEX : 0));
}

KERNEL_BY(scalar_per_open_volume, ScalarArgs, SCALAR_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real open = cell_volume(&a->cut_cells, c), q = AT(a->q, c);
    const Real share = real_clamp(AT(a->excess, c) / real_max(open, REAL_MIN), -a->largest_excess,
                                  a->largest_excess);
    AT(a->to, c) = open > 0 ? q + q * share : 0;
}

KERNEL_SUM_BY(scalar_add_change, ScalarArgs, TAG(cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real before = AT(a->to, c), after = a->keep * before + a->gain * AT(a->q, c);
    AT(a->to, c) = after;
    return wide_product(after - before, cell_volume(&a->cut_cells, c) + AT(a->excess, c));
}

KERNEL_SUM_BY(scalar_content, ScalarArgs, SCALAR_TAGS) {
    const int c = grid_index(&a->grid, at);
    return (Wide)AT(a->q, c) * ((Wide)cell_volume(&a->cut_cells, c) + (Wide)AT(a->excess, c));
}
