#include "solvers/eigenvalue/eigenpairs.h"

#include <string.h>

#include "base/text.h"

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
        found, pool_host(e, pool, found.count * (int64_t)sizeof(HostEigenpair), NULL), .d = d};
    if (!engine_ok(e))
        all.found.count = 0;
    for (int k = 0; k < all.found.count; k++)
        all.pairs[k] = (HostEigenpair){found.estimates[k].value, found.vectors + k * n,
                                       found.vectors + k * n, found.products + k * n,
                                       .residual_norm = found.estimates[k].residual_norm};
    return all;
}

/* Leaves A x in w->sum, and rounded in `to`. */
static void multiply(const Workspace *w, Number *to, const Problem *A, const Number *x) {
    accumulator_set(w->sum, NULL);
    host_share_accumulate(w->e, w->sum, 1, &A->share, false, x);
    accumulator_high(to, w->sum);
}

/* Returns √(xᴴM x), and sets mx = M x if there is a mass. */
static double mass_norm(const Workspace *w, const Number *x, Number *mx) {
    const Distribution d = w->problem->share.rows;
    if (!w->problem->mass)
        return host_norm(w->e, d, x);
    multiply(w, mx, w->problem->mass, x);
    return sqrt(fmax(creal(host_dot(w->e, d, x, mx)), 0));
}

/* Normalises v and computes its residual. A Hermitian matrix gets the Rayleigh quotient as λ. */
static void evaluate(const Workspace *w, HostEigenpair *pair) {
    Engine *e = w->e;
    const Problem *p = w->problem;
    const Distribution d = p->share.rows;
    const double length = mass_norm(w, pair->v, pair->mv);
    for (int64_t i = 0; i < d.count; i++)
        pair->v[i] /= length;
    if (p->mass)
        multiply(w, pair->mv, p->mass, pair->v);
    multiply(w, pair->r, p, pair->v);
    if (p->is_hermitian) {
        const double product = creal(host_dot(e, d, pair->v, pair->r));
        pair->value = product / creal(host_dot(e, d, pair->v, pair->mv));
    }
    accumulator_add_multiple(w->sum, -pair->value, pair->mv);
    accumulator_high(pair->r, w->sum);
    pair->residual_norm = host_norm(e, d, pair->r);
    pair->residual_norm /= p->mass ? host_norm(e, d, pair->mv) : 1;
}

static bool is_accurate(const Workspace *w, const HostEigenpair *pair) {
    return pair->residual_norm <= w->tolerance * cabs(pair->value);
}

static void start_trial(Workspace *w, Number value, const Number *v) {
    w->trial.value = value;
    memcpy(w->trial.v, v, (size_t)w->sum.count * sizeof *v);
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
 * λ), and this subtracts it. Returns whether that halved the residual. */
static bool deflate(Workspace *w, const HostEigenpairs *all, HostEigenpair *pair) {
    const double before = pair->residual_norm;
    bool has_changed = false;
    for (const HostEigenpair *other = all->pairs; other < all->pairs + all->found.count; other++) {
        const Number apart = other->value - pair->value;
        if (cabs(apart) <= fmax(100 * (other->residual_norm + before), 4 * cabs(pair->value)))
            continue;
        const Number along = host_dot(w->e, all->d, other->v, pair->r);
        if (cabs(along) < before / 4 / all->found.count)
            continue;
        if (!has_changed)
            start_trial(w, pair->value, pair->v);
        has_changed = true;
        numbers_add(w->trial.v, -along / apart, other->v, all->d.count);
    }
    return has_changed && keep_better(w, pair) && pair->residual_norm <= before / 2;
}

/* The inverse times v, which the search has left in r, is one more step of inverse iteration. That
 * damps the rounding in v that A's large entries magnify, and what a singular M does not see. It
 * also magnifies any trace of the eigenvectors nearer the pole, which must be taken out again. */
static void evaluate_purified(Workspace *w, const HostEigenpairs *all, HostEigenpair *pair) {
    start_trial(w, pair->value, pair->r);
    evaluate(w, pair);
    if (is_accurate(w, pair))
        return;
    for (const HostEigenpair *other = all->pairs; w->problem->is_hermitian && other < pair; other++)
        numbers_add(w->trial.v, -host_dot(w->e, all->d, other->mv, w->trial.v), other->v,
                    all->d.count);
    keep_better(w, pair);
}

/* For a highly non-normal matrix, an inaccurate solve may miss the very component that matters. */
static bool solves_are_trusted(const Transform *t) {
    const Solver *solver = t->inverse->solver;
    return solver && !(solver->condition * direct_epsilon(&solver->direct) >
                       (t->problem.is_hermitian ? 0.5 : 1e-2));
}

/* With β the M-norm of z = (A − pole M)⁻¹ r, an eigenvalue lies within β |λ − pole| / (1 − β) of λ
 * if A is normal. The factor of 2 also covers the error of the solve. */
static void keep_preconditioned(const Workspace *w, const Transform *t, HostEigenpair *pair,
                                Number *z) {
    Number *mz = w->problem->mass ? w->trial.r : z;
    const double beta = mass_norm(w, z, mz);
    const Number factor = t->problem.is_inverse ? 2 * (pair->value - t->pole) : 2;
    if (!(beta < (t->problem.is_inverse ? 0.1 : (double)INFINITY)))
        return;
    for (int64_t i = 0; i < w->sum.count; i++)
        z[i] = factor * mz[i];
    pair->preconditioned = z;
    pair->preconditioned_norm = hypot(cabs(factor) * beta, 2 * pair->preconditioned_norm);
}

/* The inverse would magnify the components of r along eigenvectors much nearer the pole. For a
 * Hermitian problem this takes them out of z = r, and returns their norm, which counts as it is. */
static double set_aside_nearer(const Workspace *w, const Transform *t, const HostEigenpairs *all,
                               const HostEigenpair *pair, Number *z) {
    double norm = 0;
    for (const HostEigenpair *other = all->pairs; other < all->pairs + all->found.count; other++)
        if (t->problem.is_inverse && w->problem->is_hermitian &&
            100 * cabs(other->value - t->pole) < cabs(pair->value - t->pole)) {
            const Number along = host_dot(w->e, all->d, other->v, z);
            numbers_add(z, -along, other->mv, all->d.count);
            norm = hypot(norm, cabs(along));
        }
    return norm;
}

static void precondition(Pool *pool, const Workspace *w, const Transform *t,
                         const HostEigenpairs *all) {
    Engine *e = w->e;
    Number **vectors = pool_host(e, pool, all->found.count * (int64_t)sizeof *vectors, NULL);
    HostEigenpair **pairs = pool_host(e, pool, all->found.count * (int64_t)sizeof(void *), NULL);
    int count = 0;
    for (HostEigenpair *pair = all->pairs; pairs && pair < all->pairs + all->found.count; pair++)
        if (!pair->preconditioned && (w->problem->mass || !is_accurate(w, pair)) &&
            (vectors[count] = pool_numbers(e, pool, all->d.count))) {
            memcpy(vectors[count], pair->r, (size_t)all->d.count * sizeof *pair->r);
            pair->preconditioned_norm = set_aside_nearer(w, t, all, pair, vectors[count]);
            pairs[count++] = pair;
        }
    if (t->problem.is_hermitian && !w->problem->mass)
        t->inverse->tolerance = fmax(t->inverse->tolerance, 1e-8);
    if (engine_ok(e) && inverse_solve(e, t->inverse, vectors, count) && solves_are_trusted(t))
        for (int k = 0; k < count; k++)
            keep_preconditioned(w, t, pairs[k], vectors[k]);
}

/* A pair that is too near the pole gets no bound from the shifted matrix, and takes one from M. */
static void precondition_by_mass(Pool *pool, const Workspace *w, const HostEigenpairs *all) {
    bool is_needed = false;
    for (int k = 0; k < all->found.count; k++)
        is_needed |= !all->pairs[k].preconditioned;
    if (!is_needed)
        return;
    Pool scratch = {0};
    const Transform t = {.inverse = pool_inverse(w->e, &scratch, w->problem->mass, all->found.count,
                                                 1e-8, "the mass matrix")};
    if (t.inverse) {
        inverse_start(w->e, t.inverse, DEFINITE_REQUIRED);
        precondition(pool, w, &t, all);
    }
    pool_free(w->e, &scratch);
}

static void refine(Pool *pool, Workspace *w, const Transform *t, HostEigenpairs *all,
                   bool may_improve) {
    enum { DEFLATIONS = 20 }; /* each gains the digits of a double */
    HostEigenpair *const end = all->pairs + all->found.count;
    for (HostEigenpair *pair = all->pairs; pair < end; pair++) {
        pair->value = transform_eigenvalue(t, pair->value);
        if (w->problem->mass && !(pair->mv = pool_numbers(w->e, pool, all->d.count)))
            return;
        if (t->problem.is_inverse && may_improve)
            evaluate_purified(w, all, pair);
        else
            evaluate(w, pair);
    }
    for (HostEigenpair *pair = all->pairs; may_improve && w->problem->is_hermitian && pair < end;
         pair++)
        for (int n = 0; n < DEFLATIONS && !is_accurate(w, pair) && deflate(w, all, pair);)
            n++;
    if (t->inverse)
        precondition(pool, w, t, all);
    if (t->problem.is_inverse && w->problem->mass && all->found.is_complete)
        precondition_by_mass(pool, w, all);
}

HostEigenpairs eigenpairs_of_problem(Engine *e, Pool *pool, const Problem *p, Target target,
                                     const WispPowerOptions *options) {
    const Distribution d = p->share.rows;
    Pool scratch = {0};
    Workspace w = {
        e, p, options->tolerance, pool_accumulator(e, &scratch, d.count),
        .trial = {.v = pool_numbers(e, pool, d.count), .r = pool_numbers(e, pool, d.count)}};
    w.trial.mv = p->mass ? pool_numbers(e, pool, d.count) : w.trial.v;
    const Transform *t = pool_transform(e, &scratch, p, target, options);
    HostEigenpairs all = {.d = d};
    if (t) {
        WispPowerOptions stricter = *options;
        stricter.tolerance *= 0.95; /* the engine's residual is rounded */
        all = pairs_create(e, pool, eigen_solve(e, pool, &t->problem, &stricter), d);
        all.side = transform_side(t);
        refine(pool, &w, t, &all,
               all.found.converged || (t->problem.is_inverse && options->iterations == 0));
    }
    if (t && t->inverse && !t->inverse->solver)
        text_format(all.found.cause, sizeof all.found.cause, "no method could solve with %s",
                    t->problem.is_inverse ? "the shifted matrix; move the shift off an eigenvalue, "
                                            "or toward an end of the spectrum"
                                          : "the mass matrix, which must be positive definite");
    all.found.count = engine_ok(e) ? all.found.count : 0;
    pool_free(e, &scratch);
    return all;
}

HostEigenpairs eigenpairs_of_operator(Engine *e, Pool *pool, const Eigenproblem *problem,
                                      double rounding, const WispPowerOptions *options) {
    const int64_t n = problem->A.rows;
    const HostEigenpairs all =
        pairs_create(e, pool, eigen_solve(e, pool, problem, options), distribution_local(n));
    for (HostEigenpair *pair = all.pairs; pair < all.pairs + all.found.count; pair++)
        for (int64_t i = 0; i < n; i++)
            pair->r[i] =
                number_modulus(pair->r[i] - pair->value * pair->v[i]) + rounding / sqrt((double)n);
    return all;
}
