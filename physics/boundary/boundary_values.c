#include "physics/boundary/boundary_values.h"

/* Beyond an open side lies fluid with the initial velocity, and no smoke or heat. */
static Quantity given(const Flow *f, int axis, int end, int holds) {
    const Side *side = &f->scene->domain.sides[axis][end];
    if (holds >= HOLDS_SCALAR)
        return side->scalar[holds - HOLDS_SCALAR];
    return quantity_along(side->type == SIDE_OPEN ? &f->scene->initial.velocity : &side->velocity,
                          holds);
}

/* Into the staging, for each line that needs one: the value at t, or with a dt its change over
 * that. Returns the greatest magnitude. */
static double evaluate(const Flow *f, int axis, int end, int holds, double t, double dt) {
    const Quantity q = given(f, axis, end, holds);
    const Box lines =
        q.formula && q.formula->uses_space ? grid_lines(&f->grid, axis) : box_of(1, 1, 1);
    double greatest = 0, x[3];
    Real *to = f->side_staging;
    for (int j = lines.low[1]; j < lines.high[1]; j++)
        for (int i = lines.low[0]; i < lines.high[0]; i++) {
            const Point first = line_start(point_of(i, j, 0), axis);
            flow_position(f, location_of(holds),
                          point_moved(first, axis, end ? f->grid.n[axis] : -1), x);
            *to = (Real)(flow_value(f, q, x, t + dt) - (dt > 0 ? flow_value(f, q, x, t) : 0));
            greatest = fmax(greatest, fabs((double)*to++));
        }
    return greatest;
}

static void refresh(Flow *f, int axis, int end, int holds, double t, double dt) {
    SideValues *side = &(dt > 0 ? f->drifts : f->sides)[axis][end][holds];
    side->greatest = evaluate(f, axis, end, holds, t, dt);
    side->constant = f->side_staging[0];
    if (side->values.count > 0)
        array_upload(f->e, side->values, f->side_staging);
}

void sides_init(Flow *f, Pool *pool) {
    int64_t most = 0;
    FOR_AXES (axis, &f->grid)
        most += box_points(grid_lines(&f->grid, axis));
    f->side_staging = pool_host(f->e, pool, most * (int64_t)sizeof(Real), NULL);
    for (int side = 0; f->side_staging && side < 2 * grid_dimensions(&f->grid); side++)
        for (int holds = 0; holds < HOLDS_DERIVED; holds++) {
            const int axis = side / 2, end = side % 2;
            const Quantity q = given(f, axis, end, holds);
            const int64_t lines = box_points(grid_lines(&f->grid, axis));
            if (q.formula && q.formula->uses_space)
                f->sides[axis][end][holds].values = pool_zeros(f->e, pool, lines);
            if (quantity_changes(q) && q.formula->uses_space)
                f->drifts[axis][end][holds].values = pool_zeros(f->e, pool, lines);
            f->drifts_in[holds] |= quantity_changes(q);
            refresh(f, axis, end, holds, 0, 0);
        }
}

static void refresh_all(Flow *f, double t, double dt) {
    for (int side = 0; side < 2 * grid_dimensions(&f->grid); side++)
        for (int holds = 0; holds < HOLDS_DERIVED; holds++)
            if (quantity_changes(given(f, side / 2, side % 2, holds)))
                refresh(f, side / 2, side % 2, holds, t, dt);
}

void sides_update(Flow *f, double t) {
    refresh_all(f, t, 0);
}

void sides_span(Flow *f, double t, double dt) {
    refresh_all(f, t + dt / 2, 0);
    refresh_all(f, t, dt);
}

double sides_greatest(const Flow *f, int holds, double t) {
    double greatest = 0;
    for (int side = 0; side < 2 * grid_dimensions(&f->grid); side++) {
        const int axis = side / 2, end = side % 2;
        if (flow_side(f, axis, end) != SIDE_OPEN)
            greatest = fmax(greatest, f->sides[axis][end][holds].greatest);
        if (quantity_changes(given(f, axis, end, holds)))
            greatest = fmax(greatest, evaluate(f, axis, end, holds, t, 0));
    }
    return greatest;
}
