#include "physics/diagnostics/diagnostics.h"

#include "engine/scaling.h"
#include "physics/diagnostics/diagnostics_kernels.h"

double flow_sum(const Flow *f, int scalar) {
    if (!f->carries[scalar])
        return 0;
    const MeasureArgs args = {.grid = f->grid, .scalar = f->scalar[scalar], .solids = f->solids};
    REDUCE(f->e, f->result, measure_sum, grid_cells(&f->grid), &args);
    return scalar_read(f->e, f->result);
}

double flow_integral(const Flow *f, int scalar) {
    return flow_sum(f, scalar) * pow(f->h, grid_dimensions(&f->grid));
}

double flow_peak(const Flow *f, int scalar) {
    if (!f->carries[scalar])
        return 0;
    const MeasureArgs args = {.grid = f->grid, .scalar = f->scalar[scalar]};
    REDUCE(f->e, f->result, measure_peak, grid_cells(&f->grid), &args);
    return scalar_read(f->e, f->result);
}

double flow_speed_bound(const Flow *f) {
    const MeasureArgs args = {.grid = f->grid, .u = f->u};
    REDUCE(f->e, f->result, measure_speed_bound, grid_cells(&f->grid), &args);
    return sqrt(scalar_read(f->e, f->result));
}

VelocityNorms flow_velocity_norms(const Flow *f) {
    MeasureArgs args = {f->grid, f->u, .solids = f->solids, .cut = f->near_solids, .scale = 1};
    args.solids.present &= !f->solids_are_soft;
    VelocitySquares squares;
    do {
        REDUCE(f->e, f->result, measure_velocity, grid_cells(&f->grid), &args);
        scalar_download(f->e, &squares, f->result, sizeof squares);
    } while (scaling_corrects(&args.scale, squares.divergence.peak));
    const double divergence = scaling_root(squares.divergence.sum, args.scale);
    return (VelocityNorms){sqrt(squares.speed), divergence,
                           isnan(divergence) ? divergence : (double)squares.divergence.peak / f->h};
}

void flow_diagnose(const Flow *f, WispDiagnostics *diagnostics) {
    const MeasureArgs args = {.grid = f->grid, .u = f->u, .solids = f->solids};
    const double cells = (double)box_points(grid_cells(&f->grid));
    Motion motion;
    REDUCE(f->e, f->result, measure_motion, grid_cells(&f->grid), &args);
    scalar_download(f->e, &motion, f->result, sizeof motion);
    diagnostics->kinetic_energy = (double)motion.energy / cells / 2;
    diagnostics->enstrophy = (double)motion.enstrophy / (f->h * f->h) / cells / 2;
    diagnostics->max_speed = sqrt(motion.fastest);
    diagnostics->smoke = flow_integral(f, WISP_DENSITY);
}
