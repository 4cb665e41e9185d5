#include "physics/advection/volume_correction.h"

#include "physics/advection/volume_correction_kernels.h"
#include "physics/field.h"

enum { MAX_CYCLES = 30 };

static bool smooth_near_walls(const Domain *d, const Multigrid *poisson,
                              const CorrectionArgs *args) {
    return multigrid_smooth_cut(d->e, poisson, args->potential, args->residual, args->direction);
}

/* One V-cycle, scaled so that it leaves the least residual. Returns the size of that. */
static SquareSum cycle(const Domain *d, const Multigrid *poisson, CorrectionArgs args,
                       double target) {
    const Box cells = grid_cells(&d->grid);
    const Operator M = multigrid_preconditioner(poisson);
    M.apply_dot(d->e, M.self, args.direction, args.residual, d->result);
    laplacian_wrap(d->e, &args.A, args.direction);
    RealPair dots;
    DOMAIN_REDUCE(d, d->result, correction_dots, cells, &args);
    scalar_download(d->e, &dots, d->result, sizeof dots);
    args.length = dots.second > 0 ? dots.first / dots.second : 0;
    SquareSum left;
    DOMAIN_REDUCE(d, d->result, correction_advance, cells, &args);
    scalar_download(d->e, &left, d->result, sizeof left);
    if ((double)left.peak > target && smooth_near_walls(d, poisson, &args)) {
        DOMAIN_REDUCE(d, d->result, correction_measure, cells, &args);
        scalar_download(d->e, &left, d->result, sizeof left);
    }
    return left;
}

/* A sealed region's excess need not sum to zero. CG would then diverge, while these cycles spread
 * the rest evenly and stall. */
View volume_correction(const Domain *d, Multigrid *poisson, View excess, double target) {
    CorrectionArgs args = {poisson->levels[0].A, excess,
                           .potential = scratch_acquire(d->scratch, "potential")};
    args.direction = scratch_acquire(d->scratch, "its update");
    const View work = scratch_acquire(d->scratch, "V-cycle");
    domain_clear(d, args.potential);
    multigrid_adopt(d->e, poisson, work, (View[]){excess, args.potential, args.direction});
    smooth_near_walls(d, poisson, &args);
    SquareSum before = {(Real)INFINITY, 0}, left;
    for (int n = 0; n < MAX_CYCLES && domain_ok(d); n++, before = left) {
        left = cycle(d, poisson, args, target);
        if (!((double)left.peak > target && (double)left.sum < 0.9 * (double)before.sum))
            break;
    }
    scratch_release(d->scratch, args.direction);
    scratch_release(d->scratch, work);
    Field potential = field_at_centers(args.potential);
    return field_read(d, &potential, GHOSTS_PERIODIC_ONLY);
}
