/* Sparse factorisations on the host, in double whatever the engine's precision. A solve takes the
 * right-hand sides there and back. */
#include <stdlib.h>

#include "engine/binding.h"
#include "engine/host/factors.h"
#include "engine/host/threads.h"

struct FactorPlan {
    const HostFactorizer *by;
    HostFactors *factors;
    int threads;
    double *buffer;
    int64_t capacity; /* of the buffer, in doubles */
};

static void release_plan(Engine *e, void *object) {
    (void)e;
    const struct FactorPlan *plan = object;
    if (plan->factors)
        plan->by->release(plan->factors);
    free(plan->buffer);
}

static void finish_call(Engine *e, int callers_threads, const WispError *error) {
    host_blas_threads(callers_threads);
    if (error->status != WISP_OK)
        engine_fail(e, error->status, "the sparse factorisation", "%s", error->message);
}

struct FactorPlan *sparse_analyze(Engine *e, Pool *pool, const WispMatrix *A, FactorKind kind,
                                  FactorForecast *forecast) {
    struct FactorPlan *plan = pool_host(e, pool, sizeof *plan, release_plan);
    if (!plan)
        return NULL;
    WispError error = {0};
    const int callers = host_blas_threads(1);
    plan->by = factor_suits_band(A, kind) ? &band_factorizer : &mumps_factorizer;
    plan->factors = plan->by->analyze(A, kind, forecast, &error);
    /* Threads pay only where the dense blocks are large. */
    plan->threads = forecast->operations > 400 * forecast->entries ? host_task_threads(e) : 1;
    finish_call(e, callers, &error);
    return plan;
}

bool sparse_factorize(Engine *e, struct FactorPlan *plan) {
    WispError error = {0};
    const int callers = host_blas_threads(plan->threads);
    const bool is_factored = plan->by->factor(plan->factors, &error);
    finish_call(e, callers, &error);
    return is_factored;
}

/* Both convert in place, in the direction that overwrites nothing unread. */
static void download_doubles(Engine *e, double *to, Array from, int64_t count) {
    array_download(e, to, from);
    for (int64_t n = count - 1; sizeof(Real) < sizeof *to && n >= 0; n--) {
        Real x;
        memcpy(&x, (char *)to + n * (int64_t)sizeof x, sizeof x);
        to[n] = (double)x;
    }
}

static void upload_doubles(Engine *e, Array to, double *from, int64_t count) {
    for (int64_t n = 0; sizeof(Real) < sizeof *from && n < count; n++) {
        const Real x = (Real)from[n];
        memcpy((char *)from + n * (int64_t)sizeof x, &x, sizeof x);
    }
    array_upload(e, to, from);
}

void sparse_substitute(Engine *e, Matrix B, struct FactorPlan *plan, MatrixOp op) {
    const int64_t length = B.rows * (B.values.size / (int64_t)sizeof(Real));
    WispError error = {0};
    if (length * B.cols > plan->capacity) {
        free(plan->buffer);
        plan->buffer = error_calloc(&error, length * B.cols, sizeof(double));
        plan->capacity = plan->buffer ? length * B.cols : 0;
    }
    for (int64_t j = 0; plan->buffer && j < B.cols; j++)
        download_doubles(e, plan->buffer + j * length, matrix_column(e, B, j), length);
    const int callers = host_blas_threads(plan->threads);
    if (plan->buffer && engine_ok(e))
        plan->by->solve(plan->factors, plan->buffer, (int)B.cols, op == MATRIX_ADJOINT, &error);
    finish_call(e, callers, &error);
    for (int64_t j = 0; plan->buffer && engine_ok(e) && j < B.cols; j++)
        upload_doubles(e, matrix_column(e, B, j), plan->buffer + j * length, length);
}
