#include "physics/diagnostics/diagnostics.h"

#include <string.h>

#include "engine/scaling.h"
#include "physics/diagnostics/diagnostics_kernels.h"

double velocity_speed_bound(const Domain *d, Velocity u) {
    const MeasureArgs args = {.grid = d->grid, .u = u};
    DOMAIN_REDUCE(d, d->result, measure_speed_bound, grid_cells(&d->grid), &args);
    return sqrt(scalar_read(d->e, d->result));
}

VelocityNorms flow_survey(const Domain *d, const Obstacles *o, VectorField *u, View source,
                          ScalarList *scalars) {
    MeasureArgs args = {d->grid,
                        velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                        .cut_cells = o->cut_cells,
                        .cut = o->cut,
                        .scale = 1,
                        source};
    args.cut_cells.present &= !o->are_permeable;
    VelocitySquares squares;
    do {
        if (source.address)
            DOMAIN_REDUCE(d, d->result, measure_velocity_with_source, grid_cells(&d->grid), &args);
        else
            DOMAIN_REDUCE(d, d->result, measure_velocity, grid_cells(&d->grid), &args);
        const int surveys = scalars_start_surveys(d, o, scalars, scalar_after(d->result, 1));
        ScalarValue results[1 + MAX_SCALARS];
        scalar_download_many(d->e, results, d->result, 1 + surveys);
        scalars_finish_surveys(d, scalars, results + 1);
        memcpy(&squares, results, sizeof squares);
    } while (scaling_adjust(&args.scale, squares.divergence.peak));
    const double divergence = scaling_root(squares.divergence.sum, args.scale);
    if (isnan(divergence)) /* a maximum may have dropped the NaN */
        return (VelocityNorms){{divergence, divergence}, divergence, divergence};
    return (VelocityNorms){{sqrt((double)squares.speed), (double)squares.sum},
                           divergence,
                           (double)squares.divergence.peak / d->h};
}

void velocity_diagnose(const Domain *d, const Obstacles *o, VectorField *u,
                       WispDiagnostics *diagnostics) {
    const MeasureArgs args = {d->grid, velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                              .cut_cells = o->cut_cells};
    const double cells = (double)box_points(grid_cells(&d->grid));
    Motion motion;
    DOMAIN_REDUCE(d, d->result, measure_motion, grid_cells(&d->grid), &args);
    scalar_download(d->e, &motion, d->result, sizeof motion);
    diagnostics->kinetic_energy = (double)motion.energy / cells / 2;
    diagnostics->enstrophy = (double)motion.enstrophy / (d->h * d->h) / cells / 2;
    diagnostics->max_speed = sqrt(motion.fastest);
}
