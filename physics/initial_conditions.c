#include "physics/initial_conditions.h"

#include "engine/vector.h"
#include "physics/boundary/openings.h"
#include "physics/evaluate.h"
#include "physics/initial_conditions_kernels.h"
#include "physics/obstacles/wall_conditions.h"

static void set_field(const Domain *d, Field *field, Quantity given, const Formula *stored,
                      double ambient) {
    const Quantity q = stored ? (Quantity){0, stored} : given;
    const Array all = field_array(&d->grid, field_write(field));
    if (!q.formula) {
        array_fill(d->e, all, quantity_at_time(d, q, 0) - ambient);
        return;
    }
    Pool pool = {0};
    Real *values = pool_host(d->e, &pool, all.count * all.size, NULL);
    const Box points =
        values ? grid_own(&d->grid, domain_points(d, field->location)) : box_of(0, 0, 0);
    FOR_POINTS (at, points) {
        double x[3];
        domain_position(d, field->location, at, x);
        values[field_first(&d->grid) + grid_index(&d->grid, at)] =
            (Real)(quantity_at(d, q, x, 0) - ambient);
    }
    array_upload(d->e, all, values);
    pool_free(d->e, &pool);
    domain_share_fault(d);
}

static void fit_to_obstacles(const Domain *d, const Obstacles *o, CarriedScalar *q) {
    const InitialArgs args = {d->grid, o->cut_cells, scalar_write(q, grid_cells(&d->grid))};
    if (o->cut_cells.present)
        domain_exchange(d, args.q, (Halo){2, .skips_edges = true});
    DOMAIN_LAUNCH(d, initial_solid_cells, obstacles_points(d, o, AT_CENTERS), &args);
}

void set_initial_conditions(const Domain *d, const Obstacles *o, VectorField *u,
                            ScalarList *scalars) {
    const Scene *scene = d->scene;
    FOR_AXES (axis, &d->grid)
        set_field(d, &u->along[axis], quantity_along(&scene->initial.velocity, axis),
                  scene->initial.stored_velocity[axis], 0);
    openings_impose(d, u, 0);
    wall_conditions_apply_velocity(d, o, u);
    set_initial_scalars(d, o, scalars);
}

void set_initial_scalars(const Domain *d, const Obstacles *o, ScalarList *scalars) {
    const Scene *scene = d->scene;
    FOR_ACTIVE_SCALARS (q, scalars) {
        set_field(d, &q->field, scene->initial.scalar[q->index],
                  scene->initial.stored_scalar[q->index], q->ambient);
        fit_to_obstacles(d, o, q);
    }
}
