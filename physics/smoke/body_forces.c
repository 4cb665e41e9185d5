#include "physics/smoke/body_forces.h"

#include "base/text.h"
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

/* One more source, in a pass of its own. `back` leads from a face to the value below it. */
static void add_source(const Domain *d, const Forces *forces, ForceArgs args, View source, int back,
                       double gain, Box faces) {
    args.source[0] = source;
    args.back = back;
    args.gain[0] = (Real)gain;
    args.A.stored &= forces->has_pressure;
    DOMAIN_LAUNCH(d, force_add_source, faces, &args);
}

static Box faces_of(const Domain *d, Box cells, int axis) {
    return box_intersection(box_with_faces(cells, axis), domain_points(d, axis));
}

/* The first buoyant scalars along y share the pass of the pressure. Returns the cells that they
 * reach, and sets `next` to the first scalar that is left. */
static Box fuse_buoyancy(const Domain *d, ScalarList *scalars, ForceArgs *args, Box cells,
                         double dt, int *next) {
    const double up = args->axis == UP ? scene_up(d->scene, UP) : 0;
    CarriedScalar *fused[FUSED_SOURCES];
    int count = 0;
    for (*next = 0; up != 0 && *next < scalars->count && count < FUSED_SOURCES; ++*next) {
        CarriedScalar *q = &scalars->items[*next];
        if (q->is_active && q->buoyancy != 0) {
            fused[count++] = q;
            cells = box_union(cells, domain_cells_near(d, q->support, 1));
        }
    }
    for (int n = 0; n < count; n++)
        set_source(d, args, n, &fused[n]->field, fused[n]->buoyancy * up * dt, cells);
    return cells;
}

void apply_forces(const Domain *d, const Forces *forces, int axis, View from, View to, double dt) {
    const Pressure *pressure = forces->pressure;
    ForceArgs args = {pressure->multigrid.levels[0].A,
                      pressure->aperture.along[axis],
                      axis,
                      from.address ? from : pressure->p,
                      to,
                      from.address ? 1 : 0,
                      (Real)(forces->uniform[axis] * dt),
                      pressure->p,
                      (Real)(dt / d->h),
                      .source = {pressure->p, pressure->p}};
    const bool is_everywhere =
        forces->has_pressure || args.uniform != 0 || from.address != to.address;
    int next;
    const Box cells =
        fuse_buoyancy(d, forces->scalars, &args,
                      is_everywhere ? grid_cells(&d->grid) : box_of(0, 0, 0), dt, &next);
    if (forces->has_pressure)
        DOMAIN_LAUNCH(d, force_add_with_pressure, faces_of(d, cells, axis), &args);
    else
        DOMAIN_LAUNCH(d, force_add, faces_of(d, cells, axis), &args);
    FOR_ACTIVE_SCALARS (q, forces->scalars) {
        const double gain = q->buoyancy * scene_up(d->scene, axis) * dt;
        if (q->index < next || gain == 0)
            continue;
        const Box reached = domain_cells_near(d, q->support, 1);
        add_source(d, forces, args,
                   field_read_along(d, &q->field, GHOSTS_FOR_DIFFUSION, axis, reached),
                   grid_step(&d->grid, axis), gain, faces_of(d, reached, axis));
    }
    for (int n = 0; n < COUNT_OF(forces->at_faces); n++)
        if (forces->at_faces[n])
            add_source(d, forces, args, forces->at_faces[n]->along[axis], 0, dt,
                       domain_points(d, axis));
}

void add_to_faces(const Domain *d, View to, int axis, Field *source, double gain) {
    const View finite = field_interior(source);
    ForceArgs force = {.A.grid = d->grid,
                       .axis = axis,
                       .from = to,
                       .to = to,
                       .keep = 1,
                       .source = {finite, finite}};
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
    FOR_SCENE_SCALARS (n, scene)
        has_forces |= scene->fluid.buoyancy[n] != 0;
    return has_forces;
}
