/* cuSOLVER, by LAPACK on copies. */
#include <cusolverDn.h>

#include "tests/engine/cudasim/operand.h"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

using Op = cublasOperation_t;
using Status = cusolverStatus_t;
using Handle = cusolverDnHandle_t;
using Params = cusolverDnParams_t;
using Type = cudaDataType;

#define SOLVER_CALL CALL(Status, CUSOLVER_STATUS_EXECUTION_FAILED)

HANDLE_CALLS(cusolverDn, cusolverDnContext, Status, CUSOLVER_STATUS_NOT_INITIALIZED)

struct cusolverDnParams {};

Status cusolverDnCreateParams(Params *params) {
    SOLVER_CALL;
    *params = sim::create(cusolverDnParams{});
    return {};
}

Status cusolverDnDestroyParams(Params params) {
    RELEASE(Status, CUSOLVER_STATUS_NOT_INITIALIZED, params);
}

/* Sizes that differ from call to call, so that one call's answer does not serve another. */
static Status want(const Operand &A, Type computed, size_t routine, size_t *device, size_t *host) {
    REQUIRE(computed == A.type, "the types differ");
    *device = routine * 100 + static_cast<size_t>(A.cols) * size_of(A.type);
    *host = routine * 10 + static_cast<size_t>(A.rows);
    return {};
}

static void use(Handle handle, const Operand &A, Type computed, size_t routine, void *device,
                size_t device_bytes, void *host, size_t host_bytes) {
    size_t device_needed, host_needed;
    want(A, computed, routine, &device_needed, &host_needed);
    use_workspace(handle->stream, device, device_bytes, device_needed);
    REQUIRE(host_bytes >= host_needed, "the host's workspace is smaller than was asked for");
    sim::require_host(host);
    sim::enqueue(handle->stream, [=] { memset(host, 0xff, host_needed); });
}

/* Runs `routine` on a copy of A, which then replaces it. */
static Status change(Handle handle, const Operand &A, int *info,
                     const std::function<int(Value *a, int m, int n)> &routine) {
    sim::require_device(info, sizeof *info, sizeof *info);
    sim::counts.launches++;
    sim::enqueue(handle->stream, [=] {
        std::vector<Value> a = A.read();
        *info = routine(a.data(), static_cast<int>(A.rows), static_cast<int>(A.cols));
        A.write(a);
    });
    return {};
}

static char letter_of(Op op, Type type) {
    REQUIRE(op != CUBLAS_OP_C || is_complex(type), "a real matrix takes CUBLAS_OP_T");
    return op == CUBLAS_OP_N ? 'N' : op == CUBLAS_OP_T && is_complex(type) ? 'T' : 'C';
}

static char letter_of(cublasFillMode_t fill) {
    return fill == CUBLAS_FILL_MODE_LOWER ? 'L' : 'U';
}

enum { GETRF = 1, POTRF, GEQRF };

Status cusolverDnXgetrf_bufferSize(Handle, Params, int64_t m, int64_t n, Type type, const void *A,
                                   int64_t lda, Type computed, size_t *device, size_t *host) {
    SOLVER_CALL;
    return want({type, A, m, n, lda}, computed, GETRF, device, host);
}

Status cusolverDnXgetrf(Handle handle, Params, int64_t rows, int64_t cols, Type type, void *data,
                        int64_t lda, int64_t *pivots, Type computed, void *device,
                        size_t device_bytes, void *host, size_t host_bytes, int *info) {
    SOLVER_CALL;
    const Operand A(type, data, rows, cols, lda);
    REQUIRE(pivots, "a null array of pivots turns pivoting off");
    sim::require_device(pivots, std::min(rows, cols) * sizeof *pivots, sizeof *pivots);
    use(handle, A, computed, GETRF, device, device_bytes, host, host_bytes);
    return change(handle, A, info, [=](Value *a, int m, int n) {
        std::vector<int> narrow(std::min(m, n));
        const int result = LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, m, n, a, m, narrow.data());
        std::copy(narrow.begin(), narrow.end(), pivots);
        return result;
    });
}

Status cusolverDnXgetrs(Handle handle, Params, Op op, int64_t order, int64_t sides, Type type,
                        const void *data, int64_t lda, const int64_t *pivots, Type type_b, void *B,
                        int64_t ldb, int *info) {
    SOLVER_CALL;
    const Operand A(type, data, order, order, lda);
    const char trans = letter_of(op, type);
    REQUIRE(type == type_b, "the types differ");
    sim::require_device(pivots, order * sizeof *pivots, sizeof *pivots);
    return change(handle, {type, B, order, sides, ldb}, info, [=](Value *b, int m, int n) {
        const std::vector<int> narrow(pivots, pivots + m);
        return LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, trans, m, n, A.read().data(), m, narrow.data(),
                                   b, m);
    });
}

Status cusolverDnXpotrf_bufferSize(Handle, Params, cublasFillMode_t, int64_t n, Type type,
                                   const void *A, int64_t lda, Type computed, size_t *device,
                                   size_t *host) {
    SOLVER_CALL;
    return want({type, A, n, n, lda}, computed, POTRF, device, host);
}

Status cusolverDnXpotrf(Handle handle, Params, cublasFillMode_t fill, int64_t order, Type type,
                        void *data, int64_t lda, Type computed, void *device, size_t device_bytes,
                        void *host, size_t host_bytes, int *info) {
    SOLVER_CALL;
    const Operand A(type, data, order, order, lda);
    use(handle, A, computed, POTRF, device, device_bytes, host, host_bytes);
    return change(handle, A, info, [=](Value *a, int m, int) {
        return LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, letter_of(fill), m, a, m);
    });
}

Status cusolverDnXpotrs(Handle handle, Params, cublasFillMode_t fill, int64_t order, int64_t sides,
                        Type type, const void *data, int64_t lda, Type type_b, void *B, int64_t ldb,
                        int *info) {
    SOLVER_CALL;
    const Operand A(type, data, order, order, lda);
    REQUIRE(type == type_b, "the types differ");
    return change(handle, {type, B, order, sides, ldb}, info, [=](Value *b, int m, int n) {
        return LAPACKE_zpotrs_work(LAPACK_COL_MAJOR, letter_of(fill), m, n, A.read().data(), m, b,
                                   m);
    });
}

Status cusolverDnXgeqrf_bufferSize(Handle, Params, int64_t m, int64_t n, Type type, const void *A,
                                   int64_t lda, Type, const void *, Type computed, size_t *device,
                                   size_t *host) {
    SOLVER_CALL;
    return want({type, A, m, n, lda}, computed, GEQRF, device, host);
}

Status cusolverDnXgeqrf(Handle handle, Params, int64_t rows, int64_t cols, Type type, void *data,
                        int64_t lda, Type type_tau, void *scales, Type computed, void *device,
                        size_t device_bytes, void *host, size_t host_bytes, int *info) {
    SOLVER_CALL;
    const Operand A(type, data, rows, cols, lda), tau(type_tau, scales, 1, std::min(rows, cols), 1);
    REQUIRE(type == type_tau, "the types differ");
    use(handle, A, computed, GEQRF, device, device_bytes, host, host_bytes);
    return change(handle, A, info, [=](Value *a, int m, int n) {
        std::vector<Value> t(tau.cols), work(n);
        const int result =
            LAPACKE_zgeqrf_work(LAPACK_COL_MAJOR, m, n, a, m, t.data(), work.data(), n);
        tau.write(t);
        return result;
    });
}

static int q_workspace(int n, int k) {
    return 3 * n + k;
}

static Status apply_q(Handle handle, Op op, const Operand &A, const Operand &tau, const Operand &C,
                      int *info) {
    REQUIRE(A.cols <= A.rows, "there are more reflectors than rows");
    REQUIRE(op != CUBLAS_OP_T || !is_complex(A.type), "a complex Q takes CUBLAS_OP_C");
    const char trans = letter_of(op, A.type);
    return change(handle, C, info, [=](Value *c, int m, int n) {
        std::vector<Value> work(n);
        return LAPACKE_zunmqr_work(LAPACK_COL_MAJOR, 'L', trans, m, n, static_cast<int>(A.cols),
                                   A.read().data(), m, tau.read().data(), c, m, work.data(), n);
    });
}

#define APPLY_Q(name, T, type)                                                                    \
    Status cusolverDn##name##_bufferSize(Handle, cublasSideMode_t, Op, int, int n, int k,         \
                                         const T *, int, const T *, const T *, int,               \
                                         int *elements) {                                         \
        SOLVER_CALL;                                                                              \
        *elements = q_workspace(n, k);                                                            \
        return {};                                                                                \
    }                                                                                             \
    Status cusolverDn##name(Handle handle, cublasSideMode_t side, Op op, int m, int n, int k,     \
                            const T *A, int lda, const T *tau, T *C, int ldc, T *work,            \
                            int elements, int *info) {                                            \
        SOLVER_CALL;                                                                              \
        REQUIRE(side == CUBLAS_SIDE_LEFT, "that side is not simulated");                          \
        use_workspace(handle->stream, work, elements * sizeof(T), q_workspace(n, k) * sizeof(T)); \
        return apply_q(handle, op, {type, A, m, k, lda}, {type, tau, k, 1, k},                    \
                       {type, C, m, n, ldc}, info);                                               \
    }

APPLY_Q(Sormqr, float, CUDA_R_32F)
APPLY_Q(Dormqr, double, CUDA_R_64F)
APPLY_Q(Cunmqr, cuComplex, CUDA_C_32F)
APPLY_Q(Zunmqr, cuDoubleComplex, CUDA_C_64F)
