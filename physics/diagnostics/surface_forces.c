#include "physics/diagnostics/surface_forces.h"

#include <string.h>

#include "physics/diagnostics/surface_forces_kernels.h"
#include "physics/evaluate.h"
#include "physics/obstacles/mass.h"
#include "physics/turbulence/subgrid.h"

/* h times the uniform force, in the frame of an obstacle that may be accelerating. Like the
 * pressure, that is of the recent past. */
static Vec3 apparent_weight(const Domain *d, const Body *body, double t) {
    const double span = 0.1 / d->scene->time.fps, dt = t < span ? span : -span;
    const Vec3 gain = body->state ? vec3_scaled(vec3_from(body->state->acceleration), (Real)dt)
                                  : vec3_minus(body_moved(d, body, body->rest, t + dt).velocity,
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

void surface_wrench_on(const Domain *d, const Obstacles *o, VectorField *u, ScalarList *scalars,
                       View pressure, double t, int obstacle, double wrench[TWIST]) {
    const Body *body = &o->bodies[obstacle];
    const Box cells = obstacles_points(d, o, AT_CENTERS);
    SurfaceForceArgs args = {
        {d->grid, o->cut_cells, .u = velocity_read(d, u, GHOSTS_FOR_ADVECTION)},
        pressure,
        {o->stencils[0], o->stencils[1], o->stencils[2]},
        d->scene->fluid.viscosity > 0,
        body->state && body->state->has_film != 0,
        obstacle,
        body_pivot_at(d, body, t),
        body_period(d, body),
        (Real)(d->scene->fluid.viscosity / d->h),
        .weight = apparent_weight(d, body, t)};
    memset(wrench, 0, sizeof(double[TWIST]));
    DOMAIN_REDUCE(d, d->result, surface_force, cells, &args);
    wrench_collect(d, wrench, d->result, domain_face_area(d));
    FOR_ACTIVE_SCALARS (q, scalars) {
        if (q->buoyancy == 0)
            continue;
        args.scalar = field_read(d, &q->field, GHOSTS_FOR_DIFFUSION);
        for (int axis = 0; axis < 3; axis++)
            args.lift =
                vec3_with(args.lift, axis, (Real)(d->h * q->buoyancy * scene_up(d->scene, axis)));
        DOMAIN_REDUCE(d, d->result, surface_lift, cells, &args);
        wrench_collect(d, wrench, d->result, domain_face_area(d));
    }
    if (!scene_is_turbulent(d->scene))
        return;
    args.law = wall_law_of(d, o, u, obstacles_surfaces(d, o, WISP_DENSITY, t));
    DOMAIN_REDUCE(d, d->result, surface_wall_law, cells, &args);
    wrench_collect(d, wrench, d->result, domain_face_area(d));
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
