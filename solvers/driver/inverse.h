/* The inverse of a stored matrix, as an operator. It picks its method as `auto` does, and moves on
 * to the next if one fails. */
#ifndef WISP_SOLVERS_DRIVER_INVERSE_H
#define WISP_SOLVERS_DRIVER_INVERSE_H

#include "solvers/driver/solver.h"

typedef struct {
    Operator scaled; /* unit·A⁻¹; it returns NaN once every method has failed */
    double unit;
    double tolerance; /* of an iterative solve */

    Equilibration equilibrated;
    double *row_factors, *col_factors;
    Array rows, cols; /* those factors on the engine */
    MethodList methods;
    int current;    /* the index into `methods` */
    Solver *solver; /* NULL before the start, and once all have failed */
    Pool method_pool;
    char purpose[48];
} Inverse;

/* Plans for that many solves, and sets nothing up yet. The log names the matrix by `purpose`.
 * Returns NULL if the engine has failed. */
Inverse *pool_inverse(Engine *e, Pool *pool, const Problem *p, double solves, double tolerance,
                      const char *purpose);

typedef enum { DEFINITE_PERHAPS, DEFINITE_REQUIRED, DEFINITE_NOT } Definiteness;

/* Sets up the first method that does not prove unsuitable. It stops at factors with a zero pivot;
 * and if the matrix is required to be definite, at any sign that it is not. */
void inverse_start(Engine *e, Inverse *inverse, Definiteness definite);

static inline bool inverse_is_ready(const Inverse *inverse) {
    return inverse->solver && solver_is_ready(inverse->solver);
}

/* x = A⁻¹x on the host for `count` vectors, which may be complex although A is real. Returns
 * whether it could. */
bool inverse_solve(Engine *e, Inverse *inverse, Number *const *vectors, int count);

#endif
