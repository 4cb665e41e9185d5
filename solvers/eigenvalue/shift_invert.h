/* Shift and invert: the eigenvalues λ of A nearest a shift, as the greatest eigenvalues θ of a
 * multiple of (A − pole I)⁻¹. The pole is the shift, moved a little if that is an eigenvalue. */
#ifndef WISP_SOLVERS_EIGENVALUE_SHIFT_INVERT_H
#define WISP_SOLVERS_EIGENVALUE_SHIFT_INVERT_H

#include "solvers/driver/equilibration.h"
#include "solvers/driver/solver.h"
#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    Eigenproblem problem; /* its operator returns NaN once every method has failed */
    Number pole;
    double unit; /* the operator is unit·(A − pole I)⁻¹ */

    Distribution d;
    Pool pole_pool, method_pool;
    Equilibration shifted;
    double *row_factors, *col_factors;
    Array rows, cols, from, to; /* those factors on the engine; a solve's input and output */
    Number *part;
    MethodList methods;
    int current; /* the index into `methods`; past the end once all have failed */
    const Solver *solver;
    double tolerance;
} ShiftInvert;

/* Sets up the transform for finding `count` eigenvalues to `tolerance`. Returns NULL if the engine
 * has failed. */
ShiftInvert *pool_shift_invert(Engine *e, Pool *pool, const Problem *p, Number shift, int count,
                               double tolerance);

static inline Number shift_invert_eigenvalue(const ShiftInvert *inverse, Number theta) {
    return inverse->pole + inverse->unit / theta;
}

static inline bool shift_invert_has_failed(const ShiftInvert *inverse) {
    return inverse->current >= inverse->methods.count;
}

/* x = (A − pole I)⁻¹ x on the host, where x may be complex although A is real. Gives whether the
 * first digit of the result can be trusted. */
bool shift_invert_solve(Engine *e, const ShiftInvert *inverse, Number *x);

#endif
