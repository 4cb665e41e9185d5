#include "physics/diagnostics/probes.h"

#include "physics/diagnostics/probes_kernels.h"

Probes probes_create(const Domain *d, Pool *pool) {
    const int64_t count = d->scene->probes.count;
    Probes p = {.values = pool_host(d->e, pool, count * (int64_t)sizeof *p.values, NULL)};
    Real *x = p.readings_on_host =
        pool_host(d->e, pool, count * PROBE_REALS * (int64_t)sizeof(Real), NULL);
    if (!x || count == 0)
        return p;
    for (int n = 0; n < 3 * count; n++)
        x[n] = (Real)domain_to_cells(d, scene_probe(d->scene, n / 3)->at, n % 3);
    p.positions = pool_upload(d->e, pool, x, 3 * count, sizeof(Real));
    p.readings = pool_zeros(d->e, pool, PROBE_REALS * count);
    return p;
}

void probes_read(const Domain *d, const Obstacles *o, const Probes *p, VectorField *u,
                 const ScalarList *scalars, View pressure) {
    const int count = d->scene->probes.count;
    if (count == 0)
        return;
    const ProbeArgs args = {
        obstacles_walls(d, o),
        velocity_read(d, u, GHOSTS_FOR_ADVECTION),
        {scalar_output(d, o, scalars, WISP_DENSITY, scratch_acquire(d->scratch, "density")),
         scalar_output(d, o, scalars, WISP_TEMPERATURE, scratch_acquire(d->scratch, "temperature")),
         pressure},
        p->positions.view,
        p->readings.view};
    LAUNCH(d->e, probe_read, box_of(count, 1, 1), &args);
    for (int n = 0; n < SCALAR_FIELDS; n++)
        scratch_release(d->scratch, args.centred[n]);
    array_download(d->e, p->readings_on_host, p->readings);
    for (int n = 0; n < count; n++) {
        const Real *r = p->readings_on_host + n * PROBE_REALS;
        p->values[n] = (WispProbe){(double)r[0], (double)r[1], .pressure = (double)r[2]};
        for (int axis = 0; axis < 3; axis++) {
            p->values[n].velocity[axis] = (double)r[3 + axis];
            p->values[n].vorticity[axis] = (double)r[6 + axis] / d->h;
        }
    }
}
