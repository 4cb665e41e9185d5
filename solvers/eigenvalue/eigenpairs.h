/* The eigenpairs of a stored matrix on the host, each with the residual that proves it. */
#ifndef WISP_SOLVERS_EIGENVALUE_EIGENPAIRS_H
#define WISP_SOLVERS_EIGENVALUE_EIGENPAIRS_H

#include "solvers/driver/problem.h"
#include "solvers/eigen.h"

typedef struct {
    Number value;
    Number *v;  /* of length 1 */
    Number *r;  /* A v − λ v; or moduli that bound it, if the engine has rounded it */
    double gap; /* ‖A v − λ v‖ */
    /* With a shift, 2 (λ − pole) (A − pole I)⁻¹ r, or NULL. It bounds the error of λ as r does, and
     * is far smaller where A's large entries magnify the rounding of v. */
    Number *preconditioned;
    double error_bound;
    bool is_zero; /* the value is 0 because it cannot be told from that */
} HostEigenpair;

typedef struct {
    Eigenpairs found;     /* as the engine left them */
    HostEigenpair *pairs; /* found.count of them */
    int64_t n;
} HostEigenpairs;

/* The shift is in the units of the problem's matrix, and counts only if the options say so. Both
 * give no pairs if the engine has failed. */
HostEigenpairs eigenpairs_of_problem(Engine *e, Pool *pool, const Problem *p, Number shift,
                                     const WispPowerOptions *options);

/* Of a dense matrix that only the engine holds, whose entries are at most 1 in modulus. */
HostEigenpairs eigenpairs_of_operator(Engine *e, Pool *pool, Operator A,
                                      const WispPowerOptions *options);

#endif
