/* MAGMA on the CUDA simulator, behind its real header, by LAPACK on copies. A routine runs at once,
 * and does not wait for the caller's streams. */
#include <magma_v2.h>

#include "tests/engine/cudasim/operand.h"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

using Int = magma_int_t;
using Type = cudaDataType;

static int starts;

Int magma_init() {
    CALL(Int, MAGMA_ERR_UNKNOWN);
    starts++;
    return MAGMA_SUCCESS;
}

Int magma_finalize() {
    REQUIRE(starts-- > 0, "MAGMA was not started");
    return MAGMA_SUCCESS;
}

const char *magma_strerror(Int) {
    return "a simulated failure";
}

/* Runs `routine` on a copy of A, which then replaces it. */
static Int change(const Operand &A, const void *on_host, Int *info,
                  const std::function<int(Value *a, int m, int n)> &routine) {
    REQUIRE(starts > 0, "MAGMA was not started");
    sim::require_idle();
    sim::require_host(on_host);
    sim::open_memory(true);
    std::vector<Value> a = A.read();
    *info = routine(a.data(), static_cast<int>(A.rows), static_cast<int>(A.cols));
    A.write(a);
    sim::open_memory(false);
    return *info;
}

static char letter_of(magma_trans_t trans, Type type) {
    return trans == MagmaNoTrans ? 'N' : trans == MagmaTrans && is_complex(type) ? 'T' : 'C';
}

static char letter_of(magma_uplo_t uplo) {
    return uplo == MagmaLower ? 'L' : 'U';
}

static Int factor_qr(const Operand &A, void *tau, Int *info) {
    return change(A, tau, info, [&](Value *a, int m, int n) {
        std::vector<Value> t(n);
        const int result = LAPACKE_zgeqrf(LAPACK_COL_MAJOR, m, n, a, m, t.data());
        for (int k = 0; k < n; k++)
            store(A.type, tau, k, t[k]);
        return result;
    });
}

/* Like MAGMA's, it destroys the upper triangle of A. */
static Int apply_q(magma_trans_t trans, const Operand &A, const void *tau, const Operand &C,
                   const void *host_a, int64_t stride, Int *info) {
    REQUIRE(trans != (is_complex(A.type) ? MagmaTrans : MagmaConjTrans), "Q has no such transpose");
    sim::require_host(host_a);
    return change(C, tau, info, [&](Value *c, int m, int n) {
        const std::vector<Value> a = A.read();
        std::vector<Value> t;
        for (int64_t j = 0; j < A.cols; j++) {
            t.push_back(load(A.type, tau, j));
            for (int64_t i = 0; i < m; i++) {
                REQUIRE(i <= j || load(A.type, host_a, i + j * stride) == A.get(i, j),
                        "the host's reflectors are not those on the card");
                A.set(i, j, i <= j ? Value(i == j) : A.get(i, j));
            }
        }
        return LAPACKE_zunmqr(LAPACK_COL_MAJOR, 'L', letter_of(trans, A.type), m, n,
                              static_cast<int>(A.cols), a.data(), m, t.data(), c, m);
    });
}

#define MAGMA_CALL CALL(Int, MAGMA_ERR_DEVICE_ALLOC)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define ROUTINES(x, q, T, type)                                                                   \
    Int magma_##x##getrf_gpu(Int rows, Int cols, T *A, Int lda, Int *pivots, Int *info) {         \
        MAGMA_CALL;                                                                               \
        return change({type, A, rows, cols, lda}, pivots, info, [&](Value *a, int m, int n) {     \
            return LAPACKE_zgetrf(LAPACK_COL_MAJOR, m, n, a, m, pivots);                          \
        });                                                                                       \
    }                                                                                             \
    Int magma_##x##getrs_gpu(magma_trans_t trans, Int order, Int sides, T *A, Int lda,            \
                             Int *pivots, T *B, Int ldb, Int *info) {                             \
        MAGMA_CALL;                                                                               \
        const Operand lu(type, A, order, order, lda);                                             \
        return change({type, B, order, sides, ldb}, pivots, info, [&](Value *b, int m, int n) {   \
            return LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, letter_of(trans, type), m, n,            \
                                       lu.read().data(), m, pivots, b, m);                        \
        });                                                                                       \
    }                                                                                             \
    Int magma_##x##potrf_gpu(magma_uplo_t uplo, Int order, T *A, Int lda, Int *info) {            \
        MAGMA_CALL;                                                                               \
        return change({type, A, order, order, lda}, info, info, [&](Value *a, int m, int) {       \
            return LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, letter_of(uplo), m, a, m);               \
        });                                                                                       \
    }                                                                                             \
    Int magma_##x##potrs_gpu(magma_uplo_t uplo, Int order, Int sides, T *A, Int lda, T *B,        \
                             Int ldb, Int *info) {                                                \
        MAGMA_CALL;                                                                               \
        const Operand L(type, A, order, order, lda);                                              \
        return change({type, B, order, sides, ldb}, info, info, [&](Value *b, int m, int n) {     \
            return LAPACKE_zpotrs_work(LAPACK_COL_MAJOR, letter_of(uplo), m, n, L.read().data(),  \
                                       m, b, m);                                                  \
        });                                                                                       \
    }                                                                                             \
    Int magma_##x##geqrf2_gpu(Int rows, Int cols, T *A, Int lda, T *tau, Int *info) {             \
        MAGMA_CALL;                                                                               \
        return factor_qr({type, A, rows, cols, lda}, tau, info);                                  \
    }                                                                                             \
    Int magma_##q##_gpu(magma_side_t side, magma_trans_t trans, Int m, Int n, Int k, T *A,        \
                        Int lda, T *tau, T *C, Int ldc, const T *host_a, Int stride, Int *info) { \
        MAGMA_CALL;                                                                               \
        REQUIRE(side == MagmaLeft, "that side is not simulated");                                 \
        return apply_q(trans, {type, A, m, k, lda}, tau, {type, C, m, n, ldc}, host_a, stride,    \
                       info);                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(s, sormqr2, float, CUDA_R_32F)
ROUTINES(d, dormqr2, double, CUDA_R_64F)
ROUTINES(c, cunmqr2, magmaFloatComplex, CUDA_C_32F)
ROUTINES(z, zunmqr2, magmaDoubleComplex, CUDA_C_64F)
