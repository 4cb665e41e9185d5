/* The 1D heat equation by backward Euler. It is matrix-free: CG only calls a kernel. */
#include "example.h"
#include "heat_kernels.h"
#include "solvers/krylov.h"

enum { N = 99, STEPS = 10 };

static void apply(Engine *e, const void *r, Array y, Array x) {
    const HeatArgs args = {y.view, x.view, *(const Real *)r, N};
    LAUNCH(e, heat_implicit, box_of(N, 1, 1), &args);
}

int main(void) {
    Engine *e = example_start();
    Pool pool = {0};
    Real rod[N] = {[N / 2] = 1};
    const Real r = 2;
    const Array now = pool_upload(e, &pool, rod, N, sizeof(Real)), before = pool_zeros(e, &pool, N);
    const Operator A = {.rows = N, .cols = N, .self = &r, .apply = apply};
    const Krylov cg = krylov_create(e, &pool, WISP_METHOD_CG, A, operator_identity(N, false));

    for (int step = 0; step < STEPS; step++) { /* solves A·now = before */
        array_copy(e, before, now);
        const SolveResult result =
            krylov_solve(e, &cg, now, before, 10 * (double)REAL_EPSILON, 100);
        if (result.outcome != SOLVE_CONVERGED)
            engine_fail(e, WISP_NOT_CONVERGED, "heat", "the residual is %g", result.residual);
    }
    array_download(e, rod, now);
    printf("middle %.15g\n", (double)rod[N / 2]);
    return example_finish(e, &pool);
}
