/* Balancing: the diagonal similarity D⁻¹ A D that gives the left and right eigenvectors equal
 * moduli. Among diagonal scalings it minimises their eigenvalue's condition number. D holds powers
 * of two, so it is exact. */
#ifndef WISP_SOLVERS_EIGENVALUE_BALANCING_H
#define WISP_SOLVERS_EIGENVALUE_BALANCING_H

#include "solvers/eigenvalue/eigenpairs.h"

typedef struct {
    Problem balanced;
    const int *exponents; /* log₂ of this rank's diagonal of D; NULL for D = I */
} Balancing;

/* Refines D from eigenpairs of the currently balanced matrix. Returns false, and changes nothing,
 * if the left and right vectors are already alike, or if the matrix's norm would grow too much. */
bool balancing_improve(Engine *e, Pool *pool, Balancing *b, const HostEigenpairs *right,
                       const HostEigenpairs *left);

/* Turns the balanced matrix's vectors and residuals into those of A. */
void balancing_undo(Engine *e, const Balancing *b, HostEigenpairs *all);

#endif
