#include "solvers/inverse.h"

enum { INNER_ITERATIONS = 10000 };

static void release(Engine *e, void *self) {
    pool_free(e, &((Inverse *)self)->pool);
}

static void take_method(Engine *e, Inverse *s, int index) {
    release(e, s);
    s->current = index;
    s->solver = inverse_has_failed(s)
                    ? NULL
                    : pool_solver(e, &s->pool, &s->shifted, s->choices.list[index]);
}

/* Near an eigenvalue a solve stalls with a huge x in just the direction that is wanted, so only one
 * that gets nowhere has failed. */
static void inverse_apply(Engine *e, const void *self, Array y, Array x) {
    Inverse *s = (Inverse *)self;
    for (; s->solver; take_method(e, s, s->current + 1)) {
        const SolveResult result = solver_apply(e, s->solver, y, x, s->tolerance, INNER_ITERATIONS);
        if (result.outcome == SOLVE_CONVERGED ||
            (result.outcome == SOLVE_STALLED && result.residual < 1e-2))
            return;
    }
    array_fill(e, y, (double)NAN);
}

static void aim(Engine *e, Pool *pool, Inverse *s, const Problem *p, Number shift) {
    s->shifted = problem_shifted(e, pool, p, shift);
    if (!engine_ok(e))
        return;
    s->choices = choices_automatic(&s->shifted, true);
    take_method(e, s, 0);
    if (s->solver && s->solver->direct.fault && s->solver->choice.method == WISP_METHOD_CHOLESKY)
        take_method(e, s, 1);
}

/* A shift on an eigenvalue is moved off it: by a hair, unless the other wanted vectors would then
 * be lost in the rounding of that one, as they are where they need not be orthogonal to it. */
const Inverse *pool_inverse(Engine *e, Pool *pool, Operator *inverse, const Problem *p,
                            Number shift, int count, double tolerance) {
    Inverse *s = pool_host(e, pool, sizeof *s, release);
    if (!s)
        return NULL;
    const double epsilon = (double)REAL_EPSILON, size = fmax(p->norm, cabs(shift));
    const bool crowded = count > 1 && !p->is_hermitian;
    s->tolerance = fmax(tolerance / 100, 8 * epsilon);
    aim(e, pool, s, p, shift);
    if (s->solver &&
        (s->solver->direct.fault || s->solver->condition * epsilon > (crowded ? 1e-3 : 1e3)))
        aim(e, pool, s, p, shift - (size > 0 ? size : 1) * (crowded ? cbrt(epsilon) : 8 * epsilon));
    *inverse = (Operator){p->A->rows, p->A->cols, p->A->is_complex, s, .apply = inverse_apply};
    return engine_ok(e) ? s : NULL;
}
