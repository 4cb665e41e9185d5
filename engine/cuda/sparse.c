/* The sparse product by cuSPARSE. */
#include "engine/cuda/gpu.h"

struct CsrPlan {
    cusparseSpMatDescr_t A;
    cusparseDnVecDescr_t x, y;
    Array buffer; /* holds cuSPARSE's analysis of this matrix, so it cannot be shared */
};

static const Complex one = {1, 0}, zero = {0, 0};

/* Of the algorithms for CSR, only the second gives the same bits at every run. */
#define PRODUCT(e, plan, matrix)                                                                 \
    (e)->sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (plan)->A, (plan)->x, &zero, (plan)->y, \
        gpu_type((matrix)->values), CUSPARSE_SPMV_CSR_ALG2

static void release_plan(Engine *e, void *object) {
    struct CsrPlan *plan = object;
    gpu_drain(e);
    if (plan->A)
        GPU_RELEASE(e, GPU_FUNCTION(e, cusparseDestroySpMat), plan->A);
    if (plan->x)
        GPU_RELEASE(e, GPU_FUNCTION(e, cusparseDestroyDnVec), plan->x);
    if (plan->y)
        GPU_RELEASE(e, GPU_FUNCTION(e, cusparseDestroyDnVec), plan->y);
    array_free(e, &plan->buffer);
}

static void describe(Engine *e, struct CsrPlan *plan, const Csr *A, Array y, Array x) {
    const cudaDataType type = gpu_type(A->values);
    GPU_LIBRARY_CALL(e, cusparseCreateCsr, &plan->A, A->rows, A->cols, A->values.count,
                     GPU_DATA(A->starts), GPU_DATA(A->columns), GPU_DATA(A->values),
                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
    GPU_LIBRARY_CALL(e, cusparseCreateDnVec, &plan->x, x.count, GPU_DATA(x), type);
    GPU_LIBRARY_CALL(e, cusparseCreateDnVec, &plan->y, y.count, GPU_DATA(y), type);
}

/* Planning needs two vectors, though not the ones that a product will use. */
struct CsrPlan *sparse_plan(Engine *e, Pool *pool, const Csr *A) {
    if (!e->sparse && GPU_LIBRARY_CALL(e, cusparseCreate, &e->sparse))
        GPU_LIBRARY_CALL(e, cusparseSetStream, e->sparse, e->stream);
    struct CsrPlan *plan = pool_host(e, pool, sizeof *plan, release_plan);
    if (!plan)
        return NULL;
    Array x = array_new(e, A->cols, A->values.size), y = array_new(e, A->rows, A->values.size);
    describe(e, plan, A, y, x);
    size_t bytes = 0;
    GPU_LIBRARY_CALL(e, cusparseSpMV_bufferSize, PRODUCT(e, plan, A), &bytes);
    plan->buffer = array_new(e, (int64_t)bytes + 1, 1);
    GPU_LIBRARY_CALL(e, cusparseSpMV_preprocess, PRODUCT(e, plan, A), GPU_DATA(plan->buffer));
    array_free(e, &x);
    array_free(e, &y);
    return plan;
}

void sparse_apply(Engine *e, Array y, const Csr *A, Array x) {
    array_clear(e, y); /* unlike cuBLAS, cuSPARSE does not promise that β = 0 leaves y unread */
    GPU_LIBRARY_CALL(e, cusparseDnVecSetValues, A->plan->x, GPU_DATA(x));
    GPU_LIBRARY_CALL(e, cusparseDnVecSetValues, A->plan->y, GPU_DATA(y));
    GPU_LIBRARY_CALL(e, cusparseSpMV, PRODUCT(e, A->plan, A), GPU_DATA(A->plan->buffer));
}
