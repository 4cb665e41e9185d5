/* Sparse matrices of Real or of Complex, in compressed sparse row (CSR) format. */
#ifndef WISP_ENGINE_CSR_H
#define WISP_ENGINE_CSR_H

#include "engine/vector.h"

/* Row i has the entries from starts[i] up to starts[i + 1], in order of rising column. */
typedef struct {
    int64_t rows, cols;
    Array starts, columns; /* of int32_t, counted from 0 */
    Array values;
    struct CsrPlan *plan; /* the engine's own */
} Csr;

/* Checks and uploads a matrix whose values take `size` bytes each. */
Csr pool_csr(Engine *e, Pool *pool, int64_t rows, int64_t cols, const int32_t *starts,
             const int32_t *columns, const void *values, int64_t size);

/* y = A x. */
void csr_apply(Engine *e, Array y, const Csr *A, Array x);

/* The checks of those two, which report under the name `call` and return engine_ok. The first takes
 * this rank's rows of a matrix. */
bool csr_check(Engine *e, const char *call, Distribution rows, int64_t cols, const int32_t *starts,
               const int32_t *columns);
bool csr_check_operands(Engine *e, const char *call, Array y, const Csr *A, Array x);

#endif
