#include "physics/obstacles/open_volumes.h"

#include "physics/obstacles/open_volumes_kernels.h"

void open_volumes_update(const Domain *d, const CutCells *cut_cells, Box cells) {
    OpenVolumeArgs args = {d->grid, *cut_cells, .periodic = domain_periodic_axes(d)};
    args.cut_off = scratch_acquire(d->scratch, "volume beyond a thin wall");
    args.receiver = scratch_acquire(d->scratch, "its direction");
    LAUNCH_HEAVY(d->e, open_volume_measure, cells, 16, &args);
    LAUNCH(d->e, open_volume_gather, cells, &args);
    scratch_release(d->scratch, args.cut_off);
    scratch_release(d->scratch, args.receiver);
}
