/* This rank's share of a matrix that is whole on the host, and products with it there. */
#ifndef WISP_SOLVERS_HOST_SHARE_H
#define WISP_SOLVERS_HOST_SHARE_H

#include "base/accumulator.h"
#include "engine/distribution.h"

typedef struct {
    Distribution rows, cols;
    const WispMatrix *own_rows;    /* rows.count × cols.whole */
    const WispMatrix *own_columns; /* rows.whole × cols.count; NULL unless it was asked for */
} HostShare;

/* The share uses A's storage. Only a sparse matrix may be distributed. */
HostShare pool_host_share(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows,
                          Distribution cols);
/* Adds the columns, which a product with the adjoint needs. */
void host_share_add_columns(Engine *e, Pool *pool, HostShare *share, const WispMatrix *A);

/* As accumulator_add and host_matrix_abs_apply, on this rank's elements of x and y. They gather the
 * whole of x, so they are for checking a result, and not for every iteration. */
void host_share_accumulate(Engine *e, Accumulator y, double sign, const HostShare *A, bool adjoint,
                           const Number *x);
void host_share_abs_apply(Engine *e, double *y, const HostShare *A, bool adjoint, const double *x);

#endif
