/* Solves for the columns of a right-hand side with one solver, in the user's units. */
#ifndef WISP_SOLVERS_DRIVER_COLUMNS_H
#define WISP_SOLVERS_DRIVER_COLUMNS_H

#include "solvers/driver/refinement.h"

/* Fills the result's x, which the caller has allocated, its errors and its iterations. B = A·1 if
 * it is NULL. It stops at the first column that fails. */
SolveOutcome columns_solve(Engine *e, Refinement *f, const Equilibration *q, const WispMatrix *B,
                           WispSolveResult *result);

#endif
