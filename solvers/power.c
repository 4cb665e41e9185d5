#include "solvers/power.h"

#include "base/clock.h"

typedef struct {
    Matrix A;
    Array v, av, r;
    Scalar scalar;
} Power;

static void multiply_and_normalize(Engine *e, const Power *p, int rounds) {
    for (int n = 0; n < rounds && engine_ok(e); n++) {
        array_normalize(e, p->v, p->av);
        matrix_apply(e, p->av, p->A, p->v);
    }
}

/* λ = v·Av, and ‖Av − λv‖ / |λ|. */
static void judge(Engine *e, const Power *p, PowerResult *result) {
    array_dot(e, p->scalar, p->v, p->av);
    const double lambda = result->eigenvalue = scalar_read(e, p->scalar);
    array_copy(e, p->r, p->av);
    array_axpy(e, p->r, -lambda, p->v);
    array_norm(e, p->scalar, p->r);
    result->residual = scalar_read(e, p->scalar) / (lambda == 0 ? 1 : fabs(lambda));
}

PowerResult power_iterate(Engine *e, Matrix A, const WispPowerOptions *options) {
    enum { ROUNDS_BETWEEN_READS = 4 };
    Pool pool = {0};
    const Power p = {A, pool_zeros(e, &pool, A.rows), pool_zeros(e, &pool, A.rows),
                     pool_zeros(e, &pool, A.rows), pool_scalar(e, &pool)};
    array_random(e, p.av, ~options->seed);
    multiply_and_normalize(e, &p, 1); /* av = A v, for a v of length 1 */
    engine_synchronize(e);
    const double started = clock_seconds();
    const int most = options->iterations > 0 ? options->iterations : options->max_iterations;
    PowerResult result = {0};
    while (result.iterations < most && !result.converged && engine_ok(e)) {
        const int left = most - result.iterations;
        const int rounds = options->iterations > 0 ? left : int_min(left, ROUNDS_BETWEEN_READS);
        multiply_and_normalize(e, &p, rounds);
        judge(e, &p, &result);
        result.iterations += rounds;
        result.converged = result.residual <= options->tolerance;
    }
    result.seconds = clock_seconds() - started;
    pool_free(e, &pool);
    return result;
}

bool power_of_random(Engine *e, int64_t n, const WispPowerOptions *options, PowerResult *result,
                     WispError *error) {
    Pool pool = {0};
    const Matrix A = pool_matrix(e, &pool, n, n, sizeof(Real));
    array_random(e, A.values, options->seed);
    *result = power_iterate(e, A, options);
    pool_free(e, &pool);
    return error_pass(error, engine_error(e));
}
