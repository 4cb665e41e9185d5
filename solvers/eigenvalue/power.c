#include "solvers/eigenvalue/power.h"

#include "solvers/eigenvalue/power_kernels.h"

Power power_create(Engine *e, Pool *pool, const Eigenproblem *problem, double tolerance) {
    Power p = {problem, operator_distribution(problem->A),
               .convergence = {tolerance, .transform = problem->transform}};
    p.v = operator_columns(e, pool, problem->A, 1).values;
    p.av = operator_columns(e, pool, problem->A, 1).values;
    p.noise = operator_columns(e, pool, problem->A, 1).values;
    p.probe = operator_columns(e, pool, problem->A, 1).values;
    p.lambda = pool_scalar(e, pool);
    p.sums = pool_scalar(e, pool);
    return p;
}

/* v = av / ‖av‖, av = A v */
static void normalize_and_multiply(Engine *e, const Power *p) {
    distributed_normalize(e, p->d, p->v, p->av);
    operator_apply(e, p->av, p->problem->A, p->v);
}

/* Whether A v is zero up to the rounding of a sum that cancels. For a badly scaled matrix A v can
 * be that small and still accurate. Random factors on v's elements tell the two apart: they destroy
 * a cancellation, but change an accurate product little. */
static bool has_vanished(Engine *e, const Power *p, double length) {
    if (length == 0 || !(length <= convergence_rounding(p->convergence)))
        return length == 0;
    distributed_random(e, p->d, p->noise, 1);
    operator_apply(e, p->probe, operator_of_diagonal(&p->noise), p->v);
    operator_apply(e, p->noise, p->problem->A, p->probe);
    distributed_norm(e, p->d, p->lambda, p->noise);
    return length <= convergence_rounding(
                         (ConvergenceTest){.norm_estimate = 100 * scalar_read(e, p->lambda)});
}

/* Sets the estimate to the Rayleigh quotient λ = vᴴA v, with its residual. */
static void update_estimate(Engine *e, Power *p) {
    const PowerArgs args = {p->v.view, p->av.view, p->lambda, p->problem->A.is_complex,
                            (int)p->d.first};
    distributed_dot(e, p->d, p->lambda, p->v, p->av);
    DISTRIBUTED_REDUCE(e, p->d, p->sums, power_residual, box_of((int)p->v.count, 1, 1), &args);
    DotAndSquares sums = {0};
    scalar_download(e, &sums, p->sums, sizeof sums);
    const Estimate x = {number_of(sums.inner.re, p->problem->is_hermitian ? 0 : sums.inner.im),
                        sqrt(sums.squares)};
    const double length = hypot(cabs(x.value), x.residual_norm); /* ‖Av‖ */
    p->convergence.norm_estimate = fmax(p->convergence.norm_estimate, length);
    p->has_vanished = !p->problem->is_inverse && has_vanished(e, p, length);
    p->estimate = p->has_vanished ? (Estimate){0, length} : x;
}

void power_start(Engine *e, Power *p, uint64_t seed) {
    distributed_random(e, p->d, p->av, seed);
    normalize_and_multiply(e, p);
    update_estimate(e, p);
}

void power_run(Engine *e, Power *p, int rounds) {
    for (int n = 0; n < rounds && engine_ok(e); n++)
        normalize_and_multiply(e, p);
    update_estimate(e, p);
}

/* For a highly non-normal matrix the residual can be small while λ is still changing, so both must
 * meet the tolerance. A small residual that does not fall may be the trace of a greater λ. */
bool power_converge(Engine *e, Power *p, int most, int *rounds) {
    for (int n = 0; isfinite(p->estimate.residual_norm); n++, ++*rounds) {
        if (p->has_vanished)
            return true;
        if (n >= most)
            break;
        const Estimate before = p->estimate;
        power_run(e, p, 1);
        const Estimate change = {p->estimate.value, cabs(p->estimate.value - before.value) / 10};
        const bool is_settled =
            p->estimate.residual_norm <=
            fmax(0.99 * before.residual_norm, 4 * (double)REAL_EPSILON * cabs(before.value));
        if (p->has_vanished || (is_settled && estimate_has_converged(p->estimate, p->convergence) &&
                                estimate_has_converged(change, p->convergence))) {
            ++*rounds;
            return true;
        }
    }
    return false;
}
