/* A sparse matrix whose rows are distributed. Each rank splits its rows into the diagonal block,
 * which meets its own elements of x, and the rest, which meets the ghost elements that it gets from
 * its neighbours. On local distributions it is just a Csr. */
#ifndef WISP_ENGINE_DISTRIBUTED_CSR_H
#define WISP_ENGINE_DISTRIBUTED_CSR_H

#include "engine/csr.h"

typedef struct {
    Distribution rows, cols;   /* those of y and of x */
    Csr diagonal;              /* its columns count from cols.first */
    struct Coupling *coupling; /* the rest, and the plan of its messages; NULL if there is none */
} DistributedCsr;

/* As pool_csr, from this rank's rows alone. `starts` counts from 0, and `columns` are those of the
 * whole matrix. */
DistributedCsr pool_distributed_csr(Engine *e, Pool *pool, Distribution rows, Distribution cols,
                                    const int32_t *starts, const int32_t *columns,
                                    const void *values, int64_t size);

/* y = A x. A rank gets one message from each neighbour, with just the elements of x that its rows
 * need, and multiplies by the diagonal block while they travel. */
void distributed_csr_apply(Engine *e, Array y, const DistributedCsr *A, Array x);

#endif
