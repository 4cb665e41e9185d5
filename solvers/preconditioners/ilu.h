/* The incomplete factorisation ILU(0), A ≈ L D U on the pattern of A. For a Hermitian matrix that
 * is incomplete Cholesky. The host factors, and the engine solves.
 *
 * Blocks of consecutive rows are coloured so that no two of a colour are coupled, and are
 * eliminated colour by colour. The blocks of a colour are then solved at once. Iwashita, Nakashima
 * and Takahashi, IPDPS 2012. Each rank factors only its own diagonal block. */
#ifndef WISP_SOLVERS_PRECONDITIONERS_ILU_H
#define WISP_SOLVERS_PRECONDITIONERS_ILU_H

#include "base/text.h"
#include "solvers/operator.h"

/* For the whole of a square sparse matrix. If it is to be `definite`, as CG and MINRES need, A must
 * be Hermitian, and the pivots are taken by their moduli. `details` may be NULL. */
Operator pool_ilu(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows, bool definite,
                  ShortText *details);

#endif
