/* The inverse of multigrid's coarsest matrix, on the host. */
#ifndef WISP_SOLVERS_PRECONDITIONERS_SMALL_INVERSE_H
#define WISP_SOLVERS_PRECONDITIONERS_SMALL_INVERSE_H

#include "engine/array.h"

/* Returns it in sparse storage. If A is singular to about the precision of the engine, it inverts
 * a principal submatrix that is not, and leaves the other rows and columns zero. */
const WispMatrix *pool_small_inverse(Engine *e, Pool *pool, const WispMatrix *A);

#endif
