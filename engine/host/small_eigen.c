/* Small eigenproblems by LAPACKE, on the caller's thread for every engine. */
#include "engine/small_eigen.h"

#include <lapacke.h>
#include <math.h>
#include <omp.h>
#include <string.h>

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
        if (!isfinite(cabs(H[k])))
            return false;
    /* OpenBLAS uses the caller's OpenMP thread count, which must be restored afterwards. */
    const int callers = omp_get_max_threads();
    omp_set_num_threads(1);
    const bool solved = s->is_complex ? solve_complex(s, H) : solve_real(s, H);
    omp_set_num_threads(callers);
    return solved;
}
