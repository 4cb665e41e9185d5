/* Bounds on the distance from an estimate λ to an eigenvalue. */
#ifndef WISP_SOLVERS_EIGENVALUE_ERROR_BOUND_H
#define WISP_SOLVERS_EIGENVALUE_ERROR_BOUND_H

#include "solvers/eigenvalue/eigenpairs.h"

/* What is known of the matrix. */
typedef struct {
    double norm; /* ‖A‖₁, or more */
    bool is_hermitian;
    bool has_one_sign; /* it is real, and no two entries off the diagonal differ in sign */
    bool has_mass;
} MatrixStructure;

/* Sets each pair's error bound from its own residual. Returns whether left eigenvectors would give
 * much tighter bounds. */
bool eigen_error_bound(Engine *e, HostEigenpairs *right, MatrixStructure structure);

/* Tightens those bounds by eigenpairs of Aᴴ. */
void eigen_error_tighten(Engine *e, HostEigenpairs *right, const HostEigenpairs *left);

#endif
