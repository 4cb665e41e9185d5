#include "physics/diagnostics/surface_forces.h"

#include "physics/diagnostics/surface_forces_kernels.h"
#include "physics/evaluate.h"

/* h times the uniform force, in the frame of an obstacle that may be accelerating. */
static Vec3 apparent_weight(const Domain *d, const Body *body, double t) {
    const double dt = 0.1 / d->scene->time.fps;
    const Vec3 gain = vec3_minus(body_moved(d, body, body->rest, t + dt).velocity,
                                 body_moved(d, body, body->rest, t).velocity);
    return vec3_scaled(
        vec3_moved(vector_at_time(d, &d->scene->fluid.force, t), gain, (Real)(-1 / dt)),
        (Real)d->h);
}

void force_download(Engine *e, double force[3], Scalar sum, double factor) {
    WideVec3 v;
    scalar_download(e, &v, sum, sizeof v);
    force[0] = factor * (double)v.x;
    force[1] = factor * (double)v.y;
    force[2] = factor * (double)v.z;
}

void surface_forces(const Domain *d, const Obstacles *o, VectorField *u, ScalarList *scalars,
                    View pressure, double t, double (*forces)[3]) {
    if (o->count == 0)
        return;
    SurfaceForceArgs args = {.grid = d->grid,
                             .cut_cells = o->cut_cells,
                             .u = velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                             .p = pressure,
                             .stencils = {o->stencils[0], o->stencils[1], o->stencils[2]},
                             .is_viscous = d->scene->fluid.viscosity > 0,
                             .friction = (Real)(d->scene->fluid.viscosity / d->h)};
    FOR_ACTIVE_SCALARS (q, scalars) {
        args.scalar[q->index] = field_read(d, &q->field, GHOSTS_FOR_DIFFUSION);
        args.buoyancy[q->index] = (Real)(d->h * q->buoyancy);
    }
    for (args.obstacle = 0; args.obstacle < o->count; args.obstacle++) {
        args.weight = apparent_weight(d, &o->bodies[args.obstacle], t);
        DOMAIN_REDUCE(d, d->result, surface_force, obstacles_points(d, o, AT_CENTERS), &args);
        force_download(d->e, forces[args.obstacle], d->result,
                       pow(d->h, grid_dimensions(&d->grid) - 1));
    }
}

double side_heat_flux(const Domain *d, const Obstacles *o, VectorField *u,
                      CarriedScalar *temperature, int axis, int end) {
    if (axis >= grid_dimensions(&d->grid) || !side_is_heated(&d->scene->domain.sides[axis][end]))
        return (double)NAN;
    if (!temperature->is_active)
        return 0;
    const Box layer = domain_side_cells(d, axis, end);
    const HeatFluxArgs args = {
        .grid = d->grid,
        .cut_cells = o->cut_cells,
        .normal_velocity = field_read(d, &u->along[axis], GHOSTS_FOR_ADVECTION),
        .temperature = field_read(d, &temperature->field, GHOSTS_FOR_DIFFUSION),
        .conductance = (Real)(temperature->diffusivity / d->h),
        .direction = 2 * axis + end};
    DOMAIN_REDUCE(d, d->result, surface_heat_flux, layer, &args);
    return scalar_read(d->e, d->result) / (double)box_points(layer);
}
