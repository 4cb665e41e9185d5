/* Algebraic multigrid by smoothed aggregation, with a polynomial smoother. The host builds the
 * levels, and the engine runs the cycle. Every rank builds the same levels from the whole matrix
 * and keeps its rows of each, so the cycle does not depend on the number of ranks. */
#ifndef WISP_SOLVERS_PRECONDITIONERS_AMG_H
#define WISP_SOLVERS_PRECONDITIONERS_AMG_H

#include "base/text.h"
#include "solvers/operator.h"

/* One cycle for the square sparse matrix `whole`, which A applies. It is positive definite if that
 * is. `constant` is a positive vector that the matrix nearly annihilates, or NULL for ones.
 * `details` may be NULL. */
Operator pool_amg(Engine *e, Pool *pool, Operator A, const WispMatrix *whole, bool is_hermitian,
                  const double *constant, ShortText *details);

#endif
