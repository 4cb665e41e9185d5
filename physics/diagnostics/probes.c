#include "physics/diagnostics/probes.h"

#include "physics/diagnostics/probes_kernels.h"
#include "physics/obstacles/obstacles.h"

Probes probes_create(const Flow *f, Pool *pool) {
    const int64_t count = f->scene->probes.count;
    Probes p = {.values = pool_host(f->e, pool, count * (int64_t)sizeof *p.values, NULL)};
    Real *x = p.readings_on_host =
        pool_host(f->e, pool, count * PROBE_REALS * (int64_t)sizeof(Real), NULL);
    if (!x || count == 0)
        return p;
    for (int n = 0; n < 3 * count; n++)
        x[n] = (Real)flow_cells(f, scene_probe(f->scene, n / 3)->at, n % 3);
    p.positions = pool_upload(f->e, pool, x, 3 * count, sizeof(Real));
    p.readings = pool_zeros(f->e, pool, PROBE_REALS * count);
    return p;
}

void probes_read(const Flow *f, const Probes *p, View pressure) {
    const int count = f->scene->probes.count;
    if (count == 0)
        return;
    const ProbeArgs args = {obstacles_walls(f),
                            f->u,
                            {f->scalar[WISP_DENSITY], f->scalar[WISP_TEMPERATURE], pressure},
                            p->positions.view,
                            p->readings.view};
    LAUNCH(f->e, probe_read, box_of(count, 1, 1), &args);
    array_download(f->e, p->readings_on_host, p->readings);
    for (int n = 0; n < count; n++) {
        const Real *r = p->readings_on_host + n * PROBE_REALS;
        p->values[n] = (WispProbe){(double)r[0], (double)r[1], .pressure = (double)r[2]};
        for (int axis = 0; axis < 3; axis++) {
            p->values[n].velocity[axis] = (double)r[3 + axis];
            p->values[n].vorticity[axis] = (double)r[6 + axis] / f->h;
        }
    }
}
