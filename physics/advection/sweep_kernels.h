#include "engine/kernel.h"
#include "physics/advection/region.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Box cut; /* as in Obstacles */
    Region cells;
    int axis;
    View flux, limited, aperture;
    Real has_aperture;     /* 1 if the flux includes that factor, and else 0 */
    RowSpan limited_cells; /* along the axis */
    Real gain, most_outflow;
    Real least_volume; /* less fluid than this is rounding */
    Real zero, one; /* against a constant, compilers take a minimum by a comparison or a branch */
    View q, excess, face_values;
    int moves_volume; /* whether this is the last scalar, after which V′ replaces V */
    Real keep;        /* the fraction that decay leaves */
    Real negligible;
} SweepArgs;

INLINE Real sweep_volume(const SweepArgs *a, int c) {
    return cell_volume(&a->cut_cells, c) + AT(a->excess, c);
}

INLINE Real sweep_flux(const SweepArgs *a, int face) {
    return AT(a->flux, face) *
           (a->cut_cells.present ? real_max(AT(a->aperture, face), a->has_aperture) : 1);
}

INLINE RowSpan sweep_cells(const SweepArgs *a, int j, int k) {
    return region_cells(&a->cells, j, k);
}

INLINE RowSpan sweep_faces(const SweepArgs *a, int j, int k) {
    return region_faces(&a->cells, a->axis, j, k);
}

/* Of the cell at this index along the axis, the share of its outflow that it can afford. */
INLINE Real sweep_affordable(const SweepArgs *a, int c, int index) {
    const Real outflow =
        a->gain * (real_max(AT(a->flux, c + grid_step(&a->grid, a->axis)), a->zero) -
                   real_min(AT(a->flux, c), a->zero));
    const Real allowed = a->most_outflow * real_max(sweep_volume(a, c), a->zero);
    const int is_limited =
        (outflow > allowed) & (index >= a->limited_cells.first) & (index < a->limited_cells.end);
    return is_limited ? allowed / outflow : 1;
}

KERNEL_SPARSE(sweep_limit_outflow, SweepArgs, sweep_faces,
              TAGS_WITHIN(axis, 3, cut_cells.present, cut)) {
    const int c = grid_index(&a->grid, at), index = point_along(at, a->axis);
    const Real flux = AT(a->flux, c), above = sweep_affordable(a, c, index),
               below = sweep_affordable(a, c - grid_step(&a->grid, a->axis), index - 1);
    AT(a->limited, c) = flux * (flux > 0 ? below : above);
}

/* x, but no further from 0 than either limit; and 0 if those differ in sign. */
INLINE Real limited_by(const SweepArgs *a, Real x, Real limit, Real other) {
    return real_min(real_max(x, real_min(real_max(limit, other), a->zero)),
                    real_max(real_min(limit, other), a->zero));
}

/* The mean of a cell's parabola over the share `courant` of it that is about to leave, less the
 * cell's own mean. `before` and `after` are the differences to its upwind and downwind neighbours.
 * The parabola is of third order where that makes no new extreme, and is monotone everywhere.
 * Colella and Woodward, J. Comput. Phys. 54 (1984); Koren's limiter (1993). */
INLINE Real parabola_outflow(const SweepArgs *a, Real before, Real after, Real courant) {
    const Real third = (Real)(1.0 / 3), sixth = (Real)(1.0 / 6);
    const Real ahead = limited_by(a, sixth * before + third * after, after, 2 * before);
    const Real behind = limited_by(a, third * before + sixth * after, before, 2 * after);
    return (1 - courant) * real_mix(ahead, behind, courant);
}

/* No slope is taken across a closed face. */
KERNEL_SPARSE(sweep_face_values, SweepArgs, sweep_faces,
              TAGS_WITHIN(axis, 3, cut_cells.present, cut)) {
    const int c = grid_index(&a->grid, at), step = grid_step(&a->grid, a->axis);
    const Real flux = sweep_flux(a, c), below = AT(a->q, c - step), above = AT(a->q, c);
    const Real from_below = (Real)(face_aperture(&a->cut_cells, a->axis, c - step) > 0) *
                            (below - AT(a->q, c - 2 * step));
    const Real from_above =
        (Real)(face_aperture(&a->cut_cells, a->axis, c + step) > 0) * (above - AT(a->q, c + step));
    const Real volume_below = sweep_volume(a, c - step), volume_above = sweep_volume(a, c);
    const Real volume = real_max(flux > 0 ? volume_below : volume_above, a->least_volume);
    const Real courant = real_min(real_abs(a->gain * flux) / volume, a->one);
    const Real upwind = flux > 0 ? below : above, downwind = flux > 0 ? above : below;
    AT(a->face_values, c) = upwind + parabola_outflow(a, flux > 0 ? from_below : from_above,
                                                      downwind - upwind, courant);
}

KERNEL_SPARSE(sweep_upwind_values, SweepArgs, sweep_faces, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Real below = AT(a->q, c - grid_step(&a->grid, a->axis)), above = AT(a->q, c);
    AT(a->face_values, c) = AT(a->flux, c) > 0 ? below : above;
}

/* It sums differences from q, so that a uniform field stays exact. */
KERNEL_SPARSE(sweep_update, SweepArgs, sweep_cells,
              TAGS_WITHIN(moves_volume, 2, cut_cells.present, cut)) {
    const int c = grid_index(&a->grid, at), above = c + grid_step(&a->grid, a->axis);
    const Real low = a->gain * sweep_flux(a, c), high = a->gain * sweep_flux(a, above),
               q = AT(a->q, c);
    const Real excess = AT(a->excess, c) + (low - high);
    const Real volume = real_max(cell_volume(&a->cut_cells, c) + excess, a->least_volume);
    const Real gained = low * (AT(a->face_values, c) - q) - high * (AT(a->face_values, above) - q);
    const Real value = a->keep * (q + gained / volume);
    AT(a->q, c) = real_abs(value) < a->negligible ? 0 : value;
    if (a->moves_volume)
        AT(a->excess, c) = excess;
}
