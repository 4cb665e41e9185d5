#include "solvers/linear/cg.h"

#include "engine/scaling.h"
#include "solvers/linear/cg_kernels.h"

Cg cg_create(Engine *e, Pool *pool, Grid grid, const View vectors[CG_VECTORS]) {
    Cg cg = {.grid = grid, .r = vectors[0], .p = vectors[1], .z = vectors[2]};
    cg.rz[0] = pool_scalar(e, pool);
    cg.rz[1] = pool_scalar(e, pool);
    cg.pq = pool_scalar(e, pool);
    cg.rr = pool_scalar(e, pool);
    return cg;
}

/* One iteration on r times `scale`, which is `factor` times the scale of the iteration before.
 * Returns r·r at that scale, negated if A is not positive along p. */
static double iteration(Engine *e, const Cg *cg, Operator A, Operator M, View x, int n,
                        double scale, double factor) {
    const Box box = grid_cells(&cg->grid);
    const CgArgs args = {.grid = cg->grid,
                         .x = x,
                         .r = cg->r,
                         .p = cg->p,
                         .z = cg->z,
                         .rz = cg->rz[n % 2],
                         .rz_before = cg->rz[1 - n % 2],
                         .pq = cg->pq,
                         .factor = (Real)factor,
                         .unit = (Real)(1 / scale)};
    if (factor != 1)
        LAUNCH(e, cg_rescale, box, &args);
    operator_apply_dot(e, n == 0 ? cg->p : cg->z, M, cg->r, args.rz); /* z = M r */
    if (A.is_stencil)
        engine_chain(e);
    if (n > 0)
        LAUNCH(e, cg_update_direction, box, &args); /* p = z + β p, which at first is z */
    operator_apply_dot(e, cg->z, A, cg->p, cg->pq); /* z = A p */
    engine_unchain(e);
    REDUCE(e, cg->rr, cg_update_solution, box, &args); /* x += α p, r −= α A p */
    return scalar_read(e, cg->rr);
}

SolveResult cg_iterate(Engine *e, const Cg *cg, Operator A, Operator M, View x, double residual,
                       SolveGoal goal) {
    SolveResult result = {.residual = residual};
    for (double scale = 1; solve_goes_on(&result, goal); result.iterations++) {
        if (result.residual < (double)REAL_MIN) /* x could not take so small a correction */
            return (SolveResult){SOLVE_STALLED, result.iterations, result.residual};
        const double factor = scaling_for(scale * result.residual);
        scale *= factor;
        const double rr = iteration(e, cg, A, M, x, result.iterations, scale, factor);
        if (rr < 0)
            return (SolveResult){SOLVE_INDEFINITE, result.iterations, result.residual};
        result.residual = sqrt(rr) / scale;
    }
    return result;
}
