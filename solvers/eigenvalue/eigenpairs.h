/* The eigenpairs of a stored matrix, on the host, each with the residual that verifies it. */
#ifndef WISP_SOLVERS_EIGENVALUE_EIGENPAIRS_H
#define WISP_SOLVERS_EIGENVALUE_EIGENPAIRS_H

#include "solvers/driver/problem.h"
#include "solvers/eigen.h"

typedef struct {
    Number value;
    Number *v;            /* of unit norm */
    Number *r;            /* A v − λ v; or moduli that bound it, if the engine has rounded it */
    double residual_norm; /* ‖A v − λ v‖ */
    /* With a shift, 2 (λ − pole) (A − pole I)⁻¹ r, or NULL. It bounds the error of λ as r does, and
     * is far smaller where A's large entries magnify the rounding of v. */
    Number *preconditioned;
    double error_bound;
    bool is_zero; /* the value was set to 0, from which it cannot be distinguished */
} HostEigenpair;

typedef struct {
    Eigenpairs found;     /* the raw result of eigen_solve */
    HostEigenpair *pairs; /* found.count of them */
    Distribution d;       /* of their vectors */
} HostEigenpairs;

/* The shift is in the units of p's matrix, and is used only if options->shifted. Both functions
 * return no pairs if the engine has failed. */
HostEigenpairs eigenpairs_of_problem(Engine *e, Pool *pool, const Problem *p, Number shift,
                                     const WispPowerOptions *options);

/* The same for a dense matrix that exists only on the engine, with entries of modulus at most 1. */
HostEigenpairs eigenpairs_of_operator(Engine *e, Pool *pool, Operator A,
                                      const WispPowerOptions *options);

#endif
