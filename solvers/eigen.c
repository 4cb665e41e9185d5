/* Starts with power iteration, which is enough for a well separated eigenvalue, and then switches
 * to subspace iteration. */
#include "solvers/eigen.h"

#include <limits.h>

#include "base/text.h"
#include "solvers/eigenvalue/power.h"
#include "solvers/eigenvalue/subspace.h"
#include "solvers/host_vector.h"
#include "solvers/transfer.h"

enum { SINGLE_ROUNDS = 32 };

#define EXPLAIN(result, ...) text_format((result)->cause, sizeof(result)->cause, __VA_ARGS__)

static void result_from_power(Engine *e, Pool *pool, const Power *p, Eigenpairs *result) {
    Estimate *estimate = pool_host(e, pool, sizeof *estimate, NULL);
    result->vectors = pool_numbers(e, pool, p->v.count);
    result->products = pool_numbers(e, pool, p->v.count);
    if (!engine_ok(e))
        return;
    *estimate = p->estimate;
    numbers_download(e, result->vectors, p->v);
    numbers_download(e, result->products, p->av);
    result->estimates = estimate;
    result->count = 1;
    result->converged = p->has_vanished || estimate_has_converged(p->estimate, p->convergence);
}

/* Returns X y on the host, for the coefficients y of each chosen Ritz vector. */
static Number *combine(Engine *e, Pool *pool, Matrix X, const Ritz *ritz) {
    const int64_t n = X.rows;
    Number *V = pool_numbers(e, pool, n * ritz->chosen), *x = pool_numbers(e, pool, n);
    for (int64_t j = 0; j < X.cols && engine_ok(e); j++) {
        numbers_download(e, x, multivector_column(e, X, j));
        for (int k = 0; k < ritz->chosen; k++)
            for (int64_t i = 0; i < n; i++)
                V[i + k * n] += x[i] * ritz->pairs[k].y[j];
    }
    return V;
}

static void result_from_subspace(Engine *e, Pool *pool, const Subspace *s, Eigenpairs *result) {
    const int count = s->ritz.chosen;
    Estimate *estimates = pool_host(e, pool, count * (int64_t)sizeof *estimates, NULL);
    result->vectors = combine(e, pool, s->Q, &s->ritz);
    result->products = combine(e, pool, s->Z, &s->ritz);
    if (!engine_ok(e))
        return;
    for (int k = 0; k < count; k++)
        estimates[k] = s->ritz.pairs[k].estimate;
    result->estimates = estimates;
    result->count = count;
    result->converged = s->ritz.converged || s->ritz.is_at_rounding;
}

/* The chosen estimate that is furthest from converging. */
static Estimate worst_of(const Subspace *s) {
    Estimate worst = {1, 0};
    for (int k = 0; k < s->ritz.chosen; k++) {
        const Estimate x = s->ritz.pairs[k].estimate;
        if (!estimate_has_converged(x, s->convergence) &&
            estimate_residual(x) > estimate_residual(worst))
            worst = x;
    }
    return worst;
}

/* How subspace iteration is progressing. `least` is the smallest residual so far, and `halfway` is
 * its value after half of the allowed iterations. */
typedef struct {
    double least, halfway;
    int idle;      /* checks since `least` last fell */
    double moduli; /* Σ |λ| of the chosen pairs, at the last check */
    bool is_drifting;
    int steady; /* checks since `moduli` last changed */
} Trend;

/* For a highly non-normal matrix, pseudo-eigenvalues have tiny residuals too. They are recognised
 * by drifting between iterations. */
static void track_drift(const Subspace *s, Trend *trend) {
    double moduli = 0;
    for (int k = 0; k < s->ritz.chosen; k++)
        moduli += cabs(s->ritz.pairs[k].estimate.value);
    const SpectralTransform t = s->convergence.transform;
    const double relative = sqrt(s->convergence.tolerance) +
                            (t.resolution + s->convergence.tolerance * cabs(t.pole)) * moduli;
    const double allowed = relative * moduli + convergence_rounding(s->convergence);
    trend->steady = fabs(moduli - trend->moduli) <= allowed ? trend->steady + 1 : 0;
    trend->moduli = moduli;
}

static void explain_failure(const Subspace *s, Trend trend, Eigenpairs *result) {
    const bool shifted = s->problem->is_inverse;
    if (s->ritz.chosen == 0)
        EXPLAIN(result, "the vectors are no longer finite");
    else if (trend.is_drifting)
        EXPLAIN(result, "the residual is small, but λ does not settle: it is ill-conditioned, and "
                        "needs a --shift near it, or more precision");
    else if (worst_of(s).residual_norm <= convergence_rounding(s->convergence))
        EXPLAIN(result, "rounding allows no smaller residual for this λ; raise --tolerance%s",
                REAL_PRECISION == WISP_F32 ? ", or use --precision=f64" : "");
    else if (trend.least < trend.halfway / 2 || result->iterations < 4 * SINGLE_ROUNDS)
        EXPLAIN(result,
                "the next eigenvalues are likely close in %s, which makes it slow; raise "
                "--max-iterations or --count, or give a --shift near the answer",
                shifted ? "their distance from the shift" : "modulus");
    else
        EXPLAIN(result,
                "the residual hardly falls: likely more than %lld eigenvalues share %s, or "
                "nearly, or one is defective; a greater --count or a --shift near one "
                "separates them",
                (long long)s->Q.cols - 1, shifted ? "a distance from the shift" : "a modulus");
}

static void converge_block(Engine *e, Subspace *s, int most, Eigenpairs *result) {
    const bool whole = s->Q.cols == s->qr.rows.whole;
    Trend trend = {(double)INFINITY, .halfway = (double)INFINITY};
    do {
        const int stride = s->is_identity || (s->problem->is_inverse && !whole) ? 1 : 4;
        const int rounds = int_min(stride, most - result->iterations);
        subspace_run(e, s, rounds);
        result->iterations += rounds;
        track_drift(s, &trend);
        trend.is_drifting = s->ritz.converged && !whole && trend.steady < 2;
        s->ritz.converged &= !trend.is_drifting;
        const Estimate worst = worst_of(s);
        trend.idle = estimate_residual(worst) < trend.least ? 0 : trend.idle + 1;
        trend.least = fmin(trend.least, estimate_residual(worst));
        if (result->iterations <= most / 2)
            trend.halfway = trend.least;
        if (trend.idle > (trend.is_drifting        ? 250
                          : s->ritz.is_at_rounding ? 8
                                                   : 25) &&
            worst.residual_norm <= convergence_rounding(s->convergence))
            break;
    } while (s->ritz.chosen && !s->ritz.converged && result->iterations < most && engine_ok(e));
    if (!s->ritz.converged && engine_ok(e))
        explain_failure(s, trend, result);
}

/* Rounding spreads the zero eigenvalues of a nilpotent matrix into a ring of values with tiny
 * residuals. Power iteration detects this case, because its vector vanishes within n iterations. */
static bool is_nilpotent(Engine *e, Power *p, const Subspace *s, int rounds_of_block, int most) {
    if (p->problem->is_hermitian || p->problem->is_inverse ||
        (s->ritz.converged && s->ritz.pairs[0].estimate.value == 0))
        return false;
    const double worth = fmax((rounds_of_block + 1.0) * (double)s->Q.cols, 1000);
    int rounds = 0;
    return power_converge(e, p, (int)fmin(fmin(worth, (double)p->d.whole), most), &rounds) &&
           p->has_vanished;
}

/* Runs a fixed number of iterations. If the vector vanishes, it reruns and stops at the last
 * nonzero one, which is the eigenvector. */
static void run_single(Engine *e, Power *p, const WispPowerOptions *options) {
    power_run(e, p, options->iterations);
    if (p->has_vanished && p->estimate.residual_norm == 0) {
        power_start(e, p, ~options->seed);
        power_converge(e, p, options->iterations, &(int){0});
    }
}

static void solve_block(Engine *e, Pool *pool, Power *p, const WispPowerOptions *options,
                        Eigenpairs *result) {
    Subspace s =
        subspace_create(e, pool, p->problem, options->count, p->v, p->convergence, ~options->seed);
    if (options->iterations > 0)
        subspace_run(e, &s, options->iterations);
    else
        converge_block(e, &s, options->max_iterations, result);
    if (engine_ok(e) && is_nilpotent(e, p, &s, result->iterations, options->max_iterations))
        result_from_power(e, pool, p, result);
    else
        result_from_subspace(e, pool, &s, result);
}

static Eigenpairs solve_greatest(Engine *e, Pool *pool, const Eigenproblem *problem,
                                 const WispPowerOptions *options) {
    const int64_t n = operator_distribution(problem->A).whole;
    Eigenpairs result = {.iterations = options->iterations};
    if (!ENGINE_REQUIRE(e,
                        problem->A.rows == problem->A.cols && n <= INT_MAX / 2 &&
                            options->count >= 1 && options->count <= n,
                        "an operator of %lld×%lld does not have %d eigenvalues", (long long)n,
                        (long long)(n + problem->A.cols - problem->A.rows), options->count))
        return result;
    Power p = power_create(e, pool, problem, options->tolerance);
    power_start(e, &p, ~options->seed);
    bool single = options->count == 1;
    if (single && options->iterations > 0)
        run_single(e, &p, options);
    else if (single)
        single = power_converge(e, &p, int_min(SINGLE_ROUNDS, options->max_iterations),
                                &result.iterations);
    if (single)
        result_from_power(e, pool, &p, &result);
    else
        solve_block(e, pool, &p, options, &result);
    if (result.converged)
        result.cause[0] = '\0';
    else if (options->iterations > 0)
        EXPLAIN(&result, "that many rounds are too few, or several eigenvalues share a modulus");
    return result;
}

/* product = A v on the host, where v may be complex although A is real. */
static void apply_to_host_vector(Engine *e, Operator A, Number *product, const Number *v) {
    Pool pool = {0};
    const Array x = operator_columns(e, &pool, A, 1).values,
                y = operator_columns(e, &pool, A, 1).values;
    Number *part = pool_numbers(e, &pool, A.rows);
    for (int imaginary = 0; imaginary <= !A.is_complex && engine_ok(e); imaginary++) {
        for (int64_t i = 0; i < A.rows; i++)
            part[i] = imaginary ? cimag(v[i]) : v[i];
        numbers_upload(e, x, part);
        operator_apply(e, y, A, x);
        numbers_download(e, part, y);
        for (int64_t i = 0; i < A.rows; i++)
            product[i] = imaginary ? product[i] + number_of(0, creal(part[i])) : part[i];
    }
    pool_free(e, &pool);
}

/* The inverse has the eigenvectors of A, whose Rayleigh quotients are then A's eigenvalues. Their
 * residuals show whether the inverse is that of A − shift I. */
static Eigenpairs solve_nearest(Engine *e, Pool *pool, const Eigenproblem *problem,
                                const WispPowerOptions *options) {
    const Distribution d = operator_distribution(problem->A);
    const int64_t n = d.count;
    const Eigenproblem inverted = {operator_distributed(problem->inverse, d), .is_inverse = true,
                                   .is_hermitian =
                                       problem->is_hermitian && cimag(problem->shift) == 0};
    Eigenpairs result = solve_greatest(e, pool, &inverted, options);
    Estimate *estimates = pool_host(e, pool, result.count * (int64_t)sizeof *estimates, NULL);
    for (int k = 0; k < result.count && engine_ok(e); k++) {
        const Number *v = result.vectors + k * n;
        Number *product = result.products + k * n;
        apply_to_host_vector(e, problem->A, product, v);
        const Number above = host_dot(e, d, v, product), quotient = above / host_dot(e, d, v, v);
        estimates[k].value = problem->is_hermitian ? creal(quotient) : quotient;
        double own = 0;
        for (int64_t i = 0; i < n; i++)
            own = hypot(own, cabs(product[i] - estimates[k].value * v[i]));
        estimates[k].residual_norm = distributed_hypot(e, d, own);
        const double scale = cabs(estimates[k].value) + cabs(estimates[k].value - problem->shift);
        if (result.converged && !(estimates[k].residual_norm <= sqrt(options->tolerance) * scale)) {
            result.converged = false;
            EXPLAIN(&result,
                    "the inverse has converged, but its vectors are not eigenvectors of A");
        }
    }
    result.estimates = estimates;
    result.count = engine_ok(e) ? result.count : 0;
    return result;
}

Eigenpairs eigen_solve(Engine *e, Pool *pool, const Eigenproblem *problem,
                       const WispPowerOptions *options) {
    return (problem->inverse.apply ? solve_nearest : solve_greatest)(e, pool, problem, options);
}
