/* Computes eigenpairs with error bounds, and decides whether they count as converged. */
#ifndef WISP_SOLVERS_DRIVER_EIGEN_DRIVER_H
#define WISP_SOLVERS_DRIVER_EIGEN_DRIVER_H

#include "solvers/eigenvalue/error_bound.h"

/* The caller checks the engine after either call. */
HostEigenpairs eigen_driver_of_problem(Engine *e, Pool *pool, const Problem *p, Target target,
                                       const WispPowerOptions *options);

/* An eigenproblem that exists only on the engine. */
typedef struct {
    Eigenproblem problem;
    MatrixStructure structure;
    double rounding; /* the error of A v, over ‖A‖ */

    /* Gives the same problem for Aᵀ, if left eigenvectors are needed. Without it, those of a matrix
     * that is not Hermitian count as converged by their residuals alone. */
    Eigenproblem (*transpose)(Engine *e, Pool *pool, const void *self,
                              const WispPowerOptions *options);
    const void *self;
} OperatorSpectrum;

HostEigenpairs eigen_driver_of_operator(Engine *e, Pool *pool, const OperatorSpectrum *s,
                                        const WispPowerOptions *options);

#endif
