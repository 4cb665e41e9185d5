#include "physics/measures.h"

#include "physics/measures_kernels.h"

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
