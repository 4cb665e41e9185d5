/* Starts with power iteration, which is enough for a well separated eigenvalue, and then switches
 * to Krylov–Schur. A projection with fresh products verifies what that finds. */
#include "solvers/eigen.h"

#include <limits.h>

#include "base/text.h"
#include "solvers/eigenvalue/krylov_schur.h"
#include "solvers/eigenvalue/power.h"
#include "solvers/eigenvalue/subspace.h"
#include "solvers/host_vector.h"
#include "solvers/transfer.h"

/* Up to this size, a matrix that is not Hermitian and defeats Krylov–Schur is solved whole. */
enum { DENSE_ROWS = 1000 };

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
    result->is_complete = true;
    result->converged = p->has_vanished || estimate_has_converged(p->estimate, p->convergence);
}

/* Returns X y on the host, for the coefficients y of each chosen Ritz vector. */
static Number *combine(Engine *e, Pool *pool, Matrix X, const Ritz *ritz) {
    Pool scratch = {0};
    const int64_t n = X.rows;
    Number *V = pool_numbers(e, pool, n * ritz->chosen), *x = pool_numbers(e, &scratch, n);
    for (int64_t j = 0; j < X.cols && engine_ok(e); j++) {
        numbers_download(e, x, multivector_column(e, X, j));
        for (int k = 0; k < ritz->chosen; k++)
            numbers_add(V + k * n, ritz->pairs[k].y[j], x, n);
    }
    pool_free(e, &scratch);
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
    result->is_complete = true;
    result->converged = s->ritz.converged || s->ritz.is_at_rounding;
}

static void explain_failure(const Subspace *s, SubspaceOutcome outcome, Eigenpairs *result) {
    if (s->ritz.chosen == 0)
        EXPLAIN(result, "the vectors are no longer finite");
    else if (outcome.is_drifting)
        EXPLAIN(result, "the residual is small, but λ does not settle: it is ill-conditioned, and "
                        "needs a --shift near it, or more precision");
    else if (s->problem->is_hermitian ||
             subspace_worst(s).residual_norm <= convergence_rounding(s->convergence))
        EXPLAIN(result, "rounding allows no smaller residual for this λ; raise --tolerance%s",
                REAL_PRECISION == WISP_F32 ? ", or use --precision=f64" : "");
    else
        EXPLAIN(result,
                "the residual does not stay small: λ is likely ill-conditioned or defective, and "
                "needs a --shift near it");
}

static void explain_slowness(const Eigenproblem *problem, const KrylovSchurResult *found,
                             Eigenpairs *result) {
    if (found->outcome == SOLVE_ABANDONED)
        watch_explain(&found->watch, result->cause, sizeof result->cause);
    else
        EXPLAIN(result, "--max-iterations was reached");
    text_append(result->cause, sizeof result->cause,
                ": many eigenvalues are likely close in %s; give a --shift near the answer",
                problem->is_inverse                     ? "their distance from the shift"
                : problem->which <= WISP_WHICH_SMALLEST ? "modulus"
                                                        : "their real part");
}

/* Rounding spreads the zero eigenvalues of a nilpotent matrix into a ring of values with tiny
 * residuals. Power iteration detects this case, because its vector vanishes within n iterations. It
 * gets about as many products as were spent, and more where they are cheap. */
static bool is_nilpotent(Engine *e, Power *p, const Eigenpairs *found, int most) {
    const Eigenproblem *problem = p->problem;
    if (problem->is_hermitian || problem->is_inverse || problem->inner_product.apply ||
        (found->converged && found->estimates[0].value == 0))
        return false;
    const double n = (double)p->d.whole, worth = fmax(found->iterations, fmin(1e7 / n, 1000));
    return power_converge(e, p, (int)fmin(fmin(worth, n), most), &(int){0}) && p->has_vanished;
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

/* One call of eigen_solve. */
typedef struct {
    const Eigenproblem *problem;
    const WispPowerOptions *options;
    Power power;
    Matrix start;         /* the vector of power iteration, if that has run */
    WispAttempt *attempt; /* the latest */
    Eigenpairs result;
} Run;

static void begin(Engine *e, Run *run, const char *method, const char *reason) {
    run->attempt = solver_log_begin(engine_log(e), method, "", reason);
}

static int64_t size_of(const Run *run) {
    return run->power.d.whole;
}

/* Subspace iteration converges as the first eigenvalue outside its block over the last one wanted.
 */
static int with_guards(const Run *run, int64_t width) {
    const int64_t wider = width + int_max(run->options->count, 7);
    return (int)(wider < size_of(run) ? wider : size_of(run));
}

static Subspace pool_subspace(Engine *e, Pool *pool, const Run *run, int width, Matrix start) {
    return subspace_create(e, pool, run->problem, run->options->count, width, start,
                           run->power.convergence, ~run->options->seed + 1);
}

/* Returns whether the pairs have converged. */
static bool converge_subspace(Engine *e, Run *run, Subspace *s, int most) {
    const int left = int_max(run->options->max_iterations - run->result.iterations, 8);
    const SubspaceOutcome outcome = subspace_converge(e, s, int_min(most, left));
    run->result.iterations += outcome.rounds;
    run->attempt->iterations += outcome.rounds;
    if (engine_ok(e) && !s->ritz.converged)
        explain_failure(s, outcome, &run->result);
    return s->ritz.converged;
}

static void solve_whole(Engine *e, Pool *pool, Run *run) {
    begin(e, run, "dense", "the matrix is small enough for all its eigenvalues to be found");
    run->result.is_dense = true;
    Pool scratch = {0};
    Subspace s = pool_subspace(e, &scratch, run, (int)size_of(run), run->start);
    converge_subspace(e, run, &s, INT_MAX);
    result_from_subspace(e, pool, &s, &run->result);
    pool_free(e, &scratch);
}

/* Projects on the subspace that Krylov–Schur has found. Subspace iteration, which favours the
 * greatest moduli, then removes what rounding has left, or moves on from a pseudo-eigenvalue. */
static void verify(Engine *e, Pool *pool, Run *run, const KrylovSchurResult *found) {
    const bool is_found = found->outcome == SOLVE_CONVERGED;
    const bool may_iterate = is_found && run->problem->which == WISP_WHICH_LARGEST;
    const int width = int_max((int)found->vectors.cols, run->options->count);
    Pool scratch = {0};
    run->power.convergence.norm_estimate =
        fmax(run->power.convergence.norm_estimate, found->norm_estimate);
    Subspace s = pool_subspace(e, &scratch, run, width, found->vectors);
    if (!may_iterate) {
        subspace_run(e, &s, 0);
        if (is_found && engine_ok(e))
            explain_failure(&s, (SubspaceOutcome){0}, &run->result);
    } else if (!converge_subspace(e, run, &s, 8) && !run->problem->is_hermitian &&
               s.ritz.chosen > 0) {
        text_format(run->attempt->failure, sizeof run->attempt->failure, "%s", run->result.cause);
        begin(e, run, "subspace", "it takes fresh products in each iteration");
        s = pool_subspace(e, &scratch, run, with_guards(run, width), s.Q);
        converge_subspace(e, run, &s, INT_MAX);
    }
    result_from_subspace(e, pool, &s, &run->result);
    run->result.converged &= is_found;
    run->result.is_complete = is_found;
    pool_free(e, &scratch);
}

static void solve_by_krylov(Engine *e, Pool *pool, Run *run) {
    const Eigenproblem *problem = run->problem;
    const int count = run->options->count, block = krylov_schur_block(problem, count);
    if (size_of(run) <= krylov_schur_length(count, block) + count + block) {
        solve_whole(e, pool, run);
        return;
    }
    begin(e, run, "krylov-schur",
          run->start.cols > 0
              ? "it separates close eigenvalues faster than power iteration"
              : "power iteration finds only one eigenvalue, of the greatest modulus");
    text_format(run->attempt->details, sizeof run->attempt->details,
                "%s in blocks of %d, with a basis of %d",
                problem->is_hermitian ? "Lanczos" : "Arnoldi", block,
                krylov_schur_length(count, block));
    Pool scratch = {0};
    WispPowerOptions rest = *run->options;
    rest.max_iterations -= run->result.iterations;
    const bool has_fallback = !problem->is_hermitian && size_of(run) <= DENSE_ROWS &&
                              rest.max_iterations > 2 * size_of(run);
    rest.max_iterations = has_fallback ? 2 * (int)size_of(run) : rest.max_iterations;
    const KrylovSchurResult found =
        krylov_schur(e, &scratch, problem, &rest, run->start, run->attempt);
    run->result.iterations += found.iterations;
    explain_slowness(problem, &found, &run->result);
    if (found.outcome == SOLVE_NOT_FINITE) {
        EXPLAIN(&run->result, "the vectors are no longer finite");
    } else if (found.outcome == SOLVE_STALLED ||
               (has_fallback && found.outcome != SOLVE_CONVERGED)) {
        text_format(run->attempt->failure, sizeof run->attempt->failure,
                    "it would need about the whole space");
        solve_whole(e, pool, run);
    } else {
        verify(e, pool, run, &found);
    }
    pool_free(e, &scratch);
}

/* A solve costs far more than a step of Krylov–Schur adds, so an inverse gets fewer rounds. */
static bool solve_by_power(Engine *e, Pool *pool, Run *run) {
    const int most = int_min(run->problem->is_inverse ? 3 : 24, run->options->max_iterations);
    begin(e, run, "power", "it is enough for an eigenvalue that stands apart");
    const bool has_converged = power_converge(e, &run->power, most, &run->result.iterations);
    run->attempt->iterations = run->result.iterations;
    run->attempt->residual = estimate_residual(run->power.estimate);
    run->start = matrix_of(run->power.v);
    if (has_converged)
        result_from_power(e, pool, &run->power, &run->result);
    else
        text_format(run->attempt->failure, sizeof run->attempt->failure,
                    "it did not converge in its first few rounds");
    return has_converged;
}

static void run_fixed(Engine *e, Pool *pool, Run *run, bool is_single) {
    begin(e, run, is_single ? "power" : "subspace", "a number of iterations was asked for");
    run->result.iterations = run->attempt->iterations = run->options->iterations;
    EXPLAIN(&run->result, "that many rounds are too few, or several eigenvalues share a modulus");
    if (is_single) {
        run_single(e, &run->power, run->options);
        result_from_power(e, pool, &run->power, &run->result);
        return;
    }
    Subspace s = pool_subspace(e, pool, run, with_guards(run, run->options->count), run->start);
    subspace_run(e, &s, run->options->iterations);
    result_from_subspace(e, pool, &s, &run->result);
}

static Eigenpairs solve_extreme(Engine *e, Pool *pool, const Eigenproblem *problem,
                                const WispPowerOptions *options) {
    const int64_t n = operator_distribution(problem->A).whole;
    const bool is_by_modulus = problem->which == WISP_WHICH_LARGEST;
    if (!ENGINE_REQUIRE(e,
                        problem->A.rows == problem->A.cols && n <= INT_MAX / 4 &&
                            options->count >= 1 && options->count <= n,
                        "an operator of %lld×%lld does not have %d eigenvalues", (long long)n,
                        (long long)(n + problem->A.cols - problem->A.rows), options->count) ||
        !ENGINE_REQUIRE(e,
                        is_by_modulus || ((unsigned)problem->which < WISP_WHICH_COUNT &&
                                          options->iterations == 0),
                        "a fixed number of iterations finds only the greatest in modulus"))
        return (Eigenpairs){0};
    Run run = {problem, options, .power = power_create(e, pool, problem, options->tolerance)};
    const bool is_single = options->count == 1 && is_by_modulus && !problem->inner_product.apply;
    if (is_single || !problem->is_inverse)
        power_start(e, &run.power, ~options->seed);
    if (options->iterations > 0)
        run_fixed(e, pool, &run, is_single);
    else if (!is_single || !solve_by_power(e, pool, &run))
        solve_by_krylov(e, pool, &run);
    const bool has_used_blocks = strcmp(run.attempt->method, "power") != 0;
    if (has_used_blocks && engine_ok(e) &&
        is_nilpotent(e, &run.power, &run.result, options->max_iterations))
        result_from_power(e, pool, &run.power, &run.result);
    if (run.result.converged)
        run.result.cause[0] = '\0';
    text_format(run.attempt->failure, sizeof run.attempt->failure, "%s", run.result.cause);
    return run.result;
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
                                   .allowance = problem->allowance,
                                   .is_hermitian =
                                       problem->is_hermitian && cimag(problem->shift) == 0};
    Eigenpairs result = solve_extreme(e, pool, &inverted, options);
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
    return (problem->inverse.apply ? solve_nearest : solve_extreme)(e, pool, problem, options);
}
