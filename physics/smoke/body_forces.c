#include "physics/smoke/body_forces.h"

#include "physics/boundary/boundary_conditions.h"
#include "physics/smoke/body_forces_kernels.h"

enum { UP = 1 };

static PushArgs push_along(const Flow *f, Velocity to, int axis) {
    return (PushArgs){.grid = f->grid, .axis = axis, .u = to.along[axis]};
}

static void add_source(PushArgs *push, View source, double gain) {
    push->source[push->sources] = source;
    push->gain[push->sources++] = (Real)gain;
}

/* Adds ε h (N × ω), which spins up the eddies that advection has smoothed. */
void flow_confine(const Flow *f, Velocity to, double dt) {
    if (f->scene->fluid.vorticity == 0)
        return;
    const ConfineArgs args = {f->grid, f->u, {f->spare[0], f->spare[1], f->spare[2]}, f->spare[3]};
    ghosts_fill_velocity(f);
    LAUNCH(f->e, confine_curl, grid_cells(&f->grid), &args);
    ghosts_fill(f, args.strength, HOLDS_DERIVED);
    LAUNCH(f->e, confine_force, grid_cells(&f->grid), &args);
    FOR_AXES (axis, &f->grid) {
        PushArgs push = push_along(f, to, axis);
        add_source(&push, args.vector[axis], f->scene->fluid.vorticity * dt);
        ghosts_fill(f, args.vector[axis], HOLDS_DERIVED);
        LAUNCH(f->e, force_push, flow_points(f, axis), &push);
    }
}

static void accelerate(const Flow *f, Velocity to, int axis, double t, double dt) {
    PushArgs push = push_along(f, to, axis);
    push.uniform = (Real)(flow_value_at(f, quantity_along(&f->scene->fluid.force, axis), t) * dt);
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (axis == UP && f->carries[s] && f->scene->fluid.buoyancy[s] != 0)
            add_source(&push, f->scalar[s], f->scene->fluid.buoyancy[s] * dt);
    if (push.uniform != 0 || push.sources > 0)
        LAUNCH(f->e, force_push, flow_points(f, axis), &push);
}

static void fill_above_and_below(const Flow *f, GhostUse use) {
    if (flow_side(f, UP, 0) == SIDE_OPEN || flow_side(f, UP, 1) == SIDE_OPEN)
        for (int s = 0; s < SCALAR_FIELDS; s++)
            if (f->carries[s] && f->scene->fluid.buoyancy[s] != 0)
                ghosts_fill_across(f, f->scalar[s], HOLDS_SCALAR + s, use, UP);
}

/* The fluid of an open side's face is the half cell inside, whichever way it flows. */
void flow_accelerate(const Flow *f, Velocity to, double t, double dt) {
    fill_above_and_below(f, FOR_DIFFUSING);
    FOR_AXES (axis, &f->grid)
        accelerate(f, to, axis, t, dt);
    fill_above_and_below(f, FOR_CARRYING);
}

bool scene_has_forces(const Scene *scene) {
    const double *buoyancy = scene->fluid.buoyancy;
    return vector_matters(&scene->fluid.force) || buoyancy[WISP_DENSITY] != 0 ||
           buoyancy[WISP_TEMPERATURE] != 0;
}
