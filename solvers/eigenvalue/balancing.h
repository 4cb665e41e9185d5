/* The diagonal similarity D⁻¹ A D that makes left and right eigenvectors alike in modulus. Among
 * diagonal ones it gives their eigenvalue the least condition number, and it is exact. */
#ifndef WISP_SOLVERS_EIGENVALUE_BALANCING_H
#define WISP_SOLVERS_EIGENVALUE_BALANCING_H

#include "solvers/eigenvalue/eigenpairs.h"

typedef struct {
    Problem balanced;
    const int *exponents; /* of two, on the diagonal of D; NULL for D = I */
} Balancing;

/* Balances further, by eigenpairs of the matrix as it is balanced so far. Gives false, and changes
 * nothing, if those are alike already or the matrix would grow. */
bool balancing_improve(Engine *e, Pool *pool, Balancing *b, const HostEigenpairs *right,
                       const HostEigenpairs *left);

/* Turns the balanced matrix's vectors and residuals into those of A. */
void balancing_undo(const Balancing *b, HostEigenpairs *all);

#endif
