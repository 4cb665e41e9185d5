/* Small eigenproblems by LAPACKE, on the caller's thread for every engine. */
#include "engine/small_eigen.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "engine/host/threads.h"

/* LAPACK keeps the vector of a conjugate pair as two columns: its real and its imaginary part. */
static bool solve_real(const SmallEigen *s, const Number *H) {
    const int64_t n = s->n;
    double *A = (double *)s->scratch, *V = A + n * n, *re = V + n * n, *im = re + n, *work = im + n;
    for (int64_t k = 0; k < n * n; k++)
        A[k] = V[k] = creal(H[k]);
    memset(im, 0, (size_t)n * sizeof *im);
    if (s->is_hermitian
            ? LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'L', s->n, V, s->n, re, work, 8 * s->n)
            : LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'V', s->n, A, s->n, re, im, NULL, 1, V,
                                 s->n, work, 8 * s->n))
        return false;
    for (int64_t j = 0; j < n; j++) {
        s->values[j] = number_of(re[j], im[j]);
        for (int64_t k = j * n; k < (j + 1) * n; k++)
            s->vectors[k] = im[j] == 0  ? V[k]
                            : im[j] > 0 ? number_of(V[k], V[k + n])
                                        : number_of(V[k - n], -V[k]);
    }
    return true;
}

static bool solve_complex(const SmallEigen *s, const Number *H) {
    const int64_t n = s->n;
    Number *A = s->is_hermitian ? s->vectors : s->scratch, *work = s->scratch + n * n;
    double *re = (double *)(work + 4 * n), *real_work = re + n;
    memcpy(A, H, (size_t)(n * n) * sizeof *A);
    if (!s->is_hermitian)
        return !LAPACKE_zgeev_work(LAPACK_COL_MAJOR, 'N', 'V', s->n, A, s->n, s->values, NULL, 1,
                                   s->vectors, s->n, work, 4 * s->n, real_work);
    if (LAPACKE_zheev_work(LAPACK_COL_MAJOR, 'V', 'L', s->n, A, s->n, re, work, 4 * s->n,
                           real_work))
        return false;
    for (int64_t j = 0; j < n; j++)
        s->values[j] = re[j];
    return true;
}

bool small_eigen_solve(const SmallEigen *s, const Number *H) {
    for (int64_t k = 0; k < (int64_t)s->n * s->n; k++)
        if (!isfinite(creal(H[k])) || !isfinite(cimag(H[k])))
            return false;
    const int callers = host_blas_threads(1);
    const bool solved = s->is_complex ? solve_complex(s, H) : solve_real(s, H);
    host_blas_threads(callers);
    return solved;
}

/* Selects for each wanted value the nearest of the n that is not yet selected. */
static void select_nearest(lapack_logical *is_selected, const Number *values, int n,
                           const Number *wanted, int count) {
    memset(is_selected, 0, (size_t)n * sizeof *is_selected);
    for (const Number *z = wanted; z < wanted + count; z++) {
        int best = -1;
        for (int j = 0; j < n; j++)
            if (!is_selected[j] && (best < 0 || cabs(values[j] - *z) < cabs(values[best] - *z)))
                best = j;
        is_selected[best] = 1;
    }
}

/* If two blocks are too close to swap, the leading vectors still span an invariant subspace. */
static int real_schur_vectors(const SmallEigen *s, const Number *H, const Number *wanted, int count,
                              Number *Y) {
    const int64_t n = s->n;
    Number *values = s->scratch;
    double *T = (double *)(values + n), *Z = T + n * n, *re = Z + n * n, *im = re + n,
           *work = im + n;
    lapack_logical *is_selected = (lapack_logical *)(work + 8 * n);
    lapack_int found, spare;
    for (int64_t k = 0; k < n * n; k++)
        T[k] = creal(H[k]);
    if (LAPACKE_dgees_work(LAPACK_COL_MAJOR, 'V', 'N', NULL, s->n, T, s->n, &found, re, im, Z, s->n,
                           work, 8 * s->n, NULL))
        return 0;
    for (int64_t j = 0; j < n; j++)
        values[j] = number_of(re[j], im[j]);
    select_nearest(is_selected, values, s->n, wanted, count);
    if (LAPACKE_dtrsen_work(LAPACK_COL_MAJOR, 'N', 'V', is_selected, s->n, T, s->n, Z, s->n, re, im,
                            &found, NULL, NULL, work, 8 * s->n, &spare, 1) < 0)
        return 0;
    found += found < n && T[found + (found - 1) * n] != 0;
    for (int64_t k = 0; k < n * found; k++)
        Y[k] = Z[k];
    return found;
}

static int complex_schur_vectors(const SmallEigen *s, const Number *H, const Number *wanted,
                                 int count, Number *Y) {
    const int64_t n = s->n;
    Number *T = s->scratch, *values = T + n * n, *work = values + n;
    double *real_work = (double *)(work + 4 * n);
    lapack_logical *is_selected = (lapack_logical *)(real_work + n);
    lapack_int found;
    memcpy(T, H, (size_t)(n * n) * sizeof *T);
    if (LAPACKE_zgees_work(LAPACK_COL_MAJOR, 'V', 'N', NULL, s->n, T, s->n, &found, values, Y, s->n,
                           work, 4 * s->n, real_work, NULL))
        return 0;
    select_nearest(is_selected, values, s->n, wanted, count);
    return LAPACKE_ztrsen_work(LAPACK_COL_MAJOR, 'N', 'V', is_selected, s->n, T, s->n, Y, s->n,
                               values, &found, NULL, NULL, work, 4 * s->n)
               ? 0
               : found;
}

int small_schur_vectors(const SmallEigen *s, const Number *H, const Number *wanted, int count,
                        Number *Y) {
    const int callers = host_blas_threads(1);
    const int found =
        (s->is_complex ? complex_schur_vectors : real_schur_vectors)(s, H, wanted, count, Y);
    host_blas_threads(callers);
    return found;
}
