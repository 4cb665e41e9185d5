/* cuSPARSE's product of a CSR matrix and a vector, by a plain loop. */
#include <cusparse.h>

#include "tests/engine/cudasim/operand.h"

using Status = cusparseStatus_t;

#define SPARSE_CALL CALL(Status, CUSPARSE_STATUS_EXECUTION_FAILED)

HANDLE_CALLS(cusparse, cusparseContext, Status, CUSPARSE_STATUS_NOT_INITIALIZED)

struct cusparseSpMatDescr {
    int64_t rows, cols;
    const int32_t *starts, *columns;
    Operand values;
    mutable void *buffer; /* that it was preprocessed into */
};

struct cusparseDnVecDescr {
    Operand values;
};

const char *cusparseGetErrorString(Status) {
    return "a simulated failure";
}

Status cusparseCreateCsr(cusparseSpMatDescr_t *A, int64_t rows, int64_t cols, int64_t count,
                         void *starts, void *columns, void *values, cusparseIndexType_t start_type,
                         cusparseIndexType_t column_type, cusparseIndexBase_t base,
                         cudaDataType type) {
    SPARSE_CALL;
    REQUIRE(start_type == CUSPARSE_INDEX_32I && column_type == CUSPARSE_INDEX_32I &&
                base == CUSPARSE_INDEX_BASE_ZERO,
            "those indices are not simulated");
    sim::require_device(starts, (rows + 1) * sizeof(int32_t), sizeof(int32_t));
    sim::require_device(columns, count * sizeof(int32_t), sizeof(int32_t));
    *A = sim::create(cusparseSpMatDescr{rows,
                                        cols,
                                        static_cast<int32_t *>(starts),
                                        static_cast<int32_t *>(columns),
                                        {type, values, count, 1, count},
                                        nullptr});
    return {};
}

Status cusparseCreateDnVec(cusparseDnVecDescr_t *x, int64_t count, void *values,
                           cudaDataType type) {
    SPARSE_CALL;
    *x = sim::create(cusparseDnVecDescr{{type, values, count, 1, count}});
    return {};
}

Status cusparseDnVecSetValues(cusparseDnVecDescr_t x, void *values) {
    SPARSE_CALL;
    x->values.data = values;
    return {};
}

Status cusparseDestroySpMat(cusparseConstSpMatDescr_t A) {
    RELEASE(Status, CUSPARSE_STATUS_NOT_INITIALIZED, A);
}

Status cusparseDestroyDnVec(cusparseConstDnVecDescr_t x) {
    RELEASE(Status, CUSPARSE_STATUS_NOT_INITIALIZED, x);
}

static size_t buffer_bytes(cusparseConstSpMatDescr_t A) {
    return 40 + static_cast<size_t>(A->rows);
}

/* As it is now, after any change of its address. */
static Operand vector_of(cusparseConstDnVecDescr_t x, int64_t count, cudaDataType type) {
    REQUIRE(x->values.rows == count && x->values.type == type, "a vector does not suit the matrix");
    return {type, x->values.data, count, 1, count};
}

#define PRODUCT                                                                     \
    cusparseHandle_t handle, cusparseOperation_t op, const void *alpha,             \
        cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, const void *beta, \
        cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t algorithm

static Work product(PRODUCT) {
    REQUIRE(handle && op == CUSPARSE_OPERATION_NON_TRANSPOSE && type == A->values.type,
            "that product is not simulated");
    REQUIRE(algorithm == CUSPARSE_SPMV_CSR_ALG2, "that algorithm's bits change from run to run");
    return [a = host_factor(type, alpha), b = host_factor(type, beta), M = *A,
            from = vector_of(x, A->cols, type), to = vector_of(y, A->rows, type)] {
        for (int64_t i = 0; i < M.rows; i++) {
            Value sum = 0;
            for (int32_t n = M.starts[i]; n < M.starts[i + 1]; n++)
                sum += M.values.get(n, 0) * from.get(M.columns[n], 0);
            to.set(i, 0, a * sum + b * to.get(i, 0));
        }
    };
}

Status cusparseSpMV_bufferSize(PRODUCT, size_t *bytes) {
    SPARSE_CALL;
    product(handle, op, alpha, A, x, beta, y, type, algorithm);
    *bytes = buffer_bytes(A);
    return {};
}

Status cusparseSpMV_preprocess(PRODUCT, void *buffer) {
    SPARSE_CALL;
    product(handle, op, alpha, A, x, beta, y, type, algorithm);
    use_workspace(handle->stream, buffer, buffer_bytes(A), buffer_bytes(A));
    A->buffer = buffer;
    return {};
}

Status cusparseSpMV(PRODUCT, void *buffer) {
    SPARSE_CALL;
    REQUIRE(!A->buffer || A->buffer == buffer, "the buffer is not the preprocessed one");
    REQUIRE(x->values.data != y->values.data, "the result overlaps a factor");
    use_workspace(handle->stream, buffer, buffer_bytes(A), buffer_bytes(A));
    sim::counts.launches++;
    sim::enqueue(handle->stream, product(handle, op, alpha, A, x, beta, y, type, algorithm));
    return {};
}
