#include "solvers/driver/spectrum.h"

#include "base/clock.h"
#include "base/text.h"
#include "engine/random.h"
#include "solvers/driver/eigen_driver.h"
#include "solvers/driver/method_choice.h"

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

static bool distribute(Engine *e, Pool *pool, Problem *p, const WispPowerOptions *o,
                       WispError *error) {
    const double request[] = {o->tolerance, o->max_iterations, o->iterations, o->count,
                              o->shifted,   o->shift[0],       o->shift[1],   (double)o->seed};
    return problem_distribute(e, pool, p, request, sizeof request / sizeof *request, error) &&
           (!o->shifted || !method_list_automatic(p, true).omits_direct ||
            error_set(error, WISP_BAD_INPUT,
                      "with a shift, a matrix of this size is factored, which runs on one rank "
                      "only; run it on one"));
}

/* Stores v normalised to unit norm, with its largest element real and positive. */
static void store_vector(WispMatrix *V, int column, const Number *v) {
    int64_t greatest = 0;
    for (int64_t i = 0; i < V->rows; i++)
        greatest = cabs(v[i]) > 1.001 * cabs(v[greatest]) ? i : greatest;
    const Number factor = conj(v[greatest]) / cabs(v[greatest]) / numbers_norm(v, V->rows);
    for (int64_t i = 0; i < V->rows; i++)
        host_matrix_set(V, i + column * V->rows, factor * v[i]);
}

static void gather_vectors(Engine *e, WispMatrix *V, const HostEigenpairs *all) {
    for (int k = 0; k < all->found.count; k++) {
        Pool pool = {0};
        const Number *v = pool_gathered(e, &pool, all->d, all->pairs[k].v, sizeof *v);
        if (v)
            store_vector(V, k, v);
        pool_free(e, &pool);
    }
}

/* Fills the result from the eigenpairs of 2^exponent times the user's matrix. */
static void store(Engine *e, const HostEigenpairs *all, bool is_complex, int exponent,
                  WispPowerResult *result, WispError *error) {
    const int count = all->found.count;
    for (int k = 0; k < count; k++)
        for (int64_t i = 0; i < all->d.count; i++)
            is_complex |= cimag(all->pairs[k].v[i]) != 0;
    is_complex = distributed_any(e, all->d, is_complex);
    *result =
        (WispPowerResult){host_matrix_dense(2 * (int64_t)count, 1, true, error),
                          host_matrix_dense(all->d.whole, count, is_complex, error), (double)NAN,
                          all->found.iterations, .converged = all->found.converged};
    text_format(result->cause, sizeof result->cause, "%s", all->found.cause);
    if (error->status != WISP_OK)
        return;
    gather_vectors(e, &result->vectors, all);
    result->values.rows = count; /* the rest of their block holds the bounds */
    double *bounds = result->values.values + 2 * (int64_t)count;
    result->error_bounds = bounds;
    for (int k = 0; k < count; k++) {
        const HostEigenpair *pair = &all->pairs[k];
        const Number value = number_scaled(pair->value, -exponent);
        if (isinf(cabs(value)))
            error_set(error, WISP_BAD_INPUT, "the eigenvalue is beyond the range of a double");
        host_matrix_set(&result->values, k, value);
        bounds[k] = ldexp(pair->error_bound + DBL_EPSILON * cabs(pair->value), -exponent);
        result->residual =
            fmax(result->residual, value == 0 ? ldexp(pair->residual_norm, -exponent)
                                              : pair->residual_norm / cabs(pair->value));
    }
}

static bool finish(Engine *e, Pool *pool, double started, WispPowerResult *result,
                   WispError *error) {
    result->seconds = clock_seconds() - started;
    pool_free(e, pool);
    if (ranks_agree(e, error))
        return true;
    host_matrix_free(&result->values);
    host_matrix_free(&result->vectors);
    result->error_bounds = NULL;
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
        !problem_create(e, &pool, &p, A, cimag(shift) != 0, "the matrix", error) ||
        !distribute(e, &pool, &p, options, error))
        return finish(e, &pool, started, result, error);
    const int exponent = problem_safe_exponent(&p);
    p = problem_shifted(e, &pool, &p, exponent, 0);
    if (engine_ok(e)) {
        const HostEigenpairs all =
            eigen_driver_of_problem(e, &pool, &p, number_scaled(shift, exponent), options);
        if (engine_ok(e))
            store(e, &all, p.A->is_complex, exponent, result, error);
    }
    return finish(e, &pool, started, result, error);
}

/* Shift-and-invert needs the matrix on the host, so this generates the same random matrix there. */
static bool shifted_random(Engine *e, int64_t n, const WispPowerOptions *options,
                           WispPowerResult *result, WispError *error) {
    WispMatrix A = host_matrix_dense(n, n, false, error);
    for (int64_t k = 0; A.values && k < n * n; k++)
        A.values[k] = (double)random_uniform(options->seed, (Uint64)(k % n * n + k / n));
    const bool done = A.values && spectrum_of_matrix(e, &A, options, result, error);
    host_matrix_free(&A);
    return done;
}

/* The matrix is stored by rows, because its product is then a dot product per row, which reads
 * memory fastest. */
bool spectrum_of_random(Engine *e, int64_t n, const WispPowerOptions *options,
                        WispPowerResult *result, WispError *error) {
    *result = (WispPowerResult){0};
    if (distribution_even(e, n).is_distributed)
        error_set(
            error, WISP_BAD_INPUT,
            "a random matrix is dense, and only a sparse one runs on several ranks; run it on one");
    if (error->status != WISP_OK || !check_request(n, n, options, error))
        return ranks_agree(e, error);
    if (options->shifted)
        return shifted_random(e, n, options, result, error);
    Pool pool = {0};
    const Matrix A = pool_matrix(e, &pool, n, n, sizeof(Real));
    array_random(e, A.values, options->seed);
    engine_synchronize(e);
    const double started = clock_seconds();
    const HostEigenpairs all = eigen_driver_of_random(e, &pool, &A, options);
    if (engine_ok(e))
        store(e, &all, false, 0, result, error);
    return finish(e, &pool, started, result, error);
}
