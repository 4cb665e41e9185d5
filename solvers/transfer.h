/* Copies vectors and matrices between the host, in double, and the engine, in Real or Complex. */
#ifndef WISP_SOLVERS_TRANSFER_H
#define WISP_SOLVERS_TRANSFER_H

#include "solvers/operator.h"

/* These allocate zeros on the host, and return NULL after a failure. */
Number *pool_numbers(Engine *e, Pool *pool, int64_t count);
double *pool_doubles(Engine *e, Pool *pool, int64_t count);
int32_t *pool_indices(Engine *e, Pool *pool, int64_t count);

/* The upload converts in place, and so overwrites `from`. A real array takes the real parts. */
void numbers_upload(Engine *e, Array to, Number *from);
void numbers_download(Engine *e, Number *to, Array from);

/* These upload a host matrix: its stored values alone; all of it as a dense one; and this rank's
 * rows of a matrix with those distributions, sparse if it is. */
Array pool_values(Engine *e, Pool *pool, const WispMatrix *A);
Matrix pool_dense_copy(Engine *e, Pool *pool, const WispMatrix *A);
Operator pool_operator(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows,
                       Distribution cols);

/* Hands a newly created host matrix to the pool. If `error` says that creating it failed, the
 * engine fails with that error. Returns NULL after a failure. */
const WispMatrix *pool_host_matrix(Engine *e, Pool *pool, WispMatrix A, const WispError *error);

#endif
