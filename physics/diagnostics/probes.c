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

static void add_point(const Domain *d, Probes *p, const Probe *probe, int point, int number) {
    Real *next = p->readings_on_host + 3 * (int64_t)p->count;
    double x[3];
    for (int axis = 0; axis < 3; axis++)
        x[axis] = probe->count > 0 ? probe->from[axis] + (probe->to[axis] - probe->from[axis]) *
                                                             point / (probe->count - 1)
                                   : probe->at[axis];
    for (int axis = 0; axis < 3; axis++)
        next[axis] = (Real)domain_to_cells(d, x, axis);
    if (is_own(d, next))
        p->numbers[p->count++] = number;
}

Probes probes_create(const Domain *d, Pool *pool) {
    const int64_t count = d->scene->probes.count;
    Probes p = {pool_host(d->e, pool, (count + 1) * (int64_t)sizeof(int), NULL),
                .width = PROBE_REALS + d->scene->scalars.named};
    if (!p.firsts)
        return p;
    for (int n = 0; n < count; n++)
        p.firsts[n + 1] = p.firsts[n] + int_max(scene_probe(d->scene, n)->count, 1);
    const int64_t points = p.firsts[count];
    p.table = pool_host(d->e, pool, points * p.width * (int64_t)sizeof *p.table, NULL);
    p.values = pool_host(d->e, pool, count * (int64_t)sizeof *p.values, NULL);
    p.numbers = pool_host(d->e, pool, points * (int64_t)sizeof *p.numbers, NULL);
    p.readings_on_host = pool_host(d->e, pool, points * PROBE_REALS * (int64_t)sizeof(Real), NULL);
    for (int n = 0; n < count && engine_ok(d->e); n++)
        for (int number = p.firsts[n]; number < p.firsts[n + 1]; number++)
            add_point(d, &p, scene_probe(d->scene, n), number - p.firsts[n], number);
    p.positions = pool_upload(d->e, pool, p.readings_on_host, 3 * (int64_t)p.count, sizeof(Real));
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

static int column_of(WispField field) {
    static const int columns[] = {[WISP_DENSITY] = 0,
                                  [WISP_TEMPERATURE] = 1,
                                  [WISP_PRESSURE] = 2,
                                  [WISP_VELOCITY] = 3,
                                  [WISP_VORTICITY] = 6};
    return field < WISP_FIELD_COUNT ? columns[field] : PROBE_REALS + (int)field - WISP_NAMED_SCALAR;
}

const double *probes_value(const Probes *p, int probe, int point, WispField field) {
    return p->table + (int64_t)(p->firsts[probe] + point) * p->width + column_of(field);
}

/* Takes a launch's readings of `count` scalars, and of the other fields. */
static void collect(const Domain *d, const Probes *p, const CarriedScalar *first, int count) {
    array_download(d->e, p->readings_on_host, p->readings);
    for (int n = 0; n < p->count; n++) {
        const Real *r = p->readings_on_host + (int64_t)n * PROBE_REALS;
        double *row = p->table + (int64_t)p->numbers[n] * p->width;
        for (int k = 0; k < count; k++)
            row[column_of(field_of_scalar(first[k].index))] = (double)r[k] + first[k].ambient;
        for (int k = column_of(WISP_PRESSURE); k < PROBE_REALS; k++)
            row[k] = (double)r[k] / (k >= column_of(WISP_VORTICITY) ? d->h : 1);
    }
}

/* Each point is read by one rank, and is zero on the others. */
void probes_read(const Domain *d, const Obstacles *o, const Probes *p, VectorField *u,
                 const ScalarList *scalars, View pressure) {
    const int probes = d->scene->probes.count;
    if (probes == 0)
        return;
    const int64_t size = (int64_t)p->firsts[probes] * p->width;
    const Velocity velocity = velocity_read(d, u, GHOSTS_FOR_ADVECTION);
    memset(p->table, 0, (size_t)size * sizeof *p->table);
    for (int first = 0; first < scalars->count; first += 2) {
        const int count = int_min(scalars->count - first, 2);
        View centred[3] = {[2] = pressure};
        for (int n = 0; n < 2; n++)
            centred[n] = scalar_output(d, o, scalars, first + n % count,
                                       scratch_acquire(d->scratch, "probed scalar"));
        launch_probes(d, o, p, velocity, centred);
        for (int n = 0; n < 2; n++)
            scratch_release(d->scratch, centred[n]);
        collect(d, p, &scalars->items[first], count);
    }
    ranks_sum(d->e, p->table, size);
    for (int n = 0; n < probes; n++)
        memcpy(&p->values[n], probes_value(p, n, 0, WISP_DENSITY), sizeof *p->values);
}
