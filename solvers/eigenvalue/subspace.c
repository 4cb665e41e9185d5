#include "solvers/eigenvalue/subspace.h"

#include "solvers/transfer.h"

static void orthonormalize_and_multiply(Engine *e, Subspace *s) {
    basis_extend(e, &s->basis, 0, (int)s->Q.cols, 0, (Coefficients){0});
    operator_apply_block(e, s->Z, s->problem->A, s->Q);
}

static void set_identity(Engine *e, const Subspace *s) {
    const Distribution d = s->basis.d;
    for (int64_t i = 0; i < d.count; i++)
        array_fill(e, array_part(e, multivector_column(e, s->Q, d.first + i), i, 1), 1);
}

Subspace subspace_create(Engine *e, Pool *pool, const Eigenproblem *problem, int count, int width,
                         Matrix start, ConvergenceTest convergence, uint64_t seed) {
    Subspace s = {problem, count, basis_create(e, pool, problem, 2 * width, width, seed),
                  .convergence = convergence};
    s.Q = multivector_head(e, s.basis.V, width);
    s.Z = operator_columns(e, pool, problem->A, width);
    s.projection = pool_numbers(e, pool, 2 * (int64_t)width * width);
    s.ritz = ritz_create(e, pool, problem, width);
    if (!engine_ok(e))
        return s;
    if (subspace_is_whole(&s) && !problem->is_inverse && !problem->inner_product.apply &&
        !problem->is_rotated) {
        set_identity(e, &s);
    } else {
        if (start.cols > 0)
            array_copy(e, multivector_head(e, s.Q, start.cols).values, start.values);
        basis_randomize(e, &s.basis, (int)start.cols, width - (int)start.cols);
        s.is_random = start.cols < width;
    }
    orthonormalize_and_multiply(e, &s);
    return s;
}

/* H = QᴴA Q, and the triangle T of A Q − Q H. The norms of the Ritz vectors' residuals follow from
 * T to full precision, where the Gram matrix would give half the digits. */
static void project(Engine *e, Subspace *s) {
    const int width = (int)s->Q.cols;
    array_copy(e, multivector_part(e, s->basis.V, width, width).values, s->Z.values);
    basis_extend(e, &s->basis, width, width, 0, (Coefficients){s->projection, 2 * width});
    if (ritz_solve(e, &s->ritz, (Projection){s->projection, width, width, .stride = 2 * width},
                   &s->convergence))
        ritz_choose(&s->ritz, s->count, s->convergence);
}

void subspace_run(Engine *e, Subspace *s, int rounds) {
    for (int n = 0; n < rounds && engine_ok(e); n++) {
        array_copy(e, s->Q.values, s->Z.values);
        orthonormalize_and_multiply(e, s);
    }
    if (engine_ok(e))
        project(e, s);
}

Estimate subspace_worst(const Subspace *s) {
    Estimate worst = {1, 0};
    for (int k = 0; k < s->ritz.chosen; k++) {
        const Estimate x = s->ritz.pairs[k].estimate;
        if (!estimate_has_converged(x, s->convergence) &&
            estimate_residual(x) > estimate_residual(worst))
            worst = x;
    }
    return worst;
}

typedef struct {
    double least;  /* the smallest residual so far */
    int idle;      /* checks since it last fell by a tenth */
    double moduli; /* Σ |λ| of the chosen pairs, at the last check */
    int steady;    /* checks since that last changed */
} Trend;

/* For a highly non-normal matrix, pseudo-eigenvalues have tiny residuals too. They are recognised
 * by drifting between iterations. */
static void follow(const Subspace *s, Trend *trend) {
    double moduli = 0;
    for (int k = 0; k < s->ritz.chosen; k++)
        moduli += cabs(s->ritz.pairs[k].estimate.value);
    const SpectralTransform t = s->convergence.transform;
    const double relative = sqrt(s->convergence.tolerance) +
                            (t.resolution + s->convergence.tolerance * cabs(t.pole)) * moduli;
    const double allowed = relative * moduli + convergence_rounding(s->convergence);
    trend->steady = fabs(moduli - trend->moduli) <= allowed ? trend->steady + 1 : 0;
    trend->moduli = moduli;
    const double residual = estimate_residual(subspace_worst(s));
    trend->idle = residual < 0.9 * trend->least ? 0 : trend->idle + 1;
    trend->least = trend->idle ? trend->least : residual;
}

SubspaceOutcome subspace_converge(Engine *e, Subspace *s, int most) {
    const bool may_drift = !s->problem->is_hermitian && !subspace_is_whole(s);
    const int stride = s->problem->is_inverse && !subspace_is_whole(s) ? 1 : 4;
    Trend trend = {.least = (double)INFINITY};
    SubspaceOutcome outcome = {0};
    for (int rounds = s->is_random ? 4 : 0; engine_ok(e);
         rounds = int_min(stride, most - outcome.rounds)) {
        subspace_run(e, s, rounds);
        outcome.rounds += rounds;
        follow(s, &trend);
        outcome.is_drifting = s->ritz.converged && may_drift && trend.steady < 2;
        s->ritz.converged &= !outcome.is_drifting;
        const int patience = may_drift ? 25 : subspace_is_whole(s) ? 8 : 1;
        if (!s->ritz.chosen || s->ritz.converged || outcome.rounds >= most || trend.idle > patience)
            break;
    }
    return outcome;
}
