/* Shift and invert: the eigenvalues λ of A nearest a shift, as the greatest eigenvalues θ of a
 * multiple of (A − pole I)⁻¹. The pole is the shift, moved a little if that is an eigenvalue. */
#ifndef WISP_SOLVERS_EIGENVALUE_SHIFT_INVERT_H
#define WISP_SOLVERS_EIGENVALUE_SHIFT_INVERT_H

#include "solvers/driver/equilibration.h"
#include "solvers/driver/solver.h"
#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    Eigenproblem problem; /* its operator gives NaN once no method can solve */
    Number pole;
    double unit; /* the operator is unit·(A − pole I)⁻¹ */

    Pool of_pole, of_method;
    Equilibration shifted;
    double *row_factors, *col_factors;
    Array rows, cols, from, to; /* those factors on the engine, and a solve's two vectors */
    Number *part;
    Choices choices;
    int current; /* of those; past the last once all have failed */
    const Solver *solver;
    double tolerance;
} Inverse;

/* For `count` eigenvalues, to `tolerance`. NULL if the engine has failed. */
Inverse *pool_inverse(Engine *e, Pool *pool, const Problem *p, Number shift, int count,
                      double tolerance);

static inline Number inverse_eigenvalue(const Inverse *inverse, Number theta) {
    return inverse->pole + inverse->unit / theta;
}

static inline bool inverse_has_failed(const Inverse *inverse) {
    return inverse->current >= inverse->choices.count;
}

/* x = (A − pole I)⁻¹ x on the host, where x may be complex although A is real. Gives whether the
 * first digit of the result can be trusted. */
bool inverse_solve(Engine *e, const Inverse *inverse, Number *x);

#endif
