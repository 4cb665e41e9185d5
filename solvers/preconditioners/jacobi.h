/* Jacobi's preconditioner: the inverse of the diagonal. */
#ifndef WISP_SOLVERS_PRECONDITIONERS_JACOBI_H
#define WISP_SOLVERS_PRECONDITIONERS_JACOBI_H

#include "solvers/host_share.h"
#include "solvers/operator.h"

/* For a square matrix. A diagonal entry that is zero or negligible in its row is replaced by the
 * row's largest modulus. If it is to be `definite`, as MINRES needs, it takes the moduli. */
Operator pool_jacobi(Engine *e, Pool *pool, const HostShare *A, bool definite);

/* For AᴴA, or for A Aᴴ if A is wide. The share needs its columns. */
Operator pool_normal_jacobi(Engine *e, Pool *pool, const HostShare *A);

#endif
