#include "physics/boundary/boundary_values.h"

#include "physics/evaluate.h"

static bool varies_in_space(Quantity q) {
    return q.formula && q.formula->uses_space;
}

static Box lines_of(const Domain *d, const BoundaryValues *v) {
    return varies_in_space(v->given) ? grid_lines(&d->grid, v->axis) : box_of(1, 1, 1);
}

/* Fills the staging with the values at t, or if dt > 0 with their change from t to t + dt. Returns
 * the greatest magnitude. */
static double evaluate(const Domain *d, const BoundaryValues *v, double t, double dt) {
    const Box lines = v->staging ? lines_of(d, v) : box_of(0, 0, 0);
    double greatest = 0, x[3];
    Real *to = v->staging;
    FOR_POINTS (line, lines) {
        const int beyond = v->end ? d->grid.n[v->axis] : -1;
        domain_position(d, v->location, point_moved(line_start(line, v->axis), v->axis, beyond), x);
        *to = (Real)(quantity_at(d, v->given, x, t + dt) -
                     (dt > 0 ? quantity_at(d, v->given, x, t) : 0));
        greatest = fmax(greatest, fabs((double)*to++));
    }
    return greatest;
}

static void update(const Domain *d, const BoundaryValues *v, SideValues *to, double t, double dt) {
    to->greatest = evaluate(d, v, t, dt);
    to->uniform = v->staging ? v->staging[0] : 0;
    if (to->per_line.count > 0)
        array_upload(d->e, to->per_line, v->staging);
}

BoundaryValues boundary_values_create(const Domain *d, Pool *pool, Quantity given, int location,
                                      int axis, int end) {
    BoundaryValues v = {given, location, axis, .end = end};
    const int64_t lines = box_points(lines_of(d, &v));
    v.staging = pool_host(d->e, pool, lines * (int64_t)sizeof(Real), NULL);
    if (varies_in_space(given))
        v.now.per_line = pool_zeros(d->e, pool, lines);
    if (varies_in_space(given) && quantity_depends_on_time(given))
        v.change.per_line = pool_zeros(d->e, pool, lines);
    update(d, &v, &v.now, 0, 0);
    return v;
}

void boundary_values_set_time(const Domain *d, BoundaryValues *v, double t) {
    if (quantity_depends_on_time(v->given))
        update(d, v, &v->now, t, 0);
}

void boundary_values_set_change(const Domain *d, BoundaryValues *v, double t, double dt) {
    if (quantity_depends_on_time(v->given))
        update(d, v, &v->change, t, dt);
}

double boundary_values_greatest(const Domain *d, const BoundaryValues *v, double t) {
    return quantity_depends_on_time(v->given) ? evaluate(d, v, t, 0) : v->now.greatest;
}
