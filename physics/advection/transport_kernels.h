#include "engine/kernel.h"
#include "physics/advection/region.h"
#include "physics/obstacles/cut_cells.h"
#include "solvers/multigrid/laplacian.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Box cut; /* as in Obstacles */
    Region cells;
    Velocity flux, earlier; /* their mean counts */
    Real gain;
    int is_velocity; /* whether the flux has yet to be multiplied by the aperture */
    View excess, to;
    Real substeps;
    int axis, borrows;
    View q[SCALARS_AT_ONCE]; /* an active scalar stands in for any that is not */
    Real safe_excess;        /* as a share of the open volume */
    Real resets;             /* 1 if a cell gets its own volume again after each substep */
} TransportArgs;

#define TRANSPORT_TAGS TAGS_WITHIN(grid.is_2d, 2, cut_cells.present, cut)

INLINE RowSpan transport_cells(const TransportArgs *a, int j, int k) {
    return region_cells(&a->cells, j, k);
}

/* The fluid that the sweeps take from a cell is multiplied by this, so that some is always left. */
#define OUTFLOW_MARGIN ((Real)1.25)

/* What all substeps together do to one cell, in cells of volume. */
typedef struct {
    Real outflow; /* through all faces */
    Real need;   /* the most that is gone at the end of any sweep, whatever the order of the axes */
    Real excess; /* at the end */
    Real least;  /* of its volumes at the start and at the end */
} CellBudget;

INLINE Real transport_flux(const TransportArgs *a, int axis, int face) {
    const Real aperture = face_aperture(&a->cut_cells, axis, face);
    return a->gain * (a->is_velocity ? aperture : 1) *
           ((AT(a->flux.along[axis], face) + AT(a->earlier.along[axis], face)) / 2);
}

INLINE CellBudget cell_budget(const TransportArgs *a, int c) {
    const Real excess = AT(a->excess, c);
    CellBudget budget = {0, 0, excess, 0};
    Real losses = 0;
    FOR_AXES (axis, &a->grid) {
        const Real low = transport_flux(a, axis, c),
                   high = transport_flux(a, axis, c + grid_step(&a->grid, axis));
        const Real outflow = real_max(high, 0) - real_min(low, 0),
                   loss = OUTFLOW_MARGIN * real_max(high - low, 0);
        budget.outflow += outflow;
        budget.need = real_max(budget.need, outflow - loss);
        budget.excess += low - high;
        losses += loss;
    }
    budget.need += losses;
    budget.least = cell_volume(&a->cut_cells, c) + real_min(excess, budget.excess);
    return budget;
}

/* A cell with less fluid than this forces no more substeps. */
#define LEAST_USABLE ((Real)1 / 16)

/* Maxima over the cells. */
typedef struct {
    Real substeps;
    Real if_half_full; /* the same if every cell were at least that */
    Real shortage;     /* by which a cell is too empty for any number of them to suffice */
} Demand;

INLINE Demand demand_of(Real substeps, Real if_half_full, Real shortage) {
    const Demand demand = {substeps, if_half_full, shortage};
    return demand;
}

INLINE Demand demand_none(void) {
    return demand_of(0, 0, 0);
}

INLINE Demand demand_join(Demand x, Demand y) {
    return demand_of(real_max(x.substeps, y.substeps), real_max(x.if_half_full, y.if_half_full),
                     real_max(x.shortage, y.shortage));
}

INLINE Demand demand_for(CellBudget budget) {
    const Real substeps = budget.need / real_max(budget.least, LEAST_USABLE);
    return demand_of(substeps, real_min(substeps, 2 * budget.need), LEAST_USABLE - budget.least);
}

typedef struct {
    Demand demand;
    RealPair sums[SCALARS_AT_ONCE]; /* Σ |q|, and the same weighted by the final excess over what is
                                     safe */
} Forecast;

INLINE Forecast forecast_of(Demand demand) {
    const Forecast forecast = {{demand.substeps, demand.if_half_full, demand.shortage}, {{0, 0}}};
    return forecast;
}

INLINE Forecast forecast_join(Forecast x, Forecast y) {
    Forecast both = forecast_of(demand_join(x.demand, y.demand));
    UNROLL
    for (int n = 0; n < SCALARS_AT_ONCE; n++)
        both.sums[n] = pair_add(x.sums[n], y.sums[n]);
    return both;
}

KERNEL_SPARSE_REDUCE(transport_demand, TransportArgs, transport_cells, Forecast,
                     forecast_of(demand_none()), forecast_join, TRANSPORT_TAGS) {
    const int c = grid_index(&a->grid, at);
    const int is_fluid = !a->cut_cells.present || cell_is_fluid(&a->cut_cells, c);
    CellBudget budget = cell_budget(a, c);
    budget.need = is_fluid ? budget.need : 0;
    budget.least = (is_fluid ? budget.least : 1) * (1 - a->resets) + a->resets;
    Forecast forecast = forecast_of(demand_for(budget));
    const Real unsafe =
        real_max(real_abs(budget.excess) - a->safe_excess * cell_volume(&a->cut_cells, c), 0);
    UNROLL
    for (int n = 0; n < SCALARS_AT_ONCE; n++) {
        const Real size = real_abs(AT(a->q[n], c));
        forecast.sums[n] = pair_of(size, size * unsafe);
    }
    return forecast;
}

/* A parent must also afford its small cells' loans. */
KERNEL_REDUCE(transport_demand_of_parents, TransportArgs, Demand, demand_none(), demand_join,
              NO_TAG) {
    const int c = grid_index(&a->grid, at);
    if (real_abs(AT(a->cut_cells.distance, c) - 1) > 1)
        return demand_none();
    CellBudget budget = cell_budget(a, c);
    int children = 0;
    for (int direction = 0; direction < 2 * grid_dimensions(&a->grid); direction++)
        if (cell_is_parent_of(&a->grid, &a->cut_cells, c, direction)) {
            const CellBudget child = cell_budget(a, c + direction_step(&a->grid, direction));
            budget.need += OUTFLOW_MARGIN * child.outflow;
            budget.least += real_min(child.least, 0);
            children++;
        }
    return children > 0 ? demand_for(budget) : demand_none();
}

/* By the volume that an expanding flow has taken from a cell. */
KERNEL_SPARSE(transport_dilute, TransportArgs, transport_cells, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Real q = AT(a->to, c);
    AT(a->to, c) = q + q * real_min(AT(a->excess, c), 0);
}

KERNEL_SPARSE(transport_clear_excess, TransportArgs, transport_cells, NO_TAG) {
    AT(a->excess, grid_index(&a->grid, at)) = 0;
}

/* It is zero in a closed cell, which has no equation. */
KERNEL_BY(transport_final_excess, TransportArgs, TRANSPORT_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Real excess = cell_budget(a, c).excess;
    AT(a->to, c) = cell_volume(&a->cut_cells, c) > 0 ? excess : 0;
}

/* What the small cell c takes from its parent. */
INLINE Real loan_of(const TransportArgs *a, int c) {
    if (!a->borrows)
        return -AT(a->excess, c);
    const CellBudget budget = cell_budget(a, c);
    return real_max(OUTFLOW_MARGIN * budget.outflow / a->substeps - budget.least, 0);
}

/* No cell has its parent beyond a side. */
KERNEL_BRANCHING(transport_loan, TransportArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at), below = c - grid_step(&a->grid, a->axis);
    AT(a->to, c) = cell_parent(&a->cut_cells, c) == 2 * a->axis           ? loan_of(a, c)
                   : cell_parent(&a->cut_cells, below) == 2 * a->axis + 1 ? -loan_of(a, below)
                                                                          : 0;
}

typedef struct {
    Laplacian A;
    View aperture; /* if A's weights are stored */
    View u, earlier, potential, to;
    int axis;
    Real gain;
} FaceFluxArgs;

INLINE Real face_flux(const FaceFluxArgs *a, int c) {
    return a->gain * (a->A.stored ? AT(a->aperture, c) : 1) *
           ((AT(a->u, c) + AT(a->earlier, c)) / 2);
}

KERNEL_BY(transport_face_flux, FaceFluxArgs, TAG(A.stored, 2)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->to, c) = face_flux(a, c);
}

KERNEL_BY(transport_corrected_flux, FaceFluxArgs, TAGS(axis, 3, A.stored, 2)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->to, c) = face_flux(a, c) -
                   laplacian_face_side(&a->A, at, a->axis) *
                       laplacian_stored_weight(&a->A, at, a->axis, 0) *
                       (AT(a->potential, c) - AT(a->potential, c - grid_step(&a->A.grid, a->axis)));
}
