#include "physics/diagnostics/probes.h"

#include "physics/diagnostics/probes_kernels.h"

/* A probe may move two cells out of a wall, look two further, and take differences there. */
enum { PROBE_REACH = 6 };

static bool is_own(const Domain *d, const Real x[3]) {
    Box cell = box_of(1, 1, 1);
    FOR_AXES (axis, &d->grid) {
        cell.low[axis] = (int)fmin(fmax((double)x[axis], 0), d->grid.n[axis] - 1);
        cell.high[axis] = cell.low[axis] + 1;
    }
    return box_points(grid_own(&d->grid, cell)) > 0;
}

Probes probes_create(const Domain *d, Pool *pool) {
    const int64_t count = d->scene->probes.count;
    Probes p = {.values = pool_host(d->e, pool, count * (int64_t)sizeof *p.values, NULL),
                .numbers = pool_host(d->e, pool, count * (int64_t)sizeof *p.numbers, NULL)};
    Real *x = p.readings_on_host =
        pool_host(d->e, pool, count * PROBE_REALS * (int64_t)sizeof(Real), NULL);
    for (int n = 0; n < count && engine_ok(d->e); n++) {
        Real *next = x + 3 * (int64_t)p.count;
        for (int axis = 0; axis < 3; axis++)
            next[axis] = (Real)domain_to_cells(d, scene_probe(d->scene, n)->at, axis);
        if (is_own(d, next))
            p.numbers[p.count++] = n;
    }
    p.positions = pool_upload(d->e, pool, x, 3 * (int64_t)p.count, sizeof(Real));
    p.readings = pool_zeros(d->e, pool, PROBE_REALS * (int64_t)p.count);
    return p;
}

static void launch_probes(const Domain *d, const Obstacles *o, const Probes *p, Velocity u,
                          const View centred[3]) {
    DeepHalo h = deep_halo_open(d->e, &d->grid, PROBE_REACH);
    ProbeArgs args = {obstacles_walls(d, o), .positions = p->positions.view,
                      .readings = p->readings.view};
    args.walls.grid = h.grid;
    args.walls.cut_cells = cut_cells_far(&h, o->cut_cells);
    for (int n = 0; n < 3; n++) {
        args.u.along[n] = deep_halo_view(&h, u.along[n], READ_FAR);
        args.centred[n] = deep_halo_view(&h, centred[n], READ_FAR);
    }
    LAUNCH(d->e, probe_read, box_of(p->count, 1, 1), &args);
    deep_halo_close(&h);
}

/* Each probe is read by one rank, and is zero on the others. */
static void collect(const Domain *d, const Probes *p) {
    const int64_t bytes = d->scene->probes.count * (int64_t)sizeof *p->values;
    array_download(d->e, p->readings_on_host, p->readings);
    memset(p->values, 0, (size_t)bytes);
    for (int n = 0; n < p->count; n++) {
        const Real *r = p->readings_on_host + (int64_t)n * PROBE_REALS;
        WispProbe *value = &p->values[p->numbers[n]];
        *value = (WispProbe){(double)r[0], (double)r[1], .pressure = (double)r[2]};
        for (int axis = 0; axis < 3; axis++) {
            value->velocity[axis] = (double)r[3 + axis];
            value->vorticity[axis] = (double)r[6 + axis] / d->h;
        }
    }
    ranks_sum(d->e, (double *)p->values, bytes / (int64_t)sizeof(double));
}

void probes_read(const Domain *d, const Obstacles *o, const Probes *p, VectorField *u,
                 const ScalarList *scalars, View pressure) {
    if (d->scene->probes.count == 0)
        return;
    const Velocity velocity = velocity_read(d, u, GHOSTS_FOR_ADVECTION);
    View centred[3] = {[2] = pressure};
    for (int n = 0; n < SCALAR_FIELDS; n++)
        centred[n] = scalar_output(d, o, scalars, n, scratch_acquire(d->scratch, "probed scalar"));
    launch_probes(d, o, p, velocity, centred);
    for (int n = 0; n < SCALAR_FIELDS; n++)
        scratch_release(d->scratch, centred[n]);
    collect(d, p);
}
