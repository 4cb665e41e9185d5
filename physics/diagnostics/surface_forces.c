#include "physics/diagnostics/surface_forces.h"

#include "physics/boundary/boundary_conditions.h"
#include "physics/diagnostics/surface_forces_kernels.h"

Gauges gauges_create(const Flow *f, Pool *pool) {
    Gauges g = {.probes = probes_create(f, pool)};
    g.forces = pool_host(f->e, pool, f->scene->obstacles.count * (int64_t)sizeof *g.forces, NULL);
    return g;
}

static Vec3 weight_on(const Flow *f, const Body *body, double t) {
    const double dt = 0.1 / f->scene->time.fps;
    const Vec3 gain = vec3_minus(body_moved(f, body, body->rest, t + dt).velocity,
                                 body_moved(f, body, body->rest, t).velocity);
    return vec3_scaled(
        vec3_moved(flow_vector_at(f, &f->scene->fluid.force, t), gain, (Real)(-1 / dt)),
        (Real)f->h);
}

static GaugeArgs gauge_args(const Flow *f, View pressure) {
    return (GaugeArgs){f->grid,
                       f->solids,
                       f->u,
                       pressure,
                       {f->scalar[WISP_DENSITY], f->scalar[WISP_TEMPERATURE]},
                       {f->contact[0], f->contact[1], f->contact[2]},
                       f->scene->fluid.viscosity > 0,
                       .periodic = flow_periodic_bits(f)};
}

void gauges_read_force(const Flow *f, double force[3], Scalar sum, double factor) {
    WideVec3 v;
    scalar_download(f->e, &v, sum, sizeof v);
    force[0] = factor * (double)v.x;
    force[1] = factor * (double)v.y;
    force[2] = factor * (double)v.z;
}

void gauges_weigh(const Flow *f, const Gauges *g, const Obstacles *o, View pressure, double t) {
    GaugeArgs args = gauge_args(f, pressure);
    args.friction = (Real)(f->scene->fluid.viscosity / f->h);
    for (int s = 0; s < SCALAR_FIELDS; s++)
        args.buoyancy[s] = (Real)(f->h * f->scene->fluid.buoyancy[s]);
    for (int n = 0; n < o->count; n++) {
        args.number = (Real)n;
        args.weight = weight_on(f, &o->bodies[n], t);
        REDUCE(f->e, f->result, gauge_force, box_within(f->near_solids, grid_cells(&f->grid)),
               &args);
        gauges_read_force(f, g->forces[n], f->result, pow(f->h, grid_dimensions(&f->grid) - 1));
    }
}

static double heat_flux(const Flow *f, GaugeArgs args, int axis, int end) {
    if (axis >= grid_dimensions(&f->grid) || !side_is_heated(&f->scene->domain.sides[axis][end]))
        return (double)NAN;
    Box layer = grid_cells(&f->grid);
    layer.low[axis] = end * (layer.high[axis] - 1);
    layer.high[axis] = layer.low[axis] + 1;
    args.direction = 2 * axis + end;
    args.friction = (Real)(f->scene->fluid.diffusivity[WISP_TEMPERATURE] / f->h);
    ghosts_fill_for(f, args.scalar[1], HOLDS_SCALAR + WISP_TEMPERATURE, FOR_DIFFUSING);
    REDUCE(f->e, f->result, gauge_heat, layer, &args);
    ghosts_fill(f, args.scalar[1], HOLDS_SCALAR + WISP_TEMPERATURE);
    return scalar_read(f->e, f->result) / (double)box_points(layer);
}

void gauges_read(const Flow *f, const Gauges *g, View pressure, WispDiagnostics *diagnostics) {
    const GaugeArgs args = gauge_args(f, pressure);
    probes_read(f, &g->probes, pressure);
    for (int side = 0; side < 6; side++)
        diagnostics->heat_flux[side / 2][side % 2] = heat_flux(f, args, side / 2, side % 2);
    diagnostics->forces = (const double(*)[3])g->forces;
    diagnostics->probes = g->probes.values;
    diagnostics->obstacle_count = f->scene->obstacles.count;
    diagnostics->probe_count = f->scene->probes.count;
}
