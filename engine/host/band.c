/* LU and Cholesky of a matrix with a narrow band, by LAPACK. */
#include <float.h>
#include <lapacke.h>
#include <stdlib.h>

#include "base/system.h"
#include "base/text.h"
#include "engine/host/factors.h"

typedef struct {
    const WispMatrix *A;
    bool is_definite, is_complex;
    int n, below, above;
    int width, diagonal; /* the stored rows of a column, and that of its diagonal entry */
    void *band;
    int *pivots;
} Band;

#define LAPACK(b, name, ...)                                                 \
    ((b)->is_complex ? LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__) \
                     : LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))

static HostFactors *analyze(const WispMatrix *A, FactorKind kind, FactorForecast *forecast,
                            WispError *error) {
    Band *b = error_calloc(error, 1, sizeof *b);
    if (!b)
        return NULL;
    const Bandwidths reach = host_matrix_bandwidths(A);
    *b = (Band){A,
                kind == FACTOR_DEFINITE,
                A->is_complex,
                (int)A->rows,
                (int)reach.below,
                .above = (int)reach.above};
    b->diagonal = b->is_definite ? 0 : b->below + b->above; /* pivoting widens U */
    b->width = b->diagonal + b->below + 1;
    const double n = b->n, parts = host_matrix_parts(A);
    *forecast = (FactorForecast){parts * parts * n * (b->below + 1) *
                                     (b->is_definite ? b->width : 2 * b->diagonal + 1),
                                 n * (b->below + 1),
                                 n * b->width * parts * (double)sizeof(double),
                                 (double)host_free_bytes(),
                                 DBL_EPSILON,
                                 .is_band = true};
    text_format(forecast->method, sizeof forecast->method, "on the host by LAPACK, as a band");
    return b;
}

static bool factor(HostFactors *f, WispError *error) {
    Band *b = f;
    WispMatrix band = host_matrix_dense(b->width, b->n, b->is_complex, error);
    b->band = band.values;
    b->pivots = error_calloc(error, b->n, sizeof *b->pivots);
    if (!b->band || !b->pivots)
        return false;
    FOR_ENTRIES (n, i, j, b->A)
        if (i >= j || !b->is_definite)
            host_matrix_set(&band, b->diagonal + i - j + j * b->width, host_matrix_value(b->A, n));
    return 0 == (b->is_definite ? LAPACK(b, pbtrf, 'L', b->n, b->below, b->band, b->width)
                                : LAPACK(b, gbtrf, b->n, b->n, b->below, b->above, b->band,
                                         b->width, b->pivots));
}

static void solve(HostFactors *f, double *B, int columns, bool adjoint, WispError *error) {
    const Band *b = f;
    if (b->is_definite
            ? LAPACK(b, pbtrs, 'L', b->n, b->below, columns, b->band, b->width, (void *)B, b->n)
            : LAPACK(b, gbtrs, adjoint ? 'C' : 'N', b->n, b->below, b->above, columns, b->band,
                     b->width, b->pivots, (void *)B, b->n))
        error_set(error, WISP_FAILED, "LAPACK refused a solve with a band");
}

static void release(HostFactors *f) {
    Band *b = f;
    free(b->band);
    free(b->pivots);
    free(b);
}

const HostFactorizer band_factorizer = {analyze, factor, solve, release};
