#include "solvers/driver/eigen_driver.h"

#include "base/text.h"
#include "solvers/eigenvalue/balancing.h"

/* The options for computing left eigenvectors, which are the eigenvectors of Aᴴ. If the user fixed
 * the number of iterations, these get only a fraction of that budget. For n ≤ 8 the block spans the
 * whole space, so all pairs cost the same as one. */
static WispPowerOptions left_options(const WispPowerOptions *options, const HostEigenpairs *right) {
    WispPowerOptions left = *options;
    if (options->iterations > 0)
        left.max_iterations = int_min(options->iterations, 32 + options->iterations / 8);
    left.iterations = 0;
    left.count = right->d.whole <= 8 ? (int)right->d.whole : right->found.count;
    return left;
}

/* Whether the pairs are close enough to convergence for left eigenvectors to bound their errors. */
static bool is_worth_tightening(const HostEigenpairs *all) {
    bool near = true;
    for (int k = 0; k < all->found.count; k++)
        near &= estimate_residual(all->found.estimates[k]) < 1e-2;
    return near || all->found.converged;
}

/* Whether an estimate cannot be told from 0: its bound includes 0, or rounding A's entries could
 * have made it; and each element of A v cancels within the rounding of its own terms. The norm of A
 * is no measure of that, since a graded matrix has eigenvalues far below the rounding of its norm.
 * `resolution` is what a shift allows. */
static bool is_zero(Engine *e, const Problem *p, const HostEigenpair *pair, double resolution) {
    const bool may_be_zero = cabs(pair->value) <= pair->error_bound;
    if (!may_be_zero &&
        !(p->is_hermitian && (p->mass || cabs(pair->value) <= DBL_EPSILON * p->norm)))
        return false;
    Pool pool = {0};
    const Distribution d = p->share.rows;
    double *v = pool_doubles(e, &pool, d.count), *terms = pool_doubles(e, &pool, d.count);
    const double least = problem_min_row_norm(e, p);
    double size = 0;
    bool cancels = engine_ok(e);
    for (int64_t i = 0; cancels && i < d.count; i++)
        v[i] = number_modulus(pair->v[i]);
    host_share_abs_apply(e, terms, &p->share, false, v);
    for (int64_t i = 0; cancels && i < d.count; i++) {
        const double rounding =
            convergence_rounding((ConvergenceTest){.norm_estimate = 100 * (terms[i] + least)});
        cancels = cabs(pair->r[i] + pair->value * pair->mv[i]) <= rounding + resolution;
        size += v[i] * terms[i];
    }
    pool_free(e, &pool);
    if (distributed_any(e, d, !cancels))
        return false;
    size = distributed_sum(e, d, size);
    if (!may_be_zero)
        return cabs(pair->value) <= DBL_EPSILON * size;
    /* The error of a Hermitian matrix's Rayleigh quotient is of second order. */
    const double epsilon =
        fmax((p->is_hermitian ? 1e-3 : 8) * (double)REAL_EPSILON, 8 * DBL_EPSILON);
    return cabs(pair->value) <= epsilon * (least + size) + resolution;
}

static void snap_to_zero(Engine *e, const Problem *p, double resolution, HostEigenpairs *all) {
    for (HostEigenpair *pair = all->pairs; pair < all->pairs + all->found.count; pair++) {
        pair->is_zero = is_zero(e, p, pair, resolution);
        if (!pair->is_zero)
            continue;
        for (int64_t i = 0; i < all->d.count; i++)
            pair->r[i] += pair->value * pair->mv[i];
        pair->residual_norm = host_norm(e, all->d, pair->r);
        pair->error_bound += cabs(pair->value);
        pair->value = 0;
    }
}

/* The greatest error bound over |λ|, of the values that are not zero. */
static double relative_bound(const HostEigenpairs *all) {
    double worst = 0;
    for (const HostEigenpair *pair = all->pairs; pair < all->pairs + all->found.count; pair++) {
        const double bound = pair->is_zero ? 0 : pair->error_bound / cabs(pair->value);
        worst = isnan(bound) ? (double)INFINITY : fmax(worst, bound);
    }
    return worst;
}

/* Marks converged pairs as not converged if their error bound leaves λ too few correct digits. */
static void reject_if_ill_conditioned(HostEigenpairs *all, double tolerance) {
    const double worst = relative_bound(all);
    if (!all->found.converged || worst <= fmin(fmax(1e-3, 10 * sqrt(tolerance)), 0.5))
        return;
    all->found.converged = false;
    text_format(all->found.cause, sizeof all->found.cause,
                "the error of λ may be %.1e times |λ|: it is ill-conditioned, and needs a "
                "--shift near it, or %s",
                worst, REAL_PRECISION == WISP_F32 ? "--precision=f64" : "a smaller --tolerance");
}

/* 16 ε |v|ᵀ|A| |v|: how far the roundings of a factorisation of a Hermitian A can move λ. */
static double rounding_of(Engine *e, const Problem *p, const HostEigenpair *pair) {
    Pool pool = {0};
    const Distribution d = p->share.rows;
    double *v = pool_doubles(e, &pool, d.count), *terms = pool_doubles(e, &pool, d.count), size = 0;
    for (int64_t i = 0; terms && i < d.count; i++)
        v[i] = number_modulus(pair->v[i]);
    host_share_abs_apply(e, terms, &p->share, false, v);
    for (int64_t i = 0; terms && i < d.count; i++)
        size += v[i] * terms[i];
    pool_free(e, &pool);
    return 16 * DBL_EPSILON * distributed_sum(e, d, size);
}

/* Accepts pairs although rounding in the solves kept the iteration on the inverse from converging:
 * if their residuals in A meet the tolerance; or, for a Hermitian A, if their bounds do, or are as
 * small as its entries determine them. */
static void accept_if_accurate(Engine *e, const Problem *p, HostEigenpairs *all, double tolerance) {
    bool all_meet = all->found.count > 0 && !all->found.converged;
    for (const HostEigenpair *pair = all->pairs; all_meet && pair < all->pairs + all->found.count;
         pair++) {
        const double goal = tolerance * cabs(pair->value);
        all_meet = pair->is_zero || pair->residual_norm <= goal ||
                   (p->is_hermitian && pair->error_bound <= fmax(goal, rounding_of(e, p, pair)));
    }
    if (all_meet) {
        all->found.converged = true;
        all->found.cause[0] = '\0';
    }
}

/* Returns the eigenpairs with their error bounds. Sets `left` to the eigenpairs of Aᴴ if the bounds
 * needed them, and otherwise to none. */
static HostEigenpairs bounded_pairs(Engine *e, Pool *pool, const Problem *p, Target target,
                                    const WispPowerOptions *options, HostEigenpairs *left) {
    HostEigenpairs right = eigenpairs_of_problem(e, pool, p, target, options);
    const MatrixStructure structure = {
        p->norm, p->is_hermitian, !p->is_hermitian && !p->mass && host_matrix_has_one_sign(p->A),
        p->mass};
    *left = (HostEigenpairs){0};
    if (eigen_error_bound(e, &right, structure) && is_worth_tightening(&right)) {
        const Problem adjoint = problem_adjoint(e, pool, p);
        const WispPowerOptions of_left = left_options(options, &right);
        target.shift = conj(target.shift);
        if (engine_ok(e))
            *left = eigenpairs_of_problem(e, pool, &adjoint, target, &of_left);
        eigen_error_tighten(e, &right, left);
    }
    snap_to_zero(e, p, 10 * options->tolerance * cabs(target.shift), &right);
    if (target.is_shifted && options->iterations == 0 && right.found.is_complete)
        accept_if_accurate(e, p, &right, options->tolerance);
    return right;
}

/* The measure by which attempts are compared. */
static double uncertainty(const HostEigenpairs *all) {
    return all->found.converged ? relative_bound(all) : (double)INFINITY;
}

/* An eigenvalue may be ill-conditioned only because of how the unknowns are scaled, as with
 * convection. Its left and right eigenvectors reveal that scaling, so the matrix is balanced with
 * them and solved again. */
HostEigenpairs eigen_driver_of_problem(Engine *e, Pool *pool, const Problem *p, Target target,
                                       const WispPowerOptions *options) {
    enum { BALANCINGS = 8 };
    HostEigenpairs left, right = bounded_pairs(e, pool, p, target, options, &left), best = right;
    Balancing balancing = {.balanced = *p}, of_best = balancing;
    int iterations = right.found.iterations;
    if (right.found.is_dense && left.found.count > 0 && uncertainty(&best) > 1e-3) {
        Target rotated = target;
        rotated.is_rotated = true;
        const HostEigenpairs split =
            bounded_pairs(e, pool, p, rotated, options, &(HostEigenpairs){0});
        best = uncertainty(&split) < uncertainty(&best) ? split : best;
    }
    for (int n = 0; n < BALANCINGS && options->iterations == 0 && left.found.count > 0 && !p->mass;
         n++) {
        WispPowerOptions rest = *options;
        rest.max_iterations -= iterations;
        if (uncertainty(&best) <= 100 * options->tolerance || rest.max_iterations <= 0 ||
            !balancing_improve(e, pool, &balancing, &right, &left))
            break;
        right = bounded_pairs(e, pool, &balancing.balanced, target, &rest, &left);
        iterations += right.found.iterations;
        if (uncertainty(&right) < uncertainty(&best)) {
            best = right;
            of_best = balancing;
        }
    }
    balancing_undo(e, &of_best, &best);
    best.found.iterations = iterations;
    reject_if_ill_conditioned(&best, options->tolerance);
    return best;
}

/* The eigenpairs of Aᴴ are the conjugates of those of Aᵀ. */
static HostEigenpairs left_pairs(Engine *e, Pool *pool, const OperatorSpectrum *s,
                                 const WispPowerOptions *options) {
    const Eigenproblem problem = s->transpose(e, pool, s->self, options);
    if (!engine_ok(e))
        return (HostEigenpairs){0};
    const HostEigenpairs left =
        eigenpairs_of_operator(e, pool, &problem, s->rounding * s->structure.norm, options);
    for (HostEigenpair *pair = left.pairs; pair < left.pairs + left.found.count; pair++) {
        pair->value = conj(pair->value);
        for (int64_t i = 0; i < left.d.count; i++)
            pair->v[i] = conj(pair->v[i]);
    }
    return left;
}

/* A small eigenvalue of a Hermitian operator is found once its bound is down to the rounding of the
 * products, which no iteration can get below. */
static void accept_at_rounding(HostEigenpairs *all, double tolerance, double rounding) {
    bool all_meet = all->found.count > 0 && all->found.is_complete;
    for (const HostEigenpair *pair = all->pairs; pair < all->pairs + all->found.count; pair++)
        all_meet &= pair->error_bound <= fmax(tolerance * cabs(pair->value), 32 * rounding);
    if (all_meet) {
        all->found.converged = true;
        all->found.cause[0] = '\0';
    }
}

HostEigenpairs eigen_driver_of_operator(Engine *e, Pool *pool, const OperatorSpectrum *s,
                                        const WispPowerOptions *options) {
    const double rounding = s->rounding * s->structure.norm;
    HostEigenpairs right = eigenpairs_of_operator(e, pool, &s->problem, rounding, options);
    const bool is_loose = eigen_error_bound(e, &right, s->structure);
    if (s->structure.is_hermitian && options->iterations == 0)
        accept_at_rounding(&right, options->tolerance, rounding);
    if (is_loose && !s->transpose)
        return right;
    if (is_loose && is_worth_tightening(&right)) {
        const WispPowerOptions of_left = left_options(options, &right);
        const HostEigenpairs left = left_pairs(e, pool, s, &of_left);
        eigen_error_tighten(e, &right, &left);
    }
    for (HostEigenpair *pair = right.pairs; pair < right.pairs + right.found.count; pair++)
        pair->is_zero = fmax(cabs(pair->value), pair->error_bound) <= 100 * rounding &&
                        cabs(pair->value) <= pair->error_bound;
    reject_if_ill_conditioned(&right, options->tolerance);
    return right;
}
