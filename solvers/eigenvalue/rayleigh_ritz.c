#include "solvers/eigenvalue/rayleigh_ritz.h"

#include "base/host_algebra.h"
#include "solvers/transfer.h"

Ritz ritz_create(Engine *e, Pool *pool, const Eigenproblem *problem, int width) {
    Ritz r = {problem,
              .small = {width, problem->A.is_complex, .is_hermitian = problem->is_hermitian}};
    r.small.values = pool_numbers(e, pool, width);
    r.small.vectors = pool_numbers(e, pool, (int64_t)width * width);
    r.small.scratch = pool_numbers(e, pool, small_eigen_scratch(width));
    r.pairs = pool_host(e, pool, width * (int64_t)sizeof *r.pairs, NULL);
    return r;
}

/* The residual norm of a Ritz pair: ‖A Q y − λ Q y‖² = ‖H y − λ y‖² + ‖T y‖². The first term is
 * only rounding error. Its component along a much larger eigenvalue Hᵢᵢ comes from an error in y
 * that is smaller by λ / Hᵢᵢ, so it is weighted by that ratio. */
static double ritz_residual(const SmallEigen *s, const Number *H, const Number *T, Number lambda,
                            const Number *y) {
    const int64_t n = s->n;
    Number *r = s->scratch;
    for (int64_t i = 0; i < n; i++) {
        r[i] = -lambda * y[i];
        r[n + i] = 0;
    }
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++) {
            r[i] += H[i + j * n] * y[j];
            r[n + i] += i <= j ? T[i + j * n] * y[j] : 0;
        }
    for (int64_t i = 0; i < n; i++)
        if (lambda != 0 && cabs(H[i + i * n]) > cabs(lambda))
            r[i] *= cabs(lambda) / cabs(H[i + i * n]);
    return numbers_norm(r, 2 * n);
}

static double priority_of(const Eigenproblem *problem, Number value) {
    const Number offset = problem->transform.pole - problem->transform.shift;
    return cabs(value) / fmax(cabs(1 + offset * value), DBL_EPSILON);
}

/* A priority is the key by which eigenvalues are sorted. It is only as accurate as they are, so a
 * tie is judged by the tolerance. */
static bool are_tied(const RitzPair *a, const RitzPair *b, ConvergenceTest s) {
    return fabs(a->priority - b->priority) <=
           fmin(10 * s.tolerance, 1e-3) * fmax(a->priority, b->priority);
}

static bool are_distinct(const RitzPair *a, const RitzPair *b) {
    return cabs(a->estimate.value - b->estimate.value) > 1e-2 * cabs(a->estimate.value);
}

/* Orders by priority. A tie goes to the greater real part, and then the greater imaginary part. */
static bool comes_before(const Ritz *r, const RitzPair *a, const RitzPair *b, ConvergenceTest s) {
    const Number x = a->estimate.value, y = b->estimate.value;
    if (!are_tied(a, b, s) || !are_distinct(a, b))
        return a->priority > b->priority;
    const Number apart = r->problem->is_inverse ? 1 / x - 1 / y : x - y;
    return fabs(creal(apart)) > 1e-3 * cabs(apart) ? creal(apart) > 0 : cimag(apart) > 0;
}

static void move_up(RitzPair *pairs, int from, int to) {
    const RitzPair moved = pairs[from];
    for (; from > to; from--)
        pairs[from] = pairs[from - 1];
    pairs[to] = moved;
}

/* A stable insertion sort, so that conjugates stay adjacent. If `s` is not NULL, it also orders
 * ties. */
static void sort(const Ritz *r, int count, const ConvergenceTest *s) {
    RitzPair *pairs = r->pairs;
    for (int n = 1; n < count; n++) {
        int to = n;
        while (to > 0 && (s ? comes_before(r, &pairs[n], &pairs[to - 1], *s)
                            : pairs[n].priority > pairs[to - 1].priority))
            to--;
        move_up(pairs, n, to);
    }
}

static bool is_new(const Ritz *r, const RitzPair *pair) {
    for (int n = r->chosen - 1; n >= 0; n--)
        if (!are_distinct(&r->pairs[n], pair) &&
            fabs(r->pairs[n].priority - r->pairs[r->chosen - 1].priority) <= 1e-2 * pair->priority)
            return false;
    return true;
}

/* Chooses the first `count` pairs and those that tie with the last, but no further copy of a
 * repeated eigenvalue. Eigenvalues of equal priority converge at the same rate, so convergence
 * waits for any nearly converged pair that might tie. */
static void choose(Ritz *r, int count, ConvergenceTest s) {
    const Estimate edge = r->pairs[count - 1].estimate;
    const bool splits_pair =
        !r->small.is_complex && cimag(edge.value) > 0 && !estimate_is_noise(edge, s);
    r->chosen = int_min(count + splits_pair, r->small.n);
    r->converged = true;
    const RitzPair last = r->pairs[r->chosen - 1];
    for (int n = r->chosen; n < r->small.n; n++) {
        const RitzPair *rival = &r->pairs[n];
        const double residual_norm = rival->estimate.residual_norm;
        if (!is_new(r, rival) || residual_norm > sqrt(s.tolerance) * cabs(rival->estimate.value))
            continue;
        if (are_tied(rival, &last, s))
            move_up(r->pairs, n, r->chosen++);
        else if (rival->priority + residual_norm >= last.priority &&
                 !estimate_has_converged(rival->estimate, s))
            r->converged = false;
    }
    r->is_at_rounding = true;
    for (int n = 0; n < r->chosen; n++) {
        const Estimate x = r->pairs[n].estimate;
        r->converged &= estimate_has_converged(x, s);
        r->is_at_rounding &= estimate_has_converged(x, s) || estimate_is_noise(x, s);
    }
    r->is_at_rounding &= estimate_is_noise(r->pairs[r->chosen - 1].estimate, s);
}

/* The host's LAPACK may round differently on each rank, so all take rank 0's pairs. */
static bool solve_small(Engine *e, const Ritz *r, const Number *H) {
    const Distribution d = operator_distribution(r->problem->A);
    const int64_t width = r->small.n;
    if (distributed_any(e, d, !small_eigen_solve(&r->small, H)))
        return false;
    distributed_broadcast(e, d, r->small.values, width * (int64_t)sizeof(Number));
    distributed_broadcast(e, d, r->small.vectors, width * width * (int64_t)sizeof(Number));
    return engine_ok(e);
}

void ritz_extract(Engine *e, Ritz *r, const Number *H, const Number *T, int count,
                  ConvergenceTest *convergence) {
    const int64_t width = r->small.n;
    r->chosen = 0;
    r->converged = r->is_at_rounding = false;
    if (!solve_small(e, r, H))
        return;
    for (int64_t j = 0; j < width; j++)
        convergence->norm_estimate =
            fmax(convergence->norm_estimate, numbers_norm(H + j * width, width));
    for (int64_t j = 0; j < width; j++) {
        const Number lambda = r->small.values[j], *y = r->small.vectors + j * width;
        r->pairs[j] = (RitzPair){{lambda, ritz_residual(&r->small, H, T, lambda, y)},
                                 y,
                                 priority_of(r->problem, lambda)};
    }
    sort(r, r->small.n, NULL);
    choose(r, count, *convergence);
    sort(r, r->chosen, convergence);
}
