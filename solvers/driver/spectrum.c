#include "solvers/driver/spectrum.h"

#include "base/clock.h"
#include "base/text.h"
#include "engine/random.h"
#include "solvers/driver/spectrum_end.h"
#include "solvers/resident/eigenpairs.h"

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

static bool check_which(WispWhich which, const WispPowerOptions *o, WispError *error) {
    if ((unsigned)which >= WISP_WHICH_COUNT)
        return error_set(error, WISP_BAD_INPUT, "there is no choice of eigenvalues numbered %d",
                         which);
    if (which != WISP_WHICH_LARGEST && o->shifted)
        return error_set(error, WISP_BAD_INPUT,
                         "a shift selects the eigenvalues nearest it, so it does not go with '%s'",
                         which_names[which]);
    return which <= WISP_WHICH_SMALLEST || o->iterations == 0 ||
           error_set(error, WISP_BAD_INPUT,
                     "a fixed number of iterations is power iteration, which goes by modulus and "
                     "cannot find '%s'",
                     which_names[which]);
}

/* That it is semidefinite shows only as the search goes. */
static bool check_mass(const Problem *mass, int64_t size, int count, WispError *error) {
    const WispMatrix *M = mass->A;
    if (M->rows != size || M->cols != size)
        return error_set(error, WISP_BAD_INPUT,
                         "the mass matrix is %lld×%lld, and the matrix is %lld×%lld",
                         (long long)M->rows, (long long)M->cols, (long long)size, (long long)size);
    if (!mass->is_hermitian)
        return error_set(error, WISP_BAD_INPUT,
                         "the mass matrix is not %s at row %lld, column %lld",
                         M->is_complex ? "Hermitian" : "symmetric",
                         (long long)mass->asymmetry[0] + 1, (long long)mass->asymmetry[1] + 1);
    int64_t massive = 0;
    for (int64_t i = 0; i < size; massive += host_matrix_at(M, i, i) != 0, i++)
        if (creal(host_matrix_at(M, i, i)) < 0)
            return error_set(error, WISP_BAD_INPUT,
                             "the mass matrix has a negative diagonal entry in row %lld",
                             (long long)i + 1);
    return massive >= count ||
           error_set(error, WISP_BAD_INPUT,
                     "only %lld unknowns have a mass, so there are not %d finite eigenvalues",
                     (long long)massive, count);
}

/* The problem as it is solved: A and M times powers of two, which bring M's norm near 1. */
typedef struct {
    Problem A, M;
    int exponent; /* of A; the eigenvalues are the user's times 2^(exponent − mass_exponent) */
    int mass_exponent; /* even */
} Pencil;

static bool pencil_create(Engine *e, Pool *pool, Pencil *p, const WispMatrix *A,
                          const WispMatrix *M, WispWhich which, const WispPowerOptions *o,
                          WispError *error) {
    const bool is_complex =
        (o->shifted && o->shift[1] != 0) || A->is_complex || (M && M->is_complex);
    const double request[] = {o->tolerance, o->max_iterations, o->iterations, o->count,
                              o->shifted,   o->shift[0],       o->shift[1],   (double)o->seed,
                              which,        M != NULL};
    if (!problem_create(e, pool, &p->A, A, is_complex, "the matrix", error) ||
        !problem_distribute(e, pool, &p->A, request, COUNT_OF(request), error))
        return false;
    p->exponent = problem_safe_exponent(&p->A);
    p->A = problem_times_power(e, pool, &p->A, p->exponent);
    if (!M)
        return engine_ok(e);
    if (!problem_create(e, pool, &p->M, M, is_complex, "the mass matrix", error) ||
        !check_mass(&p->M, A->rows, o->count, error) ||
        !problem_distribute(e, pool, &p->M, request, COUNT_OF(request), error))
        return false;
    p->mass_exponent = -(ilogb(fmin(p->M.norm, DBL_MAX)) / 2 * 2);
    p->M = problem_times_power(e, pool, &p->M, p->mass_exponent);
    p->A.mass = &p->M;
    return engine_ok(e);
}

/* Stores v times `scale`, with its largest element real and positive. */
static void store_vector(WispMatrix *V, int column, const Number *v, double scale) {
    int64_t greatest = 0;
    double size = 0;
    for (int64_t i = 0; i < V->rows; i++)
        if (number_modulus(v[i]) > 1.001 * size)
            size = number_modulus(v[greatest = i]);
    const Number factor = conj(v[greatest]) / size * scale;
    for (int64_t i = 0; i < V->rows; i++)
        host_matrix_set(V, i + column * V->rows, factor * v[i]);
}

static void gather_vectors(Engine *e, WispMatrix *V, const HostEigenpairs *all, const Pencil *p) {
    for (int k = 0; k < all->found.count; k++) {
        Pool pool = {0};
        const Number *v = pool_gathered(e, &pool, all->d, all->pairs[k].v, sizeof *v);
        if (v)
            store_vector(V, k, v,
                         p->A.mass ? ldexp(1, p->mass_exponent / 2) : 1 / numbers_norm(v, V->rows));
        pool_free(e, &pool);
    }
}

/* Fills the result, in the user's units. */
static void store(Engine *e, const HostEigenpairs *all, const Pencil *p, WispPowerResult *result,
                  WispError *error) {
    const int count = all->found.count, exponent = p->exponent - p->mass_exponent;
    bool is_complex = p->A.A && p->A.A->is_complex;
    for (int k = 0; k < count; k++)
        is_complex |= !numbers_are_real(all->pairs[k].v, all->d.count);
    is_complex = distributed_any(e, all->d, is_complex);
    *result =
        (WispPowerResult){host_matrix_dense(2 * (int64_t)count, 1, true, error),
                          host_matrix_dense(all->d.whole, count, is_complex, error), (double)NAN,
                          all->found.iterations, .converged = all->found.converged};
    text_format(result->cause, sizeof result->cause, "%s", all->found.cause);
    if (error->status != WISP_OK)
        return;
    gather_vectors(e, &result->vectors, all, p);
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
            fmax(result->residual,
                 value == 0 ? ldexp(pair->residual_norm, p->mass_exponent / 2 - p->exponent)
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

static Target target_of(WispWhich which, const WispPowerOptions *o, int exponent) {
    const Number shift = o->shifted ? number_of(o->shift[0], o->shift[1]) : 0;
    return (Target){which, o->shifted || which == WISP_WHICH_SMALLEST,
                    number_scaled(shift, exponent), .allowance = 3.0 * o->max_iterations,
                    .exponent = exponent};
}

bool spectrum_of_matrix(Engine *e, const WispMatrix *A, const WispMatrix *M, WispWhich which,
                        const WispPowerOptions *options, WispPowerResult *result,
                        WispError *error) {
    const double started = clock_seconds();
    *result = (WispPowerResult){0};
    engine_log(e)->count = 0;
    Pool pool = {0};
    Pencil p = {0};
    if (!check_request(A->rows, A->cols, options, error) || !check_which(which, options, error) ||
        !pencil_create(e, &pool, &p, A, M, which, options, error))
        return finish(e, &pool, started, result, error);
    const Target target = target_of(which, options, p.exponent - p.mass_exponent);
    const HostEigenpairs all =
        (target.is_shifted ? spectrum_near : spectrum_end)(e, &pool, &p.A, target, options);
    if (engine_ok(e))
        store(e, &all, &p, result, error);
    return finish(e, &pool, started, result, error);
}

bool spectrum_of_operator(Engine *e, const WispOperator *A, WispWhich which,
                          const WispPowerOptions *options, WispPowerResult *result,
                          WispError *error) {
    const double started = clock_seconds();
    *result = (WispPowerResult){0};
    engine_log(e)->count = 0;
    UserOperator u;
    if (options->shifted && options->shift[1] != 0 && !A->matrix.is_complex)
        return error_set(error, WISP_BAD_INPUT, "a complex shift needs a complex operator");
    if (engine_ranks(e) > 1)
        return error_set(error, WISP_BAD_INPUT, "an operator's eigenvalues are found on one rank");
    if (!user_operator_init(&u, A, "the operator", error) ||
        !check_request(u.A.rows, u.A.cols, options, error) || !check_which(which, options, error) ||
        !user_operator_probe(e, &u, error))
        return false;
    Pool pool = {0};
    const HostEigenpairs all =
        resident_eigenpairs(e, &pool, &u, target_of(which, options, 0), options);
    if (engine_ok(e))
        store(e, &all, &(Pencil){0}, result, error);
    return finish(e, &pool, started, result, error);
}

static Eigenproblem problem_as_stored(Engine *e, Pool *pool, const void *A,
                                      const WispPowerOptions *options) {
    (void)e, (void)pool, (void)options;
    return (Eigenproblem){.A = operator_of_matrix(A)};
}

/* Shift-and-invert needs the matrix on the host, so this generates the same random matrix there. */
static bool shifted_random(Engine *e, int64_t n, const WispPowerOptions *options,
                           WispPowerResult *result, WispError *error) {
    WispMatrix A = host_matrix_dense(n, n, false, error);
    for (int64_t k = 0; A.values && k < n * n; k++)
        A.values[k] = (double)random_uniform(options->seed, (Uint64)(k % n * n + k / n));
    const bool done =
        A.values && spectrum_of_matrix(e, &A, NULL, WISP_WHICH_LARGEST, options, result, error);
    host_matrix_free(&A);
    return done;
}

/* The matrix is stored by rows, because its product is then a dot product per row, which reads
 * memory fastest. */
bool spectrum_of_random(Engine *e, int64_t n, const WispPowerOptions *options,
                        WispPowerResult *result, WispError *error) {
    *result = (WispPowerResult){0};
    engine_log(e)->count = 0;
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
    const OperatorSpectrum s = {{.A = operator_of_transpose(&A)},
                                {(double)n, .has_one_sign = true},
                                dense_rounding(n),
                                problem_as_stored,
                                &A};
    const HostEigenpairs all = eigen_driver_of_operator(e, &pool, &s, options);
    if (engine_ok(e))
        store(e, &all, &(Pencil){0}, result, error);
    return finish(e, &pool, started, result, error);
}
