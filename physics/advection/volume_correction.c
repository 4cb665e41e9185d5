#include "physics/advection/volume_correction.h"

#include "physics/advection/volume_correction_kernels.h"
#include "physics/field.h"

enum { MAX_CYCLES = 30 };

/* V-cycles, each scaled so that it leaves the least residual. A sealed region's excess need not sum
 * to zero. CG would then diverge, while this spreads the rest evenly and stalls. */
View volume_correction(const Domain *d, Multigrid *poisson, View excess, double target) {
    const Operator cycle = multigrid_preconditioner(poisson);
    const Box cells = grid_cells(&d->grid);
    CorrectionArgs args = {poisson->levels[0].A, excess,
                           .potential = scratch_acquire(d->scratch, "potential")};
    args.direction = scratch_acquire(d->scratch, "its update");
    const View work = scratch_acquire(d->scratch, "V-cycle");
    multigrid_adopt(d->e, poisson, work, (View[]){excess, args.potential, args.direction});
    SquareSum before = {(Real)INFINITY, 0}, left;
    for (int n = 0; n < MAX_CYCLES && domain_ok(d); n++, before = left) {
        cycle.apply_dot(d->e, cycle.self, args.direction, excess, d->result);
        laplacian_wrap(d->e, &args.A, args.direction);
        RealPair dots;
        DOMAIN_REDUCE(d, d->result, correction_dots, cells, &args);
        scalar_download(d->e, &dots, d->result, sizeof dots);
        args.length = dots.second > 0 ? dots.first / dots.second : 0;
        args.is_first = n == 0;
        DOMAIN_REDUCE(d, d->result, correction_advance, cells, &args);
        scalar_download(d->e, &left, d->result, sizeof left);
        if (!((double)left.peak > target && (double)left.sum < 0.9 * (double)before.sum))
            break;
    }
    scratch_release(d->scratch, args.direction);
    scratch_release(d->scratch, work);
    Field potential = field_at_centers(args.potential);
    return field_read(d, &potential, GHOSTS_PERIODIC_ONLY);
}
