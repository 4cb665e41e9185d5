#include "physics/advection/volume_correction.h"

#include "physics/advection/volume_correction_kernels.h"

enum { MAX_CYCLES = 30 };

static View acquire_zeros(const Domain *d, const char *name) {
    const View field = scratch_acquire(d->scratch, name);
    domain_clear(d, field);
    return field;
}

/* V-cycles, each scaled so that it leaves the least residual. A sealed region's excess need not sum
 * to zero. CG would then diverge, while this spreads the rest evenly and stalls. */
View volume_correction(const Domain *d, Multigrid *poisson, View excess, double target) {
    const Operator cycle = multigrid_preconditioner(poisson);
    const Box cells = grid_cells(&d->grid);
    CorrectionArgs args = {poisson->levels[0].A, excess,
                           .potential = acquire_zeros(d, "potential")};
    args.direction = acquire_zeros(d, "its update");
    poisson->levels[0].work = acquire_zeros(d, "V-cycle");
    Leftover before = {(Wide)INFINITY, 0}, left;
    for (int n = 0; n < MAX_CYCLES && domain_ok(d); n++, before = left) {
        cycle.apply_dot(d->e, cycle.self, args.direction, excess, d->result);
        laplacian_wrap(d->e, &args.A, args.direction);
        WideVec3 dots;
        REDUCE(d->e, d->result, correction_dots, cells, &args);
        scalar_download(d->e, &dots, d->result, sizeof dots);
        args.length = dots.y > 0 ? (Real)(dots.x / dots.y) : 0;
        REDUCE(d->e, d->result, correction_advance, cells, &args);
        scalar_download(d->e, &left, d->result, sizeof left);
        if (!((double)left.largest > target && (double)left.squares < 0.9 * (double)before.squares))
            break;
    }
    scratch_release(d->scratch, args.direction);
    scratch_release(d->scratch, poisson->levels[0].work);
    laplacian_wrap(d->e, &args.A, args.potential);
    return args.potential;
}
