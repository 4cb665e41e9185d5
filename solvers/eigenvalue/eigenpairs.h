/* The eigenpairs of a stored matrix, on the host, each with the residual that verifies it. */
#ifndef WISP_SOLVERS_EIGENVALUE_EIGENPAIRS_H
#define WISP_SOLVERS_EIGENVALUE_EIGENPAIRS_H

#include "solvers/eigen.h"
#include "solvers/eigenvalue/transform.h"

/* M is the mass matrix, or I. */
typedef struct {
    Number value;
    Number *v;  /* with vᴴM v = 1 */
    Number *mv; /* M v; with no mass, v itself */
    Number *r;  /* A v − λ M v; or moduli that bound it, if the engine has rounded it */
    double residual_norm; /* ‖r‖ / ‖M v‖ */
    /* With a shift, M z for z = 2 (λ − pole) (A − pole M)⁻¹ r; else, with a mass, for z = 2 M⁻¹r;
     * or NULL. It bounds the error of λ as r does, and with a shift is far smaller where A's large
     * entries magnify the rounding of v. */
    Number *preconditioned;
    double preconditioned_norm; /* √(zᴴM z) */
    double error_bound;
    bool is_zero; /* the value was set to 0, from which it cannot be distinguished */
} HostEigenpair;

typedef struct {
    Eigenpairs found;     /* the raw result of eigen_solve */
    HostEigenpair *pairs; /* found.count of them */
    Distribution d;       /* of their vectors */
    int side;             /* as transform_side gives it */
} HostEigenpairs;

/* The target takes the place of the options' shift. Both functions return no pairs if the engine
 * has failed, and this one if the target's side is not met. */
HostEigenpairs eigenpairs_of_problem(Engine *e, Pool *pool, const Problem *p, Target target,
                                     const WispPowerOptions *options);

/* The same for an operator that exists only on the engine. `rounding` is the norm of the error that
 * it leaves in A v. */
HostEigenpairs eigenpairs_of_operator(Engine *e, Pool *pool, const Eigenproblem *problem,
                                      double rounding, const WispPowerOptions *options);

#endif
