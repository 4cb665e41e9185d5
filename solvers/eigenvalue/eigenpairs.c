#include "solvers/eigenvalue/eigenpairs.h"

#include <string.h>

#include "base/text.h"
#include "solvers/eigenvalue/shift_invert.h"

typedef struct {
    Engine *e;
    const Problem *problem;
    double tolerance;
    Accumulator sum;
    HostEigenpair trial;
} Workspace;

static HostEigenpairs pairs_create(Engine *e, Pool *pool, Eigenpairs found, Distribution d) {
    const int64_t n = d.count;
    HostEigenpairs all = {
        found, pool_host(e, pool, found.count * (int64_t)sizeof(HostEigenpair), NULL), d};
    if (!engine_ok(e))
        all.found.count = 0;
    for (int k = 0; k < all.found.count; k++)
        all.pairs[k] =
            (HostEigenpair){found.estimates[k].value, found.vectors + k * n, found.products + k * n,
                            .residual_norm = found.estimates[k].residual_norm};
    return all;
}

/* Normalises v and computes its residual. A Hermitian matrix gets the Rayleigh quotient as λ. */
static void evaluate(const Workspace *w, HostEigenpair *pair) {
    Engine *e = w->e;
    const Distribution d = w->problem->share.rows;
    const int64_t n = d.count;
    const double length = host_norm(e, d, pair->v);
    for (int64_t i = 0; i < n; i++)
        pair->v[i] /= length;
    accumulator_set(w->sum, NULL);
    host_share_accumulate(e, w->sum, 1, &w->problem->share, false, pair->v);
    if (w->problem->is_hermitian) {
        accumulator_high(pair->r, w->sum);
        const double product = creal(host_dot(e, d, pair->v, pair->r));
        pair->value = product / creal(host_dot(e, d, pair->v, pair->v));
    }
    const WispMatrix column = {n, 1, true, .values = (double *)pair->v};
    accumulator_add(w->sum, -1, &column, false, &pair->value);
    accumulator_high(pair->r, w->sum);
    pair->residual_norm = host_norm(e, d, pair->r);
}

static bool is_accurate(const Workspace *w, const HostEigenpair *pair) {
    return pair->residual_norm <= w->tolerance * cabs(pair->value);
}

static void start_trial(Workspace *w, const HostEigenpair *pair) {
    w->trial.value = pair->value;
    memcpy(w->trial.v, pair->v, (size_t)w->sum.count * sizeof *pair->v);
}

/* Replaces the pair by the trial pair if that has a smaller residual, and returns whether it
 * did. */
static bool keep_better(Workspace *w, HostEigenpair *pair) {
    evaluate(w, &w->trial);
    if (!(w->trial.residual_norm < pair->residual_norm))
        return false;
    const HostEigenpair worse = *pair;
    *pair = w->trial;
    w->trial = worse;
    return true;
}

/* Rounding leaves in v a small component of each other eigenvector u, which a much larger
 * eigenvalue μ magnifies in the residual. For a Hermitian matrix that component is u (uᴴr) / (μ −
 * λ), and this subtracts it. */
static void deflate(Workspace *w, const HostEigenpairs *all, HostEigenpair *pair) {
    for (const HostEigenpair *other = all->pairs; other < all->pairs + all->found.count; other++) {
        const Number apart = other->value - pair->value;
        if (cabs(apart) <= 100 * (other->residual_norm + pair->residual_norm))
            continue;
        const Number component = host_dot(w->e, all->d, other->v, pair->r) / apart;
        for (int64_t i = 0; i < all->d.count; i++)
            w->trial.v[i] -= component * other->v[i];
    }
}

/* One more step of inverse iteration damps the rounding in v that A's large entries magnify. It
 * also magnifies any trace of the eigenvectors nearer the pole, which must be taken out again. */
static void purify(Workspace *w, const ShiftInvert *inverse, const HostEigenpairs *all,
                   HostEigenpair *pair) {
    start_trial(w, pair);
    shift_invert_solve(w->e, inverse, w->trial.v);
    for (const HostEigenpair *other = all->pairs; w->problem->is_hermitian && other < pair;
         other++) {
        const Number component = host_dot(w->e, all->d, other->v, w->trial.v);
        for (int64_t i = 0; i < all->d.count; i++)
            w->trial.v[i] -= component * other->v[i];
    }
    keep_better(w, pair);
}

/* With β = ‖(A − pole I)⁻¹ r‖, an eigenvalue lies within β |λ − pole| / (1 − β) of λ if A is
 * normal. The factor of 2 also covers the error of the solve. */
static void precondition(Engine *e, Pool *pool, const ShiftInvert *inverse, HostEigenpair *pair,
                         Distribution d) {
    const int64_t n = d.count;
    Number *z = pool_numbers(e, pool, n);
    if (!z)
        return;
    memcpy(z, pair->r, (size_t)n * sizeof *z);
    if (!shift_invert_solve(e, inverse, z) || !(host_norm(e, d, z) < 0.1))
        return;
    for (int64_t i = 0; i < n; i++)
        z[i] *= 2 * (pair->value - inverse->pole);
    pair->preconditioned = z;
}

static void improve(Engine *e, Pool *pool, Workspace *w, const ShiftInvert *inverse,
                    HostEigenpairs *all) {
    enum { DEFLATIONS = 20 }; /* each gains the digits of a double */
    for (HostEigenpair *pair = all->pairs; pair < all->pairs + all->found.count; pair++) {
        if (inverse && !is_accurate(w, pair))
            purify(w, inverse, all, pair);
        for (int n = 0; n < DEFLATIONS && w->problem->is_hermitian && !is_accurate(w, pair); n++) {
            const double before = pair->residual_norm;
            start_trial(w, pair);
            deflate(w, all, pair);
            if (!keep_better(w, pair) || pair->residual_norm > before / 2)
                break;
        }
        if (inverse && !is_accurate(w, pair))
            precondition(e, pool, inverse, pair, all->d);
    }
}

HostEigenpairs eigenpairs_of_problem(Engine *e, Pool *pool, const Problem *p, Number shift,
                                     const WispPowerOptions *options) {
    const Distribution d = p->share.rows;
    const int64_t n = d.count;
    Pool scratch = {0};
    Workspace w = {e, p, options->tolerance, pool_accumulator(e, &scratch, n),
                   .trial = {.v = pool_numbers(e, pool, n), .r = pool_numbers(e, pool, n)}};
    const ShiftInvert *inverse =
        options->shifted
            ? pool_shift_invert(e, &scratch, p, shift, options->count, options->tolerance)
            : NULL;
    const Eigenproblem problem =
        inverse ? inverse->problem
                : (Eigenproblem){problem_operator(e, &scratch, p), .is_hermitian = p->is_hermitian};
    WispPowerOptions stricter = *options;
    stricter.tolerance *= 0.95; /* the engine's residual is rounded */
    HostEigenpairs all = pairs_create(e, pool, eigen_solve(e, pool, &problem, &stricter), d);
    for (int k = 0; k < all.found.count; k++) {
        if (inverse)
            all.pairs[k].value = shift_invert_eigenvalue(inverse, all.pairs[k].value);
        evaluate(&w, &all.pairs[k]);
    }
    if (all.found.converged || (inverse && options->iterations == 0))
        improve(e, pool, &w, inverse, &all);
    if (inverse && shift_invert_has_failed(inverse))
        text_format(all.found.cause, sizeof all.found.cause,
                    "no method could solve with A − shift·I; move the shift off an eigenvalue, or "
                    "toward an end of the spectrum");
    pool_free(e, &scratch);
    return all;
}

/* An element of A v is a sum of n terms, whose roundings add like a random walk. */
HostEigenpairs eigenpairs_of_operator(Engine *e, Pool *pool, Operator A,
                                      const WispPowerOptions *options) {
    const int64_t n = A.rows;
    const HostEigenpairs all = pairs_create(
        e, pool, eigen_solve(e, pool, &(Eigenproblem){.A = A}, options), distribution_local(n));
    for (HostEigenpair *pair = all.pairs; pair < all.pairs + all.found.count; pair++) {
        double terms = 0;
        for (int64_t i = 0; i < n; i++)
            terms += number_modulus(pair->v[i]);
        const double rounding = (1 + sqrt((double)n) / 16) * (double)REAL_EPSILON * terms;
        for (int64_t i = 0; i < n; i++)
            pair->r[i] = number_modulus(pair->r[i] - pair->value * pair->v[i]) + rounding;
    }
    return all;
}
