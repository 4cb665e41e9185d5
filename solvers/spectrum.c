#include "solvers/spectrum.h"

#include "base/clock.h"
#include "base/text.h"
#include "engine/random.h"
#include "solvers/eigen.h"
#include "solvers/inverse.h"

static bool check_request(int64_t rows, int64_t cols, const WispPowerOptions *o, WispError *error) {
    if (rows != cols)
        return error_set(error, WISP_BAD_INPUT,
                         "only a square matrix has eigenvalues, and this is %lld×%lld",
                         (long long)rows, (long long)cols);
    if (o->count < 1 || o->count > rows)
        return error_set(error, WISP_BAD_INPUT,
                         "a matrix of %lld×%lld does not have %d eigenvalues", (long long)rows,
                         (long long)cols, o->count);
    return (o->tolerance > 0 && o->tolerance < 1 && o->max_iterations > 0 && o->iterations >= 0 &&
            isfinite(o->shift[0]) && isfinite(o->shift[1])) ||
           error_set(
               error, WISP_BAD_INPUT,
               "power iteration needs a tolerance between 0 and 1, iterations and a finite shift");
}

/* With a length of 1, and its greatest element real and positive. */
static void store_vector(WispMatrix *V, int column, const Number *v) {
    int64_t greatest = 0;
    for (int64_t i = 0; i < V->rows; i++)
        greatest = cabs(v[i]) > 1.001 * cabs(v[greatest]) ? i : greatest;
    const Number factor = conj(v[greatest]) / cabs(v[greatest]) / numbers_norm(v, V->rows);
    for (int64_t i = 0; i < V->rows; i++)
        host_matrix_set(V, i + column * V->rows, factor * v[i]);
}

/* The problem's matrix is 2^exponent times the user's. */
static void solve(Engine *e, Pool *pool, const Eigenproblem *problem, int exponent,
                  const WispPowerOptions *options, WispPowerResult *result, WispError *error) {
    const Eigenpairs pairs = eigen_solve(e, pool, problem, options);
    if (!engine_ok(e))
        return;
    bool is_complex = problem->A.is_complex;
    for (int k = 0; k < pairs.count; k++)
        is_complex |= cimag(pairs.estimates[k].value) != 0;
    *result = (WispPowerResult){host_matrix_dense(pairs.count, 1, true, error),
                                host_matrix_dense(problem->A.rows, pairs.count, is_complex, error),
                                (double)NAN, pairs.iterations, .converged = pairs.converged};
    text_format(result->cause, sizeof result->cause, "%s", pairs.cause);
    for (int k = 0; k < pairs.count && error->status == WISP_OK; k++) {
        const Estimate x = {number_scaled(pairs.estimates[k].value, -exponent),
                            ldexp(pairs.estimates[k].gap, -exponent)};
        if (isinf(cabs(x.value)))
            error_set(error, WISP_BAD_INPUT, "the eigenvalue is beyond the range of a double");
        host_matrix_set(&result->values, k, x.value);
        store_vector(&result->vectors, k, pairs.vectors + k * problem->A.rows);
        result->residual =
            fmax(result->residual, estimate_residual(x.value == 0 ? x : pairs.estimates[k]));
    }
}

static bool finish(Engine *e, Pool *pool, double started, WispPowerResult *result,
                   WispError *error) {
    result->seconds = clock_seconds() - started;
    pool_free(e, pool);
    if (error_pass(error, engine_error(e)) && error->status == WISP_OK)
        return true;
    host_matrix_free(&result->values);
    host_matrix_free(&result->vectors);
    return false;
}

bool spectrum_of_matrix(Engine *e, const WispMatrix *A, const WispPowerOptions *options,
                        WispPowerResult *result, WispError *error) {
    const double started = clock_seconds();
    const Number shift = options->shifted ? number_of(options->shift[0], options->shift[1]) : 0;
    *result = (WispPowerResult){0};
    Pool pool = {0};
    Problem p;
    if (!check_request(A->rows, A->cols, options, error) ||
        !problem_create(e, &pool, &p, A, cimag(shift) != 0, "the matrix", error))
        return finish(e, &pool, started, result, error);
    Eigenproblem problem = {pool_operator(e, &pool, p.A), p.is_hermitian,
                            .shift = number_scaled(shift, p.exponent)};
    const Inverse *inverse = options->shifted
                                 ? pool_inverse(e, &pool, &problem.inverse, &p, problem.shift,
                                                options->count, options->tolerance)
                                 : NULL;
    solve(e, &pool, &problem, p.exponent, options, result, error);
    if (inverse && inverse_has_failed(inverse))
        text_format(result->cause, sizeof result->cause,
                    "no method could solve with A − shift·I; move the shift off an eigenvalue, or "
                    "toward an end of the spectrum");
    return finish(e, &pool, started, result, error);
}

/* Inverse iteration starts from a matrix on the host. */
static bool shifted_random(Engine *e, int64_t n, const WispPowerOptions *options,
                           WispPowerResult *result, WispError *error) {
    WispMatrix A = host_matrix_dense(n, n, false, error);
    for (int64_t k = 0; A.values && k < n * n; k++)
        A.values[k] = (double)random_uniform(options->seed, (Uint64)(k % n * n + k / n));
    const bool done = A.values && spectrum_of_matrix(e, &A, options, result, error);
    host_matrix_free(&A);
    return done;
}

/* The numbers fill it by rows, whose product, a dot for each, reads memory fastest. */
bool spectrum_of_random(Engine *e, int64_t n, const WispPowerOptions *options,
                        WispPowerResult *result, WispError *error) {
    *result = (WispPowerResult){0};
    if (!check_request(n, n, options, error))
        return false;
    if (options->shifted)
        return shifted_random(e, n, options, result, error);
    Pool pool = {0};
    const Matrix A = pool_matrix(e, &pool, n, n, sizeof(Real));
    array_random(e, A.values, options->seed);
    engine_synchronize(e);
    const double started = clock_seconds();
    solve(e, &pool, &(Eigenproblem){.A = operator_of_transpose(&A)}, 0, options, result, error);
    return finish(e, &pool, started, result, error);
}
