#include "solvers/linear/cg.h"

#include "engine/halo.h"
#include "engine/scaling.h"
#include "solvers/linear/cg_kernels.h"

/* Iterations between two reads by the host. */
typedef struct {
    const Cg *cg;
    Operator A, M;
    CgArgs args;
    int first, count;
} Batch;

/* Iteration number `n` of a batch. It leaves r·r, at the scale of r, in scalar n of cg->rr. */
static void iteration(Engine *e, const Batch *b, int n) {
    const Cg *cg = b->cg;
    const Grid *g = &cg->grid;
    const int number = b->first + n;
    CgArgs args = b->args;
    args.rz = cg->rz[number % 2];
    args.rz_before = cg->rz[1 - number % 2];
    args.rr_before = n > 0 ? scalar_after(cg->rr, n - 1) : cg->pq;
    args.is_unchecked = n > 0;
    args.factor = n > 0 ? 1 : args.factor;
    if (args.factor != 1)
        GRID_LAUNCH(e, g, cg_rescale, cg->box, &args);
    operator_apply_dot(e, number == 0 ? cg->p : cg->z, b->M, cg->r, args.rz); /* z = M r */
    if (b->A.is_stencil)
        engine_chain(e);
    if (number > 0)
        GRID_LAUNCH(e, g, cg_update_direction, cg->box,
                    &args);                            /* p = z + β p, which at first is z */
    operator_apply_dot(e, cg->z, b->A, cg->p, cg->pq); /* z = A p */
    engine_unchain(e);
    /* x += α p, r −= α A p */
    GRID_REDUCE(e, g, scalar_after(cg->rr, n), cg_update_solution, cg->box, &args);
}

static void run_batch(Engine *e, const void *self) {
    const Batch *b = self;
    for (int n = 0; n < b->count; n++)
        iteration(e, b, n);
}

Cg cg_create(Engine *e, Pool *pool, Grid grid, const View vectors[CG_VECTORS]) {
    Cg cg = {grid, grid_cells(&grid), .r = vectors[0], .p = vectors[1], .z = vectors[2]};
    cg.rz[0] = pool_scalar(e, pool);
    cg.rz[1] = pool_scalar(e, pool);
    cg.pq = pool_scalar(e, pool);
    cg.rr = pool_scalars(e, pool, CG_BATCH);
    cg.rate = pool_host(e, pool, sizeof *cg.rate, NULL);
    cg.batch = pool_recording(e, pool, run_batch);
    return cg;
}

/* The iterations that would reach the target at the last rate, less a margin, since one too many
 * costs more than a read. A batch cannot rescale, so the target must be in range. On a distributed
 * grid the host reads every sum anyway. */
static int likely_iterations(Engine *e, const Cg *cg, double residual, double target,
                             double scale) {
    if (!engine_has_latency(e) || grid_is_distributed(&cg->grid) || target < (double)REAL_MIN ||
        scaling_for(scale * target) != 1)
        return 1;
    const double needed = log(target / residual) / log(fmin(*cg->rate, 0.999));
    return (int)fmin(fmax(ceil(needed - 0.2), 1), CG_BATCH);
}

/* Takes the batch's iterations into the result, up to the one that ends the solve. Returns whether
 * one does. */
static bool read_batch(Engine *e, const Batch *b, double scale, SolveGoal goal,
                       SolveResult *result) {
    ScalarValue rr[CG_BATCH];
    scalar_download_many(e, rr, b->cg->rr, b->count);
    for (int n = 0; n < b->count; n++) {
        if (rr[n].wide < 0) {
            result->outcome = SOLVE_INDEFINITE;
            return true;
        }
        result->iterations++;
        result->residual = sqrt((double)rr[n].wide) / scale;
        solve_goes_on(result, goal);
        if (cg_is_final(rr[n].wide, b->args.goal))
            return true;
    }
    return result->iterations >= goal.max_iterations || result->outcome == SOLVE_ABANDONED;
}

SolveResult cg_iterate(Engine *e, const Cg *cg, Operator A, Operator M, View x, double residual,
                       SolveGoal goal) {
    SolveResult result = {.residual = engine_ok(e) ? residual : (double)NAN};
    Batch b = {cg, A, M, .args = {cg->grid, x, cg->r, cg->p, cg->z, .pq = cg->pq}};
    bool is_over = !solve_goes_on(&result, goal);
    for (double scale = 1; !is_over; b.first = result.iterations) {
        if (result.residual < (double)REAL_MIN) /* x could not take so small a correction */
            return (SolveResult){SOLVE_STALLED, result.iterations, result.residual};
        const double factor = scaling_for(scale * result.residual);
        scale *= factor;
        b.args.factor = (Real)factor;
        b.args.unit = (Real)(1 / scale);
        b.args.goal =
            (Wide)(pow(scale * goal.target, 2) * (1 - 0x1p-20)); /* below it, if rounded */
        b.count = int_min(likely_iterations(e, cg, result.residual, goal.target, scale),
                          goal.max_iterations - result.iterations);
        recording_play(e, cg->batch, &b);
        is_over = read_batch(e, &b, scale, goal, &result);
        if (result.iterations > 0)
            *cg->rate = pow(result.residual / residual, 1.0 / result.iterations);
    }
    return result;
}
