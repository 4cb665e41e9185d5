#include "physics/obstacles/open_volumes.h"

#include "physics/obstacles/open_volumes_kernels.h"

void open_volumes_update(const Domain *d, const CutCells *cut_cells, Box cells) {
    OpenVolumeArgs args = {.grid = d->grid, .cut_cells = *cut_cells};
    args.cut_off = scratch_acquire(d->scratch, "volume beyond a thin wall");
    args.receiver = scratch_acquire(d->scratch, "its direction");
    LAUNCH_HEAVY(d->e, open_volume_measure, grid_own(&d->grid, cells), 16, &args);
    halo_exchange(d->e, &d->grid, (View[]){args.cut_off, args.receiver}, 2,
                  (Halo){1, .skips_edges = true});
    DOMAIN_LAUNCH(d, open_volume_gather, cells, &args);
    scratch_release(d->scratch, args.cut_off);
    scratch_release(d->scratch, args.receiver);
}
