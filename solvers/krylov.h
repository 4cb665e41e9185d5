/* The iterative solvers of A x = b, behind one call.
 *
 *     Krylov cg = krylov_create(e, &pool, WISP_METHOD_CG, A, operator_identity(n, false));
 *     SolveResult result = krylov_solve(e, &cg, x, b, 1e-5, 1000);
 *
 * The methods themselves are in solvers/linear/. */
#ifndef WISP_SOLVERS_KRYLOV_H
#define WISP_SOLVERS_KRYLOV_H

#include "solvers/linear/bicgstab.h"
#include "solvers/linear/cg.h"
#include "solvers/linear/gmres.h"
#include "solvers/linear/minres.h"

typedef struct {
    WispMethod method;
    Operator A, M;
    Array r;
    Scalar norm;
    union {
        Cg cg;
        Bicgstab bicgstab;
        Gmres gmres;
        Minres minres;
    };
    Watch *watch; /* of the next solve; NULL unless the caller sets it */
} Krylov;

/* The method is CG, MINRES, BiCGSTAB or GMRES. The preconditioner M approximates A⁻¹. For CG, both
 * A and M must be positive definite; for MINRES, M must be, and A Hermitian. If A is distributed,
 * so are x and b, and M acts on the same elements. */
Krylov krylov_create(Engine *e, Pool *pool, WispMethod method, Operator A, Operator M);

/* Iterates from the initial guess in x until ‖b − A x‖ ≤ tolerance ‖b‖. The result's residual is
 * that ratio, recomputed from x. b may have any magnitude. It allocates nothing but the engine's
 * workspace. */
SolveResult krylov_solve(Engine *e, const Krylov *k, Array x, Array b, double tolerance,
                         int max_iterations);

#endif
