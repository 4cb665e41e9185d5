#include "physics/smoke/body_forces.h"

#include "physics/evaluate.h"
#include "physics/smoke/body_forces_kernels.h"

enum { UP = 1 };

static void apply_force(const Domain *d, ForceArgs *force, VectorField *to) {
    if (force->uniform == 0 && force->sources == 0)
        return;
    force->u = field_write(&to->along[force->axis]);
    LAUNCH(d->e, force_add, domain_points(d, force->axis), force);
    *force = (ForceArgs){.grid = d->grid, .axis = force->axis};
}

/* On an open side's face, the force is that on the half cell inside, whichever way the fluid flows.
 * The ghosts for diffusion give that. */
static void add_source(const Domain *d, ForceArgs *force, Field *source, double gain) {
    force->source[force->sources] = field_read(d, source, GHOSTS_FOR_DIFFUSION);
    force->gain[force->sources++] = (Real)gain;
}

void add_vorticity_confinement(const Domain *d, VectorField *u, VectorField *to, double dt) {
    if (d->scene->fluid.vorticity == 0)
        return;
    Field magnitude = field_at_centers(scratch_acquire(d->scratch, "magnitude of the vorticity"));
    ConfineArgs args = {d->grid, velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                        .magnitude = field_write(&magnitude)};
    for (int axis = 0; axis < 3; axis++)
        args.vector[axis] = scratch_acquire(d->scratch, "confinement force");
    LAUNCH(d->e, confine_curl, grid_cells(&d->grid), &args);
    args.magnitude = field_read(d, &magnitude, GHOSTS_FOR_DIFFUSION);
    LAUNCH(d->e, confine_force, grid_cells(&d->grid), &args);
    FOR_AXES (axis, &d->grid) {
        ForceArgs force = {.grid = d->grid, .axis = axis};
        Field component = field_at_centers(args.vector[axis]);
        add_source(d, &force, &component, d->scene->fluid.vorticity * dt);
        apply_force(d, &force, to);
    }
    for (int axis = 0; axis < 3; axis++)
        scratch_release(d->scratch, args.vector[axis]);
    scratch_release(d->scratch, args.magnitude);
}

void add_body_forces(const Domain *d, ScalarList *scalars, VectorField *to, double t, double dt) {
    FOR_AXES (axis, &d->grid) {
        const double uniform = quantity_at_time(d, quantity_along(&d->scene->fluid.force, axis), t);
        ForceArgs force = {.grid = d->grid, .axis = axis, .uniform = (Real)(uniform * dt)};
        FOR_ACTIVE_SCALARS (q, scalars) {
            if (axis == UP && q->buoyancy != 0)
                add_source(d, &force, &q->field, q->buoyancy * dt);
            if (force.sources == MAX_FORCE_SOURCES)
                apply_force(d, &force, to);
        }
        apply_force(d, &force, to);
    }
}

bool scene_has_body_forces(const Scene *scene) {
    bool has_forces = vector_quantity_is_nonzero(&scene->fluid.force);
    for (int n = 0; n < SCALAR_FIELDS; n++)
        has_forces |= scene->fluid.buoyancy[n] != 0;
    return has_forces;
}
