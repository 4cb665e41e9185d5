#include "physics/smoke/body_forces.h"

#include "physics/evaluate.h"
#include "physics/smoke/body_forces_kernels.h"

Forces forces_during(const Domain *d, ScalarList *scalars, const Pressure *pressure, double t,
                     double dt) {
    Forces forces = {scalars, .pressure = pressure, .has_pressure = true};
    FOR_AXES (axis, &d->grid)
        forces.uniform[axis] =
            quantity_integral(d, quantity_along(&d->scene->fluid.force, axis), t, dt) / dt;
    return forces;
}

/* On an open side's face, the force is that on the half cell inside, whichever way the fluid flows.
 * The ghosts for diffusion give that. */
static void set_source(const Domain *d, ForceArgs *force, int n, Field *source, double gain,
                       Box cells) {
    force->source[n] = field_read_along(d, source, GHOSTS_FOR_DIFFUSION, force->axis, cells);
    force->gain[n] = (Real)gain;
}

void apply_forces(const Domain *d, const Forces *forces, int axis, View from, View to, double dt) {
    const Pressure *pressure = forces->pressure;
    ForceArgs args = {pressure->multigrid.levels[0].A,
                      pressure->aperture.along[axis],
                      axis,
                      from,
                      to,
                      (Real)(forces->uniform[axis] * dt),
                      pressure->p,
                      (Real)(dt / d->h),
                      .source = {pressure->p, pressure->p}};
    const bool is_everywhere =
        forces->has_pressure || args.uniform != 0 || from.address != to.address;
    Box cells = is_everywhere ? grid_cells(&d->grid) : box_of(0, 0, 0);
    FOR_ACTIVE_SCALARS (q, forces->scalars)
        if (axis == UP && q->buoyancy != 0)
            cells = box_union(cells, domain_cells_near(d, q->support, 1));
    FOR_ACTIVE_SCALARS (q, forces->scalars)
        if (axis == UP && q->buoyancy != 0)
            set_source(d, &args, q->index, &q->field, q->buoyancy * dt, cells);
    const Box faces = box_intersection(box_with_faces(cells, axis), domain_points(d, axis));
    if (forces->has_pressure)
        DOMAIN_LAUNCH(d, force_add_with_pressure, faces, &args);
    else
        DOMAIN_LAUNCH(d, force_add, faces, &args);
    if (!forces->added)
        return;
    args.source[0] = forces->added->along[axis];
    args.gain[0] = (Real)dt;
    args.A.stored &= forces->has_pressure;
    DOMAIN_LAUNCH(d, force_add_at_faces, domain_points(d, axis), &args);
}

void add_to_faces(const Domain *d, View to, int axis, Field *source, double gain) {
    const View finite = field_interior(source);
    ForceArgs force = {
        .A.grid = d->grid, .axis = axis, .from = to, .to = to, .source = {finite, finite}};
    set_source(d, &force, 0, source, gain, grid_cells(&d->grid));
    DOMAIN_LAUNCH(d, force_add, domain_points(d, axis), &force);
}

void add_vorticity_confinement(const Domain *d, VectorField *u, double dt) {
    if (d->scene->fluid.vorticity == 0)
        return;
    Field magnitude = field_at_centers(scratch_acquire(d->scratch, "magnitude of the vorticity"));
    ConfineArgs args = {d->grid, velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                        .magnitude = field_write(&magnitude)};
    for (int axis = 0; axis < 3; axis++)
        args.vector[axis] = scratch_acquire(d->scratch, "confinement force");
    DOMAIN_LAUNCH(d, confine_curl, grid_cells(&d->grid), &args);
    args.magnitude = field_read(d, &magnitude, GHOSTS_FOR_DIFFUSION);
    DOMAIN_LAUNCH(d, confine_force, grid_cells(&d->grid), &args);
    FOR_AXES (axis, &d->grid) {
        Field component = field_at_centers(args.vector[axis]);
        add_to_faces(d, field_write(&u->along[axis]), axis, &component,
                     d->scene->fluid.vorticity * dt);
    }
    for (int axis = 0; axis < 3; axis++)
        scratch_release(d->scratch, args.vector[axis]);
    scratch_release(d->scratch, args.magnitude);
}

bool scene_has_body_forces(const Scene *scene) {
    bool has_forces = vector_quantity_is_nonzero(&scene->fluid.force);
    for (int n = 0; n < SCALAR_FIELDS; n++)
        has_forces |= scene->fluid.buoyancy[n] != 0;
    return has_forces;
}
