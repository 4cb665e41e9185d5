#include "solvers/linear/bicgstab.h"

#include "engine/scaling.h"
#include "solvers/linear/bicgstab_kernels.h"

/* The shadow residual r̂ is random. The usual choice, r̂ = r, breaks down on sparse right-hand
 * sides. */
Bicgstab bicgstab_create(Engine *e, Pool *pool, Operator A, Array r) {
    const Matrix V = operator_columns(e, pool, A, 5);
    Bicgstab s = {.r = r};
    Array *vectors[] = {&s.shadow, &s.p, &s.v, &s.y, &s.t};
    for (int j = 0; j < 5; j++)
        *vectors[j] = multivector_column(e, V, j);
    s.rho = pool_scalar(e, pool);
    s.sigma = pool_scalar(e, pool);
    s.omega = pool_scalar(e, pool);
    s.turn = pool_scalar(e, pool);
    distributed_random_centred(e, operator_distribution(A), s.shadow, 1);
    return s;
}

/* One iteration, with r already multiplied by `scale`. Returns r̂ᴴr and rᴴr at that scale. */
static DotAndSquares iteration(Engine *e, const Bicgstab *s, Operator A, Operator M, Array x,
                               double scale) {
    const Distribution d = operator_distribution(A);
    const Box box = box_of((int)x.count, 1, 1);
    const BicgstabArgs args = {x.view,    s->r.view,         s->shadow.view, s->p.view, s->v.view,
                               s->y.view, s->t.view,         s->rho,         s->sigma,  s->omega,
                               s->turn,   (Real)(1 / scale), A.is_complex};
    operator_apply(e, s->y, M, s->p); /* the BiCG step: v = A M p */
    operator_apply(e, s->v, A, s->y);
    distributed_dot(e, d, s->sigma, s->shadow, s->v);
    LAUNCH(e, bicgstab_bicg_step, box, &args);
    operator_apply(e, s->y, M, s->r); /* the minimal-residual step: t = A M r */
    operator_apply(e, s->t, A, s->y);
    DISTRIBUTED_REDUCE(e, d, s->omega, bicgstab_omega_dots, box, &args);
    DISTRIBUTED_REDUCE(e, d, s->rho, bicgstab_stabilize, box, &args);
    LAUNCH(e, bicgstab_find_turn, box_of(1, 1, 1), &args);
    LAUNCH(e, bicgstab_update_direction, box, &args);
    DotAndSquares r = {0};
    scalar_download(e, &r, s->rho, sizeof r);
    return r;
}

/* The residual does not fall monotonically, so growth counts as a breakdown only at a factor of
 * 1/ε, where all its digits are lost. */
SolveResult bicgstab_iterate(Engine *e, const Bicgstab *s, Operator A, Operator M, Array x,
                             double residual, SolveGoal goal) {
    const double scale = scaling_for(residual);
    if (scale != 1)
        array_scale(e, s->r, scale);
    array_copy(e, s->p, s->r);
    distributed_dot(e, operator_distribution(A), s->rho, s->shadow, s->r);
    SolveResult result = {.residual = residual};
    for (bool broken = false; solve_goes_on(&result, goal); result.iterations++) {
        if (broken)
            return (SolveResult){SOLVE_STALLED, result.iterations, result.residual};
        const DotAndSquares r = iteration(e, s, A, M, x, scale);
        const double next = sqrt(r.squares) / scale;
        broken = (r.inner.re == 0 && r.inner.im == 0) || next * (double)REAL_EPSILON > residual;
        result.residual = next;
    }
    return result;
}
