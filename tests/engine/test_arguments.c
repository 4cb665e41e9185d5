/* A call whose operands do not fit is refused by name, before any library sees it. */
#include "engine/csr.h"
#include "engine/factors.h"
#include "engine/fft.h"
#include "engine/sparse_factors.h"
#include "tests/support/testing.h"

#define REALS(rows, cols) pool_matrix(e, &pool, rows, cols, sizeof(Real))
#define COMPLEXES(rows, cols) pool_matrix(e, &pool, rows, cols, sizeof(Complex))

#define assert_refused(call, words)                       \
    do {                                                  \
        Engine *e = engine_create(0, 1, &(WispError){0}); \
        Pool pool = {0};                                  \
        call;                                             \
        assert_contains(engine_error(e)->message, words); \
        pool_free(e, &pool);                              \
        engine_destroy(e);                                \
    } while (0)

static void by_vectors_and_products(void **state) {
    (void)state;
    assert_refused(array_axpy(e, REALS(3, 1).values, 1, REALS(4, 1).values), "array_axpy: the len");
    assert_refused(array_scale(e, REALS(3, 1).values, number_of(0, 1)), "array_scale: it mixes");
    assert_refused(matrix_apply(e, REALS(3, 1).values, REALS(4, 3), REALS(4, 1).values),
                   "must be 3×4");
    assert_refused(matrix_copy(e, REALS(2, 2), COMPLEXES(2, 2), MATRIX_PLAIN), "it mixes");
    assert_refused(matrix_part(e, REALS(4, 4), 2, 0, 3, 1), "does not lie in 4×4");
}

static void by_factors(void **state) {
    (void)state;
    assert_refused(lu_factor(e, pool_factors(e, &pool, REALS(4, 3))), "lu_factor: ");
    assert_refused(qr_factor(e, pool_factors(e, &pool, REALS(3, 4))), "wider than it is tall");
    assert_refused(cholesky_solve(e, REALS(3, 1), REALS(4, 4)), "cholesky_solve: ");
}

static void by_sparse_matrices_and_transforms(void **state) {
    (void)state;
    const int32_t starts[] = {0, 1, 3}, unsorted[] = {0, 1, 0}, outside[] = {2, 0, 1};
    const Real values[3] = {0};
    assert_refused(pool_csr(e, &pool, 2, 2, starts, unsorted, values, sizeof(Real)),
                   "row 1 is out");
    assert_refused(pool_csr(e, &pool, 2, 2, starts, outside, values, sizeof(Real)), "row 0 is out");
    const WispMatrix wide = {
        2, 3, false, (double[3]){0}, (int32_t[]){0, 1, 3}, (int32_t[]){0, 0, 1}};
    assert_refused(pool_sparse_factors(e, &pool, distribution_local(2), &wide, FACTOR_GENERAL),
                   "a square sparse matrix");
    assert_refused(pool_fft(e, &pool, FFT_REAL, (int[]){4, 0, 1}), "pool_fft: ");
}

TEST_GROUP(arguments, TEST(by_vectors_and_products), TEST(by_factors),
           TEST(by_sparse_matrices_and_transforms))
