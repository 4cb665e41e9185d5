#include "solvers/transfer.h"

#include <string.h>

#include "base/host_algebra.h"
#include "base/platform.h"

static void *pool_vector(Engine *e, Pool *pool, int64_t count, int64_t size) {
    return platform_prefer_huge_pages(pool_host(e, pool, count * size, NULL), count * size);
}

Number *pool_numbers(Engine *e, Pool *pool, int64_t count) {
    return pool_vector(e, pool, count, sizeof(Number));
}

double *pool_doubles(Engine *e, Pool *pool, int64_t count) {
    return pool_vector(e, pool, count, sizeof(double));
}

int32_t *pool_indices(Engine *e, Pool *pool, int64_t count) {
    return pool_vector(e, pool, count, sizeof(int32_t));
}

/* An engine element is never larger than a Number, so converting in place is safe: forward for an
 * upload, and backward for a download. */
void numbers_upload(Engine *e, Array to, Number *from) {
    for (int64_t n = 0; n < to.count; n++) {
        const Complex z = complex_of_number(from[n]);
        if (array_is_complex(to))
            memcpy((char *)from + n * to.size, &z, sizeof z);
        else
            memcpy((char *)from + n * to.size, &z.re, sizeof z.re);
    }
    array_upload(e, to, from);
}

void numbers_download(Engine *e, Number *to, Array from) {
    array_download(e, to, from);
    const bool ok = engine_ok(e), is_complex = array_is_complex(from);
    for (int64_t n = from.count - 1; n >= 0; n--) {
        Real re, im = 0;
        memcpy(&re, (char *)to + n * from.size, sizeof re);
        if (is_complex)
            memcpy(&im, (char *)to + n * from.size + sizeof re, sizeof im);
        to[n] = ok ? number_of((double)re, (double)im) : (double)NAN;
    }
}

/* A's values as Reals: its own, or a rounded copy in the pool. */
static const void *reals_of(Engine *e, Pool *pool, const WispMatrix *A) {
    if (sizeof(Real) == sizeof(double))
        return A->values;
    const int64_t count = host_matrix_entries(A) * host_matrix_parts(A);
    Real *rounded = pool_host(e, pool, count * (int64_t)sizeof(Real), NULL);
    for (int64_t n = 0; rounded && n < count; n++)
        rounded[n] = (Real)A->values[n];
    return rounded;
}

Array pool_values(Engine *e, Pool *pool, const WispMatrix *A) {
    Pool scratch = {0};
    const Array values = pool_upload(e, pool, reals_of(e, &scratch, A), host_matrix_entries(A),
                                     element_size(A->is_complex));
    pool_free(e, &scratch);
    return values;
}

Matrix pool_dense_copy(Engine *e, Pool *pool, const WispMatrix *A) {
    const Matrix copy = pool_matrix(e, pool, A->rows, A->cols, element_size(A->is_complex));
    Pool scratch = {0};
    WispError error = {0};
    if (A->starts && engine_ok(e))
        A = pool_host_matrix(e, &scratch, host_matrix_densified(A, &error), &error);
    if (A && engine_ok(e))
        array_upload(e, copy.values, reals_of(e, &scratch, A));
    pool_free(e, &scratch);
    return copy;
}

Operator pool_operator(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows,
                       Distribution cols) {
    union {
        Matrix dense;
        DistributedCsr sparse;
    } *stored = pool_host(e, pool, sizeof *stored, NULL);
    if (!stored)
        return (Operator){0};
    if (!A->starts) {
        stored->dense = pool_dense_copy(e, pool, A);
        return operator_of_matrix(&stored->dense);
    }
    Pool scratch = {0};
    stored->sparse = pool_distributed_csr(e, pool, rows, cols, A->starts, A->columns,
                                          reals_of(e, &scratch, A), element_size(A->is_complex));
    pool_free(e, &scratch);
    return operator_of_distributed_csr(&stored->sparse);
}

static void release_host_matrix(Engine *e, void *A) {
    (void)e;
    host_matrix_free(A);
}

const WispMatrix *pool_host_matrix(Engine *e, Pool *pool, WispMatrix A, const WispError *error) {
    if (error->status != WISP_OK)
        engine_fail(e, error->status, "on the host", "%s", error->message);
    WispMatrix *kept = pool_host(e, pool, sizeof *kept, release_host_matrix);
    if (kept)
        *kept = A;
    else
        host_matrix_free(&A);
    return kept;
}
