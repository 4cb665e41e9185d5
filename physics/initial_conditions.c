#include "physics/initial_conditions.h"

#include "engine/vector.h"

static void start_field(const Flow *f, View field, int location, Quantity given,
                        const Formula *stored) {
    const Quantity q = stored ? (Quantity){0, stored} : given;
    const Array all = field_array(&f->grid, field);
    if (!q.formula) {
        array_fill(f->e, all, flow_value_at(f, q, 0));
        return;
    }
    Pool pool = {0};
    Real *values = pool_host(f->e, &pool, all.count * all.size, NULL);
    const Box points = values ? flow_points(f, location) : box_of(0, 0, 0);
    FOR_POINTS (at, points) {
        double x[3];
        flow_position(f, location, at, x);
        values[field_first(&f->grid) + grid_index(&f->grid, at)] = (Real)flow_value(f, q, x, 0);
    }
    array_upload(f->e, all, values);
    pool_free(f->e, &pool);
}

void flow_start(const Flow *f) {
    const Scene *scene = f->scene;
    FOR_AXES (axis, &f->grid)
        start_field(f, f->u.along[axis], axis, quantity_along(&scene->initial.velocity, axis),
                    scene->initial.stored_velocity[axis]);
    for (int s = 0; s < SCALAR_FIELDS; s++)
        start_field(f, f->scalar[s], AT_CENTERS, scene->initial.scalar[s],
                    scene->initial.stored_scalar[s]);
}
