/* Numbers in double on the host, to and from arrays of Real or of Complex. */
#ifndef WISP_SOLVERS_TRANSFER_H
#define WISP_SOLVERS_TRANSFER_H

#include "solvers/operator.h"

/* Zeros on the host; NULL after a failure. */
Number *pool_numbers(Engine *e, Pool *pool, int64_t count);

/* The upload rounds in place, and so spoils `from`. A real array takes the real parts. */
void numbers_upload(Engine *e, Array to, Number *from);
void numbers_download(Engine *e, Number *to, Array from);

/* A copy of a host's matrix: a dense one, or one of A's own form. */
Matrix pool_dense_copy(Engine *e, Pool *pool, const WispMatrix *A);
Operator pool_operator(Engine *e, Pool *pool, const WispMatrix *A);

/* The pool takes a new host matrix, and the engine any failure to make it. NULL after a failure. */
const WispMatrix *pool_host_matrix(Engine *e, Pool *pool, WispMatrix A, const WispError *error);

#endif
