/* Computes eigenpairs with error bounds, and decides whether they count as converged. */
#ifndef WISP_SOLVERS_DRIVER_EIGEN_DRIVER_H
#define WISP_SOLVERS_DRIVER_EIGEN_DRIVER_H

#include "solvers/eigenvalue/eigenpairs.h"

/* The caller checks the engine after either call. */
HostEigenpairs eigen_driver_of_problem(Engine *e, Pool *pool, const Problem *p, Target target,
                                       const WispPowerOptions *options);

/* The same for the transpose of a random matrix A, whose entries are in [0, 1). */
HostEigenpairs eigen_driver_of_random(Engine *e, Pool *pool, const Matrix *A,
                                      const WispPowerOptions *options);

#endif
